"""Let -f name a pipe, as in `-f <(sops -d secrets.yaml)`.

A pipe can be read only once, but chartgen and Helm read a values file several times.
"""

from pathlib import Path

import click

from chartgen.files.reading import read_bytes


class CopyOfPipe(str):
    """The path of a temporary file that holds what a pipe gave."""


def copy_pipes(ctx: click.Context, _: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    """Replace each pipe among an option's files with a copy, which lasts until the command ends."""
    if ctx.resilient_parsing:  # The shell only wants completions.
        return names
    return tuple(_copy(ctx, name) if _is_pipe(name) else name for name in names)


def _is_pipe(name: str) -> bool:
    return name == "/dev/stdin" or Path(name).is_fifo()


def _copy(ctx: click.Context, name: str) -> CopyOfPipe:
    import tempfile  # Slow to import, and seldom needed.

    # The root context closes even if a later option is refused.
    folder = ctx.find_root().with_resource(tempfile.TemporaryDirectory(prefix="chartgen-"))
    copy = Path(folder, "piped-values.yaml")
    copy.write_bytes(read_bytes(Path(name)))
    return CopyOfPipe(copy)
