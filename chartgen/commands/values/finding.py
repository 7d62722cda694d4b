"""Run `chartgen values`: find the values with which a chart's pods get GPU access.

First add GPU access to Helm's output, as the command `chartgen render` would. Then look for values
with which Helm prints those same objects. Try the chart's own GPU switch, such as `gpu.enabled`,
and search its other keys for the fields that remain.

A chart that chartgen has already given GPU settings needs no search: those settings are used.
"""

import shlex
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from chartgen.chart.own_templates import values_reader
from chartgen.commands.values.attached import attached_charts, gpu_values, gpu_values_text
from chartgen.commands.values.options import assignments_of
from chartgen.commands.values.own_values import ValueLayers
from chartgen.commands.values.post_renderers import PostRenderers
from chartgen.commands.values.renders import ObjectKey, ReleaseRenderer
from chartgen.commands.values.scope import Scope
from chartgen.commands.values.search import Search
from chartgen.commands.values.shortfalls import (
    daemonset_warnings,
    marker_of,
    missing_objects,
    shortfalls,
    with_rollout_warnings,
)
from chartgen.commands.values.switches import Switches, switch_hints
from chartgen.commands.values.values_text import values_text
from chartgen.commands.values.wanted import GpuRequest, wanted_of
from chartgen.commands.values.wants import Goal
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.files.programs import ProgramError
from chartgen.gpu.lift.marker import read_marks
from chartgen.gpu.rendering import Mode
from chartgen.gpu.run import Run, as_list
from chartgen.helm.defaults import NAMESPACE
from chartgen.helm.package import Package, for_helm, read_package
from chartgen.helm.program import Helm, Sourced
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.helm.secret_values import Secrets
from chartgen.kube.workloads import Workload
from chartgen.settings.profiles import Profile
from chartgen.settings.project import Project
from chartgen.settings.settings import UserValues, check_roots, read_values, resolve, split_key
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, canonical, dig


class ChartRelease(NamedTuple):
    """One release of a chart, as its user installs it."""

    chart: Path
    layers: ValueLayers
    files: Sequence[str] = ()  # The user's values files, which `layers` overrides.
    trial: Trial = Trial()
    checks_schema: bool = True
    repository_claims: Sequence[Map] = ()  # ResourceClaims and ResourceClaimTemplates.
    # Set if the fields that no values key can set may be written as a patch.
    post_renderers: PostRenderers | None = None
    # True if the release's values files replace the chart's values.yaml.
    has_own_defaults: bool = False


class FoundValues(NamedTuple):
    text: str
    diagnostics: list[Diagnostic]  # An error among them means that the values are not enough.
    values: Map  # The data in `text`.
    new_objects: list[Map]  # To be written to a separate file.


def gpu_request_of(
    user: UserValues, profiles: Mapping[str, Profile], key: str, mode: Mode, project: Project
) -> GpuRequest:
    """Resolve the user's GPU settings into a request."""
    settings = resolve(user, profiles, key)
    if not settings.block["enabled"] and mode != "remove":
        raise ChartgenError("gpu-off", key=key)
    # OpenCL's ICD file needs a ConfigMap, a volume and a mount, and few workloads use OpenCL. So
    # the file is left out unless the user asks for it.
    block = dig(user.merged, *split_key(key))
    settings.block["projectOpenclIcd"] = bool(dig(block, "projectOpenclIcd"))
    vendors = as_list(dig(block, "vendor") or [])
    return GpuRequest(settings, key, profiles, vendors, mode, project=project)


def find_values(
    release: ChartRelease, request: GpuRequest, user: UserValues, helm: Helm
) -> FoundValues:
    """Find the values that give a release of a chart the requested GPU access."""
    package = read_package(release.chart)
    package.check_limits()
    if release.has_own_defaults:
        package = package.without_values()
    files = read_values(release.files)
    lower_values = merge([files.merged, release.layers.beneath])
    user_values = merge([files.merged, release.layers.for_helm({})])
    helm = helm.for_constraint(package.metadata.get("kubeVersion"))
    original = ScratchChart(helm, release.chart, release.files)
    chart = for_helm(package, original, with_schemas=release.checks_schema)
    if attached_values := _from_attached_charts(release, package, chart, request, user):
        return attached_values
    renderer = ReleaseRenderer(release.trial, release.layers)
    try:
        base = renderer.render(chart)
    except ProgramError as error:
        raise _render_error(error, release, Secrets(user_values)) from None

    # Work out what must change, and let the chart's own GPU switch do what it can.
    post_renderers, run = release.post_renderers, Run(request.settings, request.key)
    installed = post_renderers.as_installed(base) if post_renderers else base.objects
    wanted = wanted_of(installed, release.repository_claims, request)
    switches = Switches(package, user_values, request, wanted, post_renderers)
    switch = switches.find(base, lambda values: renderer.render_with(chart, values))
    if switch:
        wanted = switches.remaining_changes(base, switch.output)
        base = switch.output
        renderer.preset = switch.values
        user_values = merge([user_values, switch.values])

    # Search for keys that set the remaining fields.
    objects_for_values = [] if request.can_add_objects else wanted.new_objects
    goal = Goal(base, wanted.changed, run.kinds, objects_for_values)
    if post_renderers:
        post_renderers.leave_out_patched(goal)
    workloads = dict(wanted.changed)
    by_folder = {_chart_folder(key): Scope(package, key[0], user_values) for key in workloads}
    release.layers.defaults = merge(
        Scope(package, f"{folder}templates/", lower_values).values for folder in by_folder
    )
    scopes = {key: by_folder[_chart_folder(key)] for key in workloads}
    search = Search(goal, scopes, renderer, chart, for_helm(package, original, with_schemas=False))
    search.run(may_change_more=post_renderers is None)

    # The file that --in-place edits is not searched for secrets, since they may stay in it.
    secrets = Secrets(lower_values, base.objects.values())
    written = values_text(
        goal, search.chosen, renderer.preset, secrets, _remarks(workloads, search)
    )

    diagnostics = list(check_roots(user.layers, request.profiles, request.key))
    diagnostics += _unread_blocks(files, package, request.key)
    if post_renderers:
        diagnostics += wanted.diagnostics
    else:
        diagnostics += with_rollout_warnings(wanted.diagnostics, search)
    if not switch:
        diagnostics += switch_hints(by_folder.values())
    if post_renderers:
        output = search.output
        if written.withheld:
            printed = [option for option in search.chosen if option not in written.withheld]
            output = renderer.render(chart, assignments_of(printed))
        post_renderers.patch_the_rest(output, wanted, run.kinds)
        diagnostics += post_renderers.diagnostics
        diagnostics += missing_objects(search)
        diagnostics += daemonset_warnings(search, workloads, run.key)
    else:
        command = _patch_command(release, user, request.key)
        diagnostics += shortfalls(run, search, written, workloads, command)
    diagnostics += _icd_note(request, user, workloads.values())
    new_objects = wanted.new_objects if request.can_add_objects else []
    return FoundValues(written.text, diagnostics, written.values, new_objects)


