apiVersion: 1
providers:
  - name: reviewlens
    type: file
    options: { path: /etc/grafana/dashboards }
