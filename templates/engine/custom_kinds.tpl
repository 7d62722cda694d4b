{{- /*
Sets a workload's pools of pods, by the table of kinds. Each has its name, its rule from the table,
the holder where the rule's paths start, its pod spec, and the containers by name.
*/}}
{{- define "chartgen.findPools" }}
  {{- $group := .object.apiVersion | default "" | splitList "/" | initial | join "/" }}
  {{- $rules := list }}
  {{- range concat (.run.settings.workloadKinds | default list) .run.data.kinds }}
    {{- if and (not $rules) (eq .kind (toString $.object.kind)) (eq .group $group) }}
      {{- $rules = .pools }}
[% if has_later_kinds %]
      {{- $_ := set $ "isLater" .later }}
[% endif %]
    {{- end }}
  {{- end }}
  {{- $pools := list }}
  {{- range $rule := $rules }}
    {{- $holders := dict "in" $.object "path" .each "found" (dict (.name | default "") $.object) }}
    {{- if .each }}
      {{- template "chartgen.find" $holders }}
    {{- end }}
    {{- range $name, $holder := ternary $holders.found list (has (kindOf $holders.found) (list "map" "slice")) }}
      {{- if kindIs "slice" $holders.found }}
        {{- $own := dict "in" $holder "path" $rule.nameKey }}
        {{- if $rule.nameKey }}
          {{- template "chartgen.find" $own }}
        {{- end }}
        {{- $name = $own.found | default (print ($rule.name | default "") $name) | toString }}
        {{- $name = print $name ($rule.nameSuffix | default "") }}
      {{- end }}
      {{- $variant := dict "in" $holder }}
      {{- with $rule.when }}
        {{- $_ := set $variant "path" .path }}
        {{- template "chartgen.find" $variant }}
      {{- end }}
      {{- $rule := and $variant.found (mergeOverwrite (deepCopy $rule) ($rule.when | default dict)) | default $rule }}
      {{- $spec := dict "in" $holder "path" $rule.podSpec }}
      {{- template "chartgen.find" $spec }}
      {{- if kindIs "map" $spec.found }}
        {{- $pools = append $pools (dict "id" (list $.id $name | compact | join "/") "name" $name "rule" $rule
              "metadataPath" $rule.podMetadata "holder" $holder "spec" $spec.found "containers" dict "names" list) }}
[% if "pod_views" in parts %]
        {{- if $rule.view }}
          {{- template "chartgen.openView" last $pools }}
        {{- end }}
[% endif %]
        {{- template "chartgen.findContainers" last $pools }}
      {{- end }}
    {{- end }}
  {{- end }}
[% if "workload_checks" in parts %]
  {{- /* A workload may have no pods only because of a misplaced capital. */}}
  {{- range ternary list $rules (not (empty $pools)) }}
    {{- template "chartgen.checkShape" dict "run" $.run "workload" $.id "value" $.object "path" (.each | default .podSpec) }}
  {{- end }}
[% endif %]
  {{- $_ := set . "pools" $pools }}
{{- end }}

{{- /* Fills in a pool's containers, and their names in order. */}}
{{- define "chartgen.findContainers" }}
  {{- range .rule.containerKeys | default (list "containers" "initContainers") }}
    {{- $value := dict "in" $.spec "path" . }}
    {{- template "chartgen.find" $value }}
    {{- range ternary $value.found (list $value.found) (kindIs "slice" $value.found) }}
      {{- if kindIs "map" . }}
        {{- $name := coalesce .name $.rule.containerName | default "" | toString }}
        {{- if not (hasKey $.containers $name) }}
          {{- $_ := set $.containers $name . }}
          {{- $_ := set $ "names" (append $.names $name) }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Follows a dotted path. Takes: in; path. Sets found, which is empty if the path leads nowhere. */}}
{{- define "chartgen.find" }}
  {{- $_ := set . "found" .in }}
  {{- range compact (splitList "." .path) }}
    {{- $_ := set $ "found" (get (ternary $.found dict (kindIs "map" $.found)) .) }}
  {{- end }}
{{- end }}

{{- /* The same, but each list that is met stands for its entries. Sets found, a list. */}}
{{- define "chartgen.findAll" }}
  {{- $_ := set . "found" (list .in) }}
  {{- range $key := compact (splitList "." .path) }}
    {{- $next := list }}
    {{- range $.found }}
      {{- $value := get (ternary . dict (kindIs "map" .)) $key }}
      {{- $next = concat $next (ternary $value (list $value) (kindIs "slice" $value)) }}
    {{- end }}
    {{- $_ := set $ "found" (compact $next) }}
  {{- end }}
{{- end }}

