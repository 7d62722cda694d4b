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
[% macro map_values(to) %]
[% for alias in value_aliases %]
{{- if eq (toJson [[ values_at(".root", alias.when.split(".")) ]]) [[ go_string(alias["is"] | tojson) ]] }}
  {{- $_ := mergeOverwrite [[ to ]] [[ go_nested(alias.set, "(fromJson " ~ go_string({"to": alias.to} | tojson) ~ ").to") ]] }}
{{- end }}
[% endfor %]
[% endmacro %]
[% if value_aliases %]
{{- /* Sets what the chart's own values stand for, by `valueAliases` in chartgen.yaml. Takes the run. */}}
{{- define "chartgen.mapValues" }}
[[ map_values(".values") | indent(2, first=True) -]]
{{- end }}

[% endif %]
{{- /* Copies the chart's own spellings of settings, from `aliases` in chartgen.yaml, into the GPU values.
An empty one counts as unset, as it did in the chart's own GPU block. Takes the run. */}}
{{- define "chartgen.applyAliases" }}
[[ copy_aliases(".values", "fail") | indent(2, first=True) -]]
{{- end }}
