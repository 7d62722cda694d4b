apiVersion: apps/v1
kind: Deployment
metadata:
  name: server
  namespace: models
spec:
  replicas: 2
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
      containers:
        - name: server
          image: example.com/server:1.4
          env:
            - name: MODEL
              value: large
            - name: TOKEN
              valueFrom:
                secretKeyRef:
                  name: server
                  key: token
          resources:
            limits:
              memory: 16Gi
              nvidia.com/gpu: 1
---
apiVersion: v1
kind: Service
metadata:
  name: server
  namespace: models
spec:
  selector:
    app: server
  ports:
    - port: 8080
---
apiVersion: v1
kind: Secret
metadata:
  name: server
  namespace: models
stringData:
  token: not-a-real-token
