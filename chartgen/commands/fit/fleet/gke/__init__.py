"""GKE's ComputeClasses."""
