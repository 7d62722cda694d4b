# Recorded by chartgen snapshot: the objects with GPU access off.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inference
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
