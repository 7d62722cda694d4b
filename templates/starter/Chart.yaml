apiVersion: v2
[[ entry("name", name) ]]
description: A [[ kind ]] with optional GPU access
type: application
version: 0.1.0
[[ entry("appVersion", app_version) ]]
