"""Index the other objects of the input, so that `chartgen lint` can check a pod against them.

For example, a pod's DRA claim must fit the ResourceClaimTemplate that it names.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import load_map
from chartgen.gpu.lift.claims import ClaimSources
from chartgen.kube.manifests import name_of, namespace_of
from chartgen.tree.paths import Map

KINDS = (
    "ResourceClaim",
    "ResourceClaimTemplate",
    "RuntimeClass",
    "StorageClass",
    "Service",
    "Namespace",
    "ConfigMap",
)
IsNowhere = Callable[[str], bool]  # Whether no claim and no template has this name.


class Surroundings:
    """The claims, classes, Services, Namespaces and ConfigMaps that a rule may consult.

    `is_nowhere` says whether a claim or template name certainly does not exist. By default it says
    no, since the cluster may have objects that the input lacks.
    """

    def __init__(self, objects: Sequence[Map], is_nowhere: IsNowhere | None = None) -> None:
        self._objects = [manifest for manifest in objects if manifest.get("kind") in KINDS]
        self.is_nowhere = is_nowhere or (lambda name: False)
        self.claims = ClaimSources(self._objects)
        self.runtime_classes = set(map(name_of, self._of_kind("RuntimeClass")))
        self.storage_classes = set(map(name_of, self._of_kind("StorageClass")))

    @cached_property
    def services(self) -> set[tuple[str, str]]:
        """The name and the namespace of each Service."""
        return {(name_of(service), namespace_of(service)) for service in self._of_kind("Service")}

    @cached_property
    def namespace_labels(self) -> dict[str, Map]:
        namespaces = self._of_kind("Namespace")
        return {
            name_of(namespace): namespace["metadata"].get("labels") or {}
            for namespace in namespaces
        }

    @cached_property
    def sharing_configs(self) -> list[tuple[str, Map]]:
        """(ConfigMap key, `sharing` section) for each device plugin configuration."""
        configs = []
        for config_map in self._of_kind("ConfigMap"):
            data = config_map.get("data")
            if not isinstance(data, dict):
                continue
            for key, text in data.items():
                config = _plugin_config(text)
                if config.get("version") == "v1" and isinstance(config.get("sharing"), dict):
                    configs.append((key, config["sharing"]))
        return configs

    def _of_kind(self, kind: str) -> list[Map]:
        return [
            manifest
            for manifest in self._objects
            if manifest["kind"] == kind and manifest.get("metadata")
        ]


def _plugin_config(text: Any) -> Map:
    if not isinstance(text, str) or "sharing" not in text:
        return {}
    try:
        return load_map(text, "", allow_repeats=True)
    except ChartgenError:
        return {}  # A ConfigMap may hold any text.
