"""Report which pods fit which nodes, as diagnostics and tables."""
