# node scripts/secrets.mjs k8s/secrets && kubectl apply -k k8s
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: codeatlas

# Build the Dockerfile, push the image, and name it here.
images:
  - name: codeatlas
    newName: codeatlas
    newTag: 0.1.0

resources:
  - namespace.yaml
  - network-policies.yaml
  - servers/nats.yaml
  - servers/neo4j.yaml
  - services/ingest.yaml
  - services/parser.yaml
  - services/parser-scaling.yaml
  - services/summarizer.yaml
  - services/query.yaml
  - services/sentinel.yaml
  - services/mcp-gateway.yaml
  # For dependency audits by OSV's API. Also set CODEATLAS_OSV_URL.
  # - audits/api.yaml

patches:
  - path: services/common.yaml
    target:
      labelSelector: app.kubernetes.io/component=service
  # For dependency audits from a dump.
  # - path: audits/dump.yaml

configMapGenerator:
  - name: settings
    envs: [settings.env]
  - name: nats
    files: [servers/nats.conf]

# Each workload gets only the secrets that it uses.
secretGenerator:
  - name: nats
    files: [auth.conf=secrets/nats-auth.conf]
  - name: neo4j
    files: [secrets/neo4j-auth]
  - name: bus
    files: [secrets/nats-password]
  - name: graph
    files: [secrets/nats-password, secrets/neo4j-password]
  - name: query
    files: [secrets/nats-password, secrets/neo4j-password, secrets/token]
  - name: ingest
    files: [secrets/nats-password, secrets/neo4j-password, secrets/git-credentials, secrets/webhook-secret]
  - name: summarizer
    files: [secrets/nats-password, secrets/neo4j-password, secrets/model-api-key, secrets/embedding-api-key]
