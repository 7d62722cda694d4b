{{- /* Sets gains: the vendor's plain fields for each part of the workload. */}}
{{- define "<CHARTNAME>.gpu.addFields" }}
  {{- $row := .row }}
  {{- $cdiDevice := .settings.cdiDevice | default (and (eq .access "host") (not .held) $row.hostCdiDevice) | default "" }}
  {{- if and $cdiDevice $row.cdiAnnotation }}
    {{- $_ := merge $row (dict "podAnnotations" (dict (replace "{container}" .own.container.name $row.cdiAnnotation) $cdiDevice)) }}
  {{- end }}
  {{- /* The entries for access host would show any other pod more devices than it asked for. */}}
  {{- $seesAll := and (eq .access "host") (not .held) (not (and $row.cdiAnnotation (regexReplaceAll "[^,]*=all(,|$)" $cdiDevice ""))) }}
  {{- $_ := set . "withheld" (ternary list ($row.hostAccessOnly | default list) $seesAll) }}
  {{- $_ := set . "gains" (dict "workload" dict "spec" dict "podMetadata" dict "pod" dict "container" dict) }}
  {{- $_ := merge .gains.pod (pick $row "tolerations" "nodeSelector" "schedulerName" "priorityClassName" "hostIPC") }}
  {{- $_ := merge .gains.podMetadata (dict "labels" $row.podLabels "annotations" $row.podAnnotations) }}
  {{- $_ := set .gains.workload "labels" $row.workloadLabels }}
  {{- with $row.supplementalGroups }}
    {{- $groups := concat (($.own.pod.securityContext).supplementalGroups | default list) . | uniq }}
    {{- $_ := set $.gains.pod "securityContext" (dict "supplementalGroups" $groups) }}
  {{- end }}
  {{- if not (or (eq .access "dra") (and (has "runtimeClassName" .withheld) (not .settings.createRuntimeClass))) }}
    {{- $_ := set .gains.pod "runtimeClassName" $row.runtimeClassName }}
  {{- end }}
  {{- $names := .withheld }}
  {{- range $row.env }}
    {{- if not (has .name $names) }}
      {{- $_ := set $.gains.container "env" (append ($.gains.container.env | default list) .) }}
      {{- $names = append $names .name }}
    {{- end }}
  {{- end }}
  {{- $image := $row.image | default .own.container.image | default "" }}
  {{- with $suffix := ternary $row.imageTagSuffix .target.imageTagSuffix (empty .target.image) }}
    {{- template "<CHARTNAME>.gpu.stopIf" list $ (contains "@" $image) "image-has-no-tag" "imageTagSuffix cannot change an image with a digest." }}
    {{- $image = ternary $image (print $image ":latest") (regexMatch ":[^/]*$" $image) }}
    {{- $image = print $image (ternary "" . (or (hasSuffix . $image) (hasSuffix (print ":" (trimPrefix "-" .)) $image))) }}
  {{- end }}
  {{- $_ := set .gains.container "image" $image }}
{{- end }}

{{- /* Adds the limit. Only a count that the user set overrides the container's own amount. */}}
{{- define "<CHARTNAME>.gpu.addResources" }}
  {{- $own := .own.container.resources | default dict }}
  {{- $amounts := merge dict ($own.limits | default dict) ($own.requests | default dict) }}
  {{- $device := toString .row.resourceName }}
  {{- $setsLimit := and (eq .access "devicePlugin") (eq ((.held).name | default $device) $device) (not (.row.share).hasNoLimit) }}
  {{- $new := dict }}
  {{- range $side, $wanted := merge (dict "limits" (.row.limits | default dict)) (ternary dict (.row.resources | default dict) (eq .access "host")) }}
    {{- range $resource, $amount := $wanted }}
      {{- if not (or (hasKey $amounts $resource) (and $setsLimit (eq $resource $device))) }}
        {{- $_ := merge $new (dict $side (dict $resource $amount)) }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- if $setsLimit }}
    {{- $_ := mergeOverwrite $new (dict "limits" (dict $device (.count | default (dig $device 1 $amounts)))) }}
    {{- if and .count (hasKey ($own.requests | default dict) $device) }}
      {{- $_ := mergeOverwrite $new (dict "requests" (dict $device .count)) }}
    {{- end }}
  {{- end }}
  {{- $_ := set .gains.container "resources" $new }}
  {{- /* A new pod would wait for ever for the device that the old one holds. */}}
  {{- $isNewDevice := not (or .held (.row.share).isShared (has .devices (list "" "all"))) }}
  {{- if and $isNewDevice (eq .object.kind "Deployment") (not .own.spec.strategy) }}
    {{- $_ := set .gains.spec "strategy" (dict "rollingUpdate" (dict "maxSurge" 0 "maxUnavailable" 1)) }}
  {{- end }}
{{- end }}

