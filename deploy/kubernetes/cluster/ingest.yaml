apiVersion: apps/v1
kind: Deployment
metadata:
  name: logbuddy-ingest
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: logbuddy-ingest }
  template:
    metadata:
      labels: { app.kubernetes.io/name: logbuddy-ingest }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: RuntimeDefault } }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: logbuddy-ingest }
      containers:
        - name: ingest
          image: logbuddy
          args: [ingest]
          env:
            - name: POD_IP
              valueFrom: { fieldRef: { fieldPath: status.podIP } }
            - name: LOGBUDDY_TOKEN
              valueFrom: { secretKeyRef: { name: logbuddy, key: token } }
          ports:
            - { name: http, containerPort: 8081 }
          readinessProbe: { httpGet: { path: /health, port: http }, periodSeconds: 2 }
          resources:
            requests: { cpu: 500m, memory: 256Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /app/config, readOnly: true }
      volumes:
        - { name: config, configMap: { name: logbuddy-config } }
---
apiVersion: v1
kind: Service
metadata:
  name: logbuddy-ingest
spec:
  selector: { app.kubernetes.io/name: logbuddy-ingest }
  ports:
    - { name: http, port: 8081 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: logbuddy-ingest
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: logbuddy-ingest }
