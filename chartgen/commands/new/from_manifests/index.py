"""Find the objects of the input by name, and its pods by label."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from chartgen.commands.new.from_manifests.source import is_cluster_wide
from chartgen.kube.kinds import builtin_kinds, pools_of, steps
from chartgen.kube.manifests import namespace_of
from chartgen.tree.paths import Map, dig, find_all

Label = tuple[str, str]
# Such as job-name, statefulset.kubernetes.io/pod-name and ray.io/cluster.
_NAME_LABEL = re.compile(r"(-name|(?<!^app\.kubernetes\.io)/name|/cluster|/inferenceservice)\Z")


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
        self._workload_names: set[str] = set()
        self._claim_templates: dict[str, str] = {}
        for each in objects:
            name = each["metadata"]["name"]
            for template in map(str, find_all(each, "spec.volumeClaimTemplates.metadata.name")):
                self._claim_templates[f"{template}-{name}"] = template
            if each["kind"] == "Service":
                _add(self._services, each, dig(each, "metadata", "labels"))
            # cert-manager makes this Secret, so its name is the chart's to choose.
            if each["kind"] == "Certificate" and (secret := dig(each, "spec", "secretName")):
                self._by_name.setdefault(self._key("Secret", secret, namespace_of(each)), each)
            for pool in pools_of(each, builtin_kinds()):
                self._workload_names.add(name)
                path = steps(pool.rule.get("podMetadata"))
                _add(self._pods, each, dig(pool.holder, *path, "labels") if path else None)

    def find(self, kind: Any, name: Any, namespace: Any) -> Map | None:
        return self._by_name.get(self._key(kind, name, namespace))

    def pods_with(self, labels: Any) -> list[Map]:
        """List the workloads whose pods have all these labels."""
        return _having(self._pods, labels)

    def is_made_from_a_name(self, key: str, value: Any) -> bool:
        """Say whether a controller gives its pods this label, from a workload's name."""
        if not isinstance(value, str) or (key, value) in self._pods or not _NAME_LABEL.search(key):
            return False
        return not self._workload_names.isdisjoint((value, re.sub(r"-[0-9]+\Z", "", value)))

    def claim_template_of(self, claim_name: str) -> str:
        """Give the template from which a StatefulSet makes this claim, as `data` of data-db-0."""
        return self._claim_templates.get(re.sub(r"-[0-9]+\Z", "", claim_name), "")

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
