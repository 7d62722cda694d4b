apiVersion: v2
name: app
version: 0.1.0
dependencies:
- name: library
  version: 0.1.0
  repository: file://../library
