# One share of a time-sliced GPU, where the device plugin has renameByDefault.
# A higher count gives no more compute, and may be refused.
gpu:
  nvidia:
    resourceName: nvidia.com/gpu.shared
