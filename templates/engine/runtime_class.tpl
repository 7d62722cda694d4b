{{- /* Gives a pod the profile's RuntimeClass, unless it has one of its own or a marker, and notes who uses the class. */}}
{{- define "chartgen.setRuntimeClass" }}
  {{- $isWithheld := and (has "runtimeClassName" .withheld) (not .settings.createRuntimeClass) }}
  {{- if and .profile.runtimeClassName (not $isWithheld) (ne .access "dra") }}
[% if "pass_through" in parts %]
    {{- if and (not .pool.spec.runtimeClassName) (not .owner.marker) }}
[% else %]
    {{- if not .pool.spec.runtimeClassName }}
[% endif %]
[% filter unless_lacking("runtimeClassName") %]
      {{- $_ := set .pool.spec "runtimeClassName" .profile.runtimeClassName }}
[% endfilter %]
    {{- end }}
    {{- if deepEqual .profile.runtimeClassName .pool.spec.runtimeClassName }}
      {{- $_ := set .run "classUsers" (append .run.classUsers .) }}
[% if "pass_through" in parts %]
    {{- else if and .pool.spec.runtimeClassName (not .owner.marker) }}
[% else %]
    {{- else if .pool.spec.runtimeClassName }}
[% endif %]
      {{- template "chartgen.report" dict "pod" . "code" "own-setting-kept" "field" "runtimeClassName" "wanted" .profile.runtimeClassName }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Prints the RuntimeClasses to create, or stops. It asks the cluster only if it must, as a forbidden lookup is fatal. Takes the run. */}}
{{- define "chartgen.runtimeClasses" }}
  {{- /* All the charts of a release share .Release, so one class serves every subchart. */}}
  {{- if and .classUsers .settings.createRuntimeClass }}
    {{- $_ := set . "classes" (mergeOverwrite (.root.Release.chartgenClasses | default dict) .classes) }}
    {{- $_ := set .root.Release "chartgenClasses" .classes }}
  {{- end }}
  {{- range $pod := .classUsers }}
    {{- $name := .profile.runtimeClassName }}
    {{- $handler := .profile.runtimeHandler | default $name }}
    {{- $details := dict "pod" $pod "name" $name "wanted" $handler }}
    {{- $existing := get $.classes $name | default dict }}
    {{- if $.settings.createRuntimeClass }}
      {{- if not $existing }}
        {{- $existing = lookup "node.k8s.io/v1" "RuntimeClass" "" $name }}
      {{- end }}
      {{- $metadata := $existing.metadata | default dict }}
      {{- $annotations := $metadata.annotations | default dict }}
      {{- $owner := print (get $annotations "meta.helm.sh/release-namespace") "/" (get $annotations "meta.helm.sh/release-name") }}
      {{- if and $existing (ne (toString $existing.handler) $handler) }}
        {{- template "chartgen.report" merge (dict "code" "runtime-class-handler" "found" $existing.handler) $details }}
      {{- else if hasKey $.classes $name }}
      {{- else if or (not $existing) (eq $owner (print $.root.Release.Namespace "/" $.root.Release.Name)) }}
        {{- /* Other pods may come to need the class, so it outlives the release. */}}
        {{- $_ := set $.classes $name (dict "apiVersion" "node.k8s.io/v1" "kind" "RuntimeClass" "handler" $handler
              "metadata" (dict "name" $name "annotations" (dict "helm.sh/resource-policy" "keep"))) }}
        {{- print "---\n" (get $.classes $name | toYaml) "\n" }}
      {{- else if ne $.settings.onRuntimeClassConflict "reuse" }}
        {{- $who := get ($metadata.labels | default dict) "app.kubernetes.io/managed-by" | default "someone else" }}
        {{- with $metadata.ownerReferences }}
          {{- $who = print (first .).kind " " (first .).name }}
        {{- end }}
        {{- $who = ternary $who (print "the Helm release " $owner) (hasSuffix "/" $owner) }}
        {{- template "chartgen.report" merge (dict "code" "runtime-class-conflict" "owner" $who) $details }}
      {{- end }}
    {{- else if not $existing }}
[% if kinds != ["DaemonSet"] %]
      {{- /* An upgrade that first gives a workload the class could take its running pods away. */}}
      {{- $isAtRisk := .owner.isDaemonSet }}
      {{- if and $.settings.clusterPlatform $.settings.verifyRuntimeClass $.root.Release.IsUpgrade (not $isAtRisk) }}
        {{- $live := lookup .object.apiVersion .object.kind (.object.metadata.namespace | default $.root.Release.Namespace) .name }}
        {{- $isAtRisk = and $live (not (contains (printf `"runtimeClassName":%q` $name) (toJson $live.spec))) }}
      {{- end }}
[% endif %]
[% if kinds != ["DaemonSet"] %]
      {{- if and $.settings.verifyRuntimeClass $isAtRisk }}
[% else %]
      {{- if and $.settings.verifyRuntimeClass .owner.isDaemonSet }}
[% endif %]
        {{- template "chartgen.if-this-is-forbidden-set-verifyRuntimeClass=false" $details }}
      {{- else }}
        {{- template "chartgen.report" set $details "code" "runtime-class-not-created" }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Stops if the cluster lacks a class. Helm quotes this define's name when a lookup is forbidden. Takes: pod; name. */}}
{{- define "chartgen.if-this-is-forbidden-set-verifyRuntimeClass=false" }}
  {{- if not (lookup "node.k8s.io/v1" "RuntimeClass" "" .name) }}
    {{- /* A cluster's list has items even when it is empty. `helm template` gives none. */}}
    {{- if hasKey (lookup "node.k8s.io/v1" "RuntimeClass" "" "") "items" }}
      {{- template "chartgen.report" set . "code" "runtime-class-missing" }}
    {{- end }}
    {{- template "chartgen.report" set . "code" "runtime-class-not-created" }}
  {{- end }}
{{- end }}
