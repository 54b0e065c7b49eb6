apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: reviewlens
spec:
  template:
    spec:
      tolerations:
        - { key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }
      containers:
        - name: worker
          env:
            - { name: REVIEWLENS_DEVICE, value: cuda } # Exit, rather than run slowly on the CPU.
          resources:
            requests: { memory: 6Gi }
            limits: { memory: 6Gi, nvidia.com/gpu: 1 }
