---
# Source: chart/templates/secret.yaml
apiVersion: v1
kind: Secret
metadata:
  name: server
  namespace: default
  labels:
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: "chart-0.1.0"
stringData:
  token: "placeholder"
---
# Source: chart/templates/deployment.yaml
apiVersion: v1
data:
  nvidia.icd: |
    libnvidia-opencl.so.1
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: chart-0.1.0
  name: server-deployment-opencl-icd
  namespace: default
---
# Source: chart/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  name: server
  namespace: default
  labels:
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: "chart-0.1.0"
spec:
  selector:
    app: server
  ports:
    - port: 8080
---
# Source: chart/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    chartgen/gpu: vendor=nvidia access=devicePlugin count=1
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: chart-0.1.0
  name: server
  namespace: default
spec:
  replicas: 3
  revisionHistoryLimit: 3
  selector:
    matchLabels:
      app: server
  strategy:
    type: Recreate
  template:
    metadata:
      labels:
        app: server
    spec:
      containers:
      - env:
        - name: MODEL
          value: large
        - name: TOKEN
          valueFrom:
            secretKeyRef:
              key: token
              name: server
        - name: NVIDIA_DRIVER_CAPABILITIES
          value: all
        image: example.com/server:1.5
        name: server
        resources:
          limits:
            memory: 16Gi
            nvidia.com/gpu: 1
        volumeMounts:
        - mountPath: /etc/OpenCL/vendors/nvidia.icd
          name: opencl-icd
          readOnly: true
          subPath: nvidia.icd
      runtimeClassName: nvidia
      tolerations:
      - effect: NoSchedule
        key: nvidia.com/gpu
        operator: Exists
      volumes:
      - configMap:
          name: server-deployment-opencl-icd
        name: opencl-icd
