{{- /* Gives a pod the profile's RuntimeClass, unless it has one of its own. */}}
{{- define "chartgen.setRuntimeClass" }}
  {{- if and .profile.runtimeClassName (not .pool.spec.runtimeClassName)[% if "dra" in parts %] (ne .access "dra")[% endif %] }}
[% filter unless_lacking("runtimeClassName") %]
    {{- $_ := set .pool.spec "runtimeClassName" .profile.runtimeClassName }}
[% endfilter %]
  {{- end }}
[% if "pass_through" in parts %]
  {{- template "chartgen.noteClass" . }}
{{- end }}

{{- /* Notes that the pod names the profile's class, if it does. */}}
{{- define "chartgen.noteClass" }}
[% endif %]
  {{- if and .profile.runtimeClassName (deepEqual .profile.runtimeClassName .pool.spec.runtimeClassName)[% if "dra" in parts %] (ne .access "dra")[% endif %] }}
    {{- $_ := set .run "classUsers" (append .run.classUsers .) }}
  {{- end }}
{{- end }}

{{- /*
Prints the RuntimeClasses to create, or stops. Takes the run.
It looks at the cluster only when it must, because a forbidden lookup ends the install.
*/}}
{{- define "chartgen.runtimeClasses" }}
  {{- $provided := dict }}
  {{- range .objects }}
    {{- if eq (toString .kind) "RuntimeClass" }}
      {{- $_ := set $provided .metadata.name . }}
    {{- end }}
  {{- end }}
  {{- range $pod := .classUsers }}
    {{- $name := .profile.runtimeClassName }}
    {{- $handler := .profile.runtimeHandler | default $name }}
    {{- $details := dict "pod" $pod "name" $name "wanted" $handler }}
    {{- $existing := get $provided $name | default dict }}
    {{- if $.settings.createRuntimeClass }}
      {{- if not $existing }}
        {{- $existing = lookup "node.k8s.io/v1" "RuntimeClass" "" $name }}
      {{- end }}
      {{- $metadata := $existing.metadata | default dict }}
      {{- $release := list "meta.helm.sh/release-namespace" "meta.helm.sh/release-name" }}
      {{- $owner := printf "%s/%s" (get ($metadata.annotations | default dict) (first $release)) (get ($metadata.annotations | default dict) (last $release)) }}
      {{- if and $existing (ne (toString $existing.handler) $handler) }}
        {{- template "chartgen.report" set (set $details "found" $existing.handler) "code" "runtime-class-handler" }}
      {{- else if hasKey $provided $name }}
      {{- else if or (not $existing) (eq $owner (print $.root.Release.Namespace "/" $.root.Release.Name)) }}
        {{- /* Other pods may come to need the class, so it outlives the release. */}}
        {{- $_ := set $provided $name (dict "apiVersion" "node.k8s.io/v1" "kind" "RuntimeClass" "handler" $handler
              "metadata" (dict "name" $name "annotations" (dict "helm.sh/resource-policy" "keep"))) }}
        {{- print "---\n" (get $provided $name | toYaml) "\n" }}
      {{- else if ne $.settings.onRuntimeClassConflict "reuse" }}
        {{- $who := get ($metadata.labels | default dict) "app.kubernetes.io/managed-by" | default "someone else" }}
        {{- with $metadata.ownerReferences }}
          {{- $who = print (first .).kind " " (first .).name }}
        {{- end }}
        {{- $who = ternary $who (print "the Helm release " $owner) (hasSuffix "/" $owner) }}
        {{- template "chartgen.report" set (set $details "owner" $who) "code" "runtime-class-conflict" }}
      {{- end }}
    {{- else if not $existing }}
      {{- if and .owner.isDaemonSet $.settings.verifyRuntimeClass }}
        {{- $existing = lookup "node.k8s.io/v1" "RuntimeClass" "" $name }}
        {{- if $existing }}
        {{- /* A cluster's list has items even when it is empty. `helm template` gives none. */}}
        {{- else if hasKey (lookup "node.k8s.io/v1" "RuntimeClass" "" "") "items" }}
          {{- template "chartgen.report" set $details "code" "runtime-class-missing" }}
        {{- end }}
      {{- end }}
      {{- if not $existing }}
        {{- template "chartgen.report" set $details "code" "runtime-class-not-created" }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
