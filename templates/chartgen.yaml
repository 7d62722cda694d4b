# chartgen's settings for this chart. After a change, run `chartgen generate`.
apiVersion: chartgen/v1
# Where in the values the GPU settings are.
[[ entry("valuesKey", config.values_key) ]]
# The profiles in values.yaml. The first is the default vendor.
[[ entry("profiles", config.profiles | list) ]]
# Folders of your own profiles.
[[ entry("vendorsDirs", config.vendors_dirs | list) ]]
# The wrapped workload templates.
[[ entry("templates", config.templates | list) ]]
# For `chartgen snapshot`.
snapshot:
  dir: snapshots
  values: []
  axes: {}
  exclude: []
  mask: []
