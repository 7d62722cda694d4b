# chartgen's settings for this chart. After a change, run `chartgen generate`.
apiVersion: chartgen/v2
# Where in the values the GPU settings are.
valuesKey: gpu
# The library chart that holds the engine. Without this key, the chart gets an engine of its own.
library: "../library"
# The vendors that users can choose. The first is the default.
profiles: [nvidia, amd, custom]
# The wrapped workload templates.
templates: [templates/server.yaml]
# The workloads that get GPU access, by template.
workloads:
  server: {templates: [templates/server.yaml], container: server}
# Whether global.gpu is read, and whether the release's notes mention GPU access while it is off.
globalValues: true
noteWhenOff: false
