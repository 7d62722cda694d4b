"""Find the names, selectors and ports in a release that match none of its objects."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from chartgen.chart.bugs.history import History, numbered_targets
from chartgen.chart.bugs.object_facts import (
    CLUSTER_KINDS,
    ObjectsWithFacts,
    Reference,
    Selectable,
    installed_namespace,
    maps_in,
    port_names,
)
from chartgen.chart.bugs.symptoms import Symptom, without_indexes
from chartgen.diagnostics import diagnostic
from chartgen.kube.manifests import group_of, is_hook, name_of, object_id
from chartgen.kube.validity.metadata_rules import selects
from chartgen.tree.paths import KeyPath, Map, dig, dotted

Name = tuple[str, str]  # A kind and a name.
_MONITORS = {"ServiceMonitor": "endpoints", "PodMonitor": "podMetricsEndpoints"}
# Custom resources that create no objects. Any other kind may have an operator that creates pods,
# Services and Secrets.
_PASSIVE_KINDS = (
    "ServiceMonitor",
    "PodMonitor",
    "PrometheusRule",
    "HTTPRoute",
    "GRPCRoute",
    "Route",
    "VerticalPodAutoscaler",
    "ScaledObject",
    "VirtualService",
    "SecurityContextConstraints",
)
_LABELS_FROM_CONTROLLER = ("statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index")


class Release:
    """The objects of one render."""

    def __init__(self, with_facts: ObjectsWithFacts) -> None:
        objects = self._objects = [each for each, _ in with_facts]
        self._facts = {id(each.data): facts for each, facts in with_facts}
        self._by_name: dict[tuple[str, str, str], Map] = {}
        for _, manifest in objects:
            self._by_name[manifest["kind"], name_of(manifest), installed_namespace(manifest)] = (
                manifest
            )
        self._has_operator = any(_may_make_objects(manifest) for _, manifest in objects)
        self._has_job = any(manifest["kind"] == "Job" for _, manifest in objects)

    def repeated_objects(self) -> Iterator[Symptom]:
        """Report the last copy of each object that the release has more than once."""
        named = [each for each in self._objects if name_of(each.data) and not is_hook(each.data)]
        counts = Counter(_identity(manifest) for _, manifest in named)
        for file, manifest in reversed(named):
            if counts.pop(_identity(manifest), 0) > 1:
                finding = diagnostic("object-twice", object=object_id(manifest))
                identity = (finding.code, file, manifest["kind"])
                yield Symptom(finding, file, identity, ("metadata", "name"), name_of(manifest))

    def dangling_references(self, history: History, release: str) -> Iterator[Symptom]:
        """Report the names, selectors and ports that match nothing in the release."""
        for file, manifest in self._objects:
            facts = self._facts[id(manifest)]
            dangling: list[tuple[KeyPath, Any, str]] = []
            for path, port in facts.wrong_probes:
                dangling.append((path, port, "a port that its container lacks"))
            for reference in facts.references:
                if what := self._what_is_missing(reference, history.names, release):
                    blamed = reference.port if what.startswith("the port") else reference.name
                    dangling.append((reference.path, blamed, what))
                elif self._comes_after_hook(reference, manifest):
                    what = f"a {reference.kind} that Helm makes only after this hook"
                    dangling.append((reference.path, None, what))
                elif unused := self._account_left_unused(reference):
                    what = (
                        f"a ServiceAccount that the chart does not make, and leaves {unused} unused"
                    )
                    dangling.append((reference.path, None, what))
            dangling += self._wrong_selectors(manifest, release)
            dangling += self._ports_drifted_apart(manifest, history)
            for path, blamed, what in dangling:
                finding = diagnostic(
                    "refers-to-nothing", object=object_id(manifest), field=dotted(path), what=what
                )
                identity = (finding.code, file, manifest["kind"], without_indexes(path))
                yield Symptom(finding, file, identity, path, blamed)

    def _what_is_missing(self, wanted: Reference, ever_made: Collection[Name], release: str) -> str:
        """Describe what a reference fails to find, or return "" if it may be fine."""
        kind, name = wanted.kind, wanted.name
        namespace = "" if kind in CLUSTER_KINDS else wanted.namespace
        if wanted.is_in_url and name == release:
            return ""  # Exporters guess this as the name of the application that they watch.
        target = self._by_name.get((kind, name, namespace))
        if target is not None:
            return _missing_key_or_port(target, wanted)
        if any(key[:2] == (kind, name) for key in self._by_name):
            return f"the {kind} {name}, which the chart makes in another namespace"
        if self._has_operator or (kind == "Secret" and self._has_job):
            return ""  # The operator or the Job may create the object later.
        if wanted.is_in_url and not _is_misspelt(name, ever_made, release):
            return ""
        if (kind, name) in ever_made:
            if wanted.path[0] == "subjects":
                return ""  # A binding may name a ServiceAccount that does not exist yet.
            return f"the {kind} {name}, which the chart makes only under other values"
        is_scaled = wanted.path[-1] in ("scaleTargetRef", "targetRef") and self._pods()
        if (release in name or is_scaled) and kind != "Secret":  # A controller may make a Secret.
            return f"the {kind} {name}, which the chart does not make"
        return ""

    def _comes_after_hook(self, wanted: Reference, manifest: Map) -> bool:
        """Say whether a pod that runs before an install needs an object that is made by it."""
        target = self._by_name.get((wanted.kind, wanted.name, wanted.namespace))
        if target is None or wanted.is_in_url or not self._facts[id(manifest)].pods:
            return False
        return _runs_before_install(manifest) and not _runs_before_install(target)

    def _account_left_unused(self, wanted: Reference) -> str:
        """Name the release's only ServiceAccount, if no pod uses it and this pod names another."""
        if wanted.path[-1] != "serviceAccountName" or self._has_operator:
            return ""
        made = [name for kind, name, _ in self._by_name if kind == "ServiceAccount"]
        used = set()
        for _, manifest in self._objects:
            references = self._facts[id(manifest)].references
            used |= {each.name for each in references if each.path[-1] == "serviceAccountName"}
        return made[0] if len(made) == 1 and used == {wanted.name} != set(made) else ""

    def _wrong_selectors(self, manifest: Map, release: str) -> Iterator[tuple[KeyPath, Any, str]]:
        """Yield the path, value and description of a selector or port that matches nothing."""
        selector = _label_selector(manifest)
        if selector is None:
            return
        kind = manifest["kind"]
        if kind == "ServiceMonitor":
            noun, candidates = "Service", self._services()
        else:
            noun, candidates = "pod", self._pods()
        selected = [each for each in candidates if selects(selector, each.labels)]
        # Without the release's name in it, a selector may mean someone else's pods.
        names_release = release in str(selector)
        if not selected:
            if candidates and names_release and not self._has_operator:
                yield ("spec", "selector"), selector, f"labels that no {noun} of the release has"
            return
        is_local = kind not in _MONITORS and names_release
        if is_local and all(each.namespace != installed_namespace(manifest) for each in selected):
            yield ("spec", "selector"), selector, "pods that the chart makes in another namespace"
        if kind in _MONITORS:
            list_key, port_key = _MONITORS[kind], "port"
        else:
            list_key, port_key = "ports", "targetPort"
        for number, entry in enumerate(maps_in(manifest["spec"].get(list_key))):
            port = entry.get(port_key)
            if port and isinstance(port, str) and not any(port in each.ports for each in selected):
                path = ("spec", list_key, number, port_key)
                yield path, port, f"the port {port}, which its {noun}s lack"

    def _ports_drifted_apart(
        self, manifest: Map, history: History
    ) -> Iterator[tuple[KeyPath, Any, str]]:
        """Find a Service's target that is a port of its pods only under other values.

        A program can listen on a port that is not declared, so nothing else may have the number.
        """
        for index, port, number in numbered_targets(manifest):
            selector = _label_selector(manifest)
            declared: set[int] = set()
            for pod in self._pods():
                if selector and selects(selector, pod.labels):
                    declared |= pod.port_numbers
            if not declared or number in declared:
                continue
            has_moved = not declared.isdisjoint(history.target_ports.get(port, ()))
            if (has_moved or number in history.container_ports) and not self._mentions(number):
                what = f"the port {number}, which its pods lack"
                yield ("spec", "ports", index, "targetPort"), None, what

    def _mentions(self, number: int) -> bool:
        """Say whether a pod or a ConfigMap has a number, or a Secret with files may have it."""
        for _, manifest in self._objects:
            if manifest["kind"] == "Secret" and any("." in key for key in _keys_of(manifest)):
                return True
            configures = manifest["kind"] == "ConfigMap" or self._facts[id(manifest)].pods
            if configures and not is_hook(manifest) and str(number) in str(manifest):
                return True
        return False

    def _pods(self) -> list[Selectable]:
        pods = []
        for _, manifest in self._objects:
            if not is_hook(manifest):
                pods += self._facts[id(manifest)].pods
        return pods

    def _services(self) -> list[Selectable]:
        services = []
        for _, manifest in self._objects:
            if manifest["kind"] == "Service":
                labels = dig(manifest, "metadata", "labels") or {}
                ports = port_names(manifest.get("spec"))
                services.append(Selectable(labels, ports, installed_namespace(manifest)))
        return services


