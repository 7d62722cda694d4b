"""The API server's rules for ConfigMaps, Secrets, storage, RBAC, webhooks and DRA claims.

server_check.py applies `RULES` to each value of those types.
"""

from chartgen.kube.validity import formats
from chartgen.kube.validity.metadata_rules import requirement_problems, selector_problems
from chartgen.kube.validity.problems import (
    Problem,
    Problems,
    Rule,
    bad_key,
    conflict,
    duplicates,
    entries,
    missing,
    one_of,
    requires,
)
from chartgen.tree.paths import Map, dig

_KEYS_OF_SECRETS = {
    "kubernetes.io/tls": ("tls.crt", "tls.key"),
    "kubernetes.io/dockerconfigjson": (".dockerconfigjson",),
    "kubernetes.io/ssh-auth": ("ssh-privatekey",),
}
_RBAC_GROUP = "rbac.authorization.k8s.io"


def _data_keys(manifest: Map) -> Problems:
    for part in ("data", "binaryData", "stringData"):
        for key in manifest.get(part) or ():
            if complaint := formats.data_key(key):
                yield bad_key((part, key), complaint)


def _secret(secret: Map) -> Problems:
    yield from _data_keys(secret)
    keys = set(secret.get("data") or ()) | set(secret.get("stringData") or ())
    for key in _KEYS_OF_SECRETS.get(secret.get("type") or "", ()):
        if key not in keys:
            yield missing("data", key, when=f"with the type {secret['type']}")


def _claim(spec: Map) -> Problems:
    if not spec.get("accessModes"):
        yield missing("accessModes")
    size = dig(spec, "resources", "requests", "storage")
    if size is None:
        yield missing("resources", "requests", "storage")
    elif complaint := formats.positive_amount(size):
        yield Problem(("resources", "requests", "storage"), complaint)


def _policy_rule(rule: Map) -> Problems:
    if not rule.get("nonResourceURLs"):
        yield from requires("apiGroups", "resources")(rule)
    elif rule.get("apiGroups") or rule.get("resources"):
        yield conflict(("nonResourceURLs",), "apiGroups", "resources")


def _role(role: Map) -> Problems:
    for path, rule in entries(role, "rules"):
        if rule.get("nonResourceURLs"):
            yield Problem((*path, "nonResourceURLs"), "is only for a ClusterRole")


def _subject(subject: Map) -> Problems:
    group = subject.get("apiGroup")
    if subject.get("kind") == "ServiceAccount":
        if group not in (None, ""):
            yield Problem(("apiGroup",), "must be empty")
        if subject.get("name") and (complaint := formats.subdomain(subject["name"])):
            yield Problem(("name",), complaint)
    elif group not in (None, "", _RBAC_GROUP):
        yield Problem(("apiGroup",), f"must be {_RBAC_GROUP}")


def _cluster_binding(binding: Map) -> Problems:
    if dig(binding, "roleRef", "kind") == "Role":
        yield Problem(("roleRef", "kind"), "must be ClusterRole")
    for path, subject in entries(binding, "subjects"):
        if subject.get("kind") == "ServiceAccount" and not subject.get("namespace"):
            yield missing(*path, "namespace", when="for a ServiceAccount")


def _device_claim(claim: Map) -> Problems:
    yield from duplicates(entries(claim, "requests"), "name")
    names = {request.get("name") for _, request in entries(claim, "requests")}
    for path, entry in (*entries(claim, "config"), *entries(claim, "constraints")):
        for number, name in enumerate(entry.get("requests") or ()):
            if str(name).partition("/")[0] not in names:
                yield Problem(
                    (*path, "requests", number), "names a request that the claim does not have"
                )


RULES: dict[str, Rule] = {
    "resource.DeviceClaim": _device_claim,
    "meta.LabelSelector": selector_problems,
    "meta.LabelSelectorRequirement": requirement_problems,
    "core.ConfigMap": _data_keys,
    "core.Secret": _secret,
    "core.PersistentVolumeClaimSpec": _claim,
    "core.PersistentVolumeSpec": requires("accessModes", "capacity"),
    "rbac.PolicyRule": _policy_rule,
    "rbac.Role": _role,
    "rbac.Subject": _subject,
    "rbac.ClusterRoleBinding": _cluster_binding,
    "admissionregistration.WebhookClientConfig": lambda config: one_of(config, ("url", "service")),
    "admissionregistration.RuleWithOperations": requires(
        "operations", "apiGroups", "apiVersions", "resources"
    ),
}
