apiVersion: chartgen/v3
kind: Render
metadata:
  name: gpu
  annotations:
    config.kubernetes.io/function: |
      exec: {path: chartgen, args: [render]}
spec:
  vendor: amd
  count: 2
