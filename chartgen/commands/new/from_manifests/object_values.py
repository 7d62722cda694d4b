"""For `new --from`, move what people change in Services, Ingresses and the like into values.

For example, a Service's `type: NodePort` becomes `{{ .Values.service.type | quote }}`. The
functions edit `tree`, a copy of the manifest, and add the chart's values under `path`.
"""

from collections.abc import Callable
from typing import Any

from chartgen.commands.new.from_manifests.nodes import (
    Action,
    Block,
    Lines,
    ValuePath,
    action,
    lookup,
)
from chartgen.commands.new.from_manifests.service_accounts import account_values
from chartgen.commands.new.from_manifests.source import PLACEHOLDER, SECRET_FIELDS
from chartgen.commands.new.from_manifests.values import (
    COUNT,
    FLAG,
    TEXT,
    Values,
    is_portable,
    without_names,
)
from chartgen.commands.new.from_manifests.yaml_text import NO_VALUE
from chartgen.files.jinja import go_string
from chartgen.tree.paths import Map, dig, dotted, find_all

_QUOTED_ENTRY = "{{ $key | quote }}: {{ $text | quote }}"
_UTILISATION = {
    "cpu": "targetCPUUtilizationPercentage",
    "memory": "targetMemoryUtilizationPercentage",
}


def object_values(tree: Map, path: ValuePath, values: Values) -> str:
    """Move an object's fields into values. Return the condition for rendering it, or ""."""
    if tree["kind"] == "ServiceAccount":
        return account_values(tree, path, values)
    if tree["kind"] in _KINDS_WITH_SPEC and not isinstance(tree.get("spec"), dict):
        return ""
    condition = ""
    needs_data = tree["kind"] == "Secret" and secret_keys(tree)
    if tree["kind"] in _OPTIONAL_KINDS:
        condition = values.add((*path, "enabled"), True, "Whether the chart creates it.", FLAG)
    extractors = _KINDS_WITH_SPEC | _KINDS_WITH_DATA
    extractors[tree["kind"]](tree, path, values)
    if needs_data:
        condition = f"not {lookup((*path, 'existingSecret'))}"
    return condition


def secret_keys(secret: Map) -> list[str]:
    """List the keys of a Secret whose values the chart's user must give."""
    keys = []
    for field in SECRET_FIELDS:
        data = secret.get(field) or {}
        keys += [key for key, text in data.items() if text]
    return list(dict.fromkeys(keys))


def placeholder_values(secret: Map) -> Map:
    return {"data": dict.fromkeys(secret_keys(secret), PLACEHOLDER)}


def claim_values(claim: Map, path: ValuePath, values: Values) -> None:
    """Move the size and class of a PersistentVolumeClaim, or of a claim template, into values."""
    spec = claim.get("spec")
    if isinstance(spec, dict):
        requests = dig(spec, "resources", "requests")
        values.scalar(requests, "storage", (*path, "size"), "The size of the volume.")
        about = "Unset, the cluster's default class is used."
        values.optional_scalar(spec, "storageClassName", (*path, "storageClass"), about, "standard")


def _service(tree: Map, path: ValuePath, values: Values) -> None:
    spec = tree["spec"]
    if spec.get("clusterIP") != "None" and spec.get("type") != "ExternalName":
        about = "ClusterIP, NodePort or LoadBalancer."
        values.optional_scalar(spec, "type", (*path, "type"), about, "ClusterIP")
    about = "Annotations for the Service, such as a load balancer's."
    values.extendable(tree["metadata"], "annotations", (*path, "annotations"), about, {})


def _ingress(tree: Map, path: ValuePath, values: Values) -> None:
    spec = tree["spec"]
    about = "Its IngressClass."
    values.optional_scalar(spec, "ingressClassName", (*path, "className"), about, "nginx")
    values.collection(
        tree["metadata"], "annotations", (*path, "annotations"), "Its annotations.", {}
    )
    rules = [rule for rule in find_all(spec, "rules") if isinstance(dig(rule, "host"), str)]
    hosts = list(dict.fromkeys(rule["host"] for rule in rules))
    if not hosts or not is_portable(hosts):
        return
    entry = {"type": "object", "properties": {"host": TEXT}, "additionalProperties": False}
    schema = {"type": "array", "items": entry, "minItems": len(hosts), "maxItems": len(hosts)}
    about = "The hosts of the template's rules, in their order. TLS follows them."
    listed = values.add((*path, "hosts"), [{"host": host} for host in hosts], about, schema)
    nodes = {host: action(f"(index {listed} {n}).host | quote") for n, host in enumerate(hosts)}
    for rule in rules:
        rule["host"] = nodes[rule["host"]]
    for tls in find_all(spec, "tls"):
        if isinstance(dig(tls, "hosts"), list):
            tls["hosts"] = [nodes.get(str(host), host) for host in tls["hosts"]]


