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
