[% set conditions = {
  "kinds": '(or (not .kinds) (has $workload.object.kind .kinds))',
  "labels": '$hasLabels',
  "hasContainer": '(or (not .hasContainer) (has .hasContainer $pool.names))',
  "name": '(regexMatch (.name | default "") $workload.name)',
  "pool": '(or (not .pool) (deepEqual .pool $pool.name))',
  "poolsOf": '(or (not .poolsOf) (deepEqual .poolsOf ($pool.rule).each))',
} %]
[% set used = conditions.items() | selectattr(0, "in", choice_keys) | map(attribute=1) | list %]
[% set stored = ["container", "containers"] | select("in", choice_keys) | list %]
[% if per_workload %]
{{- /* Prints "true" if GPU access is on for any workload. Takes: root. */}}
{{- define "chartgen.isOn" }}
  {{- $isOn := [[ switch() ]] }}
  {{- range [[ gpu_values() ]].perWorkload | default dict | values | compact }}
[% if "targets" in features %]
    {{- $isOn = or $isOn (and .enabled (not [[ gpu_values() ]].targets)) }}
[% else %]
    {{- $isOn = or $isOn .enabled }}
[% endif %]
  {{- end }}
  {{- if $isOn }}true{{ end }}
{{- end }}

[% endif %]
{{- /* Sets the target of each pool that `workloads` in chartgen.yaml chooses. Takes the run. */}}
{{- define "chartgen.matchChoices" }}
[% if not (per_workload or used or several_templates) %]
  {{- range .workloads }}
    {{- range .pools }}
[% if stored %]
      {{- $_ := set . "target" (pick (first (get $.data.choices (first $.sources).file)) "container" "containers") }}
[% else %]
      {{- $_ := set . "target" dict }}
[% endif %]
    {{- end }}
[% if not adopted %]
  {{- else }}
    {{- template "chartgen.report" dict "run" $ "code" "no-workload-on" "found" "none" }}
[% endif %]
  {{- end }}
[% else %]
  {{- $isAnyOn := false }}
[% if per_workload %]
  {{- $matched := dict }}
[% endif %]
  {{- range $workload := .workloads }}
    {{- range $pool := .pools }}
      {{- $choice := dict }}
      {{- range get $.data.choices $workload.document.file | default list }}
[% if "labels" in choice_keys %]
        {{- $hasLabels := true }}
        {{- range $key, $value := .labels }}
          {{- $hasLabels = and $hasLabels (deepEqual $value (get (($workload.object.metadata).labels | default dict) $key)) }}
        {{- end }}
[% endif %]
[% if used %]
        {{- if and (not $choice) [[ used | join("\n              ") ]] }}
          {{- $choice = . }}
        {{- end }}
[% else %]
        {{- $choice = $choice | default . }}
[% endif %]
      {{- end }}
      {{- with $choice }}
[% if per_workload %]
        {{- $_ := set $matched .key true }}
        {{- $own := get ($.settings.perWorkload | default dict) .key | default dict }}
        {{- if ternary $own.enabled $.settings.enabled (hasKey $own "enabled") }}
          {{- $_ := set $pool "target" (mergeOverwrite (pick . "container" "containers") $own) }}
          {{- $isAnyOn = true }}
        {{- end }}
[% else %]
        {{- $_ := set $pool "target" (pick . "container" "containers") }}
        {{- $isAnyOn = true }}
[% endif %]
      {{- end }}
    {{- end }}
  {{- end }}
[% if is_library or not adopted %]
  {{- if and .wholeChart (not $isAnyOn) (not .isAdopted) }}
    {{- $ids := list }}
    {{- range .workloads }}
      {{- range .pools }}
        {{- $ids = append $ids .id }}
      {{- end }}
    {{- end }}
    {{- template "chartgen.report" dict "run" . "code" "no-workload-on" "found" (include "chartgen.listing" $ids) }}
  {{- end }}
[% endif %]
[% if per_workload %]
  {{- range $key, $own := .settings.perWorkload }}
    {{- if and $own (ternary $own.enabled $.settings.enabled (hasKey $own "enabled")) (not (hasKey $matched $key)) }}
      {{- template "chartgen.report" dict "run" $ "code" "workload-absent" "name" $key }}
    {{- end }}
  {{- end }}
[% endif %]
[% endif %]
{{- end }}