def _runs_before_install(manifest: Map) -> bool:
    return "pre-install" in str(dig(manifest, "metadata", "annotations", "helm.sh/hook"))


def _is_misspelt(host: str, ever_made: Collection[Name], release: str) -> bool:
    """Say whether a host begins as the chart's Services do, and is none of them under any values.

    Another host may be a subchart's, or a part's that is turned off and that nothing then calls.
    """
    services = [name for kind, name in ever_made if kind == "Service"]
    start = re.match(rf"{release}-\w+", host)
    return bool(
        start and host not in services and any(name.startswith(start[0]) for name in services)
    )


def _label_selector(manifest: Map) -> Map | None:
    """Return the selector of a Service, monitor or PodDisruptionBudget, if it can be checked."""
    kind, selector = manifest["kind"], dig(manifest, "spec", "selector")
    if kind == "Service" and selector:
        labels = {k: v for k, v in selector.items() if k not in _LABELS_FROM_CONTROLLER}
        return {"matchLabels": labels}
    if kind in (*_MONITORS, "PodDisruptionBudget") and _has_only_match_labels(selector):
        return dict(selector)
    return None


def _identity(manifest: Map) -> tuple[str, str, str]:
    return group_of(manifest), object_id(manifest), installed_namespace(manifest)


def _keys_of(config_map_or_secret: Map) -> set[str]:
    keys: set[str] = set()
    for field in ("data", "stringData", "binaryData"):
        keys.update(map(str, config_map_or_secret.get(field) or ()))
    return keys


def _missing_key_or_port(target: Map, wanted: Reference) -> str:
    keys = _keys_of(target)
    if wanted.key and keys and wanted.key not in keys:
        return f"the key {wanted.key}, which {object_id(target)} lacks"
    ports = maps_in(dig(target, "spec", "ports"))
    has_port = any(wanted.port in (port.get("name"), port.get("port")) for port in ports)
    if wanted.port and ports and not has_port:
        return f"the port {wanted.port}, which {object_id(target)} lacks"
    return ""


def _may_make_objects(manifest: Map) -> bool:
    group = group_of(manifest)
    is_custom = "." in group and not group.endswith(".k8s.io")
    return is_custom and manifest["kind"] not in _PASSIVE_KINDS


def _has_only_match_labels(selector: Any) -> bool:
    expressions = dig(selector, "matchExpressions")
    return isinstance(dig(selector, "matchLabels"), dict) and not expressions
