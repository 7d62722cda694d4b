{{- /* Sets pools: an object's pod specs, each with its containers by name. Takes: gpu; object. */}}
{{- define "<CHARTNAME>.chartgen.findPools" }}
  {{- $kind := printf "%s/%v" (.object.apiVersion | default "" | splitList "/" | initial | join "/") .object.kind }}
  {{- $_ := set . "pools" list }}
  {{- $_ := set . "kind" $kind }}
  {{- if hasKey (.gpu.table.customKinds | default dict) $kind }}
    {{- template "<CHARTNAME>.chartgen.findCustomPools" . }}
  {{- else if hasKey .gpu.table.podTemplates $kind }}
    {{- $template := .object }}
    {{- range get .gpu.table.podTemplates $kind | splitList "." | compact }}
      {{- $template = get $template . | default dict }}
    {{- end }}
    {{- with $template.spec }}
      {{- $pool := dict "kind" $kind "spec" . "holder" $template "metadataPath" (list "metadata") "containers" dict "names" list }}
      {{- $_ := set $pool "annotations" (($template.metadata).annotations | default dict) }}
      {{- range concat (.containers | default list) (.initContainers | default list) | compact }}
        {{- $_ := set $pool "names" (append $pool.names (.name | default "" | toString)) }}
        {{- $_ := set $pool.containers (last $pool.names) . }}
      {{- end }}
      {{- $_ := set $ "pools" (list $pool) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Reads a pool's settings, if the table's workloads or an offer's targets choose it. Takes: gpu; source; object; name; pool. */}}
{{- define "<CHARTNAME>.chartgen.findChoice" }}
  {{- $subject := printf "%s/%s/%s" .kind .name (.pool.name | default "") }}
  {{- range .gpu.table.targets | default (get .gpu.table.workloads .source.file) | default list }}
    {{- $isMet := regexMatch (.match | default "") $subject }}
    {{- if .conditions }}
      {{- $isMet = and $isMet (include "<CHARTNAME>.chartgen.meetsConditions" (set $ "conditions" .conditions)) }}
    {{- end }}
    {{- if and $isMet (not $.settings) }}
      {{- template "<CHARTNAME>.chartgen.stopIf" list (and .isForOnePool (rest $.pools)) "ambiguous-target" $ }}
      {{- template "<CHARTNAME>.chartgen.readSettings" set $ "choice" . }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Sets names, the containers that get the device, and own, the vendor's device that the pod holds already. Takes a pod. */}}
{{- define "<CHARTNAME>.chartgen.chooseContainers" }}
  {{- template "<CHARTNAME>.chartgen.findDevices" . }}
  {{- $candidates := list (get .pool.annotations "kubectl.kubernetes.io/default-container") }}
  {{- range .held }}
    {{- $candidates = append $candidates .container }}
  {{- end }}
  {{- range .pool.names }}
    {{- $candidates = append $candidates (and (regexMatch ($.settings.container | default "^$") .) .) }}
  {{- end }}
  {{- range concat $candidates .pool.names }}
    {{- $_ := set $ "names" ($.names | default (and (has . $.pool.names) (list .))) }}
  {{- end }}
  {{- $_ := set . "names" (.settings.containers | default .names | default (list "") | uniq) }}
  {{- range .names }}
    {{- $words := dict "container" . "found" (join ", " $.pool.names) }}
    {{- template "<CHARTNAME>.chartgen.stopIf" list (not (has . $.pool.names)) "missing-container" $ $words }}
  {{- end }}
  {{- /* A device in a container that the settings do not name is not this pod's GPU. A chosen container's limit comes first. */}}
  {{- range .held }}
    {{- if or (not $.settings.containers) (has .container (append $.names "")) }}
      {{- $_ := set . "isChosenLimit" (and (has .container $.names) (eq .name (toString $.row.resourceName))) }}
      {{- if or (not $.own) (and .isChosenLimit (not ($.own).isChosenLimit)) }}
        {{- $_ := set $ "own" . }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- /* The claim that a lift leaves to a pod has its class in another template. */}}
  {{- if and (.lift).keepsDevices (not .own) }}
    {{- $_ := set . "own" (dict "container" "" "name" .row.deviceClassName "amount" "") }}
  {{- end }}
  {{- range .foreign }}
    {{- if or (not $.settings.containers) (has .container (append $.names "")) }}
      {{- $_ := set $ "foreignName" .name }}
    {{- end }}
  {{- end }}
  {{- if .gpu.table.isAdopted }}
    {{- template "<CHARTNAME>.chartgen.keepOwnCount" . }}
  {{- end }}
  {{- if (.pool.rule).countFrom }}
    {{- template "<CHARTNAME>.chartgen.readCount" . }}
  {{- end }}
{{- end }}

{{- /* Sets held and foreign: the resources, claims and annotations by which the pod holds its vendor's devices, and another's. Takes a pod. */}}
{{- define "<CHARTNAME>.chartgen.findDevices" }}
  {{- $asks := list }}
  {{- range $container := .pool.names }}
    {{- $resources := (get $.pool.containers .).resources | default dict }}
    {{- $asks = append (append $asks (list . $resources.limits)) (list . $resources.requests) }}
    {{- if and $.gpu.table.canClaim (or $resources.claims $.pool.rule) }}
      {{- $asks = append $asks (list . (include "<CHARTNAME>.chartgen.claimedClasses" (set $ "claims" $resources.claims) | fromJson)) }}
    {{- end }}
  {{- end }}
  {{- $names := concat (list .row.resourceName .row.deviceClassName) (.row.deviceNames | default list) | compact }}
  {{- $pattern := printf "^(%s)$" (join "|" $names | replace "." `\.` | replace "*" ".*") }}
  {{- $anyPattern := printf "^(%s)$" (join "|" .gpu.table.anyDevice | replace "." `\.` | replace "*" ".*") }}
  {{- $_ := set . "held" list }}
  {{- $_ := set . "foreign" list }}
  {{- range $ask := append $asks (list "" .pool.annotations) }}
    {{- range $name, $amount := last . }}
      {{- $device := dict "container" (first $ask) "name" $name "amount" (toJson $amount | trimAll `"` | replace "claimed" "") }}
      {{- if or (not $amount) (eq $device.amount "0") }}
      {{- else if regexMatch $pattern $name }}
        {{- $_ := set $ "held" (append $.held $device) }}
      {{- else if regexMatch $anyPattern $name }}
        {{- $_ := set $ "foreign" (append $.foreign $device) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
