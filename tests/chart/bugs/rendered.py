"""Build the objects of a render, for the tests of the checks that compare them with each other."""

from chartgen.chart.bugs.history import History
from chartgen.chart.bugs.object_facts import facts_of
from chartgen.chart.bugs.release import Release
from chartgen.helm.program import Sourced
from chartgen.helm.scratch import Trial
from chartgen.tree.paths import dotted

FILE = "templates/a.yaml"
RBAC = "rbac.authorization.k8s.io/v1"
API_VERSIONS = {
    **dict.fromkeys(("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"), "apps/v1"),
    **dict.fromkeys(("Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"), RBAC),
    "Job": "batch/v1",
    "Ingress": "networking.k8s.io/v1",
}
HOOK = {"helm.sh/hook": "pre-install"}
APP = {"app": "rel"}  # The release is named rel.


def made(kind, name="a", *, namespace=None, labels=None, annotations=None, **fields):
    metadata = {"name": name, "namespace": namespace, "labels": labels, "annotations": annotations}
    metadata = {key: value for key, value in metadata.items() if value is not None}
    return {"apiVersion": API_VERSIONS.get(kind, "v1"), "kind": kind, "metadata": metadata} | fields


OPERATED = made("Database", apiVersion="example.com/v1")


def workload(kind="Deployment", name="a", *, pod_labels=APP, main=(), pod=(), spec=(), **metadata):
    """`main` has further fields for the container, `pod` for its pod, `spec` for the workload."""
    container = {"name": "main", "image": "app:1", **dict(main)}
    pod_spec = {"containers": [container], **dict(pod)}
    template = {"metadata": {"labels": pod_labels}, "spec": pod_spec}
    spec = {"selector": {"matchLabels": pod_labels}, "template": template, **dict(spec)}
    return made(kind, name, spec=spec, **metadata)


def running_as(account, **more):
    return workload(pod={"serviceAccountName": account}, **more)


def reading(kind, name, **more):
    """Make a workload that takes its environment from a Secret or a ConfigMap."""
    field = {"Secret": "secretRef", "ConfigMap": "configMapRef"}[kind]
    return workload(main={"envFrom": [{field: {"name": name}}]}, **more)


def service(name="a", *ports, selector=APP, **metadata):
    return made("Service", name, spec={"selector": selector, "ports": list(ports)}, **metadata)


def binding(*accounts, role="view", role_kind="ClusterRole"):
    subjects = [{"kind": "ServiceAccount", "name": name} for name in accounts]
    return made("RoleBinding", roleRef={"kind": role_kind, "name": role}, subjects=subjects)


def release_of(*objects, values=None, otherwise=()):
    """`otherwise` has what the chart makes under other values. An object may be `Sourced`."""

    def with_facts(each):
        place = each if isinstance(each, Sourced) else Sourced(FILE, each)
        return place, facts_of(place.data)

    history = History()
    for each in (*objects, *otherwise):
        history.add(*with_facts(each))
    trial = Trial(release="rel", values=values or {})
    return Release(trial, [with_facts(each) for each in objects], history)


def places(symptoms):
    return [f"{each.code} {dotted(each.path)}" for each in symptoms]


def messages(symptoms):
    return [each.diagnostic.message for each in symptoms]
