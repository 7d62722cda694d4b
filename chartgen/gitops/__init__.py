"""Read a GitOps repository: its files, its kustomizations and its Helm releases."""
