"""Take the GPU fields out of manifests, for `chartgen render --replace` and `--remove`.

The code calls this "lifting" them. `--replace` then adds fields for the new vendor or platform, so
that a limit of 2 nvidia.com/gpu can become a limit of 2 amd.com/gpu.
"""
