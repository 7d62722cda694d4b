# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: v1
kind: ConfigMap
metadata:
  name: inference-deployment-opencl-icd
data:
  nvidia.icd: |
    libnvidia-opencl.so.1
---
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
        volumeMounts:
        - name: opencl-icd
          mountPath: /etc/OpenCL/vendors/nvidia.icd
          readOnly: true
          subPath: nvidia.icd
      runtimeClassName: nvidia
      tolerations:
      - key: nvidia.com/gpu
        effect: NoSchedule
        operator: Exists
      volumes:
      - name: opencl-icd
        configMap:
          name: inference-deployment-opencl-icd
