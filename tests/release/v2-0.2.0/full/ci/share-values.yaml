gpu:
  perWorkload:
    server: {enabled: true, deviceModels: [], deviceShare: 10Gi, sharingMethod: hami, queueName: team}
