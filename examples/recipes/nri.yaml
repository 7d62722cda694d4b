# Every GPU for a management agent, under the GPU Operator's NRI plugin, which has no RuntimeClass.
# The operator honours this only in its own namespace and in NRI_MANAGEMENT_CDI_DEVICE_NAMESPACES.
gpu:
  access: host
  cdiDevice: management.nvidia.com/gpu=all
  nvidia:
    runtimeClassName: ""
    env: []
    cdiAnnotation: nvidia.cdi.k8s.io/container.{container}
