"""Take over a chart's hand-written GPU block, and prove that its users' pods stay the same."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated import values_file
from chartgen.chart.generated.adopted_block import check_aliases, known_settings, spelt_by_the_chart
from chartgen.chart.held_values import ci_values, suite_values
from chartgen.chart.own_templates import own_templates
from chartgen.commands.attach.discovery import Found, Survey, workloads_in
from chartgen.commands.attach.own_block import likely_aliases, resource_keys, vendor_keys
from chartgen.commands.attach.proof import summary
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.programs import ProgramError
from chartgen.gpu.apply.rollout import take_strategy_back
from chartgen.helm.program import Sourced
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.helm.volatile import Volatile, differing_paths, find_volatile, mask_volatile
from chartgen.kube.manifests import all_objects, object_id
from chartgen.kube.workloads import MARKER
from chartgen.settings.config import Config
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, canonical, dig, dotted, nest

# The value with which a setting, or an entry of a profile, adds nothing to a pod.
_QUIET_SETTINGS: Map = {"placement": "any", "projectOpenclIcd": False}
_QUIET_ENTRIES: list[Map] = [
    {"runtimeClassName": ""},
    {"env": []},
    {"volumes": [], "volumeMounts": []},
    {"tolerations": []},
    {"supplementalGroups": []},
    {"resources": None},
    {"image": ""},
    {"imageTagSuffix": ""},
]
# Values to try for a setting that the chart had, by the last part of its name.
_SAMPLES = {"count": 2, "resourceName": "example.com/device", "runtimeClassName": "other"}


class Case(NamedTuple):
    """Some user's values, and the objects that the chart gave for them."""

    trial: Trial
    objects: list[Sourced]
    volatile: set[Volatile]
    is_guess: bool  # No user gave these values, so a difference is named and does not stop attach.


def adopting_config(draft: Draft, config: Config, values: Map) -> Config:
    """Note in the config which settings the chart's own block has already."""
    file = draft.label(values_file.FILE)
    check_aliases(config, Place("--alias"))
    block = dig(values, *config.key_path)
    if isinstance(block, dict):
        inner = (
            f"{key}.{name}" for key in block if isinstance(block[key], dict) for name in block[key]
        )
        known = {*known_settings(config), *config.profiles}
        own = [name for name in (*block, *inner) if name in known]
        aliased = {path.removeprefix(f"{config.values_key}.") for path in config.aliases}
        config = replace(config, adopted_keys=tuple(name for name in own if name not in aliased))
    if "enabled" not in (*(config.adopted_keys or ()), *config.aliases.values()):
        raise ChartgenError("nothing-to-adopt", Place(file), key=config.values_key)
    texts = "\n".join(own_templates(draft).values())
    for alias in config.aliases:
        path = alias.split(".")
        if dig(values, *path) is None and not re.search(rf"\b{re.escape(path[-1])}\b", texts):
            problem, remedy = f"the chart has no value {alias}", "Give its whole path."
            raise ChartgenError("invalid-config", Place("--alias"), problem=problem, remedy=remedy)
    return config


