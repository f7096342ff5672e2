apiVersion: apps/v1
kind: Deployment
metadata:
  name: summarizer
  labels: { app.kubernetes.io/component: service }
spec:
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/name: summarizer }
  template:
    metadata:
      labels: { app.kubernetes.io/name: summarizer }
    spec:
      containers:
        - name: codeatlas
          args: [serve, summarizer]
          env:
            - { name: CODEATLAS_NATS_PASSWORD_FILE, value: /etc/secrets/nats-password }
            - { name: CODEATLAS_NEO4J_PASSWORD_FILE, value: /etc/secrets/neo4j-password }
            - { name: CODEATLAS_MODEL_API_KEY_FILE, value: /etc/secrets/model-api-key }
            - { name: CODEATLAS_EMBEDDING_API_KEY_FILE, value: /etc/secrets/embedding-api-key }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { cpu: 1, memory: 2Gi }
          volumeMounts:
            - { name: secrets, mountPath: /etc/secrets, readOnly: true }
      volumes:
        - name: secrets
          secret: { secretName: summarizer }
