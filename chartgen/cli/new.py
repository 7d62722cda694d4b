"""`chartgen new`: write a new chart, from a starter or from manifests."""

import shlex
from pathlib import Path

import click

from chartgen.chart.generated.first_time import first_config, on_library
from chartgen.cli import options
from chartgen.cli.file_report import show_files, try_it
from chartgen.cli.help_groups import GroupedCommand
from chartgen.cli.output import echo, show_diagnostics
from chartgen.cli.project_flags import ProjectFlags, project_flags
from chartgen.commands.new.from_manifests.chart_texts import PLACEHOLDER_FILE
from chartgen.commands.new.own_starter import plan_from_starter
from chartgen.commands.new.starter import (
    KINDS,
    plan_new,
    plan_new_from,
    plan_new_library,
    with_team_profiles,
)
from chartgen.files.writing import recover_killed_write
from chartgen.helm.program import Helm


@click.command("new", cls=GroupedCommand)
@click.argument("folder", metavar="DIR", type=options.PATH)
@options.manifest_sources("Make the chart from these manifests")
@click.option(
    "--kind",
    type=click.Choice(KINDS, case_sensitive=False),
    metavar="KIND",
    help=f"{', '.join(KINDS)}.  [default: Deployment]",
)
@click.option("--image", help="The container's image.  [default: nginx, or busybox for jobs]")
@click.option(
    "--as-library",
    is_flag=True,
    help="Write a library chart, which holds the GPU templates for other charts.",
)
@click.option(
    "--starter",
    type=options.PATH,
    metavar="DIR",
    help="Start from your own chart.  [default: the project's]",
)
@options.profiles
@options.vendors_dirs
@options.offers
@options.minimal
@options.style
@options.library
@options.repository
@options.helm
@project_flags
def command(
    folder: str,
    sources: tuple[str, ...],
    kind: str | None,
    image: str | None,
    as_library: bool,
    starter: str | None,
    profiles: tuple[str, ...],
    vendors_dirs: tuple[str, ...],
    offers: tuple[str, ...],
    minimal: bool,
    style: str | None,
    library: str | None,
    repository: str | None,
    helm: str | None,
    projects: ProjectFlags,
) -> None:
    """Write a Helm chart, from your manifests or from scratch.

    With --from, the chart renders your own manifests. Otherwise it is a starter chart
    with one workload, like that of `helm create`.

    \b
    Example:
      chartgen new shop --from manifests/
    """
    if sources and (kind or image):
        raise click.UsageError("--kind and --image are for a starter, and do not go with --from.")
    if starter and sources:
        raise click.UsageError("Give --starter or --from, not both.")
    if as_library and (starter or sources or kind or image or minimal or library or style):
        raise click.UsageError("--as-library takes only --profile, --vendors-dir and --offer.")
    options.check_library_flags(library, repository, minimal, vendors_dirs)
    root = Path(folder)
    recover_killed_write(root)
    config = first_config(
        root,
        () if library else profiles,
        vendors_dirs,
        offers=offers,
        minimal=minimal,
        project=projects.of(root),
    )
    if library:
        config = on_library(config, root, library, repository or "", profiles)
    if as_library:
        if not profiles:
            config = with_team_profiles(config, root)
        draft = plan_new_library(root, config)
        draft.apply()
        show_files(draft)
        show_diagnostics(draft.diagnostics)
        echo(f"\nUse it:\n  chartgen attach CHART --library {shlex.quote(folder)}")
    elif sources:
        draft, built = plan_new_from(root, config, sources, Helm(helm), style or "")
        draft.apply()
        show_files(draft)
        show_diagnostics(built.diagnostics)
        values = ["-f", str(root / PLACEHOLDER_FILE)] if PLACEHOLDER_FILE in built.files else []
        echo(try_it(folder, values, has_library=bool(library)))
    else:
        kind = kind or "Deployment"
        starter_dir = Path(starter) if starter else config.project.starter
        if starter_dir:
            draft = plan_from_starter(
                root, config, starter_dir, Helm(helm), kind, image or "", style or ""
            )
        else:
            draft = plan_new(root, config, kind, image, style or "")
        draft.apply()
        show_files(draft)
        show_diagnostics(draft.diagnostics)
        echo(try_it(folder, ["--set", "gpu.enabled=true"], has_library=bool(library)))
