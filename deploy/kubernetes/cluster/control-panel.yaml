apiVersion: apps/v1
kind: Deployment
metadata:
  name: logbuddy-control-panel
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: logbuddy-control-panel }
  template:
    metadata:
      labels: { app.kubernetes.io/name: logbuddy-control-panel }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: RuntimeDefault } }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: logbuddy-control-panel }
      containers:
        - name: control-panel
          image: logbuddy
          args: [control-panel]
          env:
            - name: POD_IP
              valueFrom: { fieldRef: { fieldPath: status.podIP } }
            - name: LOGBUDDY_TOKEN
              valueFrom: { secretKeyRef: { name: logbuddy, key: token } }
          ports:
            - { name: http, containerPort: 8000 }
          readinessProbe: { httpGet: { path: /health, port: http }, periodSeconds: 2 }
          resources:
            requests: { cpu: 50m, memory: 128Mi }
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
  name: logbuddy-control-panel
spec:
  selector: { app.kubernetes.io/name: logbuddy-control-panel }
  ports:
    - { name: http, port: 8000 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: logbuddy-control-panel
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: logbuddy-control-panel }
