{{- /* This chart's templates hold the GPU lines of the manifests that it was made from. Where the GPU values ask for
something else, those lines go first, and the pod then gets its GPU as any other does. _lift_table.tpl has rows for each
pool of pods. The pool gets all that is in each row whose conditions hold:
  edits      take the old lines out, or give a device the new vendor's name
  drops      are the templates whose objects only those lines needed
  carries    are the settings that those lines stood for; the values win over them
  leavesOut  is what the pod has done without, of its vendor's row
  says       are warnings for the release's notes */}}

{{- /* Sets gpu.lifts, with what happens to each pool, and gpu.dropped, the templates that give nothing. Takes: root; gpu. */}}
{{- define "<CHARTNAME>.chartgen.chooseLifts" }}
  {{- $table := include (print .root.Template.BasePath "/chartgen/_lift_table.tpl") . | fromYaml }}
  {{- $_ := set .gpu.table "liftOffers" $table.liftOffers }}
  {{- $pools := $table.lifts }}
  {{- range .gpu.values.compiledRow }}
    {{- if hasKey . "lifts" }}
      {{- $pools = .lifts }}
    {{- end }}
  {{- end }}
  {{- $dropped := list }}
  {{- $stillNeeded := list }}
  {{- range $pools }}
    {{- $name := ternary (print $.root.Release.Name "-" .name) .name (not (empty $.root.Values.prefixWithRelease)) }}
    {{- $lift := dict "gpu" $.gpu "written" . "firstVendor" (first $pools).vendor "workload" (print .kind "/" $name) }}
    {{- $_ := merge $lift (dict "source" (pick . "file") "kind" .kind "name" $name "pool" (dict "name" .pool) "pools" list) }}
    {{- template "<CHARTNAME>.chartgen.findChoice" $lift }}
    {{- $_ := merge $lift (dict "edits" list "drops" list "says" list "carries" dict "leavesOut" dict) }}
    {{- if $lift.settings }}
      {{- template "<CHARTNAME>.chartgen.chooseLift" $lift }}
    {{- else }}
      {{- $_ := merge $lift (dict "staysAsWritten" true "settings" dict "target" dict) }}
    {{- end }}
    {{- $dropped = concat $dropped $lift.drops }}
    {{- range .whenOff.drops }}
      {{- if not (has . $lift.drops) }}
        {{- $stillNeeded = append $stillNeeded . }}
      {{- end }}
    {{- end }}
    {{- $_ := set $.gpu.lifts (list .file .kind .pool | compact | join "/") (omit $lift "gpu") }}
  {{- end }}
  {{- range $stillNeeded }}
    {{- $dropped = without $dropped . }}
  {{- end }}
  {{- $_ := set .gpu "dropped" $dropped }}
{{- end }}

{{- /* Adds up the rows for one pool, and lays what they carry under its settings. Takes a lift, with its settings. */}}
{{- define "<CHARTNAME>.chartgen.chooseLift" }}
  {{- template "<CHARTNAME>.chartgen.findChanges" . }}
  {{- $search := dict "found" (list .written.whenOff) }}
  {{- if and .settings.enabled .isChanged }}
    {{- template "<CHARTNAME>.chartgen.findLiftRows" set $search "lift" . }}
  {{- else if .settings.enabled }}
    {{- $_ := set . "staysAsWritten" true }}
    {{- $_ := set $search "found" list }}
  {{- end }}
  {{- range $search.found }}
    {{- template "<CHARTNAME>.chartgen.stopIf" list .error "cannot-move" $ (dict "problem" .error) }}
    {{- range $part, $entries := pick . "edits" "drops" "says" }}
      {{- $_ := set $ $part (concat (get $ $part) $entries) }}
    {{- end }}
    {{- $_ := merge $ (pick . "carries" "leavesOut" "hadDevice" "keepsDevices" | deepCopy) }}
  {{- end }}
  {{- range $name, $_ := .given }}
    {{- $_ := unset $.carries $name }}
  {{- end }}
  {{- range list .target .settings }}
    {{- $_ := mergeOverwrite . $.carries (dict "vendor" $.vendors) }}
  {{- end }}
{{- end }}

