"""For `new --from`, template the names, namespace and selectors, so that releases can coexist.

Each object's name, and each reference to it, can then take the release's name as a prefix: `db`
becomes `{{ include "shop.prefix" . }}db`. The main namespace, which has the most workloads, becomes
`.Release.Namespace`. Such a piece of Go template, in place of a field, is called a node.

The label values in selectors get the prefix too. Adding a label instead would not work: the first
release's Services would still select the second release's pods.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from chartgen.commands.new.from_manifests.index import Index, Label
from chartgen.commands.new.from_manifests.nodes import Action
from chartgen.files.yaml.scalars import needs_quotes
from chartgen.kube.manifests import namespace_of, object_id
from chartgen.tree.paths import Map, dig

NAMESPACE = "{{ .Release.Namespace }}"
# Other applications share these, so a mention is replaced only if it leads to an input object.
SHARED_NAMESPACES = ("default", "kube-system")
# The kind of object that a field refers to, by the field's key.
_KIND_BY_KEY = {
    "claimName": "PersistentVolumeClaim",
    "gatewayClassName": "GatewayClass",
    "ingressClassName": "IngressClass",
    "policyName": "ValidatingAdmissionPolicy",
    "priorityClassName": "PriorityClass",
    "resourceClaimName": "ResourceClaim",
    "resourceClaimTemplateName": "ResourceClaimTemplate",
    "secretName": "Secret",
    "secretProviderClass": "SecretProviderClass",
    "serviceAccount": "ServiceAccount",
    "serviceAccountName": "ServiceAccount",
    "serviceName": "Service",
    "storageClassName": "StorageClass",
    "subdomain": "Service",
    "volumeName": "PersistentVolume",
    "cert-manager.io/issuer": "Issuer",
    "cert-manager.io/cluster-issuer": "ClusterIssuer",
    "kubernetes.io/service-account.name": "ServiceAccount",
    "volume.beta.kubernetes.io/storage-class": "StorageClass",
}
# The same for a `name` field, by the key of the enclosing map.
_KIND_BY_PARENT = {
    **dict.fromkeys(("configMap", "configMapRef", "configMapKeyRef"), "ConfigMap"),
    **dict.fromkeys(("secret", "secrets", "secretRef", "secretKeyRef"), "Secret"),
    **dict.fromkeys(("imagePullSecrets", "certificateRefs"), "Secret"),
    **dict.fromkeys(("service", "backendRef", "backendRefs"), "Service"),
    "authenticationRef": "TriggerAuthentication",
    "scaleTargetRef": "Deployment",
    "claimRef": "PersistentVolumeClaim",
    "issuerRef": "Issuer",
    "parentRefs": "Gateway",
}
_KIND_BY_NAMESPACED_ANNOTATION = {
    "cert-manager.io/inject-ca-from": "Certificate",
    "cert-manager.io/inject-ca-from-secret": "Secret",
}
_RULE_KINDS = {"configmaps": "ConfigMap", "secrets": "Secret", "services": "Service"}
_SELECTORS = ("selector", "labelSelector", "podSelector", "endpointSelector")
_LABEL_MAPS = (*_SELECTORS, "labels", "matchLabels")
# Kubernetes or another controller dictates the names of these kinds, so they get no prefix.
_UNPREFIXED_KINDS = (
    "APIService",
    "CSIDriver",
    "CustomResourceDefinition",
    "Namespace",
    "RuntimeClass",
)
# These names end up in a label or a host name, and a controller may append a suffix.
_LONGEST_NAMES = {"Service": 63, "Job": 63, "CronJob": 52, "StatefulSet": 52}
# A text that can be written into a template without escaping.
_PLAIN_NAME = re.compile(r"[A-Za-z0-9]([-\w.:/]*[A-Za-z0-9])?", re.ASCII)
# As in *.webhook.system.svc. The groups are the wildcard, Service, namespace and domain.
_SERVICE_HOST = re.compile(r"(\*\.)?([-a-z0-9]+)(?:\.([-a-z0-9]+)(\.svc[-a-z0-9.]*)?)?")


class References:
    """Replaces the references in each object with template nodes that follow the release."""

    def __init__(self, index: Index, chart: str) -> None:
        self._index = index
        self._prefix = f'{{{{ include "{chart}.prefix" . }}}}'
        self._labels: set[Label] = set()
        for manifest in index.objects:
            self._labels.update(self._selected_labels(manifest))
        self._namespace = ""  # The namespace of the object that is being processed.
        self._names: Mapping[int, str] = {}
        self._ports: Mapping[int, tuple[int, Action]] = {}
        self._chart, self._app_name = chart, ""

    def users(self) -> dict[int, list[Map]]:
        """Map `id(object)` to the objects that refer to that object."""
        users_by_target: dict[int, dict[int, Map]] = {}
        for manifest in self._index.objects:
            self._namespace = namespace_of(manifest)
            for target in self._targets(manifest, ""):
                if target is not manifest:
                    users_by_target.setdefault(id(target), {})[id(manifest)] = manifest
        return {key: list(users.values()) for key, users in users_by_target.items()}

    def use_names(self, pipelines: Mapping[int, str]) -> None:
        """Set the pipelines that print the names which users can override, by `id(object)`."""
        self._names = pipelines

    def use_ports(self, ports: Mapping[int, tuple[int, Action]]) -> None:
        """Set each Service's only port number and the node that replaces it, by `id(service)`."""
        self._ports = ports

    def use_app_name(self, name: str) -> None:
        """Let the values replace this name, wherever a name or a selector starts with it."""
        self._app_name = name

    def longest_prefix(self) -> int:
        """Return the length of the longest release name that fits in every name and label."""
        # Most names may have 253 characters, and a label's value 63.
        room = []
        for manifest in self._index.objects:
            if not keeps_its_name(manifest):
                limit = _LONGEST_NAMES.get(manifest["kind"], 253)
                room.append(limit - len(manifest["metadata"]["name"]))
        room += (63 - len(value) for _, value in self._labels)
        return max(min(room, default=253) - len("-"), 0)

    def tree_of(self, manifest: Map) -> Map:
        """Return a copy of an object, with nodes for its name, namespace and references."""
        self._namespace = namespace_of(manifest)
        tree: Map = {key: self._field(manifest, key, "") for key in manifest}
        name, metadata = manifest["metadata"]["name"], tree["metadata"]
        metadata["name"] = name if keeps_its_name(manifest) else self._prefixed(name)
        if manifest["kind"] == "Namespace" and name == self._index.namespace:
            metadata["name"] = Action(NAMESPACE)
        if self._namespace == self._index.namespace and not _needs_kube_system(manifest):
            metadata["namespace"] = Action(NAMESPACE)
        elif self._namespace:
            metadata["namespace"] = self._namespace
        return tree

    def _selected_labels(self, tree: Any) -> Iterator[Label]:
        """List the labels by which a selector chooses the input's own pods or Services."""
        for key, value in _entries(tree):
            if key in _SELECTORS and isinstance(value, dict):
                choices = [value.get("matchLabels", value), *_single_labels(value)]
                for labels in choices:
                    yield from self._input_labels_among(labels if isinstance(labels, dict) else {})
            elif isinstance(value, dict | list):
                yield from self._selected_labels(value)

    def _input_labels_among(self, labels: Map) -> Iterator[Label]:
        """List the labels in a selector that belong to the input's own pods or Services."""
        index = self._index
        derived = {
            key: value for key, value in labels.items() if index.is_made_from_a_name(key, value)
        }
        rest = {key: value for key, value in labels.items() if key not in derived}
        selects_input = index.pods_with(rest) or index.services_with(rest)
        chosen = labels if selects_input else derived
        for key, value in chosen.items():
            if isinstance(value, str):
                yield key, value

    def _targets(self, tree: Any, parent: str) -> Iterator[Map]:
        """List the input's objects that the fields of a tree refer to."""
        for key, value in _entries(tree):
            if isinstance(value, dict | list):
                yield from self._targets(value, key if isinstance(key, str) else parent)
            elif isinstance(key, str) and (target := self._target(tree, key, parent)):
                yield target

    def _target(self, fields: Map, key: str, parent: str) -> Map | None:
        """Find the object that `fields[key]` refers to. `parent` is the key above `fields`."""
        kind = _kind_named_by(fields, key, parent)
        namespace = fields.get("namespace") or self._namespace
        return self._index.find(kind, fields.get(key), namespace) if kind else None

    def _field(self, fields: Map, key: str, parent: str, *, in_selector: bool = False) -> Any:
        """Return a copy of the field `fields[key]`, with nodes for the references in it."""
        value = fields[key]
        if key == "port" and (port := self._ports.get(id(self._target(fields, "name", parent)))):
            number, node = port
            if value in (number, {"number": number}):
                return node if value == number else {"number": node}
        if key in ("data", "stringData", "binaryData") and not parent:
            return dict(value) if isinstance(value, dict) else value
        if key in ("namespaceSelector", "objectSelector", "nodeSelector", "nodeAffinity"):
            return self._external_selector(value)
        if isinstance(value, list):
            return [self._item(fields, key, item, in_selector=in_selector) for item in value]
        if isinstance(value, dict):
            return self._map(value, key, in_selector=in_selector)
        if not isinstance(value, str):
            return value
        if parent in _LABEL_MAPS:
            return self._label(key, value)
        if key == "namespace" and value == self._index.namespace:
            leads_to_ours = self._target(fields, "name", parent)
            return Action(NAMESPACE) if leads_to_ours or value not in SHARED_NAMESPACES else value
        if key in _KIND_BY_NAMESPACED_ANNOTATION:
            namespace, _, name = value.partition("/")
            target = self._index.find(_KIND_BY_NAMESPACED_ANNOTATION[key], name, namespace)
            if target and id(target) in self._names:
                pipeline = self._names[id(target)].removesuffix(" | quote")
                return Action(f"{self._namespace_text(namespace)}/{{{{ {pipeline} }}}}")
            if target and _PLAIN_NAME.fullmatch(value):
                return Action(f"{self._namespace_text(namespace)}/{self._release_name_text(name)}")
        if key == "commonName":
            return self._host(value)
        target = self._target(fields, key, parent)
        template = self._index.claim_template_of(value) if key == "claimName" else ""
        if template and not target and _PLAIN_NAME.fullmatch(value):
            pod_name = value[len(template) + 1 :]  # The db-0 of data-db-0.
            return Action(f"{template}-{self._release_name_text(pod_name)}")
        return self._name(target, value) if target else value

    def _map(self, value: Map, key: str, *, in_selector: bool) -> Any:
        if key in _SELECTORS and not any(self._selected_labels({key: value})):
            return self._external_selector(value)
        inside = in_selector or key in _SELECTORS
        return {
            inner_key: self._field(value, inner_key, key, in_selector=inside) for inner_key in value
        }

    def _item(self, fields: Map, key: str, item: Any, *, in_selector: bool) -> Any:
        """Return a copy of an item of the list `fields[key]`, with nodes for its references."""
        if isinstance(item, dict):
            return self._map(item, key, in_selector=in_selector)
        if not isinstance(item, str):
            return self._external_selector(item)
        if key == "values" and in_selector:
            return self._label(str(fields.get("key")), item)
        if key == "dnsNames":
            return self._host(item)
        if key in ("namespaces", "matchNames") and item not in SHARED_NAMESPACES:
            return Action(NAMESPACE) if item == self._index.namespace else item
        resources = fields.get("resources") if key == "resourceNames" else None
        if isinstance(resources, list):
            for resource in resources:
                kind = _RULE_KINDS.get(str(resource))
                if target := self._index.find(kind, item, self._namespace):
                    return self._name(target, item)
        return item

    def _external_selector(self, tree: Any) -> Any:
        """Copy a selector for things outside the chart, replacing only the main namespace."""
        if isinstance(tree, list):
            return [self._external_selector(item) for item in tree]
        if not isinstance(tree, dict):
            return tree
        copy = {key: self._external_selector(value) for key, value in tree.items()}
        main = self._index.namespace
        if main not in SHARED_NAMESPACES:
            if copy.get("kubernetes.io/metadata.name") == main:
                copy["kubernetes.io/metadata.name"] = Action(NAMESPACE)
            key = "values" if copy.get("key") == "kubernetes.io/metadata.name" else "matchNames"
            if isinstance(copy.get(key), list):
                copy[key] = [Action(NAMESPACE) if item == main else item for item in copy[key]]
        return copy

    def _label(self, key: str, value: str) -> Any:
        return self._prefixed(value) if (key, value) in self._labels else value

    def _name(self, target: Map, name: str) -> Any:
        """Return what to write for a reference to `target`: a node, or its fixed name."""
        if id(target) in self._names:
            return Action(f"{{{{ {self._names[id(target)]} }}}}")
        return name if keeps_its_name(target) else self._prefixed(name)

    def _prefixed(self, text: str) -> Any:
        if not _PLAIN_NAME.fullmatch(text):
            return text
        following = self._release_name_text(text)
        return Action(f'"{following}"' if needs_quotes(text) else following)

    def _release_name_text(self, name: str) -> str:
        """Write a name so that it follows the release."""
        rest = rest_of_name(name, self._app_name)
        if rest is None:
            return self._prefix + name
        return f'{{{{ include "{self._chart}.fullname" . }}}}{rest}'

    def _host(self, text: str) -> Any:
        """Make a Service's host name in a certificate follow the release: webhook.system.svc."""
        match = _SERVICE_HOST.fullmatch(text)
        if not match:
            return text
        wildcard, service, namespace, domain = match.groups("")
        if not self._index.find("Service", service, namespace or self._namespace):
            return text
        dot_namespace = f".{self._namespace_text(namespace)}" if namespace else ""
        host = f"{self._release_name_text(service)}{dot_namespace}{domain}"
        return Action(f'"{wildcard}{host}"' if wildcard else host)

    def _namespace_text(self, namespace: str) -> str:
        return NAMESPACE if namespace == self._index.namespace else namespace


