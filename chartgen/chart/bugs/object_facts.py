"""Read what one object refers to, and the pod labels and ports by which others find it.

`lint` compares these facts across a release, to find mistakes such as a Service that selects no
pod, or a pod that mounts a missing ConfigMap.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from chartgen.helm.defaults import NAMESPACE
from chartgen.helm.program import Sourced
from chartgen.kube.kinds import builtin_kinds, pools_of, steps
from chartgen.kube.manifests import group_of, name_of, namespace_of
from chartgen.tree.paths import KeyPath, Map, dig, leaves, path_to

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
_SCALERS = {
    "HorizontalPodAutoscaler": "scaleTargetRef",
    "ScaledObject": "scaleTargetRef",
    "VerticalPodAutoscaler": "targetRef",
}
_SECRETS_OF_A_MONITOR = ("bearerTokenSecret", "credentials", "password", "keySecret", "secret")
CONTROLLERS = ("Deployment", "StatefulSet", "DaemonSet")
CLUSTER_KINDS = ("ClusterRole", "ClusterRoleBinding", "ClusterIssuer")
# `Facts` has no reference to these names. Each namespace has a ServiceAccount named default.
UNTRACKED_NAMES = ("", "default")
_PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
_CERTIFICATE = "cert-manager.io/inject-ca-from"
# A Service's name, and perhaps its namespace and port.
_SERVICE_URL = re.compile(
    r"://([-a-z0-9]+)(?:\.([-a-z0-9]+)\.svc[.a-z]*)?(?::(\d+))?(?![-\w.:$({])"
)


Name = tuple[str, str]  # A kind and a name.


class Selectable(NamedTuple):
    """A pod template or a Service, as a selector sees it."""

    owner: Map  # The workload, or the Service itself.
    labels: Map
    ports: set[str]  # Their names.
    namespace: str
    port_numbers: frozenset[int] = frozenset()  # Those that a pod's containers declare.


class Reference(NamedTuple):
    """A field that names another object."""

    path: KeyPath
    kind: str
    name: str
    namespace: str
    key: str = ""  # The key of a ConfigMap or a Secret.
    port: str | int | None = None  # The port of a Service.
    is_in_url: bool = False

    @property
    def is_a_use(self) -> bool:
        """Whether the object is put to use. A binding only grants something to its subjects."""
        return self.path[0] != "subjects"


class Facts(NamedTuple):
    """What the checks of a whole release need to know about one object."""

    pods: list[Selectable]
    references: list[Reference]
    wrong_probes: list[tuple[KeyPath, str]]  # Each names a port that its container lacks.
    images: list[tuple[KeyPath, str]]
    unmounted_volumes: list[tuple[KeyPath, str]]  # Only Secrets, ConfigMaps and claims.


ObjectsWithFacts = Sequence[tuple[Sourced, Facts]]


def facts_of(manifest: Map) -> Facts:
    """Read the facts of an object. In a custom resource, a field may have any type."""
    facts = Facts(pods=[], references=[], wrong_probes=[], images=[], unmounted_volumes=[])
    namespace = installed_namespace(manifest)
    for pod in pools_of(manifest, builtin_kinds()):
        spec_path = path_to(pod.spec, manifest)
        if spec_path is None or not pod.rule.get("podMetadata"):
            continue
        containers = maps_in(pod.spec.get("containers")) + maps_in(pod.spec.get("initContainers"))
        labels = dig(pod.holder, *steps(pod.rule["podMetadata"]), "labels")
        ports: set[str] = set()
        numbers: set[int] = set()
        for container in containers:
            ports |= port_names(container)
            for port in maps_in(container.get("ports")):
                if isinstance(port.get("containerPort"), int):
                    numbers.add(port["containerPort"])
        labels = labels if isinstance(labels, dict) else {}
        facts.pods.append(Selectable(manifest, labels, ports, namespace, frozenset(numbers)))
        facts.unmounted_volumes.extend(_unmounted_volumes(pod.spec, spec_path, containers))
        facts.references.extend(_references_in_pod(pod.spec, spec_path, namespace))
        facts.references.extend(_services_in_urls(pod.spec, spec_path, namespace))
        account = pod.spec.get("serviceAccountName")
        if isinstance(account, str):
            path = (*spec_path, "serviceAccountName")
            facts.references.append(Reference(path, "ServiceAccount", account, namespace))
        for number, container in enumerate(maps_in(pod.spec.get("containers"))):
            facts.wrong_probes.extend(_wrong_probes(container, (*spec_path, "containers", number)))
    for path, container in containers_in(manifest):
        facts.images.append(((*path, "image"), str(container.get("image"))))
    facts.references.extend(_references_outside_pods(manifest, namespace))
    facts.references[:] = [each for each in facts.references if each.name not in UNTRACKED_NAMES]
    return facts


def names_made_by(manifest: Map) -> list[Name]:
    """List an object's kind and name. For a Certificate, also list the Secret that it yields."""
    names = [(manifest["kind"], name_of(manifest))]
    if manifest["kind"] == "Certificate":
        names.append(("Secret", str(dig(manifest, "spec", "secretName"))))
    return names


def containers_in(manifest: Map) -> Iterator[tuple[KeyPath, Map]]:
    """List the containers and init containers of an object's pods, each with its path."""
    for pod in pools_of(manifest, builtin_kinds()):
        spec_path = path_to(pod.spec, manifest)
        if spec_path is None:
            continue
        for field in ("containers", "initContainers"):
            for number, container in enumerate(maps_in(pod.spec.get(field))):
                yield (*spec_path, field, number), container


