# Recorded by chartgen snapshot: what these cases change from the objects with GPU access off.
# A change applies to the cases that meet any line of its `when`.
cases:
  - access=auto|host|devicePlugin|dra, placement=auto, createRuntimeClass=false|true, cdiDevice=none, projectOpenclIcd=true, clusterPlatform=unset
  - access=auto, placement=auto, createRuntimeClass=false, cdiDevice=none, projectOpenclIcd=true, clusterPlatform=unset|aks|eks|gke|gke-autopilot|gpu-operator|gpu-operator-nri|k3s|openshift|talos
errors:
  access-unsupported:
    - access=devicePlugin|dra
  unknown-model:
    - access=auto|host
objects: {}
