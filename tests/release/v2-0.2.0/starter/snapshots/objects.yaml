# Recorded by chartgen snapshot: the objects with GPU access off.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: release-name-starter
  labels:
    app.kubernetes.io/instance: release-name
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: starter
    app.kubernetes.io/version: 999.0.0
    helm.sh/chart: starter-0.0.0
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: release-name
      app.kubernetes.io/name: starter
  strategy:
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
    type: RollingUpdate
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: release-name
        app.kubernetes.io/name: starter
    spec:
      containers:
      - name: starter
        image: nginx:999.0.0
        imagePullPolicy: IfNotPresent
        ports:
        - name: http
          containerPort: 80
      serviceAccountName: release-name-starter
---
apiVersion: v1
kind: Service
metadata:
  name: release-name-starter
  labels:
    app.kubernetes.io/instance: release-name
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: starter
    app.kubernetes.io/version: 999.0.0
    helm.sh/chart: starter-0.0.0
spec:
  ports:
  - name: http
    port: 80
    targetPort: http
  selector:
    app.kubernetes.io/instance: release-name
    app.kubernetes.io/name: starter
  type: ClusterIP
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: release-name-starter
  labels:
    app.kubernetes.io/instance: release-name
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: starter
    app.kubernetes.io/version: 999.0.0
    helm.sh/chart: starter-0.0.0
automountServiceAccountToken: false
