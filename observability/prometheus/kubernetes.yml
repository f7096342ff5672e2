# Add this job and these rules to the cluster's Prometheus. It must be allowed to list and watch pods in the namespace.
rule_files: [alerts.yml]

scrape_configs:
  - job_name: codeatlas
    scrape_interval: 15s
    kubernetes_sd_configs:
      - role: pod
        namespaces: { names: [codeatlas] }
    relabel_configs:
      - { source_labels: [__meta_kubernetes_pod_container_port_name], regex: metrics, action: keep }
      - { source_labels: [__meta_kubernetes_pod_phase], regex: Running, action: keep }
      - { source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_name], target_label: service }
      - { source_labels: [__meta_kubernetes_pod_name], target_label: instance }
