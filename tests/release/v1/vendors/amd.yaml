# AMD GPUs with ROCm. They need no RuntimeClass; the image brings the libraries.

# -- Host paths for access host. Only a privileged container can open the device files.
volumes:
  - {name: kfd, hostPath: {path: /dev/kfd, type: CharDevice}}
  - {name: dri, hostPath: {path: /dev/dri, type: Directory}}
  - {name: opencl-vendors, hostPath: {path: /etc/OpenCL/vendors, type: DirectoryOrCreate}}
# -- Mounts for the chosen containers. A container's own mount at that path wins.
volumeMounts:
  - {name: kfd, mountPath: /dev/kfd, readOnly: false}
  - {name: dri, mountPath: /dev/dri, readOnly: false}
  - {name: opencl-vendors, mountPath: /etc/OpenCL/vendors, readOnly: true}
# -- Entries for access host alone: the device plugin and DRA hand over the devices themselves.
hostAccessOnly: [kfd, dri, opencl-vendors]
# -- Resource for access devicePlugin. Partitions have other names, such as amd.com/cpx_nps4.
resourceName: amd.com/gpu
# -- DeviceClass for access dra.
deviceClassName: gpu.amd.com
# -- Any one of these marks a node as AMD's.
nodeLabels:
  # The AMD GPU Operator
  - {key: feature.node.kubernetes.io/amd-gpu, values: ["true"]}
  - {key: feature.node.kubernetes.io/amd-vgpu, values: ["true"]}
  # AMD's node labeller, with any value
  - {key: amd.com/gpu.family}
  # Node Feature Discovery
  - {key: feature.node.kubernetes.io/pci-1002.present, values: ["true"]}
  - {key: feature.node.kubernetes.io/pci-0300_1002.present, values: ["true"]}
  # Karpenter
  - {key: karpenter.k8s.aws/instance-gpu-manufacturer, values: [amd]}
# -- Added to the pods' own tolerations.
tolerations:
  - {key: amd.com/gpu, operator: Exists, effect: NoSchedule}
# -- Groups for the pods. A non-root container needs the id of the host's `render` group.
supplementalGroups: []
