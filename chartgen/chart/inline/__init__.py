"""The inline style: places for GPU access in a workload's own template."""
