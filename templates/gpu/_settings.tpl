{{- /* Reads the table and the GPU values into root.chartgen. Takes: root; and library, the folder of a shared table. */}}
{{- define "<CHARTNAME>.chartgen.readValues" }}
  {{- $table := dict }}
  {{- range list (print .root.Template.BasePath "/chartgen") .library | compact }}
    {{- $table = merge $table (include (print . "/_table.tpl") $ | fromYaml) }}
  {{- end }}
  {{- $values := .root.Values }}
  {{- range splitList "." $table.valuesKey }}
    {{- $values = get $values . | default dict }}
  {{- end }}
  {{- /* The copy through JSON makes all numbers one type. The key is for messages, so it has a subchart's name. */}}
  {{- $gpu := dict "table" $table "values" (toJson $values | fromJson) "notes" dict "names" dict "classes" dict "classUsers" dict "chosen" dict }}
  {{- $_ := set $gpu "key" (append (dir .root.Template.BasePath | splitList "/charts/" | rest) $table.valuesKey | join ".") }}
  {{- $_ := set (set . "gpu" $gpu).root "chartgen" $gpu }}
  {{- if $table.isAdopted }}
    {{- template "<CHARTNAME>.chartgen.readAliases" . }}
  {{- end }}
  {{- $global := (.root.Values.global).gpu }}
  {{- $global = ternary $global dict (kindIs "map" $global) | toJson | fromJson }}
  {{- if and $global.clusterPlatform (deepEqual ($gpu.values.clusterPlatform | default "auto") "auto") }}
    {{- $_ := set $gpu.values "clusterPlatform" $global.clusterPlatform }}
  {{- end }}
  {{- template "<CHARTNAME>.chartgen.checkValues" list $gpu "" $gpu.values (concat $table.keys.settings $table.choices.vendor) }}
  {{- range $table.choices.vendor }}
    {{- $_ := set $gpu.values . (mergeOverwrite (get $global . | default dict) (get $gpu.values . | default dict)) }}
    {{- template "<CHARTNAME>.chartgen.checkValues" list $gpu (print "." .) (get $gpu.values .) $table.keys.vendor }}
  {{- end }}
  {{- $settings := deepCopy $gpu.values }}
  {{- template "<CHARTNAME>.chartgen.removeNulls" $settings }}
  {{- $_ := set (set $gpu "settings" (mergeOverwrite $table.defaults $settings)) "isOn" $settings.enabled }}
  {{- $workloadKeys := and $table.keys.workload $table.workloadKeys | default list }}
  {{- template "<CHARTNAME>.chartgen.checkValues" list $gpu ".perWorkload" $settings.perWorkload $workloadKeys }}
  {{- range $name, $own := $settings.perWorkload }}
    {{- template "<CHARTNAME>.chartgen.checkValues" list $gpu (print ".perWorkload." $name) $own $table.keys.workload }}
    {{- $_ := set $gpu "isOn" (or $gpu.isOn $own.enabled) }}
  {{- end }}
  {{- range $table.platformsByApi }}
    {{- if and $gpu.isOn (eq $gpu.settings.clusterPlatform "auto") ($.root.Capabilities.APIVersions.Has .api) }}
      {{- $_ := set $gpu.settings "clusterPlatform" .platform }}
      {{- template "<CHARTNAME>.chartgen.note" list "platform-recognised" $ . }}
    {{- end }}
  {{- end }}
  {{- range $name, $value := pick $settings "targets" "workloadKinds" }}
    {{- if and $value $gpu.isOn }}
      {{- $search := dict "gpu" $gpu "asked" (dict $name $value) }}
      {{- template "<CHARTNAME>.chartgen.findOffer" $search }}
      {{- template "<CHARTNAME>.chartgen.stopUnlessOffered" set $search "row" (last $search.offerRows | default dict) }}
      {{- $_ := mergeOverwrite $table $search.row }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Stops at an unknown key, or a word that is not among a key's choices. Takes a list: gpu, the map's path, the map, its keys. */}}
{{- define "<CHARTNAME>.chartgen.checkValues" }}
  {{- $gpu := first . }}
  {{- range $name, $value := index . 2 }}
    {{- $about := dict "gpu" $gpu "setting" (print $gpu.key (index $ 1) "." $name) }}
    {{- if not (or (has $name (last $ | default list)) (and $gpu.table.isAdopted (not (hasPrefix ".perWorkload" (index $ 1))))) }}
      {{- $alike := list }}
      {{- range last $ }}
        {{- $alike = append $alike (ternary . "" (lt (len (print (trimAll $name .) (trimAll . $name))) 2)) }}
      {{- end }}
      {{- $advice := ternary "The keys here are: %s." "Did you mean %s?" (empty (compact $alike)) }}
      {{- $problem := printf (print "is unknown. " $advice) (compact $alike | default (last $) | default (list "none") | join ", ") }}
      {{- template "<CHARTNAME>.chartgen.stopIf" list true "invalid-values" (set $about "problem" $problem) }}
    {{- end }}
    {{- with $choices := and (ne (index $ 1) ".perWorkload") (get $gpu.table.choices $name) }}
      {{- range without (ternary $value (list $value) (kindIs "slice" $value)) nil }}
        {{- $problem := printf "cannot be %s. Choose from %s." (toJson .) (toJson $choices) }}
        {{- template "<CHARTNAME>.chartgen.stopIf" list (not (has . $choices)) "invalid-values" (set $about "problem" $problem) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Sets target, the settings for one workload alone, and settings, all that hold for it. Takes: gpu; choice, from the table. */}}
{{- define "<CHARTNAME>.chartgen.readSettings" }}
  {{- $own := get (.gpu.settings.perWorkload | default dict) (.choice.key | default "") | default dict }}
  {{- $_ := set . "target" (mergeOverwrite (deepCopy .choice) $own) }}
  {{- $inherited := omit .gpu.settings (ternary "count" "" (eq (toString .target.access) "host")) }}
  {{- $_ := set . "settings" (mergeOverwrite $inherited .target) }}
{{- end }}

