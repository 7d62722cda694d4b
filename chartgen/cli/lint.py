"""`chartgen lint`"""

import gc
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from chartgen.cli import completion, options
from chartgen.cli.help_groups import GroupedCommand
from chartgen.cli.output import as_work_list, echo, show_diagnostics, write_result
from chartgen.cli.progress import Progress, show_fetch
from chartgen.cli.project_flags import ProjectFlags, ignore_flag, project_flags
from chartgen.commands.lint.formats import as_github, as_json
from chartgen.commands.lint.linting import lint
from chartgen.commands.lint.paths import lint_paths, summary
from chartgen.commands.lint.repository_lint import Checked
from chartgen.diagnostics import Place
from chartgen.diagnostics.grouping import grouped
from chartgen.diagnostics.ignoring import check_codes
from chartgen.gpu.run import Run
from chartgen.helm.fetching import Charts
from chartgen.helm.program import Helm
from chartgen.kube.manifests import STDIN, PathTest, all_objects
from chartgen.settings.platforms import platform_names
from chartgen.settings.profiles import load_profiles
from chartgen.settings.project import Project, is_among, not_ignored
from chartgen.settings.settings import check_roots, read_values, resolve, split_key, with_project
from chartgen.settings.validate import Layer
from chartgen.tree.paths import nest


@click.command("lint", cls=GroupedCommand)
@click.argument("manifests", nargs=-1, type=options.PATH, metavar="[MANIFEST]...")
@click.option(
    "--platform",
    metavar="NAME",
    shell_complete=completion.platforms,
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
@options.pull
@click.option(
    "--exclude",
    multiple=True,
    metavar="PATTERN",
    help="Pass over these paths in a folder, such as 'archive/**'. Repeatable.",
)
@options.helm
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
    pull: bool,
    exclude: tuple[str, ...],
    helm: str | None,
    values_files: tuple[str, ...],
    values_key: str,
    vendors_dirs: tuple[str, ...],
    projects: ProjectFlags,
) -> None:
    """Report the GPU mistakes in manifests, or in a whole GitOps repository.

    MANIFEST is a file, a folder, or - for standard input, which is the default. lint changes
    nothing and needs no cluster, and exits 1 if it finds an error or a warning. You need -f only
    for your own workload kinds or profile settings.

    \b
    Example:
      chartgen lint . --platform eks --pull
    """
    gc.disable()  # Manifests hold no cycles, and scanning a large input for them is slow.
    user, project = read_values(values_files), projects.of_all(manifests)
    if platform:
        click.Choice([*platform_names(), *project.platforms]).convert(platform, None, None)
        flag = nest(split_key(values_key), {"clusterPlatform": platform})
        user = user.with_layer(Layer(flag, Place("--platform")))
    check_codes(ignore)
    user = with_project(user, project, values_key)
    profiles = load_profiles(vendors_dirs, project)
    # What is wrong with the values is no finding in the manifests.
    of_values = check_roots(user.layers, profiles, values_key)
    show_diagnostics(not_ignored(of_values, ignore, project))
    run = Run(resolve(user, profiles, values_key), values_key)
    if not manifests or STDIN in manifests:
        documents = options.manifests_or_stdin(manifests, project)
        checked = Checked(
            lint(documents, run, profiles), Counter(objects=len(all_objects(documents)))
        )
    else:
        charts = Charts(Helm(helm, on_run=Progress()), may_pull=pull, on_fetch=show_fetch)
        is_excluded = _excluding(exclude, manifests, project)
        checked = lint_paths([*map(Path, manifests)], run, profiles, is_excluded, charts)
    broken = [each.diagnostic for each in checked.unreadable]
    if broken and not checked.counts["objects"]:
        show_diagnostics(broken[:-1])
        raise checked.unreadable[-1]
    found = list(dict.fromkeys([*broken, *not_ignored(checked.diagnostics, ignore, project)]))
    if style == "text":
        echo("\n".join([*as_work_list(grouped(found)), summary(found, checked.counts)]))
    else:
        write_result(as_json(found) if style == "json" else as_github(found))
    if any(each.severity != "note" for each in found):
        raise SystemExit(2 if broken else 1)


def _excluding(patterns: Sequence[str], sources: Sequence[str], project: Project) -> PathTest:
    """A pattern of --exclude starts at the current folder, or at any that was given."""
    homes = [Path(), *map(Path, sources)]
    return lambda path: project.excludes(path) or any(is_among(patterns, path, h) for h in homes)
