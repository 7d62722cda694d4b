# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - access=auto|host|devicePlugin|dra, placement=auto|gpuNodes|any, createRuntimeClass=false|true, cdiDevice=none|nvidia.com_gpu_all, projectOpenclIcd=true|false, clusterPlatform=unset, extra=unset
  - access=auto, placement=auto, createRuntimeClass=false, cdiDevice=none, projectOpenclIcd=true, clusterPlatform=unset|aks|eks|gke|gke-autopilot|gpu-operator|gpu-operator-nri|k3s|openshift|talos, extra=unset
objects:
  DaemonSet/agent:
    - field: metadata.annotations."chartgen/gpu"
      when: access=auto|host
      set: vendor=intel access=host
    - field: metadata.annotations."chartgen/gpu"
      when: access=devicePlugin
      set: vendor=intel access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: access=dra
      set: vendor=intel access=dra count=1
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: placement=auto
      append: [{matchExpressions: [{key: intel.feature.node.kubernetes.io/gpu, operator: NotIn, values: ["true"]}]}]
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: placement=gpuNodes
      append: [{matchExpressions: [{key: intel.feature.node.kubernetes.io/gpu, operator: In, values: ["true"]}]}]
    - field: spec.template.spec.containers[agent].resources.claims
      when: access=dra, placement=gpuNodes|any
      append: [{name: chartgen-gpu}]
    - field: spec.template.spec.containers[agent].resources.limits."gpu.intel.com/i915"
      when: access=devicePlugin, placement=gpuNodes|any
      set: 1
    - field: spec.template.spec.containers[agent].volumeMounts
      when: access=auto|host, placement=gpuNodes|any
      append: [{name: dri, mountPath: /dev/dri}]
    - field: spec.template.spec.resourceClaims
      when: access=dra, placement=gpuNodes|any
      append: [{name: chartgen-gpu, resourceClaimTemplateName: agent-daemonset-gpu-329dc6b1}]
    - field: spec.template.spec.tolerations
      when: placement=gpuNodes|any
      append:
        - {key: gpu.intel.com/i915, effect: NoSchedule, operator: Exists}
        - {key: gpu.intel.com/xe, effect: NoSchedule, operator: Exists}
    - field: spec.template.spec.volumes
      when: access=auto|host, placement=gpuNodes|any
      append: [{name: dri, hostPath: {path: /dev/dri, type: Directory}}]
  DaemonSet/agent-intel:
    - when: placement=auto
      copyOf: DaemonSet/agent
    - field: metadata.annotations."chartgen/gpu"
      when: access=auto|host, placement=auto
      set: vendor=intel access=host
    - field: metadata.annotations."chartgen/gpu"
      when: access=devicePlugin, placement=auto
      set: vendor=intel access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: access=dra, placement=auto
      set: vendor=intel access=dra count=1
    - field: metadata.name
      when: placement=auto
      set: agent-intel
    - field: spec.selector.matchLabels."chartgen/gpu-vendor"
      when: placement=auto
      set: intel
    - field: spec.template.metadata.labels."chartgen/gpu-vendor"
      when: placement=auto
      set: intel
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: placement=auto
      append: [{matchExpressions: [{key: intel.feature.node.kubernetes.io/gpu, operator: In, values: ["true"]}]}]
    - field: spec.template.spec.containers[agent].resources.claims
      when: access=dra, placement=auto
      append: [{name: chartgen-gpu}]
    - field: spec.template.spec.containers[agent].resources.limits."gpu.intel.com/i915"
      when: access=devicePlugin, placement=auto
      set: 1
    - field: spec.template.spec.containers[agent].volumeMounts
      when: access=auto|host, placement=auto
      append: [{name: dri, mountPath: /dev/dri}]
    - field: spec.template.spec.resourceClaims
      when: access=dra, placement=auto
      append: [{name: chartgen-gpu, resourceClaimTemplateName: agent-intel-daemonset-gpu-329dc6b1}]
    - field: spec.template.spec.tolerations
      when: placement=auto
      append:
        - {key: gpu.intel.com/i915, effect: NoSchedule, operator: Exists}
        - {key: gpu.intel.com/xe, effect: NoSchedule, operator: Exists}
    - field: spec.template.spec.volumes
      when: access=auto|host, placement=auto
      append: [{name: dri, hostPath: {path: /dev/dri, type: Directory}}]
  ResourceClaimTemplate/agent-daemonset-gpu-329dc6b1:
    - when: access=dra, placement=gpuNodes|any
      add:
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: agent-daemonset-gpu-329dc6b1}
        spec:
          spec:
            devices:
              requests: [{name: gpu, exactly: {allocationMode: ExactCount, count: 1, deviceClassName: gpu.intel.com}}]
  ResourceClaimTemplate/agent-intel-daemonset-gpu-329dc6b1:
    - when: access=dra, placement=auto
      add:
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: agent-intel-daemonset-gpu-329dc6b1}
        spec:
          spec:
            devices:
              requests: [{name: gpu, exactly: {allocationMode: ExactCount, count: 1, deviceClassName: gpu.intel.com}}]
