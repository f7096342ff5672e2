apiVersion: apps/v1
kind: Deployment
metadata:
  name: mcp-gateway
  labels: { app.kubernetes.io/component: service }
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: mcp-gateway }
  template:
    metadata:
      labels: { app.kubernetes.io/name: mcp-gateway }
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: mcp-gateway }
      containers:
        - name: codeatlas
          args: [serve, mcp-gateway]
          ports:
            - { name: http, containerPort: 7420 }
          # Calls still arrive for a moment after a pod has left its Service.
          lifecycle:
            preStop: { sleep: { seconds: 5 } }
          resources:
            requests: { cpu: 250m, memory: 192Mi }
            limits: { cpu: 1, memory: 512Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: mcp-gateway
spec:
  selector: { app.kubernetes.io/name: mcp-gateway }
  ports:
    - { name: http, port: 7420, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mcp-gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: mcp-gateway }
