"""Find GPU mistakes in rendered Kubernetes objects, for `lint`, `render` and `values`."""
