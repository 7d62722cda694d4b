"""Choose values by rendering them, so that the wanted fields change and nothing else does.

First probe the chart: render it with a unique marker under each values key, and see which fields
the markers reach. Then try real values under those keys.
"""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import islice

from chartgen.commands.values.fields import Field
from chartgen.commands.values.keys import Key, Keys
from chartgen.commands.values.options import Option, assignments_of, options_for
from chartgen.commands.values.probing import ReachingKey, probe
from chartgen.commands.values.renders import ObjectKey, Output, ReleaseRenderer
from chartgen.commands.values.scope import Scope
from chartgen.commands.values.wants import Goal, WantedChange
from chartgen.diagnostics import ChartgenError
from chartgen.helm.scratch import ScratchChart
from chartgen.kube.manifests import is_hook
from chartgen.tree.paths import KeyPath, dotted

_MOST_OPTIONS = 6  # For one field.


class Search:
    """Searches for the values that meet a goal.

    After `run`, `chosen` has the options that work, and `missing` has the changes that no option
    makes.
    """

    def __init__(
        self,
        goal: Goal,
        scopes: dict[ObjectKey, Scope],
        renderer: ReleaseRenderer,
        chart: ScratchChart,
        without_schemas: ScratchChart,
    ) -> None:
        """Probes render `without_schemas`, since the chart's schemas would refuse the markers."""
        self.goal = goal
        self.chosen: list[Option] = []
        # Changes that have a key, but are useless without a field that has no key.
        self.dropped: list[WantedChange] = []
        self.objections: dict[WantedChange, str] = {}  # Why each change's first option failed.
        self.reaches: dict[WantedChange, list[ReachingKey]] = {want: [] for want in goal.wants}
        self._scopes = scopes
        self._renderer = renderer
        self._chart = chart
        self._without_schemas = without_schemas
        self._keys = {scope: Keys(scope) for scope in scopes.values()}
        self.output = goal.base
        self.side_effects: set[tuple[ObjectKey, KeyPath]] = set()
        self._is_strict = True  # If False, an option may have harmless side effects.
        self._tried: set[tuple[WantedChange, str]] = set()

    @property
    def missing(self) -> list[WantedChange]:
        return [want for want in self.goal.wants if not self.goal.is_met(want, self.output)]

    def run(self, *, may_change_more: bool) -> None:
        """Probe the chart's keys, and choose the options that work.

        With `may_change_more`, a key that also changes something harmless is the last resort.
        """
        self._probe(self.goal.wants, guesses=False)
        self._probe([want for want in self.goal.wants if not self._options(want)], guesses=True)
        self._choose()
        # A key that is set may keep the chart from reading another key. So probe again, this time
        # with the keys that failed left unset.
        failed = [want for want in self.missing if self._options(want, tried_too=True)]
        if failed:
            self._probe(failed, guesses=True)
            self._choose()
        if self.missing and may_change_more:
            self._is_strict, self._tried = False, set()
            self._choose()
        self._drop_incomplete()
        if not self._is_strict:
            self.side_effects = self.goal.other_changes(self.output) - self._random_fields

    def _probe(self, wants: list[WantedChange], *, guesses: bool) -> None:
        """Add to `reaches` the keys that reach these fields. With `guesses`, try guessed keys."""
        for scope, keys in self._keys.items():
            in_scope = [want for want in wants if self._scopes[want.object_key] is scope]
            known: set[Key] = set()
            for want in in_scope:
                known.update(reaching_key.key for reaching_key in self.reaches[want])
            candidates = []
            for field in dict.fromkeys(want.field for want in in_scope):
                candidates += _candidates(keys, field, known, guesses=guesses)
            untried = [key for key in dict.fromkeys(candidates) if key not in known]
            reaching_keys = probe(
                self.goal, scope, untried, partial(self._renderer.render, self._without_schemas)
            )
            for want in in_scope:
                self.reaches[want] += reaching_keys[want]

    def _options(self, want: WantedChange, *, tried_too: bool = False) -> list[Option]:
        """List a field's best options. Those already tried are skipped, unless `tried_too`."""
        options = options_for(
            want, self._scopes[want.object_key], self.reaches[want], shared_too=not self._is_strict
        )
        fresh = (option for option in options if tried_too or _identity(option) not in self._tried)
        return list(islice(fresh, _MOST_OPTIONS))

    def _choose(self) -> None:
        """Try each missing field's best option, all together. If that fails, add one at a time."""
        best = {}
        for want in self.missing:
            if options := self._options(want):
                best[options[0].key_path] = options[0]
        if not best or self._accept(list(best.values())):
            return
        for want in self.missing:
            if want not in self.missing:  # An option for an earlier field has set this one too.
                continue
            for option in self._options(want):
                self._tried.add(_identity(option))
                if self._accept([option]):
                    break

    def _accept(self, options: Sequence[Option]) -> bool:
        """Add these options to the chosen ones, if their joint render raises no objection."""
        together = [*self.chosen, *options]
        try:
            output = self._renderer.render(self._chart, assignments_of(together))
            objection = self._objection(together, output)
        except ChartgenError:
            objection = "makes the chart fail, or its schema refuses it"
        if not objection:
            self.chosen, self.output = together, output
        elif len(options) == 1:
            self.objections.setdefault(
                options[0].change, f"{dotted(options[0].key_path)} {objection}"
            )
        return not objection

    def _objection(self, options: list[Option], output: Output) -> str:
        """Say what is wrong with the render of these options, or return "" if nothing is."""
        goal, promised = self.goal, {option.change for option in options}
        for want in goal.wants:
            may_wait = want not in promised and goal.is_untouched(want, output)
            if not (goal.is_met(want, output) or may_wait):
                return f"does not give {want.label} the wanted {want.field.name}"
        changes = goal.other_changes(output)
        if not self._is_strict:
            changes = {change for change in changes if self._harms(*change)}
        if changes and (others := changes - self._random_fields):
            (template, kind, _), path = min(others, key=str)
            return f"also changes {dotted(path)} of the {kind} in {template}"
        return ""

    def _harms(self, object_key: ObjectKey, path: KeyPath) -> bool:
        """Say whether a side effect could give another workload a device, or restrict its nodes.

        A whole object that appears or changes counts as harm too.
        """
        manifest = self.goal.base.objects.get(object_key)
        if manifest is None or not path:
            return True
        is_target = any(want.object_key == object_key for want in self.goal.wants)
        is_other_workload = self.goal.has_pods(manifest) and not (is_target or is_hook(manifest))
        return is_other_workload and "tolerations" not in path and "annotations" not in path

    @cached_property
    def _random_fields(self) -> set[tuple[ObjectKey, KeyPath]]:
        """What differs between two renders with the same values, such as a random password."""
        return self.goal.other_changes(self._renderer.render(self._chart))

    def _drop_incomplete(self) -> None:
        """Drop the options that are of no use without a field that is missing."""
        broken = self.goal.fields_that_need({want.field for want in self.missing})
        kept = [option for option in self.chosen if option.change.field not in broken]
        if len(kept) < len(self.chosen):
            self.dropped = [option.change for option in self.chosen if option not in kept]
            self.chosen, self.output = [], self.goal.base
            self._accept(kept)


def _candidates(keys: Keys, field: Field, known: set[Key], *, guesses: bool) -> list[Key]:
    """List the keys to probe for a field. `known` has the keys that earlier probes confirmed."""
    named = keys.named(field)
    if not guesses:
        return named
    guessed = [key for key in keys.guessed(field) if key not in named]
    # A confirmed key may have kept the chart from reading the other named keys, so retry those.
    if any(key.field is field for key in known):
        return named + guessed
    return guessed


def _identity(option: Option) -> tuple[WantedChange, str]:
    values = [(assignment.path, assignment.value) for assignment in option.assignments]
    return option.change, str(values)