{{- /* Sets offerRows to the rows for the settings that were asked for. Takes: gpu; asked. */}}
{{- define "<CHARTNAME>.chartgen.findOffer" }}
  {{- $_ := set (set . "offerRows" list) "offers" list }}
  {{- range concat (.gpu.table.libraryOffers | default list) (.gpu.table.offers | default list) (.gpu.values.compiledRow | default list) }}
    {{- $_ := set $ "offerRows" (concat $.offerRows (ternary .rows list (deepEqual .settings $.asked))) }}
    {{- $_ := set $ "offers" (append $.offers .summary) }}
  {{- end }}
{{- end }}

{{- /* Sets row: the table's rows whose conditions hold, with the vendor's values over them. Takes: gpu; settings; vendor; facts. */}}
{{- define "<CHARTNAME>.chartgen.chooseRow" }}
  {{- $own := get .gpu.values .vendor | default dict }}
  {{- $_ := set . "asked" dict }}
  {{- range $name := .gpu.table.keys.needOffer }}
    {{- if not (has (index $.settings $name) (list nil "" false list (get $.gpu.table.offWords $name))) }}
      {{- $_ := set $.asked $name (get $.settings $name) }}
    {{- end }}
    {{- /* Empty imageRules only turn the table's off. */}}
    {{- if and (hasKey $own $name) (or $own.imageRules (ne $name "imageRules")) }}
      {{- $_ := set $.asked (print $.vendor "." $name) (index $own $name) }}
      {{- $own = omit $own $name }}
    {{- end }}
  {{- end }}
  {{- template "<CHARTNAME>.chartgen.findOffer" . }}
  {{- $facts := dict "vendor" .vendor "platform" (regexReplaceAll "^auto$" .settings.clusterPlatform "") "createRuntimeClass" .settings.createRuntimeClass }}
  {{- $facts = mergeOverwrite $facts (.facts | default dict) }}
  {{- $row := dict }}
  {{- range concat .gpu.table.rows .offerRows }}
    {{- $applies := true }}
    {{- range $fact, $choices := .when }}
      {{- $applies = and $applies (has (get $facts $fact) $choices) }}
    {{- end }}
    {{- range $field, $value := ternary . dict $applies }}
      {{- $_ := set $row $field $value }}
    {{- end }}
  {{- end }}
  {{- $_ := set . "row" (mergeOverwrite (toJson $row | fromJson) (deepCopy $own)) }}
  {{- template "<CHARTNAME>.chartgen.removeNulls" .row }}
  {{- range $field := list "env" "volumes" "volumeMounts" "tolerations" "nodeLabels" }}
    {{- $_ := set $.row $field (concat (get $.row (print "extra" (title $field)) | default list) (get $.row $field | default list)) }}
  {{- end }}
{{- end }}

