"""The lift: read the GPU settings out of manifests, and take them off. It has no Helm twin."""