def _from_attached_charts(
    release: ChartRelease,
    package: Package,
    chart: ScratchChart,
    request: GpuRequest,
    user: UserValues,
) -> FoundValues | None:
    """Use the GPU values of chartgen's templates. Return None if the chart needs other keys."""
    lower_values = merge([read_values(release.files).merged, release.layers.beneath])
    user_values = merge([lower_values, release.layers.for_helm({})])
    charts = [
        attached
        for attached in attached_charts(package)
        if not attached.prefix or dig(user_values, *attached.key_path)
    ]
    release.layers.defaults = merge([package.values, lower_values])

    def render(values: Map) -> list[Sourced]:
        return chart.render(
            release.trial.with_values(release.layers.for_helm({})).with_values(values)
        )

    flag_settings = dig(user.merged, *split_key(request.key)) or {}
    try:
        values = gpu_values(charts, user_values, flag_settings, request, render)
    except ProgramError as error:
        if any(dig(user_values, *attached.key_path) for attached in charts):
            raise _render_error(error, release, Secrets(user_values)) from None
        return None  # The chart's other keys may do what its GPU values cannot.
    if not values:
        return None
    diagnostics = list(check_roots(user.layers, request.profiles, request.key))
    return FoundValues(gpu_values_text(values), diagnostics, values, [])


def _remarks(workloads: Mapping[ObjectKey, Workload], search: Search) -> list[str]:
    """Write the comments at the top of the values file."""
    remarks = []
    for workload in workloads.values():
        remarks.append(f"GPU access for {workload.id}: {marker_of(workload) or 'none'}")
    for want in search.missing:
        remarks.append(f"Still missing: {want.field.name} of {want.label}.")
    return remarks


def _icd_note(
    request: GpuRequest, user: UserValues, workloads: Iterable[Workload]
) -> list[Diagnostic]:
    """Note that a vendor's ICD file is left out, unless the user set projectOpenclIcd."""
    if dig(user.merged, *split_key(request.key), "projectOpenclIcd") is not None:
        return []
    for workload in workloads:
        for mark in read_marks(marker_of(workload)).values():
            if request.settings.profiles[mark.vendors[0]].get("openclIcd"):
                return [diagnostic("icd-left-out", key=request.key)]
    return []


def _unread_blocks(files: UserValues, package: Package, key: str) -> Iterator[Diagnostic]:
    """Warn about GPU settings in the user's values files, if the chart never reads `key`."""
    path = split_key(key)
    subcharts = package.metadata.get("dependencies") or ()
    reader = values_reader(path)
    templates = [name for name in package.files if name.startswith("templates/")]
    is_known = (
        dig(package.values, *path) is not None
        or any(path[0] in (dig(subchart, "alias"), dig(subchart, "name")) for subchart in subcharts)
        or any(reader.search(package.text(name)) for name in templates)
    )
    for layer in files.layers:
        if dig(layer.data, *path) and not is_known:
            yield diagnostic("block-not-read", layer.place, key=key)


def _render_error(error: ProgramError, release: ChartRelease, secrets: Secrets) -> ChartgenError:
    lacks_charts = "missing in charts/" in error.output
    return ChartgenError(
        "chart-does-not-render",
        Place(str(release.chart)),
        output=textwrap.indent(secrets.hidden(error.output), "    "),
        remedy="Fetch its subcharts with `helm dependency build`." if lacks_charts else "",
    )


def _chart_folder(object_key: ObjectKey) -> str:
    """Return the folder of the chart that an object came from."""
    template, _, _ = object_key
    return template.partition("templates/")[0]


def _patch_command(release: ChartRelease, user: UserValues, key: str) -> str:
    """Build the shell command that prints patches for the fields that values cannot set."""
    template = ["helm", "template", release.trial.release, str(release.chart)]
    if release.trial.namespace != NAMESPACE:
        template += ["--namespace", release.trial.namespace]
    for file in (*release.files, "gpu-values.yaml"):
        template += ["-f", file]
    render = ["chartgen", "render", "--format", "patches", "--set", f"{key}.projectOpenclIcd=false"]
    if user.flags:
        render += user.flags
    else:
        for name, value in user.merged.items():
            render += ["--set-json", f"{name}={canonical(value)}"]
    return f"{shlex.join(template)} | {shlex.join(render)}"
