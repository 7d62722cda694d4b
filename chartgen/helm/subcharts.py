"""Add or remove the subcharts of a chart's temporary copy, without `helm dependency build`."""

import shutil
from pathlib import Path

from chartgen.files.reading import read_text
from chartgen.files.yaml import load_map
from chartgen.helm.program import chart_metadata, copy_chart
from chartgen.tree.paths import Map, dig, find_all

_LOCAL = "file://"
# This depth limit ends a cycle of dependencies. Helm then reports a missing dependency.
_MAX_DEPTH = 8


def add_local_dependencies(original: Path, copy: Path, depth: int = 0) -> None:
    """Copy each missing `file://` dependency into `copy`, resolving its path from `original`."""
    if depth >= _MAX_DEPTH:
        return
    for dependency in missing_dependencies(copy):
        name, repository = str(dig(dependency, "name")), str(dig(dependency, "repository"))
        folder = (original / repository.removeprefix(_LOCAL)).resolve()  # `original` may not exist.
        is_local_chart = repository.startswith(_LOCAL) and (folder / "Chart.yaml").is_file()
        if is_local_chart and "/" not in name and not _subchart_paths(copy, name):
            subchart = copy_chart(folder, copy / "charts" / name)
            add_local_dependencies(folder, subchart, depth + 1)


def copy_missing_dependencies(original: Path, copy: Path) -> None:
    """Copy the built dependencies of `original` that `copy` lacks because git ignores them."""
    for dependency in missing_dependencies(copy):
        for path in _subchart_paths(original, str(dependency.get("name"))):
            (copy / "charts").mkdir(exist_ok=True)
            if path.is_dir():
                copy_chart(path, copy / "charts" / path.name)
            else:
                shutil.copyfile(path, copy / "charts" / path.name)


def missing_dependencies(chart: Path) -> list[Map]:
    """List the dependencies that a chart declares, and does not have under charts/."""
    file = chart / "requirements.yaml"
    requirements: Map = {}
    if file.is_file():
        requirements = load_map(read_text(file), str(file), allow_repeats=True)
    missing = []
    for dependency in find_all(chart_metadata(chart) | requirements, "dependencies"):
        if isinstance(dependency, dict) and not _subchart_paths(chart, str(dependency.get("name"))):
            missing.append(dependency)
    return missing


def put_subchart(copy: Path, name: str, folder: Path) -> None:
    """Make the chart in `folder` a subchart of `copy`, replacing any subchart of that name."""
    remove_subchart(copy, name)
    copy_chart(folder, copy / "charts" / name)


def remove_subchart(copy: Path, name: str) -> None:
    for path in _subchart_paths(copy, name):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def _subchart_paths(chart: Path, name: str) -> list[Path]:
    """List the folders and archives under charts/ that hold the subchart of this name."""
    folders = [file.parent for file in chart.glob("charts/*/Chart.yaml")]
    paths = [folder for folder in folders if chart_metadata(folder).get("name") == name]
    paths += chart.glob(f"charts/{name}-[0-9]*.tgz")
    paths += chart.glob(f"charts/{name}-v[0-9]*.tgz")
    return paths
