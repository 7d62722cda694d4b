"""Keep all the inputs of a render in one tree: the values, the cluster and the kind of release.

The inputs that are not values have keys that begin with @, such as `@kubeVersion`. So the search
for branches can change them as it changes any value.
"""

from collections.abc import Iterable
from typing import Any

from chartgen.helm.scratch import Trial
from chartgen.tree.diff import Difference, by_key, diff
from chartgen.tree.overlay import merge
from chartgen.tree.paths import ABSENT, KeyPath, Map, nest

APIS, KUBE_VERSION, UPGRADE = ("@apis",), ("@kubeVersion",), ("@upgrade",)


def usual_tree(values: Map, api_versions: list[str], kube_version: str) -> Map:
    """Make the tree for a render with the default values."""
    return {**values, APIS[0]: dict.fromkeys(api_versions, True), KUBE_VERSION[0]: kube_version}


def trial_of(tree: Map, usual: Map) -> Trial:
    """Make the trial (Helm's input) that turns `usual`, the tree of defaults, into `tree`."""
    changes = diff(usual, tree, _compare_only_maps_by_key)
    values = merge(nest(map(str, path), None if new is ABSENT else new) for path, _, new in changes)
    apis = values.pop(APIS[0], {})
    return Trial(
        kube_version=values.pop(KUBE_VERSION[0], ""),
        is_upgrade=bool(values.pop(UPGRADE[0], False)),
        api_versions=tuple(name for name in apis if apis[name]),
        values=values,
    )


def value_at(tree: Any, path: KeyPath) -> Any:
    """Return the value at a path, or None if there is none."""
    for step in path:
        if isinstance(tree, dict):
            tree = tree.get(step)
        elif isinstance(tree, list) and isinstance(step, int) and step < len(tree):
            tree = tree[step]
        else:
            return None
    return tree


def with_value(tree: Any, path: KeyPath, value: Any) -> Any:
    """Copy a tree with one value changed, sharing the unchanged parts. None removes a key."""
    if not path:
        return value
    step, inner = path[0], with_value(value_at(tree, path[:1]), path[1:], value)
    if isinstance(step, int):
        items = list(tree) if isinstance(tree, list) else []
        copies = max(1, step + 1 - len(items))  # Copies of `inner` pad a list that is too short.
        return items[:step] + [inner] * copies + items[step + 1 :]
    changed = dict(tree) if isinstance(tree, dict) else {}
    changed[step] = inner
    if inner is None:
        del changed[step]
    return changed


def paths_with_parents(paths: Iterable[KeyPath]) -> set[KeyPath]:
    """Collect these paths and every path above them."""
    prefixes: set[KeyPath] = set()
    for path in paths:
        prefixes.update(path[:end] for end in range(len(path) + 1))
    return prefixes


def _compare_only_maps_by_key(difference: Difference) -> Any:
    are_maps = isinstance(difference.old, dict) and isinstance(difference.new, dict)
    return by_key(difference.old, difference.new) if are_maps else None
