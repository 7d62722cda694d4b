# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inference
  annotations:
    chartgen/gpu: vendor=intel access=devicePlugin count=1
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
        image: example.com/inference:1.2
        resources:
          limits:
            gpu.intel.com/i915: 1
      tolerations:
      - key: gpu.intel.com/i915
        effect: NoSchedule
        operator: Exists
      - key: gpu.intel.com/xe
        effect: NoSchedule
        operator: Exists
