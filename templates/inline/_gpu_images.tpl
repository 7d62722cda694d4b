{{- /* Gives the container the vendor's counterpart of a public image, unless the values name an image or a suffix. */}}
{{- define "<CHARTNAME>.gpu.useCounterpart" }}
  {{- $image := .gains.container.image }}
  {{- $tagged := ternary $image (print $image ":latest") (regexMatch ":[^/]*$" $image) }}
  {{- if not (or .row.image .row.imageTagSuffix) }}
    {{- range .row.imageRules | default list | reverse }}
      {{- $version := regexReplaceAll .from $tagged "${version}" }}
      {{- $isRecent := or (not .since) (has $version (list "latest" "stable" "release")) }}
      {{- if and .since (regexMatch `^v?\d{1,9}(\.\d{1,9}){0,2}$` $version) }}
        {{- $isRecent = semverCompare (print ">=" .since) (regexReplaceAll `\b(v?)0+(\d)` $version "${1}${2}") }}
      {{- end }}
      {{- if and $isRecent (regexMatch .from $tagged) }}
        {{- $_ := set $.gains.container "image" (regexReplaceAll .from $tagged .to) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
