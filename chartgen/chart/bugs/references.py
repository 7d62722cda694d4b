"""Find the names, selectors and ports by which one object of a release points at nothing."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from chartgen.chart.bugs.symptoms import Symptom, without_numbers
from chartgen.diagnostics import diagnostic
from chartgen.helm.defaults import NAMESPACE
from chartgen.helm.program import Sourced
from chartgen.kube.kinds import builtin_kinds, pools_of, steps
from chartgen.kube.manifests import group_of, is_hook, name_of, namespace_of, object_id
from chartgen.kube.validity.metadata_rules import selects
from chartgen.tree.paths import KeyPath, Map, dig, dotted, path_to

Name = tuple[str, str]  # A kind and a name.
# Where a pod names another object: the last steps of the path, and the object's kind.
_IN_A_POD = {
    ("configMap", "name"): "ConfigMap",
    ("configMapRef", "name"): "ConfigMap",
    ("configMapKeyRef", "name"): "ConfigMap",
    ("secret", "secretName"): "Secret",
    ("secret", "name"): "Secret",
    ("secretRef", "name"): "Secret",
    ("secretKeyRef", "name"): "Secret",
    ("persistentVolumeClaim", "claimName"): "PersistentVolumeClaim",
}
_MONITORS = {"ServiceMonitor": "endpoints", "PodMonitor": "podMetricsEndpoints"}
_SCALERS = {
    "HorizontalPodAutoscaler": "scaleTargetRef",
    "ScaledObject": "scaleTargetRef",
    "VerticalPodAutoscaler": "targetRef",
}
# Any other custom resource may have an operator that makes pods, Services and Secrets.
_MAKE_NOTHING = (
    *("ServiceMonitor", "PodMonitor", "PrometheusRule", "HTTPRoute", "GRPCRoute", "Route"),
    *("VerticalPodAutoscaler", "ScaledObject", "VirtualService", "SecurityContextConstraints"),
)
_ADDED_TO_PODS = ("statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index")
_GLOBAL_KINDS = ("ClusterRole", "ClusterRoleBinding")
_PROBES = ("livenessProbe", "readinessProbe", "startupProbe")


class Pods(NamedTuple):
    labels: Map
    ports: set[str]
    namespace: str


class Reference(NamedTuple):
    path: KeyPath
    kind: str
    name: str
    namespace: str
    key: str = ""  # The key of a ConfigMap or a Secret.
    port: str | int | None = None  # The port of a Service.


class Facts(NamedTuple):
    """What one object offers to the others, and what it names of them."""

    pods: list[Pods]
    references: list[Reference]
    wrong_probes: list[tuple[KeyPath, str]]


class Release:
    """The objects of one render. `facts` keeps those of each object, by its id, for the next."""

    def __init__(self, objects: Sequence[Sourced], facts: dict[int, Facts]) -> None:
        self._objects, self._facts = objects, facts
        for _, manifest in objects:
            if id(manifest) not in facts:
                facts[id(manifest)] = _facts_of(manifest)
        self._by_name = {(m["kind"], name_of(m), _namespace(m)): m for _, m in objects}
        self._has_operator = any(_may_make_objects(manifest) for _, manifest in objects)
        self._has_job = any(manifest["kind"] == "Job" for _, manifest in objects)

    def repeated_objects(self) -> Iterator[Symptom]:
        named = [each for each in self._objects if name_of(each.data) and not is_hook(each.data)]
        times = Counter((group_of(m), object_id(m), _namespace(m)) for _, m in named)
        for file, manifest in reversed(named):
            if times.pop((group_of(manifest), object_id(manifest), _namespace(manifest)), 0) > 1:
                said = diagnostic("object-twice", object=object_id(manifest))
                identity = (said.code, file, manifest["kind"])
                yield Symptom(said, file, identity, ("metadata", "name"), name_of(manifest))

    def dangling(self, ever_made: Collection[Name], release: str) -> Iterator[Symptom]:
        """`ever_made` has what the chart makes under any values."""
        for file, manifest in self._objects:
            facts = self._facts[id(manifest)]
            found = [
                (path, name, "a port that its container lacks") for path, name in facts.wrong_probes
            ]
            for each in facts.references:
                if what := self._what_is_missing(each, ever_made, release):
                    found.append((each.path, each.name, what))
            found += self._wrong_selectors(manifest, release)
            for path, blamed, what in found:
                said = diagnostic(
                    "refers-to-nothing", object=object_id(manifest), field=dotted(path), what=what
                )
                identity = (said.code, file, manifest["kind"], without_numbers(path))
                yield Symptom(said, file, identity, path, blamed)

    def _what_is_missing(self, wanted: Reference, ever_made: Collection[Name], release: str) -> str:
        kind, name = wanted.kind, wanted.name
        target = self._by_name.get((kind, name, "" if kind in _GLOBAL_KINDS else wanted.namespace))
        if target is not None:
            return _what_it_lacks(target, wanted)
        if any(key[:2] == (kind, name) for key in self._by_name):
            return f"the {kind} {name}, which the chart makes in another namespace"
        if self._has_operator or (kind == "Secret" and self._has_job):  # Those may make it.
            return ""
        if (kind, name) in ever_made:
            is_harmless = wanted.path[0] == "subjects"  # A binding may wait for its account.
            what = f"the {kind} {name}, which the chart makes only under other values"
            return "" if is_harmless else what
        # A controller of the cluster often makes a Secret.
        is_the_charts = release in name and kind != "Secret"
        return f"the {kind} {name}, which the chart does not make" if is_the_charts else ""

    def _wrong_selectors(self, manifest: Map, release: str) -> Iterator[tuple[KeyPath, Any, str]]:
        kind, selector = manifest["kind"], dig(manifest, "spec", "selector")
        if kind == "Service" and selector:
            own = {key: value for key, value in selector.items() if key not in _ADDED_TO_PODS}
            selector = {"matchLabels": own}
        elif not (kind in (*_MONITORS, "PodDisruptionBudget") and _is_selector(selector)):
            return
        of_services = kind == "ServiceMonitor"
        candidates = self._services() if of_services else self._pods()
        chosen = [each for each in candidates if selects(selector, each.labels)]
        if not chosen:
            # Without the release's name in it, a selector may mean someone else's pods.
            if candidates and release in str(selector) and not self._has_operator:
                things = "Service" if of_services else "pod"
                yield ("spec", "selector"), selector, f"labels that no {things} of the release has"
            return
        is_local = kind not in _MONITORS and release in str(selector)
        if is_local and all(each.namespace != _namespace(manifest) for each in chosen):
            yield ("spec", "selector"), selector, "pods that the chart makes in another namespace"
        key, port_key = (_MONITORS[kind], "port") if kind in _MONITORS else ("ports", "targetPort")
        for number, entry in enumerate(_maps(manifest["spec"].get(key))):
            name = entry.get(port_key)
            if name and isinstance(name, str) and not any(name in each.ports for each in chosen):
                things = "Services" if of_services else "pods"
                yield (
                    ("spec", key, number, port_key),
                    name,
                    f"the port {name}, which its {things} lack",
                )

    def _pods(self) -> list[Pods]:
        return [
            pods for _, m in self._objects if not is_hook(m) for pods in self._facts[id(m)].pods
        ]

    def _services(self) -> list[Pods]:
        return [
            Pods(dig(m, "metadata", "labels") or {}, _port_names(m.get("spec")), _namespace(m))
            for _, m in self._objects
            if m["kind"] == "Service"
        ]


def _what_it_lacks(target: Map, wanted: Reference) -> str:
    keys = {key for part in ("data", "stringData", "binaryData") for key in target.get(part) or ()}
    if wanted.key and keys and wanted.key not in keys:
        return f"the key {wanted.key}, which {object_id(target)} lacks"
    ports = _maps(dig(target, "spec", "ports"))
    if (
        wanted.port
        and ports
        and all(wanted.port not in (e.get("name"), e.get("port")) for e in ports)
    ):
        return f"the port {wanted.port}, which {object_id(target)} lacks"
    return ""


def _facts_of(manifest: Map) -> Facts:
    facts, namespace = Facts([], [], []), _namespace(manifest)
    for pool in pools_of(manifest, builtin_kinds()):
        start = path_to(pool.spec, manifest)
        if start is None or not pool.rule.get("podMetadata"):
            continue
        containers = _maps(pool.spec.get("containers")) + _maps(pool.spec.get("initContainers"))
        labels = dig(pool.holder, *steps(pool.rule["podMetadata"]), "labels")
        ports = {name for each in containers for name in _port_names(each)}
        facts.pods.append(Pods(labels if isinstance(labels, dict) else {}, ports, namespace))
        facts.references.extend(_in_pod(pool.spec, start, namespace))
        if isinstance(account := pool.spec.get("serviceAccountName"), str):
            path = (*start, "serviceAccountName")
            facts.references.append(Reference(path, "ServiceAccount", account, namespace))
        for number, container in enumerate(_maps(pool.spec.get("containers"))):
            facts.wrong_probes.extend(_wrong_probes(container, (*start, "containers", number)))
    facts.references.extend(_beside_pods(manifest, namespace))
    facts.references[:] = [each for each in facts.references if each.name not in ("", "default")]
    return facts


def _in_pod(tree: Any, path: KeyPath, namespace: str) -> Iterator[Reference]:
    for step, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        if isinstance(value, dict | list):
            yield from _in_pod(value, (*path, step), namespace)
        elif (kind := _IN_A_POD.get((str(path[-1]), str(step)))) and not tree.get("optional"):
            yield Reference((*path, step), kind, str(value or ""), namespace, tree.get("key") or "")


def _beside_pods(manifest: Map, namespace: str) -> Iterator[Reference]:
    kind, spec = manifest["kind"], manifest.get("spec")
    if (kind, group_of(manifest)) == ("Ingress", "networking.k8s.io"):
        for number, rule in enumerate(_maps(dig(spec, "rules"))):
            for inner, route in enumerate(_maps(dig(rule, "http", "paths"))):
                service = dig(route, "backend", "service") or {}
                path = ("spec", "rules", number, "http", "paths", inner, "backend", "service")
                port = dig(service, "port", "number") or dig(service, "port", "name")
                yield Reference(path, "Service", service.get("name") or "", namespace, port=port)
    elif kind in ("HTTPRoute", "GRPCRoute"):
        for number, rule in enumerate(_maps(dig(spec, "rules"))):
            for inner, backend in enumerate(_maps(rule.get("backendRefs"))):
                place = ("spec", "rules", number, "backendRefs", inner)
                yield _named_by({"kind": "Service", **backend}, place, namespace)
    elif kind in _SCALERS and isinstance(target := dig(spec, _SCALERS[kind]), dict):
        yield _named_by({"kind": "Deployment", **target}, ("spec", _SCALERS[kind]), namespace)
    elif kind.endswith("RoleBinding") and group_of(manifest) == "rbac.authorization.k8s.io":
        role = manifest.get("roleRef") or {}
        yield Reference(("roleRef",), role.get("kind") or "", role.get("name") or "", namespace)
        for number, each in enumerate(_maps(manifest.get("subjects"))):
            if each.get("kind") == "ServiceAccount":
                own = each.get("namespace") or namespace
                yield Reference(("subjects", number), each["kind"], each.get("name") or "", own)


def _named_by(target: Map, path: KeyPath, namespace: str) -> Reference:
    """Read a map with a kind and a name, and perhaps a namespace and a port."""
    kind, name = str(target["kind"] or ""), str(target.get("name") or "")
    return Reference(
        path, kind, name, target.get("namespace") or namespace, port=target.get("port")
    )


def _wrong_probes(container: Map, start: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    for probe in _PROBES:
        for action in ("httpGet", "tcpSocket"):
            port = dig(container, probe, action, "port")
            if (
                isinstance(port, str)
                and not port.isdecimal()
                and port not in _port_names(container)
            ):
                yield (*start, probe, action, "port"), port


def _may_make_objects(manifest: Map) -> bool:
    group = group_of(manifest)
    is_custom = "." in group and not group.endswith(".k8s.io")
    return is_custom and manifest["kind"] not in _MAKE_NOTHING


def _is_selector(selector: Any) -> bool:
    expressions = dig(selector, "matchExpressions")
    return isinstance(dig(selector, "matchLabels"), dict) and not expressions


def _namespace(manifest: Map) -> str:
    return "" if manifest["kind"] in _GLOBAL_KINDS else namespace_of(manifest) or NAMESPACE


def _port_names(holder: Any) -> set[str]:
    return {str(each.get("name")) for each in _maps(dig(holder, "ports"))}


def _maps(entries: Any) -> list[Map]:
    return [each for each in entries if isinstance(each, dict)] if isinstance(entries, list) else []
