"""The flags --config, --no-config and --ignore, which several commands share.

The first two choose the project: the chartgen.yaml with the settings that a team shares.
"""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from chartgen.cli import options
from chartgen.cli.output import show_diagnostics
from chartgen.diagnostics import ChartgenError, Place, diagnostic
from chartgen.diagnostics.ignoring import check_codes
from chartgen.kube.manifests import STDIN
from chartgen.settings.project import NO_PROJECT, Project
from chartgen.settings.project_file import find_project, load_project


def _known_codes(_: click.Context, __: click.Parameter, codes: tuple[str, ...]) -> tuple[str, ...]:
    check_codes(codes)
    return codes


ignore_flag = click.option(
    "--ignore",
    multiple=True,
    metavar="CODE",
    callback=_known_codes,
    help="Do not report this code. Repeatable.",
)


class ProjectFlags:
    """Finds the project's chartgen.yaml for each input, and prints a note once for each file."""

    def __init__(self, file: str | None, is_off: bool) -> None:
        if file and is_off:
            raise click.UsageError("Give --config or --no-config, not both.")
        self._given: Project | None = None
        if file:
            self._given = load_project(Path(file))
        elif is_off:
            self._given = NO_PROJECT
        self._announced: set[str] = set()

    def of(self, path: Path) -> Project:
        """Return the project that the flags name, or else the nearest one at or above `path`."""
        if self._given is not None:
            return self._given
        project = find_project(path)
        is_new = project.name and project.name not in self._announced
        if is_new and "project-file" not in project.ignore:
            self._announced.add(project.name)
            show_diagnostics([diagnostic("project-file", Place(project.name))])
        return project

    def of_all(self, sources: Sequence[str]) -> Project:
        """Return the project that all these inputs share. For stdin, use the current folder."""
        paths = [Path("." if source == STDIN else source) for source in sources or [STDIN]]
        first, *others = [self.of(path) for path in paths]
        for other in others:
            if Path(other.name).resolve() != Path(first.name).resolve():
                raise ChartgenError(
                    "invalid-option",
                    Place(other.name or first.name),
                    problem="only some of the inputs belong to this project",
                    remedy="Give them in separate runs, or choose with --config or --no-config.",
                )
        return first


def project_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Add --config and --no-config to a click command, which gets them as `projects`."""

    @click.option(
        "--config",
        "project_file",
        type=options.PATH,
        metavar="FILE",
        help="The project's chartgen.yaml.  [default: the nearest one with `project`]",
    )
    @click.option("--no-config", is_flag=True, help="Read no project's chartgen.yaml.")
    @functools.wraps(command)
    def with_flags(project_file: str | None, no_config: bool, **arguments: Any) -> None:
        command(projects=ProjectFlags(project_file, no_config), **arguments)

    return with_flags
