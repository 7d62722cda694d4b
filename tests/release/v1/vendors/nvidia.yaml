# NVIDIA GPUs, through the NVIDIA container runtime, device plugin or DRA driver.

# -- RuntimeClass of the pods. Use "" where the default runtime serves GPUs (GKE, EKS).
runtimeClassName: nvidia
# -- Handler of the class, when createRuntimeClass is true. Empty means the class's name.
runtimeHandler: nvidia
# -- Variables for the chosen containers. A container's own variable of that name wins.
env:
  - {name: NVIDIA_VISIBLE_DEVICES, value: all}
  - {name: NVIDIA_DRIVER_CAPABILITIES, value: all}
# -- Entries for access host alone: beside a counted GPU, this one would expose all the others.
hostAccessOnly: [NVIDIA_VISIBLE_DEVICES]
# -- The file that lets OpenCL find the driver; older container toolkits do not inject it.
openclIcd:
  filename: nvidia.icd
  library: libnvidia-opencl.so.1
# -- Pod annotation that carries cdiDevice.
cdiAnnotation: cdi.k8s.io/gpu
# -- Resource for access devicePlugin. MIG and time slicing have other names.
resourceName: nvidia.com/gpu
# -- DeviceClass for access dra.
deviceClassName: gpu.nvidia.com
# -- Any one of these marks a node as NVIDIA's.
nodeLabels:
  # The GPU Operator, and EKS from 1.35
  - {key: nvidia.com/gpu.present, values: ["true"]}
  # Node Feature Discovery
  - {key: feature.node.kubernetes.io/pci-10de.present, values: ["true"]}
  - {key: feature.node.kubernetes.io/pci-0300_10de.present, values: ["true"]}
  - {key: feature.node.kubernetes.io/pci-0302_10de.present, values: ["true"]}
  # Karpenter and EKS Auto Mode
  - {key: karpenter.k8s.aws/instance-gpu-manufacturer, values: [nvidia]}
  - {key: eks.amazonaws.com/instance-gpu-manufacturer, values: [nvidia]}
  # GKE, with any value
  - {key: cloud.google.com/gke-accelerator}
  # AKS
  - {key: kubernetes.azure.com/accelerator, values: [nvidia]}
  - {key: karpenter.azure.com/sku-gpu-manufacturer, values: [nvidia]}
# -- Added to the pods' own tolerations.
tolerations:
  - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
