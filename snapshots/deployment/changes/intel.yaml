# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - access=auto|host|devicePlugin|dra, placement=auto|gpuNodes|any, createRuntimeClass=false|true, cdiDevice=none|nvidia.com_gpu_all, projectOpenclIcd=true|false, clusterPlatform=unset, extra=unset
  - access=auto, placement=auto, createRuntimeClass=false, cdiDevice=none, projectOpenclIcd=true, clusterPlatform=unset|aks|eks|gke|gke-autopilot|gpu-operator|gpu-operator-nri|k3s|openshift|talos, extra=unset
objects:
  Deployment/inference:
    - field: metadata.annotations."chartgen/gpu"
      when: access=auto|devicePlugin
      set: vendor=intel access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: access=host
      set: vendor=intel access=host
    - field: metadata.annotations."chartgen/gpu"
      when: access=dra
      set: vendor=intel access=dra count=1
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: ["placement=gpuNodes", "access=host, placement=auto|gpuNodes"]
      append: [{matchExpressions: [{key: intel.feature.node.kubernetes.io/gpu, operator: In, values: ["true"]}]}]
    - field: spec.template.spec.containers[server].resources.claims
      when: access=dra
      append: [{name: chartgen-gpu}]
    - field: spec.template.spec.containers[server].resources.limits."gpu.intel.com/i915"
      when: access=auto|devicePlugin
      set: 1
    - field: spec.template.spec.containers[server].volumeMounts
      when: access=host
      append: [{name: dri, mountPath: /dev/dri}]
    - field: spec.template.spec.resourceClaims
      when: access=dra
      append: [{name: chartgen-gpu, resourceClaimTemplateName: inference-deployment-gpu-329dc6b1}]
    - field: spec.template.spec.tolerations
      when: always
      append:
        - {key: gpu.intel.com/i915, effect: NoSchedule, operator: Exists}
        - {key: gpu.intel.com/xe, effect: NoSchedule, operator: Exists}
    - field: spec.template.spec.volumes
      when: access=host
      append: [{name: dri, hostPath: {path: /dev/dri, type: Directory}}]
  ResourceClaimTemplate/inference-deployment-gpu-329dc6b1:
    - when: access=dra
      add:
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: inference-deployment-gpu-329dc6b1}
        spec:
          spec:
            devices:
              requests: [{name: gpu, exactly: {allocationMode: ExactCount, count: 1, deviceClassName: gpu.intel.com}}]
