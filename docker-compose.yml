# node scripts/secrets.mjs && docker compose up --build --wait --scale parser=2
# Settings go in a file named .env beside this one: see docs/deployment.md.
name: codeatlas

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  logging: { driver: local }

x-codeatlas: &codeatlas
  <<: *confined
  build: .
  read_only: true
  tmpfs: [/tmp]
  # Work under way gets 20 seconds.
  stop_grace_period: 30s
  healthcheck:
    test:
      - CMD
      - node
      - --eval
      - fetch('http://127.0.0.1:9464/readyz').then(({ ok }) => process.exit(Number(!ok)))
    interval: 10s
    timeout: 5s
    start_period: 60s

x-telemetry-settings: &telemetry-settings
  CODEATLAS_LOG_LEVEL:
  OTEL_EXPORTER_OTLP_ENDPOINT:

x-bus-settings: &bus-settings
  <<: *telemetry-settings
  CODEATLAS_NATS_URL: nats://nats:4222
  CODEATLAS_NATS_USER: codeatlas
  CODEATLAS_NATS_PASSWORD_FILE: /run/secrets/nats-password

x-graph-settings: &graph-settings
  <<: *bus-settings
  CODEATLAS_NEO4J_URL: bolt://neo4j:7687
  CODEATLAS_NEO4J_PASSWORD_FILE: /run/secrets/neo4j-password

x-with-graph: &with-graph
  <<: *codeatlas
  environment: *graph-settings
  secrets: [nats-password, neo4j-password]
  depends_on:
    nats: { condition: service_healthy }
    neo4j: { condition: service_healthy }

