[# `to` is the dict that gets the settings, and `refuse` the action that takes an error's text. #]
[% macro copy_aliases(to, refuse) %]
[% for path, setting in aliases.items() %]
[% set own = values_at(".root", path.split(".")) %]
[% if path in alias_errors %]
{{- if not (kindIs "invalid" [[ values_at(".root", (key ~ "." ~ setting).split(".")) ]]) }}
  {{- [[ refuse ]] [[ go_string(alias_errors[path]) ]] }}
{{- end }}
[% endif %]
{{- if not (has (toJson [[ own ]]) (list "null" `""` "0" `"0"`)) }}
[% if setting == "count" %]
  {{- $_ := mergeOverwrite [[ to ]] [[ go_nested(setting, "(float64 " ~ own ~ ")") ]] }}
[% else %]
  {{- $_ := mergeOverwrite [[ to ]] [[ go_nested(setting, "(deepCopy " ~ own ~ ")") ]] }}
[% endif %]
{{- end }}
[% endfor %]
[% if "vendor" in aliases.values() %]
{{- $_ := set [[ to ]] "vendor" ([[ to ]].vendor | default [[ go_string(vendors[0]) ]]) }}
[% endif %]
[% endmacro %]
{{- /* Copies the chart's own spellings of settings, from `aliases` in chartgen.yaml, into the GPU values.
An empty one counts as unset, as it did in the chart's own GPU block. Takes the run. */}}
{{- define "chartgen.applyAliases" }}
[[ copy_aliases(".values", "fail") | indent(2, first=True) -]]
{{- end }}
