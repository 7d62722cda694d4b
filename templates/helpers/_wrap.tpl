{{- /*
Renders one wrapped template, and gives its workloads GPU access if that is on.
Takes: root, the chart's context; file, the template's path under templates/.
*/ -}}
{{- $root := .root }}
{{- $_ := set $root "chartgenInner" true }}
{{- $text := include (print $root.Template.BasePath "/" .file) $root }}
{{- $_ := unset $root "chartgenInner" }}

{{- $job := dict "root" $root }}
{{- include (print $root.Template.BasePath "/chartgen/_job.tpl") $job }}
{{- if not $job.settings.enabled }}
  {{- $text }}
{{- else }}
  {{- /* Where this is the only wrapped template, gpu.yaml has just done the same work. */}}
  {{- $documents := get ($root.chartgenDone | default dict) (print "\n---\n" (trim $text)) }}
  {{- if not $documents }}
    {{- include (print $job.lib "_transform.tpl") (dict "job" $job "text" $text) }}
    {{- $documents = $job.documents }}
  {{- end }}
  {{- range $document := $documents }}
    {{- if not $document.changed }}
      {{- print "---\n" $document.text }}
    {{- else }}
      {{- range $object := concat $document.companions (list $document.object) $document.copies }}
        {{- $yaml := toYaml $object }}
        {{- if not $yaml }}
          {{- include $job.report (dict "job" $job "code" "invalid-workload"
                "workload" $object.kind "problem" "it holds a control character that Helm cannot write") }}
        {{- end }}
        {{- print "---\n" $yaml "\n" }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end -}}
