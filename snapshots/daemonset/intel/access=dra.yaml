# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  annotations:
    chartgen/gpu: vendor=intel access=dra count=1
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
              - key: intel.feature.node.kubernetes.io/gpu
                operator: NotIn
                values:
                - "true"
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
  name: agent-intel
  annotations:
    chartgen/gpu: vendor=intel access=dra count=1
spec:
  selector:
    matchLabels:
      app: agent
      chartgen/gpu-vendor: intel
  template:
    metadata:
      labels:
        app: agent
        chartgen/gpu-vendor: intel
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: intel.feature.node.kubernetes.io/gpu
                operator: In
                values:
                - "true"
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
        resourceClaimTemplateName: agent-intel-daemonset-gpu-329dc6b1
      tolerations:
      - key: gpu.intel.com/i915
        effect: NoSchedule
        operator: Exists
      - key: gpu.intel.com/xe
        effect: NoSchedule
        operator: Exists
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: agent-intel-daemonset-gpu-329dc6b1
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: gpu.intel.com
