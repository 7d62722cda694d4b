# Recorded by chartgen snapshot; index.yaml says which cases give this result.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  annotations:
    chartgen/gpu: vendor=intel access=host
spec:
  selector:
    matchLabels:
      app: agent
  template:
    metadata:
      labels:
        app: agent
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: intel.feature.node.kubernetes.io/gpu
                operator: In
                values:
                - "true"
      containers:
      - name: agent
        env:
        - name: LOG_LEVEL
          value: info
        image: example.com/agent:3.0
        securityContext:
          privileged: true
        volumeMounts:
        - name: dri
          mountPath: /dev/dri
      tolerations:
      - key: gpu.intel.com/i915
        effect: NoSchedule
        operator: Exists
      - key: gpu.intel.com/xe
        effect: NoSchedule
        operator: Exists
      volumes:
      - name: dri
        hostPath:
          path: /dev/dri
          type: Directory
