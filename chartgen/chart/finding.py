"""Find the charts at the paths that a command is given. A path may be a folder of charts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from chartgen.chart import lock
from chartgen.chart.edit.draft import require_chart
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.reading import cannot_read
from chartgen.settings import config as config_file
from chartgen.settings.config import Config, load_config
from chartgen.settings.project import Project
from chartgen.settings.project_file import find_project


class Charts(NamedTuple):
    wanted: list[Path]
    passed_over: list[Path]  # The charts that `is_wanted` rejected.


def is_chart(folder: Path) -> bool:
    return (folder / "Chart.yaml").is_file()


def is_library(chart: Path) -> bool:
    """Say whether this is a library chart that chartgen made to hold its GPU templates."""
    config = config_file.load_config(chart) if is_chart(chart) else None
    return bool(config and config.is_library)


def is_attached(chart: Path) -> bool:
    """Say whether chartgen manages a chart's GPU settings, as it does after `attach` or `new`.

    A chartgen.yaml alone does not show that, since it may hold only snapshot or project settings.
    """
    config = config_file.load_config(chart)
    return bool(config and (not config.is_bare or (chart / lock.FILE).exists()))


def find_charts(
    paths: Sequence[Path],
    project_of: Callable[[Path], Project],
    is_wanted: Callable[[Path], bool] = is_attached,
) -> Charts:
    """List each chart at or below the paths once.

    A path that holds no chart is listed as wanted, so that the command reports an error for it. If
    no chart is wanted, the first chart is listed as wanted for the same reason.
    """
    by_real_path: dict[Path, Path] = {}
    for path in paths:
        charts = [path]
        if not is_chart(path):
            charts = list(charts_below(path, project_of(path))) or [path]
        for chart in charts:
            by_real_path[chart.resolve()] = chart
    wanted, passed_over = [], []
    for chart in by_real_path.values():
        if is_chart(chart) and not is_wanted(chart):
            passed_over.append(chart)
        else:
            wanted.append(chart)
    if not wanted:
        return Charts(passed_over[:1], [])
    return Charts(wanted, passed_over)


def charts_below(
    folder: Path, project: Project, ancestors: tuple[Path, ...] = ()
) -> Iterator[Path]:
    """List the charts at any depth. A subchart is listed only if chartgen is attached to it.

    `ancestors` holds the folders that are being searched, so that a loop of symlinks ends.
    """
    if not folder.is_dir() or folder.resolve() in ancestors:
        return
    ancestors = (*ancestors, folder.resolve())
    try:
        children = [path for path in sorted(folder.iterdir()) if path.is_dir()]
        for child in children:
            if child.name.startswith(".") or project.excludes(child):
                continue
            if is_chart(child):
                yield child
                yield from filter(is_attached, charts_below(child / "charts", project, ancestors))
            else:
                yield from charts_below(child, project, ancestors)
    except OSError as error:
        raise cannot_read(Path(error.filename or folder), error) from None


def is_one_chart(path: Path) -> bool:
    """Say whether a path is a chart's archive or folder."""
    return path.is_file() or (path / "Chart.yaml").is_file()


def attached_config(root: Path, project: Project | None = None) -> Config:
    """Read a chart's chartgen.yaml, with the given `project` or else the nearest one."""
    require_chart(root)
    config = load_config(root)
    if config is None or not is_attached(root):
        raise ChartgenError("not-attached", Place(str(root)))
    check_snapshot_folder(root, root / config.snapshot_dir)
    return replace(config, project=find_project(root) if project is None else project)


def check_snapshot_folder(root: Path, folder: Path) -> None:
    """Refuse a snapshot folder that Helm reads, since the folder goes into .helmignore."""
    chart, real = root.resolve(), folder.resolve()
    read_by_helm = (chart / name for name in ("templates", "charts", "crds"))
    if chart.is_relative_to(real) or any(map(real.is_relative_to, read_by_helm)):
        raise ChartgenError(
            "invalid-config",
            Place(str(folder)),
            problem="snapshots cannot go into a folder that Helm reads",
            remedy="Give them a folder of their own, with snapshot.dir or --dir.",
        )
