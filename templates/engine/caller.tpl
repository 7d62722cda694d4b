[# The _engine.tpl of a chart whose engine is in a library. #]
{{- /* Describes this chart to the engine in the library chart [[ library_name ]], and calls that. */}}
{{- $chart := `
[[ compact(description) | replace("`", "\\x60") ]]
` | fromYaml }}
{{- $_ := set $chart "folder" (print (dir .root.Template.BasePath) [[ go_string("/charts/" ~ library_name ~ "/templates/chartgen") ]]) }}
{{- $_ := set $chart "values" ([[ gpu_values() ]] | default dict) }}
{{- $_ := set $chart "enabled" [[ switch() ]] }}
[% if aliases %]
{{- /* The chart's own spellings of settings. An empty one counts as unset. */}}
{{- $aliased := dict }}
{{- $_ := set $chart "aliased" $aliased }}
[% from "engine/aliases.tpl" import copy_aliases with context %]
[[ copy_aliases("$aliased", '$_ := set $chart "aliasError"') -]]
[% endif %]
[% if value_aliases %]
{{- /* The chart's own values that stand for a value of a setting. */}}
{{- $mapped := dict }}
{{- $_ := set $chart "mapped" $mapped }}
[% from "engine/aliases.tpl" import map_values with context %]
[[ map_values("$mapped") -]]
[% endif %]
{{- include (print $chart.folder "/_engine.tpl") (set . "chart" $chart) -}}
