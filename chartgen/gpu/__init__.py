"""The transformation that gives workloads GPU access. It does no input or output.

The Helm helpers in `templates/helpers/` do the same steps in the same order, file for file.
"""
