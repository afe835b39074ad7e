# Matches. Each server holds up to 16 rooms, and shuts down a minute after its last one closes.
# It needs the Secret `pawl`: see docs/deploy.md.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: pawl
spec:
  # The autoscaler sets `replicas`, and needs Agones 1.46 to raise it from 0. With a number here,
  # each `kubectl apply` would shrink a busy Fleet to it, and retire the other servers.
  scheduling: Packed
  # Agones labels the allocated servers that an update or a scale-down leaves over, and they drain.
  allocationOverflow:
    labels:
      pawl/retiring: "true"
  template:
    spec:
      # A node may be drained: on SIGTERM the matches get the grace period to end.
      eviction:
        safe: Always
      # Only this port is opened on the node. The admin API is at the Pod's own address.
      # Make it TCPUDP to open the datagram lane. Agones then names it game-tcp, so first have
      # your backend look for that name too.
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7400
          protocol: TCP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      counters:
        rooms:
          count: 0
          capacity: 16
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7401"
        spec:
          # A Service's variables would begin with PAWL_, as the server's settings do.
          enableServiceLinks: false
          # PAWL_DRAIN_MS, and 30 s in which to stop.
          terminationGracePeriodSeconds: 600
          securityContext:
            fsGroup: 10001
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: pawl
              image: pawl
              env:
                # IPv6 and IPv4. On nodes whose kernel has no IPv6, make it 0.0.0.0.
                - name: PAWL_HOST
                  value: "::"
                # The site of your game's page. A browser on any other is refused.
                - name: PAWL_ALLOW_ORIGIN
                  value: https://game.example
                - name: PAWL_SECRET_FILE
                  value: /etc/pawl/secret
                - name: PAWL_LOG_FORMAT
                  value: json
                - name: PAWL_NO_MAIN
                  value: "true"
                - name: PAWL_CLOSE_EMPTY_MS
                  value: "60000"
                - name: PAWL_DRAIN_MS
                  value: "570000"
              resources:
                requests: {cpu: "1", memory: 1Gi}
                limits: {cpu: "1", memory: 1Gi}
              securityContext:
                runAsNonRoot: true
                runAsUser: 10001
                runAsGroup: 10001
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: data
                  mountPath: /data
                - name: secret
                  mountPath: /etc/pawl
                  readOnly: true
          volumes:
            - name: data
              emptyDir: {}
            - name: secret
              secret:
                secretName: pawl
                defaultMode: 0440
