"""List the fields that the API server does not let an update change.

`chartgen lint` and `chartgen snapshot` use this to warn of an upgrade that would fail.
"""

import re

# For each kind, a regular expression for the start of such a field's dotted path.
_FIELDS = {
    **dict.fromkeys(("Deployment", "DaemonSet", "ReplicaSet"), r"spec\.selector"),
    "StatefulSet": r"spec\.(selector|serviceName|volumeClaimTemplates|podManagementPolicy)",
    "Job": r"spec\.(selector|template|completionMode)",
    "Pod": r"spec(?!.*\.image$|\.activeDeadlineSeconds)",
    "RuntimeClass": r"handler",
    "ResourceClaimTemplate": r"spec",
    "Service": r"spec\.clusterIP",
    "PersistentVolumeClaim": r"spec\.(?!resources)\w+",
    "Secret": r"type",
    "StorageClass": r"provisioner|parameters|reclaimPolicy|volumeBindingMode",
    **dict.fromkeys(("RoleBinding", "ClusterRoleBinding"), r"roleRef"),
}


def is_immutable(kind: str, field: str) -> bool:
    """Say whether a field, given as a dotted path such as spec.selector, cannot be updated."""
    return kind in _FIELDS and bool(re.match(rf"(?:{_FIELDS[kind]})\b", field))
