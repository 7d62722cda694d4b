"""Recognise the fast network (such as EFA or InfiniBand) that a pod uses, and remove its fields."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from chartgen.files.yaml import load_map
from chartgen.gpu.apply.pod_fields import remove_pod_fields
from chartgen.gpu.lift.traits import Patterns, VendorTraits
from chartgen.kube.held_devices import claimed_classes, own_amount
from chartgen.kube.kinds import Pool, steps
from chartgen.tree.paths import Map, dig, find_all, remove_entries

_TRACES = Path(__file__).with_name("network_traces.yaml")
_CATEGORIES = (
    "resources",
    "variables",
    "annotations",
    "hostPaths",
    "capabilities",
    "images",
    "classes",
)
_CONTAINERS = ("containers", "initContainers")
_CAPABILITIES = ("securityContext", "capabilities", "add")


class Network:
    """One fast network. `layer` is its entry under a profile's `networks`, which may be empty.

    network_traces.yaml adds the fields that people write by hand. Those under `signs` prove that a
    pod uses the network, and those under `hints` only show that it was meant to. `strip` removes
    every field that is listed.
    """

    def __init__(self, name: str, layer: Map) -> None:
        self.name, self.layer = name, layer
        traces = _traces().get(name, {})
        layer_parts = {
            "resources": [layer.get("adapterName"), *layer.get("limits", ())],
            "classes": [layer.get("adapterClass")],
            "hostPaths": find_all(layer, "volumes.hostPath.path"),
            "annotations": list(layer.get("podAnnotations", ())),
            "capabilities": layer.get("capabilities", ()),
        }
        # These parts of the layer are enough to show that a pod uses the network.
        layer_signs = {"resources": layer_parts["resources"][:1], "classes": layer_parts["classes"]}
        if not (traces or layer.get("adapterName")):
            layer_signs |= {key: layer_parts[key] for key in ("hostPaths", "annotations")}
        self._signs = _patterns(layer_signs, traces.get("signs", {}))
        self._hints = _patterns(traces.get("hints", {}))
        self._parts = _patterns(layer_parts, *traces.values())

    def is_used_by(self, fields: Mapping[str, list[Any]]) -> bool:
        return _has_any(fields, self._signs)

    def is_hinted_at_by(self, fields: Mapping[str, list[Any]]) -> bool:
        return _has_any(fields, self._hints)

    def missing_from(self, pool: Pool, fields: Mapping[str, list[Any]]) -> Iterator[str]:
        """Name each part of the network's layer that a pod needs and lacks."""
        layer = self.layer
        if layer.get("adapterName") and not self.is_used_by(fields):
            yield f"the resource {layer['adapterName']}"
        is_claimed = layer.get("adapterClass") in fields["classes"]
        for key in layer.get("podAnnotations", ()):
            if not is_claimed and key not in fields["annotations"]:
                yield f"the annotation {key}"
        for path in find_all(layer, "volumes.hostPath.path"):
            if not any(str(host_path).startswith(path) for host_path in fields["hostPaths"]):
                yield f"the host path {path}"
        containers = list(pool.containers().values())
        is_privileged = any(find_all(containers, "securityContext.privileged"))
        for name in layer.get("capabilities", ()):
            if not is_privileged and name not in fields["capabilities"]:
                yield f"the capability {name}"

    def adapters_of(self, pool: Pool) -> Any:
        """Return the number of adapters of the first container that has any, or None."""
        for container in pool.containers().values():
            if amount := own_amount(container, self.layer.get("adapterName", "")):
                return amount
        return None

    def strip(self, manifest: Map, pool: Pool, sources: Mapping[str, Map]) -> None:
        """Remove the network from a pod. A claim that also asks for GPUs is left to the caller."""
        spec, parts = pool.spec, self._parts
        mounted = set(find_all(list(pool.containers().values()), "volumeMounts.name"))
        for key in _CONTAINERS:
            remove_entries(spec, [key], lambda entry: entry.get("image") in parts["images"])
        volumes = set()
        for volume in spec.get("volumes") or ():
            has_its_path = dig(volume, "hostPath", "path") in parts["hostPaths"]
            if has_its_path or volume in self.layer.get("volumes", ()):
                volumes.add(volume.get("name"))
        claims = set()
        for name, classes in claimed_classes(pool, sources).items():
            if all(device_class in parts["classes"] for device_class in classes):
                claims.add(name)
        for container in pool.containers().values():
            self._strip_container(container, volumes, claims)
        unused = mounted - set(find_all(list(pool.containers().values()), "volumeMounts.name"))
        remove_entries(spec, ["volumes"], lambda entry: entry.get("name") in volumes | unused)
        remove_entries(spec, ["resourceClaims"], lambda entry: entry.get("name") in claims)
        if path := pool.rule.get("podMetadata"):
            where = [*steps(path), "annotations"]
            remove_entries(pool.holder, where, parts["annotations"].__contains__)
        remove_pod_fields(manifest, pool, "profile", self.layer)

    def _strip_container(self, container: Map, volumes: set[str], claims: set[str]) -> None:
        parts, env = self._parts, self.layer.get("env", ())
        for side in ("limits", "requests"):
            remove_entries(container, ["resources", side], parts["resources"].__contains__)
        remove_entries(
            container, ["resources", "claims"], lambda entry: entry.get("name") in claims
        )
        remove_entries(
            container,
            ["env"],
            lambda entry: entry in env or entry.get("name") in parts["variables"],
        )
        remove_entries(container, ["volumeMounts"], lambda entry: entry.get("name") in volumes)
        remove_entries(container, _CAPABILITIES, parts["capabilities"].__contains__)


@cache
def known_networks(traits: VendorTraits) -> list[Network]:
    """List the networks in the vendors' profiles, and those that only network_traces.yaml has."""
    layers = dict.fromkeys(_traces(), Map()) | traits.entries("networks")
    return [Network(name, layer) for name, layer in layers.items()]


def network_fields(pool: Pool, sources: Mapping[str, Map]) -> dict[str, list[Any]]:
    """List the names in a pod that may belong to a network, under the keys in `_CATEGORIES`."""
    containers = list(pool.containers().values())
    resources = []
    for container in containers:
        for side in ("limits", "requests"):
            amounts = dig(container, "resources", side) or {}
            resources += [name for name in amounts if str(amounts[name]) != "0"]
    return {
        "resources": resources,
        "variables": find_all(containers, "env.name"),
        "annotations": list(pool.annotations),
        "hostPaths": find_all(pool.spec, "volumes.hostPath.path"),
        "capabilities": find_all(containers, ".".join(_CAPABILITIES)),
        "images": find_all(containers, "image"),
        "classes": list(chain.from_iterable(claimed_classes(pool, sources).values())),
    }


@cache
def _traces() -> dict[str, Map]:
    return load_map(_TRACES.read_text("utf-8"), _TRACES.name)


def _patterns(*tables: Mapping[str, Any]) -> dict[str, Patterns]:
    """Join the tables' lists of names into one `Patterns` for each category."""
    patterns = {}
    for category in _CATEGORIES:
        names = chain.from_iterable(table.get(category, ()) for table in tables)
        patterns[category] = Patterns(name for name in names if name)
    return patterns


def _has_any(fields: Mapping[str, list[Any]], patterns: Mapping[str, Patterns]) -> bool:
    return any(name in patterns[category] for category in _CATEGORIES for name in fields[category])
