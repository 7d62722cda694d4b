{{- /* In a chart from manifests, the templates hold the GPU lines as they were written. Where the values ask for something
else, this takes those lines out, by the moves in _moves.tpl. The rest of the engine then writes new ones. Takes the run. */}}
{{- define "chartgen.liftWorkloads" }}
  {{- template "chartgen.readMoves" . }}
  {{- $dropped := dict }}
  {{- range $source := .sources }}
    {{- range $record := get $.recorded.pools .file | default list }}
      {{- range $document := $source.documents }}
        {{- $object := first .objects }}
        {{- if and $record.key (eq (toString $object.kind) $record.kind) }}
          {{- $move := dict "run" $ "record" $record "document" $document "id" (printf "%s/%v" $record.kind ($object.metadata).name) }}
          {{- $_ := set $document "moves" (set ($document.moves | default dict) $record.pool $move) }}
          {{- template "chartgen.findOwnSettings" $move }}
          {{- template "chartgen.chooseMove" $move }}
          {{- if $move.isMoved }}
            {{- $_ := merge $document (dict "writtenText" $document.text "writtenObject" (deepCopy $object)) }}
            {{- template "chartgen.addUpMoves" $move }}
            {{- template "chartgen.editObject" $move }}
            {{- template "chartgen.printDocument" $move }}
            {{- range uniq $move.drops }}
              {{- $_ := set $dropped . (add1 (get $dropped . | default 0)) }}
            {{- end }}
          {{- end }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- /* An object goes when every pool that needed it has let it go. */}}
  {{- range $source := .sources }}
    {{- if and (hasKey $dropped .file) (eq (get $dropped .file | int) (get $.recorded.neededBy .file | int)) }}
      {{- $_ := set $source "documents" list }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Sets run.recorded to what _moves.tpl holds. A pool that chartgen.yaml chooses gains its key there. Takes the run. */}}
{{- define "chartgen.readMoves" }}
[% if is_library %]
  {{- $_ := set . "recorded" (dict "pools" dict) }}
  {{- if .chart.hasMoves }}
    {{- $_ := set . "recorded" (include (print .root.Template.BasePath "/chartgen/_moves.tpl") . | fromYaml) }}
  {{- end }}
[% else %]
  {{- $_ := set . "recorded" (include (print .root.Template.BasePath "/chartgen/_moves.tpl") . | fromYaml) }}
