"""Small manifests and charts, built inside the tests that use them."""

import json
from pathlib import Path

import chartgen
from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.first_time import generate_first_time
from chartgen.files.yaml import dump_all, load_documents
from chartgen.kube.kinds import kind_names
from chartgen.kube.manifests import objects_in
from chartgen.kube.one_off import build_workload
from chartgen.settings.config import Config
from chartgen.settings.profiles import load_profiles
from chartgen.tree.paths import clone, dig
from tests.support.tools import read_yaml

CHART_YAML = "apiVersion: v2\nname: app\nversion: 0.1.0\n"
REQUIRED = ("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution")


def workload(kind="Deployment", name="app", container=None, metadata=None, **pod_fields):
    manifest = clone(build_workload("example.com/app:1.2", kind, name, []))
    pod(manifest)["containers"][0].update({"name": "main", **(container or {})})
    pod(manifest).update(pod_fields)
    manifest["metadata"].update(metadata or {})
    return manifest


def pod(manifest):
    spec = dig(manifest, "spec", "jobTemplate", "spec") or manifest["spec"]
    return dig(spec, "template", "spec") or spec


def main_container(manifest):
    return pod(manifest)["containers"][0]


def terms(manifest):
    return dig(pod(manifest), *REQUIRED, "nodeSelectorTerms")


def affinity(*node_terms):
    return {REQUIRED[1]: {REQUIRED[2]: {"nodeSelectorTerms": list(node_terms)}}}


def names(items):
    return [item["name"] for item in items or ()]


def find(objects, kind, name=None):
    (found,) = (o for o in objects if o["kind"] == kind and name in (None, o["metadata"]["name"]))
    return found


def parse(text):
    return [each.data for each in load_documents(text, "test") if each.data is not None]


def write_files(root, files):
    for name, content in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(root)


def read_files(root):
    """Every file's bytes, and every folder."""
    paths = sorted(Path(root).rglob("*"))
    return {p.relative_to(root).as_posix(): p.is_dir() or p.read_bytes() for p in paths}


def edit(path, old, new):
    text = path.read_bytes().decode()
    assert old in text
    path.write_bytes(text.replace(old, new, 1).encode())


def deployment_template(name="{{ .Release.Name }}-app", kind="Deployment"):
    return dump_all([workload(kind, "app")]).replace("  name: app\n", f"  name: {name}\n", 1)


def write_chart(root, files=None):
    defaults = {
        "Chart.yaml": CHART_YAML,
        "values.yaml": "replicas: 1\n",
        "templates/app.yaml": deployment_template(),
    }
    return write_files(
        root, {k: v for k, v in {**defaults, **(files or {})}.items() if v is not None}
    )


def echo_chart(root, **settings):
    """A chart whose one wrapped template prints the value `manifests`, of any kind."""
    write_chart(root, {"templates/app.yaml": "{{ .Values.manifests }}\n"})
    everything = {"profiles": ("nvidia", *(name for name in load_profiles() if name != "nvidia"))}
    everything["kinds"] = tuple(kind_names())
    draft = Draft(root)
    config = Config(templates=("templates/app.yaml",), **everything | settings)
    generate_first_time(draft, config, {"clusterPlatform": ""})  # As `render` has it.
    draft.apply()
    return root


def comparable(outcome):
    """Objects in one order, without the mark by which `render` knows its own class."""
    if isinstance(outcome, str):
        return outcome
    objects = [clone(each) for data in outcome for each in objects_in(data)]
    for each in objects:
        if each["kind"] == "RuntimeClass":
            (dig(each, "metadata", "annotations") or {}).pop("chartgen/managed", None)
    return sorted(objects, key=lambda each: json.dumps(each, sort_keys=True))


def python_outcome(manifests, values, **options):
    try:
        text = chartgen.render(manifests, values, **options).text
        return [each for data in read_yaml(text) for each in objects_in(data)]
    except chartgen.ChartgenError as error:
        return error.code
