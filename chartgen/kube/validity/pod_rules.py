"""The API server's rules that tie the fields of a pod together, which server_check.py applies."""

from chartgen.kube.quantities import parse_quantity
from chartgen.kube.validity import formats
from chartgen.kube.validity.metadata_rules import (
    label_problems,
    metadata_problems,
    requirement_problems,
)
from chartgen.kube.validity.problems import (
    Problem,
    Problems,
    Rule,
    conflict,
    duplicates,
    entries,
    missing,
    one_of,
    requires,
)
from chartgen.tree.paths import KeyPath, Map, dig

_PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
_STANDARD_RESOURCES = ("cpu", "memory", "ephemeral-storage")
_VALUE_SOURCES = ("fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef")


def mount_problems(pod: Map, claim_templates: list[str]) -> Problems:
    """Report each mount without a volume. A StatefulSet's claim templates are volumes too."""
    volumes = {volume.get("name") for _, volume in entries(pod, "volumes")}
    volumes.update(claim_templates)
    for container_path, container in _containers(pod):
        for path, mount in entries(container, "volumeMounts"):
            if mount.get("name") and mount["name"] not in volumes:
                yield Problem(
                    (*container_path, *path, "name"), "names a volume that the pod does not have"
                )


def _containers(pod: Map) -> list[tuple[KeyPath, Map]]:
    return [*entries(pod, "containers"), *entries(pod, "initContainers")]


def _pod(pod: Map) -> Problems:
    yield from duplicates(_containers(pod), "name")
    yield from duplicates(entries(pod, "volumes"), "name")
    yield from label_problems(pod.get("nodeSelector"), ("nodeSelector",))
    if pod.get("dnsPolicy") == "None" and not dig(pod, "dnsConfig", "nameservers"):
        yield missing("dnsConfig", "nameservers", when="with the dnsPolicy None")
    if pod.get("shareProcessNamespace") and pod.get("hostPID"):
        yield conflict(("shareProcessNamespace",), "hostPID")
    for path, container in entries(pod, "initContainers"):
        if container.get("restartPolicy") == "Always":
            continue
        for key in (*_PROBES, "lifecycle"):
            if container.get(key) is not None:
                yield Problem((*path, key), "needs restartPolicy: Always in an init container")
    yield from _claim_problems(pod)
    yield from _host_port_problems(pod)


def _claim_problems(pod: Map) -> Problems:
    claims = {claim.get("name") for _, claim in entries(pod, "resourceClaims")}
    for container_path, container in _containers(pod):
        for path, claim in entries(container.get("resources") or {}, "claims"):
            if claim.get("name") not in claims:
                yield Problem(
                    (*container_path, "resources", *path),
                    "names a claim that is not in the pod's resourceClaims",
                )


def _host_port_problems(pod: Map) -> Problems:
    taken = set()
    for container_path, container in entries(pod, "containers"):
        for path, port in entries(container, "ports"):
            number, where = port.get("hostPort"), (*container_path, *path, "hostPort")
            key = (number, port.get("protocol") or "TCP", port.get("hostIP") or "")
            if number and key in taken:
                yield Problem(where, "is the same as in an earlier entry")
            elif number and pod.get("hostNetwork") and number != port.get("containerPort"):
                yield Problem(where, "must equal containerPort with hostNetwork")
            taken.add(key)


def _container(container: Map) -> Problems:
    if not container.get("image"):
        yield missing("image")
    policy = container.get("restartPolicy")
    if policy and (complaint := formats.among("Always", "Never", "OnFailure")(policy)):
        # 1.34 has the feature gate ContainerRestartRules off, and drops the field unchecked.
        advice = "Correct the field. Kubernetes 1.34 silently drops it, and 1.35 refuses it."
        yield Problem(("restartPolicy",), complaint, advice=advice)
    yield from duplicates(entries(container, "ports"), "name")
    yield from duplicates(entries(container, "volumeMounts"), "mountPath")
    for key in ("livenessProbe", "startupProbe"):
        if (dig(container, key, "successThreshold") or 1) > 1:
            yield Problem((key, "successThreshold"), "must be 1")
    for path, mount in entries(container, "volumeMounts"):
        if mount.get("subPath") and mount.get("subPathExpr"):
            yield conflict((*path, "subPathExpr"), "subPath")
        is_privileged = dig(container, "securityContext", "privileged")
        if mount.get("mountPropagation") == "Bidirectional" and not is_privileged:
            yield Problem((*path, "mountPropagation"), "needs a privileged container")


