"""Warn about an object that asks for a GPU, but is of a kind that chartgen does not know.

chartgen cannot find the pods in such an object, and would otherwise skip it without a word.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from chartgen.diagnostics import Diagnostic, Place, diagnostic
from chartgen.kube.held_devices import is_device_of
from chartgen.kube.kinds import kind_entry
from chartgen.kube.manifests import group_of, object_id
from chartgen.kube.quantities import is_placeholder, parse_quantity
from chartgen.tree.paths import KeyPath, Map, dotted

# Objects of these groups describe devices or set quotas and policies for them. They start no pods.
_PODLESS_GROUPS = {
    "apiextensions.k8s.io",
    "karpenter.sh",
    "kueue.x-k8s.io",
    "kyverno.io",
    "scheduling.run.ai",
    "scheduling.volcano.sh",
}
_PODLESS_CORE_KINDS = {"LimitRange", "Node", "ResourceQuota"}


def device_requests(manifest: Map, profiles: Mapping[str, Mapping[str, Any]]) -> list[KeyPath]:
    """List the key paths at which an object asks for a known vendor's device, at any depth.

    Each path ends in `limits` or `requests`, and then the resource's name. This does not look
    the kind up: call it for an object that `kind_entry` does not know.
    """
    group = group_of(manifest)
    if group in _PODLESS_GROUPS or (not group and manifest.get("kind") in _PODLESS_CORE_KINDS):
        return []
    body = {key: value for key, value in manifest.items() if key not in ("metadata", "status")}
    paths = []
    for path in _request_paths(body, ()):
        resource = str(path[-1])
        if any(is_device_of(resource, profile) for profile in profiles.values()):
            paths.append(path)
    return paths


def unknown_kind_warnings(
    manifest: Map,
    kinds: Sequence[Map],
    profiles: Mapping[str, Mapping[str, Any]],
    place: Place,
    key: str,
) -> list[Diagnostic]:
    """Warn, once for each resource, if the object's kind is unknown and it asks for a device."""
    if kind_entry(manifest, kinds):
        return []
    first_paths: dict[str | int, KeyPath] = {}
    for path in device_requests(manifest, profiles):
        first_paths.setdefault(path[-1], path)
    return [
        diagnostic(
            "unknown-kind-has-device",
            place,
            object=object_id(manifest),
            api=manifest.get("apiVersion"),
            resource=resource,
            path=dotted(path[:-1]),
            key=key,
        )
        for resource, path in first_paths.items()
    ]


def unknown_kind_advice(diagnostics: Sequence[Diagnostic]) -> str:
    """Join the warnings about unknown kinds into a remedy.

    An error that ends the run uses this remedy, since the warnings would otherwise not be shown.
    """
    warnings = [message for message in diagnostics if message.code == "unknown-kind-has-device"]
    lines = [warning.message for warning in warnings]
    if warnings:
        lines.append(warnings[0].remedy)
    return "\n  ".join(dict.fromkeys(lines))


def _request_paths(tree: Any, path: KeyPath) -> Iterator[KeyPath]:
    """List the path of each amount above zero that is directly under limits or requests."""
    holds_amounts = path[-1:] in (("limits",), ("requests",))
    children = tree.items() if isinstance(tree, dict) else enumerate(tree)
    for key, value in children:
        if isinstance(value, dict | list):
            yield from _request_paths(value, (*path, key))
        elif holds_amounts and (parse_quantity(value) or is_placeholder(value)):
            yield (*path, key)
