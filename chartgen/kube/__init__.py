"""Kubernetes objects as plain data: manifests, kinds, workloads and quantities."""
