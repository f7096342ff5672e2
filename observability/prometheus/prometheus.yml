# For Compose. kubernetes.yml does the same in a cluster.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: codeatlas
    # A service's name resolves to all of its replicas.
    dns_sd_configs:
      - names: [ingest, parser, summarizer, query, sentinel, mcp-gateway]
        type: A
        port: 9464
        refresh_interval: 10s
    relabel_configs:
      - { source_labels: [__meta_dns_name], target_label: service }
