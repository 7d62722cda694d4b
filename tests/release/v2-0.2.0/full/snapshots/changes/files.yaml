# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - files/share-values
  - files/targets-values
  - files/own-model
objects:
  ConfigMap/release-name-agent-nvidia-daemonset-opencl-icd:
    - when: files/own-model
      add:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: release-name-agent-nvidia-daemonset-opencl-icd}
        data: {nvidia.icd: "libnvidia-opencl.so.1\n"}
  ConfigMap/release-name-server-deployment-opencl-icd:
    - when: files/share-values
      add:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: release-name-server-deployment-opencl-icd, labels: {kueue.x-k8s.io/queue-name: team}}
        data: {nvidia.icd: "libnvidia-opencl.so.1\n"}
    - when: [files/targets-values, files/own-model]
      add:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: release-name-server-deployment-opencl-icd}
        data: {nvidia.icd: "libnvidia-opencl.so.1\n"}
  DaemonSet/release-name-agent:
    - field: metadata.annotations."chartgen/gpu"
      when: files/own-model
      set: vendor=nvidia access=host
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: files/own-model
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
  DaemonSet/release-name-agent-nvidia:
    - when: files/own-model
      copyOf: DaemonSet/release-name-agent
    - field: metadata.annotations."chartgen/gpu"
      when: files/own-model
      set: vendor=nvidia access=host
    - field: metadata.name
      when: files/own-model
      set: release-name-agent-nvidia
    - field: spec.selector.matchLabels."chartgen/gpu-vendor"
      when: files/own-model
      set: nvidia
    - field: spec.template.metadata.labels."chartgen/gpu-vendor"
      when: files/own-model
      set: nvidia
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: files/own-model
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
    - field: spec.template.spec.containers[agent].env
      when: files/own-model
      append: [{name: NVIDIA_VISIBLE_DEVICES, value: all}, {name: NVIDIA_DRIVER_CAPABILITIES, value: all}]
    - field: spec.template.spec.containers[agent].volumeMounts
      when: files/own-model
      append: [{name: opencl-icd, mountPath: /etc/OpenCL/vendors/nvidia.icd, readOnly: true, subPath: nvidia.icd}]
    - field: spec.template.spec.runtimeClassName
      when: files/own-model
      set: nvidia
    - field: spec.template.spec.tolerations
      when: files/own-model
      append: [{key: nvidia.com/gpu, effect: NoSchedule, operator: Exists}]
    - field: spec.template.spec.volumes
      when: files/own-model
      append: [{name: opencl-icd, configMap: {name: release-name-agent-nvidia-daemonset-opencl-icd}}]
  Deployment/release-name-server:
    - field: metadata.annotations."chartgen/gpu"
      when: [files/share-values, files/own-model]
      set: vendor=nvidia access=devicePlugin count=1
    - field: metadata.annotations."chartgen/gpu"
      when: files/targets-values
      set: vendor=nvidia access=devicePlugin count=2
    - field: metadata.labels."kueue.x-k8s.io/queue-name"
      when: files/share-values
      set: team
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: files/targets-values
      append:
        - matchExpressions:
            - key: cloud.google.com/gke-accelerator
              operator: In
              values:
                - nvidia-tesla-a100
                - nvidia-a100-80gb
                - nvidia-b200
                - nvidia-gb200
                - nvidia-gb300
                - nvidia-h100-80gb
                - nvidia-h100-mega-80gb
                - nvidia-h200-141gb
                - nvidia-rtx-pro-6000
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: files/own-model
      append: [{matchExpressions: [{key: cloud.google.com/gke-accelerator, operator: In, values: [nvidia-l4]}]}]
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: files/targets-values
      append: [{matchExpressions: [{key: karpenter.k8s.aws/instance-gpu-memory, operator: Gt, values: ["37600"]}]}]
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: files/own-model
      append: [{matchExpressions: [{key: karpenter.k8s.aws/instance-gpu-name, operator: In, values: [l4]}]}]
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: files/targets-values
      append: [{matchExpressions: [{key: eks.amazonaws.com/instance-gpu-memory, operator: Gt, values: ["37600"]}]}]
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: files/own-model
      append: [{matchExpressions: [{key: eks.amazonaws.com/instance-gpu-name, operator: In, values: [l4]}]}]
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: files/targets-values
      append:
        - matchExpressions:
            - {key: karpenter.azure.com/sku-gpu-name, operator: In, values: [A100, GB200, GB300, H100, H200]}
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: files/own-model
      append:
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
      when: files/targets-values
      append:
        - matchExpressions:
            - key: node.kubernetes.io/instance-type
              operator: In
              values:
                - p4d.24xlarge
                - Standard_ND96asr_v4
                - p4de.24xlarge
                - Standard_NC24ads_A100_v4
                - Standard_NC48ads_A100_v4
                - Standard_NC96ads_A100_v4
                - Standard_ND96amsr_A100_v4
                - p6-b200.48xlarge
                - p6-b300.48xlarge
                - p5.4xlarge
                - p5.48xlarge
                - Standard_ND96isr_H100_v5
                - Standard_NC40ads_H100_v5
                - Standard_NC80adis_H100_v5
                - p5e.48xlarge
                - p5en.48xlarge
                - Standard_ND96isr_H200_v5
                - g6e.xlarge
                - g6e.2xlarge
                - g6e.4xlarge
                - g6e.8xlarge
                - g6e.12xlarge
                - g6e.16xlarge
                - g6e.24xlarge
                - g6e.48xlarge
                - g7e.2xlarge
                - g7e.4xlarge
                - g7e.8xlarge
                - g7e.12xlarge
                - g7e.24xlarge
                - g7e.48xlarge
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: files/own-model
      append: [{matchExpressions: [{key: nvidia.com/gpu.product, operator: In, values: [Our-L4, Our-L4-SHARED]}]}]
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: files/targets-values
      append: [{matchExpressions: [{key: nvidia.com/gpu.memory, operator: Gt, values: ["37600"]}]}]
    - field: spec.template.spec.containers[server].env
      when: always
      append: [{name: NVIDIA_DRIVER_CAPABILITIES, value: all}]
    - field: spec.template.spec.containers[server].resources.limits."nvidia.com/gpu"
      when: [files/share-values, files/own-model]
      set: 1
    - field: spec.template.spec.containers[server].resources.limits."nvidia.com/gpu"
      when: files/targets-values
      set: 2
    - field: spec.template.spec.containers[server].resources.limits."nvidia.com/gpumem"
      when: files/share-values
      set: 10240
    - field: spec.template.spec.containers[server].volumeMounts
      when: always
      append: [{name: opencl-icd, mountPath: /etc/OpenCL/vendors/nvidia.icd, readOnly: true, subPath: nvidia.icd}]
    - field: spec.template.spec.runtimeClassName
      when: always
      set: nvidia
    - field: spec.template.spec.tolerations
      when: always
      append: [{key: nvidia.com/gpu, effect: NoSchedule, operator: Exists}]
    - field: spec.template.spec.volumes
      when: always
      append: [{name: opencl-icd, configMap: {name: release-name-server-deployment-opencl-icd}}]
