"""From settings to a Fragment, which is what a pod gains. Nothing here sees a workload."""
