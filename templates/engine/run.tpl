{{- /* Transforms the sources. Takes: root; sources; wholeChart. Its dict becomes the run. */}}
{{- define "chartgen.run" }}
  {{- template "chartgen.start" . }}
  {{- template "chartgen.transform" . }}
  {{- if .wholeChart }}
    {{- template "chartgen.runtimeClasses" . }}
    {{- $_ := set .root "chartgenNotes" (keys .said | sortAlpha | join "") }}
  {{- end }}
{{- end }}

{{- /* Fills in a run: its tables, and the values laid over the defaults as its settings and profiles. Takes: root. */}}
{{- define "chartgen.start" }}
[% if is_library %]
  {{- $defaults := include (print .chart.folder "/_defaults.tpl") . | splitList "\n---" }}
[% else %]
  {{- $defaults := include (print .root.Template.BasePath "/chartgen/_defaults.tpl") . | splitList "\n---" }}
[% endif %]
  {{- $data := first $defaults | fromYaml }}
  {{- /* In a subchart, users reach the values through the subchart's name. */}}
  {{- $key := append (dir .root.Template.BasePath | splitList "/charts/" | rest) [[ of_chart("key", go_string(key)) ]] | join "." }}
  {{- /* A copy through JSON leaves .Values alone, and makes all numbers one type. */}}
  {{- $values := [[ gpu_values() ]] | default dict | toJson | fromJson }}
  {{- range $name, $value := dict "key" $key "values" $values "data" $data "catalogues" (index $defaults 1) "messages" (last $defaults)
        "isAdopted" [[ of_chart("isAdopted", adopted | tojson) ]] "profiles" dict "objects" dict "workloads" list "classes" dict "classUsers" list
        "said" dict "replacedImages" dict "claimObjects" dict }}
    {{- $_ := set $ $name $value }}
  {{- end }}
[% if is_library %]
  {{- template "chartgen.fitToChart" . }}
  {{- if .chart.readsGlobals }}
    {{- template "chartgen.applyGlobals" . }}
  {{- end }}
[% elif "globals" in parts %]
  {{- template "chartgen.applyGlobals" . }}
[% endif %]
[% if is_library %]
  {{- $_ := mergeOverwrite $values (.chart.mapped | default dict) }}
[% elif value_aliases %]
  {{- template "chartgen.mapValues" . }}
[% endif %]
[% if "settings_check" in parts %]
  {{- template "chartgen.checkSettings" dict "run" . "value" $values "rule" $data.allowed.gpu "where" $key }}
[% endif %]
[% if is_library %]
  {{- with .chart.aliasError }}
    {{- fail . }}
  {{- end }}
  {{- $_ := mergeOverwrite $values (.chart.aliased | default dict) }}
[% elif adopted %]
  {{- template "chartgen.applyAliases" . }}
[% endif %]
[% if adopted %]
  {{- $settings := pick $values [[ go_words(setting_names) ]] }}
[% else %]
  {{- $settings := omit $values [[ go_words(vendors) ]] }}
[% endif %]
  {{- template "chartgen.removeNulls" $settings }}
  {{- $_ := set . "settings" (mergeOverwrite $data.settings $settings) }}
[% if has_short_block %]
  {{- /* The profiles are whole here, so the values need hold none. */}}
  {{- range [[ go_list(vendors) ]] }}
    {{- $_ := set $values . (get $values . | default dict) }}
  {{- end }}
  {{- template "chartgen.buildProfiles" . }}
[% else %]
  {{- /* An upgrade with --reuse-values from a release without GPU support lacks this chart's values.yaml.
  It then has few of that file's settings, and none of its profiles whole. */}}
  {{- $settingsLeft := pick $values [[ go_words(standing_keys) ]] }}
  {{- $hasDefaults := or (not .root.Release.IsUpgrade) (ge (len $settingsLeft) [[ (standing_keys | length + 1) // 2 ]]) }}
[% for vendor, keys in standing_profiles.items() %]
  {{- $keysLeft := pick (get $values [[ go_string(vendor) ]] | default dict) [[ go_words(keys) ]] }}
  {{- $hasDefaults = or $hasDefaults (eq (len $keysLeft) [[ keys | length ]]) }}
[% endfor %]
  {{- if $hasDefaults }}
    {{- template "chartgen.buildProfiles" . }}
  {{- end }}
[% endif %]
{{- end }}
[% if is_library %]

{{- /* Fits the library's tables to the chart that calls it: its choices, its kinds and the keys of its values. Takes the run. */}}
{{- define "chartgen.fitToChart" }}
  {{- $_ := set .data "choices" (.chart.choices | default dict) }}
  {{- $kinds := list }}
  {{- range .data.kinds }}
    {{- if or (not .name) (has .name ($.chart.kinds | default list)) }}
      {{- $kinds = append $kinds . }}
    {{- end }}
  {{- end }}
  {{- $_ := set .data "kinds" $kinds }}
  {{- range ternary .data.profiles dict (not (empty .chart.skipsImageRules)) }}
    {{- $_ := unset . "imageRules" }}
  {{- end }}
  {{- $rule := .data.allowed.gpu }}
  {{- /* A chart with a single choice has no perWorkload. */}}
  {{- if gt (len .chart.workloads) 1 }}
    {{- $_ := set $rule.keys.perWorkload.named "names" .chart.workloads }}
  {{- else }}
    {{- $_ := unset $rule.keys "perWorkload" }}
  {{- end }}
  {{- /* In an adopted block, the keys that chartgen does not know are the chart's own. */}}
  {{- if .isAdopted }}
    {{- $_ := unset $rule "isClosed" }}
    {{- $_ := unset $rule.named "isClosed" }}
    {{- range .chart.aliasedKeys }}
      {{- $_ := unset $rule.keys . }}
    {{- end }}
  {{- end }}
{{- end }}
[% endif %]

{{- /* Removes the nulls from every map in a tree, because Helm 3 and 4 differ on which they keep. */}}
{{- define "chartgen.removeNulls" }}
  {{- range $key, $value := . }}
    {{- if and (kindIs "invalid" $value) (kindIs "map" $) }}
      {{- $_ := unset $ $key }}
    {{- else if and (has (kindOf $value) (list "map" "slice")) (contains "null" (toJson $value)) }}
      {{- template "chartgen.removeNulls" $value }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Stops with an error, or keeps a warning or note for NOTES.txt. Takes: code; run or pod; and each
{name} of that code's message that the pod does not have. */}}
{{- define "chartgen.report" }}
  {{- $run := .run | default (.pod).run }}
  {{- $details := mergeOverwrite (pick (.pod | default dict) "workload" "vendor" "access") (pick $run "key") (omit . "run" "pod") }}
  {{- $message := get (regexFind (print "\n" .code ": .*(\n .*)*") $run.messages | fromYaml) .code }}
  {{- $line := print "chartgen " (first $message) "[" .code "]: " }}
  {{- range $index, $part := regexSplit "[{}]" (last $message) -1 }}
    {{- $line = print $line (ternary $part (get $details $part) (eq (mod $index 2) 0)) }}
  {{- end }}
  {{- if eq (first $message) "error" }}
    {{- fail $line }}
  {{- end }}
  {{- $_ := set $run.said (print "\n" $line) true }}
{{- end }}
