"""Tiny kustomizations in the current folder, which the fixture `repo` makes a repository."""

from pathlib import Path

from chartgen.commands.render.overlays.inputs import overlay_at, read_inputs
from chartgen.files.yaml import dump
from chartgen.gitops.repository import Repository
from tests.support.builders import write_files


def thing(name, kind="Pod", namespace=None, **fields):
    metadata = {"name": name}
    if namespace:
        metadata["namespace"] = namespace
    return {"apiVersion": "v1", "kind": kind, "metadata": metadata, **fields}


def write(files):
    """Write texts or data. A name that ends in a slash stands for that folder's kustomization."""
    for name, content in files.items():
        path = f"{name}kustomization.yaml" if name.endswith("/") else name
        write_files(".", {path: content if isinstance(content, str) else dump(content)})


def overlay_in(folder):
    return overlay_at(Path(folder).absolute(), Repository(Path(folder)), may_pull=False)


def is_skipped(path):
    return "skipped" in path.name


def inputs_of(*sources):
    return read_inputs(sources, is_skipped, may_pull=False)


def relative(paths):
    return [path.absolute().relative_to(Path.cwd()).as_posix() for path in paths]
