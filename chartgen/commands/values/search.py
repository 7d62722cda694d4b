"""Choose among the options by rendering them: the wanted fields change, and nothing else does."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from chartgen.commands.values.keys import Key, Keys
from chartgen.commands.values.options import Option, options_for
from chartgen.commands.values.probing import ReachingKey, probe
from chartgen.commands.values.renders import ObjectKey, Output, Outputs
from chartgen.commands.values.scope import Scope
from chartgen.commands.values.wants import Goal, WantedChange
from chartgen.diagnostics import ChartgenError
from chartgen.helm.scratch import ScratchChart
from chartgen.kube.manifests import is_hook
from chartgen.tree.paths import KeyPath, dotted

_MOST_OPTIONS = 6  # For one field.


class Search:
    """After `run`, `chosen` has the proven options, and `missing` the wants that none meets."""

    def __init__(
        self,
        goal: Goal,
        scopes: dict[ObjectKey, Scope],
        renderer: Outputs,
        chart: ScratchChart,
        unchecked: ScratchChart,
    ) -> None:
        """`unchecked` is the chart without its schemas, which would refuse the markers."""
        self.goal = goal
        self.chosen: list[Option] = []
        self.dropped: list[WantedChange] = []  # They have a key, but need a field that has none.
        self.objections: dict[
            WantedChange, str
        ] = {}  # What went wrong with the first option for each.
        self.reaches: dict[WantedChange, list[ReachingKey]] = {want: [] for want in goal.wants}
        self._scopes = scopes
        self._renderer = renderer
        self._chart = chart
        self._unchecked = unchecked
        self._keys = {scope: Keys(scope) for scope in scopes.values()}
        self.output = goal.base
        self.side_effects: set[tuple[ObjectKey, KeyPath]] = set()
        self._is_strict = True
        self._tried: set[tuple[WantedChange, str]] = set()

    @property
    def missing(self) -> list[WantedChange]:
        return [want for want in self.goal.wants if not self.goal.is_met(want, self.output)]

    def run(self, *, may_change_more: bool) -> None:
        """With `may_change_more`, a key that also changes something harmless is the last resort."""
        self._probe(self.goal.wants, guesses=False)
        self._probe([want for want in self.goal.wants if not self._options(want)], guesses=True)
        self._choose()
        # One key may hide another from the markers, so the keys that failed now stay unset.
        failed = [want for want in self.missing if self._options(want, tried_too=True)]
        if failed:
            self._probe(failed, guesses=True)
            self._choose()
        if self.missing and may_change_more:
            self._is_strict, self._tried = False, set()
            self._choose()
        self._drop_halves()
        if not self._is_strict:
            self.side_effects = self.goal.other_changes(self.output) - self._unsteady

    def _probe(self, wants: list[WantedChange], *, guesses: bool) -> None:
        for scope, keys in self._keys.items():
            own = [want for want in wants if self._scopes[want.slot] is scope]
            seen = {reach.key for want in own for reach in self.reaches[want]}
            candidates: dict[Key, None] = {}
            for field in dict.fromkeys(want.field for want in own):
                named = keys.named(field)
                is_hiding = any(key.field is field for key in seen)
                more = [key for key in keys.guessed(field) if key not in named] if guesses else []
                candidates |= dict.fromkeys([*(named if is_hiding or not guesses else ()), *more])
            untried = [key for key in candidates if key not in seen]
            found = probe(
                self.goal, scope, untried, lambda v: self._renderer.render(self._unchecked, v)
            )
            for want in own:
                self.reaches[want] += found[want]

    def _options(self, want: WantedChange, *, tried_too: bool = False) -> list[Option]:
        options = options_for(
            want, self._scopes[want.slot], self.reaches[want], shared_too=not self._is_strict
        )
        fresh = (e for e in options if tried_too or _identity(e) not in self._tried)
        return list(islice(fresh, _MOST_OPTIONS))

    def _choose(self) -> None:
        """The best options usually work together. If not, add one at a time."""
        best = {
            options[0].key_path: options[0] for w in self.missing if (options := self._options(w))
        }
        if best and not self._accept([*best.values()]):
            for want in self.missing:
                for option in self._options(want) if want in self.missing else ():
                    self._tried.add(_identity(option))
                    if self._accept([option]):
                        break

    def _accept(self, options: Sequence[Option]) -> bool:
        """Add these options to the chosen ones, if a render proves them all."""
        together = [*self.chosen, *options]
        try:
            output = self._renderer.render(
                self._chart, (a for o in together for a in o.assignments)
            )
            objection = self._objection(together, output)
        except ChartgenError:
            objection = "makes the chart fail, or its schema refuses it"
        if not objection:
            self.chosen, self.output = together, output
        elif len(options) == 1:
            self.objections.setdefault(
                options[0].want, f"{dotted(options[0].key_path)} {objection}"
            )
        return not objection

    def _objection(self, options: list[Option], output: Output) -> str:
        goal, promised = self.goal, {option.want for option in options}
        for want in goal.wants:
            may_wait = want not in promised and goal.is_untouched(want, output)
            if not (goal.is_met(want, output) or may_wait):
                return f"gives {want.label} other {want.field.name} than is wanted"
        changes = {e for e in goal.other_changes(output) if self._is_strict or self._harms(*e)}
        if changes and (others := changes - self._unsteady):
            (template, kind, _), path = min(others, key=str)
            return f"also changes {dotted(path)} of the {kind} in {template}"
        return ""

    def _harms(self, slot: ObjectKey, path: KeyPath) -> bool:
        """Say whether a change would give another workload a device, or take its nodes away."""
        manifest = self.goal.base.objects.get(slot)
        if manifest is None or not path:
            return True
        is_chosen = any(want.slot == slot for want in self.goal.wants)
        is_another = self.goal.has_pods(manifest) and not (is_chosen or is_hook(manifest))
        return is_another and "tolerations" not in path and "annotations" not in path

    @cached_property
    def _unsteady(self) -> set[tuple[ObjectKey, KeyPath]]:
        """What differs between two renders with the same values, such as a random password."""
        return self.goal.other_changes(self._renderer.render(self._chart))

    def _drop_halves(self) -> None:
        """Drop the options that are of no use without a field that is missing."""
        broken = self.goal.fields_that_need({want.field for want in self.missing})
        kept = [option for option in self.chosen if option.want.field not in broken]
        if len(kept) < len(self.chosen):
            self.dropped = [option.want for option in self.chosen if option not in kept]
            self.chosen, self.output = [], self.goal.base
            self._accept(kept)


def _identity(option: Option) -> tuple[WantedChange, str]:
    return option.want, str([(each.path, each.value) for each in option.assignments])
