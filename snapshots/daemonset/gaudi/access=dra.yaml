# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  annotations:
    chartgen/gpu: vendor=gaudi access=dra count=1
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
              - key: feature.node.kubernetes.io/pci-1da3.present
                operator: NotIn
                values:
                - "true"
              - key: feature.node.kubernetes.io/pci-1200_1da3.present
                operator: NotIn
                values:
                - "true"
              - key: habana.ai/device.count
                operator: DoesNotExist
              - key: intel.feature.node.kubernetes.io/gaudi
                operator: NotIn
                values:
                - "true"
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: NotIn
                values:
                - habana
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
  name: agent-gaudi
  annotations:
    chartgen/gpu: vendor=gaudi access=dra count=1
spec:
  selector:
    matchLabels:
      app: agent
      chartgen/gpu-vendor: gaudi
  template:
    metadata:
      labels:
        app: agent
        chartgen/gpu-vendor: gaudi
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
      - name: agent
        env:
        - name: LOG_LEVEL
          value: info
        image: example.com/agent:3.0
        resources:
          claims:
          - name: chartgen-gpu
          limits:
            hugepages-2Mi: 4400Mi
            memory: 32Gi
        securityContext:
          privileged: true
      resourceClaims:
      - name: chartgen-gpu
        resourceClaimTemplateName: agent-gaudi-daemonset-gpu-7415a869
      tolerations:
      - key: habana.ai/gaudi
        effect: NoSchedule
        operator: Exists
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: agent-gaudi-daemonset-gpu-7415a869
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: gaudi.intel.com
