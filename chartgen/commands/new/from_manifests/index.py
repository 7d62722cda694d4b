"""Look up the manifests given to `new --from`: objects by name, and pods and Services by label.

This tells whether a reference or a selector points at something that will be in the new chart.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from chartgen.commands.new.from_manifests.source import is_cluster_wide
from chartgen.kube.kinds import builtin_kinds, pools_of, steps
from chartgen.kube.manifests import namespace_of
from chartgen.tree.paths import Map, dig, find_all

Label = tuple[str, str]
_POD_ORDINAL = re.compile(r"-[0-9]+\Z")
# Such as job-name, statefulset.kubernetes.io/pod-name and ray.io/cluster.
_NAME_LABEL = re.compile(r"(-name|(?<!^app\.kubernetes\.io)/name|/cluster|/inferenceservice)\Z")


class Labelled(NamedTuple):
    """Something that a selector can choose: a workload's pods, or a Service."""

    owner: Map
    labels: Map


class Index:
    """The input's objects. An object without a namespace counts as being in `namespace`."""

    def __init__(self, objects: Sequence[Map], namespace: str) -> None:
        self.objects = objects
        self.namespace = namespace
        self._by_name: dict[tuple[str, str, str], Map] = {}
        for manifest in objects:
            key = self._key(manifest["kind"], manifest["metadata"]["name"], namespace_of(manifest))
            self._by_name[key] = manifest
        self._pods: dict[Label, list[Labelled]] = {}
        self._services: dict[Label, list[Labelled]] = {}
        self._workload_names: set[str] = set()
        self._claim_templates: dict[str, str] = {}
        for manifest in objects:
            name = manifest["metadata"]["name"]
            for template in map(str, find_all(manifest, "spec.volumeClaimTemplates.metadata.name")):
                self._claim_templates[f"{template}-{name}"] = template
            if manifest["kind"] == "Service":
                _add(self._services, manifest, dig(manifest, "metadata", "labels"))
            # cert-manager creates this Secret, so let a reference to it find the Certificate.
            secret = dig(manifest, "spec", "secretName")
            if manifest["kind"] == "Certificate" and secret:
                key = self._key("Secret", secret, namespace_of(manifest))
                self._by_name.setdefault(key, manifest)
            for pool in pools_of(manifest, builtin_kinds()):
                self._workload_names.add(name)
                path = steps(pool.rule.get("podMetadata"))
                _add(self._pods, manifest, dig(pool.holder, *path, "labels") if path else None)

    def find(self, kind: Any, name: Any, namespace: Any) -> Map | None:
        return self._by_name.get(self._key(kind, name, namespace))

    def pods_with(self, labels: Any) -> list[Map]:
        """List the workloads whose pods have all these labels."""
        return _having(self._pods, labels)

    def is_made_from_a_name(self, key: str, value: Any) -> bool:
        """Say whether this is a label that a controller derives from a workload's name."""
        if not isinstance(value, str) or (key, value) in self._pods or not _NAME_LABEL.search(key):
            return False
        return not self._workload_names.isdisjoint((value, _POD_ORDINAL.sub("", value)))

    def claim_template_of(self, claim_name: str) -> str:
        """Return the StatefulSet's claim template that makes this claim: `data` for data-db-0."""
        return self._claim_templates.get(_POD_ORDINAL.sub("", claim_name), "")

    def services_with(self, labels: Any) -> list[Map]:
        return _having(self._services, labels)

    def _key(self, kind: Any, name: Any, namespace: Any) -> tuple[str, str, str]:
        where = "" if is_cluster_wide(str(kind)) else str(namespace or self.namespace)
        return str(kind), str(name), where


def _add(index: dict[Label, list[Labelled]], owner: Map, labels: Any) -> None:
    if isinstance(labels, dict):
        for key, value in labels.items():
            index.setdefault((key, str(value)), []).append(Labelled(owner, labels))


def _having(index: dict[Label, list[Labelled]], labels: Any) -> list[Map]:
    """List the owners that have all these labels, each once."""
    if not labels or not isinstance(labels, dict):
        return []
    rarest = min((index.get((key, str(value)), []) for key, value in labels.items()), key=len)
    owners = {}
    for candidate in rarest:
        if all(candidate.labels.get(key) == value for key, value in labels.items()):
            owners[id(candidate.owner)] = candidate.owner
    return list(owners.values())
