apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: train
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
          - {name: head, image: example.com/ray:2.40}
  workerGroupSpecs:
    - groupName: workers
      replicas: 2
      rayStartParams: {num-gpus: "2"}
      template:
        spec:
          nodeSelector:
            karpenter.k8s.aws/instance-gpu-name: a10g
          containers:
            - name: worker
              image: example.com/ray:2.40
              resources:
                limits: {nvidia.com/gpu: 2}
