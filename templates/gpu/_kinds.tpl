{{- /* Sets the pools of a custom resource, by its rules in the table. A pool's holder is where its rule's paths start.
Takes: gpu; object; kind. */}}
{{- define "<CHARTNAME>.chartgen.findCustomPools" }}
  {{- range $rule := get .gpu.table.customKinds .kind }}
    {{- $holders := dict "in" $.object "path" .each "found" (dict (.name | default "") $.object) }}
    {{- if .each }}
      {{- template "<CHARTNAME>.chartgen.find" $holders }}
    {{- end }}
    {{- range $name, $holder := ternary $holders.found list (has (kindOf $holders.found) (list "map" "slice")) }}
      {{- if kindIs "slice" $holders.found }}
        {{- $own := dict "in" $holder "path" $rule.nameKey }}
        {{- if $rule.nameKey }}
          {{- template "<CHARTNAME>.chartgen.find" $own }}
        {{- end }}
        {{- $name = $own.found | default (print ($rule.name | default "") $name) | toString }}
        {{- $name = print $name ($rule.nameSuffix | default "") }}
      {{- end }}
      {{- $variant := dict "in" $holder }}
      {{- with $rule.when }}
        {{- template "<CHARTNAME>.chartgen.find" set $variant "path" .path }}
      {{- end }}
      {{- $rule := and $variant.found (mergeOverwrite (deepCopy $rule) ($rule.when | default dict)) | default $rule }}
      {{- $spec := dict "in" $holder "path" $rule.podSpec }}
      {{- template "<CHARTNAME>.chartgen.find" $spec }}
      {{- if kindIs "map" $spec.found }}
        {{- $pool := dict "kind" $.kind "name" $name "rule" $rule "holder" $holder "spec" $spec.found "containers" dict "names" list }}
        {{- if $rule.view }}
          {{- template "<CHARTNAME>.chartgen.openView" $pool }}
        {{- end }}
        {{- template "<CHARTNAME>.chartgen.readCustomPool" $pool }}
        {{- $_ := set $ "pools" (append $.pools $pool) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Fills in a pool's containers, their names in order, and its annotations. Takes a pool. */}}
{{- define "<CHARTNAME>.chartgen.readCustomPool" }}
  {{- range .rule.containerKeys | default (list "containers" "initContainers") }}
    {{- $containers := dict "in" $.spec "path" . }}
    {{- template "<CHARTNAME>.chartgen.findAll" $containers }}
    {{- range ternary (list $.spec) $containers.found (eq . ".") }}
      {{- $name := coalesce .name $.rule.containerName | default "" | toString }}
      {{- if not (hasKey $.containers $name) }}
        {{- $_ := set $.containers $name . }}
        {{- $_ := set $ "names" (append $.names $name) }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- $annotations := dict "in" .holder "path" (print .rule.podMetadata ".annotations") }}
  {{- template "<CHARTNAME>.chartgen.find" $annotations }}
  {{- $_ := set . "annotations" ($annotations.found | default dict) }}
  {{- $_ := set . "metadataPath" (.rule.podMetadata | default "" | splitList "." | compact) }}
{{- end }}

{{- /* Follows a dotted path. Takes: in; path. Sets found, which is empty if the path leads nowhere. */}}
{{- define "<CHARTNAME>.chartgen.find" }}
  {{- $_ := set . "found" .in }}
  {{- range splitList "." .path | compact }}
    {{- $_ := set $ "found" (get (ternary $.found dict (kindIs "map" $.found)) .) }}
  {{- end }}
{{- end }}

{{- /* The same, but each list that is met stands for its entries. Sets found, a list. */}}
{{- define "<CHARTNAME>.chartgen.findAll" }}
  {{- $_ := set . "found" (list .in) }}
  {{- range $key := splitList "." .path | compact }}
    {{- $next := list }}
    {{- range $.found }}
      {{- $value := get (ternary . dict (kindIs "map" .)) $key }}
      {{- $next = concat $next (ternary $value (list $value) (kindIs "slice" $value)) }}
    {{- end }}
    {{- $_ := set $ "found" (without $next "" nil) }}
  {{- end }}
{{- end }}

{{- /* Takes the count that the kind's operator would use, unless the pod has a count or a device. Takes a pod. */}}
{{- define "<CHARTNAME>.chartgen.readCount" }}
  {{- $stated := dict "in" .pool.spec "path" .pool.rule.countFrom }}
  {{- template "<CHARTNAME>.chartgen.find" $stated }}
  {{- if and (int $stated.found) (not .settings.count) (not .own) }}
    {{- $_ := set . "settings" (set (omit .settings) "count" (int $stated.found)) }}
  {{- end }}
{{- end }}

{{- /* Takes from a row what the pod's kind has no field for. Takes a pod. */}}
{{- define "<CHARTNAME>.chartgen.fitToKind" }}
  {{- $rule := .pool.rule }}
  {{- $lacks := $rule.lacks | default dict }}
  {{- $fields := keys $lacks }}
  {{- if $lacks.volumes }}
    {{- $fields = concat $fields (list "volumeMounts" "openclIcd") }}
    {{- $_ := set . "settings" (omit .settings "sharedMemory") }}
  {{- end }}
  {{- if $lacks.image }}
    {{- $fields = concat $fields (list "imageTagSuffix" "imageRules") }}
  {{- end }}
  {{- if not $rule.podMetadata }}
    {{- $fields = concat $fields (list "podLabels" "podAnnotations") }}
  {{- end }}
  {{- if or $lacks $rule.view }}
    {{- $fields = concat $fields (list "schedulerName" "priorityClassName") }}
    {{- $_ := set .row "gains" (pick (.row.gains | default dict) "workload") }}
  {{- end }}
  {{- if $lacks.nodeSelector }}
    {{- $fields = concat $fields (list "modelSelector" "modelTerms") }}
  {{- end }}
  {{- range $fields }}
    {{- $_ := unset $.row . }}
  {{- end }}
  {{- template "<CHARTNAME>.chartgen.stopIf" list (and .getsClaim $lacks.resourceClaims) "no-place-for-claim" . }}
{{- end }}

{{- /* Does what a kind needs beyond its pod spec, after the pod has its GPU access. Takes a pod. */}}
{{- define "<CHARTNAME>.chartgen.finishCustomPool" }}
  {{- /* Some operators count devices by the requests. */}}
  {{- if and .pool.rule.needsRequests .setsLimit }}
    {{- range .containers }}
      {{- template "<CHARTNAME>.chartgen.add" list .resources (dict "requests" (pick .resources.limits $.row.resourceName)) }}
    {{- end }}
  {{- end }}
  {{- if and .pool.rule.countField .devices }}
    {{- template "<CHARTNAME>.chartgen.setCountField" . }}
  {{- end }}
  {{- if .pool.rule.view }}
    {{- template "<CHARTNAME>.chartgen.closeView" .pool }}
  {{- end }}
{{- end }}

{{- /* Keeps a field that repeats the count in step with it. Only DRA needs it added, and a 0 is deliberate. Takes a pod. */}}
{{- define "<CHARTNAME>.chartgen.setCountField" }}
  {{- $path := splitList "." .pool.rule.countField }}
  {{- $own := dict "in" .pool.holder "path" .pool.rule.countField }}
  {{- template "<CHARTNAME>.chartgen.find" $own }}
  {{- /* A map of the pool's resources holds the count instead, if there is one. */}}
  {{- $amounts := dict "in" .pool.holder "path" (.pool.rule.countMap | default "none") }}
  {{- template "<CHARTNAME>.chartgen.find" $amounts }}
  {{- if and $amounts.found (kindIs "map" $amounts.found) }}
    {{- $key := "" }}
    {{- range keys $amounts.found | sortAlpha }}
      {{- $key = $key | default (and (regexMatch $.gpu.table.countKey .) .) }}
    {{- end }}
    {{- $path = append (splitList "." $amounts.path) ($key | default "GPU") }}
    {{- $_ := set $own "found" (get $amounts.found (last $path)) }}
  {{- end }}
  {{- $isOurCount := and (or (not .own) (and .setsLimit .count)) (ne .devices "all") }}
  {{- if and $isOurCount (ne (toString $own.found) "0") (or $own.found (eq .access "dra")) }}
    {{- $fields := .devices }}
    {{- range reverse $path }}
      {{- $fields = dict . $fields }}
    {{- end }}
    {{- $_ := mergeOverwrite .pool.holder $fields }}
  {{- end }}
{{- end }}
