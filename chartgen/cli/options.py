"""Options and arguments that several commands share."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import click

from chartgen.cli import completion
from chartgen.cli.pipes import copy_pipes
from chartgen.files.yaml import Document
from chartgen.helm.defaults import KUBE_VERSION
from chartgen.kube.manifests import STDIN, read_manifests
from chartgen.settings.project import Project

# This type only enables shell completion. The commands check paths, to give better errors.
PATH = click.Path(readable=False)


def manifests_or_stdin(sources: Sequence[str], project: Project) -> list[Document]:
    if not sources and sys.stdin.isatty():
        raise click.UsageError("Give a manifest file or folder, or pipe manifests in.")
    return read_manifests(sources or [STDIN], project.excludes)


def manifest_sources(purpose: str) -> Callable[[Any], Any]:
    """Make the option --from, whose help starts with `purpose`."""
    about = f"{purpose}: a file, a folder, or - for a pipe. Repeatable."
    return click.option(
        "--from", "sources", multiple=True, type=PATH, metavar="MANIFEST", help=about
    )


vendors_dirs = click.option(
    "--vendors-dir",
    "vendors_dirs",
    multiple=True,
    type=PATH,
    metavar="DIR",
    help="Folder of your own profiles, one NAME.yaml each. Repeatable.",
)
values_files = click.option(
    "-f",
    "--values",
    "values_files",
    multiple=True,
    type=PATH,
    callback=copy_pipes,
    metavar="FILE",
    help="Values file, as for Helm. Repeatable.",
)
values_key = click.option(
    "--values-key",
    default="gpu",
    show_default=True,
    metavar="KEY",
    help="The key that holds the GPU settings, such as worker.gpu.",
)
profiles = click.option(
    "--profile",
    "profiles",
    multiple=True,
    metavar="NAME",
    shell_complete=completion.vendors,
    help="Profile to put in the chart; the first is its default vendor. Repeatable.  "
    "[default: nvidia, amd, intel, custom]",
)
helm = click.option(
    "--helm",
    type=PATH,
    metavar="PATH",
    help="The helm program.  [default: $HELM_BIN, else helm on PATH]",
)
targets = click.option(
    "--target",
    "targets",
    multiple=True,
    metavar="MATCH",
    help="Choose a workload, such as Deployment/server, or a pool, such as RayCluster/*/workers. "
    "* matches anything. Repeatable.",
)
diff = click.option("--diff", is_flag=True, help="Write nothing; print the changes as a diff.")
strict = click.option("--strict", is_flag=True, help="Exit 1 on any warning.")
minimal = click.option(
    "--minimal",
    is_flag=True,
    help="Leave out DRA, the platforms, creating a RuntimeClass and the OpenCL file.",
)
style = click.option(
    "--style",
    type=click.Choice(["inline", "wrap"]),
    help="inline edits the workload's template, and wrap changes its output. By default it is "
    "inline wherever that works.",
)
offers = click.option(
    "--offer",
    "offers",
    multiple=True,
    metavar="KEY=VALUE",
    help="Compile these GPU settings into the chart, as in 'deviceModels={l4}'. Repeatable.",
)
kube_version = click.option(
    "--kube-version",
    metavar="VERSION",
    help=f"Kubernetes version for Helm.  [default: {KUBE_VERSION}, or one that the chart allows]",
)
api_versions = click.option(
    "--api-versions",
    multiple=True,
    metavar="API",
    help="Tell Helm that the cluster has this API, such as ray.io/v1. Repeatable.",
)

library = click.option(
    "--library",
    type=PATH,
    metavar="PATH",
    help="Use the GPU templates and the profiles of this library chart.",
)
repository = click.option(
    "--repository",
    metavar="URL",
    help="With --library, where the library is published.  [default: its folder, by file://]",
)


pull = click.option("--pull", is_flag=True, help="Fetch the charts and bases that are not at hand.")


def check_library_flags(
    library: str | None, repository: str | None, minimal: bool, vendors_dirs: Sequence[str]
) -> None:
    """Refuse --repository without --library, and the flags that a library makes meaningless."""
    if repository and not library:
        raise click.UsageError("--repository goes with --library.")
    if library and (minimal or vendors_dirs):
        raise click.UsageError("--library cannot be used with --minimal or --vendors-dir.")
