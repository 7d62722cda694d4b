"""Check with Helm that `attach` changes the chosen workloads, and only with GPU access on.

These are the checks for the style `wrap`, in which a template's output passes through chartgen's
templates. They run on temporary copies of the chart, before anything is written. A `Trial` holds
the values and release options for one run of Helm.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from chartgen.commands.attach.choosing import Choice, takes
from chartgen.commands.attach.discovery import RenderedWorkload, all_versions, workloads_in
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.files.programs import ProgramError
from chartgen.helm.program import Sourced
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.helm.volatile import differing_paths, find_volatile, mask_volatile
from chartgen.kube.manifests import object_id
from chartgen.kube.workloads import MARKER
from chartgen.settings.config import Config
from chartgen.tree.matching import is_same
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, dig, dotted, nest

_PROBE = "CHARTGEN_PROBE"
_INSTEAD = "Or leave the chart as it is, and use `chartgen values` or a post-renderer."
_IF_CHANGED = (
    "Look for a template that reads something which attach changes, such as the whole context `.`, "
    f"the text of a file, or files under snapshots/, and make it read less. {_INSTEAD}"
)
_IF_HELM_FAILS = (
    "Correct what Helm reports. If it finds no template under templates/chartgen/, remove the line "
    f"of .helmignore that hides that folder. {_INSTEAD}"
)


class ChangedWhenOffError(ChartgenError):
    """With GPU access off, the attached chart renders other fields than the original."""


class Proof:
    """Compares a chart before and after `attach`. `root` is the chart, for messages."""

    def __init__(
        self, root: Path, before: ScratchChart, after: ScratchChart, config: Config
    ) -> None:
        self._place, self._before, self._after = Place(str(root)), before, after
        self._config = config

    def check_same_when_off(self, trial: Trial) -> None:
        """Raise unless the chart renders the same objects as before while GPU access is off."""
        with ThreadPoolExecutor(1) as pool:
            original = pool.submit(self._before.render, trial)
            off = self._render_attached([trial], {"enabled": False})[0]
        if is_same(original.result(), off):
            return
        # The difference may be random. Render the original both before and after the attached
        # chart, so that a timestamp is masked too.
        before = self._before.render(trial)
        off = self._render_attached([trial], {"enabled": False})[0]
        volatile = find_volatile(before, self._before.render(trial))
        old = [data for _, data in mask_volatile(before, volatile)]
        new = [data for _, data in mask_volatile(off, volatile)]
        problem = first_difference(old, new)
        if len(old) != len(new):
            raise ChartgenError("attach-unproven", self._place, problem=problem, remedy=_IF_CHANGED)
        if problem:
            problem += " with GPU access off"
            raise ChangedWhenOffError(
                "attach-unproven", self._place, problem=problem, remedy=_IF_CHANGED
            )

    def check_chosen(
        self, choices: Sequence[Choice], kinds: Sequence[Map]
    ) -> tuple[dict[RenderedWorkload, list[str]], list[Diagnostic]]:
        """Check that the chosen workloads change with GPU access on, in every trial that has them.

        Return the containers that change in each workload. Also return a warning for each choice in
        which some trial gives the GPU to another container.
        """
        groups = _members_by_trial(choices)
        # The probe is an environment variable, so that even an empty profile changes something.
        vendor = self._config.profiles[0]
        probe = {"enabled": True, "placement": "any", f"{vendor}.env": [{"name": _PROBE}]}
        results = self._render_attached(
            [group[0].trial for group in groups], probe | {"vendor": vendor}
        )
        containers: dict[RenderedWorkload, list[str]] = {}
        for group, objects in zip(groups, results, strict=True):
            rendered = workloads_in(objects, kinds, group[0].trial)
            containers |= self._changed_containers(group, rendered)
        warnings = []
        for choice in choices:
            if warning := _moved_container_warning(choice, containers):
                warnings.append(warning)
        return containers, warnings

    def _changed_containers(
        self, wanted: Sequence[RenderedWorkload], rendered: Sequence[RenderedWorkload]
    ) -> dict[RenderedWorkload, list[str]]:
        """List each wanted workload's containers that got the probe. Raise if it is unchanged."""
        by_id = {}
        by_kind = {}  # The fallback, since a workload's name may be random.
        for workload in rendered:
            if dig(workload.manifest, "metadata", "annotations", MARKER):
                by_id[workload.template, workload.id] = workload
                by_kind[workload.template, workload.kind] = workload
        containers = {}
        for workload in wanted:
            template = workload.template
            changed = by_id.get((template, workload.id)) or by_kind.get((template, workload.kind))
            if changed is None:
                problem = (
                    f"{workload.id} does not change with GPU access on and {workload.trial.label}"
                )
                raise ChartgenError("attach-unproven", self._place, problem=problem)
            containers[workload] = [
                name
                for name, container in changed.pool.containers().items()
                if _has_probe(container)
            ]
        return containers

    def _render_attached(self, trials: Sequence[Trial], settings: Map) -> list[list[Sourced]]:
        """Render the attached chart with these settings, by their dotted names."""
        values = as_values(self._config, settings)
        results = self._after.attempt_all([trial.with_values(values) for trial in trials])
        rendered = []
        for trial, result in zip(trials, results, strict=True):
            if isinstance(result, ProgramError):
                state = "on" if settings["enabled"] else "off"
                problem = f"Helm fails with GPU access {state} and {trial.label}: {summary(result)}"
                raise ChartgenError(
                    "attach-unproven", self._place, problem=problem, remedy=_IF_HELM_FAILS
                )
            rendered.append(result)
        return rendered


