"""Apply a set of changes, called a layer, to the profile that says what a vendor's GPUs need.

A layer is what a platform such as GKE, or a way of sharing a GPU, needs differently. Maps merge,
and null removes a key. A layer's list is appended to the profile's list, and replaces the entries
with the same identity, such as a variable's name. The user's values do not merge this way: their
lists replace, as in Helm.
"""

from collections.abc import Mapping
from typing import Any

from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map

# The fields that identify an entry, by the key of its list. Other lists compare whole entries.
IDENTITIES = {
    "env": ["name"],
    "volumes": ["name"],
    "volumeMounts": ["mountPath"],
    "tolerations": ["key", "effect"],
    "nodeLabels": ["key"],
    "modelLabels": ["key"],
}


def lay_over(profile: Mapping[str, Any], layer: Mapping[str, Any]) -> Map:
    """Give a new map with the layer applied. Its nulls stay, to remove keys in a later merge."""
    result = merge([dict(profile), dict(layer)])
    for key, value in layer.items():
        if isinstance(value, list):
            replaced = [_identity(key, entry) for entry in value]
            kept = [old for old in profile.get(key) or () if _identity(key, old) not in replaced]
            result[key] = [*kept, *result[key]]
        elif key == "platforms" and value:
            profile_platforms = profile.get(key) or {}
            for name, changes in value.items():
                if changes:
                    result[key][name] = lay_over(profile_platforms.get(name) or {}, changes)
    return result


def _identity(key: str, entry: Any) -> Any:
    if key not in IDENTITIES:
        return entry
    return [entry.get(field) or "" for field in IDENTITIES[key]]