{{- /* Sets count, access and devices. Takes: settings; row; kind; and own, the device that the pod holds already. */}}
{{- define "<CHARTNAME>.chartgen.settleAccess" }}
  {{- $words := dict "setting" (print .gpu.key ".count") "problem" "must be a whole number from 1." }}
  {{- template "<CHARTNAME>.chartgen.stopIf" list (not (regexMatch `^(null|[1-9]\d*)$` (toJson .settings.count))) "invalid-values" . $words }}
  {{- $_ := set (set . "count" (int .settings.count)) "wantsCdi" (and .settings.cdiDevice .row.cdiAnnotation) }}
  {{- $reserves := or .count .settings.deviceShare .settings.sharingMethod }}
  {{- $suitsHost := or (eq (toString .kind) "DaemonSet") .wantsCdi (not .row.resourceName) }}
  {{- $_ := set . "access" .settings.access }}
  {{- if and (eq .access "auto") .own }}
    {{- $_ := set . "access" (ternary "dra" "devicePlugin" (empty .own.amount)) }}
  {{- else if eq .access "auto" }}
    {{- $_ := set . "access" (ternary "devicePlugin" "host" (empty (and $suitsHost (not $reserves)))) }}
  {{- end }}
  {{- $devices := coalesce .count (.own).amount (and (eq .access "dra") .settings.adminAccess "all") 1 }}
  {{- $_ := set . "devices" (ternary "" (toString $devices) (eq .access "host")) }}
{{- end }}

