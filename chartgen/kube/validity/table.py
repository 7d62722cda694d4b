"""Load the field types (shapes) of built-in kinds from shapes.json, which `make shapes` writes.

That file describes a field by its type, perhaps the word `required`, and perhaps the minor versions
that have it, as in `[]core.v1.EnvVar 28-`. `[]` is a list of what follows, and `{}` is a map.
"""

import json
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from chartgen.diagnostics import ChartgenError, Place

# The OpenAPI documents call these required, but the server fills them in or does without them.
_OPTIONAL = {
    "core.HTTPHeader": "value",
    "core.Sysctl": "value",
    "core.PreferredSchedulingTerm": "preference",
    "core.LimitRangeSpec": "limits",
    "core.SleepAction": "seconds",
    "core.ISCSIVolumeSource": "lun",
    "core.ISCSIPersistentVolumeSource": "lun",
    "batch.PodFailurePolicy": "rules",
    "batch.PodFailurePolicyOnPodConditionsPattern": "status",
    "rbac.RoleRef": "apiGroup",
    "scheduling.PriorityClass": "value",
    "storage.CSIDriver": "spec",
    "storage.TokenRequest": "audience",
}
# Required fields are enforced only in these groups, where they are tested against a real server.
_TESTED_GROUPS = (
    "core",
    "apps",
    "batch",
    "networking",
    "rbac",
    "autoscaling",
    "policy",
    "meta",
    "storage",
    "admissionregistration",
    "node",
)


@dataclass(eq=False)
class Shape:
    """The type that a value must have, with the types of its fields or items."""

    type: str  # struct, list, map, any, or the type of a scalar.
    name: str = ""  # A struct's name without its version, as in core.Container.
    fields: dict[str, "Shape"] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)
    item: "Shape | None" = None  # For a list's entries, a map's values, or additional fields.
    choices: list[Any] = field(default_factory=list)  # The values that a CRD allows.


@cache
def _table() -> dict[str, Any]:
    table: dict[str, Any] = json.loads(Path(__file__).with_name("shapes.json").read_bytes())
    return table


def known_minors() -> list[int]:
    return list(_table()["minors"])


def minor_of(kube_version: str) -> int | None:
    """Return 34 for 1.34.2, or None for a version that the table lacks."""
    found = re.match(r"v?1\.(\d+)(?!\d)", kube_version)
    return int(found[1]) if found and int(found[1]) in known_minors() else None


def require_minor(kube_version: str) -> int:
    """Do as `minor_of`, but raise an error about --kube-version for an unknown version."""
    minor = minor_of(kube_version)
    if minor is None:
        first, *_, last = known_minors()
        problem = f"chartgen does not know the objects of Kubernetes {kube_version}"
        remedy = f"Give a version from 1.{first} to 1.{last}."
        raise ChartgenError(
            "invalid-option", Place("--kube-version"), problem=problem, remedy=remedy
        )
    return minor


class Shapes:
    """The shapes that one minor version has. Each is built when it is first asked for."""

    def __init__(self, minor: int) -> None:
        self._minor = minor
        self._built: dict[str, Shape] = {}
        self.kinds: dict[tuple[str, str], str] = {}  # Each type, by its apiVersion and kind.
        self.groups: set[str] = set()
        for key, text in _table()["kinds"].items():
            api_version, kind = key.split()
            self.groups.add(api_version.rpartition("/")[0])
            if self._is_in_version(text):
                self.kinds[api_version, kind] = text.split()[0]

    def of_type(self, name: str) -> Shape:
        """Return the shape of a type in shapes.json, such as `core.v1.Pod` or `[]string`."""
        if name not in self._built:
            self._built[name] = self._build(name)
        return self._built[name]

    def _build(self, name: str) -> Shape:
        if name.startswith(("[]", "{}")):
            return Shape("list" if name[0] == "[" else "map", item=self.of_type(name[2:]))
        if name not in _table()["types"]:
            return Shape(name)
        group, _, short_name = name.split(".")
        shape = Shape("struct", f"{group}.{short_name}")
        for key, text in _table()["types"][name].items():
            if self._is_in_version(text):
                shape.fields[key] = self.of_type(text.split()[0])
                is_optional = _OPTIONAL.get(shape.name) == key or group not in _TESTED_GROUPS
                if " required" in text and not is_optional:
                    shape.required.append(key)
        return shape

    def _is_in_version(self, text: str) -> bool:
        """Say whether an entry exists in this version. It may end in a range such as `28-`."""
        first, dash, last = text.rpartition(" ")[2].partition("-")
        return not dash or int(first or 0) <= self._minor <= int(last or self._minor)


@cache
def shapes_of(minor: int) -> Shapes:
    return Shapes(minor)
