{{- /* Sets a pod's modelTerms for node affinity, and its selector for DRA, from deviceModels and deviceMemory. */}}
{{- define "chartgen.chooseModels" }}
  {{- $words := .settings.deviceModels | default list }}
  {{- $memory := get .settings "deviceMemory" | toString | lower }}
  {{- if or $words $memory }}
    {{- $models := .profile.models | default dict }}
    {{- template "chartgen.checkModels" . }}
    {{- $leastGb := 0.0 }}
    {{- if regexMatch `^[0-9]{1,6}(\.[0-9]{1,6})? ?[gm]i?b?$` $memory }}
      {{- $leastGb = divf (regexFind `[0-9.]+` $memory) (get (dict "gi" 1 "g" 1 "mi" 1024 "m" 1000) (regexFind `[gm]i?` $memory)) }}
    {{- else if $memory }}
      {{- template "chartgen.report" dict "pod" . "code" "invalid-size" "setting" "deviceMemory" "example" "24Gi or 80Gi" }}
    {{- end }}
    {{- $named := list }}
    {{- $chosen := list }}
    {{- $products := list }}
    {{- $smallest := 1000000 }}
    {{- $largestOther := 0 }}
    {{- range $name, $model := $models }}
      {{- $isNamed := or (not $words) (include "chartgen.isNamed" (dict "model" $name "words" $words)) }}
      {{- $named = ternary $named (append $named $name) (empty $isNamed) }}
      {{- if and $isNamed (ge (float64 .memory) $leastGb) }}
        {{- $chosen = append $chosen $name }}
        {{- $products = concat $products (.product | default list) }}
        {{- $smallest = min $smallest .memory }}
      {{- else }}
        {{- $largestOther = max $largestOther .memory }}
      {{- end }}
    {{- end }}
    {{- /* Memory alone is asked of the device itself. That reports less than it is sold with: 953 MiB for each GB of an L4. */}}
    {{- $aboveMib := and $chosen (not $words) (max (mul $smallest 940) (mul $largestOther 1024)) | default 0 }}
    {{- $_ := set . "modelTerms" list }}
    {{- range .profile.modelLabels }}
      {{- if not (has $.run.platform (.skipOn | default list)) }}
        {{- template "chartgen.addModelTerms" dict "pod" $ "label" . "chosen" $chosen "aboveMib" $aboveMib }}
      {{- end }}
    {{- end }}
    {{- if $aboveMib }}
      {{- $_ := set . "selector" (printf "device.capacity[device.driver].memory.isGreaterThan(quantity('%dMi'))" $aboveMib) }}
    {{- else if $products }}
      {{- $_ := set . "selector" (print "device.attributes[device.driver].productName.replace(' ', '-') in " (toRawJson $products)) }}
    {{- end }}
    {{- if not (ternary .selector .modelTerms (eq .access "dra")) }}
      {{- $sizes := list }}
      {{- range $named | default (keys $models | sortAlpha) }}
        {{- $sizes = append $sizes (printf "%s (%dGB)" . (int (get $models .).memory)) }}
      {{- end }}
      {{- template "chartgen.report" dict "pod" . "code" "no-such-device" "found" (join ", " $sizes | default "none") }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Prints something if a word names the model, or its family: a100 stands for a100-40gb too. Takes: model; words. */}}
{{- define "chartgen.isNamed" }}
  {{- range .words }}
    {{- if hasPrefix (print (lower .) "-") (print (lower $.model) "-") }}true{{ end }}
  {{- end }}
{{- end }}

{{- /* Refuses a word of deviceModels that names no model of any vendor that the workload gets. Takes a pod. */}}
{{- define "chartgen.checkModels" }}
  {{- $vendors := toStrings .settings.vendor }}
  {{- range $word := .settings.deviceModels }}
    {{- $known := list }}
    {{- $owner := "" }}
    {{- $isKnown := false }}
    {{- range $vendor, $profile := $.run.profiles }}
      {{- range keys (.models | default dict) }}
        {{- $known = ternary (append $known .) $known (has $vendor $vendors) }}
        {{- if include "chartgen.isNamed" (dict "model" . "words" (list $word)) }}
          {{- $owner = $owner | default (printf "It is a model of %s. " $vendor) }}
          {{- $isKnown = or $isKnown (has $vendor $vendors) }}
        {{- end }}
      {{- end }}
    {{- end }}
    {{- if not $isKnown }}
      {{- $advice := print $owner (include "chartgen.suggest" (dict "word" $word "choices" (sortAlpha $known))) }}
      {{- template "chartgen.report" dict "pod" $ "code" "unknown-model" "model" $word "vendor" (join ", " $vendors) "advice" $advice }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Adds the terms that find the chosen models by one node label. Takes: pod; label; chosen; aboveMib. */}}
{{- define "chartgen.addModelTerms" }}
  {{- $terms := list }}
  {{- if and .aboveMib .label.memoryKey }}
    {{- $terms = list (list (dict "key" .label.memoryKey "operator" "Gt" "values" (list (toString .aboveMib)))) }}
  {{- else }}
    {{- $ofOthers := list }}
    {{- range $name, $model := .pod.profile.models }}
      {{- $ofOthers = concat $ofOthers (ternary list (get $model $.label.spelling | default list) (has $name $.chosen)) }}
    {{- end }}
    {{- $plain := list }}
    {{- range .chosen }}
      {{- $model := get $.pod.profile.models . }}
      {{- range get $model $.label.spelling | default list }}
        {{- if not (has . $ofOthers) }}
          {{- $plain = concat $plain (list . (print . ($.label.suffix | default ""))) }}
        {{- else if $.label.memoryKey }}
          {{- /* As with AWS's a100, only the memory tells this model from another. */}}
          {{- $terms = append $terms (list (dict "key" $.label.key "operator" "In" "values" (list .))
                (dict "key" $.label.memoryKey "operator" "In" "values" (list (mul $model.memory 1024 | toString)))) }}
        {{- end }}
      {{- end }}
    {{- end }}
    {{- if $plain }}
      {{- $terms = prepend $terms (list (dict "key" .label.key "operator" "In" "values" (uniq $plain))) }}
    {{- end }}
  {{- end }}
  {{- $_ := set .pod "modelTerms" (concat .pod.modelTerms $terms) }}
{{- end }}