{{- /* Compares the values with the generated ones. Sets given, the settings that differ; vendors; and isChanged. Takes a lift. */}}
{{- define "<CHARTNAME>.chartgen.findChanges" }}
  {{- $own := ternary (get (.gpu.settings.perWorkload | default dict) (.choice.key | default "")) .choice (empty .gpu.table.targets) }}
  {{- $values := mergeOverwrite (deepCopy .gpu.values) ($own | default dict) }}
  {{- $_ := set . "given" dict }}
  {{- range $name, $value := omit $values "enabled" "vendor" "perWorkload" "targets" "match" "isForOnePool" "compiledRow" }}
    {{- $usual := list nil "auto" }}
    {{- if and (hasKey $.gpu.table.defaults $name) (ne $name "projectOpenclIcd") }}
      {{- $usual = concat $usual (list "" (get $.gpu.table.defaults $name)) }}
    {{- end }}
    {{- $isForPods := not (has $name (concat $.gpu.table.choices.vendor (list "verifyRuntimeClass" "onRuntimeClassConflict"))) }}
    {{- if and $isForPods (not (has $value $usual)) }}
      {{- $_ := set $.given $name $value }}
    {{- end }}
  {{- end }}
  {{- /* Where the manifests had several vendors, perWorkload says so, and must not hide a new vendor for all. */}}
  {{- $_ := set . "vendors" (toStrings .settings.vendor) }}
  {{- $forAll := toStrings .gpu.settings.vendor }}
  {{- $written := .written.vendor }}
  {{- if and (ne $written .firstVendor) (eq $written (concat .vendors | sortAlpha | join ",")) (ne .firstVendor (concat $forAll | sortAlpha | join ",")) }}
    {{- $_ := set . "vendors" $forAll }}
  {{- end }}
  {{- $_ := set . "keepsVendors" (eq $written (concat .vendors | sortAlpha | join ",")) }}
  {{- $_ := set . "isChanged" (or .given (not .keepsVendors)) }}
  {{- range .vendors }}
    {{- $_ := set $ "isChanged" (or $.isChanged (get $.gpu.values .)) }}
  {{- end }}
{{- end }}

{{- /* Sets found: the rows for a pool's settings. Stops if none were compiled for them. Takes: lift. */}}
{{- define "<CHARTNAME>.chartgen.findLiftRows" }}
  {{- $lift := .lift }}
  {{- $asks := dict }}
  {{- range $name, $value := $lift.given }}
    {{- $isOff := has $value (list "" false list (get $lift.gpu.table.offWords $name)) }}
    {{- if ternary (has $name $lift.written.canTurnOff) (has $name $lift.gpu.table.keys.needOffer) $isOff }}
      {{- $_ := set $asks $name $value }}
    {{- end }}
  {{- end }}
  {{- $vendor := ternary (first $lift.vendors) "several vendors" (empty (rest $lift.vendors)) }}
  {{- $facts := dict "asks" $asks "vendor" (ternary $lift.written.vendor $vendor $lift.keepsVendors) "access" $lift.settings.access }}
  {{- $_ := set $facts "platform" (regexReplaceAll "^auto$" $lift.settings.clusterPlatform "") }}
  {{- $_ := set $facts "hasCount" (hasKey $lift.given "count") }}
  {{- $_ := set $facts "hasContainers" (hasKey $lift.given "containers") }}
  {{- $offers := compact $lift.written.compiledFor.asks }}
  {{- $words := dict "asked" (toJson $asks) "offers" (ternary "none" (toJson $offers) (empty $offers)) }}
  {{- template "<CHARTNAME>.chartgen.stopIf" list (not (has $asks $lift.written.compiledFor.asks)) "not-offered" $lift $words }}
  {{- range $fact, $choices := $lift.written.compiledFor }}
    {{- $problem := printf "it has no rows for the %s %s." $fact (get $facts $fact | toJson) }}
    {{- template "<CHARTNAME>.chartgen.stopIf" list (not (has (get $facts $fact) $choices)) "cannot-move" $lift (dict "problem" $problem) }}
  {{- end }}
  {{- $_ := set . "rows" $lift.written.rows }}
  {{- template "<CHARTNAME>.chartgen.findRows" set . "facts" $facts }}
{{- end }}

{{- /* Takes from a pod's row what the pod has done without, unless the values ask for it. Takes a pod, with its lift. */}}
{{- define "<CHARTNAME>.chartgen.leaveOut" }}
  {{- $own := get .gpu.values .vendor | default dict }}
  {{- $given := .lift.given }}
  {{- $asked := dict "runtimeClassName" $given.createRuntimeClass "openclIcd" $given.projectOpenclIcd "volumes" $own.volumeMounts }}
  {{- range $field, $entries := .lift.leavesOut }}
    {{- if not (get $asked $field) }}
      {{- if kindIs "slice" $entries }}
        {{- range $entries }}
          {{- $_ := set $.row $field (without (get $.row $field | default list) .) }}
        {{- end }}
      {{- else }}
        {{- $_ := unset $.row $field }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Keeps the warnings of an object's lifts for NOTES.txt, but not one about a part that has gone. Takes: gpu; object; lifts. */}}
{{- define "<CHARTNAME>.chartgen.keepWarnings" }}
  {{- range .lifts }}
    {{- $count := toString .settings.count }}
    {{- range .says }}
      {{- if and (or (not .about) (contains (toJson .about) (toJson $.object))) (ne $count (toJson .unlessCount)) }}
        {{- $_ := set $.gpu.notes (replace "{count}" $count .text) true }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
