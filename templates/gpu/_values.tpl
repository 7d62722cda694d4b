{{- /* Reads the table and the GPU values into root.chartgen. Takes: root; and library, the folder of a shared table. */}}
{{- define "<CHARTNAME>.chartgen.readValues" }}
  {{- $table := dict }}
  {{- range list (print .root.Template.BasePath "/chartgen") .library | compact }}
    {{- $table = merge $table (include (print . "/_table.tpl") $ | fromYaml) }}
  {{- end }}
  {{- $values := .root.Values }}
  {{- range splitList "." $table.valuesKey }}
    {{- $values = get $values . | default dict }}
  {{- end }}
  {{- /* The copy through JSON makes all numbers one type. The key is for messages, so it has a subchart's name. */}}
  {{- $gpu := dict "table" $table "values" (toJson $values | fromJson) "notes" dict "names" dict "classes" dict "classUsers" dict "chosen" dict }}
  {{- $_ := set $gpu "key" (append (dir .root.Template.BasePath | splitList "/charts/" | rest) $table.valuesKey | join ".") }}
  {{- $_ := merge $gpu (dict "lifts" dict "dropped" list) }}
  {{- $_ := set . "gpu" $gpu }}
  {{- $_ := set .root "chartgen" $gpu }}
  {{- if $table.isAdopted }}
    {{- template "<CHARTNAME>.chartgen.readAliases" . }}
  {{- end }}
  {{- $global := (.root.Values.global).gpu }}
  {{- $global = ternary $global dict (kindIs "map" $global) | toJson | fromJson }}
  {{- if and $global.clusterPlatform (deepEqual ($gpu.values.clusterPlatform | default "auto") "auto") }}
    {{- $_ := set $gpu.values "clusterPlatform" $global.clusterPlatform }}
  {{- end }}
  {{- template "<CHARTNAME>.chartgen.checkValues" list $gpu "" $gpu.values (concat $table.keys.settings $table.choices.vendor) }}
  {{- range $table.choices.vendor }}
    {{- $_ := set $gpu.values . (mergeOverwrite (get $global . | default dict) (get $gpu.values . | default dict)) }}
    {{- template "<CHARTNAME>.chartgen.checkValues" list $gpu (print "." .) (get $gpu.values .) $table.keys.vendor }}
  {{- end }}
  {{- $settings := deepCopy $gpu.values }}
  {{- template "<CHARTNAME>.chartgen.removeNulls" $settings }}
  {{- $_ := set $gpu "settings" (mergeOverwrite (deepCopy $table.defaults) $settings) }}
  {{- $_ := set $gpu "isOn" $settings.enabled }}
  {{- $workloadKeys := ternary list ($table.workloadKeys | default list) (empty $table.keys.workload) }}
  {{- template "<CHARTNAME>.chartgen.checkValues" list $gpu ".perWorkload" $settings.perWorkload $workloadKeys }}
  {{- range $name, $own := $settings.perWorkload }}
    {{- template "<CHARTNAME>.chartgen.checkValues" list $gpu (print ".perWorkload." $name) $own $table.keys.workload }}
    {{- $_ := set $gpu "isOn" (or $gpu.isOn $own.enabled) }}
  {{- end }}
  {{- range $table.platformsByApi }}
    {{- if and $gpu.isOn (eq $gpu.settings.clusterPlatform "auto") ($.root.Capabilities.APIVersions.Has .api) }}
      {{- $_ := set $gpu.settings "clusterPlatform" .platform }}
      {{- template "<CHARTNAME>.chartgen.note" list "platform-recognised" $ . }}
    {{- end }}
  {{- end }}
  {{- range $name, $value := pick $settings "targets" "workloadKinds" }}
    {{- if and $value $gpu.isOn }}
      {{- $search := dict "gpu" $gpu "asked" (dict $name $value) }}
      {{- template "<CHARTNAME>.chartgen.findOffer" $search }}
      {{- template "<CHARTNAME>.chartgen.stopUnlessOffered" set $search "row" (last $search.offerRows | default dict) }}
      {{- $_ := mergeOverwrite $table $search.row }}
    {{- end }}
  {{- end }}
  {{- if $table.hasLifts }}
    {{- template "<CHARTNAME>.chartgen.chooseLifts" . }}
  {{- end }}
{{- end }}

{{- /* Stops at an unknown key, or a word that is not among a key's choices. Takes a list: gpu, the map's path, the map, its keys. */}}
{{- define "<CHARTNAME>.chartgen.checkValues" }}
  {{- $gpu := first . }}
  {{- range $name, $value := index . 2 }}
    {{- $about := dict "gpu" $gpu "setting" (print $gpu.key (index $ 1) "." $name) }}
    {{- if not (or (has $name (last $ | default list)) (and $gpu.table.isAdopted (not (hasPrefix ".perWorkload" (index $ 1))))) }}
      {{- $alike := list }}
      {{- range last $ }}
        {{- $alike = append $alike (ternary . "" (lt (len (print (trimAll $name .) (trimAll . $name))) 2)) }}
      {{- end }}
      {{- $advice := ternary "The keys here are: %s." "Did you mean %s?" (empty (compact $alike)) }}
      {{- $problem := printf (print "is unknown. " $advice) (compact $alike | default (last $) | default (list "none") | join ", ") }}
      {{- template "<CHARTNAME>.chartgen.stopIf" list true "invalid-values" (set $about "problem" $problem) }}
    {{- end }}
    {{- with $choices := and (ne (index $ 1) ".perWorkload") (get $gpu.table.choices $name) }}
      {{- template "<CHARTNAME>.chartgen.stopIf" list (deepEqual $value list) "invalid-values" (set $about "problem" "cannot be an empty list.") }}
      {{- range without (ternary $value (list $value) (kindIs "slice" $value)) nil }}
        {{- $problem := printf "cannot be %s. Choose from %s." (toJson .) (toJson $choices) }}
        {{- template "<CHARTNAME>.chartgen.stopIf" list (not (has . $choices)) "invalid-values" (set $about "problem" $problem) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Sets target, the settings for one workload alone, and settings, all that hold for it. Takes: gpu; choice, from the table. */}}
{{- define "<CHARTNAME>.chartgen.readSettings" }}
  {{- $own := get (.gpu.settings.perWorkload | default dict) (.choice.key | default "") | default dict }}
  {{- $_ := set . "target" (mergeOverwrite (deepCopy .choice) $own) }}
  {{- $inherited := omit .gpu.settings (ternary "count" "" (eq (toString .target.access) "host")) }}
  {{- $_ := set . "settings" (mergeOverwrite $inherited .target) }}
{{- end }}

{{- /* Removes the nulls from every map in a tree, because Helm 3 and 4 differ on which they keep. */}}
{{- define "<CHARTNAME>.chartgen.removeNulls" }}
  {{- range $key, $value := . }}
    {{- if and (kindIs "invalid" $value) (kindIs "map" $) }}
      {{- $_ := unset $ $key }}
    {{- else if and (has (kindOf $value) (list "map" "slice")) (contains "null" (toJson $value)) }}
      {{- template "<CHARTNAME>.chartgen.removeNulls" $value }}
    {{- end }}
  {{- end }}
{{- end }}
