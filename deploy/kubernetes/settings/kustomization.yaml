apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator: # Its name carries a hash, so a changed setting rolls the workers.
  - name: reviewlens
    envs: [settings.env]
