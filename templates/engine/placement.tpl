{{- /* Gives one pool GPU access on the right nodes. Takes: workload; pods, one for each vendor. */}}
{{- define "chartgen.place" }}
  {{- $pod := first .pods }}
  {{- $placement := $pod.target.placement | default $pod.run.settings.placement }}
  {{- if and (rest .pods) (or (eq $placement "any") (not .workload.isDaemonSet)) }}
    {{- template "chartgen.report" dict "pod" $pod "code" "vendor-list" }}
  {{- end }}
  {{- if eq $placement "auto" }}
    {{- if not (or (rest .pods) $pod.profile.nodeLabels) }}
      {{- $placement = "any" }}
    {{- else if not .workload.isDaemonSet }}
      {{- $placement = ternary "gpuNodes" "any" (eq $pod.access "host") }}
    {{- end }}
  {{- end }}
  {{- range .pods }}
    {{- if and (ne $placement "any") (not .profile.nodeLabels) }}
      {{- template "chartgen.report" dict "pod" . "code" "no-node-labels" }}
    {{- end }}
  {{- end }}
  {{- if and .workload.isDaemonSet (ne $placement "any") }}
[% if "split" in parts %]
    {{- template "chartgen.split" set . "placement" $placement }}
[% else %]
    {{- template "chartgen.report" dict "pod" $pod "code" "kind-left-out" }}
[% endif %]
  {{- else }}
    {{- $before := toJson $pod.pool.holder }}
    {{- template "chartgen.grantAccess" $pod }}
    {{- if eq $placement "gpuNodes" }}
[% if "custom_kinds" in parts %]
      {{- if and $pod.pool.rule.affinityAdvice (not $pod.pool.spec.affinity) }}
        {{- template "chartgen.report" dict "pod" $pod "code" "affinity-replaces-default" "advice" $pod.pool.rule.affinityAdvice }}
      {{- end }}
[% endif %]
      {{- template "chartgen.requireNodes" dict "spec" $pod.pool.spec "anyOf" $pod.profile.nodeLabels }}
    {{- end }}
    {{- if eq $before (toJson $pod.pool.holder) }}
      {{- template "chartgen.report" dict "pod" $pod "code" "nothing-added" }}
    {{- else }}
      {{- $_ := set .workload "changed" (list .workload.object) }}
    {{- end }}
  {{- end }}
{{- end }}
