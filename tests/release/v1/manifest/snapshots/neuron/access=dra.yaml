# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inference
  annotations:
    chartgen/gpu: vendor=neuron access=dra count=1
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
          claims:
          - name: chartgen-gpu
      resourceClaims:
      - name: chartgen-gpu
        resourceClaimTemplateName: inference-deployment-gpu-1b62fab0
      tolerations:
      - key: aws.amazon.com/neuron
        effect: NoSchedule
        operator: Exists
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: inference-deployment-gpu-1b62fab0
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: neuron.aws.com
