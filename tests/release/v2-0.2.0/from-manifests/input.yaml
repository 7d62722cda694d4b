# A model server that was written for NVIDIA L4 GPUs on GKE.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: server
spec:
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: server
  template:
    metadata:
      labels:
        app: server
    spec:
      nodeSelector:
        cloud.google.com/gke-accelerator: nvidia-l4
      containers:
        - name: server
          image: example.com/server:1.4-cuda12
          resources:
            limits:
              nvidia.com/gpu: 2 # One for each half of the model.
