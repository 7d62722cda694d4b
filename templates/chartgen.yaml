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
[% if config.hide_values %]
# The chart prints or hashes all of .Values, so the GPU block is taken out of them while it is off.
hideValuesWhenOff: true
[% endif %]
# For `chartgen snapshot`.
snapshot:
  dir: snapshots
  values: []
  axes: {}
  exclude: []
  mask: []
