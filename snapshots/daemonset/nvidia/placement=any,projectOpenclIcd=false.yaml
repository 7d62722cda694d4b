# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  annotations:
    chartgen/gpu: vendor=nvidia access=host
spec:
  selector:
    matchLabels:
      app: agent
  template:
    metadata:
      labels:
        app: agent
    spec:
      containers:
      - name: agent
        env:
        - name: LOG_LEVEL
          value: info
        - name: NVIDIA_VISIBLE_DEVICES
          value: all
        - name: NVIDIA_DRIVER_CAPABILITIES
          value: all
        image: example.com/agent:3.0
        securityContext:
          privileged: true
      runtimeClassName: nvidia
      tolerations:
      - key: nvidia.com/gpu
        effect: NoSchedule
        operator: Exists
