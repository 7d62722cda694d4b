{{- /* Gives the chosen workloads in a template's text GPU access. Other documents keep their text. Takes: root; gpu; file; text. */}}
{{- define "<CHARTNAME>.chartgen.changeText" }}
  {{- $texts := regexSplit `(?m)(^|\A\s+)---` (replace "<no value>" "" .text) -1 }}
  {{- $documents := list }}
  {{- $_ := set (set . "claimObjects" dict) "names" dict }}
  {{- range $index, $text := $texts }}
    {{- /* Helm trims each document, but Helm 4 not the end of a template's last one. */}}
    {{- $isTrimmed := or (lt (add1 $index) (len $texts)) (hasPrefix "v3" $.root.Capabilities.HelmVersion.Version) }}
    {{- $data := print (ternary (trim $text) (regexReplaceAll `\A\s+` $text "") $isTrimmed) "\n" | fromYaml }}
    {{- template "<CHARTNAME>.chartgen.stopIf" list $data.Error "invalid-output" $ (dict "problem" $data.Error) }}
    {{- $objects := and (hasSuffix "List" (toString $data.kind)) $data.items | default (list $data) | compact }}
    {{- $documents = append $documents (dict "text" $text "data" $data "objects" $objects) }}
    {{- range $objects }}
      {{- $_ := set $.names (include "<CHARTNAME>.chartgen.identity" .) false }}
      {{- if regexMatch "^(RuntimeClass|ResourceClaim.*)$" (toString .kind) }}
        {{- $_ := set (ternary $.gpu.classes $.claimObjects (eq .kind "RuntimeClass")) (toString (.metadata).name) . }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- $results := list }}
  {{- range $document := $documents }}
    {{- $before := toJson .data }}
    {{- $_ := set $ "added" list }}
    {{- range .objects }}
      {{- template "<CHARTNAME>.chartgen.changeObject" dict "source" $ "gpu" $.gpu "object" . }}
    {{- end }}
    {{- if or $.added (ne $before (toJson .data)) }}
      {{- $_ := set . "text" (include "<CHARTNAME>.chartgen.print" (set $ "document" .)) }}
    {{- end }}
    {{- $results = append $results .text }}
  {{- end }}
  {{- $_ := set .gpu.names .file .names }}
  {{- $_ := set . "text" (join "---" $results) }}
{{- end }}

{{- define "<CHARTNAME>.chartgen.identity" }}
  {{- list .kind (.metadata).namespace (.metadata).name | compact | join "/" }}
{{- end }}

{{- /* Prints a changed document and its new objects, or stops if Helm would alter their content. Takes: gpu; document; added; names. */}}
{{- define "<CHARTNAME>.chartgen.print" }}
  {{- range .added }}
    {{- $name := include "<CHARTNAME>.chartgen.identity" . }}
    {{- template "<CHARTNAME>.chartgen.stopIf" list (hasKey $.names $name) "name-taken" $ (dict "object" $name) }}
    {{- $_ := set $.names $name true }}
  {{- end }}
  {{- range regexFindAll `\d{16,}` (regexReplaceAll `(?m)(^|\s)#.*` .document.text "") -1 }}
    {{- template "<CHARTNAME>.chartgen.stopIf" list (not (contains . (toJson $.document.data))) "unwritable-text" $ }}
  {{- end }}
  {{- range $index, $object := prepend .added .document.data }}
    {{- /* Helm deletes <no value> from all that a template prints, and JSON spells it otherwise. */}}
    {{- $text := toYaml . | trim }}
    {{- $text = print "\n" (ternary (toJson .) $text (contains "<no value>" $text)) "\n" }}
    {{- template "<CHARTNAME>.chartgen.stopIf" list (ne (toJson .) (fromYaml $text | toJson)) "unwritable-text" $ }}
    {{- print (ternary "" "---" (eq $index 0)) $text }}
  {{- end }}
{{- end }}

