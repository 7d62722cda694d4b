# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - access=auto|host|devicePlugin|dra, placement=auto|gpuNodes|any, createRuntimeClass=false|true, cdiDevice=none|nvidia.com_gpu_all, projectOpenclIcd=true|false, clusterPlatform=unset, extra=unset
  - access=auto, placement=auto, createRuntimeClass=false, cdiDevice=none, projectOpenclIcd=true, clusterPlatform=unset|aks|eks|gke|gke-autopilot|gpu-operator|gpu-operator-nri|k3s|openshift|talos, extra=unset
errors:
  cdi-needs-host:
    - access=devicePlugin|dra, cdiDevice=nvidia.com_gpu_all
  no-host-access:
    - clusterPlatform=gke|gke-autopilot
  vendor-list:
    - access=auto|host, placement=any
    - placement=any, cdiDevice=none
objects:
  ConfigMap/agent-daemonset-opencl-icd:
    - when: placement=gpuNodes, projectOpenclIcd=true
      add:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: agent-daemonset-opencl-icd}
        data: {nvidia.icd: "libnvidia-opencl.so.1\n"}
  ConfigMap/agent-nvidia-daemonset-opencl-icd:
    - when: placement=auto, projectOpenclIcd=true
      add:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: agent-nvidia-daemonset-opencl-icd}
        data: {nvidia.icd: "libnvidia-opencl.so.1\n"}
  DaemonSet/agent:
    - field: metadata.annotations."chartgen/gpu"
      when: access=auto|host
      set: vendor=nvidia,amd access=host
    - field: metadata.annotations."chartgen/gpu"
      when: access=devicePlugin
      set: vendor=nvidia,amd access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: access=dra
      set: vendor=nvidia,amd access=dra count=1
    - field: spec.template.metadata.annotations."cdi.k8s.io/gpu"
      when: placement=gpuNodes, cdiDevice=nvidia.com_gpu_all
      set: nvidia.com/gpu=all
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: placement=auto, clusterPlatform=unset|aks|eks|gpu-operator|gpu-operator-nri|k3s|openshift
      append:
        - matchExpressions:
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: feature.node.kubernetes.io/amd-gpu, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/amd-vgpu, operator: NotIn, values: ["true"]}
            - {key: amd.com/gpu.family, operator: DoesNotExist}
            - {key: feature.node.kubernetes.io/pci-1002.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_1002.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0380_1002.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-1200_1002.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [amd]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [amd]}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: placement=gpuNodes
      append: [{matchExpressions: [{key: nvidia.com/gpu.present, operator: In, values: ["true"]}]}]
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=talos
      append:
        - matchExpressions:
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: extensions.talos.dev/nvidia-container-toolkit-lts, operator: DoesNotExist}
            - {key: extensions.talos.dev/nvidia-container-toolkit-production, operator: DoesNotExist}
            - {key: feature.node.kubernetes.io/amd-gpu, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/amd-vgpu, operator: NotIn, values: ["true"]}
            - {key: amd.com/gpu.family, operator: DoesNotExist}
            - {key: feature.node.kubernetes.io/pci-1002.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_1002.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0380_1002.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-1200_1002.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [amd]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [amd]}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: placement=gpuNodes
      append:
        - {matchExpressions: [{key: feature.node.kubernetes.io/pci-10de.present, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: feature.node.kubernetes.io/pci-0300_10de.present, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: feature.node.kubernetes.io/pci-0302_10de.present, operator: In, values: ["true"]}]}
        - {matchExpressions: [{key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: In, values: [nvidia]}]}
        - {matchExpressions: [{key: eks.amazonaws.com/instance-gpu-manufacturer, operator: In, values: [nvidia]}]}
        - {matchExpressions: [{key: cloud.google.com/gke-accelerator, operator: Exists}]}
        - {matchExpressions: [{key: kubernetes.azure.com/accelerator, operator: In, values: [nvidia]}]}
        - {matchExpressions: [{key: karpenter.azure.com/sku-gpu-manufacturer, operator: In, values: [nvidia]}]}
    - field: spec.template.spec.containers[agent].env
      when: access=auto|host, placement=gpuNodes
      append: [{name: NVIDIA_VISIBLE_DEVICES, value: all}]
    - field: spec.template.spec.containers[agent].env
      when: placement=gpuNodes
      append: [{name: NVIDIA_DRIVER_CAPABILITIES, value: all}]
    - field: spec.template.spec.containers[agent].resources.claims
      when: access=dra, placement=gpuNodes
      append: [{name: chartgen-gpu}]
    - field: spec.template.spec.containers[agent].resources.limits."nvidia.com/gpu"
      when: access=devicePlugin, placement=gpuNodes
      set: 1
    - field: spec.template.spec.containers[agent].volumeMounts
      when: placement=gpuNodes, projectOpenclIcd=true
      append: [{name: opencl-icd, mountPath: /etc/OpenCL/vendors/nvidia.icd, readOnly: true, subPath: nvidia.icd}]
    - field: spec.template.spec.resourceClaims
      when: access=dra, placement=gpuNodes
      append: [{name: chartgen-gpu, resourceClaimTemplateName: agent-daemonset-gpu-4ab905ea}]
    - field: spec.template.spec.runtimeClassName
      when: access=auto|host|devicePlugin, placement=gpuNodes
      set: nvidia
    - field: spec.template.spec.tolerations
      when: placement=gpuNodes
      append: [{key: nvidia.com/gpu, effect: NoSchedule, operator: Exists}]
    - field: spec.template.spec.volumes
      when: placement=gpuNodes, projectOpenclIcd=true
      append: [{name: opencl-icd, configMap: {name: agent-daemonset-opencl-icd}}]
  DaemonSet/agent-amd:
    - when: always
      copyOf: DaemonSet/agent
    - field: metadata.annotations."chartgen/gpu"
      when: access=auto|host
      set: vendor=nvidia,amd access=host
    - field: metadata.annotations."chartgen/gpu"
      when: access=devicePlugin
      set: vendor=nvidia,amd access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: access=dra
      set: vendor=nvidia,amd access=dra count=1
    - field: metadata.name
      when: always
      set: agent-amd
    - field: spec.selector.matchLabels."chartgen/gpu-vendor"
      when: always
      set: amd
    - field: spec.template.metadata.labels."chartgen/gpu-vendor"
      when: always
      set: amd
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=unset|aks|eks|gpu-operator|gpu-operator-nri|k3s|openshift
      append:
        - matchExpressions:
            - {key: feature.node.kubernetes.io/amd-gpu, operator: In, values: ["true"]}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=talos
      append:
        - matchExpressions:
            - {key: feature.node.kubernetes.io/amd-gpu, operator: In, values: ["true"]}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: extensions.talos.dev/nvidia-container-toolkit-lts, operator: DoesNotExist}
            - {key: extensions.talos.dev/nvidia-container-toolkit-production, operator: DoesNotExist}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=unset|aks|eks|gpu-operator|gpu-operator-nri|k3s|openshift
      append:
        - matchExpressions:
            - {key: feature.node.kubernetes.io/amd-vgpu, operator: In, values: ["true"]}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=talos
      append:
        - matchExpressions:
            - {key: feature.node.kubernetes.io/amd-vgpu, operator: In, values: ["true"]}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: extensions.talos.dev/nvidia-container-toolkit-lts, operator: DoesNotExist}
            - {key: extensions.talos.dev/nvidia-container-toolkit-production, operator: DoesNotExist}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=unset|aks|eks|gpu-operator|gpu-operator-nri|k3s|openshift
      append:
        - matchExpressions:
            - {key: amd.com/gpu.family, operator: Exists}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=talos
      append:
        - matchExpressions:
            - {key: amd.com/gpu.family, operator: Exists}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: extensions.talos.dev/nvidia-container-toolkit-lts, operator: DoesNotExist}
            - {key: extensions.talos.dev/nvidia-container-toolkit-production, operator: DoesNotExist}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=unset|aks|eks|gpu-operator|gpu-operator-nri|k3s|openshift
      append:
        - matchExpressions:
            - {key: feature.node.kubernetes.io/pci-1002.present, operator: In, values: ["true"]}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=talos
      append:
        - matchExpressions:
            - {key: feature.node.kubernetes.io/pci-1002.present, operator: In, values: ["true"]}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: extensions.talos.dev/nvidia-container-toolkit-lts, operator: DoesNotExist}
            - {key: extensions.talos.dev/nvidia-container-toolkit-production, operator: DoesNotExist}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=unset|aks|eks|gpu-operator|gpu-operator-nri|k3s|openshift
      append:
        - matchExpressions:
            - {key: feature.node.kubernetes.io/pci-0300_1002.present, operator: In, values: ["true"]}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=talos
      append:
        - matchExpressions:
            - {key: feature.node.kubernetes.io/pci-0300_1002.present, operator: In, values: ["true"]}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: extensions.talos.dev/nvidia-container-toolkit-lts, operator: DoesNotExist}
            - {key: extensions.talos.dev/nvidia-container-toolkit-production, operator: DoesNotExist}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=unset|aks|eks|gpu-operator|gpu-operator-nri|k3s|openshift
      append:
        - matchExpressions:
            - {key: feature.node.kubernetes.io/pci-0380_1002.present, operator: In, values: ["true"]}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=talos
      append:
        - matchExpressions:
            - {key: feature.node.kubernetes.io/pci-0380_1002.present, operator: In, values: ["true"]}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: extensions.talos.dev/nvidia-container-toolkit-lts, operator: DoesNotExist}
            - {key: extensions.talos.dev/nvidia-container-toolkit-production, operator: DoesNotExist}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=unset|aks|eks|gpu-operator|gpu-operator-nri|k3s|openshift
      append:
        - matchExpressions:
            - {key: feature.node.kubernetes.io/pci-1200_1002.present, operator: In, values: ["true"]}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=talos
      append:
        - matchExpressions:
            - {key: feature.node.kubernetes.io/pci-1200_1002.present, operator: In, values: ["true"]}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: extensions.talos.dev/nvidia-container-toolkit-lts, operator: DoesNotExist}
            - {key: extensions.talos.dev/nvidia-container-toolkit-production, operator: DoesNotExist}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=unset|aks|eks|gpu-operator|gpu-operator-nri|k3s|openshift
      append:
        - matchExpressions:
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: In, values: [amd]}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=talos
      append:
        - matchExpressions:
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: In, values: [amd]}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: extensions.talos.dev/nvidia-container-toolkit-lts, operator: DoesNotExist}
            - {key: extensions.talos.dev/nvidia-container-toolkit-production, operator: DoesNotExist}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=unset|aks|eks|gpu-operator|gpu-operator-nri|k3s|openshift
      append:
        - matchExpressions:
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: In, values: [amd]}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=talos
      append:
        - matchExpressions:
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: In, values: [amd]}
            - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0300_10de.present, operator: NotIn, values: ["true"]}
            - {key: feature.node.kubernetes.io/pci-0302_10de.present, operator: NotIn, values: ["true"]}
            - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: eks.amazonaws.com/instance-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: cloud.google.com/gke-accelerator, operator: DoesNotExist}
            - {key: kubernetes.azure.com/accelerator, operator: NotIn, values: [nvidia]}
            - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: NotIn, values: [nvidia]}
            - {key: extensions.talos.dev/nvidia-container-toolkit-lts, operator: DoesNotExist}
            - {key: extensions.talos.dev/nvidia-container-toolkit-production, operator: DoesNotExist}
    - field: spec.template.spec.containers[agent].resources.claims
      when: access=dra
      append: [{name: chartgen-gpu}]
    - field: spec.template.spec.containers[agent].resources.limits."amd.com/gpu"
      when: access=devicePlugin
      set: 1
    - field: spec.template.spec.containers[agent].volumeMounts
      when: access=auto|host
      append:
        - {name: kfd, mountPath: /dev/kfd, readOnly: false}
        - {name: dri, mountPath: /dev/dri, readOnly: false}
        - {name: opencl-vendors, mountPath: /etc/OpenCL/vendors, readOnly: true}
    - field: spec.template.spec.resourceClaims
      when: access=dra
      append: [{name: chartgen-gpu, resourceClaimTemplateName: agent-amd-daemonset-gpu-ef7f7158}]
    - field: spec.template.spec.tolerations
      when: always
      append: [{key: amd.com/gpu, effect: NoSchedule, operator: Exists}]
    - field: spec.template.spec.tolerations
      when: clusterPlatform=aks
      append: [{key: sku, effect: NoSchedule, operator: Equal, value: gpu}]
    - field: spec.template.spec.volumes
      when: access=auto|host
      append:
        - {name: kfd, hostPath: {path: /dev/kfd, type: CharDevice}}
        - {name: dri, hostPath: {path: /dev/dri, type: Directory}}
        - {name: opencl-vendors, hostPath: {path: /etc/OpenCL/vendors, type: DirectoryOrCreate}}
  DaemonSet/agent-nvidia:
    - when: placement=auto
      copyOf: DaemonSet/agent
    - field: metadata.annotations."chartgen/gpu"
      when: access=auto|host, placement=auto
      set: vendor=nvidia,amd access=host
    - field: metadata.annotations."chartgen/gpu"
      when: access=devicePlugin, placement=auto
      set: vendor=nvidia,amd access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: access=dra, placement=auto
      set: vendor=nvidia,amd access=dra count=1
    - field: metadata.name
      when: placement=auto
      set: agent-nvidia
    - field: spec.selector.matchLabels."chartgen/gpu-vendor"
      when: placement=auto
      set: nvidia
    - field: spec.template.metadata.annotations."cdi.k8s.io/gpu"
      when: placement=auto, cdiDevice=nvidia.com_gpu_all
      set: nvidia.com/gpu=all
    - field: spec.template.metadata.annotations."nvidia.cdi.k8s.io/container.agent"
      when: clusterPlatform=gpu-operator-nri
      set: management.nvidia.com/gpu=all
    - field: spec.template.metadata.labels."chartgen/gpu-vendor"
      when: placement=auto
      set: nvidia
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: placement=auto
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
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=talos
      append:
        - {matchExpressions: [{key: extensions.talos.dev/nvidia-container-toolkit-lts, operator: Exists}]}
        - {matchExpressions: [{key: extensions.talos.dev/nvidia-container-toolkit-production, operator: Exists}]}
    - field: spec.template.spec.containers[agent].env
      when: access=auto|host, placement=auto
      append: [{name: NVIDIA_VISIBLE_DEVICES, value: all}]
    - field: spec.template.spec.containers[agent].env
      when: placement=auto
      append: [{name: NVIDIA_DRIVER_CAPABILITIES, value: all}]
    - field: spec.template.spec.containers[agent].resources.claims
      when: access=dra, placement=auto
      append: [{name: chartgen-gpu}]
    - field: spec.template.spec.containers[agent].resources.limits."nvidia.com/gpu"
      when: access=devicePlugin, placement=auto
      set: 1
    - field: spec.template.spec.containers[agent].volumeMounts
      when: placement=auto, projectOpenclIcd=true
      append: [{name: opencl-icd, mountPath: /etc/OpenCL/vendors/nvidia.icd, readOnly: true, subPath: nvidia.icd}]
    - field: spec.template.spec.resourceClaims
      when: access=dra, placement=auto
      append: [{name: chartgen-gpu, resourceClaimTemplateName: agent-nvidia-daemonset-gpu-4ab905ea}]
    - field: spec.template.spec.runtimeClassName
      when: access=auto|host|devicePlugin, placement=auto, clusterPlatform=unset|gpu-operator|k3s|openshift|talos
      set: nvidia
    - field: spec.template.spec.tolerations
      when: placement=auto
      append: [{key: nvidia.com/gpu, effect: NoSchedule, operator: Exists}]
    - field: spec.template.spec.tolerations
      when: clusterPlatform=aks
      append: [{key: sku, effect: NoSchedule, operator: Equal, value: gpu}]
    - field: spec.template.spec.volumes
      when: placement=auto, projectOpenclIcd=true
      append: [{name: opencl-icd, configMap: {name: agent-nvidia-daemonset-opencl-icd}}]
  ResourceClaimTemplate/agent-amd-daemonset-gpu-ef7f7158:
    - when: access=dra
      add:
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: agent-amd-daemonset-gpu-ef7f7158}
        spec:
          spec:
            devices:
              requests: [{name: gpu, exactly: {allocationMode: ExactCount, count: 1, deviceClassName: gpu.amd.com}}]
  ResourceClaimTemplate/agent-daemonset-gpu-4ab905ea:
    - when: access=dra, placement=gpuNodes
      add:
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: agent-daemonset-gpu-4ab905ea}
        spec:
          spec:
            devices:
              requests: [{name: gpu, exactly: {allocationMode: ExactCount, count: 1, deviceClassName: gpu.nvidia.com}}]
  ResourceClaimTemplate/agent-nvidia-daemonset-gpu-4ab905ea:
    - when: access=dra, placement=auto
      add:
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: agent-nvidia-daemonset-gpu-4ab905ea}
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
