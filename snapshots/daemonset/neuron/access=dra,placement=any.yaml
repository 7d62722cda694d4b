# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  annotations:
    chartgen/gpu: vendor=neuron access=dra count=1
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
        image: example.com/agent:3.0
        resources:
          claims:
          - name: chartgen-gpu
        securityContext:
          privileged: true
      resourceClaims:
      - name: chartgen-gpu
        resourceClaimTemplateName: agent-daemonset-gpu-1b62fab0
      tolerations:
      - key: aws.amazon.com/neuron
        effect: NoSchedule
        operator: Exists
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: agent-daemonset-gpu-1b62fab0
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: neuron.aws.com
