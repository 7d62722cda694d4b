{{- /*
Makes one DaemonSet for each vendor's nodes. Under placement auto the original stays, without GPU
access, on all other nodes. Takes: workload; pods, one for each vendor; placement.
*/}}
{{- define "chartgen.split" }}
  {{- $keepsPlain := eq .placement "auto" }}
  {{- range .pods }}
    {{- $keepsPlain = and $keepsPlain (not .ownCount) }}
  {{- end }}
  {{- $original := toJson .workload.object }}
  {{- $changed := list .workload.object }}
  {{- /* A node with two vendors goes to the first listed, so each excludes those before it. */}}
  {{- $taken := list }}
  {{- range $pod := .pods }}
    {{- if or $keepsPlain $taken }}
      {{- $copy := dict "run" .run "id" $.workload.id "object" (fromJson $original) }}
      {{- $name := print $.workload.name "-" .vendor }}
      {{- $_ := set $copy.object "metadata" (set (omit $copy.object.metadata "uid" "resourceVersion") "name" $name) }}
      {{- $label := dict "chartgen/gpu-vendor" .vendor }}
      {{- $_ := mergeOverwrite $copy.object.spec (dict "selector" (dict "matchLabels" $label) "template" (dict "metadata" (dict "labels" $label))) }}
      {{- template "chartgen.findPools" $copy }}
      {{- template "chartgen.addObject" dict "pod" $pod "object" $copy.object }}
      {{- $pod = set (set (set (omit $pod) "object" $copy.object) "name" $name) "pool" (first $copy.pools) }}
      {{- $changed = append $changed $copy.object }}
    {{- end }}
    {{- template "chartgen.grantAccess" $pod }}
    {{- template "chartgen.requireNodes" dict "spec" $pod.pool.spec "anyOf" .profile.nodeLabels "noneOf" $taken }}
    {{- $taken = concat $taken .profile.nodeLabels }}
    {{- if $keepsPlain }}
      {{- $keys := list }}
      {{- range .profile.nodeLabels }}
        {{- $keys = append $keys .key }}
      {{- end }}
      {{- template "chartgen.report" dict "pod" $pod "code" "daemonset-split" "name" $pod.name "labels" (join ", " $keys) }}
    {{- end }}
  {{- end }}
  {{- if $keepsPlain }}
    {{- template "chartgen.requireNodes" dict "spec" (first .pods).pool.spec "noneOf" $taken }}
  {{- end }}
  {{- $_ := set .workload "changed" $changed }}
{{- end }}