{{- /* Changes each chosen pool of an object's pods, and notes its settings in the annotation chartgen/gpu. Takes: source; gpu; object. */}}
{{- define "<CHARTNAME>.chartgen.changeObject" }}
  {{- $annotations := (.object.metadata).annotations | default dict }}
  {{- $_ := set . "name" (coalesce (.object.metadata).name (trimSuffix "-" ((.object.metadata).generateName | default "")) | default "" | toString) }}
  {{- template "<CHARTNAME>.chartgen.findPools" . }}
  {{- $summaries := list }}
  {{- $podsByPool := list }}
  {{- range $pool := ternary .pools list (kindIs "invalid" (index $annotations "helm.sh/hook")) }}
    {{- $chosen := dict "gpu" $.gpu "source" $.source "object" $.object "kind" $.object.kind "name" $.name "pool" $pool "pools" $.pools }}
    {{- $_ := set $chosen "workload" (list $.object.kind $.name .name | compact | join "/") }}
    {{- template "<CHARTNAME>.chartgen.findChoice" $chosen }}
    {{- if ($chosen.settings).enabled }}
      {{- $pods := list }}
      {{- $accesses := list }}
      {{- $devices := "" }}
      {{- range toStrings $chosen.settings.vendor }}
        {{- $pod := set (omit $chosen) "vendor" . }}
        {{- template "<CHARTNAME>.chartgen.chooseRow" $pod }}
        {{- template "<CHARTNAME>.chartgen.chooseContainers" $pod }}
        {{- template "<CHARTNAME>.chartgen.plan" $pod }}
        {{- $pods = append $pods $pod }}
        {{- $accesses = append $accesses $pod.access | uniq }}
        {{- $devices = $devices | default $pod.devices }}
      {{- end }}
      {{- $words := list (print "vendor=" (join "," $chosen.settings.vendor)) (print "access=" (join "," $accesses)) (and $devices (print "count=" $devices)) }}
      {{- $summaries = append $summaries (prepend $words (and .name (print "pool=" .name)) | compact | join " ") }}
      {{- $podsByPool = append $podsByPool $pods }}
      {{- $_ := set $.gpu.chosen (print $.source.file " " ($.object.metadata).namespace " " $chosen.workload) true }}
    {{- end }}
  {{- end }}
  {{- $marker := join "; " $summaries }}
  {{- $recorded := get $annotations "chartgen/gpu" }}
  {{- $words := dict "workload" (print .object.kind "/" .name) "recorded" $recorded "wanted" $marker }}
  {{- template "<CHARTNAME>.chartgen.stopIf" list (and $marker $recorded (ne $marker $recorded)) "already-rendered" . $words }}
  {{- $before := toJson .object }}
  {{- range $pods := ternary $podsByPool list (empty $recorded) }}
    {{- $pod := set (first $pods) "marker" (dict "metadata" (dict "annotations" (dict "chartgen/gpu" $marker))) }}
    {{- if and (eq $pod.kind "DaemonSet") (ne $pod.settings.placement "any") }}
      {{- template "<CHARTNAME>.chartgen.stopIf" list (not $.gpu.table.canSplit) "kind-left-out" $pod }}
      {{- template "<CHARTNAME>.chartgen.split" $pods }}
    {{- else }}
      {{- template "<CHARTNAME>.chartgen.stopIf" list (rest $pods) "vendor-list" $pod }}
      {{- template "<CHARTNAME>.chartgen.changeInPlace" $pod }}
    {{- end }}
    {{- if or $.source.added (ne $before (toJson $.object)) }}
      {{- $_ := mergeOverwrite $.object $pod.marker }}
    {{- else if not (or $pod.own $.gpu.table.isAdopted) }}
      {{- template "<CHARTNAME>.chartgen.note" list "nothing-added" $pod }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Sets pools: an object's pod specs, each with its containers by name. Takes: gpu; object. */}}
{{- define "<CHARTNAME>.chartgen.findPools" }}
  {{- $kind := printf "%s/%v" (.object.apiVersion | default "" | splitList "/" | initial | join "/") .object.kind }}
  {{- $_ := set (set . "pools" list) "kind" $kind }}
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
  {{- $_ := set (set . "held" list) "foreign" list }}
  {{- range $ask := append $asks (list "" .pool.annotations) }}
    {{- range $name, $amount := last . }}
      {{- $device := dict "container" (first $ask) "name" $name "amount" (toJson $amount | trimAll `"` | replace "claimed" "") }}
      {{- if or (not $amount) (eq $device.amount "0") }}
      {{- else if regexMatch $pattern $name }}
        {{- $_ := set $ "held" (append $.held $device) }}
      {{- else if regexMatch $.gpu.table.anyDevice $name }}
        {{- $_ := set $ "foreign" (append $.foreign $device) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Gives a pod its GPU access, and keeps it on the vendor's nodes where the device itself does not. Takes a pod. */}}
{{- define "<CHARTNAME>.chartgen.changeInPlace" }}
  {{- template "<CHARTNAME>.chartgen.stopIf" list (and (eq .settings.placement "gpuNodes") (not .row.nodeLabels)) "no-node-labels" . }}
  {{- $_ := set . "isOnVendorNodes" (or (eq .settings.placement "gpuNodes") (and (eq .settings.placement "auto") (eq .access "host"))) }}
  {{- template "<CHARTNAME>.chartgen.apply" . }}
  {{- template "<CHARTNAME>.chartgen.findNodes" set . "modelTerms" (ternary list .row.modelTerms .getsClaim) }}
  {{- range ternary .nodes list (empty ((.pool.rule).lacks).affinity) }}
    {{- template "<CHARTNAME>.chartgen.requireNodes" list $.pool . }}
  {{- end }}
  {{- if .pool.rule }}
    {{- template "<CHARTNAME>.chartgen.finishCustomPool" . }}
  {{- end }}
{{- end }}

{{- /* Adds to a pod what the plan gives it. What the workload already has stays as it is. Takes a pod. */}}
{{- define "<CHARTNAME>.chartgen.apply" }}
  {{- $row := .row }}
  {{- $spec := .pool.spec }}
  {{- $_ := set . "containers" list }}
  {{- range .names }}
    {{- $_ := set $ "containers" (append $.containers (get $.pool.containers .)) }}
  {{- end }}
  {{- /* A new pod would wait for ever for the device that the old one holds. */}}
  {{- if and (eq .pool.kind "apps/Deployment") (not (or (.object.spec).strategy .own ($row.share).isShared (has .devices (list "" "all")))) }}
    {{- $_ := set .object.spec "strategy" (dict "rollingUpdate" (dict "maxSurge" 0 "maxUnavailable" 1)) }}
    {{- template "<CHARTNAME>.chartgen.note" list "old-pod-stops-first" . }}
  {{- end }}
  {{- $metadata := .gains.podMetadata }}
  {{- range and $metadata .pool.metadataPath | default list | reverse }}
    {{- $metadata = dict . $metadata }}
  {{- end }}
  {{- template "<CHARTNAME>.chartgen.add" list .object .gains.workload }}
  {{- template "<CHARTNAME>.chartgen.add" list .pool.holder $metadata }}
  {{- template "<CHARTNAME>.chartgen.add" list $spec .gains.pod }}
  {{- if and $row.runtimeClassName (has ($spec.runtimeClassName | default "") (list "" $row.runtimeClassName)) }}
    {{- $_ := set $spec "runtimeClassName" $row.runtimeClassName }}
    {{- $use := dict "name" $row.runtimeClassName "handler" $row.runtimeHandler "vendor" .vendor "object" .object "objectName" .name }}
    {{- $_ := set .gpu.classUsers (print .workload " " .vendor) $use }}
  {{- end }}
  {{- range .containers }}
    {{- template "<CHARTNAME>.chartgen.add" list . $.gains.container }}
    {{- template "<CHARTNAME>.chartgen.addResources" set $ "container" . }}
    {{- template "<CHARTNAME>.chartgen.setImage" $ }}
  {{- end }}
  {{- template "<CHARTNAME>.chartgen.addVolumes" . }}
  {{- if .getsClaim }}
    {{- template "<CHARTNAME>.chartgen.addClaims" . }}
  {{- end }}
{{- end }}

{{- /* Adds fields to a map, whose own values win. A list gains the entries whose names it lacks. Takes a list: the map, the fields. */}}
{{- define "<CHARTNAME>.chartgen.add" }}
  {{- $part := first . }}
  {{- range $key, $value := last . }}
    {{- if kindIs "map" $value }}
      {{- $_ := set $part $key (get $part $key | default dict) }}
      {{- template "<CHARTNAME>.chartgen.add" list (get $part $key) $value }}
    {{- else if kindIs "slice" $value }}
      {{- range $new := $value }}
        {{- $name := (ternary $new dict (kindIs "map" $new)).name }}
        {{- $isThere := false }}
        {{- range get $part $key | default list }}
          {{- $isThere = or $isThere (deepEqual . $new) (and $name (deepEqual $name (ternary . dict (kindIs "map" .)).name)) }}
        {{- end }}
        {{- if not $isThere }}
          {{- $_ := set $part $key (append (get $part $key | default list) $new) }}
        {{- end }}
      {{- end }}
    {{- else if not (hasKey $part $key) }}
      {{- $_ := set $part $key $value }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Gives a container its limits. Only a count that the user set overrides its own amounts. Takes a pod, with the container. */}}
{{- define "<CHARTNAME>.chartgen.addResources" }}
  {{- $own := deepCopy (.container.resources | default dict) }}
  {{- template "<CHARTNAME>.chartgen.removeNulls" $own }}
  {{- $amounts := mergeOverwrite dict ($own.requests | default dict) ($own.limits | default dict) }}
  {{- $new := dict "limits" dict "requests" dict }}
  {{- range $resource, $amount := .row.limits }}
    {{- $_ := set $new.limits $resource (dig $resource $amount $amounts) }}
  {{- end }}
  {{- $resource := toString .row.resourceName }}
  {{- $isOurLimit := or (not .own) (and (has (.own).container .names) (deepEqual (.own).name $resource)) }}
  {{- $_ := set . "setsLimit" (and (eq .access "devicePlugin") $isOurLimit (not (.row.share).hasNoLimit)) }}
  {{- with .row.share }}
    {{- $shares := mul (int $.devices | default 1) (ternary 1 (len $.names) (empty .hasNoLimit)) }}
    {{- template "<CHARTNAME>.chartgen.stopIf" list (and $.own (not $.setsLimit)) "share-unused" $ (dict "resource" ($.own).name) }}
    {{- template "<CHARTNAME>.chartgen.stopIf" list (gt $shares (.most | default $shares | int64)) "share-with-count" $ (set . "count" $shares) }}
  {{- end }}
  {{- if .setsLimit }}
    {{- $_ := set $new.limits $resource (.count | default (dig $resource 1 $amounts)) }}
    {{- if and .count (hasKey ($own.requests | default dict) $resource) }}
      {{- $_ := set $new.requests $resource .count }}
    {{- end }}
  {{- end }}
  {{- $amounts = mergeOverwrite $amounts $new.limits }}
  {{- range $side, $wanted := ternary dict .row.resources (eq .access "host") }}
    {{- range $resource, $amount := $wanted }}
      {{- if not (hasKey $amounts $resource) }}
        {{- $_ := set (get $new $side) $resource $amount }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- range $side, $amounts := $new }}
    {{- if $amounts }}
      {{- $_ := mergeOverwrite $.container (dict "resources" (dict $side $amounts)) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Gives a container the image or the suffix of the settings, or else the vendor's counterpart. Takes a pod, with the container. */}}
{{- define "<CHARTNAME>.chartgen.setImage" }}
  {{- $image := .row.image | default .container.image | default "" | toString }}
  {{- $tagged := ternary $image (print $image ":latest") (regexMatch ":[^/]*$" $image) }}
  {{- if $suffix := .row.imageTagSuffix }}
    {{- template "<CHARTNAME>.chartgen.stopIf" list (regexMatch "^$|@" $image) "image-has-no-tag" . (dict "image" $image) }}
    {{- $hasIt := or (hasSuffix $suffix $tagged) (hasSuffix (print ":" (trimPrefix "-" $suffix)) $tagged) }}
    {{- $_ := set .container "image" (print $tagged (ternary "" $suffix $hasIt)) }}
  {{- else if .row.image }}
    {{- $_ := set .container "image" $image }}
  {{- else }}
    {{- range .row.imageRules | default list | reverse }}
      {{- $version := regexReplaceAll .from $tagged "${version}" }}
      {{- $isRecent := or (not .since) (has $version (list "latest" "stable" "release")) }}
      {{- if and .since (regexMatch `^v?\d{1,9}(\.\d{1,9}){0,2}$` $version) }}
        {{- $isRecent = semverCompare (print ">=" .since) (regexReplaceAll `\b(v?)0+(\d)` $version "${1}${2}") }}
      {{- end }}
      {{- if and $isRecent (regexMatch .from $tagged) }}
        {{- $_ := set $.container "image" (regexReplaceAll .from $tagged .to) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Adds the vendor's mounts, the OpenCL file and /dev/shm, and each volume that these or the pod's own mounts need. Takes a pod. */}}
{{- define "<CHARTNAME>.chartgen.addVolumes" }}
  {{- $_ := set . "mounted" dict }}
  {{- range .row.volumeMounts }}
    {{- template "<CHARTNAME>.chartgen.mount" list $ . (list .mountPath) }}
  {{- end }}
  {{- if and .settings.projectOpenclIcd (.row.openclIcd).filename (.row.openclIcd).library }}
    {{- template "<CHARTNAME>.chartgen.addOpenclIcd" . }}
  {{- end }}
  {{- with .settings.sharedMemory }}
    {{- $isSize := regexMatch `^\d+(\.\d+)?([KMGT]i|[kMGT])$` (toString .) }}
    {{- template "<CHARTNAME>.chartgen.stopIf" list (not $isSize) "invalid-size" $ (dict "setting" "sharedMemory" "example" "512Mi or 8Gi") }}
    {{- template "<CHARTNAME>.chartgen.mount" list $ (dict "name" "chartgen-shm" "mountPath" "/dev/shm") (list "/dev/shm") }}
    {{- $_ := set $.row "volumes" (append $.row.volumes (dict "name" "chartgen-shm" "emptyDir" (dict "medium" "Memory" "sizeLimit" .))) }}
  {{- end }}
  {{- $own := dict }}
  {{- range concat (.pool.spec.volumes | default list) ((.object.spec).volumeClaimTemplates | default list) }}
    {{- $_ := set $own (.name | default (.metadata).name | toString) . }}
  {{- end }}
  {{- $named := list }}
  {{- range values .pool.containers }}
    {{- range .volumeMounts }}
      {{- $named = append $named .name }}
    {{- end }}
  {{- end }}
  {{- range .row.volumes }}
    {{- $differs := and (hasKey $.mounted .name) (not (deepEqual . (get $own .name | default .))) }}
    {{- template "<CHARTNAME>.chartgen.stopIf" list $differs "volume-conflict" $ (dict "volume" .name) }}
    {{- if and (has .name $named) (not (hasKey $own .name)) }}
      {{- template "<CHARTNAME>.chartgen.add" list $.pool.spec (dict "volumes" (list .)) }}
      {{- $_ := set $own .name . }}
    {{- end }}
  {{- end }}
  {{- range keys .mounted | sortAlpha }}
    {{- template "<CHARTNAME>.chartgen.stopIf" list (not (hasKey $own .)) "missing-volume" $ (dict "volume" .) }}
  {{- end }}
{{- end }}

{{- /* Adds a mount to each chosen container that has none at any of some paths. Takes a list: the pod, the mount, the paths. */}}
{{- define "<CHARTNAME>.chartgen.mount" }}
  {{- range $container := (first .).containers }}
    {{- $isFree := true }}
    {{- range $own := .volumeMounts }}
      {{- range last $ }}
        {{- $isFree = and $isFree (ne (clean (print "/" .)) (clean (print "/" ($own.mountPath | default "")))) }}
      {{- end }}
    {{- end }}
    {{- if $isFree }}
      {{- $_ := set $container "volumeMounts" (append (.volumeMounts | default list) (index $ 1)) }}
      {{- $_ := set (first $).mounted (index $ 1).name true }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Sets nodes: lists of terms, of each of which a node must meet one. Takes a pod, with isOnVendorNodes and modelTerms. */}}
{{- define "<CHARTNAME>.chartgen.findNodes" }}
  {{- $hasUsersLabels := hasKey (get .gpu.values .vendor | default dict) "nodeLabels" }}
  {{- $_ := set . "goesByLabels" (and .isOnVendorNodes .row.nodeLabels (or $hasUsersLabels (not .modelTerms))) }}
  {{- $byLabel := list }}
  {{- range and .goesByLabels .row.nodeLabels | default list }}
    {{- $rule := dict "key" .key "operator" "In" "values" .values }}
    {{- $byLabel = append $byLabel (list (ternary (dict "key" .key "operator" "Exists") $rule (empty .values))) }}
  {{- end }}
  {{- if and $byLabel (not $hasUsersLabels) }}
    {{- template "<CHARTNAME>.chartgen.note" list "needs-node-label" . (dict "advice" .row.nodeLabelAdvice) }}
  {{- end }}
  {{- $_ := set . "nodes" (list $byLabel (ternary .modelTerms list (empty .row.modelSelector)) | compact) }}
  {{- if and .modelTerms .row.modelSelector }}
    {{- template "<CHARTNAME>.chartgen.add" list .pool.spec (dict "nodeSelector" .row.modelSelector) }}
  {{- end }}
{{- end }}

{{- /* Makes a pod require one of some terms too, so each of its own terms becomes one for each. Takes a list: the pool, the terms. */}}
{{- define "<CHARTNAME>.chartgen.requireNodes" }}
  {{- $spec := (first .).spec }}
  {{- $present := ((($spec.affinity).nodeAffinity).requiredDuringSchedulingIgnoredDuringExecution).nodeSelectorTerms }}
  {{- $result := list }}
  {{- range $own := $present | default (list dict) }}
    {{- /* An empty term matches no node, and must not start to. */}}
    {{- range ternary (list list) (last $) (and (not (empty $present)) (not (or .matchExpressions .matchFields))) }}
      {{- $result = append $result (deepCopy $own) }}
      {{- template "<CHARTNAME>.chartgen.add" list (last $result) (dict "matchExpressions" .) }}
    {{- end }}
  {{- end }}
  {{- $required := dict "requiredDuringSchedulingIgnoredDuringExecution" (dict "nodeSelectorTerms" $result) }}
  {{- $_ := mergeOverwrite $spec (dict "affinity" (dict "nodeAffinity" $required)) }}
{{- end }}

{{- /* Adds an object that a pod needs. It is named for the workload, and gains that name. Takes a list: the pod, a suffix, the object. */}}
{{- define "<CHARTNAME>.chartgen.addObject" }}
  {{- $pod := first . }}
  {{- $name := list $pod.name (lower $pod.kind) ($pod.pool.name | default "" | lower | replace "_" "-") (index . 1) | compact | join "-" }}
  {{- $_ := set (last .) "metadata" (dict "name" $name) }}
  {{- range $key, $value := pick $pod.object.metadata "namespace" "labels" }}
    {{- if $value }}
      {{- $_ := set (last $).metadata $key (deepCopy $value) }}
    {{- end }}
  {{- end }}
  {{- $_ := set $pod.source "added" (append $pod.source.added (last .)) }}
{{- end }}
