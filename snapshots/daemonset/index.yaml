# Recorded by chartgen snapshot. `chartgen snapshot SOURCE --show CASE` prints any case whole.
apiVersion: chartgen/v3
source: daemonset.yaml
groups: [nvidia, amd, intel, custom, gaudi, neuron, tpu, "nvidia+amd"]
defaults:
  - {access: auto}
  - {placement: auto}
  - {createRuntimeClass: "false"}
  - {cdiDevice: none}
  - {projectOpenclIcd: "true"}
  - {clusterPlatform: unset}
  - {extra: unset}
ownAxes: []
chartgenKnew:
  profiles: [amd, custom, gaudi, intel, neuron, nvidia, tpu]
  axes: [access, placement, createRuntimeClass, cdiDevice, projectOpenclIcd]
  platforms: [aks, eks, gke, gke-autopilot, gpu-operator, gpu-operator-nri, k3s, openshift, talos]
  groups: ["off", as-shipped, crds, files, options, detected]
  masks: [narrow]
  extras: [efa, gke-rdma, infiniband, mig, mig-single, time-slicing, mps, hami, kai, volcano, queue]
masked: []
