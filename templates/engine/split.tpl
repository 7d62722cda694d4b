{{- /* Makes one DaemonSet for each vendor's nodes. Under placement auto the original stays, without GPU
access, on all other nodes. Takes: workload; pods, one for each vendor; placement. */}}
{{- define "chartgen.split" }}
  {{- $keepsPlain := and (eq .placement "auto") (not (first .pods).pool.holdsDevice) }}
[% if "device_models" in parts %]
  {{- range .pods }}
    {{- if .modelTerms }}
      {{- template "chartgen.mergeOwnTerms" .pool.spec }}
    {{- end }}
  {{- end }}
[% endif %]
  {{- $original := toJson .workload.object }}
  {{- $changed := list .workload.object }}
  {{- /* A node with two vendors goes to the first listed, so each gets only nodes that are still elsewhere. */}}
  {{- $elsewhere := list }}
  {{- range $pod := .pods }}
    {{- if or $keepsPlain $elsewhere }}
      {{- $copy := dict "run" .run "id" $.workload.id "object" (fromJson $original) }}
      {{- $name := print $.workload.name "-" .vendor }}
      {{- $_ := set $copy.object "metadata" (set (omit $copy.object.metadata "uid" "resourceVersion") "name" $name) }}
      {{- $label := dict "chartgen/gpu-vendor" .vendor }}
      {{- $_ := mergeOverwrite $copy.object.spec (dict "selector" (dict "matchLabels" $label) "template" (dict "metadata" (dict "labels" $label))) }}
      {{- template "chartgen.findPools" $copy }}
      {{- template "chartgen.addObject" dict "pod" $pod "object" $copy.object }}
      {{- $pool := first $copy.pools }}
[% if "advice" in parts %]
      {{- $pool = merge $pool (pick .pool "annotations" "claims") }}
[% endif %]
      {{- $pod = omit $pod }}
      {{- $_ := set $pod "object" $copy.object }}
      {{- $_ := set $pod "name" $name }}
      {{- $_ := set $pod "pool" $pool }}
      {{- $changed = append $changed $copy.object }}
    {{- end }}
    {{- template "chartgen.grantAccess" $pod }}
[% if "device_models" in parts %]
    {{- $nodes := dict "pod" $pod "withModel" .takenTerms "onVendor" .onVendor }}
    {{- template "chartgen.chooseNodes" $nodes }}
[% else %]
    {{- $nodes := dict "wanted" (list .onVendor) "goesByLabels" true }}
[% endif %]
    {{- range concat (list (first $nodes.wanted) $elsewhere) (rest $nodes.wanted | default list) | compact }}
      {{- template "chartgen.requireNodes" dict "spec" $pod.pool.spec "terms" . }}
    {{- end }}
    {{- $remaining := list }}
    {{- range $before := $elsewhere | default (list list) }}
      {{- range prepend $pod.leftOut (and $nodes.goesByLabels $pod.offVendor) | compact }}
        {{- $remaining = append $remaining (concat $before .) }}
      {{- end }}
    {{- end }}
    {{- $elsewhere = $remaining }}
    {{- if $keepsPlain }}
      {{- template "chartgen.report" dict "pod" $pod "code" "daemonset-split" "name" $pod.name "labels" (and $nodes.goesByLabels (join ", " .labelKeys) | default "that you chose") }}
    {{- end }}
  {{- end }}
  {{- if $keepsPlain }}
    {{- template "chartgen.requireNodes" dict "spec" (first .pods).pool.spec "terms" $elsewhere }}
  {{- end }}
  {{- $_ := set .workload "changed" $changed }}
{{- end }}
