# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inference
  annotations:
    chartgen/gpu: vendor=amd access=devicePlugin count=1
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
              - key: feature.node.kubernetes.io/amd-gpu
                operator: In
                values:
                - "true"
            - matchExpressions:
              - key: feature.node.kubernetes.io/amd-vgpu
                operator: In
                values:
                - "true"
            - matchExpressions:
              - key: amd.com/gpu.family
                operator: Exists
            - matchExpressions:
              - key: feature.node.kubernetes.io/pci-1002.present
                operator: In
                values:
                - "true"
            - matchExpressions:
              - key: feature.node.kubernetes.io/pci-0300_1002.present
                operator: In
                values:
                - "true"
            - matchExpressions:
              - key: feature.node.kubernetes.io/pci-0380_1002.present
                operator: In
                values:
                - "true"
            - matchExpressions:
              - key: feature.node.kubernetes.io/pci-1200_1002.present
                operator: In
                values:
                - "true"
            - matchExpressions:
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: In
                values:
                - amd
            - matchExpressions:
              - key: karpenter.azure.com/sku-gpu-manufacturer
                operator: In
                values:
                - amd
      containers:
      - name: server
        image: example.com/inference:1.2
        resources:
          limits:
            amd.com/gpu: 1
      tolerations:
      - key: amd.com/gpu
        effect: NoSchedule
        operator: Exists
