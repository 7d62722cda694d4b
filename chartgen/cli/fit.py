"""`chartgen fit`: say which nodes each workload's pods can be scheduled on."""

import gc
import json
import textwrap
from pathlib import Path

import click

from chartgen import api
from chartgen.cli import options
from chartgen.cli.help_groups import GroupedCommand
from chartgen.cli.output import echo, has_warning, paint, show_diagnostics, table, write_result
from chartgen.cli.progress import show_fetch
from chartgen.cli.project_flags import ProjectFlags, ignore_flag, project_flags
from chartgen.commands.fit.assess import Assessment
from chartgen.commands.fit.report.verdict_tables import (
    NOT_MODELLED,
    coverage_rows,
    verdict_rows,
)
from chartgen.diagnostics import Diagnostic
from chartgen.gitops.deployed import read_deployed
from chartgen.helm.fetching import Charts
from chartgen.helm.program import Helm
from chartgen.kube.manifests import STDIN, read_manifests
from chartgen.settings.project import not_ignored
from chartgen.settings.settings import read_values

_COLOURS = {"fits": "green", "unknown": "yellow", "no": "red"}


@click.command("fit", cls=GroupedCommand)
@click.argument("manifests", nargs=-1, type=options.PATH, metavar="[MANIFEST]...")
@click.option(
    "--fleet",
    "fleets",
    multiple=True,
    type=options.PATH,
    metavar="FILE",
    help="Nodes from kubectl, an eksctl ClusterConfig, Karpenter NodePools or GKE "
    "ComputeClasses. Repeatable.",
)
@click.option("--cluster", is_flag=True, help="Ask kubectl for the cluster's nodes.")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text")
@options.pull
@options.values_files
@options.values_key
@options.vendors_dirs
@options.strict
@project_flags
@ignore_flag
def command(
    manifests: tuple[str, ...],
    fleets: tuple[str, ...],
    cluster: bool,
    style: str,
    pull: bool,
    values_files: tuple[str, ...],
    values_key: str,
    vendors_dirs: tuple[str, ...],
    strict: bool,
    projects: ProjectFlags,
    ignore: tuple[str, ...],
) -> None:
    """Say which pods fit which nodes, before you install.

    It builds kustomizations, renders HelmReleases and Applications, and judges the pods as they
    are. -f only brings custom kinds and changed profiles.
    Exits 1 if a workload fits nowhere.

    \b
    Example:
      chartgen render app.yaml | chartgen fit --cluster
    """
    if not (fleets or cluster):
        raise click.UsageError("Give --fleet FILE or --cluster.")
    gc.disable()  # The input has no reference cycles, and scanning many nodes for them is slow.
    project = projects.of_all(manifests)
    project = project._replace(ignore=(*project.ignore, *ignore))
    user = read_values(values_files)
    left_out: list[Diagnostic] = []
    if not manifests or STDIN in manifests:
        documents = options.manifests_or_stdin(manifests, project)
    else:
        charts = Charts(Helm(), may_pull=pull, on_fetch=show_fetch)
        documents, left_out = read_deployed([*map(Path, manifests)], project.excludes, charts)
    left_out = not_ignored(left_out, (), project)
    show_diagnostics(left_out)
    report = api.fit(
        documents,
        read_manifests(fleets),
        user,
        values_key=values_key,
        vendors_dirs=vendors_dirs,
        config=project,
        cluster=cluster,
    )
    if style == "json":
        write_result(json.dumps(report.as_data()) + "\n")
    else:
        _show_tables(report._assessment)
    show_diagnostics(report.diagnostics)
    failed = any(finding.severity == "error" for finding in report.diagnostics)
    if failed or (strict and has_warning([*left_out, *report.diagnostics])):
        raise SystemExit(1)


def _show_tables(assessment: Assessment) -> None:
    cells = [("WORKLOAD", "VERDICT", "NODES", "WHY")]
    remedies: list[str] = []
    for row in verdict_rows(assessment):
        cells.append((row.workload, paint(row.verdict, _COLOURS[row.verdict]), row.nodes, row.why))
        remedies += row.remedies
    echo(table(cells))
    if coverage := list(coverage_rows(assessment)):
        echo("\n" + table([("DAEMONSET", "GETS", "NODES"), *coverage]))
    if remedies:
        indented = [textwrap.indent(remedy, "  ") for remedy in dict.fromkeys(remedies)]
        echo("\nRemedies:\n" + "\n".join(indented))
    echo(f"\n{NOT_MODELLED}")
