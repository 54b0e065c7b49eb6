apiVersion: batch/v1
kind: Job
metadata:
  name: reviewlens-backfill
spec:
  parallelism: 2 # The pods share the work. Each exits 0 only when all of it is done.
  backoffLimit: 10 # A new pod resumes from the last commit.
  template:
    metadata:
      labels: { app.kubernetes.io/name: reviewlens, app.kubernetes.io/component: backfill }
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: backfill
          image: reviewlens:cpu
          args: [backfill, --output-prefix, reviews.v2]
          envFrom:
            - configMapRef: { name: reviewlens }
          resources:
            requests: { cpu: "4", memory: 3Gi }
            limits: { cpu: "4", memory: 3Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: state, mountPath: /state }
            - { name: secrets, mountPath: /secrets, readOnly: true }
      volumes:
        - { name: state, emptyDir: {} }
        - { name: secrets, secret: { secretName: reviewlens-kafka, optional: true } }