services:
  query:
    <<: *with-graph
    command: [serve, query]
    environment:
      <<: *graph-settings
      CODEATLAS_RANKING:
      CODEATLAS_TOKEN_FILE: /run/secrets/token
      CODEATLAS_PUBLIC_HOSTS: query,${CODEATLAS_PUBLIC_HOSTS:-}
      CODEATLAS_OIDC_ISSUER: ${CODEATLAS_OIDC_ISSUER:-}
      CODEATLAS_OIDC_AUDIENCE: ${CODEATLAS_OIDC_AUDIENCE:-}
      CODEATLAS_OIDC_GROUPS_CLAIM: ${CODEATLAS_OIDC_GROUPS_CLAIM:-}
      CODEATLAS_OIDC_PEOPLE_CLIENTS: ${CODEATLAS_OIDC_PEOPLE_CLIENTS:-}
      CODEATLAS_OIDC_VIEWER_CLIENT: ${CODEATLAS_OIDC_VIEWER_CLIENT:-}
      CODEATLAS_OIDC_VIEWER_SCOPES: ${CODEATLAS_OIDC_VIEWER_SCOPES:-}
    secrets: [nats-password, neo4j-password, token]
    ports: ['${PUBLISH_ADDRESS:-127.0.0.1}:7420:7420']

  mcp-gateway:
    <<: *codeatlas
    command: [serve, mcp-gateway]
    environment:
      <<: *telemetry-settings
      CODEATLAS_OIDC_ISSUER: ${CODEATLAS_OIDC_ISSUER:-}
      CODEATLAS_QUERY_URL: http://query:7420
      # That call stays on this machine's own network.
      CODEATLAS_ALLOW_PLAIN_HTTP: 'true'
      CODEATLAS_PUBLIC_HOSTS:
    ports: ['${PUBLISH_ADDRESS:-127.0.0.1}:7421:7420']
    depends_on:
      query: { condition: service_healthy }

  ingest:
    <<: *with-graph
    command: [serve, ingest]
    environment:
      <<: *graph-settings
      CODEATLAS_ALLOWED_REMOTES:
      CODEATLAS_POLL_SECONDS:
      CODEATLAS_GIT_CREDENTIALS_FILE: /run/secrets/git-credentials
      CODEATLAS_WEBHOOK_SECRET_FILE: /run/secrets/webhook-secret
    secrets: [nats-password, neo4j-password, git-credentials, webhook-secret]
    volumes: ['mirrors:/var/lib/codeatlas']
    ports: ['${PUBLISH_ADDRESS:-127.0.0.1}:7422:7420']

  # It has no port and no volume, so that it can be scaled.
  parser:
    <<: *codeatlas
    command: [serve, parser]
    environment:
      <<: *bus-settings
      CODEATLAS_PARSE_JOBS: ${CODEATLAS_PARSE_JOBS:-1}
    secrets: [nats-password]
    depends_on:
      nats: { condition: service_healthy }

  summarizer:
    <<: *with-graph
    command: [serve, summarizer]
    environment:
      <<: *graph-settings
      CODEATLAS_PROVIDER:
      CODEATLAS_MODEL:
      CODEATLAS_MODEL_URL:
      CODEATLAS_MODEL_PRICE:
      CODEATLAS_MODEL_CONTEXT_TOKENS:
      CODEATLAS_MODEL_TIMEOUT_SECONDS:
      CODEATLAS_MODEL_CONCURRENCY:
      CODEATLAS_MODEL_DAILY_COST:
      CODEATLAS_MODEL_DAILY_TOKENS:
      CODEATLAS_MODEL_DAILY_QUESTION_TOKENS:
      CODEATLAS_MODEL_EXCLUDED_REPOS:
      CODEATLAS_MODEL_API_KEY_FILE: /run/secrets/model-api-key
      AWS_REGION:
      CODEATLAS_EMBEDDING_PROVIDER:
      CODEATLAS_EMBEDDING_MODEL:
      CODEATLAS_EMBEDDING_URL:
      CODEATLAS_EMBEDDING_API_KEY_FILE: /run/secrets/embedding-api-key
    secrets: [nats-password, neo4j-password, model-api-key, embedding-api-key]

  sentinel:
    <<: *with-graph
    command: [serve, sentinel]
    environment:
      <<: *graph-settings
      CODEATLAS_SENTINEL_EXCLUDED_REPOS:
      CODEATLAS_OSV_URL:
      CODEATLAS_OSV_DUMP:
      CODEATLAS_OSV_MIRRORS:
      CODEATLAS_OSV_PRIVATE_PACKAGES:

  nats:
    <<: *confined
    image: nats:2.11-alpine
    command: [nats-server, --config, /etc/nats/nats.conf, --store_dir, /data]
    read_only: true
    secrets: [{ source: nats-auth.conf, target: /etc/nats/auth.conf }]
    volumes: ['./k8s/servers/nats.conf:/etc/nats/nats.conf:ro', 'nats:/data']
    ports: ['127.0.0.1:4222:4222']
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:8222/healthz']
      interval: 5s
      start_period: 30s

  neo4j:
    <<: *confined
    image: neo4j:5.26-community
    user: '7474:7474'
    environment:
      NEO4J_AUTH_FILE: /run/secrets/neo4j-auth
      NEO4J_server_memory_heap_initial__size: ${NEO4J_HEAP:-2g}
      NEO4J_server_memory_heap_max__size: ${NEO4J_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${NEO4J_PAGE_CACHE:-1g}
      NEO4J_db_tx__log_rotation_retention__policy: 1G size
      # Without it, LOAD CSV reads any file.
      NEO4J_server_directories_import: import
      NEO4J_dbms_usage__report_enabled: 'false'
      NEO4J_client_allow__telemetry: 'false'
    secrets: [neo4j-auth]
    volumes: ['neo4j:/data']
    # Browser is full administration, so it stays on loopback whatever PUBLISH_ADDRESS says.
    ports: ['127.0.0.1:7474:7474', '127.0.0.1:7687:7687']
    stop_grace_period: 2m
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:7474']
      interval: 5s
      start_period: 3m

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.0
    read_only: true
    volumes: ['./observability/prometheus:/etc/prometheus:ro', 'prometheus:/prometheus']
    ports: ['127.0.0.1:9090:9090']
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:9090/-/ready']
      interval: 10s
      start_period: 1m

  grafana:
    <<: *confined
    image: grafana/grafana:12.3.1
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana-password
      GF_ANALYTICS_REPORTING_ENABLED: 'false'
      GF_ANALYTICS_CHECK_FOR_UPDATES: 'false'
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/indexing.json
    secrets: [grafana-password]
    volumes:
      - ./observability/grafana/data-source.yml:/etc/grafana/provisioning/datasources/codeatlas.yml:ro
      - ./observability/grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/codeatlas.yml:ro
      - ./observability/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    ports: ['127.0.0.1:3000:3000']
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:3000/api/health']
      interval: 10s
      start_period: 1m

volumes:
  mirrors:
  nats:
  neo4j:
  prometheus:
  grafana:

secrets:
  token: { file: secrets/token }
  webhook-secret: { file: secrets/webhook-secret }
  git-credentials: { file: secrets/git-credentials }
  model-api-key: { file: secrets/model-api-key }
  embedding-api-key: { file: secrets/embedding-api-key }
  nats-password: { file: secrets/nats-password }
  nats-auth.conf: { file: secrets/nats-auth.conf }
  neo4j-password: { file: secrets/neo4j-password }
  neo4j-auth: { file: secrets/neo4j-auth }
  grafana-password: { file: secrets/grafana-password }
