"""The release and the cluster that Helm is to imagine, unless the user names others."""

RELEASE = "release-name"
NAMESPACE = "release-namespace"  # Some charts refuse `default`.
# Fixed, because each Helm has its own default, and charts branch on it.
KUBE_VERSION = "1.34.0"
