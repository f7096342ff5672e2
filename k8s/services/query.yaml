apiVersion: apps/v1
kind: Deployment
metadata:
  name: query
  labels: { app.kubernetes.io/component: service }
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: query }
  template:
    metadata:
      labels: { app.kubernetes.io/name: query }
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: query }
      containers:
        - name: codeatlas
          args: [serve, query]
          env:
            - { name: CODEATLAS_NATS_PASSWORD_FILE, value: /etc/secrets/nats-password }
            - { name: CODEATLAS_NEO4J_PASSWORD_FILE, value: /etc/secrets/neo4j-password }
            - { name: CODEATLAS_TOKEN_FILE, value: /etc/secrets/token }
          ports:
            - { name: http, containerPort: 7420 }
          # Calls still arrive for a moment after a pod has left its Service.
          lifecycle:
            preStop: { sleep: { seconds: 5 } }
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { cpu: 2, memory: 2Gi }
          volumeMounts:
            - { name: secrets, mountPath: /etc/secrets, readOnly: true }
      volumes:
        - name: secrets
          secret: { secretName: query }
---
apiVersion: v1
kind: Service
metadata:
  name: query
spec:
  selector: { app.kubernetes.io/name: query }
  ports:
    - { name: http, port: 7420, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: query
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: query }
