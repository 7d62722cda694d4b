"""Read the manifests for `new --from`, without their secrets and the fields that a cluster set."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from chartgen.commands.new.from_manifests.credential_dummies import put_dummies
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, abridged, diagnostic
from chartgen.files.yaml import Document
from chartgen.kube.kinds import builtin_kinds, pools_of, steps
from chartgen.kube.manifests import group_of, namespace_of, object_id, objects_in, read_manifests
from chartgen.kube.secrets import SecretTexts, is_secret
from chartgen.kube.shapes import check_object
from chartgen.tree.paths import Map, dig, remove_at, remove_entries

# Replaces a Secret's value in test renders and in ci/. The real value is dropped on reading.
PLACEHOLDER = "placeholder"
# The placeholder for each field. Under `data` it is in base64.
SECRET_FIELDS = {"data": "cGxhY2Vob2xkZXI=", "stringData": PLACEHOLDER}
_SECRET_KEYS = ("apiVersion", "kind", "metadata", "type", "immutable", *SECRET_FIELDS)
_SERVER_METADATA = (
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "managedFields",
    "selfLink",
)
_SERVER_ANNOTATIONS = (
    "kubectl.kubernetes.io/last-applied-configuration",
    "kapp.k14s.io/original",
    "objectset.rio.cattle.io/",
    "meta.helm.sh/",
    "deployment.kubernetes.io/",
    "deprecated.daemonset.template.generation",
    "batch.kubernetes.io/job-tracking",
    "kubernetes.io/service-account.uid",
    "pv.kubernetes.io/",
    "volume.kubernetes.io/",
    "volume.beta.kubernetes.io/storage-provisioner",
)
_JOB_LABELS = ("controller-uid", "job-name")
_MADE_BY_THE_CLUSTER = (
    "ConfigMap/kube-root-ca.crt",
    "ServiceAccount/default",
    "Service/kubernetes",
)
_CLUSTER_KINDS = {
    "APIService",
    "CSIDriver",
    "CustomResourceDefinition",
    "DeviceClass",
    "GatewayClass",
    "IngressClass",
    "MutatingWebhookConfiguration",
    "Namespace",
    "PersistentVolume",
    "PriorityClass",
    "RuntimeClass",
    "StorageClass",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding",
    "ValidatingWebhookConfiguration",
}


class Source(NamedTuple):
    """The input: one document for each object."""

    documents: list[Document]
    namespace: str  # The main namespace, which becomes the release's namespace.
    diagnostics: list[Diagnostic]
    secrets: SecretTexts  # What was taken out of the documents.


class Earlier(NamedTuple):
    """What an earlier build of the chart decided, which a later one keeps."""

    namespace: str
    layout: Mapping[str, Map]  # Each object's file and values path, by `chart_identity`.
    values: Map


def read_source(sources: Sequence[str], earlier: Earlier | None = None) -> Source:
    """Read and check the manifests, and remove their server-set fields and their secrets."""
    diagnostics = list(_kustomization_warnings(sources))
    documents, left_out = [], []
    for document in read_manifests(sources):
        for duplicate in document.duplicates:
            if duplicate.differs:
                raise ChartgenError("duplicate-key", duplicate.place, name=duplicate.name)
        for manifest in objects_in(document.data):
            check_object(manifest, document, builtin_kinds())
            if _is_made_by_the_cluster(manifest):
                left_out.append(object_id(manifest))
            else:
                _check_name(manifest, document.place)
                _clean(manifest)
                documents.append(Document(manifest, "", document.place))
    if not documents:
        raise ChartgenError("no-objects")
    if left_out:
        diagnostics.append(diagnostic("made-by-the-cluster", objects=abridged(left_out, 10)))
    secrets = SecretTexts()
    diagnostics += _withhold_secrets(documents, secrets)
    objects = [document.data for document in documents]
    namespace = _main_namespace(objects)
    if earlier and earlier.namespace not in ("", namespace):
        if _has_moved(objects, earlier, namespace):
            diagnostics.append(diagnostic("namespace-moved", old=earlier.namespace, new=namespace))
        else:
            namespace = earlier.namespace
    _check_distinct(documents, namespace)
    return Source(documents, namespace, diagnostics, secrets)


def is_cluster_wide(kind: str) -> bool:
    return kind in _CLUSTER_KINDS or kind.startswith("Cluster")


def chart_identity(manifest: Map, main_namespace: str) -> str:
    """Return a unique name for an object, which does not depend on the main namespace.

    Examples are `Deployment.apps/web`, and `Service/monitoring/db` in another namespace.
    """
    namespace = "" if is_cluster_wide(manifest["kind"]) else namespace_of(manifest)
    kind = f"{manifest['kind']}.{group_of(manifest)}".removesuffix(".")
    where = "" if namespace in ("", main_namespace) else f"{namespace}/"
    return f"{kind}/{where}{manifest['metadata']['name']}"


def _kustomization_warnings(sources: Sequence[str]) -> Iterator[Diagnostic]:
    for source in sources:
        if Path(source).is_dir() and any(Path(source).glob("[Kk]ustomization*")):
            yield diagnostic("kustomization-ignored", Place(source))


def _is_made_by_the_cluster(manifest: Map) -> bool:
    owners = dig(manifest, "metadata", "ownerReferences") or ()
    has_pull_secrets = manifest.get("imagePullSecrets")
    is_well_known = object_id(manifest) in _MADE_BY_THE_CLUSTER and not has_pull_secrets
    is_helm_record = str(manifest.get("type")).startswith("helm.sh/")
    is_record = manifest["kind"] in ("Endpoints", "Event") or is_helm_record
    is_owned = any(dig(owner, "controller") for owner in owners)
    return _is_live(manifest) and (is_owned or is_well_known or is_record)


def _is_live(manifest: Map) -> bool:
    """Say whether an object was read from a cluster."""
    return bool(dig(manifest, "metadata", "uid") or dig(manifest, "metadata", "resourceVersion"))


def _check_name(manifest: Map, place: Place) -> None:
    name = dig(manifest, "metadata", "name")
    if any("{{" in str(text) for text in (name, namespace_of(manifest), manifest["kind"])):
        raise ChartgenError("unrendered-template", place)
    if not name:
        problem = f"the metadata.name of this {manifest['kind']} is missing or is not a string"
        remedy = "Give it a name: Helm cannot manage an object with only a generateName."
        raise ChartgenError("invalid-manifest", place, problem=problem, remedy=remedy)


def _clean(manifest: Map) -> None:
    """Remove the fields that the API server and other tools add to an object."""
    if _is_live(manifest):
        _remove_assigned_fields(manifest)
    manifest.pop("status", None)
    remove_entries(manifest, ["metadata"], _SERVER_METADATA.__contains__)
    remove_entries(
        manifest, ["metadata", "annotations"], lambda key: key.startswith(_SERVER_ANNOTATIONS)
    )
    remove_at(manifest, "spec", "jobTemplate", "metadata", "creationTimestamp")
    for pool in pools_of(manifest, builtin_kinds()):
        remove_at(pool.holder, *steps(pool.rule.get("podMetadata")), "creationTimestamp")
    claims = dig(manifest, "spec", "volumeClaimTemplates")
    if isinstance(claims, list):
        for claim in claims:
            remove_at(claim, "metadata", "creationTimestamp")
            remove_at(claim, "status")


def _remove_assigned_fields(manifest: Map) -> None:
    """Remove the server-assigned fields, such as a clusterIP, that no other install can reuse."""
    kind = "" if "." in group_of(manifest) else manifest["kind"]
    remove_at(manifest, "metadata", "finalizers")
    remove_at(manifest, "metadata", "ownerReferences")
    if kind == "Service" and dig(manifest, "spec", "clusterIP") != "None":
        remove_at(manifest, "spec", "clusterIP")
    if kind == "Service":
        remove_entries(manifest, ["spec"], ("clusterIPs", "healthCheckNodePort").__contains__)
    elif kind == "PersistentVolumeClaim":
        if dig(manifest, "metadata", "annotations", "pv.kubernetes.io/bound-by-controller"):
            remove_at(manifest, "spec", "volumeName")
    elif kind == "Job" and not dig(manifest, "spec", "manualSelector"):
        remove_at(manifest, "spec", "selector")
        for path in (["metadata", "labels"], ["spec", "template", "metadata", "labels"]):
            remove_entries(manifest, path, lambda key: key.rpartition("/")[2] in _JOB_LABELS)
    elif kind == "Pod":
        remove_at(manifest, "spec", "nodeName")
    elif kind == "Secret" and manifest.get("type") == "kubernetes.io/service-account-token":
        for annotations, key in SecretTexts().annotations_in(manifest):
            del annotations[key]
        remove_at(manifest, "data")


def _withhold_secrets(documents: Sequence[Document], secrets: SecretTexts) -> list[Diagnostic]:
    """Move the Secrets' data, its copies and other credentials from the objects to `secrets`."""
    objects = [document.data for document in documents]
    secrets.add_secrets(objects)
    diagnostics = []
    for document in documents:
        manifest, place = document.data, document.place
        for annotations, key in secrets.annotations_in(manifest):
            del annotations[key]
            details = {"object": object_id(manifest), "annotation": key}
            diagnostics.append(diagnostic("secret-copy-left-out", place, **details))
        if is_secret(manifest):
            _forget_secret_data(manifest, place)
    secrets.add_credentials(objects)
    return [*diagnostics, *put_dummies(documents, secrets)]


