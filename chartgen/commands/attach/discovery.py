"""For `attach`, find a chart's workloads by rendering it with Helm.

To find a workload that is disabled by default, guess from its template which values enable it.
The chart is also rendered under other release names, to learn which parts of a name stay the same.
A `Trial` holds the values and release options for one such run of Helm.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from chartgen.commands.attach.switches import (
    Switch,
    WorkloadStart,
    defines_in,
    guesses,
    workload_starts,
)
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
class RenderedWorkload:
    """One pod template of one workload, as Helm rendered it."""

    template: str
    manifest: Map
    pool: Pool  # The pod template. Some kinds, such as RayCluster, have several.
    trial: Trial  # The values and release with which it was rendered.
    entry: Map  # The entry for its kind, as in kinds.yaml.
    # The same pod template, rendered with other release names or name overrides.
    renamed: list["RenderedWorkload"] = field(default_factory=list)
    # The default workload that this one is rendered instead of, if there is one.
    replaces: list["RenderedWorkload"] = field(default_factory=list)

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
    def versions(self) -> list["RenderedWorkload"]:
        """This pod template under each of the names that it was seen with."""
        return [self, *self.renamed]

    def matched_by(self, pattern: str) -> bool:
        return matches(pattern, f"{self.kind}/{self.name}", self.pool.name)


@dataclass
class Survey:
    """All that is known of a chart's workloads."""

    on: list[RenderedWorkload]  # Rendered with the given values.
    # Rendered only with other values: see `trial`.
    off: list[RenderedWorkload] = field(default_factory=list)
    # Maps a template to the workload kind that it names, if no guessed values made it render one.
    unreached: dict[str, str] = field(default_factory=dict)
    # The template and id of each object that holds containers and is of no known kind.
    unknown: list[tuple[str, str]] = field(default_factory=list)
    # The warnings about objects of no known kind that ask for a device.
    unknown_devices: list[Diagnostic] = field(default_factory=list)

    @property
    def workloads(self) -> list[RenderedWorkload]:
        return [*self.on, *self.off]

    def in_template(self, template: str) -> list[RenderedWorkload]:
        return [workload for workload in self.workloads if workload.template == template]


def workloads_in(
    objects: Sequence[Sourced], kinds: Sequence[Map], trial: Trial
) -> list[RenderedWorkload]:
    """List each pod template of each workload among the rendered objects, except Helm hooks."""
    workloads = []
    for template, manifest in _without_hooks(objects):
        for pool in pools_of(manifest, kinds):
            workloads.append(
                RenderedWorkload(template, manifest, pool, trial, kind_entry(manifest, kinds) or {})
            )
    return workloads


def all_versions(workloads: Sequence[RenderedWorkload]) -> Iterator[RenderedWorkload]:
    for workload in workloads:
        yield from workload.versions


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
        self, base_trial: Trial, renamings: Sequence[Trial], others: Sequence[Trial] = ()
    ) -> Survey:
        """Find the chart's workloads.

        `renamings` are trials that change only the names. `others` may show more workloads than
        `base_trial` does.
        """
        objects, *renamed = self._renderer.attempt_all([base_trial, *renamings])
        if isinstance(objects, ProgramError):
            raise ProgramError(objects.command, objects.output, _MUST_RENDER)
        survey = Survey(workloads_in(objects, self._kinds, base_trial))
        self._note_unknown(survey, objects)
        for trial, result in zip(renamings, renamed, strict=True):
            if not isinstance(result, ProgramError):  # A chart may insist on certain names.
                _note_renamed(survey.on, workloads_in(result, self._kinds, trial))
        for trial in others:
            self._try(survey, trial)
        rendered_templates = {source for source, _ in objects}
        for template, text in self._texts.items():
            if not (is_partial(template) or template.endswith("NOTES.txt")):
                prints = template in rendered_templates
                self._look_for_more(survey, base_trial, template, text, prints=prints)
        return survey

    def _look_for_more(
        self, survey: Survey, base_trial: Trial, template: str, text: str, *, prints: bool
    ) -> None:
        """Guess values that turn on a template's other workloads, and try them.

        `prints` says whether the template renders any object with the given values.
        """
        kinds = [entry["kind"] for entry in kinds_possible_in(text, self._kinds)]
        starts = workload_starts(text, kinds)

        def is_shown(start: WorkloadStart) -> bool:
            """Say whether the survey has a workload for each `kind:` line of this kind."""
            workloads = survey.in_template(template)
            if not start.kind:
                return prints or bool(workloads)
            names = {workload.name for workload in workloads if workload.kind == start.kind}
            return len(names) >= sum(other.kind == start.kind for other in starts)

        has_hook = "helm.sh/hook" in text  # A hook gets no GPU.
        if has_hook and len(starts) == 1:
            return
        values = merge([self._values, base_trial.values])
        for start in starts:
            for switch in guesses(text, start, self._defines, values):
                if not is_shown(start):
                    change = merge(nest(path, value) for path, value in switch.items())
                    self._try(survey, base_trial.with_values(change, _label(switch)))
            if start.kind and not survey.in_template(template) and not has_hook:
                survey.unreached[template] = start.kind

    def _try(self, survey: Survey, trial: Trial) -> None:
        """Add the workloads that this trial is the first to show."""
        if canonical(trial.values) in self._tried:
            return
        self._tried.add(canonical(trial.values))
        objects = self._renderer.attempt(trial)
        if isinstance(objects, ProgramError):
            return
        self._note_unknown(survey, objects)
        workloads = workloads_in(objects, self._kinds, trial)
        appeared, vanished = _only_in(workloads, survey.on), _only_in(survey.on, workloads)
        for new in _only_in(workloads, survey.workloads):
            new.replaces = _replaced(new, survey.on, appeared, vanished)
            survey.off.append(new)
            survey.unreached.pop(new.template, None)

    def _note_unknown(self, survey: Survey, objects: Sequence[Sourced]) -> None:
        """Record the objects of unknown kinds that hold containers or ask for a device."""
        for template, manifest in _without_hooks(objects):
            is_known = kind_entry(manifest, self._kinds) is not None
            entry = (template, object_id(manifest))
            if not is_known and entry not in survey.unknown and _holds_containers(manifest):
                survey.unknown.append(entry)
            warnings = unknown_kind_warnings(
                manifest, self._kinds, self._profiles, Place(template), self._key
            )
            survey.unknown_devices += [new for new in warnings if new not in survey.unknown_devices]


