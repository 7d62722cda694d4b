"""`chartgen render`"""

import gc
from collections.abc import Iterator
from pathlib import Path

import click

from chartgen.cli import options
from chartgen.cli.output import has_warning, show_diagnostics, write_result
from chartgen.diagnostics import Diagnostic, Place, diagnostic
from chartgen.files.trees import Map, dig, nest
from chartgen.files.yaml import dump
from chartgen.files.yaml.scalars import resolve
from chartgen.gpu.cluster import ClusterView
from chartgen.gpu.rendering import render_documents
from chartgen.kube import one_off
from chartgen.kube.manifests import all_objects, parse_manifests, read_manifests
from chartgen.values.platforms import platform_names
from chartgen.values.profiles import load_profiles
from chartgen.values.schema import ACCESS_MODES
from chartgen.values.settings import UserValues, read_values, split_key
from chartgen.values.validate import Layer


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
@click.option(
    "--vendor",
    "vendors",
    multiple=True,
    metavar="NAME",
    shell_complete=options.complete_vendor,
    help="Profile to use; repeat it for a DaemonSet on a mixed fleet.  [default: nvidia]",
)
@options.targets
@click.option("--count", metavar="N", help="Whole devices for each chosen container.")
@click.option("--access", type=click.Choice(ACCESS_MODES), help="How containers reach the device.")
@click.option(
    "--platform",
    metavar="NAME",
    help=f"Adjust the profile to one of {', '.join(platform_names())}; or auto, with --cluster.",
)
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="NAME",
    help="A model that will do, such as l4. Repeatable.",
)
@click.option("--memory", metavar="SIZE", help="The least memory of each device, such as 80Gi.")
@click.option("--shm", metavar="SIZE", help="Mount a /dev/shm of this size, such as 8Gi.")
@options.values_files
@click.option("--set", "sets", multiple=True, metavar="KEY=VALUE", help="Set values, as for Helm.")
@click.option(
    "--set-string", "set_strings", multiple=True, metavar="KEY=VALUE", help="The same, as text."
)
@options.values_key
@options.vendors_dirs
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
    vendors: tuple[str, ...],
    targets: tuple[str, ...],
    count: str | None,
    access: str | None,
    platform: str | None,
    models: tuple[str, ...],
    memory: str | None,
    shm: str | None,
    values_files: tuple[str, ...],
    sets: tuple[str, ...],
    set_strings: tuple[str, ...],
    values_key: str,
    vendors_dirs: tuple[str, ...],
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
    profiles = load_profiles(vendors_dirs)
    flags = {
        "--vendor": {"vendor": list(vendors)} if vendors else None,
        "--target": {"targets": [{"match": each} for each in targets]} if targets else None,
        "--count": None if count is None else {"count": _number(count)},
        "--access": {"access": access} if access else None,
        "--platform": None if platform is None else {"clusterPlatform": platform},
        "--model": {"deviceModels": list(models)} if models else None,
        "--memory": None if memory is None else {"deviceMemory": memory},
        "--shm": None if shm is None else {"sharedMemory": shm},
    }
    user = _with_flags(read_values(values_files, sets, set_strings), flags, values_key)
    if image is None:
        documents = options.manifests_or_stdin(arguments)
    else:
        workload = one_off.build_workload(image, kind or "Job", name, arguments)
        documents = parse_manifests(dump(workload), "--image")
    rendered = render_documents(
        documents, user, profiles, values_key, _cluster_view(existing, cluster)
    )
    if output_file and output_file != "-":
        from chartgen.files.writing import write_file

        write_file(Path(output_file), rendered.text.encode())
    else:
        write_result(rendered.text)
    said = [*_overridden(flags, user, values_key), *rendered.diagnostics]
    show_diagnostics(said)
    if strict and has_warning(said):
        raise SystemExit(1)


def _number(text: str) -> object:
    """Read a flag's text as a number.

    Anything but a whole number is left for the schema to explain.
    """
    value = resolve(text)
    return text if value is None else value


def _with_flags(user: UserValues, flags: dict[str, Map | None], key: str) -> UserValues:
    for flag, settings in flags.items():
        if settings:
            data = nest(split_key(key), {"enabled": True, **settings})
            user = user.with_layer(Layer(data, Place(flag)))
    return user


def _overridden(flags: dict[str, Map | None], user: UserValues, key: str) -> Iterator[Diagnostic]:
    """Warn about each flag that every target overrides.

    A target's own setting is more particular than a flag, and wins.
    """
    targets = dig(user.merged, *split_key(key), "targets")
    for flag, settings in flags.items():
        for name in settings or ():
            if targets and all(target.get(name) is not None for target in targets):
                yield diagnostic("flag-overridden", Place(flag), name=name, key=key)


def _cluster_view(existing: str | None, cluster: bool) -> ClusterView | None:
    if existing:
        return ClusterView.from_objects(all_objects(read_manifests([existing])))
    if cluster:
        from chartgen.tools.kubectl import api_versions, kubectl_get

        return ClusterView(lambda kind: kubectl_get(kind.lower()), api_versions)
    return None
