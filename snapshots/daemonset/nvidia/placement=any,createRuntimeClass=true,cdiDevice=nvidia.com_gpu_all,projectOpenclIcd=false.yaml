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
      annotations:
        cdi.k8s.io/gpu: nvidia.com/gpu=all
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
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: nvidia
  annotations:
    chartgen/managed: "true"
    helm.sh/resource-policy: keep
handler: nvidia
