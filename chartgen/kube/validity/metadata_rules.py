"""The API server's rules for names, labels, annotations and selectors."""

from chartgen.kube.names import SUBDOMAIN
from chartgen.kube.validity import formats
from chartgen.kube.validity.formats import Format
from chartgen.kube.validity.problems import Problem, Problems, bad_key, missing
from chartgen.tree.paths import KeyPath, Map

_LARGEST_ANNOTATIONS = 256 * 1024
_NAME_FORMATS: dict[str, Format] = {
    "Service": formats.service_name,
    "Namespace": formats.label,
    "StatefulSet": formats.label,
    # Their controllers put the name, with a suffix, into a label.
    "CronJob": formats.matching(SUBDOMAIN, "a name in lower case", 52),
    "Job": formats.matching(SUBDOMAIN, "a name in lower case", 63),
    "Role": formats.path_segment,
    "ClusterRole": formats.path_segment,
    "RoleBinding": formats.path_segment,
    "ClusterRoleBinding": formats.path_segment,
    "PodDisruptionBudget": formats.path_segment,
    "APIService": formats.path_segment,
    "Event": formats.path_segment,
    "CertificateSigningRequest": formats.path_segment,
    "IPAddress": formats.path_segment,
    "ClusterTrustBundle": formats.path_segment,
}


def name_problems(manifest: Map, *, is_builtin: bool) -> Problems:
    metadata = manifest.get("metadata") or {}
    name_format = formats.subdomain
    if is_builtin:
        name_format = _NAME_FORMATS.get(manifest["kind"], name_format)
    if metadata.get("name"):
        if complaint := name_format(metadata["name"]):
            yield Problem(("metadata", "name"), complaint)
    elif not metadata.get("generateName"):
        yield missing("metadata", "name")
    if metadata.get("namespace") and (complaint := formats.label(metadata["namespace"])):
        yield Problem(("metadata", "namespace"), complaint)


def metadata_problems(holder: Map) -> Problems:
    """Check the labels and annotations of an object, or of a pod's template."""
    metadata = holder.get("metadata") or {}
    yield from label_problems(metadata.get("labels"), ("metadata", "labels"))
    annotations = metadata.get("annotations") or {}
    size = 0
    for key, text in annotations.items():
        size += len(f"{key}{text or ''}".encode(errors="replace"))
        if complaint := formats.qualified_name(key.lower()):
            yield bad_key(("metadata", "annotations", key), complaint)
    if size > _LARGEST_ANNOTATIONS:
        yield Problem(("metadata", "annotations"), "must be smaller than 256 KiB")


def label_problems(labels: Map | None, path: KeyPath) -> Problems:
    for key, value in (labels or {}).items():
        if complaint := formats.qualified_name(key):
            yield bad_key((*path, key), complaint)
        elif value and (complaint := formats.label_value(value)):
            yield Problem((*path, key), complaint)


def selector_problems(selector: Map) -> Problems:
    return label_problems(selector.get("matchLabels"), ("matchLabels",))


def requirement_problems(requirement: Map) -> Problems:
    operator, values = requirement.get("operator"), requirement.get("values")
    if operator in ("In", "NotIn", "Gt", "Lt") and not values:
        yield missing("values", when=f"with the operator {operator}")
    elif operator in ("Exists", "DoesNotExist") and values:
        yield Problem(("values",), f"must be empty with the operator {operator}")


def selects(selector: Map, labels: Map) -> bool:
    """Say whether a label selector matches these labels."""
    labels = {key: value or "" for key, value in labels.items()}  # The server reads null as "".
    for key, wanted in (selector.get("matchLabels") or {}).items():
        if labels.get(key) != (wanted or ""):
            return False
    for expression in filter(None, selector.get("matchExpressions") or ()):
        has_label = expression.get("key") in labels
        is_listed = has_label and labels[expression["key"]] in (expression.get("values") or ())
        outcomes = {"In": is_listed, "NotIn": not is_listed, "Exists": has_label}
        does_not_exist = not has_label  # The outcome of the remaining operator.
        if not outcomes.get(expression.get("operator"), does_not_exist):
            return False
    return True
