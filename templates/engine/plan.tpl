{{- /* Settles what one vendor means for one pool, and adds the result to pool.pods. Takes: workload; pool; vendor.
In it, count is what the user set, own is a device that the pod already holds, and devices is how many it has. */}}
{{- define "chartgen.plan" }}
  {{- $profile := get .workload.run.profiles .vendor }}
[% if "moves" in parts %]
  {{- $profile = (.pool.move).profile | default $profile }}
[% endif %]
[% if not takes_all %]
  {{- $settings := mergeOverwrite (omit .workload.run.settings) .pool.target }}
[% elif choice_keys != ["templates"] %]
  {{- $settings := mergeOverwrite (get .workload.run.data.choices .workload.document.file | first) .workload.run.settings }}
[% else %]
  {{- $settings := .workload.run.settings }}
[% endif %]
  {{- $pod := dict "run" .workload.run "owner" .workload "object" .workload.object "name" .workload.name "pool" .pool
        "workload" .pool.id "vendor" .vendor "profile" $profile "target" .pool.target "settings" $settings }}
  {{- /* Of a map or a text that the profile and the target can both give, the target's wins. */}}
  {{- $ofProfile := pick ($profile | default dict) [[ go_words(plain_keys) ]] }}
  {{- $ofTarget := pick (.pool.target | default dict) [[ go_words(plain_keys) ]] }}
  {{- $_ := set $pod "plainFields" (mergeOverwrite (deepCopy $ofProfile) $ofTarget) }}
  {{- if not $profile }}
    {{- template "chartgen.report" dict "pod" $pod "code" "missing-profile" }}
  {{- else if not .pool.names }}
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
[% if "dra" in parts %]
  {{- template "chartgen.findClaims" dict "run" .workload.run "pool" .pool }}
[% endif %]
  {{- template "chartgen.findHeld" $pod }}
[% if adopted %]
  {{- range $name := .pool.names }}
    {{- if and $pod.run.isAdopted ((get $.pool.containers $name).resources).claims }}
      {{- /* The chart's own GPU block may have made this claim. */}}
      {{- $_ := set $pod "held" (append ($pod.held | default list) (dict "container" $name "name" "a claim" "amount" "")) }}
    {{- end }}
  {{- end }}
[% endif %]
  {{- /* The default container is kubectl's, else the holder of a device, else the one in chartgen.yaml or the first. */}}
  {{- $default := get .pool.annotations "kubectl.kubernetes.io/default-container" }}
  {{- $default = ternary $default "" (has $default .pool.names) }}
  {{- $own := dict }}
  {{- range $pod.held }}
[% set names_containers = has_overrides or "containers" in choice_keys %]
[% if names_containers %]
    {{- if or (not $settings.containers) (has .container (append ($settings.containers | default list) "")) }}
[% endif %]
[% filter indent(2 if names_containers else 0, first=True) %]
    {{- $default = $default | default .container }}
[% if names_containers %]
    {{- $isInChosen := has .container ($settings.containers | default (list $default)) }}
[% else %]
    {{- $isInChosen := eq .container $default }}
[% endif %]
    {{- $_ := set . "isPlainLimit" (and (deepEqual .name $profile.resourceName) $isInChosen) }}
    {{- $own = ternary . $own (or (not $own) (and .isPlainLimit (not $own.isPlainLimit))) }}
[% endfilter %]
[% if names_containers %]
    {{- end }}
[% endif %]
  {{- end }}
[% if "container" in choice_keys %]
  {{- range .pool.names }}
    {{- $default = $default | default (ternary . "" (regexMatch ($settings.container | default "^$") .)) }}
  {{- end }}
[% endif %]
[% if names_containers %]
  {{- $names := $settings.containers | default (list ($default | default (first .pool.names))) | uniq }}
[% else %]
  {{- $names := list ($default | default (first .pool.names)) }}
[% endif %]
[% if names_containers %]
  {{- range $names }}
    {{- if not (has . $.pool.names) }}
      {{- template "chartgen.report" dict "pod" $pod "code" "missing-container" "container" . "found" (join ", " $.pool.names) }}
    {{- end }}
  {{- end }}
[% endif %]
  {{- $count := int $settings.count }}
[% if has_overrides %]
  {{- /* A target with access host does not inherit the count. */}}
  {{- if eq (toString .pool.target.access) "host" }}
    {{- $count = int .pool.target.count }}
  {{- end }}
[% endif %]
[% if "pod_views" in parts %]
  {{- if and .pool.rule.countFrom (not $count) (not $own) }}
    {{- $stated := dict "in" .pool.spec "path" .pool.rule.countFrom }}
    {{- template "chartgen.find" $stated }}
    {{- $count = int $stated.found }}
  {{- end }}
