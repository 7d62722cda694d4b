# Recorded by chartgen snapshot: each case's file, or its error code.
apiVersion: chartgen/v1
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
  custom/default: custom/default.yaml
  custom/access=dra:
    error: access-unsupported
  nvidia+amd/default:
    error: vendor-list
  nvidia+amd/access=dra:
    error: vendor-list
