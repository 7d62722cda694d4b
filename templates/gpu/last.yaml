{{- /* By its name, Helm renders this file last. It checks the GPU workloads together, and prints their RuntimeClasses. */}}
{{- include (print .Template.BasePath "/chartgen/_engine.tpl") (dict "root" . "isLast" true) }}
