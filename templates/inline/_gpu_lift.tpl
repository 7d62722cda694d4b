{{- /* This chart's templates hold the GPU lines of the manifests that it was made from. Where the GPU values ask for
something else, those lines go first, and the pod then gets its GPU as any other does. The template prints each field
that this changes from $gpu.moved. _lift_table.tpl has rows for each template, which gets all that hold:
  edits      take the old lines out, or give a device the new vendor's name
  carries    are the settings that those lines stood for; the values win over them
  leavesOut  is what the pod has done without, of its vendor's row
  says       are warnings for the release's notes */}}
{{- define "<CHARTNAME>.gpu.lift" }}
  {{- $_ := set .result "moved" (dict "workload" dict "spec" dict "podMetadata" dict "pod" dict "container" dict) }}
  {{- template "<CHARTNAME>.gpu.chooseRow" . }}
  {{- template "<CHARTNAME>.gpu.chooseLift" . }}
  {{- if or .lift .root.chartgenProbe }}
    {{- template "<CHARTNAME>.gpu.findPod" . }}
  {{- end }}
  {{- if .own }}
    {{- template "<CHARTNAME>.gpu.makeEdits" . }}
  {{- end }}
  {{- if .settings.enabled }}
    {{- template "<CHARTNAME>.gpu.findDevice" . }}
    {{- if and (not .own) .written.count (has .settings.access (list nil "auto" "devicePlugin")) }}
      {{- $_ := set . "held" (dict "amount" .written.count) }}
    {{- else if and .lift.keepsDevices (not .held) }}
      {{- $_ := set . "held" (dict "name" .row.deviceClassName) }}
    {{- end }}
    {{- template "<CHARTNAME>.gpu.chooseAccess" . }}
    {{- range ternary list .table.steps (empty .own) }}
      {{- $_ := include (print "<CHARTNAME>.gpu." .) $ }}
    {{- end }}
  {{- end }}
  {{- if .own }}
    {{- template "<CHARTNAME>.gpu.placeMoved" . }}
    {{- template "<CHARTNAME>.gpu.keepWarnings" . }}
  {{- end }}
{{- end }}

{{- /* Sets written, the template's entry in the table; given, the settings that the values change; and lift, if any line is to change. */}}
{{- define "<CHARTNAME>.gpu.chooseLift" }}
  {{- $table := include (print .root.Template.BasePath "/chartgen/_lift_table.tpl") . | fromYaml }}
  {{- $_ := set .table "offers" (concat (.table.offers | default list) ($table.liftOffers | default list)) }}
  {{- range .values.compiledRow }}
    {{- $table = ternary . $table (hasKey . "lifts") }}
  {{- end }}
  {{- $_ := merge . (dict "written" dict "given" dict "lift" dict) }}
  {{- range $table.lifts }}
    {{- if deepEqual (get $.table.workloads .file) $.workload }}
      {{- $_ := set $ "written" . }}
    {{- end }}
  {{- end }}
  {{- range $name, $value := omit .settings "enabled" "vendor" "perWorkload" "compiledRow" "verifyRuntimeClass" "onRuntimeClassConflict" }}
    {{- $isUsual := or (has $value (list nil "auto")) (and (empty $value) (has $name (list "clusterPlatform" "createRuntimeClass"))) }}
    {{- if not (or $isUsual (has $name $.table.choices.vendor)) }}
      {{- $_ := set $.given $name $value }}
    {{- end }}
  {{- end }}
  {{- if not .written }}
  {{- else if not .settings.enabled }}
    {{- $_ := set . "lift" .written.whenOff }}
  {{- else if or .given .changed (ne .vendor .written.vendor) }}
    {{- template "<CHARTNAME>.gpu.joinLiftRows" . }}
  {{- end }}
{{- end }}

{{- /* Adds up the rows whose conditions hold, and lays what they carry under the settings. Stops if none were compiled for these. */}}
{{- define "<CHARTNAME>.gpu.joinLiftRows" }}
  {{- $asks := dict }}
  {{- range $name, $value := .given }}
    {{- $isOff := has $value (list "" false list (get $.table.offWords $name)) }}
    {{- if ternary (has $name $.written.canTurnOff) (has $name $.table.keys.needOffer) $isOff }}
      {{- $_ := set $asks $name $value }}
    {{- end }}
  {{- end }}
  {{- $facts := merge (pick .facts "vendor" "platform") (dict "access" (.settings.access | default "auto")) }}
  {{- $_ := merge $facts (dict "asks" $asks "hasCount" (hasKey .given "count") "hasContainers" false) }}
  {{- range $fact, $choices := .written.compiledFor }}
    {{- $problem := printf "%s is not offered. Put the settings in a values file, and run `chartgen values CHART -f FILE --in-place`." (get $facts $fact | toJson) }}
    {{- template "<CHARTNAME>.gpu.stopIf" list $ (not (has (get $facts $fact) $choices)) "not-offered" $problem }}
  {{- end }}
  {{- $lift := dict "edits" list "says" list "carries" dict }}
  {{- range .written.rows }}
    {{- $holds := true }}
    {{- range $fact, $choices := .when }}
      {{- $holds = and $holds (has (get $facts $fact) $choices) }}
    {{- end }}
    {{- if $holds }}
      {{- template "<CHARTNAME>.gpu.stopIf" list $ .error "cannot-move" (print "this chart cannot change the GPU as the values ask: " .error) }}
      {{- range $part, $entries := pick . "edits" "says" }}
        {{- $_ := set $lift $part (concat (get $lift $part) $entries) }}
      {{- end }}
      {{- $_ := merge $lift (pick . "carries" "leavesOut" "hadDevice" "keepsDevices") }}
    {{- end }}
  {{- end }}
  {{- range $name, $_ := .given }}
    {{- $_ := unset $lift.carries $name }}
  {{- end }}
  {{- $_ := mergeOverwrite .settings $lift.carries }}
  {{- $_ := mergeOverwrite .target $lift.carries }}
  {{- template "<CHARTNAME>.gpu.chooseRow" set . "lift" $lift }}
{{- end }}

