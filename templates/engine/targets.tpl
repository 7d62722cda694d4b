[% set original_id = "$workload.originalId" if "pass_through" in parts else "$workload.id" %]
{{- /* Gives each pool the first entry of targets that matches it, as its target. Takes the run. */}}
{{- define "chartgen.matchTargets" }}
[% if "targets" in features %]
  {{- $targets := .settings.targets | default list }}
  {{- $kinds := list }}
[% if "customKinds" in features %]
  {{- range .settings.workloadKinds }}
    {{- $kinds = append $kinds .kind }}
  {{- end }}
[% endif %]
  {{- $kinds = concat $kinds .data.kindNames | uniq }}
  {{- range $targets }}
    {{- $kind := splitList "/" .match | first }}
    {{- if not (or (contains "*" $kind) (has $kind $kinds)) }}
      {{- $advice := include "chartgen.suggest" (dict "word" $kind "choices" $kinds) }}
      {{- template "chartgen.report" dict "run" $ "code" "unknown-kind" "match" .match "advice" $advice }}
    {{- end }}
  {{- end }}
[% endif %]
[% if has_later_kinds %]
  {{- /* A later kind yields: it is no candidate beside an earlier one, and loses each pattern that matches one. */}}
  {{- $earlier := list }}
  {{- $later := list }}
  {{- range .workloads }}
    {{- $earlier = ternary (append $earlier .) $earlier (not .isLater) }}
    {{- $later = ternary $later (append $later .) (not .isLater) }}
  {{- end }}
  {{- $candidates := $earlier | default $later }}
  {{- $rivals := dict }}
[% endif %]
  {{- $ids := list }}
  {{- $distinct := dict }}
[% if "pass_through" in parts %]
  {{- $marked := 0 }}
[% endif %]
  {{- range $workload := .workloads }}
    {{- range .pools }}
      {{- $ids = append $ids .id }}
    {{- end }}
[% if has_later_kinds %]
  {{- end }}
  {{- range $workload := $candidates }}
[% endif %]
    {{- $_ := set $distinct (toJson (list [[ original_id ]] (.object.metadata).namespace)) true }}
[% if "pass_through" in parts %]
    {{- $marked = add $marked (ternary 0 1 (empty .marker)) }}
[% endif %]
  {{- end }}
  {{- $found := include "chartgen.listing" $ids }}
  {{- $isAmbiguous := and (gt (len $distinct) 1) (not .settings.targets) }}
[% if "pass_through" in parts %]
[% if has_later_kinds %]
  {{- $isAmbiguous = and $isAmbiguous (lt $marked (len $candidates)) }}
[% else %]
  {{- $isAmbiguous = and $isAmbiguous (lt $marked (len .workloads)) }}
[% endif %]
[% endif %]
  {{- if $isAmbiguous }}
    {{- template "chartgen.report" dict "run" . "code" "ambiguous-target" "found" $found }}
  {{- end }}
  {{- $matched := dict }}
[% if has_later_kinds %]
  {{- range $workload := concat $earlier $later }}
[% else %]
  {{- range $workload := .workloads }}
[% endif %]
    {{- range $pool := .pools }}
      {{- range $target := $.settings.targets | default (list (dict "match" "*")) }}
        {{- $namesPool := eq (len (splitList "/" .match)) 3 }}
        {{- $subject := ternary (print [[ original_id ]] "/" ($pool.name | default "")) [[ original_id ]] $namesPool }}
[% set is_match = 'regexMatch (printf "^%s$" (regexQuoteMeta .match | replace `\\*` ".*")) $subject' %]
[% if has_later_kinds %]
        {{- /* A target with only stars is everything, and takes all the pools of a later kind. */}}
        {{- $takesAll := and $workload.isLater $.settings.targets (not (trimAll "*/" .match)) }}
        {{- if not ([[ is_match ]]) }}
        {{- else if and $workload.isLater (hasKey $rivals .match) (not $takesAll) }}
          {{- $_ := set $pool "rival" ($pool.rival | default (get $rivals .match)) }}
        {{- else }}
          {{- $_ := set (ternary $rivals dict (not $workload.isLater)) .match (get $rivals .match | default $workload.id) }}
[% else %]
        {{- if [[ is_match ]] }}
[% endif %]
          {{- $_ := set $matched .match true }}
[% if "custom_kinds" in parts %]
[% if has_later_kinds %]
          {{- if and (rest $workload.pools) (not $namesPool) (not $pool.target) (not $takesAll) }}
[% else %]
          {{- if and (rest $workload.pools) (not $namesPool) (not $pool.target) }}
[% endif %]
            {{- $own := list }}
            {{- range $workload.pools }}
              {{- $own = append $own .id }}
            {{- end }}
            {{- template "chartgen.report" dict "run" $ "code" "ambiguous-target" "found" (include "chartgen.listing" $own) }}
          {{- end }}
[% endif %]
          {{- $_ := set $pool "target" ($pool.target | default $target) }}
        {{- end }}
      {{- end }}
[% if has_later_kinds %]
      {{- if and .rival (not (hasKey . "target")) (not $workload.marker) }}
        {{- template "chartgen.report" dict "run" $ "code" "kind-passed-over" "workload" .id "other" .rival }}
      {{- end }}
[% endif %]
    {{- end }}
  {{- end }}
[% if "pass_through" in parts %]
  {{- if and .wholeChart (not $matched) (not $marked) }}
[% else %]
  {{- if and .wholeChart (not $matched) }}
[% endif %]
    {{- template "chartgen.report" dict "run" . "code" "no-workload" "found" $found }}
  {{- end }}
[% if per_workload %]
  {{- if compact (values (.settings.perWorkload | default dict)) }}
    {{- template "chartgen.report" dict "run" . "code" "per-workload-ignored" }}
  {{- end }}
[% endif %]
[% if "targets" in features %]
  {{- range $targets }}
    {{- if not (hasKey $matched .match) }}
      {{- template "chartgen.report" dict "run" $ "code" "target-unmatched" "match" .match "found" $found }}
    {{- end }}
  {{- end }}
[% endif %]
{{- end }}
