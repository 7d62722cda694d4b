apiVersion: v2
name: chart
description: A Helm chart with optional GPU access
type: application
version: 0.1.0
