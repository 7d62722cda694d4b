# The image of both workloads.
image: example.com/app:1.2

gpu:
  # GPU access. Edit freely: `chartgen generate` keeps your changes and comments.

  # -- Give the workload GPU access.
  enabled: false

  # -- A profile's name, or for a DaemonSet a list of names.
  vendor: nvidia

  # -- host sees every GPU and consumes none; devicePlugin and dra allocate whole devices. auto is
  # host for a DaemonSet without a count, and devicePlugin for the rest.
  access: auto

  # Whole devices for each chosen container; 1 when unset.
  # count: 1

  # -- gpuNodes keeps pods on the vendor's nodes, and any adds no affinity. auto splits a
  # DaemonSet, so that nodes without a GPU keep a plain pod.
  placement: auto

  # -- Create the profile's RuntimeClass. Leave it false where the cluster has one.
  createRuntimeClass: false

  # -- When the class to create is someone else's: fail or reuse.
  onRuntimeClassConflict: reuse

  # -- Stop before a DaemonSet is given a class that the cluster lacks.
  verifyRuntimeClass: true

  # -- CDI device to ask for by pod annotation, such as nvidia.com/gpu=all.
  cdiDevice: ""

  # -- Mount the profile's OpenCL ICD file.
  projectOpenclIcd: true

  # -- Workloads to change, as {match: "Deployment/*-worker"}. Empty means the only one.
  targets:
  - match: DaemonSet/*-agent
  - match: Deployment/*-server

  nvidia:
    # NVIDIA GPUs, through the NVIDIA container runtime, device plugin or DRA driver.

    # -- RuntimeClass of the pods. Use "" where the default runtime serves GPUs (GKE, EKS).
    runtimeClassName: nvidia
    # -- Handler of the class, when createRuntimeClass is true. Empty means the class's name.
    runtimeHandler: nvidia
    # -- Variables for the chosen containers. A container's own variable of that name wins.
    env:
      - {name: NVIDIA_VISIBLE_DEVICES, value: all}
      - {name: NVIDIA_DRIVER_CAPABILITIES, value: compute}  # We draw nothing.
    # -- Entries for access host alone: beside a counted GPU, this one would expose all the others.
    hostAccessOnly: [NVIDIA_VISIBLE_DEVICES]
    # -- The file that lets OpenCL find the driver; older container toolkits do not inject it.
    openclIcd:
      filename: nvidia.icd
      library: libnvidia-opencl.so.1
    # -- Pod annotation that carries cdiDevice.
    cdiAnnotation: null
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
      # Our own pool.
      - {key: team, operator: Exists}

  amd:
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
    # Ask the platform team before you change this.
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
    # -- Groups for the pods. A non-root container needs the id of the host's `render` group.
    supplementalGroups: []

  custom:
    # Any other device: fill in what it needs. Every profile takes all of these keys.

    # -- RuntimeClass of the pods.
    runtimeClassName: ""
    # -- Handler of the class, when createRuntimeClass is true. Empty means the class's name.
    runtimeHandler: ""
    # -- Variables for the chosen containers.
    env: []
    # -- Volumes for the pods.
    volumes: []
    # -- Mounts for the chosen containers.
    volumeMounts: []
    # -- Names of the variables and volumes that apply to access host alone.
    hostAccessOnly: []
    # -- OpenCL ICD file to project, as {filename: acme.icd, library: libacme.so}.
    openclIcd: {}
    # -- Pod annotation that carries cdiDevice; {container} stands for each chosen container.
    cdiAnnotation: ""
    # -- Resource for access devicePlugin, such as example.com/gpu.
    resourceName: example.com/npu
    # -- DeviceClass for access dra.
    deviceClassName: ""
    # -- Labels, as {key, values}, of which any one marks a node as having the device.
    nodeLabels: []
    # -- Added to the pods' own tolerations.
    tolerations: []
    # -- Limits and requests that go with an allocated device, such as hugepages.
    resources: {}
    # -- Groups for the pods.
    supplementalGroups: []
    # -- Replaces the chosen containers' image.
    image: ""
    # -- Appended to the chosen containers' image tag, such as -rocm.
    imageTagSuffix: ""
later: true
