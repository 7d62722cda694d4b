"""Notice the devices that are asked for by an object whose kind is not in the table of kinds."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from chartgen.diagnostics import Diagnostic, Place, diagnostic
from chartgen.kube.held_devices import is_device_of
from chartgen.kube.kinds import kind_entry
from chartgen.kube.manifests import group_of, object_id
from chartgen.kube.quantities import is_placeholder, parse_quantity
from chartgen.tree.paths import KeyPath, Map, dotted

# Their objects describe, ration or police devices, and start no pod that holds one.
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
    wanted = {key: value for key, value in manifest.items() if key not in ("metadata", "status")}
    return [
        path
        for path in _requests(wanted, ())
        if any(is_device_of(str(path[-1]), profile) for profile in profiles.values())
    ]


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
    first: dict[str | int, KeyPath] = {}
    for path in device_requests(manifest, profiles):
        first.setdefault(path[-1], path)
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
        for resource, path in first.items()
    ]


def unknown_kind_advice(diagnostics: Sequence[Diagnostic]) -> str:
    """Word the warnings about unknown kinds as the remedy of an error that would hide them."""
    found = [each for each in diagnostics if each.code == "unknown-kind-has-device"]
    lines = [*(each.message for each in found), *(each.remedy for each in found[:1])]
    return "\n  ".join(dict.fromkeys(lines))


def _requests(tree: Any, path: KeyPath) -> Iterator[KeyPath]:
    """List the path of each amount above zero that stands directly under limits or requests."""
    holds_amounts = path[-1:] in (("limits",), ("requests",))
    for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        if isinstance(value, dict | list):
            yield from _requests(value, (*path, key))
        elif holds_amounts and (parse_quantity(value) or is_placeholder(value)):
            yield (*path, key)
