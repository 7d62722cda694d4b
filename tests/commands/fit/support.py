"""Fleets to judge against, and `fit` as a function."""

import json
import tempfile
from pathlib import Path

import pytest

from chartgen import ChartgenError
from chartgen import fit as report_fit
from chartgen.commands.fit.fleet.loading import load_fleet
from chartgen.files.yaml import dump_all, load_documents
from tests.support.builders import main_container, pod, python_outcome, workload
from tests.support.tools import chartgen

GPU = "nvidia.com/gpu"
ZONE = "topology.kubernetes.io/zone"
TYPE = "node.kubernetes.io/instance-type"


class Fitted:
    def __init__(self, data):
        self.data = data
        self.codes = [each["code"] for each in data["diagnostics"] if each["severity"] != "note"]

    def nodes(self, index=0):
        return {each["name"]: each for each in self.data["workloads"][index]["nodes"]}

    def verdicts(self, index=0):
        return {name: each["verdict"] for name, each in self.nodes(index).items()}

    def reasons(self, name):
        return "\n".join(self.nodes()[name]["reasons"])


def fit_run(manifests, fleet, *flags, expect=None):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "fleet.json")
        path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": fleet}))
        return chartgen("fit", "--fleet", path, *flags, stdin=dump_all(manifests), expect=expect)


def fit_text(manifests, fleet, *flags, expect=0):
    return fit_run(manifests, fleet, *flags, expect=expect).out


def fit(manifests, fleet, *flags, expect=0):
    return Fitted(json.loads(fit_text(manifests, fleet, "--format", "json", *flags, expect=expect)))


def with_gpu(manifest=None, **gpu):
    """Rendered with no RuntimeClass, unless the settings ask for one."""
    values = {"gpu": {"nvidia": {"runtimeClassName": ""}, **gpu}}
    return python_outcome([manifest or workload()], values)


def asking(**requests):
    return workload(container={"resources": {"limits": requests}})


def dra_object(kind, name, spec):
    return {
        "apiVersion": "resource.k8s.io/v1",
        "kind": kind,
        "metadata": {"name": name},
        "spec": spec,
    }


def device_class(expression="device.driver == 'gpu.nvidia.com'", **spec):
    selectors = [{"cel": {"expression": expression}}]
    return dra_object("DeviceClass", "gpu.nvidia.com", {"selectors": selectors, **spec})


def claim_template(name, **exactly):
    request = {"name": "gpu", "exactly": {"deviceClassName": "gpu.nvidia.com", **exactly}}
    return dra_object("ResourceClaimTemplate", name, {"spec": {"devices": {"requests": [request]}}})


def claiming(manifest, name, key="resourceClaimTemplateName"):
    pod(manifest)["resourceClaims"] = [{"name": "gpu", key: name}]
    main_container(manifest)["resources"] = {"claims": [{"name": "gpu"}]}
    return manifest


def requirement(key, operator, *values):
    return {"key": key, "operator": operator, **({"values": list(values)} if values else {})}


def cluster_config(*groups, version="1.34", key="managedNodeGroups"):
    metadata = {"name": "demo", "version": version}
    return {
        "apiVersion": "eksctl.io/v1alpha5",
        "kind": "ClusterConfig",
        "metadata": metadata,
        key: list(groups),
    }


def node_pool(name, *requirements, labels=None, group="karpenter.k8s.aws", **spec):
    reference = {"group": group, "name": name}
    template = {
        "metadata": {"labels": labels},
        "spec": {"requirements": list(requirements), "nodeClassRef": reference},
    }
    return {
        "apiVersion": "karpenter.sh/v1",
        "kind": "NodePool",
        "metadata": {"name": name},
        "spec": {"template": template, **spec},
    }


def fleet_of(*objects):
    return load_fleet(load_documents(dump_all(objects), "fleet.yaml"))


def host_of(*objects):
    (host,) = fleet_of(*objects).hosts
    return host


def refusal(*objects):
    """The message with which a fleet is refused."""
    with pytest.raises(ChartgenError) as caught:
        fleet_of(*objects)
    assert caught.value.code == "invalid-fleet"
    return caught.value.diagnostic.message.partition("a cluster's nodes: ")[2]


def label_of(machine, key):
    """A label's fixed value, or else its state in angle brackets."""
    return machine.labels.get(key, f"<{machine.other_label(key).state}>")


def bounds(machine, resource, wanted=1):
    return tuple(machine.amount(resource, wanted)[:2])


def judged(manifests, *fleet):
    """The first workload's verdict on each host, followed by its reasons without their remedies."""
    outcomes = []
    for host in report_fit(manifests, list(fleet)).as_data()["workloads"][0]["nodes"]:
        texts = [reason.partition(". ")[0].removesuffix(".") for reason in host["reasons"]]
        outcomes.append(" | ".join([host["verdict"], *texts]))
    return outcomes


def messages(manifests, *fleet):
    """The messages of the errors and warnings."""
    diagnostics = report_fit(manifests, list(fleet)).diagnostics
    return [each.message for each in diagnostics if each.severity != "note"]


def wanting(limits, kind="StatefulSet", name="app", replicas=None, **pod_fields):
    """A workload, by default of a kind whose rollouts need no spare device."""
    manifest = workload(kind, name, {"resources": {"limits": limits}}, **pod_fields)
    if replicas is not None:
        manifest["spec"]["replicas"] = replicas
    return manifest


def named(kind, name, api_version="example.com/v1", **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **fields}


def typed_pool(*types, **spec):
    return node_pool("p", requirement(TYPE, "In", *types), **spec)


def compute_class(*priorities, name="default", **spec):
    spec = {"priorities": list(priorities), "nodePoolAutoCreation": {"enabled": True}, **spec}
    return named("ComputeClass", name, "cloud.google.com/v1", spec=spec)
