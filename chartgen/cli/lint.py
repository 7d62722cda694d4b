"""`chartgen lint`: report the mistakes in manifests, repositories and charts."""

import gc
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from chartgen.chart.finding import is_chart
from chartgen.cli import completion, options
from chartgen.cli.help_groups import GroupedCommand
from chartgen.cli.output import as_work_list, coloured, echo, show_diagnostics, write_result
from chartgen.cli.progress import Progress, show_fetch
from chartgen.cli.project_flags import ProjectFlags, ignore_flag, project_flags
from chartgen.cli.remedies import FLAG_OF_SETTING, with_flags
from chartgen.commands.lint.chart_options import ChartOptions
from chartgen.commands.lint.formats import as_github, as_json
from chartgen.commands.lint.paths import lint_paths, summary
from chartgen.commands.lint.repository_lint import Checked
from chartgen.diagnostics import Diagnostic, Place
from chartgen.diagnostics.grouping import grouped
from chartgen.gpu.checks.linting import lint
from chartgen.gpu.run import Run
from chartgen.helm.defaults import KUBE_VERSION
from chartgen.helm.fetching import Charts
from chartgen.helm.program import Helm
from chartgen.kube.manifests import STDIN, PathTest, all_objects
from chartgen.kube.validity.table import require_minor
from chartgen.settings.platforms import platform_names
from chartgen.settings.profiles import load_profiles
from chartgen.settings.project import Project, matches_any_glob, not_ignored
from chartgen.settings.settings import check_roots, read_values, resolve, split_key, with_project
from chartgen.settings.validate import Layer
from chartgen.tree.paths import nest


@click.command("lint", cls=GroupedCommand)
@click.argument("manifests", nargs=-1, type=options.PATH, metavar="[PATH]...")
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
@click.option(
    "--against",
    metavar="REF",
    help="Also find what would break a chart's upgrade from this git revision, or this chart.",
)
@click.option("--no-search", is_flag=True, help="Render only a chart's defaults, ci/ and -f files.")
@options.helm
@options.kube_version
@options.api_versions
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
    against: str | None,
    no_search: bool,
    helm: str | None,
    kube_version: str | None,
    api_versions: tuple[str, ...],
    values_files: tuple[str, ...],
    values_key: str,
    vendors_dirs: tuple[str, ...],
    projects: ProjectFlags,
) -> None:
    """Find the bugs of a chart, of manifests, or of a whole repository.

    PATH is a chart, a file, a folder, or - for standard input, which is the default. lint changes
    nothing and needs no cluster, and exits 1 if it finds an error or a warning. -f gives a chart
    its values, and otherwise your own workload kinds or profile settings.

    \b
    Example:
      chartgen lint ./my-chart --against origin/main
    """
    gc.disable()  # Manifests hold no cycles, and scanning a large input for them is slow.
    require_minor(kube_version or KUBE_VERSION)
    # With a chart, the -f files hold that chart's values, and not GPU settings.
    has_chart = any(is_chart(Path(path)) for path in manifests)
    user = read_values(() if has_chart else values_files)
    project = projects.of_all(manifests)
    if platform:
        click.Choice([*platform_names(), *project.platforms]).convert(platform, None, None)
        flag = nest(split_key(values_key), {"clusterPlatform": platform})
        user = user.with_layer(Layer(flag, Place("--platform")))
    user = with_project(user, project, values_key)
    profiles = load_profiles(vendors_dirs, project)
    # Mistakes in the values are shown apart from the findings in the manifests.
    value_diagnostics = check_roots(user.layers, profiles, values_key)
    show_diagnostics(not_ignored(value_diagnostics, ignore, project))
    run = Run(resolve(user, profiles, values_key), values_key)
    if not manifests or STDIN in manifests:
        documents = options.manifests_or_stdin(manifests, project)
        findings = lint(documents, run, profiles, kube_version)
        checked = Checked(findings, Counter(objects=len(all_objects(documents))))
    else:
        program = Helm(helm, kube_version, api_versions, Progress())
        charts = Charts(program, may_pull=pull, on_fetch=show_fetch)
        for_charts = ChartOptions(program, values_files, not no_search, against or "")
        is_excluded = _exclusion_test(exclude, manifests, project)
        checked = lint_paths(
            [*map(Path, manifests)], run, profiles, is_excluded, charts, for_charts
        )
    errors = []
    for error in checked.unreadable:
        if not_ignored([error.diagnostic], ignore, project):
            errors.append(error)
    unreadable = [error.diagnostic for error in errors]
    if unreadable and not (checked.counts["objects"] or checked.counts["charts"]):
        show_diagnostics(unreadable[:-1])
        raise errors[-1]
    findings = [*unreadable, *not_ignored(checked.diagnostics, ignore, project)]
    if not values_files:
        findings = [with_flags(finding, values_key, FLAG_OF_SETTING) for finding in findings]
    findings = list({str(finding): finding for finding in findings}.values())  # Drop the repeats.
    problems = [finding for finding in findings if finding.severity != "note"]
    is_repository = any(path.is_dir() and not is_chart(path) for path in map(Path, manifests))
    if style == "text":
        lines = [*_findings_as_text(findings, is_repository=is_repository), *checked.coverage]
        echo("\n".join([*lines, summary(findings, checked.counts)]))
    elif style == "json":
        write_result(as_json(findings))
    else:
        write_result(as_github(problems if is_repository else findings))
    if problems:
        raise SystemExit(2 if unreadable else 1)


def _findings_as_text(findings: Sequence[Diagnostic], *, is_repository: bool) -> list[str]:
    """List each error and warning, and then the notes.

    Similar notes share a line. For a whole repository, the notes are only counted.
    """
    lines = as_work_list(grouped(finding for finding in findings if finding.severity != "note"))
    notes = [finding for finding in findings if finding.severity == "note"]
    if is_repository and notes:
        codes = Counter(finding.code for finding in notes)
        counts = ", ".join(f"{count} {code}" for code, count in codes.most_common())
        return [*lines, f"Notes: {counts}. To read them, name a file or give --format json."]
    for first, *others in grouped(notes):
        line = coloured(first)
        if others:
            line += f" The same holds for {len(others)} more."
        lines.append(line)
    return lines


def _exclusion_test(patterns: Sequence[str], sources: Sequence[str], project: Project) -> PathTest:
    """Make the test for paths that the project or --exclude leaves out.

    A pattern of --exclude is relative to the current folder, or to any folder in `sources`.
    """
    roots = [Path(), *map(Path, sources)]

    def is_excluded(path: Path) -> bool:
        return project.excludes(path) or any(
            matches_any_glob(patterns, path, root) for root in roots
        )

    return is_excluded
