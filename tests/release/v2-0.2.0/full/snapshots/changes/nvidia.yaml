# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - access=auto|host|devicePlugin|dra, placement=auto, createRuntimeClass=false|true, cdiDevice=none, projectOpenclIcd=true, clusterPlatform=unset
  - access=auto, placement=auto, createRuntimeClass=false, cdiDevice=none, projectOpenclIcd=true, clusterPlatform=unset|aks|eks|gke|gke-autopilot|gpu-operator|gpu-operator-nri|k3s|openshift|talos
errors:
  no-host-access:
    - clusterPlatform=gke|gke-autopilot
objects:
  ConfigMap/release-name-agent-nvidia-daemonset-opencl-icd:
    - when: always
      add:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: release-name-agent-nvidia-daemonset-opencl-icd}
        data: {nvidia.icd: "libnvidia-opencl.so.1\n"}
  ConfigMap/release-name-server-deployment-opencl-icd:
    - when: always
      add:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: release-name-server-deployment-opencl-icd}
        data: {nvidia.icd: "libnvidia-opencl.so.1\n"}
  DaemonSet/release-name-agent:
    - field: metadata.annotations."chartgen/gpu"
      when: access=auto|host
      set: vendor=nvidia access=host
    - field: metadata.annotations."chartgen/gpu"
      when: access=devicePlugin
      set: vendor=nvidia access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: access=dra
      set: vendor=nvidia access=dra count=1
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: clusterPlatform=unset|aks|eks|gpu-operator|gpu-operator-nri|k3s|openshift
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
  DaemonSet/release-name-agent-nvidia:
    - when: always
      copyOf: DaemonSet/release-name-agent
    - field: metadata.annotations."chartgen/gpu"
      when: access=auto|host
      set: vendor=nvidia access=host
    - field: metadata.annotations."chartgen/gpu"
      when: access=devicePlugin
      set: vendor=nvidia access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: access=dra
      set: vendor=nvidia access=dra count=1
    - field: metadata.name
      when: always
      set: release-name-agent-nvidia
    - field: spec.selector.matchLabels."chartgen/gpu-vendor"
      when: always
      set: nvidia
    - field: spec.template.metadata.annotations."nvidia.cdi.k8s.io/container.agent"
      when: clusterPlatform=gpu-operator-nri
      set: management.nvidia.com/gpu=all
    - field: spec.template.metadata.labels."chartgen/gpu-vendor"
      when: always
      set: nvidia
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: always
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
      when: access=auto|host
      append: [{name: NVIDIA_VISIBLE_DEVICES, value: all}]
    - field: spec.template.spec.containers[agent].env
      when: always
      append: [{name: NVIDIA_DRIVER_CAPABILITIES, value: all}]
    - field: spec.template.spec.containers[agent].resources.claims
      when: access=dra
      append: [{name: chartgen-gpu}]
    - field: spec.template.spec.containers[agent].resources.limits."nvidia.com/gpu"
      when: access=devicePlugin
      set: 1
    - field: spec.template.spec.containers[agent].volumeMounts
      when: always
      append: [{name: opencl-icd, mountPath: /etc/OpenCL/vendors/nvidia.icd, readOnly: true, subPath: nvidia.icd}]
    - field: spec.template.spec.resourceClaims
      when: access=dra
      append: [{name: chartgen-gpu, resourceClaimTemplateName: release-name-agent-nvidia-daemonset-gpu-4ab905ea}]
    - field: spec.template.spec.runtimeClassName
      when: access=auto|host|devicePlugin, clusterPlatform=unset|gpu-operator|k3s|openshift|talos
      set: nvidia
    - field: spec.template.spec.tolerations
      when: always
      append: [{key: nvidia.com/gpu, effect: NoSchedule, operator: Exists}]
    - field: spec.template.spec.tolerations
      when: clusterPlatform=aks
      append: [{key: sku, effect: NoSchedule, operator: Equal, value: gpu}]
    - field: spec.template.spec.volumes
      when: always
      append: [{name: opencl-icd, configMap: {name: release-name-agent-nvidia-daemonset-opencl-icd}}]
  Deployment/release-name-server:
    - field: metadata.annotations."chartgen/gpu"
      when: access=auto|devicePlugin
      set: vendor=nvidia access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: access=host
      set: vendor=nvidia access=host
    - field: metadata.annotations."chartgen/gpu"
      when: access=dra
      set: vendor=nvidia access=dra count=1
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: access=auto|host|devicePlugin, clusterPlatform=unset|gpu-operator|gpu-operator-nri|k3s|openshift|talos
      append: [{matchExpressions: [{key: cloud.google.com/gke-accelerator, operator: In, values: [nvidia-l4]}]}]
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: access=auto|host|devicePlugin, clusterPlatform=unset|eks|gpu-operator|gpu-operator-nri|k3s|openshift|talos
      append:
        - {matchExpressions: [{key: karpenter.k8s.aws/instance-gpu-name, operator: In, values: [l4]}]}
        - {matchExpressions: [{key: eks.amazonaws.com/instance-gpu-name, operator: In, values: [l4]}]}
        - matchExpressions:
            - key: node.kubernetes.io/instance-type
              operator: In
              values:
                - g6.xlarge
                - g6.2xlarge
                - g6.4xlarge
                - g6.8xlarge
                - g6.12xlarge
                - g6.16xlarge
                - g6.24xlarge
                - g6.48xlarge
                - gr6.4xlarge
                - gr6.8xlarge
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: access=auto|host|devicePlugin
      append: [{matchExpressions: [{key: nvidia.com/gpu.product, operator: In, values: [NVIDIA-L4, NVIDIA-L4-SHARED]}]}]
    - field: spec.template.spec.containers[server].env
      when: access=host
      append: [{name: NVIDIA_VISIBLE_DEVICES, value: all}]
    - field: spec.template.spec.containers[server].env
      when: always
      append: [{name: NVIDIA_DRIVER_CAPABILITIES, value: all}]
    - field: spec.template.spec.containers[server].resources.claims
      when: access=dra
      append: [{name: chartgen-gpu}]
    - field: spec.template.spec.containers[server].resources.limits."nvidia.com/gpu"
      when: access=auto|devicePlugin
      set: 1
    - field: spec.template.spec.containers[server].volumeMounts
      when: always
      append: [{name: opencl-icd, mountPath: /etc/OpenCL/vendors/nvidia.icd, readOnly: true, subPath: nvidia.icd}]
    - field: spec.template.spec.resourceClaims
      when: access=dra
      append: [{name: chartgen-gpu, resourceClaimTemplateName: release-name-server-deployment-gpu-90cb088c}]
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
      when: always
      append: [{name: opencl-icd, configMap: {name: release-name-server-deployment-opencl-icd}}]
  ResourceClaimTemplate/release-name-agent-nvidia-daemonset-gpu-4ab905ea:
    - when: access=dra
      add:
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: release-name-agent-nvidia-daemonset-gpu-4ab905ea}
        spec:
          spec:
            devices:
              requests: [{name: gpu, exactly: {allocationMode: ExactCount, count: 1, deviceClassName: gpu.nvidia.com}}]
  ResourceClaimTemplate/release-name-server-deployment-gpu-90cb088c:
    - when: access=dra
      add:
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: release-name-server-deployment-gpu-90cb088c}
        spec:
          spec:
            devices:
              requests:
                - name: gpu
                  exactly:
                    allocationMode: ExactCount
                    count: 1
                    deviceClassName: gpu.nvidia.com
                    selectors:
                      - cel:
                          expression: "device.attributes[device.driver].productName.replace(' ', '-') in [\"NVIDIA-L4\"]"
  RuntimeClass/nvidia:
    - when: access=auto|host|devicePlugin, createRuntimeClass=true
      add:
        apiVersion: node.k8s.io/v1
        kind: RuntimeClass
        metadata: {name: nvidia, annotations: {helm.sh/resource-policy: keep}}
        handler: nvidia
