{{- /* Adds fields to a part of a pod, where the part's own values win. Takes: pod; to; fields.
A list gains the entries that it lacks. Two entries with the same name count as the same. */}}
{{- define "chartgen.add" }}
  {{- range $key, $value := .fields }}
    {{- $own := get $.to $key }}
    {{- if kindIs "map" $value }}
      {{- template "chartgen.add" dict "pod" $.pod "to" (get (set $.to $key ($own | default dict)) $key) "fields" $value }}
    {{- else if kindIs "slice" $value }}
      {{- range $entry := $value }}
        {{- $name := (ternary $entry dict (kindIs "map" $entry)).name }}
        {{- $isPresent := or (has $entry (get $.to $key | default list)) (has $name $.pod.withheld) }}
        {{- range and $name (get $.to $key) | default list }}
          {{- $isPresent = or $isPresent (deepEqual .name $name) }}
        {{- end }}
        {{- if not $isPresent }}
          {{- $_ := set $.to $key (append (get $.to $key | default list) $entry) }}
        {{- end }}
      {{- end }}
    {{- else if not (hasKey $.to $key) }}
      {{- $_ := set $.to $key $value }}
    {{- else if not (deepEqual $own $value) }}
      {{- template "chartgen.report" dict "pod" $.pod "code" "own-setting-kept" "field" $key "wanted" $value }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Adds an object that a pod needs, named after it, and prints that name. Takes: pod; purpose; object. */}}
{{- define "chartgen.addCompanion" }}
[% if "custom_kinds" in parts %]
  {{- $parts := list .pod.name (lower .pod.object.kind) (lower .pod.pool.name | replace "_" "-") .purpose }}
[% else %]
  {{- $parts := list .pod.name (lower .pod.object.kind) .purpose }}
[% endif %]
  {{- $own := .pod.object.metadata }}
  {{- $metadata := dict "name" (compact $parts | join "-") }}
  {{- range $key, $value := pick $own "namespace" "labels" }}
    {{- if $value }}
      {{- $_ := set $metadata $key $value }}
    {{- end }}
  {{- end }}
  {{- template "chartgen.addObject" dict "pod" .pod "object" (set .object "metadata" $metadata) }}
[% if "custom_kinds" in parts %]
  {{- with .pod.pool.rule.companionAdvice }}
    {{- template "chartgen.report" dict "pod" $.pod "code" "companion-elsewhere" "object" (print $.object.kind "/" $metadata.name) "advice" . }}
  {{- end }}
[% endif %]
[% if "advice" in parts %]
  {{- if not .pod.object.metadata.name }}
    {{- template "chartgen.report" dict "pod" .pod "code" "shared-companion" "object" (print .object.kind "/" $metadata.name) }}
  {{- end }}
[% endif %]
  {{- $metadata.name }}
{{- end }}

{{- /* Puts a new object after the workload, if its name is valid and free. Takes: pod; object.
Variants of one workload share a name: each gets its own copy of a DaemonSet, and they share any other object that is equal. */}}
{{- define "chartgen.addObject" }}
  {{- $id := print .object.kind "/" .object.metadata.name }}
  {{- $identity := print $id " in " (.object.metadata.namespace | default "") }}
  {{- $likeness := ternary .pod.workload (toJson (omit .object "metadata")) (eq .object.kind "DaemonSet") }}
  {{- if gt (len .object.metadata.name) [[ longest_name ]] }}
    {{- template "chartgen.report" dict "pod" .pod "code" "name-too-long" "name" .object.metadata.name }}
  {{- else if ne (get .pod.run.objects $identity | default $likeness) $likeness }}
    {{- template "chartgen.report" dict "pod" .pod "code" "name-taken" "object" $id }}
  {{- else if or (eq .object.kind "DaemonSet") (not (hasKey .pod.run.objects $identity)) }}
    {{- $_ := set .pod.owner.document "objects" (append .pod.owner.document.objects .object) }}
  {{- end }}
  {{- $_ := set .pod.run.objects $identity $likeness }}
{{- end }}
