{{- /* Prints each RuntimeClass that the pods name, unless the release or the cluster has it from elsewhere. Takes: root; gpu. */}}
{{- define "<CHARTNAME>.chartgen.createClasses" }}
  {{- /* All the charts of a release share .Release, so one class serves every subchart. */}}
  {{- $provided := mergeOverwrite (.root.Release.chartgenClasses | default dict) .gpu.classes }}
  {{- $_ := set .root.Release "chartgenClasses" $provided }}
  {{- range .gpu.classUsers }}
    {{- $handler := .handler | default .name }}
    {{- $existing := get $provided .name | default dict }}
    {{- if not $existing }}
      {{- $existing = lookup "node.k8s.io/v1" "RuntimeClass" "" .name }}
    {{- end }}
    {{- $words := dict "name" .name "vendor" .vendor "wanted" $handler "found" $existing.handler }}
    {{- template "<CHARTNAME>.chartgen.stopIf" list (and $existing (ne (toString $existing.handler) $handler)) "runtime-class-handler" $ $words }}
    {{- $annotations := ($existing.metadata).annotations | default dict }}
    {{- $release := print (get $annotations "meta.helm.sh/release-namespace") "/" (get $annotations "meta.helm.sh/release-name") }}
    {{- if hasKey $provided .name }}
    {{- else if or (not $existing) (eq $release (print $.root.Release.Namespace "/" $.root.Release.Name)) }}
      {{- /* Other pods may come to need the class, so it outlives the release. */}}
      {{- $metadata := dict "name" .name "annotations" (dict "helm.sh/resource-policy" "keep") }}
      {{- $_ := set $provided .name (dict "apiVersion" "node.k8s.io/v1" "kind" "RuntimeClass" "metadata" $metadata "handler" $handler) }}
      {{- print "---\n" (get $provided .name | toYaml) "\n" }}
    {{- else }}
      {{- $owner := get ($existing.metadata.labels | default dict) "app.kubernetes.io/managed-by" | default "someone else" }}
      {{- with $existing.metadata.ownerReferences }}
        {{- $owner = print (first .).kind " " (first .).name }}
      {{- end }}
      {{- $_ := set $words "owner" (ternary $owner (print "the Helm release " $release) (hasSuffix "/" $release)) }}
      {{- template "<CHARTNAME>.chartgen.stopIf" list (ne $.gpu.settings.onRuntimeClassConflict "reuse") "runtime-class-conflict" $ $words }}
    {{- end }}
  {{- end }}
{{- end }}
