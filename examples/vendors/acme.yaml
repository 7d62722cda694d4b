# An example of your own vendor.

# -- Resource for access devicePlugin.
resourceName: example.com/npu
# -- Any one of these marks a node as having the device.
nodeLabels:
  - {key: example.com/npu.present, values: ["true"]}
# -- Added to the pods' own tolerations.
tolerations:
  - {key: example.com/npu, operator: Exists, effect: NoSchedule}
