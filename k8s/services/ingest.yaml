apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: ingest
  labels: { app.kubernetes.io/component: service }
spec:
  replicas: 2
  serviceName: ingest
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app.kubernetes.io/name: ingest }
  template:
    metadata:
      labels: { app.kubernetes.io/name: ingest }
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: ingest }
      containers:
        - name: codeatlas
          args: [serve, ingest]
          env:
            - { name: CODEATLAS_NATS_PASSWORD_FILE, value: /etc/secrets/nats-password }
            - { name: CODEATLAS_NEO4J_PASSWORD_FILE, value: /etc/secrets/neo4j-password }
            - { name: CODEATLAS_GIT_CREDENTIALS_FILE, value: /etc/secrets/git-credentials }
            - { name: CODEATLAS_WEBHOOK_SECRET_FILE, value: /etc/secrets/webhook-secret }
          ports:
            - { name: http, containerPort: 7420 }
          # Calls still arrive for a moment after a pod has left its Service.
          lifecycle:
            preStop: { sleep: { seconds: 5 } }
          resources:
            requests: { cpu: 500m, memory: 1Gi }
            limits: { cpu: 2, memory: 4Gi }
          volumeMounts:
            - { name: secrets, mountPath: /etc/secrets, readOnly: true }
            - { name: mirrors, mountPath: /var/lib/codeatlas }
      volumes:
        - name: secrets
          secret: { secretName: ingest }
  # Mirrors are only a cache, but cloning them all again is slow.
  volumeClaimTemplates:
    - metadata: { name: mirrors }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 50Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: ingest
spec:
  selector: { app.kubernetes.io/name: ingest }
  ports:
    - { name: http, port: 7420, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ingest
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: ingest }
