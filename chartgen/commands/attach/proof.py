"""Try the planned changes on a copy of the chart, with the real Helm."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from chartgen.commands.attach.choosing import Choice, takes
from chartgen.commands.attach.discovery import Found, workloads_in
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
    """The chart renders, but not as it did."""


class Proof:
    """Compares a chart before and after `attach`. `root` is the chart, for messages."""

    def __init__(
        self, root: Path, before: ScratchChart, after: ScratchChart, config: Config
    ) -> None:
        self._place, self._before, self._after = Place(str(root)), before, after
        self._config = config

    def check_same_when_off(self, trial: Trial) -> None:
        with ThreadPoolExecutor(1) as pool:
            original = pool.submit(self._before.render, trial)
            off = self._attempt([trial], {"enabled": False})[0]
        if is_same(original.result(), off):
            return
        # The original is rendered before and after, so that a clock counts as random too.
        before = self._before.render(trial)
        off = self._attempt([trial], {"enabled": False})[0]
        volatile = find_volatile(before, self._before.render(trial))
        if len(before) != len(off):
            problem = f"the chart gives {len(off)} objects, not {len(before)}"
            raise ChartgenError("attach-unproven", self._place, problem=problem, remedy=_IF_CHANGED)
        for one, other in zip(
            mask_volatile(before, volatile), mask_volatile(off, volatile), strict=True
        ):
            for path in differing_paths(one.data, other.data):
                problem = f"{object_id(one.data)} changes at {dotted(path)} with GPU access off"
                raise ChangedWhenOffError(
                    "attach-unproven", self._place, problem=problem, remedy=_IF_CHANGED
                )

    def check_chosen(
        self, choices: Sequence[Choice], kinds: Sequence[Map]
    ) -> tuple[dict[Found, list[str]], list[Diagnostic]]:
        """Check that the chosen workloads change with GPU access on, in every trial that has them.

        Return the containers that change in each, and a warning for each choice of a container
        that some trial moves.
        """
        expected: dict[str, list[Found]] = {}
        lost = set()
        for choice in choices:
            for version in (version for each in choice.members for version in each.versions):
                expected.setdefault(version.trial.label, []).append(version)
                needed = set(choice.entry.get("containers", ()))
                is_renamed = version not in choice.members
                if is_renamed and not (
                    takes(choice.entry, version) and needed <= {*version.pool.containers()}
                ):
                    lost.add(version.trial.label)  # The choice goes by a name, and attach warns.
        groups = [group for label, group in expected.items() if label not in lost]
        # With a variable of its own, even an empty profile changes something.
        vendor = self._config.profiles[0]
        probe = {"enabled": True, "placement": "any", f"{vendor}.env": [{"name": _PROBE}]}
        results = self._attempt([group[0].trial for group in groups], probe | {"vendor": vendor})
        containers: dict[Found, list[str]] = {}
        for group, objects in zip(groups, results, strict=True):
            containers |= self._changed_containers(
                group, workloads_in(objects, kinds, group[0].trial)
            )
        return containers, [d for choice in choices for d in self._moved(choice, containers)]

    def _changed_containers(
        self, wanted: Sequence[Found], now: Sequence[Found]
    ) -> dict[Found, list[str]]:
        changed = [each for each in now if dig(each.manifest, "metadata", "annotations", MARKER)]
        by_id = {(each.template, each.id): each for each in changed}
        by_kind = {(each.template, each.kind): each for each in changed}  # A name may be random.
        containers = {}
        for each in wanted:
            twin = by_id.get((each.template, each.id)) or by_kind.get((each.template, each.kind))
            if twin is None:
                problem = f"{each.id} does not change with GPU access on and {each.trial.label}"
                raise ChartgenError("attach-unproven", self._place, problem=problem)
            containers[each] = [
                name
                for name, container in twin.pool.containers().items()
                if any(dig(variable, "name") == _PROBE for variable in container.get("env") or ())
            ]
        return containers

    def _moved(self, choice: Choice, containers: dict[Found, list[str]]) -> list[Diagnostic]:
        def positions(found: Found) -> list[bool]:
            return [name in containers.get(found, ()) for name in found.pool.containers()]

        return [
            diagnostic("container-depends-on-release", workload=each.id, trial=version.trial.label)
            for each in choice.members
            for version in each.renamed
            if "name" not in choice.entry and positions(version) != positions(each)
        ][:1]

    def _attempt(self, trials: Sequence[Trial], settings: Map) -> list[list[Sourced]]:
        """Render the attached chart with these settings, by their dotted names."""
        values = merge(nest(self._config.path_of(name), value) for name, value in settings.items())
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


def summary(error: ProgramError) -> str:
    """Give the first lines of what Helm said, to go inside a sentence."""
    lines = [line for line in error.output.splitlines()[:8] if line.strip()]
    return "\n    ".join(lines).rstrip(".")
