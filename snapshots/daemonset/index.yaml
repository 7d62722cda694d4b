# Recorded by chartgen snapshot: each case's file, or its error code.
apiVersion: chartgen/v1
source: daemonset.yaml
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
  nvidia/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: nvidia/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/placement=gpuNodes,createRuntimeClass=true: nvidia/placement=gpuNodes,createRuntimeClass=true.yaml
  nvidia/placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: nvidia/placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: nvidia/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/placement=any: nvidia/placement=any.yaml
  nvidia/placement=any,projectOpenclIcd=false: nvidia/placement=any,projectOpenclIcd=false.yaml
  nvidia/placement=any,cdiDevice=nvidia.com_gpu_all: nvidia/placement=any,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/placement=any,createRuntimeClass=true: nvidia/placement=any,createRuntimeClass=true.yaml
  nvidia/placement=any,createRuntimeClass=true,projectOpenclIcd=false: nvidia/placement=any,createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: nvidia/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/access=host: nvidia/default.yaml
  nvidia/access=host,projectOpenclIcd=false: nvidia/projectOpenclIcd=false.yaml
  nvidia/access=host,cdiDevice=nvidia.com_gpu_all: nvidia/cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/access=host,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/access=host,createRuntimeClass=true: nvidia/createRuntimeClass=true.yaml
  nvidia/access=host,createRuntimeClass=true,projectOpenclIcd=false: nvidia/createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: nvidia/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/access=host,placement=gpuNodes: nvidia/placement=gpuNodes.yaml
  nvidia/access=host,placement=gpuNodes,projectOpenclIcd=false: nvidia/placement=gpuNodes,projectOpenclIcd=false.yaml
  nvidia/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: nvidia/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/access=host,placement=gpuNodes,createRuntimeClass=true: nvidia/placement=gpuNodes,createRuntimeClass=true.yaml
  nvidia/access=host,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: nvidia/placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: nvidia/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/access=host,placement=any: nvidia/placement=any.yaml
  nvidia/access=host,placement=any,projectOpenclIcd=false: nvidia/placement=any,projectOpenclIcd=false.yaml
  nvidia/access=host,placement=any,cdiDevice=nvidia.com_gpu_all: nvidia/placement=any,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/access=host,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/access=host,placement=any,createRuntimeClass=true: nvidia/placement=any,createRuntimeClass=true.yaml
  nvidia/access=host,placement=any,createRuntimeClass=true,projectOpenclIcd=false: nvidia/placement=any,createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: nvidia/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia/access=devicePlugin: nvidia/access=devicePlugin.yaml
  nvidia/access=devicePlugin,projectOpenclIcd=false: nvidia/access=devicePlugin,projectOpenclIcd=false.yaml
  nvidia/access=devicePlugin,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=devicePlugin,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia/access=devicePlugin,createRuntimeClass=true: nvidia/access=devicePlugin,createRuntimeClass=true.yaml
  nvidia/access=devicePlugin,createRuntimeClass=true,projectOpenclIcd=false: nvidia/access=devicePlugin,createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia/access=devicePlugin,placement=gpuNodes: nvidia/access=devicePlugin,placement=gpuNodes.yaml
  nvidia/access=devicePlugin,placement=gpuNodes,projectOpenclIcd=false: nvidia/access=devicePlugin,placement=gpuNodes,projectOpenclIcd=false.yaml
  nvidia/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true: nvidia/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true.yaml
  nvidia/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: nvidia/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia/access=devicePlugin,placement=any: nvidia/access=devicePlugin,placement=any.yaml
  nvidia/access=devicePlugin,placement=any,projectOpenclIcd=false: nvidia/access=devicePlugin,placement=any,projectOpenclIcd=false.yaml
  nvidia/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia/access=devicePlugin,placement=any,createRuntimeClass=true: nvidia/access=devicePlugin,placement=any,createRuntimeClass=true.yaml
  nvidia/access=devicePlugin,placement=any,createRuntimeClass=true,projectOpenclIcd=false: nvidia/access=devicePlugin,placement=any,createRuntimeClass=true,projectOpenclIcd=false.yaml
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
  nvidia/access=dra,placement=any: nvidia/access=dra,placement=any.yaml
  nvidia/access=dra,placement=any,projectOpenclIcd=false: nvidia/access=dra,placement=any,projectOpenclIcd=false.yaml
  nvidia/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia/access=dra,placement=any,createRuntimeClass=true: nvidia/access=dra,placement=any.yaml
  nvidia/access=dra,placement=any,createRuntimeClass=true,projectOpenclIcd=false: nvidia/access=dra,placement=any,projectOpenclIcd=false.yaml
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
  amd/placement=any: amd/placement=any.yaml
  amd/placement=any,projectOpenclIcd=false: amd/placement=any.yaml
  amd/placement=any,cdiDevice=nvidia.com_gpu_all: amd/placement=any.yaml
  amd/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/placement=any.yaml
  amd/placement=any,createRuntimeClass=true: amd/placement=any.yaml
  amd/placement=any,createRuntimeClass=true,projectOpenclIcd=false: amd/placement=any.yaml
  amd/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/placement=any.yaml
  amd/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/placement=any.yaml
  amd/access=host: amd/default.yaml
  amd/access=host,projectOpenclIcd=false: amd/default.yaml
  amd/access=host,cdiDevice=nvidia.com_gpu_all: amd/default.yaml
  amd/access=host,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/default.yaml
  amd/access=host,createRuntimeClass=true: amd/default.yaml
  amd/access=host,createRuntimeClass=true,projectOpenclIcd=false: amd/default.yaml
  amd/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/default.yaml
  amd/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/default.yaml
  amd/access=host,placement=gpuNodes: amd/placement=gpuNodes.yaml
  amd/access=host,placement=gpuNodes,projectOpenclIcd=false: amd/placement=gpuNodes.yaml
  amd/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: amd/placement=gpuNodes.yaml
  amd/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/placement=gpuNodes.yaml
  amd/access=host,placement=gpuNodes,createRuntimeClass=true: amd/placement=gpuNodes.yaml
  amd/access=host,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: amd/placement=gpuNodes.yaml
  amd/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/placement=gpuNodes.yaml
  amd/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/placement=gpuNodes.yaml
  amd/access=host,placement=any: amd/placement=any.yaml
  amd/access=host,placement=any,projectOpenclIcd=false: amd/placement=any.yaml
  amd/access=host,placement=any,cdiDevice=nvidia.com_gpu_all: amd/placement=any.yaml
  amd/access=host,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/placement=any.yaml
  amd/access=host,placement=any,createRuntimeClass=true: amd/placement=any.yaml
  amd/access=host,placement=any,createRuntimeClass=true,projectOpenclIcd=false: amd/placement=any.yaml
  amd/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/placement=any.yaml
  amd/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/placement=any.yaml
  amd/access=devicePlugin: amd/access=devicePlugin.yaml
  amd/access=devicePlugin,projectOpenclIcd=false: amd/access=devicePlugin.yaml
  amd/access=devicePlugin,cdiDevice=nvidia.com_gpu_all: amd/access=devicePlugin.yaml
  amd/access=devicePlugin,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=devicePlugin.yaml
  amd/access=devicePlugin,createRuntimeClass=true: amd/access=devicePlugin.yaml
  amd/access=devicePlugin,createRuntimeClass=true,projectOpenclIcd=false: amd/access=devicePlugin.yaml
  amd/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/access=devicePlugin.yaml
  amd/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=devicePlugin.yaml
  amd/access=devicePlugin,placement=gpuNodes: amd/access=devicePlugin,placement=gpuNodes.yaml
  amd/access=devicePlugin,placement=gpuNodes,projectOpenclIcd=false: amd/access=devicePlugin,placement=gpuNodes.yaml
  amd/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: amd/access=devicePlugin,placement=gpuNodes.yaml
  amd/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=devicePlugin,placement=gpuNodes.yaml
  amd/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true: amd/access=devicePlugin,placement=gpuNodes.yaml
  amd/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: amd/access=devicePlugin,placement=gpuNodes.yaml
  amd/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/access=devicePlugin,placement=gpuNodes.yaml
  amd/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=devicePlugin,placement=gpuNodes.yaml
  amd/access=devicePlugin,placement=any: amd/access=devicePlugin,placement=any.yaml
  amd/access=devicePlugin,placement=any,projectOpenclIcd=false: amd/access=devicePlugin,placement=any.yaml
  amd/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all: amd/access=devicePlugin,placement=any.yaml
  amd/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=devicePlugin,placement=any.yaml
  amd/access=devicePlugin,placement=any,createRuntimeClass=true: amd/access=devicePlugin,placement=any.yaml
  amd/access=devicePlugin,placement=any,createRuntimeClass=true,projectOpenclIcd=false: amd/access=devicePlugin,placement=any.yaml
  amd/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/access=devicePlugin,placement=any.yaml
  amd/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=devicePlugin,placement=any.yaml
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
  amd/access=dra,placement=any: amd/access=dra,placement=any.yaml
  amd/access=dra,placement=any,projectOpenclIcd=false: amd/access=dra,placement=any.yaml
  amd/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all: amd/access=dra,placement=any.yaml
  amd/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=dra,placement=any.yaml
  amd/access=dra,placement=any,createRuntimeClass=true: amd/access=dra,placement=any.yaml
  amd/access=dra,placement=any,createRuntimeClass=true,projectOpenclIcd=false: amd/access=dra,placement=any.yaml
  amd/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: amd/access=dra,placement=any.yaml
  amd/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: amd/access=dra,placement=any.yaml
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
  gaudi/placement=any: gaudi/placement=any.yaml
  gaudi/placement=any,projectOpenclIcd=false: gaudi/placement=any.yaml
  gaudi/placement=any,cdiDevice=nvidia.com_gpu_all: gaudi/placement=any.yaml
  gaudi/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/placement=any.yaml
  gaudi/placement=any,createRuntimeClass=true: gaudi/placement=any.yaml
  gaudi/placement=any,createRuntimeClass=true,projectOpenclIcd=false: gaudi/placement=any.yaml
  gaudi/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/placement=any.yaml
  gaudi/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/placement=any.yaml
  gaudi/access=host: gaudi/default.yaml
  gaudi/access=host,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/access=host,cdiDevice=nvidia.com_gpu_all: gaudi/default.yaml
  gaudi/access=host,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/access=host,createRuntimeClass=true: gaudi/default.yaml
  gaudi/access=host,createRuntimeClass=true,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/default.yaml
  gaudi/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/default.yaml
  gaudi/access=host,placement=gpuNodes: gaudi/placement=gpuNodes.yaml
  gaudi/access=host,placement=gpuNodes,projectOpenclIcd=false: gaudi/placement=gpuNodes.yaml
  gaudi/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: gaudi/placement=gpuNodes.yaml
  gaudi/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/placement=gpuNodes.yaml
  gaudi/access=host,placement=gpuNodes,createRuntimeClass=true: gaudi/placement=gpuNodes.yaml
  gaudi/access=host,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: gaudi/placement=gpuNodes.yaml
  gaudi/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/placement=gpuNodes.yaml
  gaudi/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/placement=gpuNodes.yaml
  gaudi/access=host,placement=any: gaudi/placement=any.yaml
  gaudi/access=host,placement=any,projectOpenclIcd=false: gaudi/placement=any.yaml
  gaudi/access=host,placement=any,cdiDevice=nvidia.com_gpu_all: gaudi/placement=any.yaml
  gaudi/access=host,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/placement=any.yaml
  gaudi/access=host,placement=any,createRuntimeClass=true: gaudi/placement=any.yaml
  gaudi/access=host,placement=any,createRuntimeClass=true,projectOpenclIcd=false: gaudi/placement=any.yaml
  gaudi/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/placement=any.yaml
  gaudi/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/placement=any.yaml
  gaudi/access=devicePlugin: gaudi/access=devicePlugin.yaml
  gaudi/access=devicePlugin,projectOpenclIcd=false: gaudi/access=devicePlugin.yaml
  gaudi/access=devicePlugin,cdiDevice=nvidia.com_gpu_all: gaudi/access=devicePlugin.yaml
  gaudi/access=devicePlugin,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=devicePlugin.yaml
  gaudi/access=devicePlugin,createRuntimeClass=true: gaudi/access=devicePlugin.yaml
  gaudi/access=devicePlugin,createRuntimeClass=true,projectOpenclIcd=false: gaudi/access=devicePlugin.yaml
  gaudi/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/access=devicePlugin.yaml
  gaudi/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=devicePlugin.yaml
  gaudi/access=devicePlugin,placement=gpuNodes: gaudi/access=devicePlugin,placement=gpuNodes.yaml
  gaudi/access=devicePlugin,placement=gpuNodes,projectOpenclIcd=false: gaudi/access=devicePlugin,placement=gpuNodes.yaml
  gaudi/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: gaudi/access=devicePlugin,placement=gpuNodes.yaml
  gaudi/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=devicePlugin,placement=gpuNodes.yaml
  gaudi/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true: gaudi/access=devicePlugin,placement=gpuNodes.yaml
  gaudi/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: gaudi/access=devicePlugin,placement=gpuNodes.yaml
  gaudi/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/access=devicePlugin,placement=gpuNodes.yaml
  gaudi/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=devicePlugin,placement=gpuNodes.yaml
  gaudi/access=devicePlugin,placement=any: gaudi/access=devicePlugin,placement=any.yaml
  gaudi/access=devicePlugin,placement=any,projectOpenclIcd=false: gaudi/access=devicePlugin,placement=any.yaml
  gaudi/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all: gaudi/access=devicePlugin,placement=any.yaml
  gaudi/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=devicePlugin,placement=any.yaml
  gaudi/access=devicePlugin,placement=any,createRuntimeClass=true: gaudi/access=devicePlugin,placement=any.yaml
  gaudi/access=devicePlugin,placement=any,createRuntimeClass=true,projectOpenclIcd=false: gaudi/access=devicePlugin,placement=any.yaml
  gaudi/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/access=devicePlugin,placement=any.yaml
  gaudi/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=devicePlugin,placement=any.yaml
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
  gaudi/access=dra,placement=any: gaudi/access=dra,placement=any.yaml
  gaudi/access=dra,placement=any,projectOpenclIcd=false: gaudi/access=dra,placement=any.yaml
  gaudi/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all: gaudi/access=dra,placement=any.yaml
  gaudi/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=dra,placement=any.yaml
  gaudi/access=dra,placement=any,createRuntimeClass=true: gaudi/access=dra,placement=any.yaml
  gaudi/access=dra,placement=any,createRuntimeClass=true,projectOpenclIcd=false: gaudi/access=dra,placement=any.yaml
  gaudi/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: gaudi/access=dra,placement=any.yaml
  gaudi/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: gaudi/access=dra,placement=any.yaml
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
  intel/placement=any: intel/placement=any.yaml
  intel/placement=any,projectOpenclIcd=false: intel/placement=any.yaml
  intel/placement=any,cdiDevice=nvidia.com_gpu_all: intel/placement=any.yaml
  intel/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/placement=any.yaml
  intel/placement=any,createRuntimeClass=true: intel/placement=any.yaml
  intel/placement=any,createRuntimeClass=true,projectOpenclIcd=false: intel/placement=any.yaml
  intel/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/placement=any.yaml
  intel/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/placement=any.yaml
  intel/access=host: intel/default.yaml
  intel/access=host,projectOpenclIcd=false: intel/default.yaml
  intel/access=host,cdiDevice=nvidia.com_gpu_all: intel/default.yaml
  intel/access=host,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/default.yaml
  intel/access=host,createRuntimeClass=true: intel/default.yaml
  intel/access=host,createRuntimeClass=true,projectOpenclIcd=false: intel/default.yaml
  intel/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/default.yaml
  intel/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/default.yaml
  intel/access=host,placement=gpuNodes: intel/placement=gpuNodes.yaml
  intel/access=host,placement=gpuNodes,projectOpenclIcd=false: intel/placement=gpuNodes.yaml
  intel/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: intel/placement=gpuNodes.yaml
  intel/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/placement=gpuNodes.yaml
  intel/access=host,placement=gpuNodes,createRuntimeClass=true: intel/placement=gpuNodes.yaml
  intel/access=host,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: intel/placement=gpuNodes.yaml
  intel/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/placement=gpuNodes.yaml
  intel/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/placement=gpuNodes.yaml
  intel/access=host,placement=any: intel/placement=any.yaml
  intel/access=host,placement=any,projectOpenclIcd=false: intel/placement=any.yaml
  intel/access=host,placement=any,cdiDevice=nvidia.com_gpu_all: intel/placement=any.yaml
  intel/access=host,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/placement=any.yaml
  intel/access=host,placement=any,createRuntimeClass=true: intel/placement=any.yaml
  intel/access=host,placement=any,createRuntimeClass=true,projectOpenclIcd=false: intel/placement=any.yaml
  intel/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/placement=any.yaml
  intel/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/placement=any.yaml
  intel/access=devicePlugin: intel/access=devicePlugin.yaml
  intel/access=devicePlugin,projectOpenclIcd=false: intel/access=devicePlugin.yaml
  intel/access=devicePlugin,cdiDevice=nvidia.com_gpu_all: intel/access=devicePlugin.yaml
  intel/access=devicePlugin,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=devicePlugin.yaml
  intel/access=devicePlugin,createRuntimeClass=true: intel/access=devicePlugin.yaml
  intel/access=devicePlugin,createRuntimeClass=true,projectOpenclIcd=false: intel/access=devicePlugin.yaml
  intel/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/access=devicePlugin.yaml
  intel/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=devicePlugin.yaml
  intel/access=devicePlugin,placement=gpuNodes: intel/access=devicePlugin,placement=gpuNodes.yaml
  intel/access=devicePlugin,placement=gpuNodes,projectOpenclIcd=false: intel/access=devicePlugin,placement=gpuNodes.yaml
  intel/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: intel/access=devicePlugin,placement=gpuNodes.yaml
  intel/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=devicePlugin,placement=gpuNodes.yaml
  intel/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true: intel/access=devicePlugin,placement=gpuNodes.yaml
  intel/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: intel/access=devicePlugin,placement=gpuNodes.yaml
  intel/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/access=devicePlugin,placement=gpuNodes.yaml
  intel/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=devicePlugin,placement=gpuNodes.yaml
  intel/access=devicePlugin,placement=any: intel/access=devicePlugin,placement=any.yaml
  intel/access=devicePlugin,placement=any,projectOpenclIcd=false: intel/access=devicePlugin,placement=any.yaml
  intel/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all: intel/access=devicePlugin,placement=any.yaml
  intel/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=devicePlugin,placement=any.yaml
  intel/access=devicePlugin,placement=any,createRuntimeClass=true: intel/access=devicePlugin,placement=any.yaml
  intel/access=devicePlugin,placement=any,createRuntimeClass=true,projectOpenclIcd=false: intel/access=devicePlugin,placement=any.yaml
  intel/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/access=devicePlugin,placement=any.yaml
  intel/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=devicePlugin,placement=any.yaml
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
  intel/access=dra,placement=any: intel/access=dra,placement=any.yaml
  intel/access=dra,placement=any,projectOpenclIcd=false: intel/access=dra,placement=any.yaml
  intel/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all: intel/access=dra,placement=any.yaml
  intel/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=dra,placement=any.yaml
  intel/access=dra,placement=any,createRuntimeClass=true: intel/access=dra,placement=any.yaml
  intel/access=dra,placement=any,createRuntimeClass=true,projectOpenclIcd=false: intel/access=dra,placement=any.yaml
  intel/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: intel/access=dra,placement=any.yaml
  intel/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: intel/access=dra,placement=any.yaml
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
  neuron/placement=any: neuron/placement=any.yaml
  neuron/placement=any,projectOpenclIcd=false: neuron/placement=any.yaml
  neuron/placement=any,cdiDevice=nvidia.com_gpu_all: neuron/placement=any.yaml
  neuron/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/placement=any.yaml
  neuron/placement=any,createRuntimeClass=true: neuron/placement=any.yaml
  neuron/placement=any,createRuntimeClass=true,projectOpenclIcd=false: neuron/placement=any.yaml
  neuron/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/placement=any.yaml
  neuron/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/placement=any.yaml
  neuron/access=host: neuron/default.yaml
  neuron/access=host,projectOpenclIcd=false: neuron/default.yaml
  neuron/access=host,cdiDevice=nvidia.com_gpu_all: neuron/default.yaml
  neuron/access=host,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/default.yaml
  neuron/access=host,createRuntimeClass=true: neuron/default.yaml
  neuron/access=host,createRuntimeClass=true,projectOpenclIcd=false: neuron/default.yaml
  neuron/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/default.yaml
  neuron/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/default.yaml
  neuron/access=host,placement=gpuNodes: neuron/placement=gpuNodes.yaml
  neuron/access=host,placement=gpuNodes,projectOpenclIcd=false: neuron/placement=gpuNodes.yaml
  neuron/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: neuron/placement=gpuNodes.yaml
  neuron/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/placement=gpuNodes.yaml
  neuron/access=host,placement=gpuNodes,createRuntimeClass=true: neuron/placement=gpuNodes.yaml
  neuron/access=host,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: neuron/placement=gpuNodes.yaml
  neuron/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/placement=gpuNodes.yaml
  neuron/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/placement=gpuNodes.yaml
  neuron/access=host,placement=any: neuron/placement=any.yaml
  neuron/access=host,placement=any,projectOpenclIcd=false: neuron/placement=any.yaml
  neuron/access=host,placement=any,cdiDevice=nvidia.com_gpu_all: neuron/placement=any.yaml
  neuron/access=host,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/placement=any.yaml
  neuron/access=host,placement=any,createRuntimeClass=true: neuron/placement=any.yaml
  neuron/access=host,placement=any,createRuntimeClass=true,projectOpenclIcd=false: neuron/placement=any.yaml
  neuron/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/placement=any.yaml
  neuron/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/placement=any.yaml
  neuron/access=devicePlugin: neuron/access=devicePlugin.yaml
  neuron/access=devicePlugin,projectOpenclIcd=false: neuron/access=devicePlugin.yaml
  neuron/access=devicePlugin,cdiDevice=nvidia.com_gpu_all: neuron/access=devicePlugin.yaml
  neuron/access=devicePlugin,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=devicePlugin.yaml
  neuron/access=devicePlugin,createRuntimeClass=true: neuron/access=devicePlugin.yaml
  neuron/access=devicePlugin,createRuntimeClass=true,projectOpenclIcd=false: neuron/access=devicePlugin.yaml
  neuron/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/access=devicePlugin.yaml
  neuron/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=devicePlugin.yaml
  neuron/access=devicePlugin,placement=gpuNodes: neuron/access=devicePlugin,placement=gpuNodes.yaml
  neuron/access=devicePlugin,placement=gpuNodes,projectOpenclIcd=false: neuron/access=devicePlugin,placement=gpuNodes.yaml
  neuron/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: neuron/access=devicePlugin,placement=gpuNodes.yaml
  neuron/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=devicePlugin,placement=gpuNodes.yaml
  neuron/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true: neuron/access=devicePlugin,placement=gpuNodes.yaml
  neuron/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: neuron/access=devicePlugin,placement=gpuNodes.yaml
  neuron/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/access=devicePlugin,placement=gpuNodes.yaml
  neuron/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=devicePlugin,placement=gpuNodes.yaml
  neuron/access=devicePlugin,placement=any: neuron/access=devicePlugin,placement=any.yaml
  neuron/access=devicePlugin,placement=any,projectOpenclIcd=false: neuron/access=devicePlugin,placement=any.yaml
  neuron/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all: neuron/access=devicePlugin,placement=any.yaml
  neuron/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=devicePlugin,placement=any.yaml
  neuron/access=devicePlugin,placement=any,createRuntimeClass=true: neuron/access=devicePlugin,placement=any.yaml
  neuron/access=devicePlugin,placement=any,createRuntimeClass=true,projectOpenclIcd=false: neuron/access=devicePlugin,placement=any.yaml
  neuron/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/access=devicePlugin,placement=any.yaml
  neuron/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=devicePlugin,placement=any.yaml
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
  neuron/access=dra,placement=any: neuron/access=dra,placement=any.yaml
  neuron/access=dra,placement=any,projectOpenclIcd=false: neuron/access=dra,placement=any.yaml
  neuron/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all: neuron/access=dra,placement=any.yaml
  neuron/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=dra,placement=any.yaml
  neuron/access=dra,placement=any,createRuntimeClass=true: neuron/access=dra,placement=any.yaml
  neuron/access=dra,placement=any,createRuntimeClass=true,projectOpenclIcd=false: neuron/access=dra,placement=any.yaml
  neuron/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: neuron/access=dra,placement=any.yaml
  neuron/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: neuron/access=dra,placement=any.yaml
  tpu/default:
    error: no-host-access
  tpu/projectOpenclIcd=false:
    error: no-host-access
  tpu/cdiDevice=nvidia.com_gpu_all:
    error: no-host-access
  tpu/cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: no-host-access
  tpu/createRuntimeClass=true:
    error: no-host-access
  tpu/createRuntimeClass=true,projectOpenclIcd=false:
    error: no-host-access
  tpu/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: no-host-access
  tpu/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: no-host-access
  tpu/placement=gpuNodes:
    error: no-host-access
  tpu/placement=gpuNodes,projectOpenclIcd=false:
    error: no-host-access
  tpu/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all:
    error: no-host-access
  tpu/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: no-host-access
  tpu/placement=gpuNodes,createRuntimeClass=true:
    error: no-host-access
  tpu/placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false:
    error: no-host-access
  tpu/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: no-host-access
  tpu/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: no-host-access
  tpu/placement=any:
    error: no-host-access
  tpu/placement=any,projectOpenclIcd=false:
    error: no-host-access
  tpu/placement=any,cdiDevice=nvidia.com_gpu_all:
    error: no-host-access
  tpu/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: no-host-access
  tpu/placement=any,createRuntimeClass=true:
    error: no-host-access
  tpu/placement=any,createRuntimeClass=true,projectOpenclIcd=false:
    error: no-host-access
  tpu/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: no-host-access
  tpu/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: no-host-access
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
  tpu/access=devicePlugin: tpu/access=devicePlugin.yaml
  tpu/access=devicePlugin,projectOpenclIcd=false: tpu/access=devicePlugin.yaml
  tpu/access=devicePlugin,cdiDevice=nvidia.com_gpu_all: tpu/access=devicePlugin.yaml
  tpu/access=devicePlugin,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/access=devicePlugin.yaml
  tpu/access=devicePlugin,createRuntimeClass=true: tpu/access=devicePlugin.yaml
  tpu/access=devicePlugin,createRuntimeClass=true,projectOpenclIcd=false: tpu/access=devicePlugin.yaml
  tpu/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: tpu/access=devicePlugin.yaml
  tpu/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/access=devicePlugin.yaml
  tpu/access=devicePlugin,placement=gpuNodes: tpu/access=devicePlugin,placement=gpuNodes.yaml
  tpu/access=devicePlugin,placement=gpuNodes,projectOpenclIcd=false: tpu/access=devicePlugin,placement=gpuNodes.yaml
  tpu/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: tpu/access=devicePlugin,placement=gpuNodes.yaml
  tpu/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/access=devicePlugin,placement=gpuNodes.yaml
  tpu/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true: tpu/access=devicePlugin,placement=gpuNodes.yaml
  tpu/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: tpu/access=devicePlugin,placement=gpuNodes.yaml
  tpu/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: tpu/access=devicePlugin,placement=gpuNodes.yaml
  tpu/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/access=devicePlugin,placement=gpuNodes.yaml
  tpu/access=devicePlugin,placement=any: tpu/access=devicePlugin,placement=any.yaml
  tpu/access=devicePlugin,placement=any,projectOpenclIcd=false: tpu/access=devicePlugin,placement=any.yaml
  tpu/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all: tpu/access=devicePlugin,placement=any.yaml
  tpu/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/access=devicePlugin,placement=any.yaml
  tpu/access=devicePlugin,placement=any,createRuntimeClass=true: tpu/access=devicePlugin,placement=any.yaml
  tpu/access=devicePlugin,placement=any,createRuntimeClass=true,projectOpenclIcd=false: tpu/access=devicePlugin,placement=any.yaml
  tpu/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: tpu/access=devicePlugin,placement=any.yaml
  tpu/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: tpu/access=devicePlugin,placement=any.yaml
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
  nvidia+amd/default: nvidia+amd/default.yaml
  nvidia+amd/projectOpenclIcd=false: nvidia+amd/projectOpenclIcd=false.yaml
  nvidia+amd/cdiDevice=nvidia.com_gpu_all: nvidia+amd/cdiDevice=nvidia.com_gpu_all.yaml
  nvidia+amd/cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia+amd/cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia+amd/createRuntimeClass=true: nvidia+amd/createRuntimeClass=true.yaml
  nvidia+amd/createRuntimeClass=true,projectOpenclIcd=false: nvidia+amd/createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia+amd/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: nvidia+amd/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia+amd/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia+amd/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia+amd/placement=gpuNodes: nvidia+amd/placement=gpuNodes.yaml
  nvidia+amd/placement=gpuNodes,projectOpenclIcd=false: nvidia+amd/placement=gpuNodes,projectOpenclIcd=false.yaml
  nvidia+amd/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: nvidia+amd/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia+amd/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia+amd/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia+amd/placement=gpuNodes,createRuntimeClass=true: nvidia+amd/placement=gpuNodes,createRuntimeClass=true.yaml
  nvidia+amd/placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: nvidia+amd/placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia+amd/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: nvidia+amd/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia+amd/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia+amd/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia+amd/placement=any:
    error: vendor-list
  nvidia+amd/placement=any,projectOpenclIcd=false:
    error: vendor-list
  nvidia+amd/placement=any,cdiDevice=nvidia.com_gpu_all:
    error: vendor-list
  nvidia+amd/placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: vendor-list
  nvidia+amd/placement=any,createRuntimeClass=true:
    error: vendor-list
  nvidia+amd/placement=any,createRuntimeClass=true,projectOpenclIcd=false:
    error: vendor-list
  nvidia+amd/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: vendor-list
  nvidia+amd/placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: vendor-list
  nvidia+amd/access=host: nvidia+amd/default.yaml
  nvidia+amd/access=host,projectOpenclIcd=false: nvidia+amd/projectOpenclIcd=false.yaml
  nvidia+amd/access=host,cdiDevice=nvidia.com_gpu_all: nvidia+amd/cdiDevice=nvidia.com_gpu_all.yaml
  nvidia+amd/access=host,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia+amd/cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia+amd/access=host,createRuntimeClass=true: nvidia+amd/createRuntimeClass=true.yaml
  nvidia+amd/access=host,createRuntimeClass=true,projectOpenclIcd=false: nvidia+amd/createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia+amd/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: nvidia+amd/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia+amd/access=host,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia+amd/createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia+amd/access=host,placement=gpuNodes: nvidia+amd/placement=gpuNodes.yaml
  nvidia+amd/access=host,placement=gpuNodes,projectOpenclIcd=false: nvidia+amd/placement=gpuNodes,projectOpenclIcd=false.yaml
  nvidia+amd/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all: nvidia+amd/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia+amd/access=host,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia+amd/placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia+amd/access=host,placement=gpuNodes,createRuntimeClass=true: nvidia+amd/placement=gpuNodes,createRuntimeClass=true.yaml
  nvidia+amd/access=host,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: nvidia+amd/placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia+amd/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all: nvidia+amd/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all.yaml
  nvidia+amd/access=host,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false: nvidia+amd/placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false.yaml
  nvidia+amd/access=host,placement=any:
    error: vendor-list
  nvidia+amd/access=host,placement=any,projectOpenclIcd=false:
    error: vendor-list
  nvidia+amd/access=host,placement=any,cdiDevice=nvidia.com_gpu_all:
    error: vendor-list
  nvidia+amd/access=host,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: vendor-list
  nvidia+amd/access=host,placement=any,createRuntimeClass=true:
    error: vendor-list
  nvidia+amd/access=host,placement=any,createRuntimeClass=true,projectOpenclIcd=false:
    error: vendor-list
  nvidia+amd/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: vendor-list
  nvidia+amd/access=host,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: vendor-list
  nvidia+amd/access=devicePlugin: nvidia+amd/access=devicePlugin.yaml
  nvidia+amd/access=devicePlugin,projectOpenclIcd=false: nvidia+amd/access=devicePlugin,projectOpenclIcd=false.yaml
  nvidia+amd/access=devicePlugin,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia+amd/access=devicePlugin,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia+amd/access=devicePlugin,createRuntimeClass=true: nvidia+amd/access=devicePlugin,createRuntimeClass=true.yaml
  nvidia+amd/access=devicePlugin,createRuntimeClass=true,projectOpenclIcd=false: nvidia+amd/access=devicePlugin,createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia+amd/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia+amd/access=devicePlugin,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia+amd/access=devicePlugin,placement=gpuNodes: nvidia+amd/access=devicePlugin,placement=gpuNodes.yaml
  nvidia+amd/access=devicePlugin,placement=gpuNodes,projectOpenclIcd=false: nvidia+amd/access=devicePlugin,placement=gpuNodes,projectOpenclIcd=false.yaml
  nvidia+amd/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia+amd/access=devicePlugin,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia+amd/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true: nvidia+amd/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true.yaml
  nvidia+amd/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: nvidia+amd/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false.yaml
  nvidia+amd/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia+amd/access=devicePlugin,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia+amd/access=devicePlugin,placement=any:
    error: vendor-list
  nvidia+amd/access=devicePlugin,placement=any,projectOpenclIcd=false:
    error: vendor-list
  nvidia+amd/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia+amd/access=devicePlugin,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia+amd/access=devicePlugin,placement=any,createRuntimeClass=true:
    error: vendor-list
  nvidia+amd/access=devicePlugin,placement=any,createRuntimeClass=true,projectOpenclIcd=false:
    error: vendor-list
  nvidia+amd/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia+amd/access=devicePlugin,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia+amd/access=dra: nvidia+amd/access=dra.yaml
  nvidia+amd/access=dra,projectOpenclIcd=false: nvidia+amd/access=dra,projectOpenclIcd=false.yaml
  nvidia+amd/access=dra,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia+amd/access=dra,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia+amd/access=dra,createRuntimeClass=true: nvidia+amd/access=dra.yaml
  nvidia+amd/access=dra,createRuntimeClass=true,projectOpenclIcd=false: nvidia+amd/access=dra,projectOpenclIcd=false.yaml
  nvidia+amd/access=dra,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia+amd/access=dra,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia+amd/access=dra,placement=gpuNodes: nvidia+amd/access=dra,placement=gpuNodes.yaml
  nvidia+amd/access=dra,placement=gpuNodes,projectOpenclIcd=false: nvidia+amd/access=dra,placement=gpuNodes,projectOpenclIcd=false.yaml
  nvidia+amd/access=dra,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia+amd/access=dra,placement=gpuNodes,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia+amd/access=dra,placement=gpuNodes,createRuntimeClass=true: nvidia+amd/access=dra,placement=gpuNodes.yaml
  nvidia+amd/access=dra,placement=gpuNodes,createRuntimeClass=true,projectOpenclIcd=false: nvidia+amd/access=dra,placement=gpuNodes,projectOpenclIcd=false.yaml
  nvidia+amd/access=dra,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia+amd/access=dra,placement=gpuNodes,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia+amd/access=dra,placement=any:
    error: vendor-list
  nvidia+amd/access=dra,placement=any,projectOpenclIcd=false:
    error: vendor-list
  nvidia+amd/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia+amd/access=dra,placement=any,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
  nvidia+amd/access=dra,placement=any,createRuntimeClass=true:
    error: vendor-list
  nvidia+amd/access=dra,placement=any,createRuntimeClass=true,projectOpenclIcd=false:
    error: vendor-list
  nvidia+amd/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all:
    error: cdi-needs-host
  nvidia+amd/access=dra,placement=any,createRuntimeClass=true,cdiDevice=nvidia.com_gpu_all,projectOpenclIcd=false:
    error: cdi-needs-host
