"""Take over a chart's hand-written GPU values (`--adopt`), and prove that no user's pods change.

If a chart has its own `gpu.enabled` and `gpu.number`, chartgen's templates then read those keys.
`--alias gpu.number=count` says which of chartgen's settings such a key stands for.

The proof runs Helm on the chart before and after, with its users' values and with variations of
them. Where a vendor's defaults (its "profile") would add something to a pod, such as a toleration,
this module also finds the values that turn those defaults off.
"""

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
from chartgen.commands.attach.discovery import RenderedWorkload, Survey, workloads_in
from chartgen.commands.attach.own_block import likely_aliases, resource_keys, vendor_keys
from chartgen.commands.attach.proof import as_values, first_difference, summary
from chartgen.commands.attach.switches import Switch
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.programs import ProgramError
from chartgen.gpu.apply.rollout import take_strategy_back
from chartgen.helm.program import Sourced
from chartgen.helm.scratch import Attempt, ScratchChart, Trial
from chartgen.helm.volatile import Volatile, find_volatile, mask_volatile
from chartgen.kube.manifests import all_objects
from chartgen.kube.workloads import MARKER
from chartgen.settings.config import Config
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, canonical, dig, nest

# The value with which a setting, or an entry of a profile, adds nothing to a pod.
_NEUTRAL_SETTINGS: Map = {"placement": "any", "projectOpenclIcd": False}
_NEUTRAL_ENTRIES: list[Map] = [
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
    """One set of values, and the objects that the original chart rendered for it."""

    trial: Trial
    objects: list[Sourced]
    volatile: set[Volatile]
    is_guess: bool  # These may be no real user's values, so a difference is only a warning.


def adopting_config(draft: Draft, config: Config, values: Map) -> Config:
    """Record in the config which settings the chart's own GPU block has, and check the aliases."""
    file = draft.label(values_file.FILE)
    check_aliases(config, Place("--alias"))
    block = dig(values, *config.key_path)
    if isinstance(block, dict):
        config = replace(config, adopted_keys=_adopted_keys(block, config))
    if "enabled" not in (config.adopted_keys or ()) and "enabled" not in config.aliases.values():
        raise ChartgenError("nothing-to-adopt", Place(file), key=config.values_key)
    texts = "\n".join(own_templates(draft).values())
    for alias in config.aliases:
        path = alias.split(".")
        if dig(values, *path) is None and not re.search(rf"\b{re.escape(path[-1])}\b", texts):
            problem = f"the chart has no value {alias}"
            remedy = "Give the value's full dotted path, from the top of values.yaml."
            raise ChartgenError("invalid-config", Place("--alias"), problem=problem, remedy=remedy)
    return config


def _adopted_keys(block: Map, config: Config) -> tuple[str, ...]:
    """List the keys of the chart's GPU block that are settings or vendors, and have no alias."""
    names = list(block)
    for key, value in block.items():
        if isinstance(value, dict):
            names += [f"{key}.{inner_key}" for inner_key in value]
    known = {*known_settings(config), *config.profiles}
    aliased = {path.removeprefix(f"{config.values_key}.") for path in config.aliases}
    return tuple(name for name in names if name in known and name not in aliased)


class Adoption:
    """Records what a chart rendered before adoption, and compares later versions with that.

    `original` is the chart as it was, `values` is its values.yaml, and `texts` are its templates.
    """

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

    def gpu_workloads(self, survey: Survey, kinds: Sequence[Map]) -> list[RenderedWorkload]:
        """List the workloads whose pods change when the chart's original GPU switch is on."""
        workloads = [workload for workload in survey.on if not workload.subchart]
        if not workloads:
            return []
        base_trial = workloads[0].trial
        off_trial = base_trial.with_values(as_values(self._config, {"enabled": False}))
        on_trial = base_trial.with_values(as_values(self._config, {"enabled": True}))
        off_result, on_result = self.original.attempt_all([off_trial, on_trial])
        off = _gpu_fields(off_result, kinds, off_trial)
        on = _gpu_fields(on_result, kinds, on_trial)
        return [workload for workload in workloads if off.get(workload.id) != on.get(workload.id)]

    def record_cases(self, users: Sequence[Trial]) -> None:
        """Render the original with each user's values, unchanged and with the GPU keys varied."""
        candidates = [(user, False) for user in users]
        for user in users:
            candidates += self._variations(user)
        candidates += [(trial, True) for trial in self._trials_in_chart(users[0])]
        # The guesses go last, so that none takes the place of a user's case with the same values.
        candidates.sort(key=lambda candidate: candidate[1])
        planned: dict[str, tuple[Trial, bool]] = {}
        for trial, is_guess in candidates:
            planned.setdefault(canonical(trial.values), (trial, is_guess))
        trials = [trial for trial, _ in planned.values()]
        # Each trial is rendered twice, to find the fields that are random.
        first, second = self.original.attempt_all(trials), self.original.attempt_all(trials)
        for (trial, is_guess), one, other in zip(planned.values(), first, second, strict=True):
            if not isinstance(one, ProgramError) and not isinstance(other, ProgramError):
                self.cases.append(Case(trial, one, find_volatile(one, other), is_guess))
            elif isinstance(one, ProgramError) and trial in users:
                remedy = "With --adopt, each -f file is one user's values, and must render alone."
                raise ProgramError(one.command, one.output, remedy)

    def settings_to_empty(self, attached: ScratchChart) -> Map:
        """Find the fewest settings and profile entries that must be empty for no pod to change.

        A guessed case that differs even when they are all empty moves from `cases` to `doubts`.
        """
        neutral = self._neutral_groups()
        guesses = [case for case in self.cases if case.is_guess]
        self.cases = [case for case in self.cases if not case.is_guess]
        no_image_rules = list(self._without_image_rules())
        access = self._fitting_access(attached, [*neutral, *no_image_rules])
        always = [access, *no_image_rules]
        problems = self._differences(guesses, attached, _combined([*always, *neutral]))
        for case, problem in zip(guesses, problems, strict=True):
            if problem:
                self.doubts.append(problem)
            else:
                self.cases.append(case)
        for group in list(neutral):
            rest = [other for other in neutral if other is not group]
            if not self.difference(attached, _combined([*always, *rest])):
                neutral = rest
        settings = _combined([access, *neutral, *no_image_rules])
        return merge(nest(name.split("."), value) for name, value in settings.items())

    def _fitting_access(self, attached: ScratchChart, neutral: Sequence[Map]) -> Map:
        """Find an `access` setting, or {} for the default, with which no pod changes, or raise."""
        candidates: list[Map] = [{}]
        # Access host could pass and yet ignore a key that names the resource. So if the chart has
        # such a key, or sets the access itself, try only the default.
        names_resource = resource_keys(dig(self._values, *self._config.key_path), self._config)
        if not (self._chart_has("access") or names_resource):
            candidates += [{"access": "devicePlugin"}, {"access": "host"}]
        for access in candidates:
            if not self.difference(attached, _combined([access, *neutral])):
                return access
        raise self._pods_changed_error(self.difference(attached, _combined(neutral)))

    def _without_image_rules(self) -> Iterator[Map]:
        """Turn off the image rules of the chart's vendors, since no trial covers every image."""
        profiles = self._config.available_profiles(self._root)
        for vendor in self._vendors():
            if profiles[vendor].data.get("imageRules"):
                yield {f"{vendor}.imageRules": []}

    def check_same(self, attached: ScratchChart) -> None:
        """Raise if the attached chart differs from the original in any case."""
        if problem := self.difference(attached):
            raise self._pods_changed_error(problem)

    def difference(self, chart: ScratchChart, settings: Map | None = None) -> str:
        """Describe the first difference between `chart` and the original, or return ""."""
        at_a_time = os.cpu_count() or 1
        for start in range(0, len(self.cases), at_a_time):
            batch = self.cases[start : start + at_a_time]
            for index, problem in enumerate(self._differences(batch, chart, settings or {}), start):
                if problem:
                    # Try this case first next time, since it is likely to differ again.
                    self.cases.insert(0, self.cases.pop(index))
                    return problem
        return ""

    def _differences(
        self, cases: Sequence[Case], chart: ScratchChart, settings: Map
    ) -> Iterator[str]:
        """Describe how each case differs in `chart`, with `settings` as defaults, or yield ""."""
        defaults = as_values(self._config, settings)
        trials = []
        for case in cases:
            trials.append(replace(case.trial, values=merge([defaults, case.trial.values])))
        for case, result in zip(cases, chart.attempt_all(trials), strict=True):
            problem = _difference(case, result)
            yield f"with {case.trial.label}, {problem}" if problem else ""

    def _pods_changed_error(self, problem: str) -> ChartgenError:
        flags = " ".join(likely_aliases(self._values, self._config.key_path, self._config))
        remedy = f"If the chart's keys stand for these settings, add {flags}." if flags else ""
        place = Place(str(self._root))
        return ChartgenError("adoption-changes-pods", place, problem=problem, remedy=remedy)

    def _trials_in_chart(self, base_trial: Trial) -> Iterator[Trial]:
        """List the values in ci/, also with the GPU on, and of each unit test with GPU values."""
        config = self._config
        for ci in ci_values(self._root):
            trial = base_trial.with_values(ci.values, ci.label)
            yield trial
            gpu_on = as_values(config, {"enabled": True})
            yield trial.with_values(gpu_on, f"{ci.label} and the GPU on")
        gpu_paths = [config.key_path]
        gpu_paths += [tuple(alias.split(".")) for alias in config.aliases]
        for test in suite_values(self._root):
            if any(dig(test.values, *path) is not None for path in gpu_paths):
                yield base_trial.with_values(test.values, test.label)

    def _variations(self, user: Trial) -> Iterator[tuple[Trial, bool]]:
        """List variations of a user's values with the GPU on, and whether each is a guess."""
        config = self._config
        block = dig(self._values, *config.key_path)
        guesses = self._guessed_changes(block)
        changes = [{}, *self._sample_changes(), *guesses]
        for vendor in self._vendors():
            gpu_on: Switch = {config.path_of("enabled"): True}
            if self._chart_has("vendor"):
                gpu_on[config.path_of("vendor")] = vendor
            for change in changes:
                values = gpu_on | change
                label = ", ".join(f"{'.'.join(path)}={canonical(values[path])}" for path in values)
                nested = merge(nest(path, value) for path, value in values.items())
                yield user.with_values(nested, f"{user.label} and {label}"), change in guesses

        for key in resource_keys(block, config):
            yield self._with_block_key(user, key, _SAMPLES["resourceName"]), False

        # Users may choose the vendor through a key that has no alias, so try each vendor there.
        if not self._chart_has("vendor"):
            for key, vendor in product(vendor_keys(block, config), self._named_vendors()):
                yield self._with_block_key(user, key, vendor), False

    def _sample_changes(self) -> list[Switch]:
        """List a change for each of the chart's settings that has a sample value."""
        config = self._config
        changes = []
        for name in (*(config.adopted_keys or ()), *config.aliases.values()):
            if sample := _SAMPLES.get(name.rpartition(".")[2]):
                changes.append({config.path_of(name): sample})
        return changes

    def _guessed_changes(self, block: Any) -> list[Switch]:
        """List changes to the GPU block that a user might make, such as flipping a boolean."""
        config = self._config
        settings = {config.path_of(name) for name in known_settings(config)}
        changes = []
        for path, value in _changed_values(block, config.key_path):
            is_other_flag = isinstance(value, bool) and path != config.path_of("enabled")
            if path not in settings or is_other_flag:
                changes.append({path: value})
        if self._chart_has("vendor"):
            changes.append({config.path_of("vendor"): ""})
        return changes

    def _with_block_key(self, user: Trial, key: str, value: object) -> Trial:
        """Turn the GPU on in a user's values, and set one key of the chart's GPU block."""
        config = self._config
        values = merge([as_values(config, {"enabled": True}), nest((*config.key_path, key), value)])
        return user.with_values(values, f"{user.label} and {config.values_key}.{key}={value}")

    def _vendors(self) -> list[str]:
        """List the profiles that the chart's users could choose before."""
        profiles = self._config.profiles
        if not self._chart_has("vendor"):
            return [profiles[0]]
        default = dig(self._values, *self._config.path_of("vendor")) or profiles[0]
        return [name for name in profiles if name == default or name in self._named_vendors()]

    def _named_vendors(self) -> list[str]:
        """List the profiles whose names occur in the chart's templates."""
        text = "\n".join(self._texts.values())
        profiles = self._config.profiles
        return [name for name in profiles if re.search(rf'"{name}"|\b{name}\.com/', text)]

    def _neutral_groups(self) -> list[Map]:
        """List the changes, by dotted name, that together keep chartgen from adding anything."""
        profiles = self._config.available_profiles(self._root)
        groups = [{name: value} for name, value in _NEUTRAL_SETTINGS.items()]
        for vendor in self._vendors():
            for group in _NEUTRAL_ENTRIES:
                if any(profiles[vendor].data.get(key) for key in group):
                    groups.append({f"{vendor}.{key}": value for key, value in group.items()})
        return [group for group in groups if not any(map(self._chart_has, group))]

    def _chart_has(self, setting: str) -> bool:
        """Say whether the chart had its own key for a setting, under that name or an alias."""
        return setting in spelt_by_the_chart(self._config)


def _combined(groups: Sequence[Map]) -> Map:
    settings: Map = {}
    for group in groups:
        settings.update(group)
    return settings


def _changed_values(tree: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """List the opposite of each boolean and a sample for each empty list, with their paths."""
    if isinstance(tree, bool):
        yield path, not tree
    elif tree == []:
        yield path, ["sample"]
    elif isinstance(tree, dict):
        for key, value in tree.items():
            yield from _changed_values(value, (*path, key))


def _gpu_fields(result: Attempt, kinds: Sequence[Map], trial: Trial) -> dict[str, Any]:
    """Pick the fields of each pod that a GPU switch changes, and that are never random."""
    if isinstance(result, ProgramError):
        return {}
    parts = {}
    for workload in workloads_in(result, kinds, trial):
        spec, containers = workload.pool.spec, workload.pool.containers()
        pod_fields = [spec.get(key) for key in ("runtimeClassName", "tolerations", "nodeSelector")]
        resources = [container.get("resources") for container in containers.values()]
        parts[workload.id] = (pod_fields, resources)
    return parts


def _difference(case: Case, now: Attempt) -> str:
    """Describe the first difference from a case's original objects, or return ""."""
    if isinstance(now, ProgramError):
        return f"Helm fails: {summary(now)}"
    before = _unmarked(mask_volatile(case.objects, case.volatile))
    after = _unmarked(mask_volatile(now, case.volatile))
    return first_difference(before, after)


def _unmarked(objects: Sequence[Sourced]) -> list[Map]:
    """Remove chartgen's annotation and strategy, which change a workload but not its pods."""
    manifests = all_objects(objects)
    for manifest in manifests:
        take_strategy_back(manifest)
        if annotations := dig(manifest, "metadata", "annotations"):
            annotations.pop(MARKER, None)
        if not annotations and isinstance(manifest.get("metadata"), dict):
            manifest["metadata"].pop("annotations", None)
    return manifests
