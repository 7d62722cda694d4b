"""The API server's rules for Services, Ingresses and NetworkPolicies.

server_check.py applies `RULES` to each value of those types.
"""

from chartgen.kube.validity import formats
from chartgen.kube.validity.metadata_rules import label_problems
from chartgen.kube.validity.problems import (
    Problem,
    Problems,
    Rule,
    duplicates,
    entries,
    missing,
    one_of,
)
from chartgen.tree.paths import Map

_LOAD_BALANCER_FIELDS = ("loadBalancerSourceRanges", "loadBalancerClass")


def _service(spec: Map) -> Problems:
    service_type, address = spec.get("type") or "ClusterIP", spec.get("clusterIP")
    yield from label_problems(spec.get("selector"), ("selector",))
    yield from _port_problems(spec, service_type)
    if service_type == "ExternalName" and not spec.get("externalName"):
        yield missing("externalName", when="with the type ExternalName")
    if address == "None" and service_type in ("NodePort", "LoadBalancer"):
        yield Problem(("clusterIP",), f"cannot be None with the type {service_type}")
    elif address and address != "None" and (complaint := formats.address(address)):
        yield Problem(("clusterIP",), f"{complaint}, or None")
    if service_type != "LoadBalancer":
        for key in _LOAD_BALANCER_FIELDS:
            if spec.get(key):
                yield Problem((key,), "is only for the type LoadBalancer")
        if spec.get("allocateLoadBalancerNodePorts") is not None:
            yield Problem(("allocateLoadBalancerNodePorts",), "is only for the type LoadBalancer")
    if (
        service_type == "ClusterIP"
        and spec.get("externalTrafficPolicy")
        and not spec.get("externalIPs")
    ):
        yield Problem(
            ("externalTrafficPolicy",), "is only for a Service that is reached from outside"
        )


def _port_problems(spec: Map, service_type: str) -> Problems:
    ports = list(entries(spec, "ports"))
    is_headless = spec.get("clusterIP") == "None" or spec.get("clusterIPs") == ["None"]
    if not (ports or is_headless or service_type == "ExternalName"):
        yield missing("ports")
    yield from duplicates(ports, "name")
    seen = set()
    for path, port in ports:
        if len(ports) > 1 and not port.get("name"):
            yield missing(*path, "name", when="where a Service has several ports")
        if port.get("nodePort") and service_type == "ClusterIP":
            yield Problem((*path, "nodePort"), "is not for the type ClusterIP")
        for key in ("port", "nodePort"):
            if not port.get(key):
                continue
            taken = (key, port[key], port.get("protocol") or "TCP")
            if taken in seen:
                yield Problem((*path, key), "is the same as in an earlier entry")
            seen.add(taken)


def _ingress(spec: Map) -> Problems:
    if not spec.get("rules") and spec.get("defaultBackend") is None:
        yield missing("rules", when="without a defaultBackend")
    if spec.get("ingressClassName") == "":
        yield Problem(("ingressClassName",), "must not be empty")
    for path, tls in entries(spec, "tls"):
        for number, host in enumerate(tls.get("hosts") or ()):
            complaint = formats.host(host or "")
            is_subdomain = not formats.subdomain(host or "")  # Here even an IP address passes.
            if complaint and not is_subdomain:
                yield Problem((*path, "hosts", number), complaint)


def _ingress_path(path: Map) -> Problems:
    text = path.get("path") or ""
    if (text or path.get("pathType") in ("Exact", "Prefix")) and not text.startswith("/"):
        yield Problem(("path",), "must start with /")


def _service_backend(backend: Map) -> Problems:
    port = {key: value or None for key, value in (backend.get("port") or {}).items()}
    return (problem.under(("port",)) for problem in one_of(port, ("number", "name")))


def _peer(peer: Map) -> Problems:
    """Check that a peer has either an ipBlock or selectors. It may have both selectors."""
    for selector in ("podSelector", "namespaceSelector"):
        if peer.get(selector) is not None:
            return one_of(peer, (selector, "ipBlock"))
    return one_of(peer, ("podSelector", "namespaceSelector", "ipBlock"))


RULES: dict[str, Rule] = {
    "core.ServiceSpec": _service,
    "networking.IngressSpec": _ingress,
    "networking.HTTPIngressPath": _ingress_path,
    "networking.IngressBackend": lambda backend: one_of(backend, ("service", "resource")),
    "networking.IngressServiceBackend": _service_backend,
    "networking.NetworkPolicyPeer": _peer,
}
