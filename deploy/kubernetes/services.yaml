# Gives each server a name inside the cluster: pawl-0.pawl, pawl-1.pawl and so on.
apiVersion: v1
kind: Service
metadata:
  name: pawl
  labels:
    app.kubernetes.io/name: pawl
spec:
  clusterIP: None
  # The admin API and metrics are needed most when a server is not ready.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: pawl
  ports:
    - {name: game, port: 7400, targetPort: game}
    - {name: lane, port: 7400, targetPort: lane, protocol: UDP}
    - {name: http, port: 7401, targetPort: http}
---
# The players' way in. A room is on one server, so each Pod needs a copy of this.
apiVersion: v1
kind: Service
metadata:
  name: pawl-0
  labels:
    app.kubernetes.io/name: pawl
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  # A draining server is not ready, but the players of its rooms must still get in.
  publishNotReadyAddresses: true
  selector:
    statefulset.kubernetes.io/pod-name: pawl-0
  ports:
    - {name: game, port: 7400, targetPort: game}
    - {name: lane, port: 7400, targetPort: lane, protocol: UDP}