{{- /* Adds the vendor's mounts and /dev/shm where the container has no mount, and then the volumes that they name. */}}
{{- define "<CHARTNAME>.gpu.addVolumes" }}
  {{- with .settings.sharedMemory }}
    {{- template "<CHARTNAME>.gpu.stopIf" list $ (not (regexMatch `^\d+(\.\d+)?([KMGT]i|[kMGT])$` (toString .))) "invalid-size" "sharedMemory must be a size such as 8Gi." }}
    {{- $_ := set $.row "volumeMounts" (append $.row.volumeMounts (dict "name" "chartgen-shm" "mountPath" "/dev/shm")) }}
    {{- $_ := set $.row "volumes" (append $.row.volumes (dict "name" "chartgen-shm" "emptyDir" (dict "medium" "Memory" "sizeLimit" .))) }}
  {{- end }}
  {{- $mounts := list }}
  {{- $paths := list }}
  {{- $names := list }}
  {{- range .own.container.volumeMounts }}
    {{- $paths = append $paths (clean (print "/" .mountPath)) }}
  {{- end }}
  {{- range .row.volumeMounts }}
    {{- if not (or (has (clean .mountPath) $paths) (has .name $.withheld)) }}
      {{- $mounts = append $mounts . }}
      {{- $paths = append $paths (clean .mountPath) }}
      {{- $names = append $names .name }}
    {{- end }}
  {{- end }}
  {{- $volumes := list }}
  {{- range $volume := .row.volumes }}
    {{- range concat ($.own.pod.volumes | default list) ($.own.spec.volumeClaimTemplates | default list) }}
      {{- $clashes := and (has $volume.name $names) (deepEqual $volume.name (.name | default (.metadata).name)) (not (deepEqual . $volume)) }}
      {{- template "<CHARTNAME>.gpu.stopIf" list $ $clashes "volume-conflict" (print "the pod has another volume named " $volume.name ". Rename one.") }}
    {{- end }}
    {{- if has .name $names }}
      {{- $volumes = append $volumes . }}
      {{- $names = without $names .name }}
    {{- end }}
  {{- end }}
  {{- $_ := set .gains.container "volumeMounts" $mounts }}
  {{- $_ := set .gains.pod "volumes" $volumes }}
{{- end }}

{{- /* Keeps the pod on the vendor's nodes where the device itself does not. Each of its own terms becomes one for each new term. */}}
{{- define "<CHARTNAME>.gpu.addAffinity" }}
  {{- $placement := .settings.placement | default "auto" }}
  {{- template "<CHARTNAME>.gpu.stopIf" list . (and (eq $placement "gpuNodes") (not .row.nodeLabels)) "no-node-labels" "placement gpuNodes needs the vendor's nodeLabels." }}
  {{- $byLabel := list }}
  {{- if and (or (eq $placement "gpuNodes") (and (eq $placement "auto") (eq .access "host"))) (or (hasKey .changed "nodeLabels") (not .goesByModel)) }}
    {{- range .row.nodeLabels }}
      {{- $rule := ternary (dict "key" .key "operator" "Exists") (dict "key" .key "operator" "In" "values" .values) (empty .values) }}
      {{- $byLabel = append $byLabel (list $rule) }}
    {{- end }}
  {{- end }}
  {{- $terms := (((.own.pod.affinity).nodeAffinity).requiredDuringSchedulingIgnoredDuringExecution).nodeSelectorTerms }}
  {{- range $choices := list $byLabel .modelTerms | compact }}
    {{- $before := $terms }}
    {{- $terms = list }}
    {{- range $term := $before | default (list dict) }}
      {{- /* An empty term matches no node, and must not start to. */}}
      {{- range ternary (list list) $choices (and (not (empty $before)) (not (or .matchExpressions .matchFields))) }}
        {{- $rules := concat ($term.matchExpressions | default list) . | uniq }}
        {{- $terms = append $terms (ternary $term (set (omit $term) "matchExpressions" $rules) (empty $rules)) }}
      {{- end }}
    {{- end }}
    {{- $_ := set $.gains.pod "affinity" (dict "nodeAffinity" (dict "requiredDuringSchedulingIgnoredDuringExecution" (dict "nodeSelectorTerms" $terms))) }}
  {{- end }}
{{- end }}

