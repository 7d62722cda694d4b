{{- /* Prints, as YAML, what a workload gains for GPU access. While that is off, it gains nothing.
  spec, podMetadata, pod, container   the new fields for that part of the workload
  env, tolerations and the like       more entries for a list or a map that the workload has
  resources, affinity, image          the whole new value of a field that it has
  objects                             what the pod needs beside it
  enabled, vendor, count, access      the settings, for any template that wants them
Each other define takes the dict $gpu, and leaves its results there. */}}
{{- define "<CHARTNAME>.gpu" }}
  {{- $result := dict "env" list "volumeMounts" list "volumes" list "tolerations" list "nodeSelector" dict "podAnnotations" dict }}
  {{- $gpu := dict "root" . "result" $result "text" "" "table" (include (print .Template.BasePath "/chartgen/_table.tpl") . | fromYaml) }}
  {{- template "<CHARTNAME>.gpu.readSettings" $gpu }}
  {{- if $gpu.workload.hasGpuLines }}
    {{- template "<CHARTNAME>.gpu.lift" $gpu }}
  {{- else if $gpu.settings.enabled }}
    {{- template "<CHARTNAME>.gpu.chooseRow" $gpu }}
    {{- template "<CHARTNAME>.gpu.findPod" $gpu }}
    {{- template "<CHARTNAME>.gpu.findDevice" $gpu }}
    {{- template "<CHARTNAME>.gpu.chooseAccess" $gpu }}
    {{- range ternary list $gpu.table.steps (empty $gpu.own) }}
      {{- $_ := include (print "<CHARTNAME>.gpu." .) $gpu }}
    {{- end }}
  {{- end }}
  {{- toYaml $result }}
{{- end }}

{{- /* Sets values; workload, this template's entry in the table; target, its own values; and settings, all that hold for it. */}}
{{- define "<CHARTNAME>.gpu.readSettings" }}
  {{- $values := .root.Values }}
  {{- range splitList "." .table.valuesKey }}
    {{- $values = get $values . | default dict }}
  {{- end }}
  {{- $_ := set . "values" (toJson $values | fromJson) }}
  {{- if .table.aliases }}
    {{- template "<CHARTNAME>.gpu.readAliases" . }}
  {{- end }}
  {{- $file := trimPrefix (print .root.Template.BasePath "/") .root.Template.Name }}
  {{- $_ := set . "workload" (get (.table.workloads | default dict) (.root.chartgenFile | default $file) | default dict) }}
  {{- $_ := set . "target" (get (.values.perWorkload | default dict) (toString .workload.key) | default dict) }}
  {{- $inherited := omit .values (ternary "count" "" (eq (toString .target.access) "host")) }}
  {{- $_ := set . "settings" (mergeOverwrite $inherited .target) }}
  {{- template "<CHARTNAME>.gpu.checkKeys" list . .values (concat .table.keys.settings .table.choices.vendor) }}
  {{- template "<CHARTNAME>.gpu.checkKeys" list . .values.perWorkload .table.keys.perWorkload }}
  {{- template "<CHARTNAME>.gpu.checkKeys" list . .target .table.keys.workload }}
  {{- range $name, $choices := .table.choices }}
    {{- $value := index $.settings $name }}
    {{- $problem := printf "%s cannot be %s. Choose from %s." $name (toJson $value) (toJson $choices) }}
    {{- template "<CHARTNAME>.gpu.stopIf" list $ (not (has $value (append $choices nil))) "invalid-values" $problem }}
  {{- end }}
{{- end }}

{{- /* Stops at an unknown key, unless the chart has keys of its own there. Takes a list: $gpu, a map, the known keys. */}}
{{- define "<CHARTNAME>.gpu.checkKeys" }}
  {{- $known := last . | default list }}
  {{- range $name, $value := index . 1 }}
    {{- $advice := printf "Choose from %s." (toJson $known) }}
    {{- range $known }}
      {{- $isAlike := lt (len (print (trimAll $name .) (trimAll . $name))) 2 }}
      {{- $advice = ternary (printf "Did you mean %s?" .) $advice $isAlike }}
    {{- end }}
    {{- $isKnown := or (has $name $known) (kindIs "invalid" $value) (first $).table.isAdopted }}
    {{- template "<CHARTNAME>.gpu.stopIf" list (first $) (not $isKnown) "invalid-values" (print $name " is unknown. " $advice) }}
  {{- end }}
{{- end }}

