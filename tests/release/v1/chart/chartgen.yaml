# chartgen's settings for this chart. After a change, run `chartgen generate`.
apiVersion: chartgen/v1
# Where in the values the GPU settings are.
valuesKey: gpu
# The profiles in values.yaml. The first is the default vendor.
profiles:
- nvidia
- amd
- custom
# Folders of your own profiles.
vendorsDirs: []
# The wrapped workload templates.
templates:
- templates/agent.yaml
- templates/server.yaml
# For `chartgen snapshot`.
snapshot:
  dir: snapshots
  values: []
  # Few cases are enough for us.
  axes:
    gpu.access: [auto, dra]
    gpu.placement: [auto]
    gpu.createRuntimeClass: [false]
    gpu.cdiDevice: [""]
    gpu.projectOpenclIcd: [true]
  exclude: []
  mask: []
