# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  annotations:
    chartgen/gpu: vendor=tpu access=devicePlugin count=1
spec:
  selector:
    matchLabels:
      app: agent
  template:
    metadata:
      labels:
        app: agent
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: cloud.google.com/gke-tpu-accelerator
                operator: Exists
      containers:
      - name: agent
        env:
        - name: LOG_LEVEL
          value: info
        image: example.com/agent:3.0
        resources:
          limits:
            google.com/tpu: 1
        securityContext:
          privileged: true
      tolerations:
      - key: google.com/tpu
        effect: NoSchedule
        operator: Exists
