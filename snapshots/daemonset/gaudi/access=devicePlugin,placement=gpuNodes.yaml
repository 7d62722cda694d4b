# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  annotations:
    chartgen/gpu: vendor=gaudi access=devicePlugin count=1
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
          limits:
            habana.ai/gaudi: 1
            hugepages-2Mi: 4400Mi
            memory: 32Gi
        securityContext:
          privileged: true
      tolerations:
      - key: habana.ai/gaudi
        effect: NoSchedule
        operator: Exists
