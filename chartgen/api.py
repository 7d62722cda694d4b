"""The library's entry point."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from chartgen.diagnostics import Place
from chartgen.files.plain_data import plain_data
from chartgen.files.reading import check_size
from chartgen.files.yaml import Document, dump_all
from chartgen.gpu.cluster import ClusterView
from chartgen.gpu.modes import mode_of
from chartgen.gpu.rendering import Rendered, render_documents
from chartgen.kube.manifests import all_objects, parse_manifests, read_manifests
from chartgen.settings.profiles import load_profiles
from chartgen.settings.settings import read_values
from chartgen.settings.validate import Layer

Manifests = str | PathLike[str] | Iterable[Mapping[str, Any]]


def render(
    manifests: Manifests,
    values: Mapping[str, Any] | None = None,
    *,
    values_key: str = "gpu",
    vendors_dirs: Iterable[str | Path] = (),
    existing: Manifests | None = None,
    replace: bool = False,
    remove: bool = False,
) -> Rendered:
    """Give the workloads in `manifests` GPU access, as `chartgen render` does.

    `manifests` is YAML or JSON text, the Path of a file or folder, or objects as plain data;
    it is not changed. `values` has the shape of a values file, such as
    `{"gpu": {"vendor": "amd"}}`, and `enabled` defaults to true.
    `existing` is the cluster's RuntimeClasses, with its Nodes if the platform is `auto`.
    None means that there is no cluster to ask. `replace` first takes out the GPU access that the
    workloads have, and `remove` does only that.

    Raises ChartgenError for bad input.
    """
    place = Place("<values>")
    user = read_values().with_layer(Layer(plain_data(dict(values or {}), place), place))
    live = None if existing is None else all_objects(_documents(existing, "<existing>"))
    return render_documents(
        _documents(manifests, "<manifests>"),
        user,
        load_profiles(vendors_dirs),
        values_key,
        None if live is None else ClusterView.from_objects(live),
        mode_of(replace=replace, remove=remove),
    )


def _documents(manifests: Manifests, name: str) -> list[Document]:
    if isinstance(manifests, PathLike):
        return read_manifests([Path(manifests)])
    if isinstance(manifests, Mapping):
        manifests = [manifests]
    text = manifests if isinstance(manifests, str) else dump_all(map(dict, manifests))
    check_size(len(text), name)
    return parse_manifests(text.removeprefix("\ufeff"), name)
