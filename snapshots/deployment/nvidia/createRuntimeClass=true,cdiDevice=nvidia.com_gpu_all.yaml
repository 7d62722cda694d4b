# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: v1
kind: ConfigMap
metadata:
  name: inference-deployment-opencl-icd
data:
  nvidia.icd: |
    libnvidia-opencl.so.1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inference
  annotations:
    chartgen/gpu: vendor=nvidia access=host
spec:
  selector:
    matchLabels:
      app: inference
  strategy:
    type: Recreate
  template:
    metadata:
      annotations:
        cdi.k8s.io/gpu: nvidia.com/gpu=all
      labels:
        app: inference
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: nvidia.com/gpu.present
                operator: In
                values:
                - "true"
            - matchExpressions:
              - key: feature.node.kubernetes.io/pci-10de.present
                operator: In
                values:
                - "true"
            - matchExpressions:
              - key: feature.node.kubernetes.io/pci-0300_10de.present
                operator: In
                values:
                - "true"
            - matchExpressions:
              - key: feature.node.kubernetes.io/pci-0302_10de.present
                operator: In
                values:
                - "true"
            - matchExpressions:
              - key: karpenter.k8s.aws/instance-gpu-manufacturer
                operator: In
                values:
                - nvidia
            - matchExpressions:
              - key: eks.amazonaws.com/instance-gpu-manufacturer
                operator: In
                values:
                - nvidia
            - matchExpressions:
              - key: cloud.google.com/gke-accelerator
                operator: Exists
            - matchExpressions:
              - key: kubernetes.azure.com/accelerator
                operator: In
                values:
                - nvidia
            - matchExpressions:
              - key: karpenter.azure.com/sku-gpu-manufacturer
                operator: In
                values:
                - nvidia
      containers:
      - name: server
        env:
        - name: NVIDIA_VISIBLE_DEVICES
          value: all
        - name: NVIDIA_DRIVER_CAPABILITIES
          value: all
        image: example.com/inference:1.2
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
          name: inference-deployment-opencl-icd
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: nvidia
  annotations:
    chartgen/managed: "true"
    helm.sh/resource-policy: keep
handler: nvidia