{{- /* Takes the old GPU lines out of the object. Devices are renamed last, since another edit may remove them. */}}
{{- define "<CHARTNAME>.gpu.makeEdits" }}
  {{- range $renames := list false true }}
    {{- range $edit := $.lift.edits }}
      {{- if eq $renames (hasKey $edit "renames") }}
        {{- $job := set (omit $edit) "resource" $.row.resourceName }}
        {{- template "<CHARTNAME>.chartgen.editEntry" dict "job" $job "holder" $.object "at" $edit.at }}
        {{- /* A setting that was read from an entry is wrong once the values have changed that entry. */}}
        {{- range $edit.reads }}
          {{- $problem := printf "the values change %v, from which the chart reads its %s. Set %s too." (last $edit.at) . . }}
          {{- template "<CHARTNAME>.gpu.stopIf" list $ (and (get ($.lift.carries | default dict) .) (not $job.isAsWritten)) "gpu-line-changed" $problem }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Takes from the row what the pod has done without, unless the values ask for it. */}}
{{- define "<CHARTNAME>.gpu.leaveOut" }}
  {{- $asked := dict "runtimeClassName" .given.createRuntimeClass "openclIcd" .given.projectOpenclIcd "volumes" .changed.volumeMounts }}
  {{- range $field, $entries := .lift.leavesOut }}
    {{- if get $asked $field }}
    {{- else if kindIs "slice" $entries }}
      {{- range $entries }}
        {{- $_ := set $.row $field (without (get $.row $field | default list) .) }}
      {{- end }}
    {{- else if kindIs "slice" (get $.row $field) }}
      {{- $_ := set $.row $field (get $.row (print "extra" (title $field)) | default list) }}
    {{- else }}
      {{- $_ := unset $.row $field }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Leaves the rollout alone, since a pod that had a device does not need one more than before. */}}
{{- define "<CHARTNAME>.gpu.keepStrategy" }}
  {{- if .lift.hadDevice }}
    {{- $_ := unset .gains.spec "strategy" }}
  {{- end }}
{{- end }}

{{- /* Puts each field that the edits changed under moved, with its gains, as the text that takes the place of the template's. */}}
{{- define "<CHARTNAME>.gpu.placeMoved" }}
  {{- $before := pick . "root" "table" "workload" }}
  {{- template "<CHARTNAME>.gpu.findPod" $before }}
  {{- range $part, $fields := .own }}
    {{- $fields := $fields | default dict }}
    {{- $oldFields := get $before.own $part | default dict }}
    {{- $newFields := get $.result $part | default dict }}
    {{- range $field := without (keys $oldFields $fields | uniq) "jobTemplate" "template" "containers" }}
      {{- $own := index $fields $field }}
      {{- $path := print $part "." $field }}
      {{- if ne (toJson $own) (toJson (index $oldFields $field)) }}
        {{- $new := ternary (get $.result (get $.workload.places $path)) (get $newFields $field) (hasKey $fields $field) }}
        {{- $whole := $new | default $own }}
        {{- if and $new (kindIs "slice" $own) }}
          {{- $whole = concat $own $new }}
        {{- else if and $new (kindIs "map" $own) }}
          {{- $whole = merge $new $own }}
        {{- end }}
        {{- if hasKey $oldFields $field }}
          {{- template "<CHARTNAME>.gpu.stopIf" list $ (not (has $path $.workload.movable)) "needs-wrap" (print "the template cannot change its " $field ".") }}
          {{- $_ := set (get $.result.moved $part) $field (ternary (print "# The GPU values leave out " $field ".") (toYaml (dict $field $whole)) (kindIs "invalid" $whole)) }}
          {{- $_ := unset $newFields $field }}
        {{- else }}
          {{- template "<CHARTNAME>.gpu.stopIf" list $ (not (hasKey $.workload.places $part)) "needs-wrap" (print "the template has no place for " $field ".") }}
          {{- $_ := set $.result $part (set $newFields $field $whole) }}
        {{- end }}
        {{- $_ := merge (unset $oldFields $field) (pick $fields $field) }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- template "<CHARTNAME>.gpu.stopIf" list . (ne (toJson $before.object) (toJson .object)) "needs-wrap" "a GPU line stands where only style: wrap in chartgen.yaml can change it." }}
{{- end }}

{{- /* Sets warnings in the result, but not one about a part that has gone. */}}
{{- define "<CHARTNAME>.gpu.keepWarnings" }}
  {{- $_ := set .own.container "image" (.result.image | default .own.container.image) }}
  {{- $count := toString .settings.count }}
  {{- range .lift.says }}
    {{- if and (or (not .about) (contains (toJson .about) (toJson $.object))) (ne $count (toJson .unlessCount)) }}
      {{- $_ := set $.result "warnings" (append ($.result.warnings | default list) (replace "{count}" $count .text)) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Prints the warnings of every template, for NOTES.txt. */}}
{{- define "<CHARTNAME>.gpu.liftNotes" }}
  {{- $folder := .root.Template.BasePath }}
  {{- range $file, $_ := .table.workloads }}
    {{- $root := set (omit $.root) "Template" (dict "BasePath" $folder "Name" (print $folder "/" $file)) }}
    {{- range (include "<CHARTNAME>.gpu" $root | fromYaml).warnings }}
      {{- print "\nchartgen " . }}
    {{- end }}
  {{- end }}
{{- end }}
