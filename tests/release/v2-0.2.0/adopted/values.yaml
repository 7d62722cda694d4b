gpu:
  enabled: false
  type: nvidia
  number: 1
  draEnabled: false
  # GPU access. GPU.md has examples and the other keys. `chartgen generate` keeps your edits here.
  # -- One of aks, eks, gke, gke-autopilot, gpu-operator, gpu-operator-nri, k3s, openshift, talos; or auto.
  clusterPlatform: ""
  # -- devicePlugin or dra reserves whole GPUs, and host sees them all without reserving. auto means host for a DaemonSet, and otherwise devicePlugin.
  access: auto
  # -- Where the pods run: on gpuNodes only, or on any node. With auto, a DaemonSet also keeps a pod without a GPU on the other nodes.
  placement: auto
  # -- Create the profile's RuntimeClass. Leave it false where the cluster has one.
  createRuntimeClass: false
  # -- When the class to create is someone else's: fail or reuse.
  onRuntimeClassConflict: fail
  # -- Stop before running pods are given a RuntimeClass that the cluster lacks.
  verifyRuntimeClass: true
  # -- CDI device to ask for by pod annotation, such as nvidia.com/gpu=all.
  cdiDevice: ""
  # -- Mount the profile's OpenCL ICD file.
  projectOpenclIcd: false
  # -- Workloads to change, as {match: "Deployment/*-worker"}. Empty means the only one.
  targets: []
  nvidia:
    # -- RuntimeClass of the pods. clusterPlatform clears it where the nodes need none, as on EKS and GKE.
    runtimeClassName: ""
    # -- Variables for the chosen containers. A container's own variable of that name wins.
    env: []
    # -- The file that lets OpenCL find the driver; older container toolkits do not inject it.
    openclIcd:
      filename: nvidia.icd
      library: libnvidia-opencl.so.1
    # -- Added to the pods' own tolerations.
    tolerations: []
  amd:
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
  custom:
    # -- RuntimeClass of the pods.
    runtimeClassName: ""
    # -- Variables for the chosen containers.
    env: []
    # -- Volumes for the pods.
    volumes: []
    # -- Mounts for the chosen containers.
    volumeMounts: []
    # -- OpenCL ICD file to project, as {filename: acme.icd, library: libacme.so}.
    openclIcd: {}
