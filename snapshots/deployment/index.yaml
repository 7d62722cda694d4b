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
  nvidia/projectOpenclIcd=false: nvidia/projectOpenclIcd=false.yaml
  nvidia/cdiDevice=nvidia.com_gpu_all: nvidia/cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/createRuntimeClass=true: nvidia/createRuntimeClass=true.yaml
  nvidia/createRuntimeClass=true,projectOpenclIcd=false: nvidia/createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: nvidia/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/placement=gpuNodes: nvidia/placement=gpuNodes.yaml
  nvidia/placement=gpuNodes,projectOpenclIcd=false: nvidia/placement=gpuNodes,projectOpenclIcd=false.yaml
  nvidia/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: nvidia/cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/placement=gpuNodes,createRuntimeClass=true: nvidia/placement=gpuNodes,createRuntimeClass=true.yaml
  nvidia/placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: nvidia/placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: nvidia/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/placement=any: nvidia/default.yaml
  nvidia/placement=any,projectOpenclIcd=false: nvidia/projectOpenclIcd=false.yaml
  nvidia/placement=any,cdiDevice=nvidia.com_gpu_all: nvidia/placement=any,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/placement=any,createRuntimeClass=true: nvidia/createRuntimeClass=true.yaml
  nvidia/placement=any,createRuntimeClass=true,projectOpenclIcd=false: nvidia/createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: nvidia/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/access=host: nvidia/access=host.yaml
  nvidia/access=host,projectOpenclIcd=false: nvidia/access=host,projectOpenclIcd=false.yaml
  nvidia/access=host,cdiDevice=nvidia.com_gpu_all: nvidia/cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/access=host,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/access=host,createRuntimeClass=true: nvidia/access=host,createRuntimeClass=true.yaml
  nvidia/access=host,createRuntimeClass=true,projectOpenclIcd=false: nvidia/access=host,createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: nvidia/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/access=host,placement=gpuNodes: nvidia/access=host.yaml
  nvidia/access=host,placement=gpuNodes,projectOpenclIcd=false: nvidia/access=host,projectOpenclIcd=false.yaml
  nvidia/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: nvidia/cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/access=host,placement=gpuNodes,createRuntimeClass=true: nvidia/access=host,createRuntimeClass=true.yaml
  nvidia/access=host,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: nvidia/access=host,createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: nvidia/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/access=host,placement=any: nvidia/access=host,placement=any.yaml
  nvidia/access=host,placement=any,projectOpenclIcd=false: nvidia/access=host,placement=any,projectOpenclIcd=false.yaml
  nvidia/access=host,placement=any,cdiDevice=nvidia.com_gpu_all: nvidia/placement=any,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/access=host,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/access=host,placement=any,createRuntimeClass=true: nvidia/access=host,placement=any,createRuntimeClass=true.yaml
  nvidia/access=host,placement=any,createRuntimeClass=true,projectOpenclIcd=false: nvidia/access=host,placement=any,createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: nvidia/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/access=devicePlugin: nvidia/default.yaml
  nvidia/access=devicePlugin,projectOpenclIcd=false: nvidia/projectOpenclIcd=false.yaml
  nvidia/access=devicePlugin,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=devicePlugin,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia/access=devicePlugin,createRuntimeClass=true: nvidia/createRuntimeClass=true.yaml
  nvidia/access=devicePlugin,createRuntimeClass=true,projectOpenclIcd=false: nvidia/createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia/access=devicePlugin,placement=gpuNodes: nvidia/placement=gpuNodes.yaml
  nvidia/access=devicePlugin,placement=gpuNodes,projectOpenclIcd=false: nvidia/placement=gpuNodes,projectOpenclIcd=false.yaml
  nvidia/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true: nvidia/placement=gpuNodes,createRuntimeClass=true.yaml
  nvidia/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: nvidia/placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia/access=devicePlugin,placement=any: nvidia/default.yaml
  nvidia/access=devicePlugin,placement=any,projectOpenclIcd=false: nvidia/projectOpenclIcd=false.yaml
  nvidia/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia/access=devicePlugin,placement=any,createRuntimeClass=true: nvidia/createRuntimeClass=true.yaml
  nvidia/access=devicePlugin,placement=any,createRuntimeClass=true,projectOpenclIcd=false: nvidia/createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia/access=dra: nvidia/access=dra.yaml
  nvidia/access=dra,projectOpenclIcd=false: nvidia/access=dra,projectOpenclIcd=false.yaml
  nvidia/access=dra,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=dra,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia/access=dra,createRuntimeClass=true: nvidia/access=dra.yaml
  nvidia/access=dra,createRuntimeClass=true,projectOpenclIcd=false: nvidia/access=dra,projectOpenclIcd=false.yaml
  nvidia/access=dra,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=dra,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia/access=dra,placement=gpuNodes: nvidia/access=dra,placement=gpuNodes.yaml
  nvidia/access=dra,placement=gpuNodes,projectOpenclIcd=false: nvidia/access=dra,placement=gpuNodes,projectOpenclIcd=false.yaml
  nvidia/access=dra,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=dra,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia/access=dra,placement=gpuNodes,createRuntimeClass=true: nvidia/access=dra,placement=gpuNodes.yaml
  nvidia/access=dra,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: nvidia/access=dra,placement=gpuNodes,projectOpenclIcd=false.yaml
  nvidia/access=dra,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=dra,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia/access=dra,placement=any: nvidia/access=dra.yaml
  nvidia/access=dra,placement=any,projectOpenclIcd=false: nvidia/access=dra,projectOpenclIcd=false.yaml
  nvidia/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia/access=dra,placement=any,createRuntimeClass=true: nvidia/access=dra.yaml
  nvidia/access=dra,placement=any,createRuntimeClass=true,projectOpenclIcd=false: nvidia/access=dra,projectOpenclIcd=false.yaml
  nvidia/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  amd/default: amd/default.yaml
  amd/projectOpenclIcd=false: amd/default.yaml
  amd/cdiDevice=nvidia.com_gpu_all: amd/default.yaml
  amd/cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/default.yaml
  amd/createRuntimeClass=true: amd/default.yaml
  amd/createRuntimeClass=true,projectOpenclIcd=false: amd/default.yaml
  amd/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/default.yaml
  amd/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/default.yaml
  amd/placement=gpuNodes: amd/placement=gpuNodes.yaml
  amd/placement=gpuNodes,projectOpenclIcd=false: amd/placement=gpuNodes.yaml
  amd/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: amd/placement=gpuNodes.yaml
  amd/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/placement=gpuNodes.yaml
  amd/placement=gpuNodes,createRuntimeClass=true: amd/placement=gpuNodes.yaml
  amd/placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: amd/placement=gpuNodes.yaml
  amd/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/placement=gpuNodes.yaml
  amd/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/placement=gpuNodes.yaml
  amd/placement=any: amd/default.yaml
  amd/placement=any,projectOpenclIcd=false: amd/default.yaml
  amd/placement=any,cdiDevice=nvidia.com_gpu_all: amd/default.yaml
  amd/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/default.yaml
  amd/placement=any,createRuntimeClass=true: amd/default.yaml
  amd/placement=any,createRuntimeClass=true,projectOpenclIcd=false: amd/default.yaml
  amd/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/default.yaml
  amd/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/default.yaml
  amd/access=host: amd/access=host.yaml
  amd/access=host,projectOpenclIcd=false: amd/access=host.yaml
  amd/access=host,cdiDevice=nvidia.com_gpu_all: amd/access=host.yaml
  amd/access=host,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=host.yaml
  amd/access=host,createRuntimeClass=true: amd/access=host.yaml
  amd/access=host,createRuntimeClass=true,projectOpenclIcd=false: amd/access=host.yaml
  amd/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/access=host.yaml
  amd/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=host.yaml
  amd/access=host,placement=gpuNodes: amd/access=host.yaml
  amd/access=host,placement=gpuNodes,projectOpenclIcd=false: amd/access=host.yaml
  amd/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: amd/access=host.yaml
  amd/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=host.yaml
  amd/access=host,placement=gpuNodes,createRuntimeClass=true: amd/access=host.yaml
  amd/access=host,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: amd/access=host.yaml
  amd/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/access=host.yaml
  amd/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=host.yaml
  amd/access=host,placement=any: amd/access=host,placement=any.yaml
  amd/access=host,placement=any,projectOpenclIcd=false: amd/access=host,placement=any.yaml
  amd/access=host,placement=any,cdiDevice=nvidia.com_gpu_all: amd/access=host,placement=any.yaml
  amd/access=host,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=host,placement=any.yaml
  amd/access=host,placement=any,createRuntimeClass=true: amd/access=host,placement=any.yaml
  amd/access=host,placement=any,createRuntimeClass=true,projectOpenclIcd=false: amd/access=host,placement=any.yaml
  amd/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/access=host,placement=any.yaml
  amd/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=host,placement=any.yaml
  amd/access=devicePlugin: amd/default.yaml
  amd/access=devicePlugin,projectOpenclIcd=false: amd/default.yaml
  amd/access=devicePlugin,cdiDevice=nvidia.com_gpu_all: amd/default.yaml
  amd/access=devicePlugin,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/default.yaml
  amd/access=devicePlugin,createRuntimeClass=true: amd/default.yaml
  amd/access=devicePlugin,createRuntimeClass=true,projectOpenclIcd=false: amd/default.yaml
  amd/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/default.yaml
  amd/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/default.yaml
  amd/access=devicePlugin,placement=gpuNodes: amd/placement=gpuNodes.yaml
  amd/access=devicePlugin,placement=gpuNodes,projectOpenclIcd=false: amd/placement=gpuNodes.yaml
  amd/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: amd/placement=gpuNodes.yaml
  amd/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/placement=gpuNodes.yaml
  amd/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true: amd/placement=gpuNodes.yaml
  amd/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: amd/placement=gpuNodes.yaml
  amd/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/placement=gpuNodes.yaml
  amd/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/placement=gpuNodes.yaml
  amd/access=devicePlugin,placement=any: amd/default.yaml
  amd/access=devicePlugin,placement=any,projectOpenclIcd=false: amd/default.yaml
  amd/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all: amd/default.yaml
  amd/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/default.yaml
  amd/access=devicePlugin,placement=any,createRuntimeClass=true: amd/default.yaml
  amd/access=devicePlugin,placement=any,createRuntimeClass=true,projectOpenclIcd=false: amd/default.yaml
  amd/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/default.yaml
  amd/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/default.yaml
  amd/access=dra: amd/access=dra.yaml
  amd/access=dra,projectOpenclIcd=false: amd/access=dra.yaml
  amd/access=dra,cdiDevice=nvidia.com_gpu_all: amd/access=dra.yaml
  amd/access=dra,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=dra.yaml
  amd/access=dra,createRuntimeClass=true: amd/access=dra.yaml
  amd/access=dra,createRuntimeClass=true,projectOpenclIcd=false: amd/access=dra.yaml
  amd/access=dra,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/access=dra.yaml
  amd/access=dra,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=dra.yaml
  amd/access=dra,placement=gpuNodes: amd/access=dra,placement=gpuNodes.yaml
  amd/access=dra,placement=gpuNodes,projectOpenclIcd=false: amd/access=dra,placement=gpuNodes.yaml
  amd/access=dra,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: amd/access=dra,placement=gpuNodes.yaml
  amd/access=dra,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=dra,placement=gpuNodes.yaml
  amd/access=dra,placement=gpuNodes,createRuntimeClass=true: amd/access=dra,placement=gpuNodes.yaml
  amd/access=dra,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: amd/access=dra,placement=gpuNodes.yaml
  amd/access=dra,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/access=dra,placement=gpuNodes.yaml
  amd/access=dra,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=dra,placement=gpuNodes.yaml
  amd/access=dra,placement=any: amd/access=dra.yaml
  amd/access=dra,placement=any,projectOpenclIcd=false: amd/access=dra.yaml
  amd/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all: amd/access=dra.yaml
  amd/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=dra.yaml
  amd/access=dra,placement=any,createRuntimeClass=true: amd/access=dra.yaml
  amd/access=dra,placement=any,createRuntimeClass=true,projectOpenclIcd=false: amd/access=dra.yaml
  amd/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/access=dra.yaml
  amd/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=dra.yaml
  custom/default: off/default.yaml
  custom/projectOpenclIcd=false: off/default.yaml
  custom/cdiDevice=nvidia.com_gpu_all: off/default.yaml
  custom/cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: off/default.yaml
  custom/createRuntimeClass=true: off/default.yaml
  custom/createRuntimeClass=true,projectOpenclIcd=false: off/default.yaml
  custom/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: off/default.yaml
  custom/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: off/default.yaml
  custom/placement=gpuNodes:
    error: no-node-labels
  custom/placement=gpuNodes,projectOpenclIcd=false:
    error: no-node-labels
  custom/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all:
    error: no-node-labels
  custom/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: no-node-labels
  custom/placement=gpuNodes,createRuntimeClass=true:
    error: no-node-labels
  custom/placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false:
    error: no-node-labels
  custom/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: no-node-labels
  custom/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: no-node-labels
  custom/placement=any: off/default.yaml
  custom/placement=any,projectOpenclIcd=false: off/default.yaml
  custom/placement=any,cdiDevice=nvidia.com_gpu_all: off/default.yaml
  custom/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: off/default.yaml
  custom/placement=any,createRuntimeClass=true: off/default.yaml
  custom/placement=any,createRuntimeClass=true,projectOpenclIcd=false: off/default.yaml
  custom/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: off/default.yaml
  custom/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: off/default.yaml
  custom/access=host: off/default.yaml
  custom/access=host,projectOpenclIcd=false: off/default.yaml
  custom/access=host,cdiDevice=nvidia.com_gpu_all: off/default.yaml
  custom/access=host,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: off/default.yaml
  custom/access=host,createRuntimeClass=true: off/default.yaml
  custom/access=host,createRuntimeClass=true,projectOpenclIcd=false: off/default.yaml
  custom/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: off/default.yaml
  custom/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: off/default.yaml
  custom/access=host,placement=gpuNodes:
    error: no-node-labels
  custom/access=host,placement=gpuNodes,projectOpenclIcd=false:
    error: no-node-labels
  custom/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all:
    error: no-node-labels
  custom/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: no-node-labels
  custom/access=host,placement=gpuNodes,createRuntimeClass=true:
    error: no-node-labels
  custom/access=host,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false:
    error: no-node-labels
  custom/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: no-node-labels
  custom/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: no-node-labels
  custom/access=host,placement=any: off/default.yaml
  custom/access=host,placement=any,projectOpenclIcd=false: off/default.yaml
  custom/access=host,placement=any,cdiDevice=nvidia.com_gpu_all: off/default.yaml
  custom/access=host,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: off/default.yaml
  custom/access=host,placement=any,createRuntimeClass=true: off/default.yaml
  custom/access=host,placement=any,createRuntimeClass=true,projectOpenclIcd=false: off/default.yaml
  custom/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: off/default.yaml
  custom/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: off/default.yaml
  custom/access=devicePlugin:
    error: access-unsupported
  custom/access=devicePlugin,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=devicePlugin,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  custom/access=devicePlugin,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=devicePlugin,createRuntimeClass=true:
    error: access-unsupported
  custom/access=devicePlugin,createRuntimeClass=true,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  custom/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=devicePlugin,placement=gpuNodes:
    error: access-unsupported
  custom/access=devicePlugin,placement=gpuNodes,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  custom/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true:
    error: access-unsupported
  custom/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  custom/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=devicePlugin,placement=any:
    error: access-unsupported
  custom/access=devicePlugin,placement=any,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  custom/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=devicePlugin,placement=any,createRuntimeClass=true:
    error: access-unsupported
  custom/access=devicePlugin,placement=any,createRuntimeClass=true,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  custom/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=dra:
    error: access-unsupported
  custom/access=dra,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=dra,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  custom/access=dra,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=dra,createRuntimeClass=true:
    error: access-unsupported
  custom/access=dra,createRuntimeClass=true,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=dra,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  custom/access=dra,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=dra,placement=gpuNodes:
    error: access-unsupported
  custom/access=dra,placement=gpuNodes,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=dra,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  custom/access=dra,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=dra,placement=gpuNodes,createRuntimeClass=true:
    error: access-unsupported
  custom/access=dra,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=dra,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  custom/access=dra,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=dra,placement=any:
    error: access-unsupported
  custom/access=dra,placement=any,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  custom/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=dra,placement=any,createRuntimeClass=true:
    error: access-unsupported
  custom/access=dra,placement=any,createRuntimeClass=true,projectOpenclIcd=false:
    error: access-unsupported
  custom/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  custom/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
  gaudi/default: gaudi/default.yaml
  gaudi/projectOpenclIcd=false: gaudi/default.yaml
  gaudi/cdiDevice=nvidia.com_gpu_all: gaudi/default.yaml
  gaudi/cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/createRuntimeClass=true: gaudi/default.yaml
  gaudi/createRuntimeClass=true,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/default.yaml
  gaudi/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/placement=gpuNodes: gaudi/placement=gpuNodes.yaml
  gaudi/placement=gpuNodes,projectOpenclIcd=false: gaudi/placement=gpuNodes.yaml
  gaudi/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: gaudi/placement=gpuNodes.yaml
  gaudi/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/placement=gpuNodes.yaml
  gaudi/placement=gpuNodes,createRuntimeClass=true: gaudi/placement=gpuNodes.yaml
  gaudi/placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: gaudi/placement=gpuNodes.yaml
  gaudi/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/placement=gpuNodes.yaml
  gaudi/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/placement=gpuNodes.yaml
  gaudi/placement=any: gaudi/default.yaml
  gaudi/placement=any,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/placement=any,cdiDevice=nvidia.com_gpu_all: gaudi/default.yaml
  gaudi/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/placement=any,createRuntimeClass=true: gaudi/default.yaml
  gaudi/placement=any,createRuntimeClass=true,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/default.yaml
  gaudi/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/access=host: gaudi/access=host.yaml
  gaudi/access=host,projectOpenclIcd=false: gaudi/access=host.yaml
  gaudi/access=host,cdiDevice=nvidia.com_gpu_all: gaudi/access=host.yaml
  gaudi/access=host,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=host.yaml
  gaudi/access=host,createRuntimeClass=true: gaudi/access=host.yaml
  gaudi/access=host,createRuntimeClass=true,projectOpenclIcd=false: gaudi/access=host.yaml
  gaudi/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/access=host.yaml
  gaudi/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=host.yaml
  gaudi/access=host,placement=gpuNodes: gaudi/access=host.yaml
  gaudi/access=host,placement=gpuNodes,projectOpenclIcd=false: gaudi/access=host.yaml
  gaudi/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: gaudi/access=host.yaml
  gaudi/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=host.yaml
  gaudi/access=host,placement=gpuNodes,createRuntimeClass=true: gaudi/access=host.yaml
  gaudi/access=host,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: gaudi/access=host.yaml
  gaudi/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/access=host.yaml
  gaudi/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=host.yaml
  gaudi/access=host,placement=any: gaudi/access=host,placement=any.yaml
  gaudi/access=host,placement=any,projectOpenclIcd=false: gaudi/access=host,placement=any.yaml
  gaudi/access=host,placement=any,cdiDevice=nvidia.com_gpu_all: gaudi/access=host,placement=any.yaml
  gaudi/access=host,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=host,placement=any.yaml
  gaudi/access=host,placement=any,createRuntimeClass=true: gaudi/access=host,placement=any.yaml
  gaudi/access=host,placement=any,createRuntimeClass=true,projectOpenclIcd=false: gaudi/access=host,placement=any.yaml
  gaudi/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/access=host,placement=any.yaml
  gaudi/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=host,placement=any.yaml
  gaudi/access=devicePlugin: gaudi/default.yaml
  gaudi/access=devicePlugin,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/access=devicePlugin,cdiDevice=nvidia.com_gpu_all: gaudi/default.yaml
  gaudi/access=devicePlugin,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/access=devicePlugin,createRuntimeClass=true: gaudi/default.yaml
  gaudi/access=devicePlugin,createRuntimeClass=true,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/default.yaml
  gaudi/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/access=devicePlugin,placement=gpuNodes: gaudi/placement=gpuNodes.yaml
  gaudi/access=devicePlugin,placement=gpuNodes,projectOpenclIcd=false: gaudi/placement=gpuNodes.yaml
  gaudi/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: gaudi/placement=gpuNodes.yaml
  gaudi/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/placement=gpuNodes.yaml
  gaudi/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true: gaudi/placement=gpuNodes.yaml
  gaudi/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: gaudi/placement=gpuNodes.yaml
  gaudi/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/placement=gpuNodes.yaml
  gaudi/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/placement=gpuNodes.yaml
  gaudi/access=devicePlugin,placement=any: gaudi/default.yaml
  gaudi/access=devicePlugin,placement=any,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all: gaudi/default.yaml
  gaudi/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/access=devicePlugin,placement=any,createRuntimeClass=true: gaudi/default.yaml
  gaudi/access=devicePlugin,placement=any,createRuntimeClass=true,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/default.yaml
  gaudi/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/access=dra: gaudi/access=dra.yaml
  gaudi/access=dra,projectOpenclIcd=false: gaudi/access=dra.yaml
  gaudi/access=dra,cdiDevice=nvidia.com_gpu_all: gaudi/access=dra.yaml
  gaudi/access=dra,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=dra.yaml
  gaudi/access=dra,createRuntimeClass=true: gaudi/access=dra.yaml
  gaudi/access=dra,createRuntimeClass=true,projectOpenclIcd=false: gaudi/access=dra.yaml
  gaudi/access=dra,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/access=dra.yaml
  gaudi/access=dra,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=dra.yaml
  gaudi/access=dra,placement=gpuNodes: gaudi/access=dra,placement=gpuNodes.yaml
  gaudi/access=dra,placement=gpuNodes,projectOpenclIcd=false: gaudi/access=dra,placement=gpuNodes.yaml
  gaudi/access=dra,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: gaudi/access=dra,placement=gpuNodes.yaml
  gaudi/access=dra,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=dra,placement=gpuNodes.yaml
  gaudi/access=dra,placement=gpuNodes,createRuntimeClass=true: gaudi/access=dra,placement=gpuNodes.yaml
  gaudi/access=dra,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: gaudi/access=dra,placement=gpuNodes.yaml
  gaudi/access=dra,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/access=dra,placement=gpuNodes.yaml
  gaudi/access=dra,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=dra,placement=gpuNodes.yaml
  gaudi/access=dra,placement=any: gaudi/access=dra.yaml
  gaudi/access=dra,placement=any,projectOpenclIcd=false: gaudi/access=dra.yaml
  gaudi/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all: gaudi/access=dra.yaml
  gaudi/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=dra.yaml
  gaudi/access=dra,placement=any,createRuntimeClass=true: gaudi/access=dra.yaml
  gaudi/access=dra,placement=any,createRuntimeClass=true,projectOpenclIcd=false: gaudi/access=dra.yaml
  gaudi/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/access=dra.yaml
  gaudi/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=dra.yaml
  intel/default: intel/default.yaml
  intel/projectOpenclIcd=false: intel/default.yaml
  intel/cdiDevice=nvidia.com_gpu_all: intel/default.yaml
  intel/cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/default.yaml
  intel/createRuntimeClass=true: intel/default.yaml
  intel/createRuntimeClass=true,projectOpenclIcd=false: intel/default.yaml
  intel/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/default.yaml
  intel/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/default.yaml
  intel/placement=gpuNodes: intel/placement=gpuNodes.yaml
  intel/placement=gpuNodes,projectOpenclIcd=false: intel/placement=gpuNodes.yaml
  intel/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: intel/placement=gpuNodes.yaml
  intel/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/placement=gpuNodes.yaml
  intel/placement=gpuNodes,createRuntimeClass=true: intel/placement=gpuNodes.yaml
  intel/placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: intel/placement=gpuNodes.yaml
  intel/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/placement=gpuNodes.yaml
  intel/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/placement=gpuNodes.yaml
  intel/placement=any: intel/default.yaml
  intel/placement=any,projectOpenclIcd=false: intel/default.yaml
  intel/placement=any,cdiDevice=nvidia.com_gpu_all: intel/default.yaml
  intel/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/default.yaml
  intel/placement=any,createRuntimeClass=true: intel/default.yaml
  intel/placement=any,createRuntimeClass=true,projectOpenclIcd=false: intel/default.yaml
  intel/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/default.yaml
  intel/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/default.yaml
  intel/access=host: intel/access=host.yaml
  intel/access=host,projectOpenclIcd=false: intel/access=host.yaml
  intel/access=host,cdiDevice=nvidia.com_gpu_all: intel/access=host.yaml
  intel/access=host,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=host.yaml
  intel/access=host,createRuntimeClass=true: intel/access=host.yaml
  intel/access=host,createRuntimeClass=true,projectOpenclIcd=false: intel/access=host.yaml
  intel/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/access=host.yaml
  intel/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=host.yaml
  intel/access=host,placement=gpuNodes: intel/access=host.yaml
  intel/access=host,placement=gpuNodes,projectOpenclIcd=false: intel/access=host.yaml
  intel/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: intel/access=host.yaml
  intel/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=host.yaml
  intel/access=host,placement=gpuNodes,createRuntimeClass=true: intel/access=host.yaml
  intel/access=host,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: intel/access=host.yaml
  intel/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/access=host.yaml
  intel/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=host.yaml
  intel/access=host,placement=any: intel/access=host,placement=any.yaml
  intel/access=host,placement=any,projectOpenclIcd=false: intel/access=host,placement=any.yaml
  intel/access=host,placement=any,cdiDevice=nvidia.com_gpu_all: intel/access=host,placement=any.yaml
  intel/access=host,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=host,placement=any.yaml
  intel/access=host,placement=any,createRuntimeClass=true: intel/access=host,placement=any.yaml
  intel/access=host,placement=any,createRuntimeClass=true,projectOpenclIcd=false: intel/access=host,placement=any.yaml
  intel/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/access=host,placement=any.yaml
  intel/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=host,placement=any.yaml
  intel/access=devicePlugin: intel/default.yaml
  intel/access=devicePlugin,projectOpenclIcd=false: intel/default.yaml
  intel/access=devicePlugin,cdiDevice=nvidia.com_gpu_all: intel/default.yaml
  intel/access=devicePlugin,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/default.yaml
  intel/access=devicePlugin,createRuntimeClass=true: intel/default.yaml
  intel/access=devicePlugin,createRuntimeClass=true,projectOpenclIcd=false: intel/default.yaml
  intel/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/default.yaml
  intel/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/default.yaml
  intel/access=devicePlugin,placement=gpuNodes: intel/placement=gpuNodes.yaml
  intel/access=devicePlugin,placement=gpuNodes,projectOpenclIcd=false: intel/placement=gpuNodes.yaml
  intel/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: intel/placement=gpuNodes.yaml
  intel/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/placement=gpuNodes.yaml
  intel/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true: intel/placement=gpuNodes.yaml
  intel/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: intel/placement=gpuNodes.yaml
  intel/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/placement=gpuNodes.yaml
  intel/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/placement=gpuNodes.yaml
  intel/access=devicePlugin,placement=any: intel/default.yaml
  intel/access=devicePlugin,placement=any,projectOpenclIcd=false: intel/default.yaml
  intel/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all: intel/default.yaml
  intel/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/default.yaml
  intel/access=devicePlugin,placement=any,createRuntimeClass=true: intel/default.yaml
  intel/access=devicePlugin,placement=any,createRuntimeClass=true,projectOpenclIcd=false: intel/default.yaml
  intel/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/default.yaml
  intel/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/default.yaml
  intel/access=dra: intel/access=dra.yaml
  intel/access=dra,projectOpenclIcd=false: intel/access=dra.yaml
  intel/access=dra,cdiDevice=nvidia.com_gpu_all: intel/access=dra.yaml
  intel/access=dra,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=dra.yaml
  intel/access=dra,createRuntimeClass=true: intel/access=dra.yaml
  intel/access=dra,createRuntimeClass=true,projectOpenclIcd=false: intel/access=dra.yaml
  intel/access=dra,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/access=dra.yaml
  intel/access=dra,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=dra.yaml
  intel/access=dra,placement=gpuNodes: intel/access=dra,placement=gpuNodes.yaml
  intel/access=dra,placement=gpuNodes,projectOpenclIcd=false: intel/access=dra,placement=gpuNodes.yaml
  intel/access=dra,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: intel/access=dra,placement=gpuNodes.yaml
  intel/access=dra,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=dra,placement=gpuNodes.yaml
  intel/access=dra,placement=gpuNodes,createRuntimeClass=true: intel/access=dra,placement=gpuNodes.yaml
  intel/access=dra,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: intel/access=dra,placement=gpuNodes.yaml
  intel/access=dra,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/access=dra,placement=gpuNodes.yaml
  intel/access=dra,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=dra,placement=gpuNodes.yaml
  intel/access=dra,placement=any: intel/access=dra.yaml
  intel/access=dra,placement=any,projectOpenclIcd=false: intel/access=dra.yaml
  intel/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all: intel/access=dra.yaml
  intel/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=dra.yaml
  intel/access=dra,placement=any,createRuntimeClass=true: intel/access=dra.yaml
  intel/access=dra,placement=any,createRuntimeClass=true,projectOpenclIcd=false: intel/access=dra.yaml
  intel/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/access=dra.yaml
  intel/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=dra.yaml
  neuron/default: neuron/default.yaml
  neuron/projectOpenclIcd=false: neuron/default.yaml
  neuron/cdiDevice=nvidia.com_gpu_all: neuron/default.yaml
  neuron/cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/default.yaml
  neuron/createRuntimeClass=true: neuron/default.yaml
  neuron/createRuntimeClass=true,projectOpenclIcd=false: neuron/default.yaml
  neuron/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/default.yaml
  neuron/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/default.yaml
  neuron/placement=gpuNodes: neuron/placement=gpuNodes.yaml
  neuron/placement=gpuNodes,projectOpenclIcd=false: neuron/placement=gpuNodes.yaml
  neuron/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: neuron/placement=gpuNodes.yaml
  neuron/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/placement=gpuNodes.yaml
  neuron/placement=gpuNodes,createRuntimeClass=true: neuron/placement=gpuNodes.yaml
  neuron/placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: neuron/placement=gpuNodes.yaml
  neuron/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/placement=gpuNodes.yaml
  neuron/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/placement=gpuNodes.yaml
  neuron/placement=any: neuron/default.yaml
  neuron/placement=any,projectOpenclIcd=false: neuron/default.yaml
  neuron/placement=any,cdiDevice=nvidia.com_gpu_all: neuron/default.yaml
  neuron/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/default.yaml
  neuron/placement=any,createRuntimeClass=true: neuron/default.yaml
  neuron/placement=any,createRuntimeClass=true,projectOpenclIcd=false: neuron/default.yaml
  neuron/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/default.yaml
  neuron/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/default.yaml
  neuron/access=host: neuron/access=host.yaml
  neuron/access=host,projectOpenclIcd=false: neuron/access=host.yaml
  neuron/access=host,cdiDevice=nvidia.com_gpu_all: neuron/access=host.yaml
  neuron/access=host,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=host.yaml
  neuron/access=host,createRuntimeClass=true: neuron/access=host.yaml
  neuron/access=host,createRuntimeClass=true,projectOpenclIcd=false: neuron/access=host.yaml
  neuron/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/access=host.yaml
  neuron/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=host.yaml
  neuron/access=host,placement=gpuNodes: neuron/access=host.yaml
  neuron/access=host,placement=gpuNodes,projectOpenclIcd=false: neuron/access=host.yaml
  neuron/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: neuron/access=host.yaml
  neuron/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=host.yaml
  neuron/access=host,placement=gpuNodes,createRuntimeClass=true: neuron/access=host.yaml
  neuron/access=host,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: neuron/access=host.yaml
  neuron/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/access=host.yaml
  neuron/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=host.yaml
  neuron/access=host,placement=any: neuron/access=host,placement=any.yaml
  neuron/access=host,placement=any,projectOpenclIcd=false: neuron/access=host,placement=any.yaml
  neuron/access=host,placement=any,cdiDevice=nvidia.com_gpu_all: neuron/access=host,placement=any.yaml
  neuron/access=host,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=host,placement=any.yaml
  neuron/access=host,placement=any,createRuntimeClass=true: neuron/access=host,placement=any.yaml
  neuron/access=host,placement=any,createRuntimeClass=true,projectOpenclIcd=false: neuron/access=host,placement=any.yaml
  neuron/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/access=host,placement=any.yaml
  neuron/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=host,placement=any.yaml
  neuron/access=devicePlugin: neuron/default.yaml
  neuron/access=devicePlugin,projectOpenclIcd=false: neuron/default.yaml
  neuron/access=devicePlugin,cdiDevice=nvidia.com_gpu_all: neuron/default.yaml
  neuron/access=devicePlugin,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/default.yaml
  neuron/access=devicePlugin,createRuntimeClass=true: neuron/default.yaml
  neuron/access=devicePlugin,createRuntimeClass=true,projectOpenclIcd=false: neuron/default.yaml
  neuron/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/default.yaml
  neuron/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/default.yaml
  neuron/access=devicePlugin,placement=gpuNodes: neuron/placement=gpuNodes.yaml
  neuron/access=devicePlugin,placement=gpuNodes,projectOpenclIcd=false: neuron/placement=gpuNodes.yaml
  neuron/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: neuron/placement=gpuNodes.yaml
  neuron/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/placement=gpuNodes.yaml
  neuron/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true: neuron/placement=gpuNodes.yaml
  neuron/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: neuron/placement=gpuNodes.yaml
  neuron/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/placement=gpuNodes.yaml
  neuron/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/placement=gpuNodes.yaml
  neuron/access=devicePlugin,placement=any: neuron/default.yaml
  neuron/access=devicePlugin,placement=any,projectOpenclIcd=false: neuron/default.yaml
  neuron/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all: neuron/default.yaml
  neuron/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/default.yaml
  neuron/access=devicePlugin,placement=any,createRuntimeClass=true: neuron/default.yaml
  neuron/access=devicePlugin,placement=any,createRuntimeClass=true,projectOpenclIcd=false: neuron/default.yaml
  neuron/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/default.yaml
  neuron/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/default.yaml
  neuron/access=dra: neuron/access=dra.yaml
  neuron/access=dra,projectOpenclIcd=false: neuron/access=dra.yaml
  neuron/access=dra,cdiDevice=nvidia.com_gpu_all: neuron/access=dra.yaml
  neuron/access=dra,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=dra.yaml
  neuron/access=dra,createRuntimeClass=true: neuron/access=dra.yaml
  neuron/access=dra,createRuntimeClass=true,projectOpenclIcd=false: neuron/access=dra.yaml
  neuron/access=dra,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/access=dra.yaml
  neuron/access=dra,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=dra.yaml
  neuron/access=dra,placement=gpuNodes: neuron/access=dra,placement=gpuNodes.yaml
  neuron/access=dra,placement=gpuNodes,projectOpenclIcd=false: neuron/access=dra,placement=gpuNodes.yaml
  neuron/access=dra,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: neuron/access=dra,placement=gpuNodes.yaml
  neuron/access=dra,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=dra,placement=gpuNodes.yaml
  neuron/access=dra,placement=gpuNodes,createRuntimeClass=true: neuron/access=dra,placement=gpuNodes.yaml
  neuron/access=dra,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: neuron/access=dra,placement=gpuNodes.yaml
  neuron/access=dra,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/access=dra,placement=gpuNodes.yaml
  neuron/access=dra,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=dra,placement=gpuNodes.yaml
  neuron/access=dra,placement=any: neuron/access=dra.yaml
  neuron/access=dra,placement=any,projectOpenclIcd=false: neuron/access=dra.yaml
  neuron/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all: neuron/access=dra.yaml
  neuron/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=dra.yaml
  neuron/access=dra,placement=any,createRuntimeClass=true: neuron/access=dra.yaml
  neuron/access=dra,placement=any,createRuntimeClass=true,projectOpenclIcd=false: neuron/access=dra.yaml
  neuron/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/access=dra.yaml
  neuron/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=dra.yaml
  tpu/default: tpu/default.yaml
  tpu/projectOpenclIcd=false: tpu/default.yaml
  tpu/cdiDevice=nvidia.com_gpu_all: tpu/default.yaml
  tpu/cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/default.yaml
  tpu/createRuntimeClass=true: tpu/default.yaml
  tpu/createRuntimeClass=true,projectOpenclIcd=false: tpu/default.yaml
  tpu/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: tpu/default.yaml
  tpu/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/default.yaml
  tpu/placement=gpuNodes: tpu/placement=gpuNodes.yaml
  tpu/placement=gpuNodes,projectOpenclIcd=false: tpu/placement=gpuNodes.yaml
  tpu/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: tpu/placement=gpuNodes.yaml
  tpu/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/placement=gpuNodes.yaml
  tpu/placement=gpuNodes,createRuntimeClass=true: tpu/placement=gpuNodes.yaml
  tpu/placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: tpu/placement=gpuNodes.yaml
  tpu/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: tpu/placement=gpuNodes.yaml
  tpu/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/placement=gpuNodes.yaml
  tpu/placement=any: tpu/default.yaml
  tpu/placement=any,projectOpenclIcd=false: tpu/default.yaml
  tpu/placement=any,cdiDevice=nvidia.com_gpu_all: tpu/default.yaml
  tpu/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/default.yaml
  tpu/placement=any,createRuntimeClass=true: tpu/default.yaml
  tpu/placement=any,createRuntimeClass=true,projectOpenclIcd=false: tpu/default.yaml
  tpu/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: tpu/default.yaml
  tpu/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/default.yaml
  tpu/access=host:
    error: no-host-access
  tpu/access=host,projectOpenclIcd=false:
    error: no-host-access
  tpu/access=host,cdiDevice=nvidia.com_gpu_all:
    error: no-host-access
  tpu/access=host,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: no-host-access
  tpu/access=host,createRuntimeClass=true:
    error: no-host-access
  tpu/access=host,createRuntimeClass=true,projectOpenclIcd=false:
    error: no-host-access
  tpu/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: no-host-access
  tpu/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: no-host-access
  tpu/access=host,placement=gpuNodes:
    error: no-host-access
  tpu/access=host,placement=gpuNodes,projectOpenclIcd=false:
    error: no-host-access
  tpu/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all:
    error: no-host-access
  tpu/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: no-host-access
  tpu/access=host,placement=gpuNodes,createRuntimeClass=true:
    error: no-host-access
  tpu/access=host,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false:
    error: no-host-access
  tpu/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: no-host-access
  tpu/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: no-host-access
  tpu/access=host,placement=any:
    error: no-host-access
  tpu/access=host,placement=any,projectOpenclIcd=false:
    error: no-host-access
  tpu/access=host,placement=any,cdiDevice=nvidia.com_gpu_all:
    error: no-host-access
  tpu/access=host,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: no-host-access
  tpu/access=host,placement=any,createRuntimeClass=true:
    error: no-host-access
  tpu/access=host,placement=any,createRuntimeClass=true,projectOpenclIcd=false:
    error: no-host-access
  tpu/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: no-host-access
  tpu/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: no-host-access
  tpu/access=devicePlugin: tpu/default.yaml
  tpu/access=devicePlugin,projectOpenclIcd=false: tpu/default.yaml
  tpu/access=devicePlugin,cdiDevice=nvidia.com_gpu_all: tpu/default.yaml
  tpu/access=devicePlugin,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/default.yaml
  tpu/access=devicePlugin,createRuntimeClass=true: tpu/default.yaml
  tpu/access=devicePlugin,createRuntimeClass=true,projectOpenclIcd=false: tpu/default.yaml
  tpu/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: tpu/default.yaml
  tpu/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/default.yaml
  tpu/access=devicePlugin,placement=gpuNodes: tpu/placement=gpuNodes.yaml
  tpu/access=devicePlugin,placement=gpuNodes,projectOpenclIcd=false: tpu/placement=gpuNodes.yaml
  tpu/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: tpu/placement=gpuNodes.yaml
  tpu/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/placement=gpuNodes.yaml
  tpu/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true: tpu/placement=gpuNodes.yaml
  tpu/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: tpu/placement=gpuNodes.yaml
  tpu/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: tpu/placement=gpuNodes.yaml
  tpu/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/placement=gpuNodes.yaml
  tpu/access=devicePlugin,placement=any: tpu/default.yaml
  tpu/access=devicePlugin,placement=any,projectOpenclIcd=false: tpu/default.yaml
  tpu/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all: tpu/default.yaml
  tpu/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/default.yaml
  tpu/access=devicePlugin,placement=any,createRuntimeClass=true: tpu/default.yaml
  tpu/access=devicePlugin,placement=any,createRuntimeClass=true,projectOpenclIcd=false: tpu/default.yaml
  tpu/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: tpu/default.yaml
  tpu/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/default.yaml
  tpu/access=dra:
    error: access-unsupported
  tpu/access=dra,projectOpenclIcd=false:
    error: access-unsupported
  tpu/access=dra,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  tpu/access=dra,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
  tpu/access=dra,createRuntimeClass=true:
    error: access-unsupported
  tpu/access=dra,createRuntimeClass=true,projectOpenclIcd=false:
    error: access-unsupported
  tpu/access=dra,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  tpu/access=dra,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
  tpu/access=dra,placement=gpuNodes:
    error: access-unsupported
  tpu/access=dra,placement=gpuNodes,projectOpenclIcd=false:
    error: access-unsupported
  tpu/access=dra,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  tpu/access=dra,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
  tpu/access=dra,placement=gpuNodes,createRuntimeClass=true:
    error: access-unsupported
  tpu/access=dra,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false:
    error: access-unsupported
  tpu/access=dra,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  tpu/access=dra,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
  tpu/access=dra,placement=any:
    error: access-unsupported
  tpu/access=dra,placement=any,projectOpenclIcd=false:
    error: access-unsupported
  tpu/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  tpu/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
  tpu/access=dra,placement=any,createRuntimeClass=true:
    error: access-unsupported
  tpu/access=dra,placement=any,createRuntimeClass=true,projectOpenclIcd=false:
    error: access-unsupported
  tpu/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: access-unsupported
  tpu/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: access-unsupported
