"""Select the workloads that `attach` gives GPU access, by --template, --target and --all."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from chartgen.commands.attach.discovery import RenderedWorkload, Survey
from chartgen.diagnostics import ChartgenError, Place
from chartgen.gpu.targets import is_everything, names_a_pool
from chartgen.kube.unknown_kinds import unknown_kind_advice


class ChoiceFlags(NamedTuple):
    """The values of --template, --target, --all and --container."""

    templates: Sequence[str] = ()
    targets: Sequence[str] = ()
    everything: bool = False
    containers: Sequence[str] = ()


class Selection(NamedTuple):
    groups: list[list[RenderedWorkload]]  # Each chosen workload, followed by its alternatives.
    unreached: list[str]  # Templates that are chosen without having been seen to render.

    @property
    def chosen(self) -> list[RenderedWorkload]:
        return list(chain.from_iterable(self.groups))


def select(
    root: Path, survey: Survey, flags: ChoiceFlags, default: Sequence[RenderedWorkload] = ()
) -> Selection:
    """Choose the workloads. If the flags name none, take `default`, or else the only one."""
    off = _outside_subcharts(survey.off)
    candidates = [*survey.on, *off]
    chosen = []
    for template in flags.templates:
        path = _path_in_chart(root, template)
        hits = [workload for workload in candidates if workload.template == path]
        chosen += _require_in_top_chart(root, hits, survey, template)
    for target in flags.targets:
        chosen += _for_target(root, survey, target)
    if flags.everything:
        chosen = _require_in_top_chart(root, candidates, survey, None)
    elif not chosen and default:
        chosen = list(default)
    elif not chosen:
        chosen = _require_in_top_chart(root, survey.on, survey, None)
        if len(chosen) > 1:
            raise _ambiguous(root, chosen)
    groups: dict[RenderedWorkload, list[RenderedWorkload]] = {}
    for workload in chosen:
        first = workload
        if workload.replaces and not workload.replaces[0].subchart:
            first = workload.replaces[0]
        alternatives = [other for other in off if first in other.replaces]
        groups[first] = [first, *alternatives]
    unreached = list(survey.unreached) if flags.everything else []
    return Selection(list(groups.values()), unreached)


def _for_target(root: Path, survey: Survey, target: str) -> list[RenderedWorkload]:
    """List the workloads that a `--target` names. Those that are on take precedence."""
    hits = [workload for workload in survey.on if workload.matched_by(target)]
    if not hits:
        off = _outside_subcharts(survey.off)
        hits = [workload for workload in off if workload.matched_by(target)]
    hits = _require_in_top_chart(root, hits, survey, target)
    owners = [id(workload.manifest) for workload in hits if workload.pool.name]
    has_several_pools = len(set(owners)) < len(owners)
    if has_several_pools and not (names_a_pool(target) or is_everything(target)):
        raise _ambiguous(root, hits)
    return hits


def _path_in_chart(root: Path, template: str) -> str:
    """Resolve a `--template`, which is relative to the chart, templates/ or the current folder."""
    for candidate in (root / template, root / "templates" / template, Path(template)):
        if candidate.is_file() and candidate.resolve().is_relative_to(root.resolve()):
            return candidate.resolve().relative_to(root.resolve()).as_posix()
    return template


def _outside_subcharts(workloads: Sequence[RenderedWorkload]) -> list[RenderedWorkload]:
    return [workload for workload in workloads if not workload.subchart]


def _require_in_top_chart(
    root: Path, hits: Sequence[RenderedWorkload], survey: Survey, asked: str | None
) -> list[RenderedWorkload]:
    """Return the hits that are not in a subchart. Raise if no hit is left."""
    if in_top_chart := _outside_subcharts(hits):
        return in_top_chart
    place = Place(str(root), key=asked)
    if hits:
        raise ChartgenError(
            "subchart-workload", place, workload=hits[0].id, subchart=hits[0].subchart
        )
    listed = listing(_outside_subcharts(survey.workloads))
    for file, name in survey.unknown:
        listed += f"\n    {name}  in {file}, of an unknown kind"
    remedy = unknown_kind_advice(survey.unknown_devices) or (
        "If values turn the workload on, give them with -f. For a custom resource that "
        "chartgen does not know, give its workloadKinds entry there too."
    )
    raise ChartgenError("no-workload", place, found=listed or "none", remedy=remedy)


def listing(workloads: Sequence[RenderedWorkload]) -> str:
    """Format workloads for a message, each on its own line with its template."""
    width = max((len(workload.id) for workload in workloads), default=0)
    return "".join(f"\n    {workload.id:{width}}  in {workload.template}" for workload in workloads)


def _ambiguous(root: Path, candidates: Sequence[RenderedWorkload]) -> ChartgenError:
    example = candidates[-1]
    return ChartgenError(
        "ambiguous-target",
        Place(str(root)),
        found=listing(candidates),
        remedy=f"Choose with --target '{example.id}', --template {example.template} or --all.",
    )
