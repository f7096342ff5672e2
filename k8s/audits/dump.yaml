# Gives sentinel the dump on your claim `osv`. Replicas on several nodes need a volume that many can read.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sentinel
spec:
  template:
    spec:
      containers:
        - name: codeatlas
          env:
            - { name: CODEATLAS_OSV_DUMP, value: /osv }
          volumeMounts:
            - { name: osv, mountPath: /osv, readOnly: true }
      volumes:
        - name: osv
          persistentVolumeClaim: { claimName: osv, readOnly: true }