{{- /* Prints "true", and warns, if the pod's kind has no such field. Takes: pod; field. */}}
{{- define "chartgen.lacks" }}
  {{- with get (.pod.pool.rule.lacks | default dict) .field }}
    {{- template "chartgen.report" dict "pod" $.pod "code" "field-left-out" "field" $.field "advice" . }}
    {{- true }}
  {{- end }}
{{- end }}

{{- /* Keeps a field such as Ray's num-gpus in step with the count. Only DRA needs it added. A 0 is deliberate. Takes a pod. */}}
{{- define "chartgen.setCountField" }}
  {{- if and .pool.rule.countField .devices }}
    {{- $path := splitList "." .pool.rule.countField }}
    {{- $own := dict "in" .pool.holder "path" .pool.rule.countField }}
    {{- template "chartgen.find" $own }}
    {{- /* A map of the pool's resources holds the count instead, under any key that ends in gpu. */}}
    {{- $amounts := dict "in" .pool.holder "path" (.pool.rule.countMap | default "none") }}
    {{- template "chartgen.find" $amounts }}
    {{- if and $amounts.found (kindIs "map" $amounts.found) }}
      {{- $key := "" }}
      {{- range keys $amounts.found | sortAlpha }}
        {{- $key = $key | default (and (regexMatch `(?i)(gpu|/mig-[0-9]+g\.[0-9]+gb)$` .) .) }}
      {{- end }}
      {{- $path = append (splitList "." $amounts.path) ($key | default "GPU") }}
      {{- $_ := set $own "found" (get $amounts.found (last $path)) }}
    {{- end }}
    {{- $isOurCount := and (not .keepsOwnDevice) (or .count (not .own)) (ne .devices "all") }}
    {{- if eq (toString $own.found) "0" }}
      {{- template "chartgen.report" dict "pod" . "code" "count-field-zero" "field" (last $path) }}
    {{- else if and $isOurCount (or $own.found (eq .access "dra")) }}
      {{- $fields := .devices }}
      {{- range reverse $path }}
        {{- $fields = dict . $fields }}
      {{- end }}
      {{- $_ := mergeOverwrite .pool.holder $fields }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Warns about the new fields of a pod that its operator refuses without a feature flag. Takes: pod; before, its spec. */}}
{{- define "chartgen.checkFeatureFlags" }}
  {{- $rule := .pod.pool.rule.featureFlags | default dict }}
  {{- $flags := list }}
  {{- range $field, $flag := $rule.fields }}
    {{- $now := dict "in" $.pod.pool.spec "path" $field }}
    {{- template "chartgen.findAll" $now }}
    {{- $before := dict "in" $.before "path" $field }}
    {{- template "chartgen.findAll" $before }}
    {{- if and $now.found (not $before.found) }}
      {{- $flags = append $flags $flag }}
    {{- end }}
  {{- end }}
  {{- range $key, $values := $rule.unlessAnnotated }}
    {{- $flags = ternary list $flags (has (get ($.pod.object.metadata.annotations | default dict) $key) $values) }}
  {{- end }}
  {{- if $flags }}
    {{- template "chartgen.report" dict "pod" .pod "code" "needs-feature-flags" "flags" (join ", " $flags) "where" $rule.of }}
  {{- end }}
{{- end }}

{{- /* Warns about the resources that an operator's webhook refuses unless an annotation has them. Takes a pod. */}}
{{- define "chartgen.checkKnownResources" }}
  {{- with $rule := .pool.rule.knownResources }}
    {{- $listed := get ($.object.metadata.annotations | default dict) .annotation | toString }}
    {{- $others := list }}
    {{- range $.containers }}
      {{- range keys ((.resources).limits | default dict) }}
        {{- if not (or (has . $rule.names) (contains . $listed)) }}
          {{- $others = append $others . | uniq | sortAlpha }}
        {{- end }}
      {{- end }}
    {{- end }}
    {{- if $others }}
      {{- template "chartgen.report" dict "pod" $ "code" "needs-annotation" "resources" (join ", " $others) "annotation" .annotation }}
    {{- end }}
  {{- end }}
{{- end }}
