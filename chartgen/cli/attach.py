"""`chartgen attach`"""

import shlex
from pathlib import Path

import click

from chartgen.chart.attach.planning import plan_attach
from chartgen.chart.attach.selection import Request
from chartgen.chart.generate.first_time import first_config
from chartgen.cli import options
from chartgen.cli.file_report import show_diff, show_files
from chartgen.cli.output import echo, show_diagnostics
from chartgen.files.writing import settle
from chartgen.tools.helm import Helm


@click.command("attach")
@click.argument("chart", type=options.PATH)
@click.option(
    "--template",
    "templates",
    multiple=True,
    type=options.PATH,
    help="Choose the workloads of this template. Repeatable.",
)
@options.targets
@click.option("--all", "everything", is_flag=True, help="Choose every workload.")
@options.values_key
@options.profiles
@options.vendors_dirs
@options.minimal
@click.option("--no-schema", is_flag=True, help="Leave values.schema.json to another tool.")
@options.values_files
@options.helm
@options.diff
def command(
    chart: str,
    templates: tuple[str, ...],
    targets: tuple[str, ...],
    everything: bool,
    values_key: str,
    profiles: tuple[str, ...],
    vendors_dirs: tuple[str, ...],
    minimal: bool,
    no_schema: bool,
    values_files: tuple[str, ...],
    helm: str | None,
    diff: bool,
) -> None:
    """Add GPU support to an existing chart.

    It is off until the chart's users turn it on. Before it writes, attach proves with Helm that
    the chart's objects stay the same. Give -f if the chart needs values in order to render.

    \b
    Examples:
      chartgen attach ./my-chart
      chartgen attach ./my-chart --target 'Deployment/*-worker' --values-key worker.gpu
    """
    root = Path(chart)
    settle(root, read_only=diff)
    config = first_config(
        root, profiles, vendors_dirs, values_key, minimal=minimal, schema=not no_schema
    )
    request = Request(templates, targets, everything)
    draft, selection = plan_attach(root, config, request, Helm(helm), values_files)
    show_diagnostics(draft.diagnostics)
    if diff:
        show_diff(draft.pending())
        return
    draft.apply()
    show_files(draft)
    words = ["helm", "template", chart, *(w for file in values_files for w in ("-f", file))]
    patterns = ", ".join(selection.targets)
    echo(
        "\nWith GPU access off, the objects are the same as before. Turning it on changes:"
        + "".join(f"\n  {each.id}" for each in selection.chosen)
        + (f"\nChosen by {values_key}.targets: {patterns}" if patterns else "")
        + f"\nTry it:\n  {shlex.join(words)} --set {values_key}.enabled=true"
    )
