# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - access=auto|host|devicePlugin|dra, placement=auto|gpuNodes|any, createRuntimeClass=false|true, cdiDevice=none|nvidia.com_gpu_all, projectOpenclIcd=true|false, clusterPlatform=unset
  - access=auto, placement=auto, createRuntimeClass=false, cdiDevice=none, projectOpenclIcd=true, clusterPlatform=unset|aks|eks|gke|gke-autopilot|gpu-operator|gpu-operator-nri|k3s|openshift|talos
errors:
  cdi-needs-host:
    - access=devicePlugin|dra, cdiDevice=nvidia.com_gpu_all
objects:
  ConfigMap/inference-deployment-opencl-icd:
    - when: projectOpenclIcd=true
      add:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: inference-deployment-opencl-icd}
        data: {nvidia.icd: "libnvidia-opencl.so.1\n"}
  Deployment/inference:
    - field: metadata.annotations."chartgen/gpu"
      when: access=auto|devicePlugin, cdiDevice=none
      set: vendor=nvidia access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: ["cdiDevice=nvidia.com_gpu_all", "access=host"]
      set: vendor=nvidia access=host
    - field: metadata.annotations."chartgen/gpu"
      when: access=dra
      set: vendor=nvidia access=dra count=1
    - field: spec.template.metadata.annotations."cdi.k8s.io/gpu"
      when: cdiDevice=nvidia.com_gpu_all
      set: nvidia.com/gpu=all
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when:
        - placement=auto|gpuNodes, cdiDevice=nvidia.com_gpu_all
        - placement=gpuNodes
        - access=host, placement=auto|gpuNodes
      append:
        - {matchExpressions: [{key: nvidia.com/gpu.present, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: feature.node.kubernetes.io/pci-10de.present, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: feature.node.kubernetes.io/pci-0300_10de.present, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: feature.node.kubernetes.io/pci-0302_10de.present, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: In, values: [nvidia]}]}
        - {matchExpressions: [{key: eks.amazonaws.com/instance-gpu-manufacturer, operator: In, values: [nvidia]}]}
        - {matchExpressions: [{key: cloud.google.com/gke-accelerator, operator: Exists}]}
        - {matchExpressions: [{key: kubernetes.azure.com/accelerator, operator: In, values: [nvidia]}]}
        - {matchExpressions: [{key: karpenter.azure.com/sku-gpu-manufacturer, operator: In, values: [nvidia]}]}
    - field: spec.template.spec.containers[server].env
      when: ["cdiDevice=nvidia.com_gpu_all", "access=host"]
      append: [{name: NVIDIA_VISIBLE_DEVICES, value: all}]
    - field: spec.template.spec.containers[server].env
      when: always
      append: [{name: NVIDIA_DRIVER_CAPABILITIES, value: all}]
    - field: spec.template.spec.containers[server].resources.claims
      when: access=dra
      append: [{name: chartgen-gpu}]
    - field: spec.template.spec.containers[server].resources.limits."nvidia.com/gpu"
      when: access=auto|devicePlugin, cdiDevice=none
      set: 1
    - field: spec.template.spec.containers[server].volumeMounts
      when: projectOpenclIcd=true
      append: [{name: opencl-icd, mountPath: /etc/OpenCL/vendors/nvidia.icd, readOnly: true, subPath: nvidia.icd}]
    - field: spec.template.spec.resourceClaims
      when: access=dra
      append: [{name: chartgen-gpu, resourceClaimTemplateName: inference-deployment-gpu-4ab905ea}]
    - field: spec.template.spec.runtimeClassName
      when: access=auto|host|devicePlugin, clusterPlatform=unset|gpu-operator|k3s|talos
      set: nvidia
    - field: spec.template.spec.tolerations
      when: always
      append: [{key: nvidia.com/gpu, effect: NoSchedule, operator: Exists}]
    - field: spec.template.spec.tolerations
      when: clusterPlatform=aks
      append: [{key: sku, effect: NoSchedule, operator: Equal, value: gpu}]
    - field: spec.template.spec.volumes
      when: projectOpenclIcd=true
      append: [{name: opencl-icd, configMap: {name: inference-deployment-opencl-icd}}]
  ResourceClaimTemplate/inference-deployment-gpu-4ab905ea:
    - when: access=dra
      add:
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: inference-deployment-gpu-4ab905ea}
        spec:
          spec:
            devices:
              requests: [{name: gpu, exactly: {allocationMode: ExactCount, count: 1, deviceClassName: gpu.nvidia.com}}]
  RuntimeClass/nvidia:
    - when: access=auto|host|devicePlugin, createRuntimeClass=true
      add:
        apiVersion: node.k8s.io/v1
        kind: RuntimeClass
        metadata: {name: nvidia, annotations: {chartgen/managed: "true", helm.sh/resource-policy: keep}}
        handler: nvidia
