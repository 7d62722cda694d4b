{{- /*
Settles what one vendor means for one pool, and adds the result to pool.pods. Takes: workload; pool; vendor.
In it, count is what the user set, and ownCount what a chosen container already asks for.
*/}}
{{- define "chartgen.plan" }}
  {{- $run := .workload.run }}
  {{- $target := .pool.target }}
  {{- $profile := get $run.profiles .vendor }}
  {{- $pod := dict "run" $run "owner" .workload "object" .workload.object "name" .workload.name "pool" .pool
        "workload" .pool.id "vendor" .vendor "profile" $profile "target" $target }}
[% if "targets" in features %]
  {{- if not (hasKey $run.profiles .vendor) }}
    {{- template "chartgen.report" dict "pod" $pod "code" "missing-profile" }}
  {{- end }}
[% endif %]
  {{- if not .pool.names }}
    {{- template "chartgen.report" dict "pod" $pod "code" "invalid-workload" "problem" "it has no containers" }}
  {{- end }}
[% if "custom_kinds" in parts %]
  {{- $metadata := dict "in" .pool.holder "path" .pool.metadataPath }}
  {{- if .pool.metadataPath }}
    {{- template "chartgen.find" $metadata }}
  {{- end }}
  {{- $default := get (($metadata.found | default dict).annotations | default dict) "kubectl.kubernetes.io/default-container" }}
[% else %]
  {{- $default := get ((.pool.template.metadata).annotations | default dict) "kubectl.kubernetes.io/default-container" }}
[% endif %]
  {{- $names := $target.containers | default (list (ternary $default (first .pool.names) (has $default .pool.names))) | uniq }}
  {{- $ownCount := "" }}
  {{- range $names }}
[% if "targets" in features %]
    {{- if not (has . $.pool.names) }}
      {{- template "chartgen.report" dict "pod" $pod "code" "missing-container" "container" . "found" (join ", " $.pool.names) }}
    {{- end }}
[% endif %]
    {{- $amount := include "chartgen.amount" (dict "container" (get $.pool.containers .) "resource" $profile.resourceName) }}
    {{- $ownCount = $ownCount | default (ternary "" $amount (eq $amount "0")) }}
  {{- end }}

  {{- $count := [% if "targets" in features %]$target.count | default (ternary 0 $run.settings.count (eq (toString $target.access) "host"))[% else %]$run.settings.count[% endif %] | int }}
  {{- $wantsCdi := and $run.settings.cdiDevice $profile.cdiAnnotation }}
  {{- $access := $target.access | default $run.settings.access }}
  {{- if eq $access "auto" }}
    {{- $suitsHost := or .workload.isDaemonSet (not $profile.resourceName) $wantsCdi }}
    {{- $access = ternary "host" "devicePlugin" (and (not (empty $suitsHost)) (not $count) (not $ownCount)) }}
  {{- end }}
  {{- $_ := mergeOverwrite $pod (dict "names" $names "access" $access "count" $count "ownCount" $ownCount) }}
  {{- $needs := [% if "dra" in features %]ternary "deviceClassName" "resourceName" (eq $access "dra")[% else %]"resourceName"[% endif %] }}
  {{- if eq $access "host" }}
    {{- if $count }}
      {{- template "chartgen.report" dict "pod" $pod "code" "host-with-count" }}
    {{- end }}
  {{- else if not (get $profile $needs) }}
    {{- template "chartgen.report" dict "pod" $pod "code" "access-unsupported" "field" $needs }}
  {{- else if $wantsCdi }}
    {{- template "chartgen.report" dict "pod" $pod "code" "cdi-needs-host" }}
  {{- else }}
    {{- $_ := set $pod "devices" (coalesce $count [% if "dra" in features %](ternary "" $ownCount (eq $access "dra"))[% else %]$ownCount[% endif %] 1) }}
  {{- end }}
  {{- /* Beside a counted device, the entries for host access would expose all the others. */}}
  {{- $_ := set $pod "withheld" (and (or $pod.devices $ownCount) $profile.hostAccessOnly | default list) }}
  {{- $_ := set .pool "pods" (append (.pool.pods | default list) $pod) }}
{{- end }}

{{- /* Prints a container's own limit, or else its request, of a resource. Takes: container; resource. */}}
{{- define "chartgen.amount" }}
  {{- $amounts := list }}
  {{- range list (.container.resources).limits (.container.resources).requests }}
    {{- $amounts = append $amounts (index (. | default dict) ($.resource | default "") | toJson | trimAll `"`) }}
  {{- end }}
  {{- without $amounts "null" | first | default "" }}
{{- end }}
