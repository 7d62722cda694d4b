# chartgen's settings for this chart. After a change, run `chartgen generate`.
apiVersion: chartgen/v3
style: inline
# Where in the values the GPU settings are.
valuesKey: gpu
# The vendors that users can choose. The first is the default.
profiles: [nvidia, amd, intel, custom]
# The workloads' templates.
templates: [templates/deployment.yaml]
# The workloads that get GPU access, by template.
workloads:
  example: {templates: [templates/deployment.yaml]}
# The tool whose comments values.yaml has.
commentStyle: helm-docs
