"""`chartgen lint`"""

import gc
from collections import Counter

import click

from chartgen import api
from chartgen.cli import options
from chartgen.cli.output import as_work_list, echo, show_diagnostics, write_result
from chartgen.cli.project_flags import ProjectFlags, ignore_flag, project_flags
from chartgen.commands.lint.formats import as_github, as_json
from chartgen.diagnostics import Diagnostic, Place, counted
from chartgen.diagnostics.grouping import grouped
from chartgen.settings.platforms import platform_names
from chartgen.settings.settings import read_values, split_key
from chartgen.settings.validate import Layer
from chartgen.tree.paths import nest


@click.command("lint")
@click.argument("manifests", nargs=-1, type=options.PATH, metavar="[MANIFEST]...")
@click.option(
    "--platform",
    metavar="NAME",
    help=f"Also check RuntimeClasses and node labels against one of {', '.join(platform_names())}, "
    "or one of your project's.",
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
@project_flags
@ignore_flag
def command(
    manifests: tuple[str, ...],
    platform: str | None,
    ignore: tuple[str, ...],
    style: str,
    values_files: tuple[str, ...],
    values_key: str,
    vendors_dirs: tuple[str, ...],
    projects: ProjectFlags,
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
    gc.disable()  # Manifests hold no cycles, and scanning a large input for them is slow.
    user, project = read_values(values_files), projects.of_all(manifests)
    if platform:
        click.Choice([*platform_names(), *project.platforms]).convert(platform, None, None)
        flag = nest(split_key(values_key), {"clusterPlatform": platform})
        user = user.with_layer(Layer(flag, Place("--platform")))
    documents = options.manifests_or_stdin(manifests, project)
    report = api.lint(
        documents,
        user,
        values_key=values_key,
        vendors_dirs=vendors_dirs,
        config=project,
        ignore=ignore,
    )
    # What is wrong with the values is no finding in the manifests.
    show_diagnostics([each for each in report.diagnostics if each.code == "values-unused"])
    found = [each for each in report.diagnostics if each.code != "values-unused"]
    if style == "text":
        echo("\n".join([*as_work_list(grouped(found)), _summary(found, report.checked)]))
    else:
        write_result(as_json(found) if style == "json" else as_github(found))
    if any(each.severity != "note" for each in found):
        raise SystemExit(1)


def _summary(found: list[Diagnostic], objects: int) -> str:
    counts = Counter(each.severity for each in found)
    parts = [counted(counts[each], each) for each in ("error", "warning", "note") if counts[each]]
    return f"Checked {counted(objects, 'object')}: {', '.join(parts) or 'no findings'}."
