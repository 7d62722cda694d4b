"""`generate --from`: bring changed manifests into a chart, and keep the edits made to it."""
