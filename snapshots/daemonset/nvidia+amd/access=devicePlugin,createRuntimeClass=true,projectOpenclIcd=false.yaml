# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  annotations:
    chartgen/gpu: vendor=nvidia,amd access=devicePlugin count=1
spec:
  selector:
    matchLabels:
      app: agent
  template:
    metadata:
      labels:
        app: agent
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: nvidia.com/gpu.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0300_10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0302_10de.present
                operator: NotIn
                values:
                - "true"
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: eks.amazonaws.com/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: cloud.google.com/gke-accelerator
                operator: DoesNotExist
              - key: kubernetes.azure.com/accelerator
                operator: NotIn
                values:
                - nvidia
              - key: karpenter.azure.com/sku-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: feature.node.kubernetes.io/amd-gpu
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/amd-vgpu
                operator: NotIn
                values:
                - "true"
              - key: amd.com/gpu.family
                operator: DoesNotExist
              - key: feature.node.kubernetes.io/pci-1002.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0300_1002.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0380_1002.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-1200_1002.present
                operator: NotIn
                values:
                - "true"
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: NotIn
                values:
                - amd
              - key: karpenter.azure.com/sku-gpu-manufacturer
                operator: NotIn
                values:
                - amd
      containers:
      - name: agent
        env:
        - name: LOG_LEVEL
          value: info
        image: example.com/agent:3.0
        securityContext:
          privileged: true
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent-amd
  annotations:
    chartgen/gpu: vendor=nvidia,amd access=devicePlugin count=1
spec:
  selector:
    matchLabels:
      app: agent
      chartgen/gpu-vendor: amd
  template:
    metadata:
      labels:
        app: agent
        chartgen/gpu-vendor: amd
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
              - key: nvidia.com/gpu.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0300_10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0302_10de.present
                operator: NotIn
                values:
                - "true"
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: eks.amazonaws.com/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: cloud.google.com/gke-accelerator
                operator: DoesNotExist
              - key: kubernetes.azure.com/accelerator
                operator: NotIn
                values:
                - nvidia
              - key: karpenter.azure.com/sku-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
            - matchExpressions:
              - key: feature.node.kubernetes.io/amd-vgpu
                operator: In
                values:
                - "true"
              - key: nvidia.com/gpu.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0300_10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0302_10de.present
                operator: NotIn
                values:
                - "true"
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: eks.amazonaws.com/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: cloud.google.com/gke-accelerator
                operator: DoesNotExist
              - key: kubernetes.azure.com/accelerator
                operator: NotIn
                values:
                - nvidia
              - key: karpenter.azure.com/sku-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
            - matchExpressions:
              - key: amd.com/gpu.family
                operator: Exists
              - key: nvidia.com/gpu.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0300_10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0302_10de.present
                operator: NotIn
                values:
                - "true"
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: eks.amazonaws.com/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: cloud.google.com/gke-accelerator
                operator: DoesNotExist
              - key: kubernetes.azure.com/accelerator
                operator: NotIn
                values:
                - nvidia
              - key: karpenter.azure.com/sku-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
            - matchExpressions:
              - key: feature.node.kubernetes.io/pci-1002.present
                operator: In
                values:
                - "true"
              - key: nvidia.com/gpu.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0300_10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0302_10de.present
                operator: NotIn
                values:
                - "true"
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: eks.amazonaws.com/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: cloud.google.com/gke-accelerator
                operator: DoesNotExist
              - key: kubernetes.azure.com/accelerator
                operator: NotIn
                values:
                - nvidia
              - key: karpenter.azure.com/sku-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
            - matchExpressions:
              - key: feature.node.kubernetes.io/pci-0300_1002.present
                operator: In
                values:
                - "true"
              - key: nvidia.com/gpu.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0300_10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0302_10de.present
                operator: NotIn
                values:
                - "true"
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: eks.amazonaws.com/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: cloud.google.com/gke-accelerator
                operator: DoesNotExist
              - key: kubernetes.azure.com/accelerator
                operator: NotIn
                values:
                - nvidia
              - key: karpenter.azure.com/sku-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
            - matchExpressions:
              - key: feature.node.kubernetes.io/pci-0380_1002.present
                operator: In
                values:
                - "true"
              - key: nvidia.com/gpu.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0300_10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0302_10de.present
                operator: NotIn
                values:
                - "true"
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: eks.amazonaws.com/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: cloud.google.com/gke-accelerator
                operator: DoesNotExist
              - key: kubernetes.azure.com/accelerator
                operator: NotIn
                values:
                - nvidia
              - key: karpenter.azure.com/sku-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
            - matchExpressions:
              - key: feature.node.kubernetes.io/pci-1200_1002.present
                operator: In
                values:
                - "true"
              - key: nvidia.com/gpu.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0300_10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0302_10de.present
                operator: NotIn
                values:
                - "true"
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: eks.amazonaws.com/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: cloud.google.com/gke-accelerator
                operator: DoesNotExist
              - key: kubernetes.azure.com/accelerator
                operator: NotIn
                values:
                - nvidia
              - key: karpenter.azure.com/sku-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
            - matchExpressions:
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: In
                values:
                - amd
              - key: nvidia.com/gpu.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0300_10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0302_10de.present
                operator: NotIn
                values:
                - "true"
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: eks.amazonaws.com/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: cloud.google.com/gke-accelerator
                operator: DoesNotExist
              - key: kubernetes.azure.com/accelerator
                operator: NotIn
                values:
                - nvidia
              - key: karpenter.azure.com/sku-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
            - matchExpressions:
              - key: karpenter.azure.com/sku-gpu-manufacturer
                operator: In
                values:
                - amd
              - key: nvidia.com/gpu.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0300_10de.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-0302_10de.present
                operator: NotIn
                values:
                - "true"
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: eks.amazonaws.com/instance-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
              - key: cloud.google.com/gke-accelerator
                operator: DoesNotExist
              - key: kubernetes.azure.com/accelerator
                operator: NotIn
                values:
                - nvidia
              - key: karpenter.azure.com/sku-gpu-manufacturer
                operator: NotIn
                values:
                - nvidia
      containers:
      - name: agent
        env:
        - name: LOG_LEVEL
          value: info
        image: example.com/agent:3.0
        resources:
          limits:
            amd.com/gpu: 1
        securityContext:
          privileged: true
      tolerations:
      - key: amd.com/gpu
        effect: NoSchedule
        operator: Exists
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent-nvidia
  annotations:
    chartgen/gpu: vendor=nvidia,amd access=devicePlugin count=1
spec:
  selector:
    matchLabels:
      app: agent
      chartgen/gpu-vendor: nvidia
  template:
    metadata:
      labels:
        app: agent
        chartgen/gpu-vendor: nvidia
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
      - name: agent
        env:
        - name: LOG_LEVEL
          value: info
        - name: NVIDIA_DRIVER_CAPABILITIES
          value: all
        image: example.com/agent:3.0
        resources:
          limits:
            nvidia.com/gpu: 1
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