{{- /* Finishes the row for one pod, and sets gains: the fields for its workload, podMetadata, pod and container. Takes a pod. */}}
{{- define "<CHARTNAME>.chartgen.plan" }}
  {{- template "<CHARTNAME>.chartgen.settleAccess" . }}
  {{- $isHost := eq .access "host" }}
  {{- $neededField := ternary "deviceClassName" "resourceName" (eq .access "dra") }}
  {{- template "<CHARTNAME>.chartgen.stopIf" list (and $isHost .count) "host-with-count" . }}
  {{- template "<CHARTNAME>.chartgen.stopIf" list (and $isHost .row.noHostAccess (not .own)) "no-host-access" . (dict "reason" .row.noHostAccess) }}
  {{- template "<CHARTNAME>.chartgen.stopIf" list (not (or $isHost (get .row $neededField))) "access-unsupported" . (dict "field" $neededField) }}
  {{- template "<CHARTNAME>.chartgen.stopIf" list (and .wantsCdi (not $isHost)) "cdi-needs-host" . }}
  {{- template "<CHARTNAME>.chartgen.stopIf" list (and .foreignName (not (or $isHost .own))) "chart-asks-for-another-vendor" . (dict "resource" .foreignName) }}
  {{- $_ := set . "getsClaim" (and (eq .access "dra") (not .own)) }}
  {{- if .asked }}
    {{- $access := ternary "devicePlugin" .access (and (eq .access "dra") (not .getsClaim)) }}
    {{- $_ := set . "facts" (dict "access" $access "devices" .devices "kind" .pool.kind "vendors" (join "," .settings.vendor)
          "deviceClassName" .row.deviceClassName "isFirstContainer" (eq (first .names) (first .pool.names))) }}
    {{- template "<CHARTNAME>.chartgen.chooseRow" . }}
    {{- template "<CHARTNAME>.chartgen.stopUnlessOffered" . }}
  {{- end }}
  {{- $overrides := .row.overrides | default dict | toJson | replace "{container}" (first .names) | fromJson }}
  {{- $row := mergeOverwrite .row $overrides (omit .target "tolerations" "image") }}
  {{- $_ := set $row "tolerations" (concat $row.tolerations (.target.tolerations | default list)) }}
  {{- with .target.image }}
    {{- $_ := set (set $row "image" .) "imageTagSuffix" $.target.imageTagSuffix }}
  {{- end }}
  {{- /* The entries for access host would show any other pod more devices than it asked for. */}}
  {{- $cdiDevice := .settings.cdiDevice | default (and $isHost (not .own) $row.hostCdiDevice) | default "" }}
  {{- $namesDevices := and $row.cdiAnnotation (regexReplaceAll "[^,]*=all(,|$)" $cdiDevice "") }}
  {{- $withheld := and (or (not $isHost) .own $namesDevices) $row.hostAccessOnly | default list }}
  {{- range $field := list "env" "volumes" "volumeMounts" }}
    {{- $kept := list }}
    {{- range get $row $field }}
      {{- if not (or (has .name $withheld) (has (.mountPath | default .name) ($row.replacedEntries | default list))) }}
        {{- $kept = append $kept . }}
      {{- end }}
    {{- end }}
    {{- $_ := set $row $field (concat $kept (get ($row.addedEntries | default dict) $field | default list)) }}
  {{- end }}
  {{- if or (eq .access "dra") (and (has "runtimeClassName" $withheld) (not .settings.createRuntimeClass)) }}
    {{- $_ := unset $row "runtimeClassName" }}
  {{- end }}
  {{- range and $cdiDevice $row.cdiAnnotation .names | default list }}
    {{- $_ := merge $row (dict "podAnnotations" (dict (replace "{container}" . $row.cdiAnnotation) $cdiDevice)) }}
  {{- end }}
  {{- if .pool.rule }}
    {{- template "<CHARTNAME>.chartgen.fitToKind" . }}
  {{- end }}
  {{- $_ := set . "gains" ($row.gains | default dict) }}
  {{- range $field, $place := .gpu.table.places }}
    {{- with $value := get $row $field }}
      {{- range splitList "." $place | reverse }}
        {{- $value = dict . $value }}
      {{- end }}
      {{- $_ := merge $.gains $value }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Prints, as YAML, whether a workload's GPU is enabled, and its vendor, count and access. Takes: gpu; workload; kind. */}}
{{- define "<CHARTNAME>.chartgen.describe" }}
  {{- $known := .gpu.table.workloadKeys | default (list .workload) }}
  {{- template "<CHARTNAME>.chartgen.stopIf" list (not (has .workload $known)) "unknown-workload" . (dict "name" .workload "found" (join ", " $known)) }}
  {{- template "<CHARTNAME>.chartgen.readSettings" set . "choice" (dict "key" .workload) }}
  {{- $answer := dict "enabled" false "vendor" "" "count" 0 "access" "" }}
  {{- if .settings.enabled }}
    {{- template "<CHARTNAME>.chartgen.chooseRow" set . "vendor" (toStrings .settings.vendor | first) }}
    {{- template "<CHARTNAME>.chartgen.settleAccess" . }}
    {{- $answer = dict "enabled" true "vendor" .vendor "count" (replace "all" "1" .devices | int) "access" .access }}
  {{- end }}
  {{- toYaml $answer }}
{{- end }}

{{- /* Stops unless the row is that of an offer, so that no setting is ignored. Takes: gpu; asked; row; offers. */}}
{{- define "<CHARTNAME>.chartgen.stopUnlessOffered" }}
  {{- $words := dict "asked" (toJson .asked) "offers" (uniq .offers | join "; " | default "none") }}
  {{- template "<CHARTNAME>.chartgen.stopIf" list (not .row.isOffered) "not-offered" . $words }}
{{- end }}

{{- /* Removes the nulls from every map in a tree, because Helm 3 and 4 differ on which they keep. */}}
{{- define "<CHARTNAME>.chartgen.removeNulls" }}
  {{- range $key, $value := . }}
    {{- if and (kindIs "invalid" $value) (kindIs "map" $) }}
      {{- $_ := unset $ $key }}
    {{- else if and (has (kindOf $value) (list "map" "slice")) (contains "null" (toJson $value)) }}
      {{- template "<CHARTNAME>.chartgen.removeNulls" $value }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Stops Helm if a condition holds. Takes a list: the condition, and then what "message" takes. */}}
{{- define "<CHARTNAME>.chartgen.stopIf" }}
  {{- if first . }}
    {{- fail (printf "chartgen error[%s]: %s" (index . 1) (include "<CHARTNAME>.chartgen.message" (rest .))) }}
  {{- end }}
{{- end }}

{{- /* Keeps a message for NOTES.txt. It takes what "message" takes. */}}
{{- define "<CHARTNAME>.chartgen.note" }}
  {{- $_ := set (index . 1).gpu.notes (printf "note[%s]: %s" (first .) (include "<CHARTNAME>.chartgen.message" .)) true }}
{{- end }}

{{- /* Prints one of the table's messages. Takes a list: its code, a dict with gpu, and maybe another. They have its {words}. */}}
{{- define "<CHARTNAME>.chartgen.message" }}
  {{- $about := index . 1 }}
  {{- range $index, $part := regexSplit "[{}]" (get $about.gpu.table.messages (first .)) -1 }}
    {{- ternary $part (get (last $) $part | default (get $about $part) | default (get $about.gpu $part)) (eq (mod $index 2) 0) }}
  {{- end }}
{{- end }}
