apiVersion: chartgen/v1
snapshot:
  axes:
    gpu.access: [auto, dra]
    gpu.placement: [auto]
    gpu.createRuntimeClass: [false]
    gpu.cdiDevice: [""]
    gpu.projectOpenclIcd: [true]
