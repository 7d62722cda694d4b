{{- /* Makes a DaemonSet for each vendor's nodes, and keeps a plain one for all the others. Takes a list with a pod for each vendor. */}}
{{- define "<CHARTNAME>.chartgen.split" }}
  {{- $first := first . }}
  {{- $keepsPlainPod := eq $first.settings.placement "auto" }}
  {{- range . }}
    {{- template "<CHARTNAME>.chartgen.findNodesLeftOut" . }}
    {{- $isUnknown := not (or .row.nodeLabels .leftOut) }}
    {{- $_ := set . "runsEverywhere" (and $isUnknown $keepsPlainPod (not (rest $))) }}
    {{- template "<CHARTNAME>.chartgen.stopIf" list (and $isUnknown (not .runsEverywhere)) "no-node-labels" . }}
    {{- /* A pod that asks for a device itself cannot run on the other nodes. */}}
    {{- $keepsPlainPod = and $keepsPlainPod (not .own) }}
    {{- if .row.splitTerms }}
      {{- template "<CHARTNAME>.chartgen.joinOwnTerms" .pool }}
    {{- end }}
  {{- end }}
  {{- if $first.runsEverywhere }}
    {{- template "<CHARTNAME>.chartgen.changeInPlace" $first }}
  {{- else }}
    {{- $original := mergeOverwrite (deepCopy $first.object) $first.marker }}
    {{- $plainPool := $first.pool }}
    {{- /* The nodes that no vendor has taken so far. A node with two vendors' devices goes to the first. */}}
    {{- $elsewhere := list }}
    {{- range $pod := . }}
      {{- if or $keepsPlainPod $elsewhere }}
        {{- template "<CHARTNAME>.chartgen.moveToCopy" set . "object" (deepCopy $original) }}
      {{- end }}
      {{- template "<CHARTNAME>.chartgen.apply" . }}
      {{- $_ := set . "isOnVendorNodes" true }}
      {{- template "<CHARTNAME>.chartgen.findNodes" set . "modelTerms" .row.splitTerms }}
      {{- range concat (list (first .nodes) $elsewhere) (rest .nodes | default list) | compact }}
        {{- template "<CHARTNAME>.chartgen.requireNodes" list $pod.pool . }}
      {{- end }}
      {{- $withNoLabel := list }}
      {{- range .nodeLabels }}
        {{- $rule := dict "key" .key "operator" "NotIn" "values" .values }}
        {{- $withNoLabel = append $withNoLabel (ternary (dict "key" .key "operator" "DoesNotExist") $rule (empty .values)) }}
      {{- end }}
      {{- $left := list }}
      {{- range $before := $elsewhere | default (list list) }}
        {{- range prepend $pod.leftOut $withNoLabel | compact }}
          {{- $left = append $left (concat $before .) }}
        {{- end }}
      {{- end }}
      {{- $elsewhere = $left }}
    {{- end }}
    {{- if $keepsPlainPod }}
      {{- template "<CHARTNAME>.chartgen.requireNodes" list $plainPool $elsewhere }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Sets leftOut: terms that between them match each node that a selector or a model narrows away. Takes a pod. */}}
{{- define "<CHARTNAME>.chartgen.findNodesLeftOut" }}
  {{- $terms := list }}
  {{- range $key, $value := .row.nodeSelector }}
    {{- if not (hasKey ($.pool.spec.nodeSelector | default dict) $key) }}
      {{- $terms = append $terms (list (dict "key" $key "operator" "NotIn" "values" (list $value))) }}
    {{- end }}
  {{- end }}
  {{- $_ := set . "leftOut" (concat $terms (.row.otherTerms | default list)) }}
{{- end }}

{{- /* Makes a pod's object, which is a copy of the DaemonSet, its vendor's own, with a name and a selector to match. Takes a pod. */}}
{{- define "<CHARTNAME>.chartgen.moveToCopy" }}
  {{- $_ := set . "name" (print .name "-" .vendor) }}
  {{- $_ := set .object "metadata" (set (omit .object.metadata "uid" "resourceVersion") "name" .name) }}
  {{- $selector := dict "matchLabels" (dict "chartgen/gpu-vendor" .vendor) }}
  {{- $template := dict "metadata" (dict "labels" (dict "chartgen/gpu-vendor" .vendor)) }}
  {{- $_ := mergeOverwrite .object (dict "spec" (dict "selector" $selector "template" $template)) }}
  {{- $copy := dict "gpu" .gpu "object" .object }}
  {{- template "<CHARTNAME>.chartgen.findPools" $copy }}
  {{- $_ := set . "pool" (first $copy.pools) }}
  {{- $_ := set .source "added" (append .source.added .object) }}
{{- end }}

{{- /* Makes one term of a pod's own, where each only lists values of the same label. That keeps the result short. Takes a pool. */}}
{{- define "<CHARTNAME>.chartgen.joinOwnTerms" }}
  {{- $required := ((.spec.affinity).nodeAffinity).requiredDuringSchedulingIgnoredDuringExecution | default dict }}
  {{- $terms := $required.nodeSelectorTerms | default list }}
  {{- $forms := list }}
  {{- $values := list }}
  {{- range $terms }}
    {{- $rule := first (.matchExpressions | default (list dict)) }}
    {{- $isPlain := and (deepEqual . (dict "matchExpressions" (list $rule))) (eq (toString $rule.operator) "In") }}
    {{- $forms = append $forms (and $isPlain $rule.key) | uniq }}
    {{- $values = concat $values ($rule.values | default list) }}
  {{- end }}
  {{- if and (rest $terms) (first $forms) (not (rest $forms)) }}
    {{- $rule := dict "key" (first $forms) "operator" "In" "values" (uniq $values) }}
    {{- $_ := set $required "nodeSelectorTerms" (list (dict "matchExpressions" (list $rule))) }}
  {{- end }}
{{- end }}