def _forget_secret_data(secret: Map, place: Place) -> None:
    """Replace each value with a placeholder. An empty value is not secret, so it stays."""
    unexpected = [key for key in secret if key not in _SECRET_KEYS]
    unexpected += (key for key in SECRET_FIELDS if not isinstance(secret.get(key) or {}, dict))
    if unexpected or secret["kind"] != "Secret":
        where = unexpected[0] if unexpected else "kind"
        problem = f"{object_id(secret)} is not a valid Secret, at {where}"
        remedy = "Write `kind: Secret`, with the values in a map under data or stringData."
        raise ChartgenError("invalid-manifest", place, problem=problem, remedy=remedy)
    for field, placeholder in SECRET_FIELDS.items():
        if secret.get(field):
            secret[field] = {
                key: "" if value in ("", None) else placeholder
                for key, value in secret[field].items()
            }


def _main_namespace(objects: list[Map]) -> str:
    """Take the namespace with the most workloads, and then with the most objects."""
    namespaced = [manifest for manifest in objects if not is_cluster_wide(manifest["kind"])]
    everything = Counter(map(namespace_of, namespaced))
    workloads = Counter(
        namespace_of(manifest) for manifest in namespaced if pools_of(manifest, builtin_kinds())
    )
    main = max(everything, key=lambda name: (workloads[name], everything[name]), default="")
    if main:
        return main
    declared = [
        manifest["metadata"]["name"] for manifest in objects if manifest["kind"] == "Namespace"
    ]
    return declared[0] if len(declared) == 1 else "default"


def _has_moved(objects: list[Map], earlier: Earlier, namespace: str) -> bool:
    """Say whether all the objects left the earlier main namespace, and `namespace` replaces it."""
    namespaced = [manifest for manifest in objects if not is_cluster_wide(manifest["kind"])]
    if any(namespace_of(manifest) in ("", earlier.namespace) for manifest in namespaced):
        return False
    there = [manifest for manifest in namespaced if namespace_of(manifest) == namespace]
    was_there = any(
        chart_identity(manifest, earlier.namespace) in earlier.layout for manifest in there
    )
    was_main = any(chart_identity(manifest, namespace) in earlier.layout for manifest in there)
    return was_main and not was_there


def _check_distinct(documents: list[Document], namespace: str) -> None:
    seen: dict[str, Document] = {}
    for document in documents:
        first = seen.setdefault(chart_identity(document.data, namespace), document)
        if first is not document:
            raise ChartgenError(
                "object-repeated",
                document.place,
                object=object_id(document.data),
                first=first.place,
            )
