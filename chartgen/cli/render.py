"""`chartgen render`"""

import gc
from pathlib import Path

import click

from chartgen.cli import options
from chartgen.cli.output import has_warning, show_diagnostics, write_result
from chartgen.cli.setting_flags import SettingFlags, setting_flags
from chartgen.files.yaml import dump
from chartgen.gpu.cluster import ClusterView
from chartgen.gpu.modes import mode_of
from chartgen.gpu.rendering import render_documents
from chartgen.kube import one_off
from chartgen.kube.manifests import all_objects, parse_manifests, read_manifests
from chartgen.values.profiles import load_profiles


class _Render(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Parse the arguments, and refuse a manifest beside --image.

        click drops the `--`, which is all that tells a command from a manifest.
        """
        after_dashes = len(args) - args.index("--") - 1 if "--" in args else 0
        rest = super().parse_args(ctx, args)
        if ctx.params.get("image") and len(ctx.params.get("arguments") or ()) > after_dashes:
            ctx.fail(
                "--image builds a workload: it takes no manifest, and its command goes after --. "
                "To replace a manifest's image, use --set gpu.VENDOR.image=IMAGE."
            )
        return rest


@click.command("render", cls=_Render)
@click.argument("arguments", nargs=-1, type=options.PATH, metavar="[MANIFEST]...")
@setting_flags
@click.option("--replace", is_flag=True, help="Take out the GPU access that is there first.")
@click.option("--remove", is_flag=True, help="Take out the GPU access, and add none.")
@click.option(
    "--existing", type=options.PATH, metavar="FILE", help="File of the cluster's RuntimeClasses."
)
@click.option(
    "--cluster", is_flag=True, help="Ask kubectl for the cluster's platform and RuntimeClasses."
)
@click.option("--image", help="Build a workload around this image; its command goes after --.")
@click.option(
    "--kind",
    type=click.Choice(one_off.KINDS, case_sensitive=False),
    metavar="KIND",
    help="Kind for --image.  [default: Job]",
)
@click.option("--name", help="Name for --image.  [default: from the image]")
@click.option(
    "-o", "--output-file", type=options.PATH, metavar="FILE", help="Write here, not to stdout."
)
@options.strict
def command(
    arguments: tuple[str, ...],
    flags: SettingFlags,
    replace: bool,
    remove: bool,
    existing: str | None,
    cluster: bool,
    image: str | None,
    kind: str | None,
    name: str | None,
    output_file: str | None,
    strict: bool,
) -> None:
    """Print manifests with GPU access.

    MANIFEST is a file, a folder, or - for standard input, which is the default.

    \b
    Examples:
      chartgen render deployment.yaml --vendor nvidia --count 2
      chartgen render deployment.yaml --platform eks --model l4 --model a10g
      chartgen render agent.yaml --vendor nvidia --vendor amd | kubectl apply -f -
      helm template ./chart | chartgen render --target 'Deployment/*-worker'
      chartgen render --image nvidia/cuda:12.6.3-base-ubuntu24.04 -- nvidia-smi
    """
    if image is None and (kind or name):
        raise click.UsageError("--kind and --name go with --image.")
    if existing and cluster:
        raise click.UsageError("Give --existing or --cluster, not both.")
    gc.disable()  # Manifests hold no cycles, and scanning a large input for them is slow.
    mode = mode_of(replace=replace, remove=remove)
    profiles = load_profiles(flags.vendors_dirs)
    user = flags.user_values()
    if image is None:
        documents = options.manifests_or_stdin(arguments)
    else:
        workload = one_off.build_workload(image, kind or "Job", name, arguments)
        documents = parse_manifests(dump(workload), "--image")
    rendered = render_documents(
        documents, user, profiles, flags.values_key, _cluster_view(existing, cluster), mode
    )
    if output_file and output_file != "-":
        from chartgen.files.writing import write_file

        write_file(Path(output_file), rendered.text.encode())
    else:
        write_result(rendered.text)
    said = [*flags.overridden(user), *rendered.diagnostics]
    show_diagnostics(said)
    if strict and has_warning(said):
        raise SystemExit(1)


def _cluster_view(existing: str | None, cluster: bool) -> ClusterView | None:
    if existing:
        return ClusterView.from_objects(all_objects(read_manifests([existing])))
    if cluster:
        from chartgen.tools.kubectl import api_versions, kubectl_get

        return ClusterView(lambda kind: kubectl_get(kind.lower()), api_versions)
    return None
