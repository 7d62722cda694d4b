{{- /* Makes a pool's spec a view: one map of the fields that its kind keeps under other names or in other places.
Sets elsewhere, the map and the key of each such field. Takes a pool. */}}
{{- define "<CHARTNAME>.chartgen.openView" }}
  {{- $elsewhere := dict }}
  {{- $view := omit .spec }}
  {{- range $field, $path := .rule.view.renamed }}
    {{- $part := dict "in" $.spec "path" (splitList "." $path | initial | join ".") }}
    {{- template "<CHARTNAME>.chartgen.find" $part }}
    {{- if kindIs "map" $part.found }}
      {{- $_ := set $elsewhere $field (dict "part" $part.found "key" (splitList "." $path | last)) }}
      {{- $view = omit $view $path }}
    {{- end }}
  {{- end }}
  {{- $patches := list }}
  {{- range $form := .rule.view.patches }}
    {{- $entries := dict "in" $.holder "path" .each }}
    {{- template "<CHARTNAME>.chartgen.findAll" $entries }}
    {{- range $entries.found }}
      {{- $names := dict "in" . "path" $form.nameKey }}
      {{- template "<CHARTNAME>.chartgen.findAll" $names }}
      {{- $patch := dict "in" . "path" $form.podSpec }}
      {{- template "<CHARTNAME>.chartgen.find" $patch }}
      {{- if and (has $form.name $names.found) (kindIs "map" $patch.found) }}
        {{- $patches = append $patches $patch.found }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- /* A field is in the first patch that has it, or else goes into the very first. */}}
  {{- range $patch := reverse $patches }}
    {{- range list "affinity" "nodeSelector" "tolerations" "volumes" }}
      {{- if or (hasKey $patch .) (not (hasKey ((get $elsewhere . | default dict).part | default dict) .)) }}
        {{- $_ := set $elsewhere . (dict "part" $patch "key" .) }}
      {{- end }}
    {{- end }}
    {{- range .containers }}
      {{- if and (deepEqual .name $.rule.containerName) (hasKey . "volumeMounts") }}
        {{- $_ := set $elsewhere "volumeMounts" (dict "part" . "key" "volumeMounts") }}
      {{- end }}
    {{- end }}
    {{- $_ := set $ "rule" (set (omit $.rule) "lacks" (omit $.rule.lacks "affinity" "nodeSelector" "tolerations")) }}
  {{- end }}
  {{- range $field, $place := $elsewhere }}
    {{- $view = omit $view $field }}
    {{- if hasKey .part .key }}
      {{- $_ := set $view $field (get .part .key) }}
    {{- end }}
  {{- end }}
  {{- $_ := set . "base" .spec }}
  {{- $_ := set . "spec" $view }}
  {{- $_ := set . "elsewhere" $elsewhere }}
{{- end }}

{{- /* Writes a view's fields back to where the object keeps them. Takes a pool. */}}
{{- define "<CHARTNAME>.chartgen.closeView" }}
  {{- range $field, $value := .spec }}
    {{- $place := get $.elsewhere $field | default (dict "part" $.base "key" $field) }}
    {{- $_ := set $place.part $place.key $value }}
  {{- end }}
  {{- template "<CHARTNAME>.chartgen.addTwin" . }}
{{- end }}

{{- /* Gives a view's twin, such as a launcher, the patches of its pod. Takes a pool. */}}
{{- define "<CHARTNAME>.chartgen.addTwin" }}
  {{- with $twin := .rule.view.twin }}
    {{- $telling := dict "in" $.holder "path" .path }}
    {{- template "<CHARTNAME>.chartgen.find" $telling }}
    {{- range $form := and (regexMatch .pattern (toString $telling.found)) $.rule.view.patches | default list }}
      {{- $path := print .each "." .nameKey | trimSuffix ".name" | splitList "." }}
      {{- $parents := dict "in" $.holder "path" (initial $path | join ".") }}
      {{- template "<CHARTNAME>.chartgen.findAll" $parents }}
      {{- range $parent := $parents.found }}
        {{- $byName := dict }}
        {{- range get . (last $path) | default list }}
          {{- $_ := set $byName (toString .name) . }}
        {{- end }}
        {{- if and (hasKey $byName $form.name) (not (hasKey $byName $twin.name)) }}
          {{- $copy := set (deepCopy (get $byName $form.name)) "name" $twin.name }}
          {{- $_ := set $parent (last $path) (append (get $parent (last $path)) $copy) }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
