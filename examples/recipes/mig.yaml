# One MIG slice, where the device plugin's MIG strategy is `mixed`.
gpu:
  nvidia:
    resourceName: nvidia.com/mig-1g.5gb