{{- /* Stops if the cluster lacks the class that the pod is about to get. Helm quotes this name if it may not look. */}}
{{- define "<CHARTNAME>.gpu.if-this-is-forbidden-set-verifyRuntimeClass=false" }}
  {{- $name := .gains.pod.runtimeClassName }}
  {{- $isOurs := and $name (has (.own.pod.runtimeClassName | default $name) (list $name)) }}
  {{- if and $isOurs (not .settings.createRuntimeClass) (ne (toString .settings.verifyRuntimeClass) "false") }}
    {{- $running := dict }}
    {{- if .root.Release.IsUpgrade }}
      {{- $running = lookup .object.apiVersion .object.kind (.object.metadata.namespace | default .root.Release.Namespace) (.object.metadata.name | default "-") }}
    {{- end }}
    {{- if not (contains (printf `"runtimeClassName":%q` $name) (toJson $running.spec)) }}
      {{- if not (lookup "node.k8s.io/v1" "RuntimeClass" "" $name) }}
        {{- /* A cluster's list has items even when it is empty. `helm template` gives none. */}}
        {{- $problem := printf `the cluster has no RuntimeClass %s. Set clusterPlatform, or createRuntimeClass=true, or %s.runtimeClassName="".` $name .vendor }}
        {{- template "<CHARTNAME>.gpu.stopIf" list . (hasKey (lookup "node.k8s.io/v1" "RuntimeClass" "" "") "items") "runtime-class-missing" $problem }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Puts each gain into the result, under the name of its place in the template. What the workload has of its own stays. */}}
{{- define "<CHARTNAME>.gpu.place" }}
  {{- range $part, $fields := .gains }}
    {{- $parent := get $.own $part | default dict }}
    {{- range $field, $new := $fields }}
      {{- $own := index $parent $field }}
      {{- if not (and $own $new) }}
      {{- else if has $field (list "resources" "affinity" "securityContext" "image") }}
        {{- $whole := (mergeOverwrite (dict "value" (deepCopy $own)) (dict "value" $new)).value }}
        {{- $new = ternary "" $whole (eq (toJson $own) (toJson $whole)) }}
      {{- else if kindIs "slice" $new }}
        {{- range $entry := $new }}
          {{- range $own }}
            {{- if or (deepEqual . $entry) (and (ne $field "volumeMounts") $entry.name (deepEqual .name $entry.name)) }}
              {{- $new = without $new $entry }}
            {{- end }}
          {{- end }}
        {{- end }}
      {{- else if kindIs "map" $new }}
        {{- range keys $own }}
          {{- $new = omit $new . }}
        {{- end }}
      {{- else }}
        {{- $new = "" }}
      {{- end }}
      {{- if $new }}
        {{- $path := ternary (print $part "." $field) $part (hasKey $parent $field) }}
        {{- $place := get $.workload.places $path }}
        {{- template "<CHARTNAME>.gpu.stopIf" list $ (not $place) "needs-wrap" (printf "the pod needs more under %s, and %s has no place for it. Its maintainer can set style: wrap in chartgen.yaml." $field (base $.root.Template.Name)) }}
        {{- $_ := mergeOverwrite $.result (dict $place (ternary $new (dict $field $new) (hasKey $parent $field))) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