def _unmounted_volumes(
    pod_spec: Map, spec_path: KeyPath, containers: list[Map]
) -> Iterator[tuple[KeyPath, str]]:
    mounted = set()
    for container in containers:
        uses = maps_in(container.get("volumeMounts")) + maps_in(container.get("volumeDevices"))
        mounted |= {str(each.get("name")) for each in uses}
    for number, volume in enumerate(maps_in(pod_spec.get("volumes"))):
        name = str(volume.get("name"))
        if name not in mounted and volume.keys() & {"secret", "configMap", "persistentVolumeClaim"}:
            yield (*spec_path, "volumes", number), name


def _references_in_pod(tree: Any, path: KeyPath, namespace: str) -> Iterator[Reference]:
    children = tree.items() if isinstance(tree, dict) else enumerate(tree)
    for step, value in children:
        if isinstance(value, dict | list):
            yield from _references_in_pod(value, (*path, step), namespace)
            continue
        kind = _POD_REFERENCES.get((str(path[-1]), str(step)))
        if kind and not tree.get("optional"):
            key = str(tree.get("key") or "")
            yield Reference((*path, step), kind, str(value or ""), namespace, key)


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
        for number, webhook in enumerate(maps_in(manifest.get("webhooks"))):
            if service := dig(webhook, "clientConfig", "service"):
                webhook_path = ("webhooks", number, "clientConfig", "service")
                target = {"kind": "Service", "port": 443, **service}
                yield _read_reference(target, webhook_path, namespace)
    elif kind == "APIService" and dig(spec, "service"):
        target = {"kind": "Service", "port": 443, **manifest["spec"]["service"]}
        yield _read_reference(target, ("spec", "service"), namespace)
    elif (kind, group_of(manifest)) == ("Ingress", "networking.k8s.io"):
        for number, rule in enumerate(maps_in(dig(spec, "rules"))):
            for inner, route in enumerate(maps_in(dig(rule, "http", "paths"))):
                service = dig(route, "backend", "service") or {}
                path = ("spec", "rules", number, "http", "paths", inner, "backend", "service")
                port = dig(service, "port", "number") or dig(service, "port", "name")
                yield Reference(path, "Service", service.get("name") or "", namespace, port=port)
    elif kind in ("HTTPRoute", "GRPCRoute"):
        for number, rule in enumerate(maps_in(dig(spec, "rules"))):
            for inner, backend in enumerate(maps_in(rule.get("backendRefs"))):
                backend_path = ("spec", "rules", number, "backendRefs", inner)
                yield _read_reference({"kind": "Service", **backend}, backend_path, namespace)
    elif kind == "Route" and isinstance(dig(spec, "to"), dict):
        target = {"kind": "Service", **manifest["spec"]["to"]}
        yield _read_reference(target, ("spec", "to"), namespace)
    elif kind == "StatefulSet":
        name = dig(spec, "serviceName") or ""
        yield Reference(("spec", "serviceName"), "Service", name, namespace)
    elif kind == "Certificate" and isinstance(dig(spec, "issuerRef"), dict):
        target = {"kind": "Issuer", **manifest["spec"]["issuerRef"]}
        yield _read_reference(target, ("spec", "issuerRef"), namespace)
    elif kind in ("ServiceMonitor", "PodMonitor"):
        for leaf, value in leaves(manifest):
            if leaf[-1] == "name" and leaf[-2] in _SECRETS_OF_A_MONITOR:
                yield Reference(leaf, "Secret", str(value or ""), namespace)
    elif kind in _SCALERS:
        field = _SCALERS[kind]
        target = dig(spec, field)
        if isinstance(target, dict):
            yield _read_reference({"kind": "Deployment", **target}, ("spec", field), namespace)
    elif kind.endswith("RoleBinding") and group_of(manifest) == "rbac.authorization.k8s.io":
        role = manifest.get("roleRef") or {}
        yield Reference(("roleRef",), role.get("kind") or "", role.get("name") or "", namespace)
        for number, subject in enumerate(maps_in(manifest.get("subjects"))):
            if subject.get("kind") == "ServiceAccount":
                name = subject.get("name") or ""
                its_namespace = subject.get("namespace") or namespace
                yield Reference(("subjects", number), "ServiceAccount", name, its_namespace)


def _read_reference(target: Map, path: KeyPath, namespace: str) -> Reference:
    """Read a map with a kind and a name, and perhaps a namespace and a port."""
    kind, name = str(target["kind"] or ""), str(target.get("name") or "")
    its_namespace = str(target.get("namespace") or namespace)
    return Reference(path, kind, name, its_namespace, port=target.get("port"))


def _wrong_probes(container: Map, container_path: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    """Yield the path and name of each probe's port that the container does not declare."""
    for probe in _PROBES:
        for action in ("httpGet", "tcpSocket"):
            port = dig(container, probe, action, "port")
            is_name = isinstance(port, str) and not port.isdecimal()
            if is_name and port not in port_names(container):
                yield (*container_path, probe, action, "port"), port


def installed_namespace(manifest: Map) -> str:
    """Return the namespace that an object ends up in, or "" for one of the CLUSTER_KINDS."""
    return "" if manifest["kind"] in CLUSTER_KINDS else namespace_of(manifest) or NAMESPACE


def port_names(holder: Any) -> set[str]:
    return {str(each.get("name")) for each in maps_in(dig(holder, "ports"))}


def maps_in(entries: Any) -> list[Map]:
    """List the maps in a list. Anything but a list has none."""
    return [each for each in entries if isinstance(each, dict)] if isinstance(entries, list) else []
