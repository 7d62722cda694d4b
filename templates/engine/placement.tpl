{{- /* Gives one pool GPU access on the right nodes. Takes: workload; pods, one for each vendor. */}}
{{- define "chartgen.place" }}
  {{- $pod := first .pods }}
  {{- $placement := $pod.settings.placement }}
  {{- if and (rest .pods) (or (eq $placement "any") (not .workload.isDaemonSet)) }}
    {{- template "chartgen.report" dict "pod" $pod "code" "vendor-list" }}
  {{- else if and (eq $placement "auto") (not .workload.isDaemonSet) }}
    {{- $placement = ternary "gpuNodes" "any" (and (eq $pod.access "host") (not (empty $pod.profile.nodeLabels))) }}
  {{- end }}
  {{- range .pods }}
    {{- template "chartgen.findNodeTerms" . }}
[% if "narrowing" in parts %]
    {{- if $.workload.isDaemonSet }}
      {{- template "chartgen.findLeftOut" . }}
    {{- end }}
[% endif %]
    {{- if or (eq $placement "any") .onVendor .leftOut }}
    {{- else if and (eq $placement "auto") (not (rest $.pods)) }}
      {{- $placement = "any" }}
    {{- else }}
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
[% if "custom_kinds" in parts %]
    {{- $specBefore := toJson $pod.pool.spec | fromJson }}
[% endif %]
    {{- template "chartgen.grantAccess" $pod }}
[% if "device_models" in parts %]
    {{- /* Under DRA the claim finds the model, unless it is the pod's own claim. */}}
    {{- $withModel := and (or (ne $pod.access "dra") $pod.own) $pod.modelTerms }}
    {{- $nodes := dict "pod" $pod "withModel" $withModel "onVendor" (and (eq $placement "gpuNodes") $pod.onVendor) }}
    {{- template "chartgen.chooseNodes" $nodes }}
    {{- range $nodes.wanted }}
[% else %]
    {{- with and (eq $placement "gpuNodes") $pod.onVendor }}
[% endif %]
[% if "custom_kinds" in parts %]
      {{- if and $pod.pool.rule.affinityAdvice (not $pod.pool.spec.affinity) }}
        {{- template "chartgen.report" dict "pod" $pod "code" "affinity-replaces-default" "advice" $pod.pool.rule.affinityAdvice }}
      {{- end }}
[% endif %]
[% set requirement %]
      {{- template "chartgen.requireNodes" dict "spec" $pod.pool.spec "terms" . }}
[% endset %]
[% if "pod_views" in parts %]
[[ (requirement | unless_lacking("affinity", "$pod")).rstrip() ]]
[% else %]
[[ requirement.rstrip() ]]
[% endif %]
    {{- end }}
[% if "pod_views" in parts %]
    {{- if $pod.pool.rule.view }}
      {{- template "chartgen.closeView" $pod.pool }}
      {{- template "chartgen.addTwin" $pod }}
    {{- end }}
[% endif %]
[% if "advice" in parts %]
    {{- if eq $placement "any" }}
      {{- template "chartgen.adviseOnAnyNode" $pod }}
    {{- end }}
[% endif %]
[% if "custom_kinds" in parts %]
    {{- template "chartgen.checkFeatureFlags" dict "pod" $pod "before" $specBefore }}
[% endif %]
[% if "moves" in parts %]
    {{- /* A move has already given a limit its new name, which may be all that the profile adds. */}}
    {{- if and (eq $before (toJson $pod.pool.holder)) (not (and $pod.pool.move (or $pod.own ($pod.pool.move).profile))) }}
[% else %]
    {{- if eq $before (toJson $pod.pool.holder) }}
[% endif %]
      {{- template "chartgen.report" dict "pod" $pod "code" "nothing-added" }}
    {{- else }}
      {{- $_ := set .workload "changed" (list .workload.object) }}
    {{- end }}
  {{- end }}
{{- end }}
