apiVersion: apps/v1
kind: Deployment
metadata:
  name: parser
  labels: { app.kubernetes.io/component: service }
spec:
  # KEDA sets the number of replicas.
  selector:
    matchLabels: { app.kubernetes.io/name: parser }
  template:
    metadata:
      labels: { app.kubernetes.io/name: parser }
    spec:
      containers:
        - name: codeatlas
          args: [serve, parser]
          env:
            - { name: CODEATLAS_NATS_PASSWORD_FILE, value: /etc/secrets/nats-password }
            # It matches the processor request. More parsing comes from more pods.
            - { name: CODEATLAS_PARSE_JOBS, value: '1' }
          resources:
            requests: { cpu: 1, memory: 512Mi }
            limits: { cpu: 2, memory: 2Gi }
          volumeMounts:
            - { name: secrets, mountPath: /etc/secrets, readOnly: true }
      volumes:
        - name: secrets
          secret: { secretName: bus }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: parser
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: parser }
