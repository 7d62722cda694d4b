"""Say which pods fit which nodes, node groups and node pools."""
