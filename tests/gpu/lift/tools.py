"""Small pods, and a way to run the lift on them without the checks that follow it in `render`."""

from functools import cache
from typing import NamedTuple

from chartgen import render
from chartgen.files.yaml import dump_all
from chartgen.gpu.lift.moving import move_documents
from chartgen.gpu.lift.traits import KnownVendors
from chartgen.gpu.rendering import as_stream
from chartgen.gpu.results import Results
from chartgen.gpu.run import Run, as_list
from chartgen.kube.kinds import builtin_kinds, pools_of
from chartgen.kube.manifests import parse_manifests
from chartgen.settings.profiles import load_profiles
from chartgen.settings.settings import UserValues, resolve
from tests.support.builders import affinity, parse, pod, workload

GPU, AMD, EFA = "nvidia.com/gpu", "amd.com/gpu", "vpc.amazonaws.com/efa"
PRODUCT, MEMORY, PRESENT = f"{GPU}.product", f"{GPU}.memory", f"{GPU}.present"
GKE_MODEL = "cloud.google.com/gke-accelerator"
TYPE, ZONE = "node.kubernetes.io/instance-type", "topology.kubernetes.io/zone"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
TOLERATION = {"key": GPU, "operator": "Exists", "effect": "NoSchedule"}
SKU = {"key": "sku", "operator": "Equal", "value": "gpu", "effect": "NoSchedule"}
profiles = cache(load_profiles)


def settings(**gpu):
    return resolve(UserValues({"gpu": gpu}, []), profiles(), "gpu")


def new_run(**gpu):
    return Run(settings(**gpu), "gpu")


@cache
def destination(platform):
    return new_run(clusterPlatform=platform).destination


@cache
def known():
    return KnownVendors(profiles(), settings().profiles)


def pool_of(manifest):
    return pools_of(manifest, builtin_kinds())[0]


def rule(key, *values, operator="In"):
    return {"key": key, "operator": operator, **({"values": list(values)} if values else {})}


def requiring(*terms):
    """A pod's fields with a node affinity. Each term is a list of rules."""
    return {"affinity": affinity(*({"matchExpressions": list(term)} for term in terms))}


def preferring(*terms):
    entries = [{"weight": 1, "preference": {"matchExpressions": term}} for term in terms]
    return {"affinity": {"nodeAffinity": {PREFERRED: entries}}}


def box(name="main", limits=None, claims=(), **fields):
    """A container. A claim is a name, or a whole entry."""
    uses = [{"name": use} if isinstance(use, str) else use for use in claims]
    resources = {key: value for key, value in (("limits", limits), ("claims", uses)) if value}
    return {
        "name": name,
        "image": "app:1",
        **({"resources": resources} if resources else {}),
    } | fields


def job(*containers, kind="Job", annotations=None, **fields):
    """A workload, by default with one NVIDIA GPU. `annotations` are the pod's."""
    manifest = workload(kind, containers=list(containers or [box(limits={GPU: 1})]), **fields)
    if annotations:
        manifest["spec"]["template"]["metadata"]["annotations"] = annotations
    return manifest


def env(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


def host_path(name, path):
    return {"name": name, "hostPath": {"path": path}}


def mount(name, path="/here"):
    return {"name": name, "mountPath": path}


def request(name="gpu", device_class="gpu.nvidia.com", **fields):
    return {"name": name, "exactly": {"deviceClassName": device_class, **fields}}


def selecting(*expressions):
    return [{"cel": {"expression": expression}} for expression in expressions]


def template(*requests, name="one", **fields):
    devices = {"requests": list(requests or [request()]), **fields}
    return named(
        "ResourceClaimTemplate", name, "resource.k8s.io/v1", spec={"spec": {"devices": devices}}
    )


def claims_of(*names):
    """A pod's fields with a claim for each of these templates, named like it."""
    return {"resourceClaims": [{"name": name, "resourceClaimTemplateName": name} for name in names]}


def claimer(*requests, **fields):
    """A template, and a Job that holds its devices."""
    return [template(*requests, **fields), job(box(claims=["one"]), **claims_of("one"))]


def named(kind, name="x", api_version="v1", metadata=None, **fields):
    metadata = {"name": name, **(metadata or {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def marked(manifest, text="vendor=nvidia access=devicePlugin count=1"):
    manifest["metadata"]["annotations"] = {"chartgen/gpu": text}
    return manifest


def rendered(*containers, kind="Job", **gpu):
    """What `render` makes of a workload that has no GPU."""
    return render([job(*(containers or [box()]), kind=kind)], {"gpu": gpu}).objects


class Outcome(NamedTuple):
    objects: list
    results: Results

    @property
    def pod(self):
        return pod(self.objects[-1])

    @property
    def resources(self):
        return [container.get("resources") for container in self.pod["containers"]]

    @property
    def requests(self):
        """The requests of each claim template."""
        templates = [each for each in self.objects if each["kind"] == "ResourceClaimTemplate"]
        return [each["spec"]["spec"]["devices"]["requests"] for each in templates]

    @property
    def lost(self):
        return [text.partition(" loses ")[2][:-1] for text in self.said("not-carried-over")]

    def said(self, code):
        return [each.message for each in self.results.diagnostics if each.code == code]


def move(*manifests, goal="replace", **gpu):
    documents = parse_manifests(dump_all(manifests), "in.yaml")
    vendors = as_list(gpu.get("vendor", []))
    results = move_documents(
        documents, settings(**gpu), "gpu", profiles(), vendors, None, goal=goal
    )
    return Outcome(parse(as_stream(results)), results)
