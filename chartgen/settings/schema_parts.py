"""Helpers that build JSON Schemas, and the schemas of Kubernetes types such as a volume.

Helm checks the same schema with Go's regular expressions, so patterns use no look-around.
"""

from collections.abc import Iterable
from typing import Any

from chartgen.kube import quantities
from chartgen.kube.names import EXTENDED_RESOURCE, LABEL, NAME, SUBDOMAIN
from chartgen.tree.paths import Map


def optional(kind: str, **keywords: Any) -> Map:
    """Make a schema for a value of this type, or null.

    Null counts as absent, because Helm 3 and 4 differ on which nulls they remove.
    """
    return {"type": [kind, "null"], **keywords}


def about(description: str, schema: Map) -> Map:
    return {"description": description, **schema}


def choice(*allowed: object) -> Map:
    return {"enum": [*allowed, None]}


def pattern_for_names(keys: Iterable[str]) -> str:
    """Make the pattern that matches any of these keys, which are not escaped."""
    return f"^({'|'.join(keys)})$"


def matching(pattern: str, title: str) -> Map:
    """Make a schema for text that matches `pattern`. Error messages call such text `title`."""
    return {"type": "string", "pattern": f"^({pattern})$", "title": title}


def empty_or(pattern: str, title: str) -> Map:
    return optional("string", pattern=f"^({pattern})?$", title=title)


def record(properties: Map, *required: str) -> Map:
    """Make a schema for a map that refuses unknown keys."""
    schema = {"type": "object", "additionalProperties": False, "properties": properties}
    return {**schema, "required": list(required)} if required else schema


def optional_record(properties: Map, *required: str) -> Map:
    return {**record(properties, *required), **optional("object")}


def list_of(items: Map) -> Map:
    return optional("array", items=items)


TEXT = optional("string")
FLAG = optional("boolean")
WORD = {"type": "string", "minLength": 1}
DNS_LABEL = matching(LABEL, "a DNS label (lower-case letters, digits and -)")
DNS_NAME = {**empty_or(SUBDOMAIN, "a DNS name in lower case"), "maxLength": 253}
LABEL_KEY = matching(f"({SUBDOMAIN}/)?{NAME}", "a label key")
LABEL_VALUE = matching(f"({NAME})?", "a label value")

ENV_VAR = record({"name": WORD, "value": TEXT, "valueFrom": optional("object")}, "name")

_HOST_PATH_TYPES = "DirectoryOrCreate Directory FileOrCreate File Socket CharDevice BlockDevice"
_VOLUME_SOURCES = (
    "configMap csi downwardAPI emptyDir ephemeral fc image iscsi nfs persistentVolumeClaim "
    "projected secret"
)
VOLUME = record(
    {
        "name": DNS_LABEL,
        "hostPath": optional_record(
            {"path": WORD, "type": choice("", *_HOST_PATH_TYPES.split())}, "path"
        ),
    },
    "name",
) | {"patternProperties": {pattern_for_names(_VOLUME_SOURCES.split()): optional("object")}}
VOLUME_MOUNT = record(
    {
        "name": DNS_LABEL,
        "mountPath": WORD,
        "readOnly": FLAG,
        **dict.fromkeys(("subPath", "subPathExpr", "mountPropagation", "recursiveReadOnly"), TEXT),
    },
    "name",
    "mountPath",
)
TOLERATION = record(
    {
        "key": TEXT,
        "operator": choice("", "Exists", "Equal", "Gt", "Lt"),
        "value": TEXT,
        "effect": choice("", "NoSchedule", "PreferNoSchedule", "NoExecute"),
        "tolerationSeconds": optional("integer"),
    }
)

_AMOUNT = {
    "type": ["string", "number", "null"],
    "pattern": quantities.PATTERN,
    "minimum": 0,
    "title": "a quantity, such as 512Mi",
}
RESOURCE_LIST = optional(
    "object",
    additionalProperties=False,
    properties=dict.fromkeys(("cpu", "memory", "ephemeral-storage"), _AMOUNT),
    patternProperties={
        "^hugepages-[0-9]+[KMG]i$": _AMOUNT,
        f"^{EXTENDED_RESOURCE}$": {
            "type": ["string", "integer", "null"],
            "pattern": "^[0-9]+([kMGTPE]|[KMGTPE]i)?$",
            "minimum": 0,
            "title": "a whole number, as extended resources cannot be divided",
        },
    },
)
