{{- /* Gives the chosen containers the target's or the vendor's image. Takes a pod. */}}
{{- define "chartgen.setImages" }}
[% if has_overrides %]
  {{- $replacement := .target.image | default .profile.image }}
  {{- $suffix := .target.imageTagSuffix }}
  {{- if not (or .target.image (hasKey .target "imageTagSuffix")) }}
    {{- $suffix = .profile.imageTagSuffix }}
  {{- end }}
[% else %]
  {{- $replacement := .profile.image }}
  {{- $suffix := .profile.imageTagSuffix }}
[% endif %]
  {{- range ternary dict .containers (empty (or $replacement $suffix)) }}
[% filter unless_lacking("image") %]
    {{- if and $replacement .image }}
      {{- $first := get $.run.replacedImages $replacement | default .image }}
      {{- $_ := set $.run.replacedImages $replacement $first }}
      {{- if ne $first .image }}
        {{- template "chartgen.report" dict "pod" $ "code" "images-merged" "image" $replacement "first" $first "other" .image }}
      {{- end }}
    {{- end }}
    {{- $image := coalesce $replacement .image | default "" }}
    {{- if $suffix }}
      {{- if or (not $image) (contains "@" $image) }}
        {{- template "chartgen.report" dict "pod" $ "code" "image-has-no-tag" "image" $image }}
      {{- end }}
      {{- /* Only the last path segment can hold a tag; a colon before it is a registry's port. */}}
      {{- if not (splitList "/" $image | last | contains ":") }}
        {{- $image = print $image ":latest" }}
      {{- end }}
      {{- /* The tag rocm already has the suffix -rocm. */}}
      {{- if not (hasSuffix (print ":" (trimPrefix "-" $suffix)) $image) }}
        {{- $image = print (trimSuffix $suffix $image) $suffix }}
      {{- end }}
    {{- end }}
    {{- $_ := set . "image" $image }}
[% endfilter %]
  {{- end }}
{{- end }}
