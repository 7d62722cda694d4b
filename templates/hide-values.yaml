{{- /*
This chart prints or hashes all of its values somewhere, so the GPU block alone would change its
objects. While GPU access is off, this takes the block out of .Values. It lies deeper than the
other templates because Helm renders deeper paths first.
*/ -}}
{{- $parent := .Values }}
[% for key in key_path[:-1] %]
{{- $parent = get $parent [[ go_string(key) ]] | default dict }}
[% endfor %]
{{- if not (get $parent [[ go_string(key_path[-1]) ]] | default dict).enabled }}
  {{- $_ := unset $parent [[ go_string(key_path[-1]) ]] }}
{{- end -}}
