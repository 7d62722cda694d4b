{{- /*
Finds an object's pools of pods by the table of kinds. Takes: job; object.
Sets: pools, each with its name, rule, holder (where the rule's paths start), spec, containers
(by name) and containerNames (in order). These are parts of the object, not copies.
*/ -}}
{{- $object := .object }}
{{- $find := print .job.lib "_find.tpl" }}
{{- $group := $object.apiVersion | default "" | splitList "/" | initial | join "/" }}
{{- $rules := list }}
{{- range $entry := .job.kinds }}
  {{- if and (not $rules) (eq $entry.kind $object.kind) (eq $entry.group $group) }}
    {{- $rules = $entry.pools }}
  {{- end }}
{{- end }}

{{- $pools := list }}
{{- range $rule := $rules }}
  {{- $entries := dict "in" $object "path" $rule.each "found" (dict ($rule.name | default "") $object) }}
  {{- if $rule.each }}
    {{- include $find $entries }}
  {{- end }}
  {{- range $name, $holder := $entries.found | default dict }}
    {{- if kindIs "slice" $entries.found }}
      {{- $own := dict "in" $holder "path" $rule.nameKey }}
      {{- if $rule.nameKey }}
        {{- include $find $own }}
      {{- end }}
      {{- $name = $own.found | default (print ($rule.name | default "") $name) | toString }}
    {{- end }}
    {{- $spec := dict "in" $holder "path" $rule.podSpec }}
    {{- include $find $spec }}
    {{- if kindIs "map" $spec.found }}
      {{- $containers := dict }}
      {{- $names := list }}
      {{- range $key := $rule.containerKeys | default (list "containers" "initContainers") }}
        {{- $value := dict "in" $spec.found "path" $key }}
        {{- include $find $value }}
        {{- range $container := ternary $value.found (list $value.found) (kindIs "slice" $value.found) }}
          {{- if kindIs "map" $container }}
            {{- $containerName := coalesce $container.name $rule.containerName | default "" | toString }}
            {{- if not (hasKey $containers $containerName) }}
              {{- $_ := set $containers $containerName $container }}
              {{- $names = append $names $containerName }}
            {{- end }}
          {{- end }}
        {{- end }}
      {{- end }}
      {{- $pools = append $pools (dict "name" $name "rule" $rule "holder" $holder
            "spec" $spec.found "containers" $containers "containerNames" $names) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- $_ := set . "pools" $pools -}}
