apiVersion: apps/v1
kind: Deployment
metadata:
  name: logbuddy-rules
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: logbuddy-rules }
  template:
    metadata:
      labels: { app.kubernetes.io/name: logbuddy-rules }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: RuntimeDefault } }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: logbuddy-rules }
      containers:
        - name: rules
          image: logbuddy
          args: [rules]
          env:
            - name: POD_IP
              valueFrom: { fieldRef: { fieldPath: status.podIP } }
            - name: LOGBUDDY_TOKEN
              valueFrom: { secretKeyRef: { name: logbuddy, key: token } }
            - name: LOGBUDDY_STORE
              valueFrom: { secretKeyRef: { name: logbuddy, key: store } }
            - name: LOGBUDDY_WEBHOOK_URL
              valueFrom: { secretKeyRef: { name: logbuddy, key: webhook } }
          ports:
            - { name: http, containerPort: 8080 }
            - { name: grpc, containerPort: 9090 }
          # Not /health, which fails on every member while PostgreSQL is down. Status must stay in reach then.
          readinessProbe: { tcpSocket: { port: http }, periodSeconds: 2 }
          resources:
            requests: { cpu: 500m, memory: 512Mi }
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
  name: logbuddy-rules
spec:
  selector: { app.kubernetes.io/name: logbuddy-rules }
  ports:
    - { name: http, port: 8080 }
    - { name: grpc, port: 9090 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: logbuddy-rules
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: logbuddy-rules }