{{- /* Sets vendor; platform; changed, the vendor's fields that the values change; and row, all its fields. */}}
{{- define "<CHARTNAME>.gpu.chooseRow" }}
  {{- $_ := set . "vendor" (.settings.vendor | default (first .table.choices.vendor)) }}
  {{- $global := (.root.Values.global).gpu }}
  {{- $global = ternary $global dict (kindIs "map" $global) | toJson | fromJson }}
  {{- if has .settings.clusterPlatform (list nil "" "auto") }}
    {{- $_ := set .settings "clusterPlatform" ($global.clusterPlatform | default .settings.clusterPlatform) }}
  {{- end }}
  {{- $platform := .settings.clusterPlatform | default "" }}
  {{- range .table.platformsByApi }}
    {{- if and (eq $platform "auto") ($.root.Capabilities.APIVersions.Has .api) }}
      {{- $platform = .platform }}
    {{- end }}
  {{- end }}
  {{- $_ := set . "facts" (dict "vendor" .vendor "platform" (trimPrefix "auto" $platform) "createRuntimeClass" (not (empty .settings.createRuntimeClass))) }}
  {{- /* A field that is as the table has it leaves room for global.gpu and for the platform. Helm deletes one that is set to null. */}}
  {{- template "<CHARTNAME>.gpu.findWrittenFields" . }}
  {{- $usual := get .table.vendors .vendor | default dict }}
  {{- $fields := get .values .vendor | default dict }}
  {{- template "<CHARTNAME>.gpu.checkKeys" list . $fields .table.keys.vendor }}
  {{- $_ := set . "changed" (get $global .vendor | default dict) }}
  {{- range concat (keys $fields) .writtenFields }}
    {{- if not (deepEqual (index $fields .) (index $usual .)) }}
      {{- template "<CHARTNAME>.gpu.change" list $.changed . (index $fields .) }}
    {{- end }}
  {{- end }}
  {{- template "<CHARTNAME>.gpu.joinRows" set . "rows" (prepend (.table.rows | default list) $usual) }}
{{- end }}

{{- /* Sets writtenFields: the vendor's fields in values.yaml. There are none if most keys are missing, as --reuse-values can leave them. */}}
{{- define "<CHARTNAME>.gpu.findWrittenFields" }}
  {{- $keys := concat (list "vendor" "access" "placement") .table.choices.vendor }}
  {{- $missing := $keys }}
  {{- range keys .values }}
    {{- $missing = without $missing . }}
  {{- end }}
  {{- $_ := set . "writtenFields" (ternary (.table.keys.inValues | default list) list (lt (mul 2 (len $missing)) (len $keys))) }}
  {{- template "<CHARTNAME>.gpu.stopIf" list . (and .writtenFields (has .vendor $missing)) "missing-profile" (print .vendor " cannot be null.") }}
{{- end }}

{{- /* Sets row: the rows whose conditions hold for the facts, with the changed fields over them. */}}
{{- define "<CHARTNAME>.gpu.joinRows" }}
  {{- $row := dict }}
  {{- range .rows }}
    {{- $holds := true }}
    {{- range $fact, $choices := .when }}
      {{- $holds = and $holds (has (get $.facts $fact) $choices) }}
    {{- end }}
    {{- range $field, $value := ternary . dict $holds }}
      {{- $_ := set $row $field $value }}
    {{- end }}
  {{- end }}
  {{- $row = toJson $row | fromJson }}
  {{- range $field, $value := toJson .changed | fromJson }}
    {{- template "<CHARTNAME>.gpu.change" list $row $field $value }}
  {{- end }}
  {{- range $field := list "env" "volumes" "volumeMounts" "tolerations" "nodeLabels" }}
    {{- $_ := set $row $field (concat (get $row (print "extra" (title $field)) | default list) (get $row $field | default list)) }}
  {{- end }}
  {{- $_ := set $row "tolerations" (concat $row.tolerations (.target.tolerations | default list) | uniq) }}
  {{- $_ := set . "row" (mergeOverwrite $row (omit .target "tolerations")) }}
{{- end }}

