{{- /* Sets a pod's onVendor, which has one term for each of the profile's labels. For a split it also sets
offVendor, the one term that has none of them, and labelKeys. */}}
{{- define "chartgen.findNodeTerms" }}
  {{- range .profile.nodeLabels }}
    {{- $label := ternary (pick . "key") . (empty .values) }}
    {{- $hasLabel := set (omit $label) "operator" (ternary "Exists" "In" (empty .values)) }}
    {{- $_ := set $ "onVendor" (append ($.onVendor | default list) (list $hasLabel)) }}
[% if "split" in parts %]
    {{- $lacksLabel := set (omit $label) "operator" (ternary "DoesNotExist" "NotIn" (empty .values)) }}
    {{- $_ := set $ "offVendor" (append ($.offVendor | default list) $lacksLabel) }}
    {{- $_ := set $ "labelKeys" (append ($.labelKeys | default list) .key) }}
[% endif %]
  {{- end }}
{{- end }}

{{- /* Requires one of the terms as well, so each term that the pod has becomes one for each of them. Takes: spec; terms. */}}
{{- define "chartgen.requireNodes" }}
  {{- $ownTerms := (((.spec.affinity).nodeAffinity).requiredDuringSchedulingIgnoredDuringExecution).nodeSelectorTerms }}
  {{- $result := list }}
  {{- range $ownTerm := $ownTerms | default (list dict) }}
    {{- $own := .matchExpressions | default list }}
    {{- if and $ownTerms (not $own) (not .matchFields) }}
      {{- /* An empty term matches no node, and must not start to. */}}
      {{- $result = append $result $ownTerm }}
    {{- else }}
      {{- range $.terms }}
        {{- $expressions := $own }}
        {{- range . }}
          {{- $expressions = ternary $expressions (append $expressions .) (has . $own) }}
        {{- end }}
        {{- $result = append $result (set (omit $ownTerm) "matchExpressions" $expressions) }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- $required := dict "requiredDuringSchedulingIgnoredDuringExecution" (dict "nodeSelectorTerms" $result) }}
  {{- $_ := mergeOverwrite .spec (dict "affinity" (dict "nodeAffinity" $required)) }}
{{- end }}
