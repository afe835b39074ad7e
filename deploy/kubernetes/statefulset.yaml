# Lasting worlds. Each Pod is a server of its own, with its own rooms and volume.
# It needs the Secret `pawl`: see docs/deploy.md.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: pawl
  labels:
    app.kubernetes.io/name: pawl
spec:
  serviceName: pawl
  replicas: 1
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: pawl
  template:
    metadata:
      labels:
        app.kubernetes.io/name: pawl
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7401"
    spec:
      automountServiceAccountToken: false
      # A Service's variables would begin with PAWL_, as the server's settings do.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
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
          ports:
            - name: game
              containerPort: 7400
            - name: lane
              containerPort: 7400
              protocol: UDP
            - name: http
              containerPort: 7401
          # Up to ten minutes for resuming journals, during which liveness is not asked.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          # Ticks have deadlines, so all that the server may use is reserved for it.
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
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
        - name: secret
          secret:
            secretName: pawl
            defaultMode: 0440
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 20Gi
