# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - access=auto|host|devicePlugin|dra, placement=auto|gpuNodes|any, createRuntimeClass=false|true, cdiDevice=none|nvidia.com_gpu_all, projectOpenclIcd=true|false, clusterPlatform=unset, extra=unset
  - access=auto, placement=auto, createRuntimeClass=false, cdiDevice=none, projectOpenclIcd=true, clusterPlatform=unset|aks|eks|gke|gke-autopilot|gpu-operator|gpu-operator-nri|k3s|openshift|talos, extra=unset
errors:
  access-unsupported:
    - access=dra
  no-host-access:
    - access=host
objects:
  Deployment/inference:
    - field: metadata.annotations."chartgen/gpu"
      when: always
      set: vendor=tpu access=devicePlugin count=1
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: placement=gpuNodes
      append: [{matchExpressions: [{key: cloud.google.com/gke-tpu-accelerator, operator: Exists}]}]
    - field: spec.template.spec.containers[server].resources.limits."google.com/tpu"
      when: always
      set: 1
    - field: spec.template.spec.tolerations
      when: always
      append: [{key: google.com/tpu, effect: NoSchedule, operator: Exists}]
