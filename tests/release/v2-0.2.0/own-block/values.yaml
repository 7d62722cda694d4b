gpu:
  enabled: false
  type: nvidia
  number: 1
  draEnabled: false
