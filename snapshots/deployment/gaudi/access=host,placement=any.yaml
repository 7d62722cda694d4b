# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inference
  annotations:
    chartgen/gpu: vendor=gaudi access=host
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
      containers:
      - name: server
        image: example.com/inference:1.2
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
