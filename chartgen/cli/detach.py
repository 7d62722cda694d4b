"""`chartgen detach`"""

from pathlib import Path

import click

from chartgen.chart.detach import plan_detach
from chartgen.cli import options
from chartgen.cli.file_report import show_diff, show_files
from chartgen.cli.output import show_diagnostics


@click.command("detach")
@click.argument("chart", type=options.PATH)
@options.diff
def command(chart: str, diff: bool) -> None:
    """Undo attach, and keep your other edits.

    The GPU block of values.yaml goes too, with any changes that you made in it.

    \b
    Example:
      chartgen detach ./my-chart
    """
    draft = plan_detach(Path(chart))
    if diff:
        show_diff(draft.pending())
        return
    draft.apply()
    show_files(draft, fold_helpers=True)
    show_diagnostics(draft.diagnostics)
