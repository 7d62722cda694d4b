# One share of a time-sliced GPU, where the device plugin has renameByDefault.
gpu:
  sharingMethod: time-slicing-renamed
