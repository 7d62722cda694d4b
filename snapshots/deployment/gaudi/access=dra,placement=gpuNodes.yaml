# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inference
  annotations:
    chartgen/gpu: vendor=gaudi access=dra count=1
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
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: feature.node.kubernetes.io/pci-1da3.present
                operator: In
                values:
                - "true"
            - matchExpressions:
              - key: feature.node.kubernetes.io/pci-1200_1da3.present
                operator: In
                values:
                - "true"
            - matchExpressions:
              - key: habana.ai/device.count
                operator: Exists
            - matchExpressions:
              - key: intel.feature.node.kubernetes.io/gaudi
                operator: In
                values:
                - "true"
            - matchExpressions:
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: In
                values:
                - habana
      containers:
      - name: server
        image: example.com/inference:1.2
        resources:
          claims:
          - name: chartgen-gpu
          limits:
            hugepages-2Mi: 4400Mi
            memory: 32Gi
      resourceClaims:
      - name: chartgen-gpu
        resourceClaimTemplateName: inference-deployment-gpu-7415a869
      tolerations:
      - key: habana.ai/gaudi
        effect: NoSchedule
        operator: Exists
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: inference-deployment-gpu-7415a869
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: gaudi.intel.com
