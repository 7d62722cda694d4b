gpu:
  enabled: true
  targets:
    - {match: Deployment/*, count: 2, deviceMemory: 40Gi}
