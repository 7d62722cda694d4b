# chartgen's settings for this chart. After a change, run `chartgen generate`.
apiVersion: chartgen/v2
# Where in the values the GPU settings are.
valuesKey: gpu
# The vendors that users can choose. The first is the default.
profiles: [nvidia, amd, custom]
# The wrapped workload templates.
templates: [templates/deployment.yaml]
# The workloads that get GPU access, by template.
workloads:
  inference: {templates: [templates/deployment.yaml], container: server}
# The chart had a GPU block of its own. These of its keys are settings too, and the others stay yours.
adoptedKeys: [enabled]
# The chart's own spellings of settings.
aliases: {gpu.type: vendor, gpu.number: count}
# The chart's own values that stand for a value of a setting.
valueAliases: [{when: gpu.draEnabled, is: true, set: access, to: dra}]
# The optional parts of the generated templates. Each that you remove makes them shorter.
features: [dra, deviceModels, deviceShares, fastNetworks, queues, sharedMemory, images, imageRules, resources, extraEntries, targets, advice, workloadChecks]
# Whether global.gpu is read, and whether the release's notes mention GPU access while it is off.
globalValues: true
noteWhenOff: false
