apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: neo4j
spec:
  replicas: 1
  serviceName: neo4j
  selector:
    matchLabels: { app.kubernetes.io/name: neo4j }
  template:
    metadata:
      labels: { app.kubernetes.io/name: neo4j }
    spec:
      automountServiceAccountToken: false
      # The image takes every NEO4J_ variable for a setting, and would refuse those of its own Service.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 120
      securityContext:
        runAsNonRoot: true
        runAsUser: 7474
        runAsGroup: 7474
        fsGroup: 7474
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: neo4j
          image: neo4j:5.26-community
          env:
            - { name: NEO4J_AUTH_FILE, value: /etc/secrets/neo4j-auth }
            - { name: NEO4J_server_memory_heap_initial__size, value: 3g }
            - { name: NEO4J_server_memory_heap_max__size, value: 3g }
            - { name: NEO4J_server_memory_pagecache_size, value: 3g }
            - { name: NEO4J_db_tx__log_rotation_retention__policy, value: 1G size }
            # Without it, LOAD CSV reads any file.
            - { name: NEO4J_server_directories_import, value: import }
            - { name: NEO4J_dbms_usage__report_enabled, value: 'false' }
            - { name: NEO4J_client_allow__telemetry, value: 'false' }
          # No Service or policy admits anybody to Browser: reach it with `kubectl port-forward`.
          ports:
            - { name: bolt, containerPort: 7687 }
            - { name: browser, containerPort: 7474 }
          # Recovery after a crash can take minutes.
          startupProbe:
            tcpSocket: { port: bolt }
            periodSeconds: 5
            failureThreshold: 360
          livenessProbe:
            tcpSocket: { port: bolt }
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            tcpSocket: { port: bolt }
            timeoutSeconds: 5
          resources:
            requests: { cpu: 2, memory: 8Gi }
            limits: { cpu: 4, memory: 8Gi }
          securityContext:
            allowPrivilegeEscalation: false
            # The image writes its configuration at each start.
            readOnlyRootFilesystem: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /etc/secrets, readOnly: true }
            - { name: data, mountPath: /data }
      volumes:
        - name: secrets
          secret: { secretName: neo4j }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 100Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: neo4j
spec:
  selector: { app.kubernetes.io/name: neo4j }
  ports:
    - { name: bolt, port: 7687, targetPort: bolt }
