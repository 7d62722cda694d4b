"""`chartgen attach`: add GPU support to an existing chart."""

from collections.abc import Sequence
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
from chartgen.commands.attach.planning import Attachment, plan_attach, plan_more_workloads
from chartgen.commands.attach.selection import ChoiceFlags
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.writing import recover_killed_write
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
    if not all("=" in alias for alias in aliases):
        raise click.UsageError("Give --alias as PATH=SETTING, such as gpu.type=vendor.")
    options.check_library_flags(library, repository, minimal, vendors_dirs)
    root = Path(chart)
    recover_killed_write(root, read_only=diff)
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
        other_flags = [adopt, style, profiles, vendors_dirs, offers, minimal, no_schema, library]
        if any(other_flags) or values_key != "gpu":
            remedy = "Change its other settings in chartgen.yaml, and run `chartgen generate`."
            raise ChartgenError("already-attached", Place(chart), remedy=remedy)
        attachment = plan_more_workloads(root, config.project, request, program, values_files)
    else:
        attachment = plan_attach(
            root, config, request, program, values_files, adopt=adopt, style=style or ""
        )
    if diff:
        show_diagnostics(attachment.draft.diagnostics)
        show_diff(attachment.draft.pending())
        return
    attachment.draft.apply()
    show_diagnostics(attachment.draft.diagnostics)
    show_files(attachment.draft)
    shown_files = values_files[:1] if adopt else values_files
    echo(describe(attachment) + _try_it(chart, attachment, shown_files, api_versions))
    if keys := attachment.config.per_workload:
        switch = f"{attachment.config.values_key}.perWorkload.{keys[0]}.enabled"
        echo(f"For one workload alone:\n  --set {switch}=true")


def _try_it(
    chart: str, attachment: Attachment, values_files: Sequence[str], api_versions: Sequence[str]
) -> str:
    """Write the Helm commands that render the chart with GPU access on."""
    helm_args = []
    for file in values_files:
        helm_args += ["-f", file]
    if attachment.kube_version:
        helm_args += ["--kube-version", attachment.kube_version]
    for api in api_versions:
        helm_args += ["--api-versions", api]
    helm_args += ["--set", f"{'.'.join(attachment.config.path_of('enabled'))}=true"]
    return try_it(chart, helm_args, has_library=bool(attachment.config.library))


def _with_aliases(config: Config, texts: tuple[str, ...]) -> Config:
    """Add each --alias to the config: PATH=SETTING, or PATH:VALUE=SETTING:VALUE."""
    aliases, value_aliases = {}, []
    for text in texts:
        left, right = text.split("=", 1)
        if ":" not in text:
            aliases[left] = right
        elif ":" in left and ":" in right:
            path, value = left.split(":", 1)
            setting, new_value = right.split(":", 1)
            value_aliases.append(
                {"when": path, "is": _scalar(value), "set": setting, "to": _scalar(new_value)}
            )
        else:
            raise click.UsageError(
                "--alias needs a value on both sides or on neither, as in gpu.dra:true=access:dra."
            )
    return replace(config, aliases=aliases, value_aliases=tuple(value_aliases))


def _scalar(text: str) -> object:
    """Read a text as a boolean or an integer if it is one."""
    value = resolve(text)
    return value if isinstance(value, bool | int) else text
