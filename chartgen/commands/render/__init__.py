"""Results in the forms that a repository of manifests takes: edits, patches and a KRM function."""
