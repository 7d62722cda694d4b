# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - access=auto|host|devicePlugin|dra, placement=auto|gpuNodes|any, createRuntimeClass=false|true, cdiDevice=none|nvidia.com_gpu_all, projectOpenclIcd=true|false, clusterPlatform=unset, extra=unset
  - access=auto, placement=auto, createRuntimeClass=false, cdiDevice=none, projectOpenclIcd=true, clusterPlatform=unset|aks|eks|gke|gke-autopilot|gpu-operator|gpu-operator-nri|k3s|openshift|talos, extra=unset
objects:
  Deployment/inference:
    - field: metadata.annotations."chartgen/gpu"
      when: access=auto|devicePlugin
      set: vendor=neuron access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: access=host
      set: vendor=neuron access=host
    - field: metadata.annotations."chartgen/gpu"
      when: access=dra
      set: vendor=neuron access=dra count=1
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: ["placement=gpuNodes", "access=host, placement=auto|gpuNodes"]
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
    - field: spec.template.spec.containers[server].resources.claims
      when: access=dra
      append: [{name: chartgen-gpu}]
    - field: spec.template.spec.containers[server].resources.limits."aws.amazon.com/neuron"
      when: access=auto|devicePlugin
      set: 1
    - field: spec.template.spec.resourceClaims
      when: access=dra
      append: [{name: chartgen-gpu, resourceClaimTemplateName: inference-deployment-gpu-1b62fab0}]
    - field: spec.template.spec.tolerations
      when: always
      append: [{key: aws.amazon.com/neuron, effect: NoSchedule, operator: Exists}]
  ResourceClaimTemplate/inference-deployment-gpu-1b62fab0:
    - when: access=dra
      add:
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: inference-deployment-gpu-1b62fab0}
        spec:
          spec:
            devices:
              requests: [{name: gpu, exactly: {allocationMode: ExactCount, count: 1, deviceClassName: neuron.aws.com}}]
