# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inference
  annotations:
    chartgen/gpu: vendor=amd access=host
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
