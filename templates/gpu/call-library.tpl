{{- /* The way in to the library chart <LIBRARY>, which gives the workloads GPU access. */}}
{{- $folder := print (dir .root.Template.BasePath) "/charts/<LIBRARY>/templates/chartgen" }}
{{- $_ := set . "library" $folder }}
{{- include (print $folder "/_engine.tpl") (set . "chart" (dict "interface" 2)) -}}
