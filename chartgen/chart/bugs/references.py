"""Find the names, selectors and ports in a release that match none of its objects."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from chartgen.chart.bugs.symptoms import Symptom, without_indexes
from chartgen.diagnostics import diagnostic
from chartgen.helm.defaults import NAMESPACE
from chartgen.helm.program import Sourced
from chartgen.kube.kinds import builtin_kinds, pools_of, steps
from chartgen.kube.manifests import group_of, is_hook, name_of, namespace_of, object_id
from chartgen.kube.validity.metadata_rules import selects
from chartgen.tree.paths import KeyPath, Map, dig, dotted, leaves, path_to

Name = tuple[str, str]  # A kind and a name.
# Maps the last two keys of a pod's field to the kind of object that the field names.
_POD_REFERENCES = {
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
_CLUSTER_KINDS = ("ClusterRole", "ClusterRoleBinding")
_PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
_CERTIFICATE = "cert-manager.io/inject-ca-from"
# A Service's name, and perhaps its namespace and port.
_SERVICE_URL = re.compile(
    r"://([-a-z0-9]+)(?:\.([-a-z0-9]+)\.svc[.a-z]*)?(?::(\d+))?(?![-\w.:$({])"
)


class Selectable(NamedTuple):
    """A pod template or a Service, as a selector sees it."""

    labels: Map
    ports: set[str]
    namespace: str


class Reference(NamedTuple):
    """A field that names another object."""

    path: KeyPath
    kind: str
    name: str
    namespace: str
    key: str = ""  # The key of a ConfigMap or a Secret.
    port: str | int | None = None  # The port of a Service.
    is_in_url: bool = False


class Facts(NamedTuple):
    """One object's pod templates, its references, and its probes that name an unknown port."""

    pods: list[Selectable]
    references: list[Reference]
    wrong_probes: list[tuple[KeyPath, str]]


class Release:
    """The objects of one render. `facts` caches each object's Facts by its id, across renders."""

    def __init__(self, objects: Sequence[Sourced], facts: dict[int, Facts]) -> None:
        self._objects, self._facts = objects, facts
        self._by_name: dict[tuple[str, str, str], Map] = {}
        for _, manifest in objects:
            if id(manifest) not in facts:
                facts[id(manifest)] = _facts_of(manifest)
            self._by_name[manifest["kind"], name_of(manifest), _namespace(manifest)] = manifest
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

    def dangling_references(self, ever_made: Collection[Name], release: str) -> Iterator[Symptom]:
        """Report the names, selectors and ports that match nothing in the release.

        `ever_made` has the objects that the chart made in any render, whatever the values.
        """
        for file, manifest in self._objects:
            facts = self._facts[id(manifest)]
            dangling: list[tuple[KeyPath, Any, str]] = []
            for path, port in facts.wrong_probes:
                dangling.append((path, port, "a port that its container lacks"))
            for reference in facts.references:
                if what := self._what_is_missing(reference, ever_made, release):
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
            for path, blamed, what in dangling:
                finding = diagnostic(
                    "refers-to-nothing", object=object_id(manifest), field=dotted(path), what=what
                )
                identity = (finding.code, file, manifest["kind"], without_indexes(path))
                yield Symptom(finding, file, identity, path, blamed)

    def _what_is_missing(self, wanted: Reference, ever_made: Collection[Name], release: str) -> str:
        """Describe what a reference fails to find, or return "" if it may be fine."""
        kind, name = wanted.kind, wanted.name
        namespace = "" if kind in _CLUSTER_KINDS else wanted.namespace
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
        if release in name and kind != "Secret":  # A controller often makes a Secret.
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
        if is_local and all(each.namespace != _namespace(manifest) for each in selected):
            yield ("spec", "selector"), selector, "pods that the chart makes in another namespace"
        if kind in _MONITORS:
            list_key, port_key = _MONITORS[kind], "port"
        else:
            list_key, port_key = "ports", "targetPort"
        for number, entry in enumerate(_maps(manifest["spec"].get(list_key))):
            port = entry.get(port_key)
            if port and isinstance(port, str) and not any(port in each.ports for each in selected):
                path = ("spec", list_key, number, port_key)
                yield path, port, f"the port {port}, which its {noun}s lack"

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
                ports = _port_names(manifest.get("spec"))
                services.append(Selectable(labels, ports, _namespace(manifest)))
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
    return group_of(manifest), object_id(manifest), _namespace(manifest)


def _missing_key_or_port(target: Map, wanted: Reference) -> str:
    keys: set[str] = set()
    for field in ("data", "stringData", "binaryData"):
        keys.update(target.get(field) or ())
    if wanted.key and keys and wanted.key not in keys:
        return f"the key {wanted.key}, which {object_id(target)} lacks"
    ports = _maps(dig(target, "spec", "ports"))
    has_port = any(wanted.port in (port.get("name"), port.get("port")) for port in ports)
    if wanted.port and ports and not has_port:
        return f"the port {wanted.port}, which {object_id(target)} lacks"
    return ""


