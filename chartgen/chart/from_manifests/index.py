"""Find the objects of the input by name, and its pods by label."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from chartgen.chart.from_manifests.source import is_cluster_wide
from chartgen.files.trees import Map, dig
from chartgen.kube.kinds import builtin_kinds, pools_of, steps
from chartgen.kube.manifests import namespace_of

Label = tuple[str, str]


class Labelled(NamedTuple):
    """Something that a selector can choose: a workload's pods, or a Service."""

    owner: Map
    labels: Map


class Index:
    """The input's objects. `namespace` is the main one, in which those without any will be."""

    def __init__(self, objects: Sequence[Map], namespace: str) -> None:
        self.objects = objects
        self.namespace = namespace
        self._by_name = {
            self._key(each["kind"], each["metadata"]["name"], namespace_of(each)): each
            for each in objects
        }
        self._pods: dict[Label, list[Labelled]] = {}
        self._services: dict[Label, list[Labelled]] = {}
        for each in objects:
            if each["kind"] == "Service":
                _add(self._services, each, dig(each, "metadata", "labels"))
            # cert-manager makes this Secret, so its name is the chart's to choose.
            if each["kind"] == "Certificate" and (secret := dig(each, "spec", "secretName")):
                self._by_name.setdefault(self._key("Secret", secret, namespace_of(each)), each)
            for pool in pools_of(each, builtin_kinds()):
                path = steps(pool.rule.get("podMetadata"))
                _add(self._pods, each, dig(pool.holder, *path, "labels") if path else None)

    def find(self, kind: Any, name: Any, namespace: Any) -> Map | None:
        return self._by_name.get(self._key(kind, name, namespace))

    def pods_with(self, labels: Any) -> list[Map]:
        """List the workloads whose pods have all these labels."""
        return _having(self._pods, labels)

    def services_with(self, labels: Any) -> list[Map]:
        return _having(self._services, labels)

    def _key(self, kind: Any, name: Any, namespace: Any) -> tuple[str, str, str]:
        where = "" if is_cluster_wide(str(kind)) else str(namespace or self.namespace)
        return str(kind), str(name), where


def _add(index: dict[Label, list[Labelled]], owner: Map, labels: Any) -> None:
    for key, value in labels.items() if isinstance(labels, dict) else ():
        index.setdefault((key, str(value)), []).append(Labelled(owner, labels))


def _having(index: dict[Label, list[Labelled]], labels: Any) -> list[Map]:
    if not labels or not isinstance(labels, dict):
        return []
    rarest = min((index.get((key, str(value)), []) for key, value in labels.items()), key=len)
    found = (e.owner for e in rarest if all(e.labels.get(k) == v for k, v in labels.items()))
    return list({id(each): each for each in found}.values())
