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
- templates/deployment.yaml
# For `chartgen snapshot`.
snapshot:
  dir: snapshots
  values: []
  axes: {}
  exclude: []
  mask: []
