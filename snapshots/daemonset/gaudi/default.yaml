# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  annotations:
    chartgen/gpu: vendor=gaudi access=host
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
    chartgen/gpu: vendor=gaudi access=host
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
        securityContext:
          privileged: true
        volumeMounts:
        - name: accel
          mountPath: /dev/accel
      tolerations:
      - key: habana.ai/gaudi
        effect: NoSchedule
        operator: Exists
      volumes:
      - name: accel
        hostPath:
          path: /dev/accel
          type: Directory