class Adoption:
    """`original` renders the chart as it was, with these `values` and template `texts`."""

    def __init__(
        self,
        root: Path,
        original: ScratchChart,
        config: Config,
        values: Map,
        texts: Mapping[str, str],
    ) -> None:
        self.original = original
        self.cases: list[Case] = []
        self.doubts: list[str] = []  # The differences in cases that are guesses.
        self._root, self._config, self._values, self._texts = root, config, values, texts

    def holders(self, survey: Survey, kinds: Sequence[Map]) -> list[Found]:
        """List the workloads whose pods the chart's own switch changes."""
        own = [each for each in survey.on if not each.subchart]
        if not own:
            return []
        trials = [
            own[0].trial.with_values(self._as_values({"enabled": on})) for on in (False, True)
        ]
        results = self.original.attempt_all(trials)
        off, on = (
            {}
            if isinstance(each, ProgramError)
            else _device_parts(workloads_in(each, kinds, trial))
            for each, trial in zip(results, trials, strict=True)
        )
        return [each for each in own if off.get(each.id) != on.get(each.id)]

    def record_cases(self, users: Sequence[Trial]) -> None:
        """Render the original for each user's values: as they are, and with its GPU keys varied."""
        made: dict[str, tuple[Trial, bool]] = {}
        for user in users:
            for trial, is_guess in ((user, False), *self._varied(user)):
                made.setdefault(canonical(trial.values), (trial, is_guess))
        for trial in self._held_by_the_chart(users[0]):
            made.setdefault(canonical(trial.values), (trial, True))
        trials = [trial for trial, _ in made.values()]
        first, second = self.original.attempt_all(trials), self.original.attempt_all(trials)
        for (trial, is_guess), one, other in zip(made.values(), first, second, strict=True):
            if not isinstance(one, ProgramError) and not isinstance(other, ProgramError):
                self.cases.append(Case(trial, one, find_volatile(one, other), is_guess))
            elif isinstance(one, ProgramError) and trial in users:
                remedy = "With --adopt, each -f file is one user's values, and must render alone."
                raise ProgramError(one.command, one.output, remedy)

    def settings_to_empty(self, attached: ScratchChart) -> Map:
        """Find the fewest settings and profile entries to start empty, so that no pod changes."""
        quiet = list(self._quiet_groups())
        modes: list[Map] = [{}]
        # Under access host a key that names the resource would do no harm, but nor would it count.
        names_resource = resource_keys(dig(self._values, *self._config.key_path), self._config)
        if not (self._is_the_charts("access") or names_resource):
            modes += [{"access": "devicePlugin"}, {"access": "host"}]
        guesses = [case for case in self.cases if case.is_guess]
        self.cases = [case for case in self.cases if not case.is_guess]
        fitting = (mode for mode in modes if not self.difference(attached, _united([mode, *quiet])))
        if (mode := next(fitting, None)) is None:
            raise self._changed(self.difference(attached, _united(quiet)))
        problems = self._differences(guesses, attached, _united([mode, *quiet]))
        for case, problem in zip(guesses, problems, strict=True):
            if problem:
                self.doubts.append(problem)
            else:
                self.cases.append(case)
        for group in list(quiet):
            rest = [each for each in quiet if each is not group]
            if not self.difference(attached, _united([mode, *rest])):
                quiet = rest
        settings = _united([mode, *quiet, *self._without_image_rules()])
        return merge(nest(name.split("."), value) for name, value in settings.items())

    def _without_image_rules(self) -> Iterator[Map]:
        """No trial can cover every image that users give, so the chart's vendors get no rules."""
        profiles = self._config.available_profiles(self._root)
        for vendor in self._vendors():
            if profiles[vendor].data.get("imageRules"):
                yield {f"{vendor}.imageRules": []}

    def check_same(self, attached: ScratchChart) -> None:
        if problem := self.difference(attached):
            raise self._changed(problem)

    def difference(self, chart: ScratchChart, settings: Map | None = None) -> str:
        """Describe the first difference between `chart` and the original, in any case."""
        at_a_time = os.cpu_count() or 1
        for start in range(0, len(self.cases), at_a_time):
            batch = self.cases[start : start + at_a_time]
            for index, problem in enumerate(self._differences(batch, chart, settings or {}), start):
                if problem:
                    self.cases.insert(0, self.cases.pop(index))  # It may well tell next time too.
                    return problem
        return ""

    def _differences(
        self, cases: Sequence[Case], chart: ScratchChart, settings: Map
    ) -> Iterator[str]:
        below = self._as_values(settings)
        trials = [replace(c.trial, values=merge([below, c.trial.values])) for c in cases]
        for case, result in zip(cases, chart.attempt_all(trials), strict=True):
            problem = _difference(case, result)
            yield problem and f"with {case.trial.label}, {problem}"

    def _changed(self, problem: str) -> ChartgenError:
        flags = " ".join(likely_aliases(self._values, self._config.key_path, self._config))
        remedy = flags and f"Give {flags}, if those keys mean that."
        place = Place(str(self._root))
        return ChartgenError("adoption-changes-pods", place, problem=problem, remedy=remedy)

    def _held_by_the_chart(self, usual: Trial) -> Iterator[Trial]:
        """List the values in ci/, also with the GPU on, and those of each test of the GPU."""
        config = self._config
        paths = [config.key_path, *(tuple(each.split(".")) for each in config.aliases)]
        for each in ci_values(self._root):
            yield (held := usual.with_values(each.values, each.label))
            yield held.with_values(
                self._as_values({"enabled": True}), f"{each.label} and the GPU on"
            )
        for each in suite_values(self._root):
            if any(dig(each.values, *path) is not None for path in paths):
                yield usual.with_values(each.values, each.label)

    def _varied(self, user: Trial) -> Iterator[tuple[Trial, bool]]:
        """List the user's values with the GPU on, and whether each is a guess."""
        config = self._config
        changes: list[dict[tuple[str, ...], Any]] = [{}]
        for name in (*(config.adopted_keys or ()), *config.aliases.values()):
            if sample := _SAMPLES.get(name.rpartition(".")[2]):
                changes.append({config.path_of(name): sample})
        settings = {config.path_of(name) for name in known_settings(config)}
        block = dig(self._values, *config.key_path)
        others = _other_values(block, config.key_path)
        flips = [
            {path: value}
            for path, value in others
            if path not in settings
            or (isinstance(value, bool) and path != config.path_of("enabled"))
        ]
        flips += [{config.path_of("vendor"): ""}] if self._is_the_charts("vendor") else []
        for vendor in self._vendors():
            chosen = {config.path_of("vendor"): vendor} if self._is_the_charts("vendor") else {}
            for change in (*changes, *flips):
                values = {config.path_of("enabled"): True, **chosen, **change}
                said = ", ".join(f"{'.'.join(path)}={canonical(v)}" for path, v in values.items())
                nested = merge(nest(path, value) for path, value in values.items())
                yield user.with_values(nested, f"{user.label} and {said}"), change in flips

        for key in resource_keys(block, config):
            name = nest((*config.key_path, key), _SAMPLES["resourceName"])
            label = f"{user.label} and {config.values_key}.{key}={_SAMPLES['resourceName']}"
            yield user.with_values(merge([self._as_values({"enabled": True}), name]), label), False

        # A key without an alias may be the users' way to choose a vendor.
        own = () if self._is_the_charts("vendor") else vendor_keys(block, config)
        for key, vendor in product(own, self._named_vendors()):
            nested = merge(
                [self._as_values({"enabled": True}), nest((*config.key_path, key), vendor)]
            )
            yield (
                user.with_values(nested, (f"{user.label} and {config.values_key}.{key}={vendor}")),
                False,
            )

    def _vendors(self) -> list[str]:
        """List the profiles that the chart's users could choose before."""
        profiles = self._config.profiles
        if not self._is_the_charts("vendor"):
            return [profiles[0]]
        default = dig(self._values, *self._config.path_of("vendor")) or profiles[0]
        return [name for name in profiles if name == default or name in self._named_vendors()]

    def _named_vendors(self) -> list[str]:
        text = "\n".join(self._texts.values())
        return [n for n in self._config.profiles if re.search(rf'"{n}"|\b{n}\.com/', text)]

    def _quiet_groups(self) -> Iterator[Map]:
        """List the changes, by dotted name, that together keep chartgen from adding anything."""
        profiles = self._config.available_profiles(self._root)
        groups = [{name: value} for name, value in _QUIET_SETTINGS.items()]
        for vendor in self._vendors():
            for group in _QUIET_ENTRIES:
                if any(profiles[vendor].data.get(key) for key in group):
                    groups.append({f"{vendor}.{key}": value for key, value in group.items()})
        return (group for group in groups if not any(map(self._is_the_charts, group)))

    def _is_the_charts(self, setting: str) -> bool:
        return setting in spelt_by_the_chart(self._config)

    def _as_values(self, settings: Map) -> Map:
        return merge(nest(self._config.path_of(name), value) for name, value in settings.items())


