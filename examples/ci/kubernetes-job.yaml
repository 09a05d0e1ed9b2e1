# Runs a plan in four shards, one pod each. Set `image` to one built from the Dockerfile beside this file, then:
#   burunner compile tests -o plan.json
#   kubectl create configmap burunner-plan --from-file=plan.json
#   kubectl apply -f kubernetes-job.yaml
# All shards write to one volume, which merges their results. A ConfigMap holds at most 1 MiB: put a larger plan,
# or one that serves or uploads files, in the image.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: burunner-results
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 1Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: burunner
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  # A shard that fails is not run again, and does not stop the others.
  backoffLimitPerIndex: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: shard
          image: burunner
          # Kubernetes counts from 0, and shards from 1. It reads $$ as one $.
          command:
            - sh
            - -c
            - >-
              exec burunner run /plan/plan.json --frozen --parallel 2 --results-dir /results
              --shard "$$((JOB_COMPLETION_INDEX + 1))/4"
          resources:
            requests: { cpu: "2", memory: 2Gi }
          volumeMounts:
            - { name: plan, mountPath: /plan, readOnly: true }
            - { name: results, mountPath: /results }
            - { name: shared-memory, mountPath: /dev/shm }
      volumes:
        - { name: plan, configMap: { name: burunner-plan } }
        - { name: results, persistentVolumeClaim: { claimName: burunner-results } }
        - { name: shared-memory, emptyDir: { medium: Memory } }
