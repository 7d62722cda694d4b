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
    {{- /* The sizes of slices lie between those of the models. */}}
    {{- range and $aboveMib (eq .access "dra") .profile.sharingMethods | default list }}
      {{- if deepEqual (.claim).deviceClassName $.profile.deviceClassName }}
        {{- $aboveMib = mulf $leastGb 940 | int }}
      {{- end }}
    {{- end }}
    {{- $_ := set . "models" $chosen }}
    {{- $_ := set . "modelTerms" list }}
    {{- $wish := dict "pod" . "chosen" $chosen "aboveMib" $aboveMib "leastMib" (and $leastGb (mul $smallest 940)) }}
    {{- with .settings.deviceModelLabel | default .profile.deviceModelLabel }}
      {{- template "chartgen.chooseByOneLabel" set $wish "key" . }}
    {{- else }}
      {{- range .profile.modelLabels }}
        {{- if not (has $.run.platform (.skipOn | default list)) }}
          {{- template "chartgen.addModelTerms" set $wish "label" . }}
        {{- end }}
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

{{- /* Asks for the models by one label. A single value becomes the pod's modelSelector, which is all that Kueue and
Autopilot understand. Takes: key; and what chartgen.addModelTerms takes. */}}
{{- define "chartgen.chooseByOneLabel" }}
  {{- $keys := list }}
  {{- range .pod.profile.modelLabels }}
    {{- $keys = append $keys .key }}
    {{- if eq .key $.key }}
      {{- $_ := set $ "label" (omit . "memoryKey" "suffix") }}
    {{- end }}
  {{- end }}
  {{- if not .label }}
    {{- template "chartgen.report" dict "pod" .pod "code" "unknown-model-label" "label" .key "found" (join ", " $keys | default "none") }}
  {{- else }}
    {{- $bySize := dict }}
    {{- range .chosen }}
      {{- $_ := set $bySize (printf "%07d %s" (int (get $.pod.profile.models .).memory) .) . }}
    {{- end }}
    {{- $_ := set . "chosen" list }}
    {{- range $bySize }}
      {{- $_ := set $ "chosen" (append $.chosen .) }}
    {{- end }}
    {{- template "chartgen.addModelTerms" . }}
  {{- end }}
  {{- range .pod.modelTerms }}
    {{- $expression := first . }}
    {{- if and (rest $expression.values) $.pod.profile.needsModel }}
      {{- template "chartgen.report" dict "pod" $.pod "code" "model-chosen" "model" (first $expression.values) "others" (rest $expression.values | join ", ") }}
      {{- $_ := set $expression "values" (slice $expression.values 0 1) }}
    {{- end }}
    {{- if not (rest $expression.values) }}
      {{- $_ := set $.pod "modelSelector" (dict $.key (first $expression.values)) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Adds the terms that find the chosen models by one node label. Takes: pod; label; chosen; aboveMib, if memory alone is
asked for; leastMib, if memory is asked for at all. */}}
{{- define "chartgen.addModelTerms" }}
  {{- $terms := list }}
  {{- if and .aboveMib .label.memoryKey }}
    {{- $terms = list (list (dict "key" .label.memoryKey "operator" "Gt" "values" (list (toString .aboveMib)))) }}
  {{- else }}
    {{- $pattern := get (.label.valuesOn | default dict) .pod.run.platform | default "*" | replace "." `\.` | replace "*" ".*" | printf "^%s$" }}
    {{- $ofParts := and .leastMib .label.partsToo | default list }}
    {{- $ofOthers := list }}
    {{- range $name, $model := .pod.profile.models }}
      {{- $ofOthers = concat $ofOthers (ternary list (get $model $.label.spelling | default list) (has $name $.chosen)) }}
    {{- end }}
    {{- $plain := list }}
    {{- $sizes := dict }}
    {{- range .chosen }}
      {{- $model := get $.pod.profile.models . }}
      {{- range get $model $.label.spelling | default list }}
        {{- if or (and (has . $ofParts) (not $.label.memoryKey)) (not (regexMatch $pattern .)) }}
        {{- else if not (has . $ofOthers) }}
          {{- $plain = concat $plain (list . (print . ($.label.suffix | default ""))) }}
        {{- else if $.label.memoryKey }}
          {{- /* As with AWS's a100, only the memory tells this model from another. */}}
          {{- $_ := set $sizes . (append (get $sizes . | default list) (mul $model.memory 1024 | toString)) }}
        {{- end }}
      {{- end }}
    {{- end }}
    {{- if $plain }}
      {{- $term := list (dict "key" .label.key "operator" "In" "values" (uniq $plain)) }}
      {{- $hasParts := false }}
      {{- range $ofParts }}
        {{- $hasParts = or $hasParts (has . $plain) }}
      {{- end }}
      {{- /* Only the memory tells a part from a whole. */}}
      {{- if and $hasParts .label.memoryKey }}
        {{- $term = append $term (dict "key" .label.memoryKey "operator" "Gt" "values" (list (toString .leastMib))) }}
      {{- end }}
      {{- $terms = list $term }}
    {{- end }}
    {{- range $text, $mib := $sizes }}
      {{- $terms = append $terms (list (dict "key" $.label.key "operator" "In" "values" (list $text))
            (dict "key" $.label.memoryKey "operator" "In" "values" $mib)) }}
    {{- end }}
  {{- end }}
  {{- $_ := set .pod "modelTerms" (concat .pod.modelTerms $terms) }}
{{- end }}

{{- /* Adds the selector for a model, and sets wanted: the alternatives that the pod must require besides.
Takes: pod; withModel, the terms for its models; onVendor, those for its vendor's nodes. */}}
{{- define "chartgen.chooseNodes" }}
  {{- $pod := .pod }}
  {{- /* A model implies its vendor, unless the user's own labels pick some of the vendor's nodes. */}}
  {{- $_ := set . "goesByLabels" (or (not .withModel) $pod.profile.hasUsersLabels) }}
  {{- $wanted := list (and .goesByLabels .onVendor) }}
  {{- if not (and .withModel $pod.modelSelector) }}
    {{- $wanted = append $wanted .withModel }}
  {{- else }}
[% filter unless_lacking("nodeSelector", "$pod") %]
    {{- template "chartgen.add" dict "pod" $pod "to" $pod.pool.spec "fields" (dict "nodeSelector" $pod.modelSelector) }}
[% endfilter %]
  {{- end }}
  {{- $_ := set . "wanted" (compact $wanted) }}
  {{- $lacksModel := and $pod.profile.needsModel (ne $pod.access "host") }}
  {{- range $pod.profile.needsModel }}
    {{- $lacksModel = and $lacksModel (not (hasKey ($pod.pool.spec.nodeSelector | default dict) .)) }}
  {{- end }}
  {{- if $lacksModel }}
    {{- template "chartgen.report" dict "pod" $pod "code" "needs-model" "labels" (join " or " $pod.profile.needsModel) }}
  {{- end }}
{{- end }}
