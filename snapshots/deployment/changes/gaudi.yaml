# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - access=auto|host|devicePlugin|dra, placement=auto|gpuNodes|any, createRuntimeClass=false|true, cdiDevice=none|nvidia.com_gpu_all, projectOpenclIcd=true|false, clusterPlatform=unset, extra=unset
  - access=auto, placement=auto, createRuntimeClass=false, cdiDevice=none, projectOpenclIcd=true, clusterPlatform=unset|aks|eks|gke|gke-autopilot|gpu-operator|gpu-operator-nri|k3s|openshift|talos, extra=unset
objects:
  Deployment/inference:
    - field: metadata.annotations."chartgen/gpu"
      when: access=auto|devicePlugin
      set: vendor=gaudi access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: access=host
      set: vendor=gaudi access=host
    - field: metadata.annotations."chartgen/gpu"
      when: access=dra
      set: vendor=gaudi access=dra count=1
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: ["placement=gpuNodes", "access=host, placement=auto|gpuNodes"]
      append:
        - {matchExpressions: [{key: feature.node.kubernetes.io/pci-1da3.present, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: feature.node.kubernetes.io/pci-1200_1da3.present, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: habana.ai/device.count, operator: Exists}]}
        - {matchExpressions: [{key: intel.feature.node.kubernetes.io/gaudi, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: In, values: [habana]}]}
    - field: spec.template.spec.containers[server].resources.claims
      when: access=dra
      append: [{name: chartgen-gpu}]
    - field: spec.template.spec.containers[server].resources.limits."habana.ai/gaudi"
      when: access=auto|devicePlugin
      set: 1
    - field: spec.template.spec.containers[server].resources.limits.hugepages-2Mi
      when: access=auto|devicePlugin|dra
      set: 4400Mi
    - field: spec.template.spec.containers[server].resources.limits.memory
      when: access=auto|devicePlugin|dra
      set: 32Gi
    - field: spec.template.spec.containers[server].volumeMounts
      when: access=host
      append: [{name: accel, mountPath: /dev/accel}]
    - field: spec.template.spec.resourceClaims
      when: access=dra
      append: [{name: chartgen-gpu, resourceClaimTemplateName: inference-deployment-gpu-7415a869}]
    - field: spec.template.spec.tolerations
      when: always
      append: [{key: habana.ai/gaudi, effect: NoSchedule, operator: Exists}]
    - field: spec.template.spec.volumes
      when: access=host
      append: [{name: accel, hostPath: {path: /dev/accel, type: Directory}}]
  ResourceClaimTemplate/inference-deployment-gpu-7415a869:
    - when: access=dra
      add:
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: inference-deployment-gpu-7415a869}
        spec:
          spec:
            devices:
              requests: [{name: gpu, exactly: {allocationMode: ExactCount, count: 1, deviceClassName: gaudi.intel.com}}]
