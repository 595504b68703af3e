# A monthly run on a small Dask cluster. Build deploy/Dockerfile, push it, and put its name in place of ppiaudit:0.1.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: ppiaudit
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 50Gi
---
# Whoever reaches the scheduler can run code, so only these pods may.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ppiaudit
spec:
  podSelector:
    matchLabels: {app: ppiaudit}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: ppiaudit}
---
apiVersion: v1
kind: Service
metadata:
  name: ppiaudit-scheduler
spec:
  selector: {app: ppiaudit, role: scheduler}
  ports:
    - {name: dask, port: 8786}
    - {name: dashboard, port: 8787}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ppiaudit-scheduler
spec:
  selector:
    matchLabels: {app: ppiaudit, role: scheduler}
  template:
    metadata:
      labels: {app: ppiaudit, role: scheduler}
    spec:
      securityContext: {runAsNonRoot: true, runAsUser: 1000}
      containers:
        - name: scheduler
          image: ppiaudit:0.1
          command: [dask, scheduler]
          resources:
            requests: {cpu: 250m, memory: 1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ppiaudit-worker
spec:
  replicas: 4
  selector:
    matchLabels: {app: ppiaudit, role: worker}
  template:
    metadata:
      labels: {app: ppiaudit, role: worker}
    spec:
      securityContext: {runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000}
      containers:
        - name: worker
          image: ppiaudit:0.1
          command: [dask, worker, "tcp://ppiaudit-scheduler:8786", --nthreads, "1", --memory-limit, 4GiB]
          resources:
            requests: {cpu: "1", memory: 4Gi}
            limits: {memory: 4Gi}
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: ppiaudit}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: ppiaudit
spec:
  schedule: "0 3 5 * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0  # a second try would compare with the first, and pass the tolerance
      template:
        metadata:
          labels: {app: ppiaudit, role: study}
        spec:
          restartPolicy: Never
          securityContext: {runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000}
          containers:
            - name: study
              image: ppiaudit:0.1
              command: [ppiaudit, run, /studies/latest.toml, --out, /data/results]
              args: [--scheduler, "tcp://ppiaudit-scheduler:8786", --tolerance, "0.05", --metric, auc]
              resources:
                requests: {cpu: 500m, memory: 2Gi}
              volumeMounts:
                - {name: data, mountPath: /data}
          volumes:
            - name: data
              persistentVolumeClaim: {claimName: ppiaudit}
