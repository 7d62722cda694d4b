{{- /*
Settles what one vendor means for one pool, and adds the result to pool.pods. Takes: workload; pool; vendor.
In it, count is what the user set, own is a device that the pod already holds, and devices is how many it has.
*/}}
{{- define "chartgen.plan" }}
  {{- $run := .workload.run }}
  {{- $profile := get $run.profiles .vendor }}
  {{- $settings := mergeOverwrite (omit $run.settings) .pool.target }}
  {{- $pod := dict "run" $run "owner" .workload "object" .workload.object "name" .workload.name "pool" .pool
        "workload" .pool.id "vendor" .vendor "profile" $profile "target" .pool.target "settings" $settings }}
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
  {{- $_ := set .pool "annotations" (($metadata.found | default dict).annotations | default dict) }}
[% else %]
  {{- $_ := set .pool "annotations" ((.pool.template.metadata).annotations | default dict) }}
[% endif %]
  {{- template "chartgen.findHeld" dict "run" $run "pool" .pool }}
[% if "advice" in parts %]
  {{- $_ := set (set $pod "held" .pool.held) "knownClaims" (keys (.pool.claims | default dict)) }}
[% endif %]
  {{- /* The default container is kubectl's, else the holder of a device, else the first. */}}
  {{- $default := get .pool.annotations "kubectl.kubernetes.io/default-container" }}
  {{- $default = ternary $default "" (has $default .pool.names) }}
  {{- $own := dict }}
  {{- $isOurLimit := false }}
  {{- range .pool.held }}
    {{- if and (eq .vendor $.vendor) (or (not $settings.containers) (has .container (append ($settings.containers | default list) ""))) }}
      {{- $default = $default | default .container }}
      {{- $isPlainLimit := and (deepEqual .name $profile.resourceName) (has .container ($settings.containers | default (list $default))) }}
      {{- if or (not $own) (and $isPlainLimit (not $isOurLimit)) }}
        {{- $own = . }}
        {{- $isOurLimit = $isPlainLimit }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- $names := $settings.containers | default (list ($default | default (first .pool.names))) | uniq }}
[% if "targets" in features %]
  {{- range $names }}
    {{- if not (has . $.pool.names) }}
      {{- template "chartgen.report" dict "pod" $pod "code" "missing-container" "container" . "found" (join ", " $.pool.names) }}
    {{- end }}
  {{- end }}
  {{- $count := ternary .pool.target.count $settings.count (eq (toString .pool.target.access) "host") | int }}
[% else %]
  {{- $count := int $settings.count }}
[% endif %]
  {{- $wantsCdi := and $settings.cdiDevice $profile.cdiAnnotation }}
  {{- $access := $settings.access }}
  {{- if eq $access "auto" }}
    {{- $suitsHost := or .workload.isDaemonSet (not $profile.resourceName) $wantsCdi }}
    {{- $access = ternary "host" "devicePlugin" (and (not (empty $suitsHost)) (not $count) (not $own)) }}
[% if "dra" in parts %]
    {{- $access = ternary "dra" $access (deepEqual $own.amount "") }}
[% endif %]
  {{- end }}
  {{- $_ := mergeOverwrite $pod (dict "names" $names "access" $access "count" $count "own" $own "cdiDevice" $settings.cdiDevice
        "keepsOwnDevice" (and $own (not (and $isOurLimit (eq $access "devicePlugin"))))) }}
  {{- $needs := [% if "dra" in features %]ternary "deviceClassName" "resourceName" (eq $access "dra")[% else %]"resourceName"[% endif %] }}
  {{- if eq $access "host" }}
    {{- if $count }}
      {{- template "chartgen.report" dict "pod" $pod "code" "host-with-count" }}
    {{- else if and $profile.noHostAccess (not $own) }}
      {{- template "chartgen.report" dict "pod" $pod "code" "no-host-access" "reason" $profile.noHostAccess }}
    {{- else if not $own }}
      {{- $_ := set $pod "cdiDevice" ($settings.cdiDevice | default $profile.hostCdiDevice) }}
    {{- end }}
  {{- else if not (get $profile $needs) }}
    {{- template "chartgen.report" dict "pod" $pod "code" "access-unsupported" "field" $needs }}
  {{- else if $wantsCdi }}
    {{- template "chartgen.report" dict "pod" $pod "code" "cdi-needs-host" }}
  {{- else }}
    {{- $_ := set $pod "devices" (coalesce $count $own.amount [% if "dra" in parts %](and (eq $access "dra") $settings.adminAccess "all") [% endif %]1 | toString) }}
  {{- end }}
  {{- /* Beside devices that are counted or named, the entries for access host would expose all the others. */}}
  {{- $namesSome := and $profile.cdiAnnotation (regexReplaceAll `[^,]*=all(,|$)` ($pod.cdiDevice | default "") "") }}
  {{- $_ := set $pod "withheld" (and (or $pod.devices $own $namesSome) $profile.hostAccessOnly | default list) }}
[% if "device_models" in parts %]
  {{- template "chartgen.chooseModels" $pod }}
[% endif %]
  {{- $_ := set .pool "pods" (append (.pool.pods | default list) $pod) }}
{{- end }}
