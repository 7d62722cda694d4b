# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inference
  annotations:
    chartgen/gpu: vendor=nvidia access=devicePlugin count=1
spec:
  selector:
    matchLabels:
      app: inference
  strategy:
    type: Recreate
  template:
    metadata:
      labels:
        app: inference
    spec:
      containers:
      - name: server
        env:
        - name: NVIDIA_DRIVER_CAPABILITIES
          value: all
        image: example.com/inference:1.2
        resources:
          limits:
            nvidia.com/gpu: 1
      runtimeClassName: nvidia
      tolerations:
      - key: nvidia.com/gpu
        effect: NoSchedule
        operator: Exists
