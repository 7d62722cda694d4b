# What `fit` knows of each vendor of devices, by the name that the tables of machines give it.
# A profile belongs to the vendor whose `words` are in its resourceName, whatever its own name is.
#
#   words        a regular expression for the labels and resources that its software adds
#   resource     the resource that counts its devices
#   cores        a resource that counts cores, and how many each model has
#   shares       resources that another scheduler hands out, so that no Node lists them
#   withoutMig   models that cannot be cut into slices
#   passthrough  a node label, and its values that give the devices to virtual machines
#   driversOn    the clouds whose own Linux images have its driver
#   noOverlay    whether Karpenter refuses its resources in a NodeOverlay
#   eksLabel     the label that EKS's own image sets to "true", from Kubernetes 1.35
#   gke          its key in a ComputeClass's rule, the label for its model, and its machine families
nvidia:
  words: nvidia\.com/|10de
  resource: nvidia.com/gpu
  shares: [nvidia.com/gpumem, nvidia.com/gpumem-percentage, nvidia.com/gpucores]
  withoutMig: [k80, m60, v100, t4, t4g, a10, a10g, l4, l40s]
  passthrough: {key: nvidia.com/gpu.workload.config, values: [vm-passthrough, vm-vgpu]}
  driversOn: [aws, azure]
  eksLabel: nvidia.com/gpu.present
  gke: {key: gpu, label: gke-accelerator, families: '[ag]\d|n1$'}
amd:
  words: amd\.com/|amd-v?gpu|1002
  resource: amd.com/gpu
habana:
  words: habana\.ai/|1da3|/gaudi
  resource: habana.ai/gaudi
  noOverlay: true
aws:
  words: amazon\.com/neuron
  resource: aws.amazon.com/neuron
  cores:
    resource: aws.amazon.com/neuroncore
    ofModel: {inferentia: 4, inferentia2: 2, trainium: 2, trainium2: 8}
  driversOn: [aws]
  noOverlay: true
google:
  words: google\.com/(gke-)?tpu
  resource: google.com/tpu
  gke: {key: tpu, label: gke-tpu-accelerator, families: 'ct\d|tpu'}
intel:
  words: gpu\.intel\.com/|intel\.feature\.node\.kubernetes\.io/gpu