{{- /* Changes a field as Helm's values would: two maps merge, and all else is replaced. Takes a list: a map, a key, a value. */}}
{{- define "<CHARTNAME>.gpu.change" }}
  {{- $old := index (first .) (index . 1) }}
  {{- if and (kindIs "map" $old) (kindIs "map" (last .)) }}
    {{- $_ := mergeOverwrite $old (last .) }}
  {{- else }}
    {{- $_ := set (first .) (index . 1) (last .) }}
  {{- end }}
{{- end }}

{{- /* Renders the template without GPU access. Sets text; object, its workload; and own, the parts of that. */}}
{{- define "<CHARTNAME>.gpu.findPod" }}
  {{- if .root.chartgenProbe }}
    {{- $_ := set .result "container" (dict "chartgenProbe" true) }}
  {{- else if .workload.places }}
    {{- $_ := set . "text" (include .root.Template.Name (set (omit .root) "chartgenProbe" true) | replace "<no value>" "") }}
  {{- end }}
  {{- range regexSplit "(?m)^---" .text -1 }}
    {{- if contains "chartgenProbe" . }}
      {{- $object := fromYaml . }}
      {{- template "<CHARTNAME>.gpu.stopIf" list $ $object.Error "invalid-output" (print $.root.Template.Name ": " $object.Error) }}
      {{- $template := (($object.spec.jobTemplate).spec | default $object.spec).template }}
      {{- range $template.spec.containers }}
        {{- if .chartgenProbe }}
          {{- template "<CHARTNAME>.gpu.stopIf" list $ (or $.own (eq $object.kind "DaemonSet")) "needs-wrap" "a DaemonSet, or several workloads in one template, need style: wrap in chartgen.yaml." }}
          {{- $_ := set $ "own" (dict "workload" $object.metadata "spec" $object.spec "podMetadata" $template.metadata "pod" $template.spec "container" .) }}
          {{- $_ := set $ "object" $object }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- template "<CHARTNAME>.gpu.stopIf" list . (and (not .own) (regexMatch `(?m)^\s+containers:` .text)) "needs-wrap" "this form of the workload has no $gpu.container." }}
{{- end }}

{{- /* Sets held, a device of this vendor that the pod asks for itself, and foreign, one of any vendor. */}}
{{- define "<CHARTNAME>.gpu.findDevice" }}
  {{- $resources := ((.own).container).resources | default dict }}
  {{- $names := concat (list .row.resourceName) (.row.deviceNames | default list) | compact }}
  {{- range $name, $amount := merge dict ($resources.limits | default dict) ($resources.requests | default dict) (((.own).podMetadata).annotations | default dict) }}
    {{- range $part, $patterns := dict "held" $names "foreign" $.table.anyDevice }}
      {{- if and $amount (ne (toString $amount) "0") (regexMatch (printf "^(%s)$" (join "|" $patterns | replace "*" ".*")) $name) }}
        {{- $_ := set $ $part (dict "name" $name "amount" $amount) }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- if and $resources.claims .row.deviceClassName (contains (toString .row.deviceClassName) .text) }}
    {{- $_ := set . "held" (dict "name" .row.deviceClassName) }}
  {{- end }}
{{- end }}

