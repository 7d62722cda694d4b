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
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: nvidia.com/gpu.present
                operator: In
                values:
                - "true"
            - matchExpressions:
              - key: feature.node.kubernetes.io/pci-10de.present
                operator: In
                values:
                - "true"
            - matchExpressions:
              - key: feature.node.kubernetes.io/pci-0300_10de.present
                operator: In
                values:
                - "true"
            - matchExpressions:
              - key: feature.node.kubernetes.io/pci-0302_10de.present
                operator: In
                values:
                - "true"
            - matchExpressions:
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: In
                values:
                - nvidia
            - matchExpressions:
              - key: eks.amazonaws.com/instance-gpu-manufacturer
                operator: In
                values:
                - nvidia
            - matchExpressions:
              - key: cloud.google.com/gke-accelerator
                operator: Exists
            - matchExpressions:
              - key: kubernetes.azure.com/accelerator
                operator: In
                values:
                - nvidia
            - matchExpressions:
              - key: karpenter.azure.com/sku-gpu-manufacturer
                operator: In
                values:
                - nvidia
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
