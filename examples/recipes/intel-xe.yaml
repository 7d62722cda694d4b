# An Intel GPU under the xe kernel driver.
gpu:
  vendor: intel
  intel:
    resourceName: gpu.intel.com/xe
