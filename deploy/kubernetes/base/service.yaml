apiVersion: v1
kind: Service
metadata:
  name: reviewlens
spec:
  clusterIP: None
  publishNotReadyAddresses: true # A worker that is not ready must still be scraped.
  selector: { app.kubernetes.io/name: reviewlens, app.kubernetes.io/component: worker }
  ports:
    - { name: http, port: 6066, targetPort: http }
