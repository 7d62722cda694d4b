{{- /* Maps the chosen containers' images to the vendor's counterparts, by the profile's imageRules. Takes a pod. */}}
{{- define "chartgen.applyImageRules" }}
  {{- /* An image or a suffix in the settings wins over the rules. */}}
  {{- $given := mergeOverwrite (pick .profile "image" "imageTagSuffix") (.target | default dict) }}
  {{- range $container := ternary .containers dict (empty (or $given.image $given.imageTagSuffix)) }}
    {{- $image := .image | default "" }}
    {{- $withoutDigest := splitList "@" $image | first }}
    {{- $name := regexReplaceAll ":[^:/]+$" $withoutDigest "" }}
    {{- $tag := trimPrefix $name $withoutDigest | trimPrefix ":" | default "latest" }}
    {{- $search := dict "name" $name "tag" $tag "rules" list }}
    {{- range $.profile.imageRules }}
      {{- if eq (trimPrefix "docker.io/" .name) (trimPrefix "docker.io/" $name) }}
        {{- $_ := set $search "rules" (append $search.rules .) }}
      {{- end }}
    {{- end }}
    {{- if $search.rules }}
[% filter unless_lacking("image") %]
      {{- template "chartgen.mapImage" $search }}
      {{- /* A digest never carries over. */}}
      {{- if and $search.new (eq $image $withoutDigest) }}
        {{- $_ := set $container "image" $search.new }}
        {{- template "chartgen.report" dict "pod" $ "code" "image-mapped" "image" $image "new" $search.new }}
      {{- else if not $search.isResult }}
        {{- $rule := first $search.rules }}
        {{- $nearest := print ($rule.newName | default $rule.name) ":" (coalesce $rule.newTag $rule.tag "*") | replace "*" "VERSION" }}
        {{- $first := and $rule.firstVersion (print ", from version " $rule.firstVersion " on") | default "" }}
        {{- template "chartgen.report" dict "pod" $ "code" "image-not-mapped" "image" $image "advice" (print "The nearest is " $nearest $first ".") }}
      {{- end }}
[% endfilter %]
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Sets new, the image that the first fitting rule makes, and isResult if a rule gives this very tag. Takes: name; tag; rules. */}}
{{- define "chartgen.mapImage" }}
  {{- range $rule := .rules }}
    {{- /* A star stands for the version, which has no hyphen. */}}
    {{- $pattern := printf "^%s$" (regexQuoteMeta (.tag | default "") | replace `\*` "([^-]+)" | default "(.*)") }}
    {{- $version := regexReplaceAll $pattern $.tag "${1}" }}
    {{- $isRecent := or (not .firstVersion) (has $version (list "latest" "stable" "release")) }}
    {{- if and (not $isRecent) (regexMatch `^v?[0-9]{1,9}(\.[0-9]{1,9}){0,2}$` $version) }}
      {{- $withoutZeros := regexReplaceAll `(^v?|\.)0+([0-9])` $version "${1}${2}" }}
      {{- $isRecent = ge ((semver $withoutZeros).Compare (semver .firstVersion)) 0 }}
    {{- end }}
    {{- if and (not $.new) (regexMatch $pattern $.tag) $isRecent }}
      {{- $name := .newName | default .name }}
      {{- /* Some container runtimes need the registry to be spelt out. */}}
      {{- if and (hasPrefix "docker.io/" $.name) (not (splitList "/" $name | first | contains ".")) }}
        {{- $name = print "docker.io/" $name }}
      {{- end }}
      {{- $_ := set $ "new" (print $name ":" (.newTag | default $.tag | replace "*" $version)) }}
    {{- end }}
    {{- if and (not .newName) (regexMatch (printf "^%s$" (regexQuoteMeta (.newTag | default "") | replace `\*` "[^-]+")) $.tag) }}
      {{- $_ := set $ "isResult" true }}
    {{- end }}
  {{- end }}
{{- end }}
