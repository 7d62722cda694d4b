"""Work out from the GPU settings which fields to add to a pod. Nothing here sees a workload."""