{{- /* Sets access, count and devices, and stops at settings that would give a wrong pod. */}}
{{- define "<CHARTNAME>.gpu.chooseAccess" }}
  {{- template "<CHARTNAME>.gpu.stopIf" list . (not (regexMatch `^(null|[1-9]\d*)$` (toJson .settings.count))) "invalid-values" "count must be a whole number from 1." }}
  {{- $access := .settings.access | default "auto" }}
  {{- $isTheChartsCount := and .table.isAdopted (or .held (and (eq $access "host") (eq (int .settings.count) 1))) }}
  {{- $_ := set . "count" (ternary (int .settings.count) 0 (empty $isTheChartsCount)) }}
  {{- $wantsCdi := and .settings.cdiDevice .row.cdiAnnotation }}
  {{- if and (eq $access "auto") .held }}
    {{- $access = ternary "dra" "devicePlugin" (empty .held.amount) }}
  {{- else if eq $access "auto" }}
    {{- $reserves := or .count .settings.deviceShare .settings.sharingMethod (and .row.resourceName (not $wantsCdi)) }}
    {{- $access = ternary "host" "devicePlugin" (empty $reserves) }}
  {{- end }}
  {{- $isHost := eq $access "host" }}
  {{- $devices := coalesce .count (.held).amount (and (eq $access "dra") .settings.adminAccess "all") 1 }}
  {{- $_ := merge . (dict "access" $access "devices" (ternary "" (toString $devices) $isHost)) }}
  {{- $_ := merge .result (pick . "vendor" "access") (dict "enabled" true "count" (int .devices)) }}
  {{- $needed := ternary "deviceClassName" "resourceName" (eq $access "dra") }}
  {{- $mayHaveBoth := or .held (and $isHost (not .table.isAdopted)) }}
  {{- template "<CHARTNAME>.gpu.stopIf" list . (and $isHost .count) "host-with-count" "access host reserves no device, so it takes no count." }}
  {{- template "<CHARTNAME>.gpu.stopIf" list . (and $isHost .row.noHostAccess (not .held)) "no-host-access" .row.noHostAccess }}
  {{- template "<CHARTNAME>.gpu.stopIf" list . (not (or $isHost (get .row $needed))) "access-unsupported" (printf "access %s needs %s.%s." $access .vendor $needed) }}
  {{- template "<CHARTNAME>.gpu.stopIf" list . (and $wantsCdi (not $isHost)) "cdi-needs-host" "cdiDevice works only with access host." }}
  {{- template "<CHARTNAME>.gpu.stopIf" list . (and .foreign (not $mayHaveBoth)) "chart-asks-for-another-vendor" (printf "the pod asks for %v, which is not of %s. Remove that, or change the vendor." (.foreign).name .vendor) }}
{{- end }}

{{- /* Stops Helm if a condition holds. Takes a list: $gpu, the condition, a code, and what is wrong. */}}
{{- define "<CHARTNAME>.gpu.stopIf" }}
  {{- if index . 1 }}
    {{- fail (printf "chartgen error[%s]: %s See %s in the values of %s." (index . 2) (last .) (first .).table.valuesKey (first .).root.Chart.Name) }}
  {{- end }}
{{- end }}

{{- /* Prints, for NOTES.txt, the platform that was recognised, and the label that the nodes need. */}}
{{- define "<CHARTNAME>.gpu.notes" }}
  {{- $gpu := dict "root" . "table" (include (print .Template.BasePath "/chartgen/_table.tpl") . | fromYaml) }}
  {{- template "<CHARTNAME>.gpu.readSettings" $gpu }}
  {{- if $gpu.settings.enabled }}
    {{- template "<CHARTNAME>.gpu.chooseRow" $gpu }}
    {{- if and $gpu.facts.platform (eq (toString $gpu.settings.clusterPlatform) "auto") }}
      {{- printf "\nFor GPU access, this cluster looks like %s. If it is not, set %s.clusterPlatform." $gpu.facts.platform $gpu.table.valuesKey }}
    {{- end }}
    {{- if or (eq (toString $gpu.settings.access) "host") (eq (toString $gpu.settings.placement) "gpuNodes") }}
      {{- print "\nThe GPU pods run only on nodes with a label of " $gpu.vendor ". " ($gpu.row.nodeLabelAdvice | default "") }}
    {{- end }}
  {{- end }}
  {{- if $gpu.table.hasLifts }}
    {{- template "<CHARTNAME>.gpu.liftNotes" $gpu }}
  {{- end }}
{{- end }}
