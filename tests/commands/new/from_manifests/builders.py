"""Small objects, and the steps of `new --from` that need no Helm."""

from chartgen.commands.new.from_manifests.index import Index
from chartgen.commands.new.from_manifests.layout import lay_out
from chartgen.commands.new.from_manifests.references import References
from chartgen.commands.new.from_manifests.templates import Templates
from chartgen.commands.new.from_manifests.workload_values import main_containers
from chartgen.commands.new.from_manifests.yaml_text import template_lines
from chartgen.diagnostics import Place
from chartgen.files.yaml import Document
from chartgen.tree.overlay import merge
from tests.support.builders import parse

API_VERSIONS = {
    **dict.fromkeys(("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"), "apps/v1"),
    **dict.fromkeys(("Job", "CronJob"), "batch/v1"),
    **dict.fromkeys(("HTTPRoute", "GRPCRoute"), "gateway.networking.k8s.io/v1"),
    "HorizontalPodAutoscaler": "autoscaling/v2",
    "PodDisruptionBudget": "policy/v1",
    "Ingress": "networking.k8s.io/v1",
    "Route": "route.openshift.io/v1",
}


def data(text):
    """Read a map in YAML's flow style, given without its braces."""
    return parse(f"{{{text}}}")[0]


def thing(identity, fields=""):
    """Build the object `Kind/name` or `Kind/namespace/name`, with further fields."""
    kind, *namespace, name = identity.split("/")
    manifest = {"apiVersion": API_VERSIONS.get(kind, "v1"), "kind": kind, **data(fields)}
    manifest["metadata"] = {"name": name, **manifest.get("metadata", {})}
    if namespace:
        manifest["metadata"]["namespace"] = namespace[0]
    return manifest


def app(identity="Deployment/web", pod="", fields=""):
    """Build a workload whose pods have the label `app` with its name, and these fields."""
    manifest = thing(identity, fields)
    template = {
        "metadata": {"labels": {"app": manifest["metadata"]["name"]}},
        "spec": {"containers": [{"name": "main"}], **data(pod)},
    }
    return merge([manifest, {"spec": {"template": template}}])


def documents(objects):
    return [Document(each, "", Place("in.yaml")) for each in objects]


def layout_of(objects, earlier=None):
    index = Index(objects, "shop")
    return lay_out(index, References(index, "c").users(), earlier or {})


def templates_of(*objects, literal=()):
    """Write the templates of the chart `c`, whose main namespace is `shop`."""
    index, layout = Index(objects, "shop"), layout_of(objects)
    for each in objects:
        containers = main_containers(each, {}, layout[id(each)], {})
        layout[id(each)] = layout[id(each)]._replace(containers=containers)
    return Templates("c", index, References(index, "c"), layout, documents(objects), literal)


def text_of(tree):
    return "".join(f"{line}\n" for line in template_lines(tree))


def defaults(values):
    return (parse(values.text()) or [{}])[0]


def keys(values):
    return [key for key, _ in values.rows()]
