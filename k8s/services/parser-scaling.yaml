apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: parser
spec:
  scaleTargetRef: { name: parser }
  # With none, a push would wait for a pod to start.
  minReplicaCount: 1
  maxReplicaCount: 16
  triggers:
    - type: nats-jetstream
      metadata:
        # KEDA runs in another namespace, so this names ours.
        natsServerMonitoringEndpoint: nats.codeatlas.svc:8222
        account: $G
        # With CODEATLAS_NAMESPACE, that name in capitals takes the place of CODEATLAS.
        stream: CODEATLAS_PARSER_PARSE
        consumer: workers
        # Batches that wait or run, for each pod: one to parse and one to take next.
        lagThreshold: '2'
