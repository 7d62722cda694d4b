"""The `chartgen` command. This package is the only code that prints or exits."""

import importlib
from pathlib import Path
from typing import Any

import click

from chartgen.cli.output import say, show_error
from chartgen.diagnostics import ChartgenError
from chartgen.files.reading import cannot_read

# Each lives in the module of that name, which is imported only when it is needed.
COMMANDS = (
    "render",
    "lint",
    "values",
    "vendors",
    "new",
    "attach",
    "generate",
    "detach",
    "snapshot",
    "fit",
    "helm-plugin",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"chartgen.cli.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ChartgenError as error:
            show_error(error)
            ctx.exit(2)
        except KeyboardInterrupt:
            say("Interrupted.")
            ctx.exit(130)
        except OSError as error:
            show_error(cannot_read(Path(error.filename or "."), error))
            ctx.exit(2)
        except MemoryError:
            pass  # Until this block ends, the traceback holds on to all that memory.
        show_error(ChartgenError("limit-exceeded", limit="the memory that chartgen may use"))
        raise SystemExit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="chartgen")
def main() -> None:
    """Give Kubernetes workloads and Helm charts GPU access from vendor profiles.

    \b
    Examples:
      chartgen render deployment.yaml --vendor nvidia
      chartgen attach ./my-chart

    Exit status: 0 done, 1 findings, 2 bad input or could not run.
    """
