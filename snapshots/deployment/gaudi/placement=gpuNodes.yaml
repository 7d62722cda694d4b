# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inference
  annotations:
    chartgen/gpu: vendor=gaudi access=devicePlugin count=1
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
      - name: server
        image: example.com/inference:1.2
        resources:
          limits:
            habana.ai/gaudi: 1
            hugepages-2Mi: 4400Mi
            memory: 32Gi
      tolerations:
      - key: habana.ai/gaudi
        effect: NoSchedule
        operator: Exists
