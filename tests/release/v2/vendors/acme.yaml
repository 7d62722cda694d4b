# An example of your own vendor.

# -- Resource for access devicePlugin.
resourceName: example.com/npu
# -- Any one of these marks a node as having the device.
nodeLabels:
  - {key: example.com/npu.present, values: ["true"]}
# -- Added to the pods' own tolerations.
tolerations:
  - {key: example.com/npu, operator: Exists, effect: NoSchedule}
# -- Variables for the chosen containers.
env:
  - {name: ACME_DEVICES, value: all}
hostAccessOnly: [ACME_DEVICES]
deviceClassName: npu.example.com
platforms:
  eks: {runtimeClassName: acme}
modelLabels:
  - {key: example.com/npu.model, spelling: product}
models:
  x1: {memory: 24, product: [Acme-X1]}