[% endif %]
  {{- range $file, $records := .recorded.pools }}
    {{- range $record := $records }}
      {{- range get $.data.choices $file | default list | reverse }}
        {{- if eq (.pool | default $record.pool) $record.pool }}
          {{- $_ := set $record "key" .key }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Sets move.own to the settings for its pool alone. With targets, a pool that none matches stays as written. Takes a move. */}}
{{- define "chartgen.findOwnSettings" }}
  {{- $targets := .run.settings.targets | default list }}
  {{- $_ := set . "isPassedOver" (not (empty $targets)) }}
  {{- $_ := set . "own" (ternary (get (.run.settings.perWorkload | default dict) .record.key | default dict) dict (empty $targets)) }}
  {{- range $target := reverse $targets }}
    {{- $subject := ternary (print $.id "/" $.record.pool) $.id (eq (len (splitList "/" .match)) 3) }}
    {{- if regexMatch (printf "^%s$" (regexQuoteMeta .match | replace `\*` ".*")) $subject }}
      {{- $_ := set $ "own" $target }}
      {{- $_ := set $ "isPassedOver" false }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Compares the values with the generated ones. It sets: given, the settings that differ; vendors; sorts, the words for
the vendor in a move's "when"; and isMoved. Takes a move. */}}
{{- define "chartgen.chooseMove" }}
  {{- $run := .run }}
  {{- $usual := `[[ usual_settings | tojson ]]` | fromJson }}
  {{- $settings := mergeOverwrite (omit $run.settings) .own }}
  {{- $given := pick $run.values "projectOpenclIcd" }}
  {{- range $key, $value := omit $settings "enabled" "vendor" "match" "perWorkload" "targets" "verifyRuntimeClass" "onRuntimeClassConflict" }}
    {{- $isUsual := and (hasKey $usual $key) (or (deepEqual $value (get $usual $key)) (deepEqual $value "")) }}
    {{- if not $isUsual }}
      {{- $_ := set $given $key $value }}
    {{- end }}
  {{- end }}
  {{- $vendors := $settings.vendor | default "<vendor>" | toStrings }}
  {{- $forAll := $run.settings.vendor | default "<vendor>" | toStrings }}
  {{- /* Where the manifests had several vendors, perWorkload says so, and must not hide a new vendor for all. */}}
  {{- $generated := join "," $run.recorded.generatedVendors }}
  {{- $written := join "," .record.vendors }}
  {{- if and (ne $written $generated) (eq $written (concat $vendors | sortAlpha | join ",")) (ne $generated (concat $forAll | sortAlpha | join ",")) }}
    {{- $vendors = $forAll }}
  {{- end }}
  {{- $sorts := list "another" (ternary (first $vendors) "several" (empty (rest $vendors))) }}
  {{- $isMoved := true }}
  {{- if not $settings.enabled }}
    {{- $sorts = list "off" }}
  {{- else if eq $written (concat $vendors | sortAlpha | join ",") }}
    {{- $sorts = list "its own" }}
    {{- $isMoved = not (empty $given) }}
    {{- range $vendors }}
      {{- $isMoved = or $isMoved (get $run.values .) }}
    {{- end }}
  {{- end }}
  {{- $isMoved = and $isMoved (not (and .isPassedOver $settings.enabled)) }}
  {{- range $name, $value := dict "given" $given "vendors" $vendors "sorts" $sorts "isMoved" $isMoved }}
    {{- $_ := set $ $name $value }}
  {{- end }}
{{- end }}

{{- /* Adds up the recorded moves that apply, in the move's edits, drops, carries, leavesOut and says. Takes a move. */}}
{{- define "chartgen.addUpMoves" }}
  {{- $platform := .given.clusterPlatform | default .run.platform }}
  {{- $_ := merge . (dict "edits" list "drops" list "carries" dict "leavesOut" dict "says" dict) }}
  {{- $isKnown := false }}
  {{- range $each := .record.moves }}
    {{- $applies := false }}
    {{- range $.sorts }}
      {{- $applies = or $applies (has . $each.when.vendors) }}
    {{- end }}
    {{- $isKnown = or $isKnown (and $applies (eq (len .when) 1)) }}
    {{- $applies = and $applies (has $platform (.when.platforms | default (list $platform))) }}
    {{- range $key, $pattern := .when.given }}
      {{- $applies = and $applies (hasKey $.given $key) (regexMatch $pattern (get $.given $key | toString)) }}
    {{- end }}
    {{- if and $applies .error }}
      {{- template "chartgen.report" dict "run" $.run "code" "cannot-move" "workload" $.id "problem" .error }}
    {{- else if $applies }}
      {{- $_ := set $ "edits" (concat $.edits (.edits | default list)) }}
      {{- $_ := set $ "drops" (concat $.drops (.drops | default list)) }}
      {{- range $part, $entries := pick $each "carries" "leavesOut" "says" }}
        {{- range $key, $value := $entries }}
          {{- /* A null takes a key away for good. */}}
          {{- if or (not (hasKey (get $ $part) $key)) (not (kindIs "invalid" (index (get $ $part) $key))) }}
            {{- $_ := set (get $ $part) $key $value }}
          {{- end }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- if not $isKnown }}
    {{- template "chartgen.report" dict "run" .run "code" "cannot-move" "workload" .id "problem" "the chart was made before it had this vendor." }}
  {{- end }}
  {{- range list .carries .leavesOut .says }}
    {{- template "chartgen.removeNulls" . }}
  {{- end }}
  {{- /* What the user gives wins. A model and an amount of memory are two ways to say one thing. */}}
  {{- $overruled := keys .given }}
  {{- if or .given.deviceModels .given.deviceMemory }}
    {{- $overruled = concat $overruled (list "deviceModels" "deviceMemory" "ownModels") }}
  {{- end }}
  {{- range $overruled }}
    {{- $_ := unset $.carries . }}
  {{- end }}
{{- end }}

