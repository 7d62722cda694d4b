"""The transformation that gives workloads GPU access. It does no input or output.

A module here and the Helm template of the same name in `templates/engine/` do the same steps.
"""