def _facts_of(manifest: Map) -> Facts:
    facts, namespace = Facts([], [], []), _namespace(manifest)
    for pod in pools_of(manifest, builtin_kinds()):
        spec_path = path_to(pod.spec, manifest)
        if spec_path is None or not pod.rule.get("podMetadata"):
            continue
        containers = _maps(pod.spec.get("containers")) + _maps(pod.spec.get("initContainers"))
        labels = dig(pod.holder, *steps(pod.rule["podMetadata"]), "labels")
        ports: set[str] = set()
        for container in containers:
            ports |= _port_names(container)
        facts.pods.append(Selectable(labels if isinstance(labels, dict) else {}, ports, namespace))
        facts.references.extend(_references_in_pod(pod.spec, spec_path, namespace))
        facts.references.extend(_services_in_urls(pod.spec, spec_path, namespace))
        account = pod.spec.get("serviceAccountName")
        if isinstance(account, str):
            path = (*spec_path, "serviceAccountName")
            facts.references.append(Reference(path, "ServiceAccount", account, namespace))
        for number, container in enumerate(_maps(pod.spec.get("containers"))):
            facts.wrong_probes.extend(_wrong_probes(container, (*spec_path, "containers", number)))
    facts.references.extend(_references_outside_pods(manifest, namespace))
    facts.references[:] = [each for each in facts.references if each.name not in ("", "default")]
    return facts


def _references_in_pod(tree: Any, path: KeyPath, namespace: str) -> Iterator[Reference]:
    children = tree.items() if isinstance(tree, dict) else enumerate(tree)
    for step, value in children:
        if isinstance(value, dict | list):
            yield from _references_in_pod(value, (*path, step), namespace)
            continue
        kind = _POD_REFERENCES.get((str(path[-1]), str(step)))
        if kind and not tree.get("optional"):
            yield Reference((*path, step), kind, str(value or ""), namespace, tree.get("key") or "")


def _services_in_urls(pod_spec: Map, spec_path: KeyPath, namespace: str) -> Iterator[Reference]:
    for path, value in leaves(pod_spec, spec_path):
        if isinstance(value, str) and "://" in value:
            for host, its_namespace, port in _SERVICE_URL.findall(value):
                service = Reference(path, "Service", host, its_namespace or namespace)
                yield service._replace(port=int(port or 0), is_in_url=True)


def _references_outside_pods(manifest: Map, namespace: str) -> Iterator[Reference]:
    kind, spec = manifest["kind"], manifest.get("spec")
    annotations = dig(manifest, "metadata", "annotations") or {}
    if _CERTIFICATE in annotations:
        its_namespace, _, name = str(annotations[_CERTIFICATE]).partition("/")
        yield Reference(
            ("metadata", "annotations", _CERTIFICATE), "Certificate", name, its_namespace
        )
    if kind.endswith("WebhookConfiguration"):
        for number, webhook in enumerate(_maps(manifest.get("webhooks"))):
            if service := dig(webhook, "clientConfig", "service"):
                webhook_path = ("webhooks", number, "clientConfig", "service")
                target = {"kind": "Service", "port": 443, **service}
                yield _read_reference(target, webhook_path, namespace)
    elif (kind, group_of(manifest)) == ("Ingress", "networking.k8s.io"):
        for number, rule in enumerate(_maps(dig(spec, "rules"))):
            for inner, route in enumerate(_maps(dig(rule, "http", "paths"))):
                service = dig(route, "backend", "service") or {}
                path = ("spec", "rules", number, "http", "paths", inner, "backend", "service")
                port = dig(service, "port", "number") or dig(service, "port", "name")
                yield Reference(path, "Service", service.get("name") or "", namespace, port=port)
    elif kind in ("HTTPRoute", "GRPCRoute"):
        for number, rule in enumerate(_maps(dig(spec, "rules"))):
            for inner, backend in enumerate(_maps(rule.get("backendRefs"))):
                backend_path = ("spec", "rules", number, "backendRefs", inner)
                yield _read_reference({"kind": "Service", **backend}, backend_path, namespace)
    elif kind in _SCALERS:
        field = _SCALERS[kind]
        target = dig(spec, field)
        if isinstance(target, dict):
            yield _read_reference({"kind": "Deployment", **target}, ("spec", field), namespace)
    elif kind.endswith("RoleBinding") and group_of(manifest) == "rbac.authorization.k8s.io":
        role = manifest.get("roleRef") or {}
        yield Reference(("roleRef",), role.get("kind") or "", role.get("name") or "", namespace)
        for number, subject in enumerate(_maps(manifest.get("subjects"))):
            if subject.get("kind") == "ServiceAccount":
                name = subject.get("name") or ""
                its_namespace = subject.get("namespace") or namespace
                yield Reference(("subjects", number), "ServiceAccount", name, its_namespace)


def _read_reference(target: Map, path: KeyPath, namespace: str) -> Reference:
    """Read a map with a kind and a name, and perhaps a namespace and a port."""
    kind, name = str(target["kind"] or ""), str(target.get("name") or "")
    return Reference(
        path, kind, name, target.get("namespace") or namespace, port=target.get("port")
    )


def _wrong_probes(container: Map, container_path: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    """Yield the path and name of each probe's port that the container does not declare."""
    for probe in _PROBES:
        for action in ("httpGet", "tcpSocket"):
            port = dig(container, probe, action, "port")
            is_name = isinstance(port, str) and not port.isdecimal()
            if is_name and port not in _port_names(container):
                yield (*container_path, probe, action, "port"), port


def _may_make_objects(manifest: Map) -> bool:
    group = group_of(manifest)
    is_custom = "." in group and not group.endswith(".k8s.io")
    return is_custom and manifest["kind"] not in _PASSIVE_KINDS


def _has_only_match_labels(selector: Any) -> bool:
    expressions = dig(selector, "matchExpressions")
    return isinstance(dig(selector, "matchLabels"), dict) and not expressions


def _namespace(manifest: Map) -> str:
    return "" if manifest["kind"] in _CLUSTER_KINDS else namespace_of(manifest) or NAMESPACE


def _port_names(holder: Any) -> set[str]:
    return {str(each.get("name")) for each in _maps(dig(holder, "ports"))}


def _maps(entries: Any) -> list[Map]:
    return [each for each in entries if isinstance(each, dict)] if isinstance(entries, list) else []
