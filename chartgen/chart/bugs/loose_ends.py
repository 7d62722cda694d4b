"""Find the objects of a rendered chart that are left unconnected, or are the odd one out.

Examples are a volume that nothing mounts, a Role that nothing binds, and an object that lacks the
labels, the image registry or the namespace that the others have.
"""

from collections import Counter
from collections.abc import Iterator

from chartgen.chart.bugs.object_facts import UNTRACKED_NAMES, ObjectsWithFacts, installed_namespace
from chartgen.chart.bugs.release import Release
from chartgen.chart.bugs.symptoms import Symptom, symptom_at
from chartgen.chart.search.samples import SAMPLE_PREFIX
from chartgen.helm.defaults import NAMESPACE
from chartgen.kube.manifests import is_hook, name_of, namespace_of
from chartgen.tree.paths import dig

# The kinds that belong in the namespace of the pods.
_KINDS_BESIDE_PODS = (
    "Deployment",
    "StatefulSet",
    "DaemonSet",
    "CronJob",
    "Job",
    "Service",
    "ServiceAccount",
    "Secret",
    "ConfigMap",
    "Ingress",
    "PersistentVolumeClaim",
    "PodDisruptionBudget",
    "HorizontalPodAutoscaler",
    "NetworkPolicy",
)

_KINDS_THAT_MAY_BE_ELSEWHERE = ("Role", "RoleBinding", "ServiceMonitor", "PodMonitor", "HTTPRoute")

# A label or an annotation is meant for every object if this many, and this share of them, have it.
_FEWEST_OBJECTS = 3
_NEARLY_ALL = 0.7


def loose_ends(release: Release) -> Iterator[Symptom]:
    """Report the unconnected volumes and Roles, and then the objects that are the odd one out."""
    objects = release.objects
    for each, facts in objects:
        for path, name in facts.unmounted_volumes:
            if name and each.source not in release.history.files_with_spare_volumes:
                yield symptom_at("volume-not-mounted", each, path, name, name=name)
    yield from _unbound_roles(release)
    yield from _common_metadata_left_out(objects)
    yield from _images_without_registry(objects)
    moves_namespace = any(release.values.get(key) for key in ("namespaceOverride", "namespace"))
    yield from _stray_namespaces(objects, moves_namespace=moves_namespace)


def _unbound_roles(release: Release) -> Iterator[Symptom]:
    """Find the Roles that no binding names, in a release that has a ServiceAccount to bind."""
    bound = {each.name for each in release.references if each.path == ("roleRef",)}
    bound.update(UNTRACKED_NAMES)
    has_account = bool(release.names_of("ServiceAccount"))
    for each, _ in release.objects:
        if has_account and each.data["kind"] == "Role" and name_of(each.data) not in bound:
            yield symptom_at("role-not-bound", each, ("kind",))


def _common_metadata_left_out(objects: ObjectsWithFacts) -> Iterator[Symptom]:
    """Find the few objects that lack a user's label or annotation which nearly all others have."""
    own = [each for each, _ in objects if not each.source.startswith("charts/")]
    for field in ("labels", "annotations"):
        counts: Counter[str] = Counter()
        for each in own:
            keys = dig(each.data, "metadata", field) or ()
            counts.update(key for key in keys if str(key).startswith(SAMPLE_PREFIX))
        for key, count in counts.items():
            if count < max(_FEWEST_OBJECTS, _NEARLY_ALL * len(own)):
                continue
            for each in own:
                if key not in (dig(each.data, "metadata", field) or ()) and not is_hook(each.data):
                    yield symptom_at("common-metadata-left-out", each, ("metadata", field))


def _images_without_registry(objects: ObjectsWithFacts) -> Iterator[Symptom]:
    """Find an image such as `org/app:1` where the release also has `example.com/org/app:1`."""
    shortened = set()
    for _, facts in objects:
        for _, image in facts.images:
            registry, _, rest = image.partition("/")
            if "." in registry and "/" in rest:
                shortened.add(rest)
    for each, facts in objects:
        for path, image in facts.images:
            if image in shortened:
                yield symptom_at("registry-left-out", each, path)


def _stray_namespaces(objects: ObjectsWithFacts, *, moves_namespace: bool) -> Iterator[Symptom]:
    """Find the few objects that lack the namespace which most of the others are given."""
    own = []
    for each, _ in objects:
        if not (is_hook(each.data) or each.source.startswith("charts/")):
            own.append(each)
    beside_pods = [each for each in own if each.data["kind"] in _KINDS_BESIDE_PODS]
    if not beside_pods:
        return
    ((common, count),) = Counter(namespace_of(each.data) for each in beside_pods).most_common(1)
    if not common or count <= len(beside_pods) / 2:
        return
    if common == NAMESPACE:
        for each in own:
            has_a_namespace = each.data["kind"] in _KINDS_BESIDE_PODS + _KINDS_THAT_MAY_BE_ELSEWHERE
            if has_a_namespace and not namespace_of(each.data):
                yield symptom_at("namespace-unset", each, ("metadata",))
    elif moves_namespace:
        for each in beside_pods:
            if installed_namespace(each.data) == NAMESPACE:
                yield symptom_at("namespace-differs", each, ("metadata", "namespace"))
