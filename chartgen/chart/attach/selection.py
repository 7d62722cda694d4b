"""From the flags of `attach` to the templates to wrap and the targets to write."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from chartgen.chart.attach.discovery import Found
from chartgen.diagnostics import ChartgenError, Place
from chartgen.gpu.targets import names_a_pool


class Request(NamedTuple):
    templates: Sequence[str] = ()
    targets: Sequence[str] = ()
    everything: bool = False


class Selection(NamedTuple):
    chosen: list[Found]
    templates: tuple[str, ...]
    targets: list[str]

    def fragile_targets(self) -> list[str]:
        """Those that match a chosen workload under some release names only."""
        loose = [
            each
            for each in self.chosen
            if not all(map(any, zip(*map(each.matched_by, self.targets), strict=True)))
        ]
        return [t for t in self.targets if any(any(each.matched_by(t)) for each in loose)]


def select(root: Path, found: Sequence[Found], request: Request) -> Selection:
    own = [each for each in found if not each.subchart]
    chosen = []
    for template in request.templates:
        path = _in_chart(root, template)
        chosen += _own(root, [each for each in found if each.template == path], own, template)
    for target in request.targets:
        hits = [each for each in found if each.matched_by(target)[0] or target in each.patterns()]
        hits = _own(root, hits, own, target)
        pooled = [(each.kind, each.names) for each in hits if each.pool]
        if len(set(pooled)) < len(pooled) and not names_a_pool(target):
            raise _ambiguous(root, hits)
        chosen += hits
    if request.everything or not chosen:
        chosen = _own(root, found, own, None)
        if len(chosen) > 1 and not request.everything:
            raise _ambiguous(root, own)
    chosen = list(dict.fromkeys(chosen))
    templates = tuple(dict.fromkeys(each.template for each in chosen))
    wrapped = [each for each in own if each.template in templates]
    if len(wrapped) == 1 and not request.targets:
        return Selection(chosen, templates, [])
    spared = [each for each in wrapped if each not in chosen]
    targets = [_target_for(root, each, request.targets, spared) for each in chosen]
    # The first entry that matches wins, so the most particular go first.
    ordered = sorted(dict.fromkeys(targets), key=lambda t: sum(f.matched_by(t)[0] for f in chosen))
    return Selection(chosen, templates, ordered)


def _in_chart(root: Path, template: str) -> str:
    """The path may be given from the chart, from its templates folder, or from here."""
    for candidate in (root / template, root / "templates" / template, Path(template)):
        if candidate.is_file() and candidate.resolve().is_relative_to(root.resolve()):
            return candidate.resolve().relative_to(root.resolve()).as_posix()
    return template


def _own(root: Path, hits: Sequence[Found], own: Sequence[Found], asked: str | None) -> list[Found]:
    if kept := [each for each in hits if not each.subchart]:
        return kept
    place = Place(str(root), key=asked)
    if hits:
        raise ChartgenError(
            "subchart-workload", place, workload=hits[0].id, subchart=hits[0].subchart
        )
    raise ChartgenError(
        "no-workload",
        place,
        found=_listing(own) or "none",
        remedy="If values turn the workload on, give them with -f. For a custom resource that "
        "chartgen does not know, give its workloadKinds entry there too.",
    )


def _target_for(root: Path, each: Found, given: Sequence[str], spared: Sequence[Found]) -> str:
    """The user's own pattern if it holds under any release name, else one that does."""
    for pattern in (*(p for p in given if all(each.matched_by(p))), *each.patterns()):
        if not any(any(other.matched_by(pattern)) for other in spared):
            return pattern
    raise ChartgenError(
        "ambiguous-target",
        Place(str(root)),
        found=_listing([each, *spared]),
        remedy=f"The name of {each.id} depends on the release, and any pattern for it matches "
        "another of these. Give it a template of its own.",
    )


def _listing(found: Sequence[Found]) -> str:
    width = max((len(each.id) for each in found), default=0)
    return "".join(f"\n    {each.id:{width}}  in {each.template}" for each in found)


def _ambiguous(root: Path, found: Sequence[Found]) -> ChartgenError:
    example = found[-1]
    return ChartgenError(
        "ambiguous-target",
        Place(str(root)),
        found=_listing(found),
        remedy=f"Choose with --target '{example.id}', --template {example.template} or --all.",
    )
