{{- /*
Decides which pools get GPU access, each by the first entry of `targets` that matches it.
Takes: job; wholeChart. Sets in each workload: choices, a list of pool and target.
*/ -}}
{{- $job := .job }}
{{- $targets := $job.settings.targets | default list }}

{{- $kinds := list }}
{{- range $job.kinds }}
  {{- $kinds = append $kinds .kind }}
{{- end }}
{{- range $target := $targets }}
  {{- $kind := splitList "/" $target.match | first }}
  {{- if not (or (contains "*" $kind) (has $kind $kinds)) }}
    {{- include $job.report (dict "job" $job "code" "unknown-kind" "match" $target.match "kinds" (uniq $kinds | join ", ")) }}
  {{- end }}
{{- end }}

{{- $ids := list }}
{{- $originals := dict }}
{{- $marked := 0 }}
{{- range $workload := $job.workloads }}
  {{- $own := list }}
  {{- range $pool := $workload.pools }}
    {{- $_ := set $pool "id" (list $workload.id $pool.name | compact | join "/") }}
    {{- $own = append $own $pool.id }}
  {{- end }}
  {{- $_ := set $workload "poolIds" $own }}
  {{- $ids = concat $ids $own }}
  {{- $_ := set $originals (toJson (list $workload.originalId ($workload.object.metadata).namespace)) true }}
  {{- if $workload.marker }}
    {{- $marked = add1 $marked }}
  {{- end }}
{{- end }}
{{- $found := join ", " $ids | default "none" }}
{{- if and (not $targets) (gt (len $originals) 1) (lt $marked (len $job.workloads)) }}
  {{- include $job.report (dict "job" $job "code" "ambiguous-target" "found" $found) }}
{{- end }}

{{- $matched := dict }}
{{- range $workload := $job.workloads }}
  {{- $choices := list }}
  {{- range $pool := $workload.pools }}
    {{- $chosen := false }}
    {{- range $target := $targets | default (list (dict "match" "*")) }}
      {{- $namesPool := eq (len (splitList "/" $target.match)) 3 }}
      {{- $subject := ternary (print $workload.originalId "/" $pool.name) $workload.originalId $namesPool }}
      {{- if regexMatch (printf "^%s$" (regexQuoteMeta $target.match | replace `\*` ".*")) $subject }}
        {{- $_ := set $matched $target.match true }}
        {{- if not $chosen }}
          {{- if and (gt (len $workload.pools) 1) (not $namesPool) }}
            {{- include $job.report (dict "job" $job "code" "ambiguous-target" "found" (join ", " $workload.poolIds)) }}
          {{- end }}
          {{- $chosen = true }}
          {{- $choices = append $choices (dict "pool" $pool "target" $target) }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- $_ := set $workload "choices" $choices }}
{{- end }}

{{- if .wholeChart }}
  {{- if not (or $matched $marked) }}
    {{- include $job.report (dict "job" $job "code" "no-workload" "found" $found) }}
  {{- end }}
  {{- range $target := $targets }}
    {{- if not (hasKey $matched $target.match) }}
      {{- include $job.report (dict "job" $job "code" "target-unmatched" "match" $target.match "found" $found) }}
    {{- end }}
  {{- end }}
{{- end -}}
