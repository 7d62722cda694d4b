# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: v1
kind: ConfigMap
metadata:
  name: agent-daemonset-opencl-icd
data:
  nvidia.icd: |
    libnvidia-opencl.so.1
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  annotations:
    chartgen/gpu: vendor=nvidia access=host
spec:
  selector:
    matchLabels:
      app: agent
  template:
    metadata:
      annotations:
        cdi.k8s.io/gpu: nvidia.com/gpu=all
      labels:
        app: agent
    spec:
      containers:
      - name: agent
        env:
        - name: LOG_LEVEL
          value: info
        - name: NVIDIA_VISIBLE_DEVICES
          value: all
        - name: NVIDIA_DRIVER_CAPABILITIES
          value: all
        image: example.com/agent:3.0
        securityContext:
          privileged: true
        volumeMounts:
        - name: opencl-icd
          mountPath: /etc/OpenCL/vendors/nvidia.icd
          readOnly: true
          subPath: nvidia.icd
      runtimeClassName: nvidia
      tolerations:
      - key: nvidia.com/gpu
        effect: NoSchedule
        operator: Exists
      volumes:
      - name: opencl-icd
        configMap:
          name: agent-daemonset-opencl-icd
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: nvidia
  annotations:
    chartgen/managed: "true"
    helm.sh/resource-policy: keep
handler: nvidia
