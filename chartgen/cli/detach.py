"""`chartgen detach`: take chartgen's templates and values out of a chart."""

from pathlib import Path

import click

from chartgen.cli import options
from chartgen.cli.file_report import show_diff, show_files
from chartgen.cli.help_groups import GroupedCommand
from chartgen.cli.output import show_diagnostics
from chartgen.commands.detach import plan_detach
from chartgen.files.writing import recover_killed_write


@click.command("detach", cls=GroupedCommand)
@click.argument("chart", type=options.PATH)
@options.diff
@click.option(
    "--force",
    is_flag=True,
    help="Detach even if you edited generated files, or your templates read the GPU values.",
)
def command(chart: str, diff: bool, force: bool) -> None:
    """Undo attach, and keep your other edits.

    The GPU block of values.yaml goes too, with any changes that you made in it.

    \b
    Example:
      chartgen detach ./my-chart
    """
    recover_killed_write(Path(chart), read_only=diff)
    draft = plan_detach(Path(chart), force=force or diff)
    if diff:
        show_diff(draft.pending())
        return
    draft.apply()
    show_files(draft)
    show_diagnostics(draft.diagnostics)
