"""Find what would break `helm upgrade`: to the chart's next version, or from an earlier chart.

An example is a selector that holds the chart's version. A trial is the input of one render, and
`finder.widest` has the trials that reach the most template branches.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import partial

from chartgen.chart.bugs.finder import BugFinder
from chartgen.chart.bugs.lines import line_of_field
from chartgen.chart.bugs.settings import Setting, fewest, settings_in, with_only
from chartgen.chart.bugs.symptoms import Bug, Symptom
from chartgen.chart.bugs.upgrades import immutable_changes, next_version, vanished_claims
from chartgen.files.programs import ProgramError
from chartgen.helm.program import Sourced
from chartgen.helm.scratch import ScratchChart, Trial

Comparison = Callable[[Sequence[Sourced], Sequence[Sourced]], list[Symptom]]


def version_bugs(finder: BugFinder, plain: ScratchChart, *, with_options: bool = True) -> list[Bug]:
    """Find the immutable fields that change with the chart's version.

    `plain` is the chart without coverage markers. The default values are always tried, and
    `with_options` adds the trials that reach the most branches.
    """

    def compare(old: Sequence[Sourced], new: Sequence[Sourced]) -> list[Symptom]:
        return list(immutable_changes(old, new, "unsteady-immutable-field"))

    upgrade = _Upgrade(finder, next_version(plain), compare)
    return upgrade.bugs([Trial()], finder.widest if with_options else ())


def bugs_since(finder: BugFinder, earlier: ScratchChart) -> list[Bug]:
    """Find what makes an upgrade from an earlier chart fail, or lose data."""

    def compare(old: Sequence[Sourced], new: Sequence[Sourced]) -> list[Symptom]:
        changes = immutable_changes(old, new, "immutable-field-changed")
        return [*changes, *vanished_claims(old, new)]

    return _Upgrade(finder, earlier, compare).bugs(finder.given, finder.widest)


class _Upgrade:
    """Renders the checked chart and another version of it with the same values, and compares."""

    def __init__(self, finder: BugFinder, other: ScratchChart, compare: Comparison) -> None:
        self._finder, self._other, self._compare = finder, other, compare
        self._cache: dict[str, dict[Hashable, Symptom]] = {}

    def bugs(self, given: Sequence[Trial], cases: Sequence[Trial]) -> list[Bug]:
        """Compare both versions with each of the `given` trials and each of the `cases`.

        A case keeps only its booleans, and the values that a template compares with a constant.
        """
        samples = self._finder.samples
        trials = {trial.key: trial for trial in given}
        for case in cases:
            settings = list(filter(self._is_boolean_or_enum, settings_in(case, samples)))
            trial = with_only(case, settings)
            trials[trial.key] = trial
        list(self._finder.pool.map(self._symptoms, trials.values()))
        bugs: dict[Hashable, Bug] = {}
        for trial in trials.values():
            for identity in self._symptoms(trial):
                if identity not in bugs:
                    settings = fewest(settings_in(trial, samples), partial(self._shows, identity))
                    bugs[identity] = self._bug(identity, with_only(Trial(), settings))
        return list(bugs.values())

    def _is_boolean_or_enum(self, setting: Setting) -> bool:
        return setting.is_switch or self._finder.samples.is_compared(setting.path)

    def _shows(self, identity: Hashable, settings: list[Setting]) -> bool:
        return identity in self._symptoms(with_only(Trial(), settings))

    def _symptoms(self, trial: Trial) -> dict[Hashable, Symptom]:
        if trial.key not in self._cache:
            symptoms = self._compare_renders(trial)
            self._cache[trial.key] = {symptom.identity: symptom for symptom in symptoms}
        return self._cache[trial.key]

    def _compare_renders(self, trial: Trial) -> list[Symptom]:
        run = self._finder.chart.render(trial)
        if run.error:
            return []
        try:
            other_text = self._other.text(trial)
        except ProgramError:
            return []
        return self._compare(self._finder.objects(other_text), self._finder.objects(run.text))

    def _bug(self, identity: Hashable, trial: Trial) -> Bug:
        symptom = self._symptoms(trial)[identity]
        file, line = line_of_field(
            self._finder.chart.templates.texts, symptom.file, symptom.path, ()
        )
        shown_by = "" if symptom.code == "claim-vanishes" else symptom.file
        return Bug(symptom.diagnostic, file, line, trial, shown_by)
