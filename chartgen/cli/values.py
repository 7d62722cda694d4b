"""`chartgen values`: find the values that give a chart GPU access, without changing the chart."""

import gc
import os
from collections.abc import Iterable
from pathlib import Path

import click

from chartgen.cli import options
from chartgen.cli.help_groups import GroupedCommand
from chartgen.cli.output import echo, has_warning, say, show_diagnostics, write_result
from chartgen.cli.pipes import CopyOfPipe
from chartgen.cli.progress import Progress, show_fetch
from chartgen.cli.project_flags import ProjectFlags, ignore_flag, project_flags
from chartgen.cli.setting_flags import SettingFlags, errors_in_terms_of, setting_flags
from chartgen.cli.unused_flags import unused_flags, unused_values_key
from chartgen.commands.values.finding import find_values, gpu_request_of
from chartgen.commands.values.in_place import (
    edited_release,
    edited_values_file,
)
from chartgen.commands.values.sources import declared_in, is_release_file, of_chart, of_release
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.files.reading import read_bytes
from chartgen.files.writing import Contents, write_contents
from chartgen.files.yaml import dump_all
from chartgen.gitops.releases import Release
from chartgen.gpu.modes import mode_of
from chartgen.helm.defaults import NAMESPACE, RELEASE
from chartgen.helm.fetching import OCI, Charts, Published
from chartgen.helm.program import Helm
from chartgen.helm.scratch import Trial
from chartgen.settings.profiles import load_profiles
from chartgen.settings.project import not_ignored
from chartgen.settings.settings import with_project
from chartgen.tree.paths import Map