def _resources(resources: Map) -> Problems:
    limits = resources.get("limits") or {}
    requests = resources.get("requests") or {}
    for side, amounts in (("limits", limits), ("requests", requests)):
        for name, amount in amounts.items():
            number = parse_quantity(amount)
            is_standard = name in _STANDARD_RESOURCES or name.startswith("hugepages-")
            if "/" not in name and not is_standard:
                yield Problem((side, name), "is not a resource that a container can request")
            elif _is_extended(name) and number is not None and number.denominator != 1:
                yield Problem((side, name), "must be a whole number")
    for name, amount in requests.items():
        request, limit = parse_quantity(amount or 0), parse_quantity(limits.get(name) or 0)
        if name not in limits and _is_extended(name):
            yield missing("limits", name, when="when the resource is requested")
        elif name in limits and request is not None and limit is not None:
            if request > limit:
                yield Problem(("requests", name), "must not be more than its limit")
            elif request != limit and _is_extended(name):
                yield Problem(("requests", name), "must equal its limit")


def _is_extended(resource: str) -> bool:
    return "/" in resource and "kubernetes.io/" not in resource


def _variable(variable: Map) -> Problems:
    if variable.get("valueFrom") is not None and variable.get("value"):
        yield conflict(("valueFrom",), "value")


def _security_context(context: Map) -> Problems:
    if context.get("privileged") and context.get("allowPrivilegeEscalation") is False:
        yield Problem(
            ("privileged",),
            "cannot be true while allowPrivilegeEscalation is false",
            rivals=("allowPrivilegeEscalation",),
        )


def _toleration(toleration: Map) -> Problems:
    operator = toleration.get("operator") or "Equal"
    if complaint := formats.among("Equal", "Exists", "Gt", "Lt")(operator):
        yield Problem(("operator",), complaint)
    elif operator != "Exists" and not toleration.get("key"):
        yield missing("key", when="unless the operator is Exists")
    elif operator == "Exists" and toleration.get("value"):
        yield Problem(("value",), "must be empty with the operator Exists")
    elif complaint := formats.label_value(toleration.get("value") or ""):
        yield Problem(("value",), complaint)
    if toleration.get("tolerationSeconds") is not None and toleration.get("effect") != "NoExecute":
        yield Problem(("effect",), "must be NoExecute when tolerationSeconds is set")


def _volume(volume: Map) -> Problems:
    return one_of(volume, [key for key in volume if key != "name"], is_required=False)


RULES: dict[str, Rule] = {
    "core.PodTemplateSpec": metadata_problems,
    "core.PodSpec": _pod,
    "core.Container": _container,
    "core.ResourceRequirements": _resources,
    "core.EnvVar": _variable,
    "core.EnvVarSource": lambda source: one_of(source, _VALUE_SOURCES),
    "core.EnvFromSource": lambda source: one_of(source, ("configMapRef", "secretRef")),
    "core.Probe": lambda probe: one_of(probe, ("exec", "httpGet", "tcpSocket", "grpc")),
    "core.LifecycleHandler": lambda hook: one_of(hook, ("exec", "httpGet", "tcpSocket", "sleep")),
    "core.ExecAction": requires("command"),
    "core.SecurityContext": _security_context,
    "core.Toleration": _toleration,
    "core.NodeSelectorRequirement": requirement_problems,
    "core.Volume": _volume,
    "core.SecretVolumeSource": requires("secretName"),
    "core.PodDNSConfigOption": requires("name"),
    "core.ConfigMapVolumeSource": requires("name"),
    "core.ConfigMapEnvSource": requires("name"),
    "core.SecretEnvSource": requires("name"),
    "core.ConfigMapKeySelector": requires("name"),
    "core.SecretKeySelector": requires("name"),
    "core.ConfigMapProjection": requires("name"),
    "core.SecretProjection": requires("name"),
}
