"""The one rule by which a layer adjusts a profile.

Maps merge, and null removes. A list adds to the one below, and replaces the entries that have the
identity of one of its own. The user's values are no such layer: their lists replace, as in Helm.
"""

from collections.abc import Mapping
from typing import Any

from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map

# The fields that identify an entry, by the key of its list. Any other entry is its own identity.
IDENTITIES = {
    "env": ["name"],
    "volumes": ["name"],
    "volumeMounts": ["mountPath"],
    "tolerations": ["key", "effect"],
    "nodeLabels": ["key"],
    "modelLabels": ["key"],
}


def lay_over(below: Mapping[str, Any], layer: Mapping[str, Any]) -> Map:
    """Give a new map with the layer applied. Its nulls stay, so that they can remove from more."""
    result = merge([dict(below), dict(layer)])
    for key, value in layer.items():
        if isinstance(value, list):
            replaced = [_identity(key, entry) for entry in value]
            kept = [each for each in below.get(key) or () if _identity(key, each) not in replaced]
            result[key] = [*kept, *result[key]]
        elif key == "platforms" and value:
            for name in filter(value.get, value):
                result[key][name] = lay_over((below.get(key) or {}).get(name) or {}, value[name])
    return result


def _identity(key: str, entry: Any) -> Any:
    return [entry.get(field) or "" for field in IDENTITIES[key]] if key in IDENTITIES else entry