@click.command("values", cls=GroupedCommand)
@click.argument("source", type=options.PATH, metavar="CHART|RELEASE")
@setting_flags
@click.option(
    "--in-place", is_flag=True, help="Write into the release's file, or the last -f file."
)
@click.option("--replace", is_flag=True, help="Take the present GPU settings out first.")
@click.option("--remove", is_flag=True, help="Take the GPU settings out, and give none.")
@options.pull
@click.option(
    "--chart", type=options.PATH, metavar="PATH", help="The release's chart, as a folder or a .tgz."
)
@click.option("--repo", metavar="URL", help="The chart repository that has CHART.")
@click.option("--version", metavar="VERSION", help="The version of a published chart.")
@click.option("--plain-http", is_flag=True, help="Reach an oci:// registry without TLS.")
@click.option(
    "--settings",
    multiple=True,
    type=options.PATH,
    metavar="FILE",
    help="File of GPU settings, under the key gpu. Repeatable.",
)
@click.option("--release", metavar="NAME", help="The name of your release, or which of a file's.")
@click.option("-n", "--namespace", metavar="NAME", help="The namespace of your release.")
@click.option(
    "--new-objects",
    type=options.PATH,
    metavar="FILE",
    help="A new file for what the pods need, such as a claim template.",
)
@click.option("--claim-template", metavar="NAME", help="Under dra, use this ResourceClaimTemplate.")
@options.helm
@options.kube_version
@options.api_versions
@options.strict
@project_flags
@ignore_flag
def command(
    source: str,
    flags: SettingFlags,
    in_place: bool,
    replace: bool,
    remove: bool,
    pull: bool,
    chart: str | None,
    repo: str | None,
    version: str | None,
    plain_http: bool,
    settings: tuple[str, ...],
    release: str | None,
    namespace: str | None,
    new_objects: str | None,
    claim_template: str | None,
    helm: str | None,
    kube_version: str | None,
    api_versions: tuple[str, ...],
    strict: bool,
    projects: ProjectFlags,
    ignore: tuple[str, ...],
) -> None:
    """Print the values that give someone else's chart GPU access.

    CHART is a folder, a .tgz, an oci:// address, or a name with --repo. RELEASE is a file with a
    Flux HelmRelease or an Argo CD Application. Give your own values for a chart with -f; --set and
    the flags like it are for GPU settings. Exits 1 if the chart has no key for the device, or for
    a RuntimeClass that the pods need. Give --platform, since many need no class.

    \b
    Example:
      chartgen values apps/plex/helmrelease.yaml --vendor intel --pull --in-place
    """
    is_published = bool(repo) or source.startswith(OCI)
    is_gitops_release = not is_published and is_release_file(source)
    if replace and remove:
        raise click.UsageError("Give --replace or --remove, not both.")
    if (version or plain_http) and not is_published:
        raise click.UsageError("--version and --plain-http go with oci:// or --repo.")
    if chart and not is_gitops_release:
        raise click.UsageError("--chart goes with a HelmRelease or an Application.")
    if in_place and flags.values_files and isinstance(flags.values_files[-1], CopyOfPipe):
        raise click.UsageError("--in-place cannot write into a pipe. Give a file as the last -f.")
    gc.disable()  # Manifests hold no cycles, and scanning many renders for them is slow.
    # Here -f holds the chart's own values, and --settings holds the GPU settings.
    chart_values_files = flags.values_files
    flags = flags._replace(values_files=settings)
    click.get_current_context().with_resource(errors_in_terms_of(flags))
    project = projects.of(Path() if is_published else Path(source))
    user = with_project(flags.user_values(), project, flags.values_key)
    profiles = load_profiles(flags.vendors_dirs, project)
    mode = mode_of(replace=replace, remove=remove)
    goal = gpu_request_of(user, profiles, flags.values_key, mode, project)
    goal = goal._replace(claim_template=claim_template or "", can_add_objects=bool(new_objects))
    program = Helm(helm, kube_version, api_versions, Progress())
    charts = Charts(program, may_pull=pull or is_published, on_fetch=show_fetch)
    diagnostics = [*unused_values_key(flags), *unused_flags(flags, user, profiles, mode)]

    declared = declared_in(Path(source), release) if is_gitops_release else None
    if declared:
        declared.release.namespace = namespace or declared.release.namespace
        request = of_release(
            declared, Path(chart) if chart else None, chart_values_files, charts, in_place=in_place
        )
        if not chart_values_files:
            diagnostics += _unread_values(declared.release)
    else:
        if is_published:
            path = charts.get(Published(source, repo or "", version or "", plain_http))
        elif pull:
            path = charts.get(Path(source))
        else:
            path = Path(source)
        trial = Trial(release=release or RELEASE, namespace=namespace or NAMESPACE)
        request = of_chart(path, chart_values_files, trial, in_place=in_place)
    result = find_values(request, goal, user, program)
    has_error = any(message.severity == "error" for message in result.diagnostics)
    refuses_to_write = in_place and has_error

    contents = _new_file(new_objects, result.new_objects)
    if in_place and declared:
        contents |= edited_release(declared, request, result.values)
    elif in_place:
        contents |= edited_values_file(
            Path(chart_values_files[-1]), request.layers.edited(result.values)
        )
    if not refuses_to_write:
        if declared:
            root = declared.repository.root
        elif in_place:
            root = Path(chart_values_files[-1]).resolve().parent
        else:
            root = Path(new_objects or "").resolve().parent
        written, write_diagnostics = write_contents(contents, [root])
        diagnostics += write_diagnostics
        if in_place:
            _show_written(written, new_objects)
        if new_objects and result.new_objects:
            diagnostics.append(diagnostic("apply-new-objects", Place(new_objects)))
    if not in_place:
        write_result(result.text)
    diagnostics = not_ignored([*diagnostics, *result.diagnostics], ignore, project)
    show_diagnostics(map(flags.with_flag_names, diagnostics))
    if refuses_to_write:
        say("Nothing was written.")
        raise SystemExit(1)
    failed = any(message.severity == "error" for message in diagnostics)
    if failed or (strict and has_warning(diagnostics)):
        raise SystemExit(1)


def _show_written(files: Iterable[Path], new_objects: str | None) -> None:
    for file in files:
        is_new = new_objects and file.resolve() == Path(new_objects).resolve()
        echo(f"   {'create' if is_new else 'update'}  {os.path.relpath(file)}")


def _unread_values(release: Release) -> list[Diagnostic]:
    return [
        diagnostic("values-unread", release.place, release=release.id, what=source)
        for source in release.unread
    ]


def _new_file(name: str | None, objects: list[Map]) -> Contents:
    """Plan the file for --new-objects.

    It may already exist only if it has exactly these objects, so that nothing is lost.
    """
    if not (name and objects):
        return {}
    file, content = Path(name), dump_all(objects).encode()
    if not file.exists():
        return {file: (None, content)}
    if read_bytes(file) != content:
        problem, remedy = f"{name} already exists", "Remove it, or name another file."
        raise ChartgenError(
            "invalid-option", Place("--new-objects"), problem=problem, remedy=remedy
        )
    return {}
