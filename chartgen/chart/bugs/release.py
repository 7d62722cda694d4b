"""The objects of one render, indexed for the checks that compare them with each other."""

from functools import cached_property

from chartgen.chart.bugs.history import History
from chartgen.chart.bugs.object_facts import (
    Name,
    ObjectsWithFacts,
    Reference,
    Selectable,
    installed_namespace,
    maps_in,
    names_made_by,
    port_names,
)
from chartgen.helm.scratch import Trial
from chartgen.kube.manifests import group_of, is_hook
from chartgen.tree.paths import Map, dig

# Custom resources that create no objects, or only the Secret that they name. Any other kind may
# have an operator that creates pods, Services and Secrets.
_PASSIVE_KINDS = (
    "Certificate",
    "Issuer",
    "ClusterIssuer",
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


class Release:
    """The objects that a chart renders with one set of values. `history` covers all values."""

    def __init__(self, trial: Trial, objects: ObjectsWithFacts, history: History) -> None:
        self.name, self.values = trial.release, trial.values
        self.objects, self.history = objects, history
        self.manifests = [each.data for each, _ in objects]
        self.by_name: dict[Name, dict[str, Map]] = {}  # The inner key is the namespace.
        for manifest in self.manifests:
            for name in names_made_by(manifest):
                self.by_name.setdefault(name, {})[installed_namespace(manifest)] = manifest
        self.has_operator = any(map(_may_make_objects, self.manifests))

    def find(self, kind: str, name: str, namespace: str) -> Map | None:
        return self.by_name.get((kind, name), {}).get(namespace)

    def names_of(self, kind: str) -> list[str]:
        return [name for its_kind, name in self.by_name if its_kind == kind]

    @cached_property
    def may_label_pods(self) -> bool:
        """Whether a Role lets pods change pods, as a database does to label its leader."""
        for manifest in self.manifests:
            if manifest["kind"] != "Role":
                continue
            for rule in maps_in(manifest.get("rules")):
                if "pods" in (rule.get("resources") or ()) and "patch" in (rule.get("verbs") or ()):
                    return True
        return False

    @cached_property
    def references(self) -> list[Reference]:
        """The fields, in all the objects, that name another object."""
        references = []
        for _, facts in self.objects:
            references += facts.references
        return references

    @cached_property
    def pods(self) -> list[Selectable]:
        """The pod templates of everything but hooks."""
        pods = []
        for each, facts in self.objects:
            if not is_hook(each.data):
                pods += facts.pods
        return pods

    @cached_property
    def services(self) -> list[Selectable]:
        services = []
        for manifest in self.manifests:
            if manifest["kind"] == "Service":
                labels = dig(manifest, "metadata", "labels") or {}
                ports = port_names(manifest.get("spec"))
                services.append(Selectable(manifest, labels, ports, installed_namespace(manifest)))
        return services


def _may_make_objects(manifest: Map) -> bool:
    group = group_of(manifest)
    is_custom = "." in group and not group.endswith(".k8s.io")
    return is_custom and manifest["kind"] not in _PASSIVE_KINDS
