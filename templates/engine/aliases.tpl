{{- /* Copies the chart's own spellings of settings, from `aliases` in chartgen.yaml, into the GPU values.
An empty one counts as unset, as it did in the chart's own GPU block. Takes: root; values. */}}
{{- define "chartgen.applyAliases" }}
[% for path, setting in aliases.items() %]
[% if path in alias_errors %]
  {{- if not (kindIs "invalid" [[ values_at(".root", (key ~ "." ~ setting).split(".")) ]]) }}
    {{- fail [[ go_string(alias_errors[path]) ]] }}
  {{- end }}
[% endif %]
  {{- if not (has (toJson [[ values_at(".root", path.split(".")) ]]) (list "null" `""` "0" `"0"`)) }}
[% if setting == "count" %]
    {{- $_ := mergeOverwrite .values [[ go_nested(setting, "(float64 " ~ values_at(".root", path.split(".")) ~ ")") ]] }}
[% else %]
    {{- $_ := mergeOverwrite .values [[ go_nested(setting, "(deepCopy " ~ values_at(".root", path.split(".")) ~ ")") ]] }}
[% endif %]
  {{- end }}
[% endfor %]
[% if "vendor" in aliases.values() %]
  {{- $_ := set .values "vendor" (.values.vendor | default [[ go_string(vendors[0]) ]]) }}
[% endif %]
{{- end }}
