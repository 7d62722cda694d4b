{{- /* Sets a pod's network and lays it over its profile, from fastNetwork. */}}
{{- define "chartgen.chooseNetwork" }}
  {{- $wanted := .settings.fastNetwork | default "none" }}
  {{- $name := get (.profile.spellings | default dict) $wanted | default $wanted }}
  {{- $networks := dict "pod" . "entries" (and (ne $wanted "none") .profile.networks | default dict) }}
  {{- template "chartgen.onThisPlatform" $networks }}
  {{- if eq $wanted "none" }}
  {{- else if not (hasKey $networks.found $name) }}
    {{- $where := ternary "an unknown platform" .run.platform (has .run.platform (list "" "auto")) }}
    {{- $found := append (keys $networks.found | sortAlpha) "none" | join ", " }}
    {{- template "chartgen.report" dict "pod" . "code" "no-such-network" "name" $wanted "where" $where "found" $found }}
  {{- else }}
    {{- $network := set (deepCopy (get $networks.found $name)) "name" $name }}
    {{- $isClaimed := and (eq .access "dra") (not .own) $network.adapterClass }}
    {{- $resource := and (not $isClaimed) $network.adapterName }}
    {{- $isLacking := false }}
    {{- range and $resource .names | default list }}
      {{- $own := (get $.pool.containers .).resources | default dict }}
      {{- $amounts := list (index ($own.limits | default dict) $resource) (index ($own.requests | default dict) $resource) }}
      {{- $isLacking = or $isLacking (not (without $amounts nil)) }}
    {{- end }}
    {{- $count := dict "pod" . "network" $network "needsAll" (and $network.takesWholeNode (not $isClaimed)) "adapters" 0 }}
    {{- if or $isClaimed $isLacking $network.takesWholeNode }}
      {{- template "chartgen.countAdapters" $count }}
    {{- end }}
    {{- if $isClaimed }}
      {{- $network = set (omit $network "podAnnotations") "claimed" $count.adapters }}
    {{- else if $resource }}
      {{- $_ := set $network "limits" (set ($network.limits | default dict) $resource $count.adapters) }}
    {{- end }}
    {{- /* The names in these are the cluster's, so a pod's own are the right ones. */}}
    {{- range keys .pool.annotations }}
      {{- $_ := unset ($network.podAnnotations | default dict) . }}
    {{- end }}
    {{- $_ := set . "network" $network }}
    {{- template "chartgen.layOnProfile" dict "pod" . "layer" $network }}
  {{- end }}
{{- end }}

{{- /* Sets adapters: a container's share of a node's, rounded down, and at least one. Takes: pod; network; needsAll. */}}
{{- define "chartgen.countAdapters" }}
  {{- $nodes := .network.nodes | default dict }}
  {{- $devices := .pod.devices | default "" | atoi }}
  {{- $counts := list }}
  {{- $models := .pod.models }}
[% if "moves" in parts %]
  {{- $models = $models | default (.pod.pool.move).ownModels }}
[% endif %]
  {{- range $models | default (keys $nodes) }}
    {{- $node := get $nodes . | default $nodes.any | default dict }}
    {{- if and $node $devices (or (eq $devices (int $node.devices)) (not $.needsAll)) }}
      {{- $counts = append $counts (div (mul $devices $node.adapters) $node.devices | max 1 | int) | uniq }}
    {{- else }}
      {{- $counts = append $counts 0 | uniq }}
    {{- end }}
  {{- end }}
  {{- $_ := set . "adapters" (.pod.settings.networkAdapters | default (and (eq (len $counts) 1) (first $counts)) | default 0 | int) }}
  {{- if not .adapters }}
    {{- $found := list }}
    {{- range $name, $node := $nodes }}
      {{- $found = append $found (printf "%s with %v devices and %v adapters" $name .devices .adapters) }}
    {{- end }}
    {{- $found = join ", " $found | default "none" }}
    {{- if .needsAll }}
      {{- template "chartgen.report" dict "pod" .pod "code" "network-needs-node" "name" .network.name "found" $found }}
    {{- else }}
      {{- template "chartgen.report" dict "pod" .pod "code" "adapters-unknown" "name" .network.name "found" $found }}
    {{- end }}
  {{- else if and .needsAll (not (or .pod.settings.networkAdapters $nodes.any $models)) }}
    {{- template "chartgen.report" dict "pod" .pod "code" "network-needs-model" "name" .network.name "models" (keys $nodes | sortAlpha | join " or ") }}
  {{- end }}
{{- end }}
