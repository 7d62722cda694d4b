"""From a Fragment and a workload to objects. This knows Kubernetes, and no vendor."""
