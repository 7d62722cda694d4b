{{- /* Splits each source's text into documents, and changes the chosen workloads in them. Takes the run. */}}
{{- define "chartgen.transform" }}
  {{- range $source := .sources }}
    {{- $parts := regexSplit `(?m)(^|\A\s+)---` (replace "<no value>" "" .text) -1 }}
    {{- $_ := set $source "documents" list }}
    {{- range $index, $text := $parts }}
      {{- /* Helm trims each document, but Helm 4 not the end of a template's last one. */}}
      {{- $isTrimmed := or (lt (add1 $index) (len $parts)) (hasPrefix "v3" $.root.Capabilities.HelmVersion.Version) }}
      {{- $object := print (ternary (trim $text) (regexReplaceAll `\A\s+` $text "") $isTrimmed) "\n" | fromYaml }}
      {{- $document := dict "file" $source.file "text" $text "objects" (list $object) }}
      {{- $_ := set $source "documents" (append $source.documents $document) }}
    {{- end }}
  {{- end }}
[% if "moves" in parts %]
  {{- template "chartgen.liftWorkloads" . }}
[% endif %]
  {{- range .sources }}
    {{- range .documents }}
      {{- template "chartgen.collect" dict "run" $ "document" . "object" (first .objects) }}
    {{- end }}
  {{- end }}
[% if "moves" in parts %]
  {{- if [[ is_on() ]] }}
    {{- template "chartgen.changeWorkloads" . }}
  {{- end }}
  {{- template "chartgen.finishMoves" . }}
{{- end }}

{{- /* Chooses among the workloads, and changes the chosen ones. Takes the run. */}}
{{- define "chartgen.changeWorkloads" }}
[% endif %]
[% if "choices" in parts and "targets" in parts %]
  {{- if or .settings.targets (not .data.choices) }}
    {{- template "chartgen.matchTargets" . }}
  {{- else }}
    {{- template "chartgen.matchChoices" . }}
  {{- end }}
[% elif not takes_all %]
[% if "choices" in parts %]
  {{- template "chartgen.matchChoices" . }}
[% else %]
  {{- template "chartgen.matchTargets" . }}
[% endif %]
[% endif %]
  {{- range .workloads }}
[% if "moves" in parts %]
    {{- template "chartgen.settleMoves" . }}
[% endif %]
    {{- template "chartgen.changeWorkload" . }}
[% if takes_all and not adopted %]
  {{- else }}
    {{- template "chartgen.report" dict "run" . "code" "no-workload-on" "found" "none" }}
[% endif %]
  {{- end }}
{{- end }}

{{- /* Notes an object's name in run.objects, and one with pods in run.workloads. Takes: run; document; object. */}}
{{- define "chartgen.collect" }}
  {{- $metadata := .object.metadata | default dict }}
  {{- $name := $metadata.name | default ($metadata.generateName | default "" | trimSuffix "-") | toString }}
  {{- $id := printf "%v/%s" .object.kind $name }}
  {{- $_ := set .run.objects (print $id " in " ($metadata.namespace | default "")) "taken" }}
  {{- if eq (toString .object.kind) "RuntimeClass" }}
    {{- $_ := set .run.classes $name .object }}
  {{- end }}
[% if "dra" in parts %]
  {{- if hasPrefix "ResourceClaim" $id }}
    {{- $_ := set .run.claimObjects $id .object }}
  {{- end }}
[% endif %]
[% if has_lists %]
  {{- if and (hasSuffix "List" (toString .object.kind)) (kindIs "slice" .object.items) }}
    {{- range compact .object.items }}
      {{- template "chartgen.collect" dict "run" $.run "document" $.document "object" . }}
    {{- end }}
  {{- end }}
[% endif %]
  {{- if kindIs "invalid" (index ($metadata.annotations | default dict) "helm.sh/hook") }}
    {{- $workload := dict "run" .run "document" .document "object" .object "id" $id "name" $name "isDaemonSet" (eq (toString .object.kind) "DaemonSet") }}
    {{- template "chartgen.findPools" $workload }}
    {{- if $workload.pools }}
[% if "pass_through" in parts %]
      {{- template "chartgen.readMarker" $workload }}
[% endif %]
      {{- $_ := set .run "workloads" (append .run.workloads $workload) }}
    {{- end }}
  {{- end }}
{{- end }}