def rest_of_name(name: str, app_name: str) -> str | None:
    """Return what follows the application's name, as -db in shop-db, or None for another name."""
    is_derived = app_name and (name == app_name or name.startswith(f"{app_name}-"))
    return name.removeprefix(app_name) if is_derived else None


def keeps_its_name(manifest: Map) -> bool:
    return manifest["kind"] in _UNPREFIXED_KINDS or object_id(manifest) == "ServiceAccount/default"


def _needs_kube_system(manifest: Map) -> bool:
    """Say whether an object binds the authentication Role that exists only in kube-system."""
    role = str(dig(manifest, "roleRef", "name"))
    return role == "extension-apiserver-authentication-reader"


def _single_labels(selector: Map) -> Iterator[Map]:
    """List each key and value of a selector's matchExpressions, as a map of one label."""
    expressions = selector.get("matchExpressions")
    if not isinstance(expressions, list):
        return
    for expression in expressions:
        if isinstance(dig(expression, "values"), list):
            for value in expression["values"]:
                yield {str(expression.get("key")): value}


def _kind_named_by(fields: Map, key: str, parent: str) -> str | None:
    """Return the kind of object that the field `fields[key]` names, if it is a reference."""
    if key != "name":
        if parent == "annotations" and key.endswith(("-secret", "/secret")):
            return "Secret"
        return _KIND_BY_KEY.get(key)
    kind = fields.get("kind")
    if parent != "metadata" and isinstance(kind, str):
        return kind
    if parent in _KIND_BY_PARENT:
        return _KIND_BY_PARENT[parent]
    # A name beside a key is how most custom resources point into a Secret.
    if parent.endswith("SecretRef") or "key" in fields:
        return "Secret"
    return None


def _entries(tree: Any) -> Iterable[tuple[Any, Any]]:
    return tree.items() if isinstance(tree, dict) else enumerate(tree)
