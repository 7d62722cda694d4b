"""`chartgen helm-plugin`: write the plugin with which Helm 4 runs chartgen as a post-renderer."""

import shlex
from pathlib import Path

import click

from chartgen.cli import options
from chartgen.cli.file_report import show_files
from chartgen.cli.help_groups import GroupedCommand
from chartgen.cli.output import echo
from chartgen.cli.post_renderer import LOG
from chartgen.commands.helm_plugin import plan_plugin
from chartgen.files.writing import recover_killed_write


@click.command("helm-plugin", cls=GroupedCommand)
@click.argument("folder", metavar="DIR", type=options.PATH)
def command(folder: str) -> None:
    """Write the Helm 4 post-renderer plugin.

    It is named chartgen, takes the arguments of `chartgen render`, and runs this installation.

    \b
    Example:
      chartgen helm-plugin ./plugin && helm plugin install ./plugin
    """
    recover_killed_write(Path(folder))
    draft = plan_plugin(Path(folder))
    draft.apply()
    show_files(draft)
    echo(
        f"\nInstall it, and try it:\n  helm plugin install {shlex.quote(folder)}\n"
        "  helm template CHART --post-renderer chartgen --post-renderer-args=--vendor=nvidia\n\n"
        f"Its messages go to the terminal, and to {LOG} in its folder.\n"
        "Helm 3 loads no plugin at all once this one is installed. If you use both Helms, do not\n"
        "install it: run Helm 4 with HELM_PLUGINS set to the folder above this one."
    )
