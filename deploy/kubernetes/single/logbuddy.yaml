apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: logbuddy
spec:
  # Each pod would have a store of its own, and so repeat the others' alerts. For more than one, see ../cluster.
  replicas: 1
  serviceName: logbuddy
  selector:
    matchLabels: { app.kubernetes.io/name: logbuddy }
  template:
    metadata:
      labels: { app.kubernetes.io/name: logbuddy }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: logbuddy
          image: logbuddy
          # The volume's top belongs to root, and the data folder must be LogBuddy's own.
          args: [up, --config, /app/config, --data, /var/lib/logbuddy/data]
          env:
            - name: LOGBUDDY_TOKEN
              valueFrom: { secretKeyRef: { name: logbuddy, key: token } }
            - name: LOGBUDDY_INGEST_TOKEN
              valueFrom: { secretKeyRef: { name: logbuddy, key: ingest-token } }
            - name: LOGBUDDY_WEBHOOK_URL
              valueFrom: { secretKeyRef: { name: logbuddy, key: webhook } }
          ports:
            - { name: console, containerPort: 8000 }
            - { name: rules, containerPort: 8080 }
            - { name: ingest, containerPort: 8081 }
            - { name: grpc, containerPort: 9090 }
          # The control panel's health, and not the rule service's: a restart mends no full disk, and status must stay in reach.
          startupProbe: { httpGet: { path: /health, port: console }, periodSeconds: 2, failureThreshold: 150 }
          livenessProbe: { httpGet: { path: /health, port: console }, timeoutSeconds: 10, failureThreshold: 6 }
          resources:
            requests: { cpu: 250m, memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /app/config, readOnly: true }
            - { name: data, mountPath: /var/lib/logbuddy }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: config, configMap: { name: logbuddy-config } }
        - { name: tmp, emptyDir: {} }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 10Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: logbuddy
  labels: { app.kubernetes.io/name: logbuddy }
spec:
  selector: { app.kubernetes.io/name: logbuddy }
  ports:
    - { name: console, port: 8000 }
    - { name: rules, port: 8080 }
    - { name: ingest, port: 8081 }
    - { name: grpc, port: 9090 }
