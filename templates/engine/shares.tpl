{{- /* Sets a pod's share and lays it over its profile, from deviceShare and sharingMethod. */}}
{{- define "chartgen.chooseShare" }}
  {{- $share := dict "pod" . "text" (.settings.deviceShare | default "" | toString) }}
  {{- $name := .settings.sharingMethod | default "" }}
  {{- if or $share.text $name }}
    {{- template "chartgen.shareWords" $share }}
    {{- if eq .access "host" }}
      {{- template "chartgen.report" dict "pod" . "code" "host-with-share" }}
    {{- else if not $share.words }}
      {{- template "chartgen.report" dict "pod" . "code" "invalid-share" "share" $share.text }}
    {{- end }}
    {{- $methods := dict "pod" . "entries" .profile.sharingMethods }}
    {{- template "chartgen.onThisPlatform" $methods }}
    {{- $form := $name }}
    {{- $usable := list }}
    {{- range $key, $method := $methods.found }}
      {{- $form = $form | default (and (deepEqual .defaultFor $share.sort) $key) }}
      {{- if eq (empty .claim) (ne $.access "dra") }}
        {{- $usable = append $usable $key }}
      {{- end }}
    {{- end }}
    {{- /* Another method may stand for it: in a claim, or on this platform. */}}
    {{- $form = $form | default "" }}
    {{- $inClaim := (get (.profile.sharingMethods | default dict) $form | default dict).underDra }}
    {{- $form = ternary $inClaim (get (.profile.spellings | default dict) $form) (eq .access "dra") | default $form }}
    {{- if not (has $form $usable) }}
      {{- $problem := and $name (print "has no sharing method " $name) | default (print "needs a sharing method for " $share.text) }}
      {{- template "chartgen.report" dict "pod" . "code" "no-such-sharing" "problem" $problem "found" (join ", " $usable | default "none") }}
    {{- else }}
      {{- $_ := set $share "method" (set (deepCopy (get $methods.found $form)) "name" $form) }}
      {{- template "chartgen.expressShare" $share }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Sets words, each way in which a share can be said, and its own sort. They are empty if it is no share. Takes: text. */}}
{{- define "chartgen.shareWords" }}
  {{- $number := regexFind `[0-9]+(\.[0-9]+)?` .text }}
  {{- if not .text }}
    {{- $_ := merge . (dict "sort" "nothing" "words" (dict "nothing" "")) }}
  {{- else if regexMatch `^[0-9]g\.[0-9]{1,3}gb$` .text }}
    {{- $mib := substr 3 -1 .text | trimSuffix "gb" | atoi | mul 1024 }}
    {{- $_ := merge . (dict "sort" "slice" "words" (dict "slice" .text "mib" (toString $mib))) }}
  {{- else if not (float64 $number) }}
  {{- else if regexMatch `^[0-9]{1,6}(\.[0-9]{1,3})?[gm]i?b?$` (lower .text) }}
    {{- $mib := mulf $number (ternary 1024 1 (contains "g" (lower .text))) | ceil | int }}
    {{- $_ := merge . (dict "sort" "mib" "words" (dict "mib" (toString $mib))) }}
  {{- else if regexMatch `^0\.[0-9]{1,4}$` .text }}
    {{- $part := mulf .text 10000 | int }}
    {{- $_ := merge . (dict "sort" "fraction" "words" (dict "fraction" .text "percent" (div (add $part 99) 100 | toString))) }}
    {{- $clients := div (add 10000 (div $part 2)) $part }}
    {{- if and (gt $clients 1) (ge (mul $clients $part) 9800) (le (mul $clients $part) 10200) }}
      {{- $_ := set .words "clients" (toString $clients) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Fills in a method with a share, if it can express that. Takes: pod; method; text; words. */}}
{{- define "chartgen.expressShare" }}
  {{- $takes := .method.takes | default list }}
  {{- if and (has "slice" $takes) .words.mib }}
    {{- template "chartgen.chooseSlice" . }}
  {{- end }}
  {{- $isPossible := false }}
  {{- $possible := list }}
  {{- range $takes }}
    {{- $isPossible = or $isPossible (hasKey $.words .) }}
    {{- $possible = append $possible (get $.pod.run.data.shareWords .) | uniq }}
  {{- end }}
  {{- if not $isPossible }}
    {{- template "chartgen.report" dict "pod" .pod "code" "share-not-possible" "name" .method.name "share" (.text | default "none") "found" (join " or " $possible) }}
  {{- end }}
  {{- if ne (first .pod.names) (first .pod.pool.names) }}
    {{- $_ := set .words "container" (first .pod.names) }}
  {{- end }}
  {{- template "chartgen.fillIn" dict "fields" .method "words" .words }}
  {{- template "chartgen.takeShare" . }}
{{- end }}

{{- /* Checks a slice, or rounds memory up to one. Then keeps only the models that have it. Takes: pod; method; text; words. */}}
{{- define "chartgen.chooseSlice" }}
  {{- $wanted := .pod.settings.deviceModels }}