def _gateway_route(tree: Map, path: ValuePath, values: Values) -> None:
    spec = tree["spec"]
    values.collection(spec, "parentRefs", (*path, "parentRefs"), "The Gateways that serve it.", [])
    values.collection(spec, "hostnames", (*path, "hostnames"), "Its host names.", [])


def _openshift_route(tree: Map, path: ValuePath, values: Values) -> None:
    values.optional_scalar(
        tree["spec"], "host", (*path, "host"), "Its host name.", "app.example.com"
    )


def _autoscaler(tree: Map, path: ValuePath, values: Values) -> None:
    spec = tree["spec"]
    values.optional_scalar(spec, "minReplicas", (*path, "minReplicas"), "The fewest pods.", 1)
    values.scalar(spec, "maxReplicas", (*path, "maxReplicas"), "The most pods.")
    about = "The share of its request that a pod should use."
    values.scalar(spec, _UTILISATION["cpu"], (*path, _UTILISATION["cpu"]), about)
    metrics = find_all(spec, "metrics.resource")
    for name, key in _UTILISATION.items():
        targets = [dig(metric, "target") for metric in metrics if dig(metric, "name") == name]
        if len(targets) == 1:
            values.scalar(targets[0], "averageUtilization", (*path, key), about)


def _disruption_budget(tree: Map, path: ValuePath, values: Values) -> None:
    spec = tree["spec"]
    for key in ("minAvailable", "maxUnavailable"):
        if type(spec.get(key)) in (str, int) and is_portable(spec[key]):
            schema = {"anyOf": [COUNT, TEXT]}
            expression = values.add((*path, key), spec[key], "A number, or a percentage.", schema)
            spec[key] = action(f"{expression} | toJson")


def _config_map(tree: Map, path: ValuePath, values: Values) -> None:
    data = tree.get("data")
    if not data or not isinstance(data, dict) or not is_portable(dict.fromkeys(data, "")):
        return
    required = {key: node for key, node in data.items() if isinstance(node, Action)}
    data = {key: text for key, text in data.items() if key not in required}
    if not all(isinstance(text, str) and NO_VALUE not in text for text in data.values()):
        return
    schema = {"type": "object", "additionalProperties": TEXT, **without_names(required)}
    expression = values.add(path, data, "Each key has a file's or a variable's text.", schema)
    if is_portable(data) and not required:
        tree["data"] = Block(f"toYaml {expression}")
    else:  # Print each entry quoted, since a YAML block would lose a text's trailing space.
        loop = (f"{{{{- range $key, $text := {expression} }}}}", _QUOTED_ENTRY, "{{- end }}")
        tree["data"] = {**required, "": Lines(loop)}


def _secret(tree: Map, path: ValuePath, values: Values) -> None:
    keys = secret_keys(tree)
    if not keys:
        return
    existing = (*path, "existingSecret")
    values.add(existing, "", "A Secret of your own with the keys below. None is then made.", TEXT)
    values.describe((*path, "data"), "Otherwise each is required, as plain text.", is_closed=True)
    for key in keys:
        expression = values.add((*path, "data", key), "", f"The Secret's key {key}.", TEXT)
        message = go_string(f"Set {dotted(path)}.data.{key}, or {dotted(existing)}.")
        for field, encoding in (("data", " | b64enc"), ("stringData", "")):
            if (tree.get(field) or {}).get(key):
                tree[field][key] = action(f"required {message} {expression}{encoding} | quote")


_Extractor = Callable[[Map, ValuePath, Values], Any]
_KINDS_WITH_SPEC: dict[str, _Extractor] = {
    "Service": _service,
    "PersistentVolumeClaim": claim_values,
    "HorizontalPodAutoscaler": _autoscaler,
    "PodDisruptionBudget": _disruption_budget,
    "Ingress": _ingress,
    "HTTPRoute": _gateway_route,
    "GRPCRoute": _gateway_route,
    "Route": _openshift_route,
}
_KINDS_WITH_DATA: dict[str, _Extractor] = {"ConfigMap": _config_map, "Secret": _secret}
_OPTIONAL_KINDS = set(_KINDS_WITH_SPEC) - {"Service", "PersistentVolumeClaim"}