def _united(groups: Sequence[Map]) -> Map:
    return {name: value for group in groups for name, value in group.items()}


def _other_values(tree: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Give each flag flipped, and a sample for each empty list."""
    if isinstance(tree, bool) or tree == []:
        yield path, ["sample"] if tree == [] else not tree
    for key, value in tree.items() if isinstance(tree, dict) else ():
        yield from _other_values(value, (*path, key))


def _device_parts(found: Sequence[Found]) -> dict[str, Any]:
    """Pick the parts of each pod that a GPU switch changes and that no random value does."""
    return {
        each.id: (
            [
                each.pool.spec.get(key)
                for key in ("runtimeClassName", "tolerations", "nodeSelector")
            ],
            [container.get("resources") for container in each.pool.containers().values()],
        )
        for each in found
    }


def _difference(case: Case, now: list[Sourced] | ProgramError) -> str:
    if isinstance(now, ProgramError):
        return f"Helm fails: {summary(now)}"
    before, after = (_unmarked(mask_volatile(side, case.volatile)) for side in (case.objects, now))
    if len(before) != len(after):
        return f"the chart gives {len(after)} objects, not {len(before)}"
    for one, other in zip(before, after, strict=True):
        for path in differing_paths(one, other):
            return f"{object_id(one)} changes at {dotted(path)}"
    return ""


def _unmarked(objects: Sequence[Sourced]) -> list[Map]:
    """Remove chartgen's annotation and strategy, which are a workload's and not its pods'."""
    manifests = all_objects(objects)
    for manifest in manifests:
        take_strategy_back(manifest)
        if annotations := dig(manifest, "metadata", "annotations"):
            annotations.pop(MARKER, None)
        if not annotations and isinstance(manifest.get("metadata"), dict):
            manifest["metadata"].pop("annotations", None)
    return manifests
