"""Choose a chart's workloads, and prove with Helm that wrapping them works."""
