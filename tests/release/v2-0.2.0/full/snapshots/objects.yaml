# Recorded by chartgen snapshot: the objects with GPU access off.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: release-name-agent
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
        image: example.com/app:1.2
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: release-name-server
spec:
  replicas: 2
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
        image: example.com/app:1.2
