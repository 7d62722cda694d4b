"""Find a chart's workloads by rendering it: those that are on, and those that values turn on."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from chartgen.commands.attach.switches import Spot, defines_in, guesses, workload_spots
from chartgen.diagnostics import Diagnostic, Place
from chartgen.files.programs import ProgramError
from chartgen.gpu.targets import matches
from chartgen.helm.program import Sourced, is_partial
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.kube.kinds import Pool, kind_entry, kinds_possible_in, pools_of
from chartgen.kube.manifests import is_hook, name_of, object_id, objects_in
from chartgen.kube.unknown_kinds import unknown_kind_warnings
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, canonical, dig, nest

_MUST_RENDER = (
    "The chart must render first: give the values that it requires with -f, and the cluster with "
    "--kube-version or --api-versions. Fetch its dependencies with `helm dependency build`."
)


@dataclass(eq=False)
class Found:
    """One pool of one workload, as some trial shows it."""

    template: str
    manifest: Map
    pool: Pool
    trial: Trial
    entry: Map  # Its kind's, in the table.
    renamed: list["Found"] = field(default_factory=list)  # The same pool under other names.
    replaces: list["Found"] = field(default_factory=list)  # The one that this is an alternative to.

    @property
    def kind(self) -> str:
        return str(self.manifest["kind"])

    @property
    def name(self) -> str:
        return name_of(self.manifest)

    @property
    def id(self) -> str:
        return "/".join(part for part in (self.kind, self.name, self.pool.name) if part)

    @property
    def subchart(self) -> str | None:
        parts = self.template.split("/")
        return parts[1] if parts[0] == "charts" else None

    @property
    def versions(self) -> list["Found"]:
        return [self, *self.renamed]

    def matched_by(self, pattern: str) -> bool:
        return matches(pattern, f"{self.kind}/{self.name}", self.pool.name)


@dataclass
class Survey:
    """All that is known of a chart's workloads."""

    on: list[Found]
    off: list[Found] = field(default_factory=list)  # Each one's trial turns it on.
    # Templates that spell out a workload's kind, and that no guess could turn on.
    unreached: dict[str, str] = field(default_factory=dict)
    # Objects that hold containers and are of no known kind: each one's id, by its template.
    unknown: list[tuple[str, str]] = field(default_factory=list)
    # The warnings about objects of no known kind that ask for a device.
    unknown_devices: list[Diagnostic] = field(default_factory=list)


def workloads_in(objects: Sequence[Sourced], kinds: Sequence[Map], trial: Trial) -> list[Found]:
    return [
        Found(source, manifest, pool, trial, kind_entry(manifest, kinds) or {})
        for source, manifest in _without_hooks(objects)
        for pool in pools_of(manifest, kinds)
    ]


