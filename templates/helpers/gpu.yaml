{{- /*
Looks at all the wrapped templates together: raises the errors that concern the whole chart,
and emits the RuntimeClasses. With GPU access off it does nothing.

Start reading at _wrap.tpl, which changes each workload. The helpers include each other by
path and define no names, so charts under one umbrella cannot replace each other's. Each takes
a dict, and answers either with text or by setting keys in a dict that it was given.
*/ -}}
{{- $job := dict "root" . }}
{{- include (print .Template.BasePath "/chartgen/_job.tpl") $job }}
{{- if $job.settings.enabled }}
  {{- /* Render on a copy, or a template that changes .Values would change it twice. */}}
  {{- $copy := omit . "Values" }}
  {{- $_ := set $copy "Values" (deepCopy .Values) }}
  {{- $_ := set $copy "chartgenInner" true }}
  {{- $text := "" }}
  {{- range $file := [[ go_list(rendered_files) ]] }}
    {{- $path := print $.Template.BasePath "/" $file }}
    {{- $_ := set $copy "Template" (dict "Name" $path "BasePath" $.Template.BasePath) }}
[% if preludes %]
    {{- $output := include $path $copy }}
    {{- /* These are rendered only for what they do to .Values. */}}
    {{- if not (has $file ([[ go_list(preludes) ]])) }}
      {{- $text = print $text "\n---\n" (trim $output) }}
    {{- end }}
[% else %]
    {{- $text = print $text "\n---\n" (trim (include $path $copy)) }}
[% endif %]
  {{- end }}
  {{- include (print $job.lib "_transform.tpl") (dict "job" $job "text" $text "wholeChart" true) }}
  {{- include (print $job.lib "_runtimeclass.tpl") $job }}
  {{- /* Helm renders deeper paths first, so _wrap.tpl and NOTES.txt find these. */}}
  {{- $_ := set . "chartgenDone" (dict $text $job.documents) }}
  {{- $_ := set . "chartgenNotes" (keys $job.said | sortAlpha) }}
{{- end }}
