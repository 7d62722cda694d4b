# chartgen's settings for this chart. After a change, run `chartgen generate`.
apiVersion: chartgen/v2
# Where in the values the GPU settings are.
valuesKey: gpu
# The vendors that users can choose. The first is the default.
profiles: [nvidia, amd, custom]
# The wrapped workload templates.
templates: [templates/agent.yaml, templates/server.yaml]
# The workloads that get GPU access, by template.
workloads:
  agent: {templates: [templates/agent.yaml], container: agent}
  server: {templates: [templates/server.yaml], container: server}
# The optional parts of the generated templates. Each that you remove makes them shorter.
features: [dra, deviceModels, deviceShares, fastNetworks, queues, sharedMemory, images, imageRules, resources, extraEntries, targets, advice, workloadChecks]
# Whether global.gpu is read, and whether the release's notes mention GPU access while it is off.
globalValues: true
noteWhenOff: false
snapshot:
  axes:
    gpu.placement: [auto]
    gpu.cdiDevice: [""]
    gpu.projectOpenclIcd: [true]
  cases:
    - {name: own-model, values: {gpu: {enabled: true, nvidia: {models: {l4: {product: [Our-L4]}}}}}}
