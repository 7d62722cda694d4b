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
