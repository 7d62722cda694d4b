"""Ways to set up a small matrix, and to read a report."""

import json

from chartgen.files.yaml import dump, load_map
from tests.support.tools import chartgen, run

FEW_AXES = {
    "gpu.access": ["auto", "host"],
    "gpu.placement": ["auto"],
    "gpu.createRuntimeClass": [False],
    "gpu.cdiDevice": [""],
    "gpu.projectOpenclIcd": [True],
    "gpu.clusterPlatform": [""],
}


def configure(folder, **snapshot):
    path = folder / "chartgen.yaml"
    config = load_map(path.read_text(), path.name)
    path.write_text(dump({**config, "snapshot": {**config.get("snapshot", {}), **snapshot}}))


def report(source, *flags, expect=1):
    return json.loads(chartgen("snapshot", source, "--format", "json", *flags, expect=expect).out)


def shown(source, case, *flags):
    return chartgen("snapshot", source, "--show", case, *flags).out


def git(root, *words):
    run("git", "-C", root, "-c", "user.name=test", "-c", "user.email=test@example.com", *words)


def commit(root):
    for words in (["init"], ["add", "."], ["commit", "-m", "snapshots"]):
        git(root, *words)
