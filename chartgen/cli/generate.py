"""`chartgen generate`: bring a chart's generated files up to date."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import click

from chartgen.chart.edit.draft import Change, Draft
from chartgen.chart.finding import find_charts, is_attached
from chartgen.chart.generated.regeneration import refuse_hand_edits
from chartgen.cli import options
from chartgen.cli.file_report import show_count, show_diff, show_files
from chartgen.cli.help_groups import GroupedCommand
from chartgen.cli.output import say, show_diagnostics
from chartgen.cli.pipes import copy_pipes
from chartgen.cli.project_flags import ProjectFlags, project_flags
from chartgen.commands.generate.many import plan_each, plan_with_helm
from chartgen.diagnostics import counted
from chartgen.files.writing import recover_killed_write, write_together
from chartgen.helm.program import Helm


@click.command("generate", cls=GroupedCommand)
@click.argument("charts", nargs=-1, type=options.PATH, metavar="[CHART]...")
@options.manifest_sources("Bring in the changes to the manifests that the chart was made from")
@click.option(
    "--keep-mine",
    is_flag=True,
    help="With --from, keep your edits where they conflict, and stop reporting those conflicts.",
)
@click.option(
    "-f",
    "--values",
    "values_files",
    multiple=True,
    type=options.PATH,
    callback=copy_pipes,
    metavar="FILE",
    help="For a chart in an older format, values that must keep working. Repeatable.",
)
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if anything would change.")
@options.diff
@click.option(
    "--force",
    is_flag=True,
    help="Overwrite generated files that were edited by hand, or hold a git conflict. Accept a "
    "migration that changes objects.",
)
@options.vendors_dirs
@options.helm
@project_flags
def command(
    charts: tuple[str, ...],
    sources: tuple[str, ...],
    keep_mine: bool,
    values_files: tuple[str, ...],
    check: bool,
    diff: bool,
    force: bool,
    vendors_dirs: tuple[str, ...],
    helm: str | None,
    projects: ProjectFlags,
) -> None:
    """Regenerate chartgen's parts of attached charts.

    CHART is a chart's folder or a folder of charts, by default this one. Your edits to values.yaml
    and to your own templates stay.

    \b
    Example:
      chartgen generate --check charts/
    """
    roots, passed_over = find_charts([Path(chart) for chart in charts or (".",)], projects.of)
    if sources and len(roots) > 1:
        raise click.UsageError("--from takes one chart. Repeat --from for each manifest.")
    if keep_mine and not sources:
        raise click.UsageError("--keep-mine needs --from.")
    read_only = check or diff
    for root in roots:
        recover_killed_write(root, read_only=read_only)
    planned = [(root, projects.of(root)) for root in roots]
    attached = planned
    if sources:
        attached = [(root, project) for root, project in planned if is_attached(root)]
    migrated = plan_with_helm(attached, Helm(helm), values_files, vendors_dirs, force=force)
    if values_files and not migrated:
        raise click.UsageError(
            "-f is only for a chart in an older format. List offers in chartgen.yaml instead."
        )
    if sources and migrated and not read_only:  # The merge starts from the migrated chart.
        migration = migrated.pop(roots[0].resolve())
        _write([migration], force=force)
        show_files(migration)
        show_diagnostics(migration.diagnostics)
    conflicts = 0
    merges_manifests = bool(sources) and not migrated
    if merges_manifests:
        from chartgen.commands.generate.planning import plan_follow

        merge = plan_follow(
            roots[0],
            sources,
            Helm(helm),
            vendors_dirs,
            force=force,
            keep_mine=keep_mine,
            project=projects.of(roots[0]),
        )
        if merge.faults and not read_only:
            show_diagnostics(merge.faults)
            raise SystemExit(2)
        merge.draft.diagnostics += [*merge.conflicts, *merge.faults]
        drafts = [merge.draft]
        conflicts = len(merge.faults)
        if not keep_mine:
            conflicts += len(merge.conflicts)
    else:
        not_migrated = [
            (root, project) for root, project in planned if root.resolve() not in migrated
        ]
        drafts = [*migrated.values(), *plan_each(not_migrated, vendors_dirs, force=force)]
    if not read_only:
        _write(drafts, force=force)
    for draft in drafts:
        if diff:
            show_diff(merge.shown_changes() if merges_manifests else draft.pending())
        else:
            show_files(draft)
        show_diagnostics(draft.diagnostics)
    if len(roots) + len(passed_over) > 1:
        show_count(len(roots), passed_over)
    stale: list[Change] = []
    if read_only:
        for draft in drafts:
            stale += draft.pending()
    if stale:
        say(f"Out of date. Run `{_command_to_update(stale)}`.")
    if conflicts:
        say(f"Your edits clash with {counted(conflicts, 'change')} in the manifests.")
    if stale or conflicts:
        raise SystemExit(1)


def _command_to_update(stale: Sequence[Change]) -> str:
    """Write the command that makes these changes, from the same inputs as this run."""
    given = click.get_current_context().params
    args = ["chartgen", "generate", *given["charts"]]
    if any(change.status == "edited" for change in stale):
        args.append("--force")
    for source in given["sources"]:
        args += ["--from", source]
    for folder in given["vendors_dirs"]:
        args += ["--vendors-dir", folder]
    if given["project_file"]:
        args += ["--config", given["project_file"]]
    if given["no_config"]:
        args.append("--no-config")
    return shlex.join(args)


def _write(drafts: Sequence[Draft], *, force: bool) -> None:
    """Write all the charts or none. Without `force`, refuse to overwrite hand-edited files."""
    for draft in drafts:
        if force:
            draft.edited.clear()
        refuse_hand_edits(draft)
    drafts[-1].diagnostics += write_together([draft.folder_change() for draft in drafts])
