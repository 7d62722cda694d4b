"""Workloads as `attach` sees them, built without Helm, and small charts for Helm to render."""

import pytest

from chartgen.commands.attach.discovery import workloads_in
from chartgen.diagnostics import ChartgenError
from chartgen.helm.program import Helm, Sourced
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.kube.kinds import builtin_kinds
from tests.support.builders import CHART_YAML, pod, workload, write_files

APP = "templates/app.yaml"


def pools(manifest, template=APP):
    return workloads_in([Sourced(template, manifest)], builtin_kinds(), Trial())


def seen(name="a", kind="Deployment", template=APP, containers=("main",), labels=None, **fields):
    """Build a rendered workload. `fields` go into its pod."""
    manifest = workload(kind, name, metadata={"labels": labels}, **fields)
    pod(manifest)["containers"] = [{"name": each, "image": "a:1"} for each in containers]
    return pools(manifest, template)[0]


def renamed(first, *others):
    """Make the others the versions of `first` under other release names."""
    first.renamed = list(others)
    return first


def named(*names):
    return renamed(*map(seen, names))


def ray(*groups, name="x"):
    """Build the pools of a RayCluster: its head, and these groups of workers."""
    holder = {"template": {"spec": {"containers": [{"name": "ray", "image": "ray:2"}]}}}
    workers = [{"groupName": group, **holder} for group in groups]
    spec = {"headGroupSpec": holder, "workerGroupSpecs": workers}
    header = {"apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": {"name": name}}
    return pools({**header, "spec": spec})


def ids(workloads):
    return [each.id for each in workloads]


def scratch(folder, files):
    return ScratchChart(Helm(), write_files(folder, {"Chart.yaml": CHART_YAML, **files}))


def refusal(function, *arguments, **options):
    """Return the diagnostic with which a call fails."""
    with pytest.raises(ChartgenError) as caught:
        function(*arguments, **options)
    return caught.value.diagnostic
