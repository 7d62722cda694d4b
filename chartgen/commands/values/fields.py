"""List the manifest fields that GPU access changes, and the usual names of their values keys.

For example, `chartgen values` tries `extraEnv` and `envVars` for a container's `env`.
"""

import re
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from chartgen.gpu.node_affinity import REQUIRED
from chartgen.tree.paths import nest


class Field(NamedTuple):
    """A field of a manifest, and how to recognise the values keys that may set it."""

    name: str  # For messages.
    # Where `path` starts. "count" is a kind's own GPU count, such as Ray's num-gpus, and "release"
    # is for whole new objects.
    level: Literal["container", "pod", "podMetadata", "workload", "count", "release"]
    path: tuple[str, ...]
    # A regular expression, ignoring case, for the last key of a value that may set the field.
    keys: str
    # Builds a valid value around a marker: a unique word to look for in the rendered field.
    with_marker: Callable[[str], Any]
    # For keys that set only a part of the field, such as nodeAffinity: the pattern of the values
    # key, and the name of that part.
    parts: tuple[tuple[str, str], ...] = ()

    def is_named_by(self, key: str) -> bool:
        patterns = "|".join([self.keys, *(pattern for pattern, _ in self.parts)])
        return bool(re.fullmatch(patterns, key, re.IGNORECASE))

    def part_for(self, key: str) -> str:
        """Return the part of the field that a values key sets, or "" for the whole field."""
        for pattern, part in self.parts:
            if re.fullmatch(pattern, key, re.IGNORECASE):
                return part
        return ""


def _affinity(marker: str) -> Any:
    term = {"matchExpressions": [{"key": marker, "operator": "Exists"}]}
    return nest(REQUIRED[1:], {"nodeSelectorTerms": [term]})


def _objects(marker: str) -> Any:
    return [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": marker}}]


RESOURCES = Field(
    "resources",
    "container",
    ("resources",),
    r"\w*resources",
    lambda marker: {"limits": {f"example.com/{marker}": 1}},
    ((r"(extra|resource)limits", "limits"),),
)
CLASS = Field("runtimeClassName", "pod", ("runtimeClassName",), r"\w*runtimeclass(name)?", str)
ENV = Field(
    "env",
    "container",
    ("env",),
    r"\w*env(s|vars?|ironment|ironmentvariables|variables|raw)?",
    lambda marker: [{"name": marker, "value": "1"}],
)
VOLUMES = Field(
    "volumes", "pod", ("volumes",), r"\w*volumes", lambda marker: [{"name": marker, "emptyDir": {}}]
)
MOUNTS = Field(
    "volumeMounts",
    "container",
    ("volumeMounts",),
    r"\w*mounts",
    lambda marker: [{"name": "probe", "mountPath": f"/{marker}"}],
)
AFFINITY = Field(
    "affinity",
    "pod",
    ("affinity",),
    r"(?!\w*(anti|pod|session))\w*affinity",
    _affinity,
    ((r"\w*nodeaffinity", "nodeAffinity"),),
)
CLAIMS = Field(
    "resourceClaims",
    "pod",
    ("resourceClaims",),
    r"\w*resourceclaims",
    lambda marker: [{"name": marker}],
)
GROUPS = Field(
    "supplementalGroups",
    "pod",
    ("securityContext", "supplementalGroups"),
    r"supplementalgroups|(pod)?securitycontext",
    lambda marker: [marker],
)
ANNOTATIONS = Field(
    "annotations",
    "podMetadata",
    ("annotations",),
    r"(pod)?annotations",
    lambda marker: {marker: "1"},
)
IMAGE = Field("image", "container", ("image",), r"image|imagetag|tag|repository|registry", str)
OBJECTS = Field("objects", "release", (), r"extra(deploy|objects|manifests|resources)", _objects)
STRATEGY = Field(
    "strategy",
    "workload",
    ("spec", "strategy"),
    r"\w*strategy",
    lambda marker: {"rollingUpdate": {"maxSurge": marker}},
)
# The search handles the fields in this order, so the device comes first.
FIELDS = (
    RESOURCES,
    CLASS,
    Field(
        "tolerations", "pod", ("tolerations",), r"\w*tolerations", lambda marker: [{"key": marker}]
    ),
    AFFINITY,
    Field(
        "nodeSelector", "pod", ("nodeSelector",), r"\w*nodeselectors?", lambda marker: {marker: "1"}
    ),
    ENV,
    VOLUMES,
    MOUNTS,
    CLAIMS,
    GROUPS,
    Field(
        "capabilities",
        "container",
        ("securityContext", "capabilities", "add"),
        r"(?!pod)\w*securitycontext",
        lambda marker: [marker],
    ),
    Field("hostIPC", "pod", ("hostIPC",), r"hostipc", str),
    ANNOTATIONS,
    Field("podLabels", "podMetadata", ("labels",), r"\w*podlabels", lambda marker: {marker: "1"}),
    Field(
        "workloadLabels",
        "workload",
        ("metadata", "labels"),
        r"(?!pod)\w*labels",
        lambda marker: {marker: "1"},
    ),
    Field(
        "jobLabels",
        "workload",
        ("spec", "jobTemplate", "metadata", "labels"),
        r"(?!pod)\w*labels",
        lambda marker: {marker: "1"},
    ),
    Field("schedulerName", "pod", ("schedulerName",), r"\w*schedulername", str),
    Field("priorityClassName", "pod", ("priorityClassName",), r"\w*priorityclass(name)?", str),
    IMAGE,
    STRATEGY,
    Field("num-gpus", "count", (), "num-gpus|raystartparams", str),
)
