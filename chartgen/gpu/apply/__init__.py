"""Add planned GPU fields (a `Fragment`) to a workload. Nothing here knows any vendor."""
