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
    chartgen/gpu: vendor=nvidia access=dra count=1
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
          claims:
          - name: chartgen-gpu
        volumeMounts:
        - name: opencl-icd
          mountPath: /etc/OpenCL/vendors/nvidia.icd
          readOnly: true
          subPath: nvidia.icd
      resourceClaims:
      - name: chartgen-gpu
        resourceClaimTemplateName: inference-deployment-gpu-4ab905ea
      tolerations:
      - key: nvidia.com/gpu
        effect: NoSchedule
        operator: Exists
      volumes:
      - name: opencl-icd
        configMap:
          name: inference-deployment-opencl-icd
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: inference-deployment-gpu-4ab905ea
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: gpu.nvidia.com
