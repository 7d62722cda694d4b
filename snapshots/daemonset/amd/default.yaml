# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  annotations:
    chartgen/gpu: vendor=amd access=host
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
    chartgen/gpu: vendor=amd access=host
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
      - name: agent
        env:
        - name: LOG_LEVEL
          value: info
        image: example.com/agent:3.0
        securityContext:
          privileged: true
        volumeMounts:
        - name: kfd
          mountPath: /dev/kfd
          readOnly: false
        - name: dri
          mountPath: /dev/dri
          readOnly: false
        - name: opencl-vendors
          mountPath: /etc/OpenCL/vendors
          readOnly: true
      tolerations:
      - key: amd.com/gpu
        effect: NoSchedule
        operator: Exists
      volumes:
      - name: kfd
        hostPath:
          path: /dev/kfd
          type: CharDevice
      - name: dri
        hostPath:
          path: /dev/dri
          type: Directory
      - name: opencl-vendors
        hostPath:
          path: /etc/OpenCL/vendors
          type: DirectoryOrCreate
