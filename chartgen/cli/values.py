"""`chartgen values`"""

import gc
from pathlib import Path

import click

from chartgen import api
from chartgen.cli import options
from chartgen.cli.output import has_warning, show_diagnostics, write_result
from chartgen.cli.progress import Progress
from chartgen.cli.project_flags import ProjectFlags, ignore_flag, project_flags
from chartgen.cli.setting_flags import SettingFlags, setting_flags
from chartgen.cli.unused_flags import unused_flags, unused_values_key
from chartgen.helm.defaults import NAMESPACE, RELEASE
from chartgen.helm.program import Helm
from chartgen.settings.profiles import load_profiles
from chartgen.settings.project import not_ignored
from chartgen.settings.settings import with_project


@click.command("values")
@click.argument("chart", type=options.PATH)
@setting_flags
@click.option(
    "--settings",
    multiple=True,
    type=options.PATH,
    metavar="FILE",
    help="File of GPU settings, under the key gpu. Repeatable.",
)
@click.option("--release", default=RELEASE, metavar="NAME", help="The name of your release.")
@click.option(
    "-n", "--namespace", default=NAMESPACE, metavar="NAME", help="The namespace of your release."
)
@options.helm
@options.kube_version
@options.api_versions
@options.strict
@project_flags
@ignore_flag
def command(
    chart: str,
    flags: SettingFlags,
    settings: tuple[str, ...],
    release: str,
    namespace: str,
    helm: str | None,
    kube_version: str | None,
    api_versions: tuple[str, ...],
    strict: bool,
    projects: ProjectFlags,
    ignore: tuple[str, ...],
) -> None:
    """Print the values that give someone else's chart GPU access.

    CHART is a folder or a .tgz, and is not changed. Give your own values for that chart with -f;
    --set and the flags like it are for GPU settings. Exits 1 if the chart has no key for the
    device, or for a RuntimeClass that the pods need. Give --platform, since many need no class.

    \b
    Examples:
      chartgen values ./ollama --platform eks > gpu-values.yaml
      chartgen values app-1.2.0.tgz -f mine.yaml --target 'Deployment/*-worker' --vendor amd
    """
    gc.disable()  # Manifests hold no cycles, and scanning many renders for them is slow.
    own_files, flags = flags.values_files, flags._replace(values_files=settings)
    project = projects.of(Path(chart))
    user, profiles = flags.user_values(), load_profiles(flags.vendors_dirs, project)
    found = api.chart_values(
        chart,
        user,
        values_key=flags.values_key,
        vendors_dirs=flags.vendors_dirs,
        config=project,
        values_files=own_files,
        release=release,
        namespace=namespace,
        helm=Helm(helm, kube_version, api_versions, Progress()),
    )
    write_result(found.text)
    said = [
        *unused_values_key(flags),
        *unused_flags(flags, with_project(user, project, flags.values_key), profiles),
        *found.diagnostics,
    ]
    said = not_ignored(said, ignore, project)
    show_diagnostics(said)
    if any(each.severity == "error" for each in said) or (strict and has_warning(said)):
        raise SystemExit(1)
