# Needs the Prometheus Operator.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: reviewlens
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: { app.kubernetes.io/name: reviewlens, app.kubernetes.io/component: worker }
  podMetricsEndpoints:
    - { port: http, path: /metrics, interval: 15s }