class Surveyor:
    """Surveys a chart. `texts` are its templates by their paths, and `values` its values.yaml."""

    def __init__(
        self,
        renderer: ScratchChart,
        kinds: Sequence[Map],
        texts: Mapping[str, str],
        values: Map,
        profiles: Mapping[str, Map],
        key: str,
    ) -> None:
        self._profiles, self._key = profiles, key
        self._renderer, self._kinds, self._texts, self._values = renderer, kinds, texts, values
        self._defines = defines_in(list(texts.values()))
        self._tried: set[str] = set()

    def survey(
        self,
        usual: Trial,
        renamings: Sequence[Trial],
        others: Sequence[Trial] = (),
    ) -> Survey:
        """`others` are trials that may show more workloads."""
        objects, *renamed = self._renderer.attempt_all([usual, *renamings])
        if isinstance(objects, ProgramError):
            raise ProgramError(objects.command, objects.output, _MUST_RENDER)
        survey = Survey(workloads_in(objects, self._kinds, usual))
        self._note_unknown(survey, objects)
        for trial, result in zip(renamings, renamed, strict=True):
            # A chart may insist on certain names.
            found = (
                [] if isinstance(result, ProgramError) else workloads_in(result, self._kinds, trial)
            )
            # Nor can it be installed under a name that gives two workloads the same one.
            is_distinct = len({each.id for each in found}) == len({each.id for each in survey.on})
            if is_distinct and _shape(found) == _shape(survey.on):
                for each, twin in zip(survey.on, found, strict=True):
                    each.renamed.append(twin)
        for trial in others:
            self._try(survey, trial)
        printing = {source for source, _ in objects}
        for template, text in self._texts.items():
            if not (is_partial(template) or template.endswith("NOTES.txt")):
                self._look_for_more(survey, usual, template, text, prints=template in printing)
        return survey

    def _look_for_more(
        self, survey: Survey, usual: Trial, template: str, text: str, *, prints: bool
    ) -> None:
        spots = workload_spots(text, [e["kind"] for e in kinds_possible_in(text, self._kinds)])

        def is_shown(spot: Spot) -> bool:
            found = [each for each in (*survey.on, *survey.off) if each.template == template]
            if not spot.kind:
                return prints or bool(found)
            objects = {each.name for each in found if each.kind == spot.kind}
            return len(objects) >= sum(other.kind == spot.kind for other in spots)

        if "helm.sh/hook" in text and len(spots) == 1:
            return
        values = merge([self._values, usual.values])
        for spot in spots:
            for switch in guesses(text, spot, self._defines, values):
                if not is_shown(spot):
                    label = ", ".join(f"{'.'.join(p)}={_as_set(v)}" for p, v in switch.items())
                    change = merge(nest(path, value) for path, value in switch.items())
                    self._try(survey, usual.with_values(change, label))
            is_found = any(each.template == template for each in (*survey.on, *survey.off))
            if spot.kind and not is_found and "helm.sh/hook" not in text:  # A hook gets no GPU.
                survey.unreached[template] = spot.kind

    def _try(self, survey: Survey, trial: Trial) -> None:
        """Add the workloads that this trial is the first to show."""
        if canonical(trial.values) in self._tried:
            return
        self._tried.add(canonical(trial.values))
        objects = self._renderer.attempt(trial)
        if isinstance(objects, ProgramError):
            return
        self._note_unknown(survey, objects)
        found = workloads_in(objects, self._kinds, trial)
        appeared, vanished = _only_in(found, survey.on), _only_in(survey.on, found)
        for each in _only_in(found, [*survey.on, *survey.off]):
            each.replaces = _replaced(each, survey.on, appeared, vanished)
            survey.off.append(each)
            survey.unreached.pop(each.template, None)

    def _note_unknown(self, survey: Survey, objects: Sequence[Sourced]) -> None:
        for source, manifest in _without_hooks(objects):
            is_known = kind_entry(manifest, self._kinds) is not None
            entry = (source, object_id(manifest))
            if not is_known and entry not in survey.unknown and _holds_containers(manifest):
                survey.unknown.append(entry)
            said = unknown_kind_warnings(
                manifest, self._kinds, self._profiles, Place(source), self._key
            )
            survey.unknown_devices += [e for e in said if e not in survey.unknown_devices]


def _replaced(
    new: Found, usual: Sequence[Found], appeared: Sequence[Found], vanished: Sequence[Found]
) -> list[Found]:
    """Find the workload that `new` is an alternative to: its namesake, or a one-for-one swap."""

    def alike(found: Sequence[Found]) -> list[Found]:
        return [each for each in found if each.kind.endswith("Job") == new.kind.endswith("Job")]

    namesakes = [e for e in alike(usual) if (e.name, e.pool.name) == (new.name, new.pool.name)]
    is_swap = len(alike(appeared)) == len(alike(vanished)) == 1
    return namesakes[:1] or (alike(vanished) if is_swap else [])


def _only_in(these: Sequence[Found], those: Sequence[Found]) -> list[Found]:
    """List what `these` have beyond `those`. One that only has another name does not count."""
    known = {(each.template, each.id) for each in those}
    shapes, other_shapes = Counter(_shape(these)), Counter(_shape(those))
    return [
        each
        for each, shape in zip(these, _shape(these), strict=True)
        if (each.template, each.id) not in known and shapes[shape] > other_shapes[shape]
    ]


def _shape(found: Sequence[Found]) -> list[tuple[str, str, str]]:
    return [
        (each.template, each.kind, each.pool.rule.get("each") or each.pool.name) for each in found
    ]


def _without_hooks(objects: Sequence[Sourced]) -> Iterator[Sourced]:
    for source, data in objects:
        yield from (Sourced(source, each) for each in objects_in(data) if not is_hook(each))


def _holds_containers(tree: Any) -> bool:
    if isinstance(tree, list):
        return any(map(_holds_containers, tree))
    if not isinstance(tree, dict):
        return False
    containers = tree.get("containers")
    if isinstance(containers, list) and any(dig(each, "image") for each in containers):
        return True
    return any(map(_holds_containers, tree.values()))


def _as_set(value: Any) -> str:
    return value if isinstance(value, str) else canonical(value)
