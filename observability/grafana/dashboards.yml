apiVersion: 1
providers:
  - name: Codeatlas
    folder: Codeatlas
    type: file
    options: { path: /etc/grafana/dashboards }
