apiVersion: apps/v1
kind: Deployment
metadata:
  name: sentinel
  labels: { app.kubernetes.io/component: service }
spec:
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/name: sentinel }
  template:
    metadata:
      labels: { app.kubernetes.io/name: sentinel }
    spec:
      containers:
        - name: codeatlas
          args: [serve, sentinel]
          env:
            - { name: CODEATLAS_NATS_PASSWORD_FILE, value: /etc/secrets/nats-password }
            - { name: CODEATLAS_NEO4J_PASSWORD_FILE, value: /etc/secrets/neo4j-password }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { cpu: 1, memory: 1Gi }
          volumeMounts:
            - { name: secrets, mountPath: /etc/secrets, readOnly: true }
      volumes:
        - name: secrets
          secret: { secretName: graph }
