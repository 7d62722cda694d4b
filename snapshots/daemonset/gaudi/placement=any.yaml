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
