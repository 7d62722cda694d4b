"""From the flags of `attach` to the workloads that get GPU access."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from chartgen.commands.attach.discovery import Found, Survey
from chartgen.commands.attach.name_patterns import name_patterns
from chartgen.diagnostics import ChartgenError, Place
from chartgen.gpu.targets import is_everything, names_a_pool
from chartgen.kube.unknown_kinds import unknown_kind_advice


class ChoiceFlags(NamedTuple):
    templates: Sequence[str] = ()
    targets: Sequence[str] = ()
    everything: bool = False
    containers: Sequence[str] = ()


class Selection(NamedTuple):
    groups: list[list[Found]]  # Each chosen workload, followed by its alternatives.
    unreached: list[str]  # Templates that are chosen without having been seen to render.

    @property
    def chosen(self) -> list[Found]:
        return [each for group in self.groups for each in group]


def select(
    root: Path, survey: Survey, request: ChoiceFlags, usual: Sequence[Found] = ()
) -> Selection:
    """Choose the workloads. If the flags name none, take the `usual` ones, or the only one."""
    on = [each for each in survey.on if not each.subchart]
    off = [each for each in survey.off if not each.subchart]
    everywhere = [*survey.on, *off]
    chosen = []
    for template in request.templates:
        path = _in_chart(root, template)
        chosen += _own(root, [e for e in everywhere if e.template == path], survey, template)
    for target in request.targets:
        hits = [e for e in survey.on if _answers_to(e, target)]
        hits = hits or [e for e in off if _answers_to(e, target)]
        hits = _own(root, hits, survey, target)
        pooled = [id(each.manifest) for each in hits if each.pool.name]
        if len(set(pooled)) < len(pooled) and not (names_a_pool(target) or is_everything(target)):
            raise _ambiguous(root, hits)
        chosen += hits
    if request.everything:
        chosen = _own(root, everywhere, survey, None)
    elif not chosen:
        chosen = list(usual) or _own(root, survey.on, survey, None)
        if len(chosen) > 1 and not usual:
            raise _ambiguous(root, on)
    groups: dict[Found, list[Found]] = {}
    for each in chosen:
        first = each.replaces[0] if each.replaces and not each.replaces[0].subchart else each
        groups[first] = [first, *(other for other in off if first in other.replaces)]
    return Selection(list(groups.values()), list(survey.unreached) if request.everything else [])


def _answers_to(each: Found, target: str) -> bool:
    """Say whether the target matches the workload, or is a pattern for it under other names."""
    kind, _, rest = target.partition("/")
    name, _, pool = rest.partition("/")
    is_its_pattern = (kind, pool) == (each.kind, each.pool.name) and name in name_patterns(each)
    return each.matched_by(target) or is_its_pattern


def _in_chart(root: Path, template: str) -> str:
    """The path may be given from the chart, from its templates folder, or from here."""
    for candidate in (root / template, root / "templates" / template, Path(template)):
        if candidate.is_file() and candidate.resolve().is_relative_to(root.resolve()):
            return candidate.resolve().relative_to(root.resolve()).as_posix()
    return template


def _own(root: Path, hits: Sequence[Found], survey: Survey, asked: str | None) -> list[Found]:
    if kept := [each for each in hits if not each.subchart]:
        return kept
    place = Place(str(root), key=asked)
    if hits:
        raise ChartgenError(
            "subchart-workload", place, workload=hits[0].id, subchart=hits[0].subchart
        )
    unknown = "".join(
        f"\n    {name}  in {file}, of an unknown kind" for file, name in survey.unknown
    )
    raise ChartgenError(
        "no-workload",
        place,
        found=listing([e for e in (*survey.on, *survey.off) if not e.subchart]) + unknown or "none",
        remedy=unknown_kind_advice(survey.unknown_devices)
        or "If values turn the workload on, give them with -f. For a custom resource that "
        "chartgen does not know, give its workloadKinds entry there too.",
    )


def listing(found: Sequence[Found]) -> str:
    width = max((len(each.id) for each in found), default=0)
    return "".join(f"\n    {each.id:{width}}  in {each.template}" for each in found)


def _ambiguous(root: Path, found: Sequence[Found]) -> ChartgenError:
    example = found[-1]
    return ChartgenError(
        "ambiguous-target",
        Place(str(root)),
        found=listing(found),
        remedy=f"Choose with --target '{example.id}', --template {example.template} or --all.",
    )
