# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: v1
kind: ConfigMap
metadata:
  name: release-name-agent-nvidia-daemonset-opencl-icd
data:
  nvidia.icd: |
    libnvidia-opencl.so.1
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: release-name-server-deployment-opencl-icd
data:
  nvidia.icd: |
    libnvidia-opencl.so.1
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: release-name-agent
  annotations:
    chartgen/gpu: vendor=nvidia access=dra count=1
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
      containers:
      - name: agent
        image: example.com/app:1.2
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: release-name-agent-nvidia
  annotations:
    chartgen/gpu: vendor=nvidia access=dra count=1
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
        - name: NVIDIA_DRIVER_CAPABILITIES
          value: compute
        image: example.com/app:1.2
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
        resourceClaimTemplateName: release-name-agent-nvidia-daemonset-gpu-4ab905ea
      tolerations:
      - key: nvidia.com/gpu
        effect: NoSchedule
        operator: Exists
      - key: team
        operator: Exists
      volumes:
      - name: opencl-icd
        configMap:
          name: release-name-agent-nvidia-daemonset-opencl-icd
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: release-name-server
  annotations:
    chartgen/gpu: vendor=nvidia access=dra count=1
spec:
  replicas: 2
  selector:
    matchLabels:
      app: server
  template:
    metadata:
      labels:
        app: server
    spec:
      containers:
      - name: server
        env:
        - name: NVIDIA_DRIVER_CAPABILITIES
          value: compute
        image: example.com/app:1.2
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
        resourceClaimTemplateName: release-name-server-deployment-gpu-4ab905ea
      tolerations:
      - key: nvidia.com/gpu
        effect: NoSchedule
        operator: Exists
      - key: team
        operator: Exists
      volumes:
      - name: opencl-icd
        configMap:
          name: release-name-server-deployment-opencl-icd
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: release-name-agent-nvidia-daemonset-gpu-4ab905ea
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: gpu.nvidia.com
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: release-name-server-deployment-gpu-4ab905ea
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: gpu.nvidia.com
