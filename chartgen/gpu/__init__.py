"""The transformation that gives workloads GPU access. It does no input or output.

plan/ turns settings into a Fragment, apply/ adds that to a workload, and lift/ takes it out again.
"""
