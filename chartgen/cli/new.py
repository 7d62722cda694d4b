"""`chartgen new`"""

import shlex
from pathlib import Path

import click

from chartgen.chart.new import KINDS, plan_new
from chartgen.cli import options
from chartgen.cli.file_report import show_files
from chartgen.cli.output import echo
from chartgen.files.writing import settle


@click.command("new")
@click.argument("folder", metavar="DIR", type=options.PATH)
@click.option(
    "--kind",
    type=click.Choice(KINDS, case_sensitive=False),
    default="Deployment",
    metavar="KIND",
    help=f"{', '.join(KINDS)}.  [default: Deployment]",
)
@click.option("--image", help="The container's image.  [default: nginx, or busybox for jobs]")
@options.profiles
@options.vendors_dirs
@options.minimal
def command(
    folder: str,
    kind: str,
    image: str | None,
    profiles: tuple[str, ...],
    vendors_dirs: tuple[str, ...],
    minimal: bool,
) -> None:
    """Write a complete Helm chart with GPU access.

    \b
    Examples:
      chartgen new inference --image example.com/inference:1.2
      chartgen new agent --kind DaemonSet --profile amd --profile nvidia
    """
    settle(Path(folder))
    draft = plan_new(Path(folder), kind, image, profiles, vendors_dirs, minimal=minimal)
    draft.apply()
    show_files(draft)
    echo(f"\nTry it:\n  helm template {shlex.quote(folder)} --set gpu.enabled=true")
