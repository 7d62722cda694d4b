"""One way to render a chart: its values, and what Helm is told of the cluster and the release.

The search keeps all of that in one tree. The facts that are no values have keys of their own there.
"""

from typing import Any

from chartgen.chart.search.symbols import ANYTHING, Constant, Dict, Symbol, Value
from chartgen.helm.defaults import NAMESPACE, RELEASE
from chartgen.helm.scratch import Trial
from chartgen.tree.diff import Difference, by_key, diff
from chartgen.tree.overlay import merge
from chartgen.tree.paths import ABSENT, KeyPath, Map, nest

APIS, KUBE_VERSION, UPGRADE = ("@apis",), ("@kubeVersion",), ("@upgrade",)


def root_context(metadata: Map) -> Symbol:
    """Give what a template gets as its dot."""

    def known(**items: Symbol) -> Symbol:
        return Dict(items, [ANYTHING])

    version = Value(KUBE_VERSION)
    chart = {
        key[:1].upper() + key[1:]: Constant(value)
        for key, value in metadata.items()
        if isinstance(value, str)
    }
    release = known(
        Name=Constant(RELEASE),
        Namespace=Constant(NAMESPACE),
        Service=Constant("Helm"),
        IsUpgrade=Value(UPGRADE),
    )
    parts: dict[str, Symbol] = {
        "Values": Value(()),
        "Chart": Dict(dict(chart), []),
        "Release": release,
        "Template": known(BasePath=Constant("templates")),
        "Capabilities": known(KubeVersion=known(Version=version, GitVersion=version)),
        "Files": ANYTHING,
        "Subcharts": ANYTHING,
        "chartgenInner": Constant(True),
    }
    return Dict(parts, [])


def usual_tree(values: Map, api_versions: list[str], kube_version: str) -> Map:
    return {**values, APIS[0]: dict.fromkeys(api_versions, True), KUBE_VERSION[0]: kube_version}


def trial_of(tree: Map, usual: Map) -> Trial:
    """Give what Helm must be told, so that the templates see `tree` in place of `usual`."""
    changes = diff(usual, tree, _open_maps)
    values = merge(nest(map(str, path), None if new is ABSENT else new) for path, _, new in changes)
    apis = values.pop(APIS[0], {})
    return Trial(
        kube_version=values.pop(KUBE_VERSION[0], ""),
        is_upgrade=bool(values.pop(UPGRADE[0], False)),
        api_versions=tuple(name for name in apis if apis[name]),
        values=values,
    )


def value_at(tree: Any, path: KeyPath) -> Any:
    for step in path:
        if isinstance(tree, dict):
            tree = tree.get(step)
        elif isinstance(tree, list) and isinstance(step, int) and step < len(tree):
            tree = tree[step]
        else:
            return None
    return tree


def with_value(tree: Any, path: KeyPath, value: Any) -> Any:
    """Give a tree like this one, with which it shares all that stays. None removes a key."""
    if not path:
        return value
    step, inner = path[0], with_value(value_at(tree, path[:1]), path[1:], value)
    if isinstance(step, int):
        items = list(tree) if isinstance(tree, list) else []
        return [*items[:step], *([inner] * max(1, step + 1 - len(items))), *items[step + 1 :]]
    changed = {**(tree if isinstance(tree, dict) else {}), step: inner}
    if inner is None:
        del changed[step]
    return changed


def _open_maps(found: Difference) -> Any:
    are_maps = isinstance(found.old, dict) and isinstance(found.new, dict)
    return by_key(found.old, found.new) if are_maps else None
