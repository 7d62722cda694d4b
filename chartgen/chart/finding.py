"""Find the charts that a command is given: each by itself, or as a folder of them."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from chartgen.files.reading import cannot_read
from chartgen.settings import config as config_file
from chartgen.settings.project import Project


class Charts(NamedTuple):
    attached: list[Path]
    passed_over: list[Path]  # They have no chartgen.yaml.


def is_chart(folder: Path) -> bool:
    return (folder / "Chart.yaml").is_file()


def is_library(chart: Path) -> bool:
    config = config_file.load_config(chart) if is_chart(chart) else None
    return bool(config and config.is_library)


def find_charts(paths: Sequence[Path], project_of: Callable[[Path], Project]) -> Charts:
    """List each chart once. A path that holds no chart counts as one, so that it gets its error."""
    found: dict[Path, Path] = {}
    for path in paths:
        below = [] if is_chart(path) else list(charts_below(path, project_of(path)))
        found |= {each.resolve(): each for each in below or [path]}
    loose = [each for each in found.values() if is_chart(each) and not _is_attached(each)]
    attached = [each for each in found.values() if each not in loose]
    return Charts(attached, loose) if attached else Charts(loose[:1], [])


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
                yield from filter(_is_attached, charts_below(each / "charts", project, above))
            else:
                yield from charts_below(each, project, above)
    except OSError as error:
        raise cannot_read(Path(error.filename or folder), error) from None


def _is_attached(chart: Path) -> bool:
    return (chart / config_file.FILE).exists()
