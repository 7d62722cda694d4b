apiVersion: v2
name: starter
description: A Deployment with optional GPU access
type: application
version: 0.1.0
appVersion: "1.27"
