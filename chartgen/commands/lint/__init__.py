"""`chartgen lint`: report the GPU mistakes in manifests as they are."""
