# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - access=auto|host|devicePlugin|dra, placement=auto|gpuNodes|any, createRuntimeClass=false|true, cdiDevice=none|nvidia.com_gpu_all, projectOpenclIcd=true|false, clusterPlatform=unset, extra=unset
  - access=auto, placement=auto, createRuntimeClass=false, cdiDevice=none, projectOpenclIcd=true, clusterPlatform=unset|aks|eks|gke|gke-autopilot|gpu-operator|gpu-operator-nri|k3s|openshift|talos, extra=unset
objects:
  DaemonSet/agent:
    - field: metadata.annotations."chartgen/gpu"
      when: access=auto|host
      set: vendor=gaudi access=host
    - field: metadata.annotations."chartgen/gpu"
      when: access=devicePlugin
      set: vendor=gaudi access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: access=dra
      set: vendor=gaudi access=dra count=1
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: placement=auto
      append:
        - matchExpressions:
            - {key: feature.node.kubernetes.io/pci-1da3.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-1200_1da3.present, operator: NotIn, values: ["true"]}
            - {key: habana.ai/device.count, operator: DoesNotExist}
            - {key: intel.feature.node.kubernetes.io/gaudi, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [habana]}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: placement=gpuNodes
      append:
        - {matchExpressions: [{key: feature.node.kubernetes.io/pci-1da3.present, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: feature.node.kubernetes.io/pci-1200_1da3.present, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: habana.ai/device.count, operator: Exists}]}
        - {matchExpressions: [{key: intel.feature.node.kubernetes.io/gaudi, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: In, values: [habana]}]}
    - field: spec.template.spec.containers[agent].resources.claims
      when: access=dra, placement=gpuNodes|any
      append: [{name: chartgen-gpu}]
    - field: spec.template.spec.containers[agent].resources.limits."habana.ai/gaudi"
      when: access=devicePlugin, placement=gpuNodes|any
      set: 1
    - field: spec.template.spec.containers[agent].resources.limits.hugepages-2Mi
      when: access=devicePlugin|dra, placement=gpuNodes|any
      set: 4400Mi
    - field: spec.template.spec.containers[agent].resources.limits.memory
      when: access=devicePlugin|dra, placement=gpuNodes|any
      set: 32Gi
    - field: spec.template.spec.containers[agent].volumeMounts
      when: access=auto|host, placement=gpuNodes|any
      append: [{name: accel, mountPath: /dev/accel}]
    - field: spec.template.spec.resourceClaims
      when: access=dra, placement=gpuNodes|any
      append: [{name: chartgen-gpu, resourceClaimTemplateName: agent-daemonset-gpu-7415a869}]
    - field: spec.template.spec.tolerations
      when: placement=gpuNodes|any
      append: [{key: habana.ai/gaudi, effect: NoSchedule, operator: Exists}]
    - field: spec.template.spec.volumes
      when: access=auto|host, placement=gpuNodes|any
      append: [{name: accel, hostPath: {path: /dev/accel, type: Directory}}]
  DaemonSet/agent-gaudi:
    - when: placement=auto
      copyOf: DaemonSet/agent
    - field: metadata.annotations."chartgen/gpu"
      when: access=auto|host, placement=auto
      set: vendor=gaudi access=host
    - field: metadata.annotations."chartgen/gpu"
      when: access=devicePlugin, placement=auto
      set: vendor=gaudi access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: access=dra, placement=auto
      set: vendor=gaudi access=dra count=1
    - field: metadata.name
      when: placement=auto
      set: agent-gaudi
    - field: spec.selector.matchLabels."chartgen/gpu-vendor"
      when: placement=auto
      set: gaudi
    - field: spec.template.metadata.labels."chartgen/gpu-vendor"
      when: placement=auto
      set: gaudi
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: placement=auto
      append:
        - {matchExpressions: [{key: feature.node.kubernetes.io/pci-1da3.present, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: feature.node.kubernetes.io/pci-1200_1da3.present, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: habana.ai/device.count, operator: Exists}]}
        - {matchExpressions: [{key: intel.feature.node.kubernetes.io/gaudi, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: In, values: [habana]}]}
    - field: spec.template.spec.containers[agent].resources.claims
      when: access=dra, placement=auto
      append: [{name: chartgen-gpu}]
    - field: spec.template.spec.containers[agent].resources.limits."habana.ai/gaudi"
      when: access=devicePlugin, placement=auto
      set: 1
    - field: spec.template.spec.containers[agent].resources.limits.hugepages-2Mi
      when: access=devicePlugin|dra, placement=auto
      set: 4400Mi
    - field: spec.template.spec.containers[agent].resources.limits.memory
      when: access=devicePlugin|dra, placement=auto
      set: 32Gi
    - field: spec.template.spec.containers[agent].volumeMounts
      when: access=auto|host, placement=auto
      append: [{name: accel, mountPath: /dev/accel}]
    - field: spec.template.spec.resourceClaims
      when: access=dra, placement=auto
      append: [{name: chartgen-gpu, resourceClaimTemplateName: agent-gaudi-daemonset-gpu-7415a869}]
    - field: spec.template.spec.tolerations
      when: placement=auto
      append: [{key: habana.ai/gaudi, effect: NoSchedule, operator: Exists}]
    - field: spec.template.spec.volumes
      when: access=auto|host, placement=auto
      append: [{name: accel, hostPath: {path: /dev/accel, type: Directory}}]
  ResourceClaimTemplate/agent-daemonset-gpu-7415a869:
    - when: access=dra, placement=gpuNodes|any
      add:
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: agent-daemonset-gpu-7415a869}
        spec:
          spec:
            devices:
              requests: [{name: gpu, exactly: {allocationMode: ExactCount, count: 1, deviceClassName: gaudi.intel.com}}]
  ResourceClaimTemplate/agent-gaudi-daemonset-gpu-7415a869:
    - when: access=dra, placement=auto
      add:
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: agent-gaudi-daemonset-gpu-7415a869}
        spec:
          spec:
            devices:
              requests: [{name: gpu, exactly: {allocationMode: ExactCount, count: 1, deviceClassName: gaudi.intel.com}}]
