"""Recognise the fast network that a pod uses, and take it out."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from chartgen.files.yaml import load_map
from chartgen.gpu.apply.pod_fields import remove_pod_fields
from chartgen.gpu.lift.traits import Patterns, VendorTraits
from chartgen.kube.held_devices import claimed_classes, own_amount
from chartgen.kube.kinds import Pool, steps
from chartgen.tree.paths import Map, dig, find_all, remove_entries

_TRACES = Path(__file__).with_name("network_traces.yaml")
_SORTS = ("resources", "variables", "annotations", "hostPaths", "capabilities", "images", "classes")
_CONTAINERS = ("containers", "initContainers")
_ADDED = ("securityContext", "capabilities", "add")


class Network:
    """One network: its layer in a profile, if it has one, and what people write for it."""

    def __init__(self, name: str, layer: Map) -> None:
        self.name, self.layer = name, layer
        traces = _traces().get(name, {})
        of_layer = {
            "resources": [layer.get("adapterName"), *layer.get("limits", ())],
            "classes": [layer.get("adapterClass")],
            "hostPaths": find_all(layer, "volumes.hostPath.path"),
            "annotations": list(layer.get("podAnnotations", ())),
            "capabilities": layer.get("capabilities", ()),
        }
        telling = {"resources": of_layer["resources"][:1], "classes": of_layer["classes"]}
        if not (traces or layer.get("adapterName")):
            telling |= {key: of_layer[key] for key in ("hostPaths", "annotations")}
        self._signs = _patterns(telling, traces.get("signs", {}))
        self._hints = _patterns(traces.get("hints", {}))
        self._parts = _patterns(of_layer, *traces.values())

    def is_used_by(self, shown: Mapping[str, list[Any]]) -> bool:
        return any(each in self._signs[sort] for sort in _SORTS for each in shown[sort])

    def is_hinted_at_by(self, shown: Mapping[str, list[Any]]) -> bool:
        return any(each in self._hints[sort] for sort in _SORTS for each in shown[sort])

    def missing_from(self, pool: Pool, shown: Mapping[str, list[Any]]) -> Iterator[str]:
        """Name what the network's layer has, and a pod cannot do without."""
        layer = self.layer
        is_claimed = layer.get("adapterClass") in shown["classes"]
        if layer.get("adapterName") and not self.is_used_by(shown):
            yield f"the resource {layer['adapterName']}"
        for key in () if is_claimed else layer.get("podAnnotations", ()):
            if key not in shown["annotations"]:
                yield f"the annotation {key}"
        for path in find_all(layer, "volumes.hostPath.path"):
            if not any(str(each).startswith(path) for each in shown["hostPaths"]):
                yield f"the host path {path}"
        is_privileged = any(
            find_all(list(pool.containers().values()), "securityContext.privileged")
        )
        for name in () if is_privileged else layer.get("capabilities", ()):
            if name not in shown["capabilities"]:
                yield f"the capability {name}"

    def adapters_of(self, pool: Pool) -> Any:
        name = self.layer.get("adapterName", "")
        return next(filter(None, (own_amount(c, name) for c in pool.containers().values())), None)

    def strip(self, manifest: Map, pool: Pool, sources: Mapping[str, Map]) -> None:
        """Take the network out of a pod. A claim that also has its devices is left to the lift."""
        spec, parts = pool.spec, self._parts
        mounted = set(find_all(list(pool.containers().values()), "volumeMounts.name"))
        for key in _CONTAINERS:
            remove_entries(spec, [key], lambda each: each.get("image") in parts["images"])
        volumes = {
            each.get("name")
            for each in spec.get("volumes") or ()
            if dig(each, "hostPath", "path") in parts["hostPaths"]
            or each in self.layer.get("volumes", ())
        }
        claims = {
            name
            for name, classes in claimed_classes(pool, sources).items()
            if all(each in parts["classes"] for each in classes)
        }
        for container in pool.containers().values():
            self._strip_container(container, volumes, claims)
        unused = mounted - set(find_all(list(pool.containers().values()), "volumeMounts.name"))
        remove_entries(spec, ["volumes"], lambda each: each.get("name") in volumes | unused)
        remove_entries(spec, ["resourceClaims"], lambda each: each.get("name") in claims)
        if path := pool.rule.get("podMetadata"):
            where = [*steps(path), "annotations"]
            remove_entries(pool.holder, where, parts["annotations"].__contains__)
        remove_pod_fields(manifest, pool, "profile", self.layer)

    def _strip_container(self, container: Map, volumes: set[str], claims: set[str]) -> None:
        parts, env = self._parts, self.layer.get("env", ())
        for side in ("limits", "requests"):
            remove_entries(container, ["resources", side], parts["resources"].__contains__)
        remove_entries(container, ["resources", "claims"], lambda each: each.get("name") in claims)
        remove_entries(
            container, ["env"], lambda e: e in env or e.get("name") in parts["variables"]
        )
        remove_entries(container, ["volumeMounts"], lambda each: each.get("name") in volumes)
        remove_entries(container, _ADDED, parts["capabilities"].__contains__)


@cache
def known_networks(traits: VendorTraits) -> list[Network]:
    layers = dict.fromkeys(_traces(), Map()) | traits.entries("networks")
    return [Network(name, layer) for name, layer in layers.items()]


def shown_by(pool: Pool, sources: Mapping[str, Map]) -> dict[str, list[Any]]:
    """List, by sort, all in a pod that may be a part of a network."""
    containers = list(pool.containers().values())
    sides = (dig(c, "resources", side) or {} for c in containers for side in ("limits", "requests"))
    return {
        "resources": [name for each in sides for name in each if str(each[name]) != "0"],
        "variables": find_all(containers, "env.name"),
        "annotations": list(pool.annotations),
        "hostPaths": find_all(pool.spec, "volumes.hostPath.path"),
        "capabilities": find_all(containers, ".".join(_ADDED)),
        "images": find_all(containers, "image"),
        "classes": [name for each in claimed_classes(pool, sources).values() for name in each],
    }


@cache
def _traces() -> dict[str, Map]:
    return load_map(_TRACES.read_text("utf-8"), _TRACES.name)


def _patterns(*tables: Mapping[str, Any]) -> dict[str, Patterns]:
    return {
        sort: Patterns(each for table in tables for each in table.get(sort, ()) if each)
        for sort in _SORTS
    }
