"""Recognise a change to a pod's scheduling that concerns only its GPU model, such as an L4.

When `generate` upgrades a chart from an older format, the rules that pick nodes with that model may
change, but no others. A rule is an entry of a pod's node selector, node affinity or tolerations.
"""

from collections.abc import Iterator
from typing import Any

from chartgen.tree.paths import KeyPath, Map, canonical, dig, find_all, leaves, part_at

_MODEL_SETTINGS = {"deviceModels", "deviceMemory", "deviceShare"}
# The lists in a profile whose entries give the keys of a model's node rules. A vendor's own node
# labels are among them, since a model's rule can take their place.
_LISTS_OF_KEYS = {"modelLabels", "nodeLabels", "extraNodeLabels", "tolerationsOn"}
_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
_PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"


def model_rule_keys(values: list[Map], profiles: list[Map]) -> set[str]:
    """Collect the label and taint keys that a model's rules may use, if `values` ask for one."""
    if not _may_ask_for_a_model(values):
        return set()
    keys = set()
    for path, leaf in leaves([values, profiles]):
        if path[-1] in ("key", "memoryKey") and _LISTS_OF_KEYS.intersection(path):
            keys.add(str(leaf))
    return keys


def is_model_rule_change(before: Map, after: Map, path: KeyPath, keys: set[str]) -> bool:
    """Say whether `path` is in node rules that differ only in the rules with one of these keys."""
    for length, step in enumerate(path, 1):
        if keys and step in ("nodeSelector", "nodeAffinity", "tolerations"):
            old, new = part_at(before, path[:length]), part_at(after, path[:length])
            return _other_rules(step, old, keys) == _other_rules(step, new, keys)
    return False


def _may_ask_for_a_model(values: list[Map]) -> bool:
    for path, leaf in leaves(values):
        if leaf and _MODEL_SETTINGS.intersection(path):
            return True
        # On the GPU Operator's platforms, a chart from manifests may take its model from those.
        if str(leaf).startswith("gpu-operator"):
            return True
    return False


def _other_rules(field: str | int, content: Any, keys: set[str]) -> set[str]:
    return {canonical(rule) for rule in _rules(field, content) if dig(rule, "key") not in keys}


def _rules(field: str | int, content: Any) -> Iterator[Any]:
    """List the rules in one of a pod's fields. A rule on a label or a taint has that `key`."""
    if field == "nodeAffinity":
        yield from find_all(content, f"{_REQUIRED}.nodeSelectorTerms.matchExpressions")
        yield from find_all(content, f"{_REQUIRED}.nodeSelectorTerms.matchFields")
        yield from find_all(content, _PREFERRED)
    elif isinstance(content, dict):
        for key, value in content.items():
            yield {"key": key, "value": value}
    elif isinstance(content, list):
        yield from content
