"""`chartgen render`: add, replace or remove GPU access in manifests."""

import gc

import click

from chartgen.cli import options
from chartgen.cli.help_groups import GroupedCommand
from chartgen.cli.output import has_warning, show_diagnostics
from chartgen.cli.project_flags import ProjectFlags, ignore_flag, project_flags
from chartgen.cli.render_forms import (
    RenderJob,
    as_function,
    as_patches,
    as_yaml,
    in_kustomizations,
    in_place,
    show_change_summary,
)
from chartgen.cli.setting_flags import SettingFlags, errors_in_terms_of, setting_flags
from chartgen.cli.unused_flags import unused_values_key
from chartgen.diagnostics import Diagnostic, Place, diagnostic
from chartgen.files.reading import recording_reads
from chartgen.files.yaml import Document, dump
from chartgen.gpu.cluster import ClusterView
from chartgen.gpu.modes import mode_of
from chartgen.kube import one_off
from chartgen.kube.manifests import (
    holds_kustomization,
    is_resource_list,
    parse_manifests,
    read_manifests,
)
from chartgen.settings.profiles import load_profiles
from chartgen.settings.project import not_ignored
from chartgen.settings.settings import with_project


class _Render(GroupedCommand):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Parse the arguments, and refuse a manifest beside --image.

        Only `--` tells the container's arguments from manifests, and click drops it while parsing.
        """
        after_dashes = len(args) - args.index("--") - 1 if "--" in args else 0
        rest = super().parse_args(ctx, args)
        if ctx.params.get("image") and len(ctx.params.get("arguments") or ()) > after_dashes:
            ctx.fail(
                "--image builds a workload: it takes no manifest, and its arguments go after --. "
                "To replace a manifest's image, use --set gpu.VENDOR.image=IMAGE."
            )
        return rest


@click.command("render", cls=_Render)
@click.argument("arguments", nargs=-1, type=options.PATH, metavar="[MANIFEST]...")
@setting_flags
@click.option(
    "--replace",
    is_flag=True,
    help="Remove the GPU access that the workloads have, then add the new one.",
)
@click.option("--remove", is_flag=True, help="Take out the GPU access, and add none.")
@click.option(
    "--existing",
    type=options.PATH,
    metavar="FILE",
    help="Like --cluster, but read the RuntimeClasses and Nodes from this file.",
)
@click.option(
    "--cluster", is_flag=True, help="Ask kubectl for the cluster's platform and RuntimeClasses."
)
@click.option("--image", help="Build a workload around this image; its arguments go after --.")
@click.option(
    "--command",
    "is_command",
    is_flag=True,
    help="With --image, the words after -- are the whole command.",
)
@click.option(
    "--kind",
    type=click.Choice(one_off.KINDS, case_sensitive=False),
    metavar="KIND",
    help="Kind for --image.  [default: Job]",
)
@click.option("--name", help="Name for --image.  [default: from the image]")
@click.option(
    "-o", "--output-file", type=options.PATH, metavar="FILE", help="Write the result to this file."
)
@click.option(
    "--in-place", "is_in_place", is_flag=True, help="Edit the input files, and keep their comments."
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(("yaml", "patches")),
    help="Print the manifests, or patches for kustomize and Flux.  [default: yaml]",
)
@click.option(
    "--new-objects",
    type=options.PATH,
    metavar="FILE",
    help="With --format patches, the file for new objects, which a patch cannot add.",
)
@click.option(
    "--explain", is_flag=True, help="Also list each setting, with the layer that gave it."
)
@options.pull
@options.strict
@project_flags
@ignore_flag
def command(
    arguments: tuple[str, ...],
    flags: SettingFlags,
    replace: bool,
    remove: bool,
    existing: str | None,
    cluster: bool,
    image: str | None,
    is_command: bool,
    kind: str | None,
    name: str | None,
    output_file: str | None,
    is_in_place: bool,
    output_format: str | None,
    new_objects: str | None,
    explain: bool,
    pull: bool,
    strict: bool,
    projects: ProjectFlags,
    ignore: tuple[str, ...],
) -> None:
    """Add GPU access to manifests, or replace the access they have.

    MANIFEST is a file, a folder, a kustomization, or - for standard input, which is the default.
    If the input is a ResourceList, as from kustomize, render acts as a KRM function.

    \b
    Example:
      chartgen render app.yaml --replace --vendor amd --platform eks --in-place
    """
    if image is None and (kind or name or is_command):
        raise click.UsageError("--command, --kind and --name go with --image.")
    if is_command and not arguments:
        raise click.UsageError("--command needs the command after --.")
    if existing and cluster:
        raise click.UsageError("Give --existing or --cluster, not both.")
    if is_in_place and (image or output_file or output_format):
        raise click.UsageError("--in-place cannot be used with --image, -o or --format.")
    if new_objects and output_format != "patches":
        raise click.UsageError("--new-objects goes with --format patches.")
    if image and output_format == "patches":
        raise click.UsageError("--image builds a new workload, which patches cannot add.")
    gc.disable()  # Manifests hold no cycles, and scanning a large input for them is slow.
    files_read = click.get_current_context().with_resource(recording_reads())
    click.get_current_context().with_resource(errors_in_terms_of(flags))
    project = projects.of_all(() if image else arguments)
    job = RenderJob(
        flags=flags,
        profiles=load_profiles(flags.vendors_dirs, project),
        user=with_project(flags.user_values(), project, flags.values_key),
        mode=mode_of(replace=replace, remove=remove),
        cluster=_cluster_view(existing, cluster),
        output_file=None if output_file == "-" else output_file,
        files_read=files_read,
        project=project,
        explains=explain,
        moves=[],
    )
    has_kustomization = not image and any(
        holds_kustomization(path, project.excludes) for path in arguments
    )
    if image is not None:
        workload = one_off.build_workload(
            image, kind or "Job", name, arguments, is_command=is_command
        )
        diagnostics = as_yaml(job, parse_manifests(dump(workload), "--image"))
    elif has_kustomization:
        from chartgen.commands.render.overlays.inputs import read_inputs

        inputs = read_inputs(arguments, project.excludes, may_pull=pull)
        if is_in_place:
            diagnostics = in_kustomizations(job, inputs, arguments)
        else:
            diagnostics = _write_result(job, inputs.documents, output_format, new_objects)
        diagnostics = inputs.without_built_lines([*inputs.diagnostics, *diagnostics])
    elif is_in_place:
        diagnostics = in_place(job, arguments)
    else:
        read_before = len(files_read)
        documents = options.manifests_or_stdin(arguments, project)
        has_one_input = len(files_read) == read_before + 1
        if output_format != "patches" and has_one_input:
            files_read.pop()  # The result includes all of the only input, so -o may overwrite it.
        diagnostics = _write_result(job, documents, output_format, new_objects)
    diagnostics = [*unused_values_key(flags), *diagnostics]
    if pull and not has_kustomization:
        diagnostics.append(
            diagnostic("flag-unused", Place("--pull"), reason="there is no kustomization")
        )
    if remove and job.cluster:
        place = Place("--cluster" if cluster else "--existing")
        diagnostics.append(
            diagnostic("flag-unused", place, reason="--remove does not read the cluster")
        )
    diagnostics = [
        flags.with_flag_names(message) for message in not_ignored(diagnostics, ignore, project)
    ]
    if job.moves:
        show_change_summary(diagnostics, *job.moves[0])
    else:
        show_diagnostics(diagnostics)
    if strict and has_warning(diagnostics):
        raise SystemExit(1)


def _write_result(
    job: RenderJob, documents: list[Document], output_format: str | None, new_objects: str | None
) -> list[Diagnostic]:
    if output_format == "patches":
        return as_patches(job, documents, new_objects)
    if is_resource_list(documents):
        return as_function(job, documents)
    return as_yaml(job, documents)


def _cluster_view(existing: str | None, cluster: bool) -> ClusterView | None:
    if existing:
        return ClusterView.from_documents(read_manifests([existing]))
    if cluster:
        from chartgen.kube.kubectl import api_versions, kubectl_get

        return ClusterView(lambda kind: kubectl_get(kind.lower()), api_versions)
    return None
