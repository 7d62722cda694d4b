# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: release-name-agent
  annotations:
    chartgen/gpu: vendor=amd access=dra count=1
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
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: NotIn
                values:
                - amd
      containers:
      - name: agent
        image: example.com/app:1.2
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: release-name-agent-amd
  annotations:
    chartgen/gpu: vendor=amd access=dra count=1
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
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: In
                values:
                - amd
      containers:
      - name: agent
        image: example.com/app:1.2
        resources:
          claims:
          - name: chartgen-gpu
      resourceClaims:
      - name: chartgen-gpu
        resourceClaimTemplateName: release-name-agent-amd-daemonset-gpu-ef7f7158
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: release-name-server
  annotations:
    chartgen/gpu: vendor=amd access=dra count=1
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
        image: example.com/app:1.2
        resources:
          claims:
          - name: chartgen-gpu
      resourceClaims:
      - name: chartgen-gpu
        resourceClaimTemplateName: release-name-server-deployment-gpu-ef7f7158
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: release-name-agent-amd-daemonset-gpu-ef7f7158
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: gpu.amd.com
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: release-name-server-deployment-gpu-ef7f7158
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: gpu.amd.com
