# The image of both workloads.
image: example.com/app:1.2
later: true

gpu:
  # GPU access. The library chart's GPU.md has the other keys. `chartgen generate` keeps your edits here.
  # -- Give the workload GPU access.
  enabled: false
  # -- A profile's name, or for a DaemonSet a list of names.
  vendor: nvidia
  # -- One of aks, eks, gke, gke-autopilot, gpu-operator, gpu-operator-nri, k3s, openshift, talos; or auto.
  clusterPlatform: auto
  # -- devicePlugin or dra reserves whole GPUs, and host sees them all without reserving. auto means host for a DaemonSet, and otherwise devicePlugin.
  access: auto
  # Whole devices for each chosen container; 1 when unset.
  # count: 1
  # -- Where the pods run: on gpuNodes only, or on any node. With auto, a DaemonSet also keeps a pod without a GPU on the other nodes.
  placement: auto
