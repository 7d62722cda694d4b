# chartgen's settings for this chart. After a change, run `chartgen generate`.
apiVersion: chartgen/v3
style: wrap
# Where in the values the GPU settings are.
valuesKey: gpu
# The vendors that users can choose. The first is the default.
profiles: [nvidia, amd, custom]
# The wrapped workload templates.
templates: [templates/deployment.yaml]
# The workloads that get GPU access, by template.
workloads:
  example: {templates: [templates/deployment.yaml]}
