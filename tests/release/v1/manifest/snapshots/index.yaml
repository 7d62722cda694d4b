# Recorded by chartgen snapshot: each case's file, or its error code.
apiVersion: chartgen/v1
source: deployment.yaml
defaults:
  access: auto
  placement: auto
  createRuntimeClass: "false"
  cdiDevice: none
  projectOpenclIcd: "true"
masked: []
cases:
  off/default: off/default.yaml
  nvidia/default: nvidia/default.yaml
  nvidia/access=dra: nvidia/access=dra.yaml
  amd/default: amd/default.yaml
  amd/access=dra: amd/access=dra.yaml
  custom/default: off/default.yaml
  custom/access=dra:
    error: access-unsupported
  gaudi/default: gaudi/default.yaml
  gaudi/access=dra: gaudi/access=dra.yaml
  intel/default: intel/default.yaml
  intel/access=dra: intel/access=dra.yaml
  neuron/default: neuron/default.yaml
  neuron/access=dra: neuron/access=dra.yaml
