{{- /*
Changes one chosen workload, and records its settings in the annotation chartgen/gpu.
Takes: job; workload.
*/ -}}
{{- $job := .job }}
{{- $workload := .workload }}

{{- $descriptions := list }}
{{- range $choice := $workload.choices }}
  {{- $plans := list }}
  {{- $vendors := $choice.target.vendor | default $job.settings.vendor | toStrings }}
  {{- $accesses := list }}
  {{- $count := "" }}
  {{- range $vendor := $vendors }}
    {{- $plan := dict "job" $job "workload" $workload "pool" $choice.pool "target" $choice.target "vendor" $vendor }}
    {{- include (print $job.lib "_plan.tpl") $plan }}
    {{- $plans = append $plans $plan }}
    {{- $accesses = append $accesses $plan.access }}
    {{- if and (not $count) (ne $plan.access "host") }}
      {{- $count = print " count=" (coalesce $plan.count (ternary $plan.ownCount "" (eq $plan.access "devicePlugin")) 1) }}
    {{- end }}
  {{- end }}
  {{- $_ := set $choice "plans" $plans }}
  {{- $description := printf "vendor=%s access=%s%s" (join "," $vendors) (uniq $accesses | join ",") $count }}
  {{- with $choice.pool.name }}
    {{- $description = printf "pool=%s %s" . $description }}
  {{- end }}
  {{- $descriptions = append $descriptions $description }}
{{- end }}
{{- $marker := join "; " $descriptions }}

{{- if $workload.marker }}
  {{- if ne $workload.marker $marker }}
    {{- include $job.report (dict "job" $job "code" "already-rendered" "workload" $workload.id "recorded" $workload.marker "wanted" $marker) }}
  {{- end }}
  {{- range $choice := $workload.choices }}
    {{- range $plan := $choice.plans }}
      {{- if and $plan.class (eq $plan.class.name ($choice.pool.spec.runtimeClassName | default "")) }}
        {{- $_ := set $job "classes" (append $job.classes $plan.class) }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- include $job.report (dict "job" $job "code" "passed-through" "workload" $workload.id) }}
{{- else }}
  {{- $_ := set $workload "copies" list }}
  {{- range $choice := $workload.choices }}
    {{- include (print $job.lib "_placement.tpl") (dict "job" $job "workload" $workload "plans" $choice.plans) }}
  {{- end }}
  {{- if $workload.changed }}
    {{- range $object := prepend $workload.copies $workload.object }}
      {{- $_ := set $object.metadata "annotations" (set ($object.metadata.annotations | default dict) "chartgen/gpu" $marker) }}
    {{- end }}
    {{- $_ := set $workload.document "changed" true }}
    {{- $_ := set $workload.document "copies" (concat $workload.document.copies $workload.copies) }}
  {{- end }}
{{- end -}}
