# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - access=auto|host|devicePlugin|dra, placement=auto|gpuNodes|any, createRuntimeClass=false|true, cdiDevice=none|nvidia.com_gpu_all, projectOpenclIcd=true|false, clusterPlatform=unset, extra=unset
  - access=auto, placement=auto, createRuntimeClass=false, cdiDevice=none, projectOpenclIcd=true, clusterPlatform=unset|aks|eks|gke|gke-autopilot|gpu-operator|gpu-operator-nri|k3s|openshift|talos, extra=unset
errors:
  access-unsupported:
    - access=dra
  no-host-access:
    - access=auto|host
objects:
  DaemonSet/agent:
    - field: metadata.annotations."chartgen/gpu"
      when: always
      set: vendor=tpu access=devicePlugin count=1
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: placement=auto
      append: [{matchExpressions: [{key: cloud.google.com/gke-tpu-accelerator, operator: DoesNotExist}]}]
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: placement=gpuNodes
      append: [{matchExpressions: [{key: cloud.google.com/gke-tpu-accelerator, operator: Exists}]}]
    - field: spec.template.spec.containers[agent].resources.limits."google.com/tpu"
      when: placement=gpuNodes|any
      set: 1
    - field: spec.template.spec.tolerations
      when: placement=gpuNodes|any
      append: [{key: google.com/tpu, effect: NoSchedule, operator: Exists}]
  DaemonSet/agent-tpu:
    - when: placement=auto
      copyOf: DaemonSet/agent
    - field: metadata.annotations."chartgen/gpu"
      when: placement=auto
      set: vendor=tpu access=devicePlugin count=1
    - field: metadata.name
      when: placement=auto
      set: agent-tpu
    - field: spec.selector.matchLabels."chartgen/gpu-vendor"
      when: placement=auto
      set: tpu
    - field: spec.template.metadata.labels."chartgen/gpu-vendor"
      when: placement=auto
      set: tpu
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: placement=auto
      append: [{matchExpressions: [{key: cloud.google.com/gke-tpu-accelerator, operator: Exists}]}]
    - field: spec.template.spec.containers[agent].resources.limits."google.com/tpu"
      when: placement=auto
      set: 1
    - field: spec.template.spec.tolerations
      when: placement=auto
      append: [{key: google.com/tpu, effect: NoSchedule, operator: Exists}]
