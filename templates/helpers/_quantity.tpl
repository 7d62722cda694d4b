{{- /* Prints a quantity as a plain number, so that 1Gi equals 1024Mi. Takes the quantity. */ -}}
{{- $text := toString . }}
{{- $unit := regexFind "[a-zA-Z]+$" $text }}
{{- $units := [[ go_dict(units) ]] }}
{{- mulf (trimSuffix $unit $text) (get $units $unit | default 1) -}}