def _note_renamed(enabled: Sequence[RenderedWorkload], renamed: Sequence[RenderedWorkload]) -> None:
    """Link each workload to its renamed version, if the two lists correspond one to one."""
    # A chart cannot be installed under a release name that gives two workloads the same name.
    old_ids = {workload.id for workload in enabled}
    new_ids = {workload.id for workload in renamed}
    if len(new_ids) == len(old_ids) and _shape(renamed) == _shape(enabled):
        for workload, twin in zip(enabled, renamed, strict=True):
            workload.renamed.append(twin)


def _replaced(
    new: RenderedWorkload,
    enabled: Sequence[RenderedWorkload],
    appeared: Sequence[RenderedWorkload],
    vanished: Sequence[RenderedWorkload],
) -> list[RenderedWorkload]:
    """Find the workload that `new` is an alternative to. Return a list of that one, or [].

    It is the workload of the same name, or else the only one that vanished when only `new`
    appeared. A job is compared only with jobs.
    """

    def comparable(workloads: Sequence[RenderedWorkload]) -> list[RenderedWorkload]:
        is_job = new.kind.endswith("Job")
        return [workload for workload in workloads if workload.kind.endswith("Job") == is_job]

    for workload in comparable(enabled):
        if (workload.name, workload.pool.name) == (new.name, new.pool.name):
            return [workload]
    if len(comparable(appeared)) == len(comparable(vanished)) == 1:
        return comparable(vanished)
    return []


def _only_in(
    these: Sequence[RenderedWorkload], those: Sequence[RenderedWorkload]
) -> list[RenderedWorkload]:
    """List the workloads that `these` have and `those` lack. A mere renaming does not count."""
    known = {(workload.template, workload.id) for workload in those}
    shapes, other_shapes = Counter(_shape(these)), Counter(_shape(those))
    extra = []
    for workload, shape in zip(these, _shape(these), strict=True):
        if (workload.template, workload.id) not in known and shapes[shape] > other_shapes[shape]:
            extra.append(workload)
    return extra


def _shape(workloads: Sequence[RenderedWorkload]) -> list[tuple[str, str, str]]:
    """Describe each workload without its name: by its template, its kind and its pool."""
    return [
        (workload.template, workload.kind, workload.pool.rule.get("each") or workload.pool.name)
        for workload in workloads
    ]


def _without_hooks(objects: Sequence[Sourced]) -> Iterator[Sourced]:
    for template, data in objects:
        for manifest in objects_in(data):
            if not is_hook(manifest):
                yield Sourced(template, manifest)


def _holds_containers(tree: Any) -> bool:
    if isinstance(tree, list):
        return any(map(_holds_containers, tree))
    if not isinstance(tree, dict):
        return False
    containers = tree.get("containers")
    if isinstance(containers, list) and any(dig(container, "image") for container in containers):
        return True
    return any(map(_holds_containers, tree.values()))


def _label(switch: Switch) -> str:
    """Write changed values as `--set` takes them."""
    assignments = []
    for path, value in switch.items():
        text = value if isinstance(value, str) else canonical(value)
        assignments.append(f"{'.'.join(path)}={text}")
    return ", ".join(assignments)
