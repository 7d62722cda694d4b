# One MIG slice, where the device plugin's MIG strategy is `mixed`.
gpu:
  deviceShare: 1g.5gb
