{{- /* The table of workload kinds, as YAML. */ -}}
[[ kinds ]]
