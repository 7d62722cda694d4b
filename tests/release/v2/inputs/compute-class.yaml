apiVersion: cloud.google.com/v1
kind: ComputeClass
metadata:
  name: inference
spec:
  nodePoolAutoCreation: {enabled: true}
  priorities:
    - machineType: g2-standard-8
      gpu: {type: nvidia-l4, count: 1}
