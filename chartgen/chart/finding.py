"""Find the charts that a command is given: each by itself, or as a folder of them."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from chartgen.chart import lock
from chartgen.files.reading import cannot_read
from chartgen.settings import config as config_file
from chartgen.settings.project import Project


class Charts(NamedTuple):
    wanted: list[Path]
    passed_over: list[Path]


def is_chart(folder: Path) -> bool:
    return (folder / "Chart.yaml").is_file()


def is_library(chart: Path) -> bool:
    config = config_file.load_config(chart) if is_chart(chart) else None
    return bool(config and config.is_library)


def is_attached(chart: Path) -> bool:
    """Any chart may have a chartgen.yaml for its snapshots or its project."""
    config = config_file.load_config(chart)
    return bool(config and (not config.is_bare or (chart / lock.FILE).exists()))


def find_charts(
    paths: Sequence[Path],
    project_of: Callable[[Path], Project],
    is_wanted: Callable[[Path], bool] = is_attached,
) -> Charts:
    """List each chart once. A path that holds no chart counts as one, so that it gets its error."""
    found: dict[Path, Path] = {}
    for path in paths:
        below = [] if is_chart(path) else list(charts_below(path, project_of(path)))
        found |= {each.resolve(): each for each in below or [path]}
    others = [each for each in found.values() if is_chart(each) and not is_wanted(each)]
    wanted = [each for each in found.values() if each not in others]
    return Charts(wanted, others) if wanted else Charts(others[:1], [])


def charts_below(folder: Path, project: Project, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """List the charts at any depth. Of a chart's subcharts, only the attached ones count."""
    if not folder.is_dir() or folder.resolve() in above:
        return
    above = (*above, folder.resolve())
    try:
        inner = [each for each in sorted(folder.iterdir()) if each.is_dir()]
        for each in inner:
            if each.name.startswith(".") or project.excludes(each):
                continue
            if is_chart(each):
                yield each
                yield from filter(is_attached, charts_below(each / "charts", project, above))
            else:
                yield from charts_below(each, project, above)
    except OSError as error:
        raise cannot_read(Path(error.filename or folder), error) from None
