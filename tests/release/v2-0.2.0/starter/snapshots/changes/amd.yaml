# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - access=auto|host|devicePlugin|dra, placement=auto|gpuNodes|any, createRuntimeClass=false|true, cdiDevice=none|nvidia.com_gpu_all, projectOpenclIcd=true|false, clusterPlatform=unset, extra=unset
  - access=auto, placement=auto, createRuntimeClass=false, cdiDevice=none, projectOpenclIcd=true, clusterPlatform=unset|aks|eks|gke|gke-autopilot|gpu-operator|gpu-operator-nri|k3s|openshift|talos, extra=unset
objects:
  Deployment/release-name-starter:
    - field: metadata.annotations."chartgen/gpu"
      when: access=auto|devicePlugin
      set: vendor=amd access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: access=host
      set: vendor=amd access=host
    - field: metadata.annotations."chartgen/gpu"
      when: access=dra
      set: vendor=amd access=dra count=1
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: ["placement=gpuNodes", "access=host, placement=auto|gpuNodes"]
      append:
        - {matchExpressions: [{key: feature.node.kubernetes.io/amd-gpu, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: feature.node.kubernetes.io/amd-vgpu, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: amd.com/gpu.family, operator: Exists}]}
        - {matchExpressions: [{key: feature.node.kubernetes.io/pci-1002.present, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: feature.node.kubernetes.io/pci-0300_1002.present, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: feature.node.kubernetes.io/pci-0380_1002.present, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: feature.node.kubernetes.io/pci-1200_1002.present, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: In, values: [amd]}]}
        - {matchExpressions: [{key: karpenter.azure.com/sku-gpu-manufacturer, operator: In, values: [amd]}]}
    - field: spec.template.spec.containers[starter].resources.claims
      when: access=dra
      append: [{name: chartgen-gpu}]
    - field: spec.template.spec.containers[starter].resources.limits."amd.com/gpu"
      when: access=auto|devicePlugin
      set: 1
    - field: spec.template.spec.containers[starter].volumeMounts
      when: access=host
      append:
        - {name: kfd, mountPath: /dev/kfd, readOnly: false}
        - {name: dri, mountPath: /dev/dri, readOnly: false}
        - {name: opencl-vendors, mountPath: /etc/OpenCL/vendors, readOnly: true}
    - field: spec.template.spec.resourceClaims
      when: access=dra
      append: [{name: chartgen-gpu, resourceClaimTemplateName: release-name-starter-deployment-gpu-ef7f7158}]
    - field: spec.template.spec.tolerations
      when: always
      append: [{key: amd.com/gpu, effect: NoSchedule, operator: Exists}]
    - field: spec.template.spec.tolerations
      when: clusterPlatform=aks
      append: [{key: sku, effect: NoSchedule, operator: Equal, value: gpu}]
    - field: spec.template.spec.volumes
      when: access=host
      append:
        - {name: kfd, hostPath: {path: /dev/kfd, type: CharDevice}}
        - {name: dri, hostPath: {path: /dev/dri, type: Directory}}
        - {name: opencl-vendors, hostPath: {path: /etc/OpenCL/vendors, type: DirectoryOrCreate}}
  ResourceClaimTemplate/release-name-starter-deployment-gpu-ef7f7158:
    - when: access=dra
      add:
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata:
          name: release-name-starter-deployment-gpu-ef7f7158
          labels:
            app.kubernetes.io/instance: release-name
            app.kubernetes.io/managed-by: Helm
            app.kubernetes.io/name: starter
            app.kubernetes.io/version: 999.0.0
            helm.sh/chart: starter-0.0.0
        spec:
          spec:
            devices:
              requests: [{name: gpu, exactly: {allocationMode: ExactCount, count: 1, deviceClassName: gpu.amd.com}}]
