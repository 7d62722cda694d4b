"""Fleets to judge against, and `fit` as a function."""

import json
import tempfile
from pathlib import Path

from chartgen.files.yaml import dump_all
from tests.support.builders import main_container, pod, python_outcome, workload
from tests.support.tools import chartgen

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
