"""Give a scratch copy of a chart the local dependencies that nobody has built yet."""

import shutil
from pathlib import Path

from chartgen.files.reading import read_text
from chartgen.files.yaml import load_map
from chartgen.helm.program import chart_metadata, copy_chart
from chartgen.tree.paths import Map, dig, find_all

_LOCAL = "file://"
_DEEPEST = 8  # Ends a cycle of dependencies, which Helm then reports as a missing one.


def add_local_dependencies(original: Path, copy: Path, depth: int = 0) -> None:
    """Copy each `file://` dependency from its folder, as seen from `original`, if it is missing."""
    for each in missing_dependencies(copy) if depth < _DEEPEST else ():
        name, repository = str(dig(each, "name")), str(dig(each, "repository"))
        folder = original / repository.removeprefix(_LOCAL)
        is_there = repository.startswith(_LOCAL) and (folder / "Chart.yaml").is_file()
        if is_there and "/" not in name and not _built(copy, name):
            add_local_dependencies(folder, copy_chart(folder, copy / "charts" / name), depth + 1)


def copy_missing_dependencies(original: Path, copy: Path) -> None:
    """Give a copy the built dependencies of `original` that it lacks, as git ignores them."""
    for each in missing_dependencies(copy):
        for path in _built(original, str(each.get("name"))):
            (copy / "charts").mkdir(exist_ok=True)
            (copy_chart if path.is_dir() else shutil.copyfile)(path, copy / "charts" / path.name)


def missing_dependencies(chart: Path) -> list[Map]:
    """List the dependencies that a chart declares, and does not have under charts/."""
    requirements = chart / "requirements.yaml"
    listed = (
        load_map(read_text(requirements), str(requirements), allow_repeats=True)
        if requirements.is_file()
        else {}
    )
    declared = find_all(chart_metadata(chart) | listed, "dependencies")
    return [e for e in declared if isinstance(e, dict) and not _built(chart, str(e.get("name")))]


def put_subchart(copy: Path, name: str, folder: Path) -> None:
    """Make the chart in `folder` a subchart of a copy, in place of any that is built."""
    remove_subchart(copy, name)
    copy_chart(folder, copy / "charts" / name)


def remove_subchart(copy: Path, name: str) -> None:
    for path in _built(copy, name):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def _built(chart: Path, name: str) -> list[Path]:
    folders = (each.parent for each in chart.glob("charts/*/Chart.yaml"))
    named = [each for each in folders if chart_metadata(each).get("name") == name]
    return [
        *named,
        *chart.glob(f"charts/{name}-[0-9]*.tgz"),
        *chart.glob(f"charts/{name}-v[0-9]*.tgz"),
    ]
