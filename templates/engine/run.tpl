{{- /* Lays the values over the defaults, and transforms the sources. Takes: root; sources; wholeChart. */}}
{{- define "chartgen.run" }}
  {{- $defaults := include (print .root.Template.BasePath "/chartgen/_defaults.tpl") . | splitList "\n---" }}
  {{- $data := first $defaults | fromYaml }}
  {{- /* In a subchart, users reach the values through the subchart's name. */}}
  {{- $key := append (dir .root.Template.BasePath | splitList "/charts/" | rest) [[ go_string(key) ]] | join "." }}
  {{- $run := dict "root" .root "sources" .sources "wholeChart" .wholeChart "key" $key "data" $data "messages" (last $defaults)
        "profiles" dict "objects" dict "workloads" list "classes" dict "classUsers" list "said" dict
        "replacedImages" dict "claimObjects" dict "catalogues" (index $defaults 1) }}
  {{- /* A copy through JSON leaves .Values alone, and makes all numbers one type. */}}
  {{- $values := [[ gpu_values(".root") ]] | default dict | toJson | fromJson }}
[% if "settings_check" in parts %]
  {{- template "chartgen.checkSettings" dict "run" $run "value" $values "rule" $data.allowed.gpu "where" $key }}
[% endif %]
[% if adopted %]
  {{- template "chartgen.applyAliases" dict "root" .root "values" $values }}
  {{- $settings := pick $values [[ go_words(setting_names) ]] }}
[% else %]
  {{- $settings := omit $values [[ go_words(vendors) ]] }}
[% endif %]
  {{- template "chartgen.removeNulls" $settings }}
  {{- $_ := set $run "settings" (mergeOverwrite $data.settings $settings) }}
  {{- /* An upgrade with --reuse-values from a release without GPU support lacks this chart's values.yaml.
  It then has few of that file's settings, and none of its profiles whole. */}}
  {{- $settingsLeft := pick $values [[ go_words(standing_keys) ]] }}
  {{- $hasDefaults := or (not .root.Release.IsUpgrade) (ge (len $settingsLeft) [[ (standing_keys | length + 1) // 2 ]]) }}
[% for vendor, keys in standing_profiles.items() %]
  {{- $keysLeft := pick (get $values [[ go_string(vendor) ]] | default dict) [[ go_words(keys) ]] }}
  {{- $hasDefaults = or $hasDefaults (eq (len $keysLeft) [[ keys | length ]]) }}
[% endfor %]
  {{- if $hasDefaults }}
    {{- template "chartgen.buildProfiles" set $run "values" $values }}
  {{- end }}
  {{- template "chartgen.transform" $run }}
  {{- if .wholeChart }}
    {{- template "chartgen.runtimeClasses" $run }}
    {{- $_ := set .root "chartgenNotes" (keys $run.said | sortAlpha | join "") }}
  {{- end }}
{{- end }}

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
