apiVersion: v2
[[ entry("name", name) ]]
description: A Helm chart with optional GPU access
type: application
version: 0.1.0
