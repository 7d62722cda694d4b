{{- /*
Prints the RuntimeClasses to create, or stops. Takes the job.
It looks at the cluster only when it must: a forbidden lookup ends the install.
*/ -}}
{{- $job := . }}
{{- $release := .root.Release }}
{{- $provided := dict }}
{{- range .objects }}
  {{- if eq .kind "RuntimeClass" }}
    {{- $_ := set $provided .metadata.name . }}
  {{- end }}
{{- end }}

{{- range $use := uniq .classes }}
  {{- $details := dict "job" $job "name" $use.name "vendor" $use.vendor }}
  {{- $present := get $provided $use.name }}

  {{- if not $job.settings.createRuntimeClass }}
    {{- if not $present }}
      {{- /* A cluster's list has `items` even when it is empty; `helm template` gives none. */}}
      {{- $live := dict }}
      {{- if and $use.byDaemonSet $job.settings.verifyRuntimeClass }}
        {{- $live = lookup "node.k8s.io/v1" "RuntimeClass" "" $use.name | default dict }}
        {{- if and (not $live) (hasKey (lookup "node.k8s.io/v1" "RuntimeClass" "" "") "items") }}
          {{- include $job.report (set $details "code" "runtime-class-missing") }}
        {{- end }}
      {{- end }}
      {{- if not $live }}
        {{- include $job.report (set $details "code" "runtime-class-not-created") }}
      {{- end }}
    {{- end }}

  {{- else }}
    {{- $existing := or $present (lookup "node.k8s.io/v1" "RuntimeClass" "" $use.name) }}
    {{- if and $existing (ne (toString $existing.handler) $use.handler) }}
      {{- $_ := set (set $details "found" $existing.handler) "wanted" $use.handler }}
      {{- include $job.report (set $details "code" "runtime-class-handler") }}
    {{- end }}
    {{- $annotations := ($existing.metadata).annotations | default dict }}
    {{- $owner := list (get $annotations "meta.helm.sh/release-namespace") (get $annotations "meta.helm.sh/release-name") }}
    {{- if $present }}
      {{- /* The chart has its own, or another vendor shares it. */}}
    {{- else if or (not $existing) (deepEqual $owner (list $release.Namespace $release.Name)) }}
      {{- /* Other pods may come to need it, so it outlives the release. */}}
      {{- $class := dict "apiVersion" "node.k8s.io/v1" "kind" "RuntimeClass" "handler" $use.handler
            "metadata" (dict "name" $use.name "annotations" (dict "helm.sh/resource-policy" "keep")) }}
      {{- $_ := set $provided $use.name $class }}
      {{- print "---\n" (toYaml $class) "\n" }}
    {{- else if ne $job.settings.onRuntimeClassConflict "reuse" }}
      {{- $who := get ($existing.metadata.labels | default dict) "app.kubernetes.io/managed-by" | default "someone else" }}
      {{- with $existing.metadata.ownerReferences }}
        {{- $who = print (first .).kind " " (first .).name }}
      {{- end }}
      {{- if last $owner }}
        {{- $who = print "the Helm release " (join "/" $owner) }}
      {{- end }}
      {{- include $job.report (set (set $details "owner" $who) "code" "runtime-class-conflict") }}
    {{- end }}
  {{- end }}
{{- end -}}
