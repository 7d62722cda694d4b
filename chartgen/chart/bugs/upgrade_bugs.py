"""Find what would break an upgrade: to the chart's next version, or from an earlier chart."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial

from chartgen.chart.bugs.hunt import Hunt
from chartgen.chart.bugs.lines import line_of_field
from chartgen.chart.bugs.settings import Setting, fewest, settings_in, with_only
from chartgen.chart.bugs.symptoms import Bug, Symptom
from chartgen.chart.bugs.upgrades import immutable_changes, next_version, vanished_claims
from chartgen.files.programs import ProgramError
from chartgen.helm.program import Sourced
from chartgen.helm.scratch import ScratchChart, Trial

Comparison = Callable[[Sequence[Sourced], Sequence[Sourced]], list[Symptom]]


def version_bugs(hunt: Hunt, plain: ScratchChart, *, widely: bool = True) -> list[Bug]:
    """Find the immutable fields that follow the chart's version: `widely`, or only by default."""

    def compare(theirs: Sequence[Sourced], ours: Sequence[Sourced]) -> list[Symptom]:
        return list(immutable_changes(theirs, ours, "unsteady-immutable-field"))

    return _Upgrade(hunt, next_version(plain), compare).bugs(
        [Trial()], hunt.widest if widely else ()
    )


def bugs_since(hunt: Hunt, earlier: ScratchChart) -> list[Bug]:
    """Find what an upgrade from an earlier chart would fail at, or lose."""

    def compare(theirs: Sequence[Sourced], ours: Sequence[Sourced]) -> list[Symptom]:
        changes = immutable_changes(theirs, ours, "immutable-field-changed")
        return [*changes, *vanished_claims(theirs, ours)]

    return _Upgrade(hunt, earlier, compare).bugs(hunt.given, hunt.widest)


class _Upgrade:
    def __init__(self, hunt: Hunt, other: ScratchChart, compare: Comparison) -> None:
        self._hunt, self._other, self._compare = hunt, other, compare
        self._found: dict[str, dict[Hashable, Symptom]] = {}

    def bugs(self, given: Sequence[Trial], cases: Sequence[Trial]) -> list[Bug]:
        """Try the `given` trials, and then the `cases`, with only their plain settings."""
        defaults = self._hunt.samples.usual
        widest = (
            with_only(trial, [e for e in settings_in(trial, defaults) if self._is_plain(e)])
            for trial in cases
        )
        trials = list({each.key: each for each in (*given, *widest)}.values())
        list(self._hunt.pool.map(self._symptoms, trials))
        bugs: dict[Hashable, Bug] = {}
        for trial in trials:
            for identity in (each for each in self._symptoms(trial) if each not in bugs):
                settings = fewest(settings_in(trial, defaults), partial(self._shows, identity))
                bugs[identity] = self._bug(identity, with_only(Trial(), settings))
        return list(bugs.values())

    def _is_plain(self, setting: Setting) -> bool:
        return setting.is_switch or self._hunt.samples.is_compared(setting.path)

    def _shows(self, identity: Hashable, settings: list[Setting]) -> bool:
        return identity in self._symptoms(with_only(Trial(), settings))

    def _symptoms(self, trial: Trial) -> dict[Hashable, Symptom]:
        if trial.key not in self._found:
            run = self._hunt.chart.render(trial)
            try:
                texts = [] if run.error else [self._other.text(trial), run.text]
            except ProgramError:
                texts = []
            found = self._compare(*map(self._hunt.objects, texts)) if texts else []
            self._found[trial.key] = {each.identity: each for each in found}
        return self._found[trial.key]

    def _bug(self, identity: Hashable, trial: Trial) -> Bug:
        symptom = self._symptoms(trial)[identity]
        texts = {name: each.text for name, each in self._hunt.chart.templates.own.items()}
        file, line = line_of_field(texts, symptom.file, symptom.path, ())
        is_there = symptom.code != "claim-vanishes"
        return Bug(symptom.said, file, line, trial, symptom.file if is_there else "")