[% if "moves" in parts %]
  {{- $wanted = $wanted | default (.pod.pool.move).ownModels }}
[% endif %]
  {{- template "chartgen.checkModels" .pod }}
  {{- $slices := dict }}
  {{- $smallest := list }}
  {{- range $name, $model := .pod.profile.models }}
    {{- if and .slices (or (not $wanted) (include "chartgen.isNamed" (dict "model" $name "words" $wanted))) }}
      {{- $_ := set $slices $name .slices }}
      {{- $first := "" }}
      {{- range .slices }}
        {{- $slice := dict "text" . }}
        {{- template "chartgen.shareWords" $slice }}
        {{- $first = $first | default (ternary . "" (ge (int ($slice.words).mib) (int $.words.mib))) }}
      {{- end }}
      {{- $smallest = append $smallest $first | uniq }}
    {{- end }}
  {{- end }}
  {{- $chosen := .words.slice | default (and $wanted (eq (len $smallest) 1) (first $smallest)) }}
  {{- $having := list }}
  {{- $found := list }}
  {{- range $name, $own := $slices }}
    {{- $having = append $having (and (has $chosen $own) $name) | compact }}
    {{- $found = append $found (print $name " has " (join ", " $own)) }}
  {{- end }}
  {{- if not $having }}
    {{- template "chartgen.report" dict "pod" .pod "code" "no-such-slice" "share" .text "found" (join "; " $found | default "none") }}
  {{- else if or .pod.settings.deviceModels .method.productLabel }}
    {{- $_ := set .pod "settings" (set (omit .pod.settings) "deviceModels" $having) }}
  {{- end }}
  {{- $_ := set .words "slice" ($chosen | default "") }}
{{- end }}

{{- /* Puts the words in place of each {word}, or {#word} as a number, and drops a field that lacks one. Takes: fields; words. */}}
{{- define "chartgen.fillIn" }}
  {{- range $key, $value := .fields }}
    {{- if kindIs "map" $value }}
      {{- template "chartgen.fillIn" dict "fields" $value "words" $.words }}
    {{- else if kindIs "string" $value }}
      {{- $text := $value }}
      {{- range $word, $meaning := $.words }}
        {{- $text = replace (printf "{%s}" $word) $meaning $text | replace (printf "{#%s}" $word) $meaning }}
      {{- end }}
      {{- if regexMatch `\{#?[a-z]+\}` $text }}
        {{- $_ := unset $.fields $key }}
      {{- else }}
        {{- $_ := set $.fields $key (ternary (atoi $text) $text (and (hasPrefix "{#" $value) (regexMatch "^[0-9]+$" $text))) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Makes a share the pod's device, unless the pod holds one that it cannot become. Takes: pod; method, filled in. */}}
{{- define "chartgen.takeShare" }}
  {{- $pod := .pod }}
  {{- $share := .method }}
  {{- $isSame := and (deepEqual $pod.own.name ($share.resourceName | default $pod.profile.resourceName)) (has $pod.own.container $pod.names) }}
  {{- if and $pod.own (not (and $isSame (eq $pod.access "devicePlugin") (not $share.hasNoResource))) }}
    {{- $_ := set $pod "share" (dict "isUnused" true) }}
    {{- if and $share.hasNoResource (not $pod.own.container) (not $pod.count) }}
      {{- $_ := mergeOverwrite $pod (dict "count" 1 "devices" "1") }}
    {{- end }}
  {{- else }}
    {{- $count := mul ($pod.devices | default "" | atoi | default 1) (and $share.hasNoResource (len $pod.names) | default 1) }}
    {{- if gt $count (int ($share.mostDevices | default $count)) }}
      {{- template "chartgen.report" dict "pod" $pod "code" "share-with-count" "name" $share.name "count" $count "most" $share.mostDevices }}
    {{- end }}
    {{- $_ := set $pod "share" $share }}
    {{- $_ := set $pod "keepsOwnDevice" false }}
    {{- template "chartgen.layOnProfile" dict "pod" $pod "layer" $share }}
    {{- with ($share.claim).deviceClassName }}
      {{- $_ := set $pod.profile "deviceClassName" . }}
    {{- end }}
    {{- with $share.productLabel }}
      {{- $_ := set $pod.profile "modelLabels" (list (dict "key" . "spelling" "product")) }}
      {{- $_ := set $pod.profile "models" (deepCopy ($pod.profile.models | default dict)) }}
      {{- range $model := $pod.profile.models }}
        {{- $products := list }}
        {{- range .product }}
          {{- $products = append $products (print . ($share.productSuffix | default "")) }}
        {{- end }}
        {{- $_ := set $model "product" $products }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Adds the rest of a pod's share, or says that it has none. */}}
{{- define "chartgen.addShare" }}
  {{- if (.share).isUnused }}
    {{- template "chartgen.report" dict "pod" . "code" "share-unused" "resource" .own.name }}
  {{- else if .share }}
    {{- template "chartgen.addLayerFields" dict "pod" . "layer" .share }}
  {{- end }}
{{- end }}
