apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: reviewlens
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: reviewlens, app.kubernetes.io/component: worker }
