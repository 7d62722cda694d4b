apiVersion: batch/v1
kind: Job
metadata:
  name: train
spec:
  template:
    spec:
      restartPolicy: Never
      runtimeClassName: nvidia
      containers:
        - name: train
          image: example.com/train:3
          env:
            - {name: NVIDIA_VISIBLE_DEVICES, value: all}
          resources:
            requests: {nvidia.com/gpu: 1}
            limits: {nvidia.com/gpu: 4}
        - name: half
          image: example.com/half:1
          resources:
            limits: {amd.com/gpu: 0.5}
