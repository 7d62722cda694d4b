"""Work out what `render` would add to a chart's output, and find the values that add it."""

import shlex
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from chartgen.chart.own_templates import values_reader
from chartgen.commands.values.renders import ObjectKey, Output, Outputs
from chartgen.commands.values.scope import Scope
from chartgen.commands.values.search import Search
from chartgen.commands.values.secrets import Secrets
from chartgen.commands.values.shortfalls import (
    for_a_charts_user,
    marker_of,
    own_switches,
    shortfalls,
)
from chartgen.commands.values.values_text import values_text
from chartgen.commands.values.wants import Goal
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.files.programs import ProgramError
from chartgen.files.yaml import Document
from chartgen.gpu.lift.marker import read_marks
from chartgen.gpu.run import Run
from chartgen.gpu.transform import transform
from chartgen.helm.defaults import NAMESPACE, RELEASE
from chartgen.helm.package import Package, for_helm, read_package
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.kube.workloads import Workload
from chartgen.settings.profiles import Profile
from chartgen.settings.settings import UserValues, check_roots, read_values, resolve, split_key
from chartgen.settings.types import Settings
from chartgen.tree.paths import canonical, clone, dig


class ChartRelease(NamedTuple):
    """One release of a chart, as its user installs it."""

    chart: Path
    files: Sequence[str] = ()  # The user's own values.
    release: str = RELEASE
    namespace: str = NAMESPACE


class Found(NamedTuple):
    text: str
    diagnostics: list[Diagnostic]  # An error among them means that the values are not enough.


def find_values(
    request: ChartRelease,
    user: UserValues,
    profiles: Mapping[str, Profile],
    key: str,
    helm: Helm,
) -> Found:
    """Find the values for a release of a chart. `user` has the GPU settings."""
    said = check_roots(user.layers, profiles, key)
    settings = resolve(user, profiles, key)
    if not settings.block["enabled"]:
        raise ChartgenError("gpu-off", key=key)
    # The file needs a ConfigMap, a volume and a mount, and few workloads use OpenCL.
    leaves_out_icd = dig(user.merged, *split_key(key), "projectOpenclIcd") is None
    settings.block["projectOpenclIcd"] = settings.block["projectOpenclIcd"] and not leaves_out_icd
    package = read_package(request.chart)
    package.check_limits()
    own = read_values(request.files)
    own_values = own.merged
    said += _unread_blocks(own, package, key)
    helm = helm.for_constraint(package.metadata.get("kubeVersion"))
    as_given = ScratchChart(helm, request.chart, request.files)
    chart = for_helm(package, as_given, with_schemas=True)
    renderer = Outputs(Trial(release=request.release, namespace=request.namespace))
    base = _first_render(renderer, chart, request, Secrets(own_values))
    goal, changed, of_render = _goal(base, settings, key)
    by_folder = {_folder(slot): Scope(package, slot[0], own_values) for slot, _ in changed}
    scopes = {slot: by_folder[_folder(slot)] for slot, _ in changed}
    search = Search(goal, scopes, renderer, chart, for_helm(package, as_given, with_schemas=False))
    search.run()
    secrets = Secrets(own_values, base.objects.values())
    workloads = dict(changed)
    remarks = [f"GPU access for {each.id}: {marker_of(each)}" for each in workloads.values()]
    remarks += (f"Still missing: {want.field.name} of {want.label}." for want in search.missing)
    written = values_text(goal, search.chosen, secrets, remarks)
    said += [*map(for_a_charts_user, of_render), *own_switches(by_folder.values())]
    said += shortfalls(
        Run(settings, key), search, written, workloads, _patching(request, user, key)
    )
    marks = (mark for each in workloads.values() for mark in read_marks(marker_of(each)).values())
    if leaves_out_icd and any(settings.profiles[m.vendors[0]].get("openclIcd") for m in marks):
        said.append(diagnostic("icd-left-out", key=key))
    return Found(written.text, said)


def _unread_blocks(own: UserValues, package: Package, key: str) -> Iterator[Diagnostic]:
    """Warn about a block of GPU settings among the values for a chart that has no such block."""
    path = split_key(key)
    subcharts = package.metadata.get("dependencies") or ()
    reads = values_reader(path)
    is_known = (
        dig(package.values, *path) is not None
        or any(path[0] in (dig(each, "alias"), dig(each, "name")) for each in subcharts)
        or any(reads.search(package.text(n)) for n in package.files if n.startswith("templates/"))
    )
    for layer in own.layers:
        if dig(layer.data, *path) and not is_known:
            yield diagnostic("block-not-read", layer.place, key=key)


def _first_render(
    renderer: Outputs, chart: ScratchChart, request: ChartRelease, secrets: Secrets
) -> Output:
    try:
        return renderer.render(chart)
    except ProgramError as error:
        lacks_charts = "missing in charts/" in error.output
        raise ChartgenError(
            "chart-does-not-render",
            Place(str(request.chart)),
            output=textwrap.indent(secrets.hidden(error.output), "    "),
            remedy="Fetch its subcharts with `helm dependency build`." if lacks_charts else "",
        ) from None


def _goal(
    base: Output, settings: Settings, key: str
) -> tuple[Goal, list[tuple[ObjectKey, Workload]], list[Diagnostic]]:
    slots = list(base.objects)
    documents = [Document(clone(each), "", Place(slot[0])) for slot, each in base.objects.items()]
    for document in documents:
        document.data.setdefault("kind", "")
    outcome = transform(documents, settings, key)
    changed = [(slots[number], each) for number, (each,) in outcome.changed.items()]
    for _, each in changed:
        if each.copies:
            raise ChartgenError("daemonset-cannot-split", each.place, workload=each.id, key=key)
    added = [*outcome.classes, *(o for _, each in changed for o in each.companions)]
    return Goal(base, changed, Run(settings, key).kinds, added), changed, outcome.diagnostics


def _folder(slot: ObjectKey) -> str:
    """Give the folder of the chart that an object came from."""
    return slot[0].partition("templates/")[0]


def _patching(request: ChartRelease, user: UserValues, key: str) -> str:
    """Write the command that prints, as patches, what the values leave undone."""
    files = [word for file in (*request.files, "gpu-values.yaml") for word in ("-f", file)]
    where = [] if request.namespace == NAMESPACE else ["--namespace", request.namespace]
    template = ["helm", "template", request.release, str(request.chart), *where, *files]
    without_icd = ["--set", f"{key}.projectOpenclIcd=false"]
    as_flags = (
        word for k, v in user.merged.items() for word in ("--set-json", f"{k}={canonical(v)}")
    )
    render = ["chartgen", "render", "--format", "patches", *without_icd, *(user.flags or as_flags)]
    return f"{shlex.join(template)} | {shlex.join(render)}"