def _members_by_trial(choices: Sequence[Choice]) -> list[list[RenderedWorkload]]:
    """Group the chosen workloads by the trials in which they were rendered.

    Some trials change only names, such as the release's. One of those is left out if some choice
    no longer matches in it. Such a choice relies on a name, and `attach` warns of that separately.
    """
    groups: dict[str, list[RenderedWorkload]] = {}
    unmatched = set()
    for choice in choices:
        needed = set(choice.entry.get("containers", ()))
        for version in all_versions(choice.members):
            groups.setdefault(version.trial.label, []).append(version)
            if version in choice.members:
                continue
            has_containers = needed.issubset(version.pool.containers())
            if not (has_containers and takes(choice.entry, version)):
                unmatched.add(version.trial.label)
    return [group for label, group in groups.items() if label not in unmatched]


def _has_probe(container: Map) -> bool:
    return any(dig(variable, "name") == _PROBE for variable in container.get("env") or ())


def _moved_container_warning(
    choice: Choice, containers: dict[RenderedWorkload, list[str]]
) -> Diagnostic | None:
    """Warn if a change of names, such as the release's, gives the GPU to another container."""

    def positions(workload: RenderedWorkload) -> list[bool]:
        return [name in containers.get(workload, ()) for name in workload.pool.containers()]

    if "name" in choice.entry:
        return None
    for member in choice.members:
        for version in member.renamed:
            if positions(version) != positions(member):
                label = version.trial.label
                return diagnostic("container-depends-on-release", workload=member.id, trial=label)
    return None


def first_difference(before: Sequence[Map], after: Sequence[Map]) -> str:
    """Describe the first difference between two renders of a chart, or return ""."""
    if len(before) != len(after):
        return f"the chart gives {len(after)} objects, not {len(before)}"
    for one, other in zip(before, after, strict=True):
        for path in differing_paths(one, other):
            return f"{object_id(one)} changes at {dotted(path)}"
    return ""


def as_values(config: Config, settings: Map) -> Map:
    """Turn settings, by their dotted names, into values at the paths where the chart has them."""
    return merge(nest(config.path_of(name), value) for name, value in settings.items())


def summary(error: ProgramError) -> str:
    """Return the first lines of Helm's error, to go inside a sentence."""
    lines = [line for line in error.output.splitlines()[:8] if line.strip()]
    return "\n    ".join(lines).rstrip(".")
