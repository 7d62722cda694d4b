apiVersion: apps/v1
kind: Deployment
metadata:
  name: inference
spec:
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: inference
  template:
    metadata:
      labels:
        app: inference
    spec:
      containers:
      - name: server
        image: example.com/inference:1.2
