# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inference
  annotations:
    chartgen/gpu: vendor=intel access=host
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
              - key: intel.feature.node.kubernetes.io/gpu
                operator: In
                values:
                - "true"
      containers:
      - name: server
        image: example.com/inference:1.2
        volumeMounts:
        - name: dri
          mountPath: /dev/dri
      tolerations:
      - key: gpu.intel.com/i915
        effect: NoSchedule
        operator: Exists
      - key: gpu.intel.com/xe
        effect: NoSchedule
        operator: Exists
      volumes:
      - name: dri
        hostPath:
          path: /dev/dri
          type: Directory