[% endif %]
[% if adopted %]
  {{- /* As in the chart's own GPU block, a limit that the container has wins over the count. */}}
  {{- range $vendor, $other := ternary $pod.run.profiles dict (and (not (empty $pod.run.isAdopted)) (empty $pod.held)) }}
    {{- $search := dict "pool" $.pool "profile" $other }}
    {{- template "chartgen.findHeld" $search }}
    {{- range $search.held }}
      {{- template "chartgen.report" dict "pod" $pod "code" "chart-asks-for-another-vendor" "resource" .name }}
    {{- end }}
  {{- end }}
  {{- if not $pod.run.isAdopted }}
  {{- else if and (eq $settings.access "host") (eq $count 1) (not $own) }}
    {{- /* The chart's own block has a count of 1 whether or not the user asks for it. */}}
    {{- $count = 0 }}
  {{- else if and $own (eq (toString $count) (toString $own.amount)) }}
    {{- $count = 0 }}
  {{- else if and $own $count }}
    {{- $_ := set $own "isPlainLimit" false }}
  {{- end }}
[% endif %]
  {{- $wantsCdi := and $settings.cdiDevice $profile.cdiAnnotation }}
  {{- $suitsHost := and (or .workload.isDaemonSet (not $profile.resourceName) $wantsCdi) (not $count) (not $own) }}
[% if "shares" in parts %]
  {{- $suitsHost = and $suitsHost (not $settings.deviceShare) (not $settings.sharingMethod) }}
[% endif %]
  {{- $access := $settings.access }}
  {{- if eq $access "auto" }}
    {{- $access = ternary "devicePlugin" "host" (empty $suitsHost) }}
  {{- end }}
[% if "dra" in parts %]
  {{- $access = ternary "dra" $access (and (eq $settings.access "auto") (deepEqual $own.amount "")) }}
[% endif %]
  {{- $_ := mergeOverwrite $pod (dict "names" $names "access" $access "count" $count "own" $own "cdiDevice" $settings.cdiDevice
        "keepsOwnDevice" (and $own (not (and $own.isPlainLimit (eq $access "devicePlugin"))))) }}
[% set needs = "$needs" if "dra" in parts else '"resourceName"' %]
[% if "dra" in parts %]
  {{- $needs := ternary "deviceClassName" "resourceName" (eq $access "dra") }}
[% endif %]
  {{- if eq $access "host" }}
    {{- if $count }}
      {{- template "chartgen.report" dict "pod" $pod "code" "host-with-count" }}
    {{- else if and $profile.noHostAccess (not $own) }}
      {{- template "chartgen.report" dict "pod" $pod "code" "no-host-access" "reason" $profile.noHostAccess }}
    {{- else if not $own }}
      {{- $_ := set $pod "cdiDevice" ($settings.cdiDevice | default $profile.hostCdiDevice) }}
    {{- end }}
  {{- else if not (get $profile [[ needs ]]) }}
    {{- template "chartgen.report" dict "pod" $pod "code" "access-unsupported" "field" [[ needs ]] }}
  {{- else if $wantsCdi }}
    {{- template "chartgen.report" dict "pod" $pod "code" "cdi-needs-host" }}
  {{- else }}
    {{- $usual := "1" }}
[% if "dra" in parts %]
    {{- if and (eq $access "dra") $settings.adminAccess }}
      {{- $usual = "all" }}
    {{- end }}
[% endif %]
[% if adopted %]
    {{- $ownAmount := and $pod.run.isAdopted $own.amount }}
    {{- $_ := set $pod "devices" (coalesce $ownAmount $count $own.amount $usual | toString) }}
[% else %]
    {{- $_ := set $pod "devices" (coalesce $count $own.amount $usual | toString) }}
[% endif %]
  {{- end }}
  {{- /* Beside devices that are counted or named, the entries for access host would expose all the others. */}}
  {{- $namesSome := and $profile.cdiAnnotation (regexReplaceAll `[^,]*=all(,|$)` ($pod.cdiDevice | default "") "") }}
  {{- $_ := set $pod "withheld" (and (or $pod.devices $own $namesSome) $profile.hostAccessOnly | default list) }}
[% if "shares" in parts %]
  {{- template "chartgen.chooseShare" $pod }}
[% endif %]
[% if "device_models" in parts %]
  {{- template "chartgen.chooseModels" $pod }}
[% endif %]
[% if "networks" in parts %]
  {{- template "chartgen.chooseNetwork" $pod }}
[% endif %]
[% if "split" in parts %]
  {{- $_ := set .pool "holdsDevice" (or .pool.holdsDevice $own) }}
[% endif %]
  {{- $_ := set .pool "pods" (append (.pool.pods | default list) $pod) }}
{{- end }}
