"""`chartgen lint`"""

import gc
from collections import Counter

import click

from chartgen.cli import options
from chartgen.cli.output import coloured, echo, show_diagnostics, write_result
from chartgen.commands.lint.formats import as_github, as_json
from chartgen.commands.lint.linting import lint
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, counted, nearest
from chartgen.diagnostics.catalogue import CODES
from chartgen.gpu.run import Run
from chartgen.kube.manifests import all_objects
from chartgen.settings.platforms import platform_names
from chartgen.settings.profiles import load_profiles
from chartgen.settings.settings import check_roots, read_values, resolve, split_key
from chartgen.settings.validate import Layer
from chartgen.tree.paths import nest


@click.command("lint")
@click.argument("manifests", nargs=-1, type=options.PATH, metavar="[MANIFEST]...")
@click.option(
    "--platform",
    type=click.Choice(platform_names()),
    metavar="NAME",
    help=f"Also check RuntimeClasses and node labels against one of {', '.join(platform_names())}.",
)
@click.option(
    "--ignore", multiple=True, metavar="CODE", help="Do not report this code. Repeatable."
)
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    help="github prints annotations for a pull request.  [default: text]",
)
@options.values_files
@options.values_key
@options.vendors_dirs
def command(
    manifests: tuple[str, ...],
    platform: str | None,
    ignore: tuple[str, ...],
    style: str,
    values_files: tuple[str, ...],
    values_key: str,
    vendors_dirs: tuple[str, ...],
) -> None:
    """Report the GPU mistakes in manifests.

    MANIFEST is a file, a folder, or - for standard input, which is the default. lint changes
    nothing and needs no cluster, and exits 1 if it finds an error or a warning. You need -f only
    for your own workload kinds or profile settings.

    \b
    Examples:
      chartgen lint manifests/
      helm template ./chart | chartgen lint --platform eks
    """
    _check_codes(ignore)
    gc.disable()  # Manifests hold no cycles, and scanning a large input for them is slow.
    profiles = load_profiles(vendors_dirs)
    user = read_values(values_files)
    show_diagnostics(check_roots(user.layers, profiles, values_key))
    if platform:
        flag = nest(split_key(values_key), {"clusterPlatform": platform})
        user = user.with_layer(Layer(flag, Place("--platform")))
    documents = options.manifests_or_stdin(manifests)
    run = Run(resolve(user, profiles, values_key), values_key)
    found = [each for each in lint(documents, run, profiles) if each.code not in ignore]
    if style == "text":
        echo("\n".join([*map(coloured, found), _summary(found, len(all_objects(documents)))]))
    else:
        write_result(as_json(found) if style == "json" else as_github(found))
    if any(each.severity != "note" for each in found):
        raise SystemExit(1)


def _check_codes(codes: tuple[str, ...]) -> None:
    for code in codes:
        if code not in CODES:
            guess = nearest(code, CODES)
            remedy = f"Did you mean '{guess}'?" if guess else "Copy the code from a finding."
            problem = f"'{code}' is not a code"
            raise ChartgenError("invalid-option", Place("--ignore"), problem=problem, remedy=remedy)


def _summary(found: list[Diagnostic], objects: int) -> str:
    counts = Counter(each.severity for each in found)
    parts = [counted(counts[each], each) for each in ("error", "warning", "note") if counts[each]]
    return f"Checked {counted(objects, 'object')}: {', '.join(parts) or 'no findings'}."
