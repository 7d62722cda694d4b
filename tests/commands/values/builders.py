"""Charts in memory, wanted changes and renders, for the tests that need no Helm."""

from chartgen.commands.values.fields import FIELDS, OBJECTS
from chartgen.commands.values.finding import gpu_request_of
from chartgen.commands.values.keys import Key
from chartgen.commands.values.renders import Output
from chartgen.commands.values.scope import Scope
from chartgen.commands.values.wants import Goal, WantedChange
from chartgen.diagnostics import Place
from chartgen.files.yaml import Document, dump
from chartgen.gpu.run import Run
from chartgen.helm.package import Package
from chartgen.kube.kinds import pools_of
from chartgen.kube.workloads import Workload
from chartgen.settings.profiles import load_profiles
from chartgen.settings.project import NO_PROJECT
from chartgen.settings.settings import UserValues
from tests.support.builders import workload

FIELD = {field.name: field for field in (*FIELDS, OBJECTS)}
PROFILES = load_profiles()
TEMPLATE = "templates/a.yaml"
JOB = (TEMPLATE, "Job", 0)
NVIDIA, AMD = "nvidia.com/gpu", "amd.com/gpu"
A, B, C = ({"name": name, "value": "1"} for name in "ABC")


def request(mode="add", **gpu):
    return gpu_request_of(UserValues({"gpu": gpu}, []), PROFILES, "gpu", mode, NO_PROJECT)


KINDS = Run(request().settings, "gpu").kinds


def package(files):
    """A chart in memory. A file that is not text is written as YAML."""
    texts = {name: data if isinstance(data, str) else dump(data) for name, data in files.items()}
    return Package("app", {name: text.encode() for name, text in texts.items()}, {})


def scope(values="", template=""):
    return Scope(package({"values.yaml": values, TEMPLATE: template}), TEMPLATE, {})


def key(path, field, shape="plain"):
    steps = tuple(int(step) if step.isdecimal() else step for step in path.split("."))
    return Key(steps, FIELD[field], shape)


def job(name="app", metadata=None, pod=None, **container):
    return workload("Job", name, container, metadata, **(pod or {}))


def limits(name, count=1):
    return {"limits": {name: count}}


def output(*manifests):
    objects = {}
    for manifest in manifests:
        number = sum(kind == manifest["kind"] for _, kind, _ in objects)
        objects[TEMPLATE, manifest["kind"], number] = manifest
    return Output("", objects)


def as_workload(manifest):
    return Workload(manifest, pools_of(manifest, KINDS), Document(manifest, "", Place()))


def goal(before, after, *others, added=()):
    """The goal of turning one workload into another, beside objects that must stay."""
    changed = [((TEMPLATE, after["kind"], 0), as_workload(after))]
    return Goal(output(before, *others), changed, KINDS, list(added))


def want(field, before=None, after=None):
    container = "main" if FIELD[field].level == "container" else ""
    return WantedChange(JOB, "", container, FIELD[field], "Job/app", before, after)
