# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - access=auto|host|devicePlugin|dra, placement=auto|gpuNodes|any, createRuntimeClass=false|true, cdiDevice=none|nvidia.com_gpu_all, projectOpenclIcd=true|false, clusterPlatform=unset, extra=unset
  - access=auto, placement=auto, createRuntimeClass=false, cdiDevice=none, projectOpenclIcd=true, clusterPlatform=unset|aks|eks|gke|gke-autopilot|gpu-operator|gpu-operator-nri|k3s|openshift|talos, extra=unset
objects:
  DaemonSet/agent:
    - field: metadata.annotations."chartgen/gpu"
      when: access=auto|host
      set: vendor=neuron access=host
    - field: metadata.annotations."chartgen/gpu"
      when: access=devicePlugin
      set: vendor=neuron access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: access=dra
      set: vendor=neuron access=dra count=1
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: placement=auto
      append:
        - matchExpressions:
            - {key: karpenter.k8s.aws/instance-accelerator-manufacturer, operator: NotIn, values: [aws]}
            - key: node.kubernetes.io/instance-type
              operator: NotIn
              values:
                - inf1.xlarge
                - inf1.2xlarge
                - inf1.6xlarge
                - inf1.24xlarge
                - inf2.xlarge
                - inf2.8xlarge
                - inf2.24xlarge
                - inf2.48xlarge
                - trn1.2xlarge
                - trn1.32xlarge
                - trn1n.32xlarge
                - trn2.3xlarge
                - trn2.48xlarge
                - trn2u.48xlarge
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: placement=gpuNodes
      append:
        - {matchExpressions: [{key: karpenter.k8s.aws/instance-accelerator-manufacturer, operator: In, values: [aws]}]}
        - matchExpressions:
            - key: node.kubernetes.io/instance-type
              operator: In
              values:
                - inf1.xlarge
                - inf1.2xlarge
                - inf1.6xlarge
                - inf1.24xlarge
                - inf2.xlarge
                - inf2.8xlarge
                - inf2.24xlarge
                - inf2.48xlarge
                - trn1.2xlarge
                - trn1.32xlarge
                - trn1n.32xlarge
                - trn2.3xlarge
                - trn2.48xlarge
                - trn2u.48xlarge
    - field: spec.template.spec.containers[agent].resources.claims
      when: access=dra, placement=gpuNodes|any
      append: [{name: chartgen-gpu}]
    - field: spec.template.spec.containers[agent].resources.limits."aws.amazon.com/neuron"
      when: access=devicePlugin, placement=gpuNodes|any
      set: 1
    - field: spec.template.spec.resourceClaims
      when: access=dra, placement=gpuNodes|any
      append: [{name: chartgen-gpu, resourceClaimTemplateName: agent-daemonset-gpu-1b62fab0}]
    - field: spec.template.spec.tolerations
      when: placement=gpuNodes|any
      append: [{key: aws.amazon.com/neuron, effect: NoSchedule, operator: Exists}]
  DaemonSet/agent-neuron:
    - when: placement=auto
      copyOf: DaemonSet/agent
    - field: metadata.annotations."chartgen/gpu"
      when: access=auto|host, placement=auto
      set: vendor=neuron access=host
    - field: metadata.annotations."chartgen/gpu"
      when: access=devicePlugin, placement=auto
      set: vendor=neuron access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: access=dra, placement=auto
      set: vendor=neuron access=dra count=1
    - field: metadata.name
      when: placement=auto
      set: agent-neuron
    - field: spec.selector.matchLabels."chartgen/gpu-vendor"
      when: placement=auto
      set: neuron
    - field: spec.template.metadata.labels."chartgen/gpu-vendor"
      when: placement=auto
      set: neuron
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: placement=auto
      append:
        - {matchExpressions: [{key: karpenter.k8s.aws/instance-accelerator-manufacturer, operator: In, values: [aws]}]}
        - matchExpressions:
            - key: node.kubernetes.io/instance-type
              operator: In
              values:
                - inf1.xlarge
                - inf1.2xlarge
                - inf1.6xlarge
                - inf1.24xlarge
                - inf2.xlarge
                - inf2.8xlarge
                - inf2.24xlarge
                - inf2.48xlarge
                - trn1.2xlarge
                - trn1.32xlarge
                - trn1n.32xlarge
                - trn2.3xlarge
                - trn2.48xlarge
                - trn2u.48xlarge
    - field: spec.template.spec.containers[agent].resources.claims
      when: access=dra, placement=auto
      append: [{name: chartgen-gpu}]
    - field: spec.template.spec.containers[agent].resources.limits."aws.amazon.com/neuron"
      when: access=devicePlugin, placement=auto
      set: 1
    - field: spec.template.spec.resourceClaims
      when: access=dra, placement=auto
      append: [{name: chartgen-gpu, resourceClaimTemplateName: agent-neuron-daemonset-gpu-1b62fab0}]
    - field: spec.template.spec.tolerations
      when: placement=auto
      append: [{key: aws.amazon.com/neuron, effect: NoSchedule, operator: Exists}]
  ResourceClaimTemplate/agent-daemonset-gpu-1b62fab0:
    - when: access=dra, placement=gpuNodes|any
      add:
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: agent-daemonset-gpu-1b62fab0}
        spec:
          spec:
            devices:
              requests: [{name: gpu, exactly: {allocationMode: ExactCount, count: 1, deviceClassName: neuron.aws.com}}]
  ResourceClaimTemplate/agent-neuron-daemonset-gpu-1b62fab0:
    - when: access=dra, placement=auto
      add:
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: agent-neuron-daemonset-gpu-1b62fab0}
        spec:
          spec:
            devices:
              requests: [{name: gpu, exactly: {allocationMode: ExactCount, count: 1, deviceClassName: neuron.aws.com}}]
