"""`chartgen attach`"""

from dataclasses import replace
from pathlib import Path

import click

from chartgen.chart.finding import is_attached
from chartgen.chart.generated.first_time import first_config, on_library
from chartgen.cli import options
from chartgen.cli.attach_report import describe
from chartgen.cli.file_report import show_diff, show_files, try_it
from chartgen.cli.help_groups import GroupedCommand
from chartgen.cli.output import echo, show_diagnostics
from chartgen.cli.progress import Progress
from chartgen.cli.project_flags import ProjectFlags, project_flags
from chartgen.commands.attach.planning import plan_attach, plan_more_workloads
from chartgen.commands.attach.selection import ChoiceFlags
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.writing import settle
from chartgen.files.yaml.scalars import resolve
from chartgen.helm.program import Helm
from chartgen.settings.config import Config


@click.command("attach", cls=GroupedCommand)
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
@click.option(
    "--container",
    "containers",
    multiple=True,
    metavar="NAME",
    help="The container that gets the GPU, in each chosen workload that has it. Repeatable.",
)
@click.option("--adopt", is_flag=True, help="Take over the chart's own GPU block at --values-key.")
@click.option(
    "--alias",
    "aliases",
    multiple=True,
    metavar="PATH=SETTING",
    help="With --adopt, the chart's own spelling of a setting, as in gpu.type=vendor, or of one "
    "of its values, as in gpu.draEnabled:true=access:dra. Repeatable.",
)
@options.values_key
@options.profiles
@options.vendors_dirs
@options.style
@options.offers
@options.minimal
@options.library
@options.repository
@click.option("--no-schema", is_flag=True, help="Leave values.schema.json to another tool.")
@options.values_files
@options.helm
@options.kube_version
@options.api_versions
@options.diff
@project_flags
def command(
    chart: str,
    templates: tuple[str, ...],
    targets: tuple[str, ...],
    everything: bool,
    containers: tuple[str, ...],
    adopt: bool,
    aliases: tuple[str, ...],
    values_key: str,
    profiles: tuple[str, ...],
    vendors_dirs: tuple[str, ...],
    style: str | None,
    offers: tuple[str, ...],
    minimal: bool,
    library: str | None,
    repository: str | None,
    no_schema: bool,
    values_files: tuple[str, ...],
    helm: str | None,
    kube_version: str | None,
    api_versions: tuple[str, ...],
    diff: bool,
    projects: ProjectFlags,
) -> None:
    """Add GPU support to an existing chart.

    It is off until the chart's users turn it on. Before it writes, attach proves with Helm that
    the chart's objects stay the same. Give -f if the chart needs values in order to render.
    On an attached chart, --template, --target and --all add workloads.

    \b
    Example:
      chartgen attach charts/api --library charts/gpu-library
    """
    if aliases and not adopt:
        raise click.UsageError("--alias needs --adopt.")
    if not all("=" in each for each in aliases):
        raise click.UsageError("Give --alias as PATH=SETTING, such as gpu.type=vendor.")
    options.check_library_flags(library, repository, minimal, vendors_dirs)
    root = Path(chart)
    settle(root, read_only=diff)
    config = first_config(
        root,
        () if library else profiles,
        vendors_dirs,
        values_key,
        offers=offers,
        minimal=minimal,
        schema=not no_schema,
        project=projects.of(root),
    )
    if library:
        config = on_library(config, root, library, repository or "", profiles)
    config = _with_aliases(config, aliases)
    request = ChoiceFlags(templates, targets, everything, containers)
    program = Helm(helm, kube_version, api_versions, Progress())
    if is_attached(root) and (templates or targets or everything):
        if any([adopt, style, profiles, vendors_dirs, offers, minimal, no_schema, library]) or (
            values_key != "gpu"
        ):
            remedy = "Change its other settings in chartgen.yaml, and run `chartgen generate`."
            raise ChartgenError("already-attached", Place(chart), remedy=remedy)
        done = plan_more_workloads(root, config.project, request, program, values_files)
    else:
        done = plan_attach(
            root, config, request, program, values_files, adopt=adopt, style=style or ""
        )
    if diff:
        show_diagnostics(done.draft.diagnostics)
        show_diff(done.draft.pending())
        return
    done.draft.apply()
    show_diagnostics(done.draft.diagnostics)
    show_files(done.draft)
    words = [word for file in values_files[: 1 if adopt else None] for word in ("-f", file)]
    words += ["--kube-version", done.kube_version] if done.kube_version else []
    words += (word for each in api_versions for word in ("--api-versions", each))
    words += ["--set", f"{'.'.join(done.config.path_of('enabled'))}=true"]
    echo(describe(done) + try_it(chart, words, has_library=bool(done.config.library)))
    if keys := done.config.per_workload:
        switch = f"{done.config.values_key}.perWorkload.{keys[0]}.enabled"
        echo(f"For one workload alone:\n  --set {switch}=true")


def _with_aliases(config: Config, texts: tuple[str, ...]) -> Config:
    """Read each PATH=SETTING and PATH:VALUE=SETTING:VALUE."""
    spellings, mapped = {}, []
    for own, meant in (text.split("=", 1) for text in texts):
        if ":" not in own + meant:
            spellings[own] = meant
        elif ":" in own and ":" in meant:
            (path, value), (setting, to) = own.split(":", 1), meant.split(":", 1)
            mapped.append({"when": path, "is": _plain(value), "set": setting, "to": _plain(to)})
        else:
            raise click.UsageError("Give a value on both sides, as in gpu.dra:true=access:dra.")
    return replace(config, aliases=spellings, value_aliases=tuple(mapped))


def _plain(text: str) -> object:
    return value if isinstance(value := resolve(text), bool | int) else text
