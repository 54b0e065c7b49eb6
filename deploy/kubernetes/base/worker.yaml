apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: reviewlens
spec:
  # There is no replica count here, so applying this file never undoes scaling.
  serviceName: reviewlens
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app.kubernetes.io/name: reviewlens, app.kubernetes.io/component: worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: reviewlens, app.kubernetes.io/component: worker }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # They would add REVIEWLENS_* variables of their own.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: worker
          image: reviewlens:cpu
          args: [worker]
          envFrom:
            - configMapRef: { name: reviewlens }
          ports:
            - { name: http, containerPort: 6066 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            failureThreshold: 120
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 15
            timeoutSeconds: 10
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 10
            timeoutSeconds: 10
          resources:
            requests: { cpu: "4", memory: 3Gi }
            limits: { cpu: "4", memory: 3Gi } # The CPU limit also sets the number of inference threads.
          securityContext: # /models stays writable: a graph is built there for the device that is found.
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: state, mountPath: /state }
            - { name: secrets, mountPath: /secrets, readOnly: true }
      volumes:
        - { name: secrets, secret: { secretName: reviewlens-kafka, optional: true } }
  volumeClaimTemplates:
    - metadata: { name: state }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 10Gi }
