"""What a workload asks of a node, and how many pods it has."""