{{- /* Gives each moved pool its target and its profile, and takes the target from one that stays as written. Takes a workload. */}}
{{- define "chartgen.settleMoves" }}
  {{- range $pool := .pools }}
    {{- $move := get ($.document.moves | default dict) (.name | default "") }}
    {{- if not $move }}
    {{- else if not $move.isMoved }}
      {{- $_ := unset $pool "target" }}
    {{- else if hasKey $pool "target" }}
      {{- $target := omit $move.carries "ownModels" }}
      {{- range $key, $value := $pool.target }}
        {{- if not (and (has $key (list "access" "placement")) (eq (toString $value) "auto")) }}
          {{- $_ := set $target $key $value }}
        {{- end }}
      {{- end }}
      {{- $_ := set $pool "target" (set $target "vendor" $move.vendors) }}
      {{- $_ := set $pool "move" (pick $move.carries "ownModels") }}
      {{- $_ := set $pool.move "profile" dict }}
      {{- with and $move.leavesOut (get $.run.profiles (first $move.vendors)) }}
        {{- $_ := set $pool.move "profile" (omit .) }}
        {{- template "chartgen.leaveOut" dict "move" $move "profile" $pool.move.profile }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Takes from a profile what the pod has done without, unless the values ask for it. Takes: move; profile. */}}
{{- define "chartgen.leaveOut" }}
  {{- $own := get .move.run.values (first .move.vendors) }}
  {{- $asked := dict "runtimeClassName" .move.given.createRuntimeClass "openclIcd" .move.given.projectOpenclIcd "volumes" $own.volumeMounts }}
  {{- range $key, $entries := .move.leavesOut }}
    {{- if or (hasKey $own $key) (get $asked $key) }}
    {{- else if kindIs "slice" $entries }}
      {{- range $entries }}
        {{- $_ := set $.profile $key (without (get $.profile $key | default list) .) }}
      {{- end }}
    {{- else }}
      {{- $_ := unset $.profile $key }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Keeps the moves' warnings that still hold. An object that has only gained chartgen's annotation gets its own text back.
Takes the run. */}}
{{- define "chartgen.finishMoves" }}
  {{- range .sources }}
    {{- range $document := .documents }}
      {{- range .moves }}
        {{- range $warning, $image := .says }}
          {{- if or (not $image) (contains (toJson $image) (toJson $document.objects)) }}
            {{- $_ := set $.said (print "\nchartgen " $warning) true }}
          {{- end }}
        {{- end }}
      {{- end }}
      {{- with .writtenObject }}
        {{- $marker := pick (((first $document.objects).metadata).annotations | default dict) "chartgen/gpu" }}
        {{- if and $marker (eq (toJson (list (merge . (dict "metadata" (dict "annotations" $marker))))) (toJson $document.objects)) }}
          {{- $_ := set $document "text" $document.writtenText }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Lays what a workload's GPU lines stand for under its settings, for chartgen.describe. Takes: run; key; own; settings. */}}
{{- define "chartgen.describeMove" }}
  {{- template "chartgen.readMoves" .run }}
  {{- range .run.recorded.pools }}
    {{- range $record := . }}
      {{- if deepEqual .key $.key }}
        {{- $move := dict "run" $.run "record" $record "id" $.key "own" $.own }}
        {{- template "chartgen.chooseMove" $move }}
        {{- template "chartgen.addUpMoves" $move }}
        {{- $_ := mergeOverwrite $.settings (dict "count" .count) $move.carries $move.given (dict "vendor" $move.vendors) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
