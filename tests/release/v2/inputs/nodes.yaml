# As from `kubectl get nodes,runtimeclasses -o yaml`, cut down to what matters here.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: cpu-1
      labels: {node.kubernetes.io/instance-type: m5.xlarge}
    status:
      allocatable: {cpu: 3920m, memory: 14Gi, pods: "58"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-1
      labels: {node.kubernetes.io/instance-type: g4dn.xlarge, nvidia.com/gpu.present: "true"}
    spec:
      taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
    status:
      allocatable: {cpu: 3920m, memory: 14Gi, pods: "29", nvidia.com/gpu: "1"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-2
      labels: {node.kubernetes.io/instance-type: g5.12xlarge}
    spec:
      taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
    status:
      allocatable: {cpu: 47810m, memory: 168Gi, pods: "737", nvidia.com/gpu: "4"}
  - apiVersion: node.k8s.io/v1
    kind: RuntimeClass
    metadata: {name: nvidia}
    handler: nvidia
