# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - as-shipped/default
  - as-shipped/enabled=true
objects:
  ConfigMap/release-name-agent-nvidia-daemonset-opencl-icd:
    - when: as-shipped/enabled=true
      add:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: release-name-agent-nvidia-daemonset-opencl-icd}
        data: {nvidia.icd: "libnvidia-opencl.so.1\n"}
  ConfigMap/release-name-server-deployment-opencl-icd:
    - when: as-shipped/enabled=true
      add:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: release-name-server-deployment-opencl-icd}
        data: {nvidia.icd: "libnvidia-opencl.so.1\n"}
  DaemonSet/release-name-agent:
    - field: metadata.annotations."chartgen/gpu"
      when: as-shipped/enabled=true
      set: vendor=nvidia access=host
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: as-shipped/enabled=true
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
    - when: as-shipped/enabled=true
      copyOf: DaemonSet/release-name-agent
    - field: metadata.annotations."chartgen/gpu"
      when: as-shipped/enabled=true
      set: vendor=nvidia access=host
    - field: metadata.name
      when: as-shipped/enabled=true
      set: release-name-agent-nvidia
    - field: spec.selector.matchLabels."chartgen/gpu-vendor"
      when: as-shipped/enabled=true
      set: nvidia
    - field: spec.template.metadata.labels."chartgen/gpu-vendor"
      when: as-shipped/enabled=true
      set: nvidia
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: as-shipped/enabled=true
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
      when: as-shipped/enabled=true
      append: [{name: NVIDIA_VISIBLE_DEVICES, value: all}, {name: NVIDIA_DRIVER_CAPABILITIES, value: all}]
    - field: spec.template.spec.containers[agent].volumeMounts
      when: as-shipped/enabled=true
      append: [{name: opencl-icd, mountPath: /etc/OpenCL/vendors/nvidia.icd, readOnly: true, subPath: nvidia.icd}]
    - field: spec.template.spec.runtimeClassName
      when: as-shipped/enabled=true
      set: nvidia
    - field: spec.template.spec.tolerations
      when: as-shipped/enabled=true
      append: [{key: nvidia.com/gpu, effect: NoSchedule, operator: Exists}]
    - field: spec.template.spec.volumes
      when: as-shipped/enabled=true
      append: [{name: opencl-icd, configMap: {name: release-name-agent-nvidia-daemonset-opencl-icd}}]
  Deployment/release-name-server:
    - field: metadata.annotations."chartgen/gpu"
      when: as-shipped/enabled=true
      set: vendor=nvidia access=devicePlugin count=1
    - field: spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
      when: as-shipped/enabled=true
      append:
        - {matchExpressions: [{key: cloud.google.com/gke-accelerator, operator: In, values: [nvidia-l4]}]}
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
        - {matchExpressions: [{key: nvidia.com/gpu.product, operator: In, values: [NVIDIA-L4, NVIDIA-L4-SHARED]}]}
    - field: spec.template.spec.containers[server].env
      when: as-shipped/enabled=true
      append: [{name: NVIDIA_DRIVER_CAPABILITIES, value: all}]
    - field: spec.template.spec.containers[server].resources.limits."nvidia.com/gpu"
      when: as-shipped/enabled=true
      set: 1
    - field: spec.template.spec.containers[server].volumeMounts
      when: as-shipped/enabled=true
      append: [{name: opencl-icd, mountPath: /etc/OpenCL/vendors/nvidia.icd, readOnly: true, subPath: nvidia.icd}]
    - field: spec.template.spec.runtimeClassName
      when: as-shipped/enabled=true
      set: nvidia
    - field: spec.template.spec.tolerations
      when: as-shipped/enabled=true
      append: [{key: nvidia.com/gpu, effect: NoSchedule, operator: Exists}]
    - field: spec.template.spec.volumes
      when: as-shipped/enabled=true
      append: [{name: opencl-icd, configMap: {name: release-name-server-deployment-opencl-icd}}]
