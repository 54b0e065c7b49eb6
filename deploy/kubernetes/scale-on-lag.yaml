# Needs KEDA. It reads the workers' own lag from Prometheus, so it needs no Kafka login.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: reviewlens
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: StatefulSet, name: reviewlens }
  minReplicaCount: 1 # With no worker, nothing would report the lag.
  maxReplicaCount: 4 # No more than the input topic has partitions.
  advanced:
    horizontalPodAutoscalerConfig:
      behavior: # Each change moves partitions, and their new owners rebuild state.
        scaleUp: { stabilizationWindowSeconds: 120 }
        scaleDown: { stabilizationWindowSeconds: 900 }
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring.svc:9090
        query: sum(reviewlens_lag_records{job="reviewlens", stage="explain"})
        threshold: "1000" # Waiting records a worker: about what one explains in the delay that you accept.
