"""Change values so that a condition holds, without breaking the conditions solved before.

The new values must also let Helm succeed. For example, `{{ if .Values.a }}{{ .Values.b.c }}` fails
if `b` is missing. That place is a Hazard, "b is present" is its `need`, and "a is true" is a
`route` to it. So the solver that turns `a` on also makes up a value for `b`.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from chartgen.chart.search.input_tree import (
    APIS,
    KUBE_VERSION,
    UPGRADE,
    value_at,
    with_value,
)
from chartgen.chart.search.logic import (
    Condition,
    Junction,
    Test,
    Unknown,
    as_text,
    negated,
    outcome,
    tests_in,
)
from chartgen.chart.search.reading import Hazard, Reading
from chartgen.chart.search.samples import Sample, Samples
from chartgen.chart.search.versions import versions_near
from chartgen.files.yaml import dump
from chartgen.tree.paths import KeyPath, Map, canonical

_MOST_STEPS = 150  # To solve one condition. A real chart's conditions seldom take ten.
_MOST_SOLUTIONS = 4
_MOST_REPAIRS = 12
_STEPS_TO_REPAIR = 20


class Setting(NamedTuple):
    """A value to put at a path."""

    path: KeyPath
    sample: Sample

    @property
    def key(self) -> tuple[KeyPath, str]:
        return self.path, canonical(self.sample.value)


class State(NamedTuple):
    """The values in `tree`, the settings that led to them, and the tests they must keep passing."""

    tree: Map
    settings: tuple[Setting, ...] = ()
    kept: frozenset[Test] = frozenset()

    def value_at(self, path: KeyPath) -> Any:
        return value_at(self.tree, path)


class Risk(NamedTuple):
    """One way in which Helm may fail: a hazard, and one route to it."""

    hazard: Hazard
    route: Condition


class Solver:
    """Finds settings that meet a condition, and that avoid the hazards at which Helm stops."""

    def __init__(self, reading: Reading, samples: Samples, kube_versions: str) -> None:
        """`kube_versions` is the range that the chart allows."""
        self.samples = samples
        self.banned: set[tuple[KeyPath, str]] = set()  # Settings that Helm has refused.
        allowed = (Test(KUBE_VERSION, "version", kube_versions),) if kube_versions else ()
        self.start = State(samples.usual, kept=frozenset(allowed))
        self.risks: list[Risk] = []
        # For each path, the indexes in `risks` of those that test the path, or a path below it.
        self._risks_at: dict[KeyPath, set[int]] = defaultdict(set)
        self._risks_below: dict[KeyPath, set[int]] = defaultdict(set)
        # For each path, the constants that the templates compare it with, in order.
        self._compared: dict[KeyPath, dict[Any, None]] = defaultdict(dict)
        for spot, routes in reading.routes.items():
            for route in routes:
                self._note_comparisons(route)
                if not isinstance(spot, Hazard):
                    continue
                risk = Risk(spot, route)
                # The defaults do render, so a risk that they seem to trigger is a false alarm.
                if not self._is_triggered(risk, self.start):
                    self.avoid(risk)
        self._needs_unknowns: dict[Condition, bool] = {}
        self._steps_left, self._assumes_unknowns = 0, False

    def avoid(self, risk: Risk) -> None:
        """Make later solutions avoid a risk.

        The risk is checked again whenever a value in its need changes. To save time, the values
        in its route are watched too only if the defaults do not meet the need.
        """
        watched = list(tests_in(risk.hazard.need))
        if not outcome(risk.hazard.need, self.start.value_at):
            watched += tests_in(risk.route)
        index = len(self.risks)
        for path in {test.path for test in watched}:
            self._risks_at[path].add(index)
            for end in range(1, len(path)):
                self._risks_below[path[:end]].add(index)
        self.risks.append(risk)

    def solve(self, condition: Condition, state: State, allowed_cause: str = "") -> State | None:
        """Extend a state so that a condition holds, or return None if no way is found.

        The result avoids every hazard, except those with the `allowed_cause`. An UNKNOWN part is
        assumed to hold only if the condition cannot be solved from the defaults otherwise.
        """
        if condition not in self._needs_unknowns:
            self._steps_left, self._assumes_unknowns = _MOST_STEPS, False
            self._needs_unknowns[condition] = not any(self._solutions(condition, self.start))
        self._steps_left, self._assumes_unknowns = _MOST_STEPS, self._needs_unknowns[condition]
        for solved in islice(self._solutions(condition, state), _MOST_SOLUTIONS):
            if safe := self._made_safe(solved, len(state.settings), allowed_cause):
                return safe
        return None

    def _note_comparisons(self, route: Condition) -> None:
        for test in tests_in(route):
            if test.check == "equals":
                self._compared[test.path][test.operand] = None
                if test.operand != "":
                    self.samples.note_compared(test.path)

    def _made_safe(self, state: State, checked: int, allowed_cause: str) -> State | None:
        """Repair the risks that come from the settings after the first `checked` ones."""
        for _ in range(_MOST_REPAIRS):
            new_settings = state.settings[checked:]
            checked = len(state.settings)
            for risk in self._risks_affected_by(new_settings):
                if risk.hazard.cause == allowed_cause:
                    continue
                repaired = self._repaired(risk, state)
                if repaired is None:
                    return None
                state = repaired
            if checked == len(state.settings):
                return state
        return None

    def _repaired(self, risk: Risk, state: State) -> State | None:
        """Change a state to meet a hazard's need, or else to make the hazard's route false.

        Return None if neither works and Helm would surely get to the hazard.
        """
        need, route = risk.hazard.need, risk.route
        if outcome(need, state.value_at) is not False:
            return state
        is_reached = outcome(route, state.value_at)
        if is_reached:
            repairs = [need, negated(route)]
        elif is_reached is None:
            repairs = [need]
        elif outcome(need, self.start.value_at):
            # Helm would fail if a later setting opened this route, so pin the route as false.
            repairs = [negated(route)]
        else:
            return state
        self._steps_left += _STEPS_TO_REPAIR
        for repair in repairs:
            if repaired := next(self._solutions(repair, state), None):
                return repaired
        return None if is_reached else state

    def _risks_affected_by(self, settings: tuple[Setting, ...]) -> list[Risk]:
        numbers: set[int] = set()
        for path, _ in settings:
            numbers.update(self._risks_below.get(path, ()))
            for end in range(1, len(path) + 1):
                numbers.update(self._risks_at.get(path[:end], ()))
        return [self.risks[number] for number in sorted(numbers)]

    def _is_triggered(self, risk: Risk, state: State) -> bool | None:
        """Say whether Helm would fail at a risk's hazard, or return None if that is unknown."""
        if outcome(risk.hazard.need, state.value_at) is not False:
            return False
        return outcome(risk.route, state.value_at)

    def _solutions(self, condition: Condition, state: State) -> Iterator[State]:
        """Yield states in which a condition holds, until the budget of steps is spent."""
        self._steps_left -= 1
        if self._steps_left < 0:
            return
        if isinstance(condition, Unknown):
            if self._assumes_unknowns:
                yield state
        elif isinstance(condition, Test):
            yield from self._passing(condition, state)
        elif condition.needs_all and condition.parts:
            rest = Junction(True, condition.parts[1:])
            for solved in self._solutions(condition.parts[0], state):
                self._steps_left += 1
                yield from self._solutions(rest, solved)
        elif condition.needs_all:
            yield state
        else:
            ranks = {True: 0, False: 1, None: 2}  # Try true parts first, and unknown parts last.
            for part in sorted(condition.parts, key=lambda p: ranks[outcome(p, state.value_at)]):
                yield from self._solutions(part, state)

    def _passing(self, test: Test, state: State) -> Iterator[State]:
        """Yield up to two states that pass a test, each with the test added to `kept`."""
        if not test.path:
            if test.accepts(state.tree):
                yield state
        elif test.accepts(state.value_at(test.path)):
            self._steps_left += 1
            yield state if test in state.kept else state._replace(kept=state.kept | {test})
        elif negated(test) not in state.kept:
            yield from islice(self._changed_to_pass(test, state), 2)

    def _changed_to_pass(self, test: Test, state: State) -> Iterator[State]:
        for sample in self._candidates(test, state):
            if not test.accepts(sample.value):
                continue
            if changed := self._apply(Setting(test.path, sample), state):
                yield changed._replace(kept=changed.kept | {test})

    def _apply(self, setting: Setting, state: State) -> State | None:
        """Apply a setting, or return None if it is not allowed.

        Each empty map or list above the setting's path is first filled with a sample.
        """
        path, value = setting.path, setting.sample.value
        if setting.key in self.banned or not self.samples.schema.allows(path, value):
            return None
        tree, fillings = state.tree, []
        for end in range(1, len(path)):
            parent = value_at(tree, path[:end])
            parent_type = list if isinstance(path[end], int) else dict
            if parent:
                if not isinstance(parent, parent_type):
                    return None
            elif filling := self._collection_sample(path[:end], parent_type):
                filled = with_value(tree, filling.path, filling.sample.value)
                if self._passes_kept_tests(state, filled, path):
                    tree = filled
                    fillings.append(filling)
        tree = with_value(tree, path, value)
        if not self._passes_kept_tests(state, tree, path):
            return None
        return State(tree, (*state.settings, *fillings, setting), state.kept)

    def _collection_sample(self, path: KeyPath, wanted_type: type) -> Setting | None:
        """Find a sample map or list for a path, skipping the banned samples."""
        for sample in self.samples.of(path):
            setting = Setting(path, sample)
            if isinstance(sample.value, wanted_type) and setting.key not in self.banned:
                return setting
        return None

    def _passes_kept_tests(self, state: State, tree: Map, path: KeyPath) -> bool:
        near = (test for test in state.kept if test.path[:1] == path[:1])
        return all(test.accepts(value_at(tree, test.path)) for test in near)

    def _candidates(self, test: Test, state: State) -> Iterator[Sample]:
        """Yield values that may pass a test, the likeliest first."""
        path = test.path
        current = state.value_at(path)
        if path[:1] in (APIS, UPGRADE):
            if not self.samples.default(path):
                yield Sample(not current, is_guess=False)
            return
        if test.check == "version":
            for version in versions_near(test.operand):
                yield Sample(version, is_guess=False)
        if path == KUBE_VERSION:
            return
        if sample := self._sample_from_operand(test, current):
            yield sample
        samples = self.samples.of(path)
        yield from samples[:1]
        for constant in self._compared.get(path, ()):
            yield Sample(_typed_like(current, constant), is_guess=False)
        yield from samples[1:]
        if current is not None and not isinstance(current, dict):
            empty = type(current)()
            yield Sample(empty, is_guess=not isinstance(current, bool))
        if isinstance(path[-1], str):
            yield Sample(None, is_guess=True)

    def _sample_from_operand(self, test: Test, current: Any) -> Sample | None:
        """Build a value from what a test compares it with."""
        operand = test.operand
        if test.check == "above":
            size = int(operand) + 1 if test.wanted else int(operand)
            items = current or next((sample.value for sample in self.samples.of(test.path)), None)
            if isinstance(items, list):
                return Sample((items * size)[:size], is_guess=True)
            return Sample(size, is_guess=False)
        if not test.wanted:
            return None
        match test.check:
            case "equals":
                return Sample(_typed_like(current, operand), is_guess=False)
            case "contains" if operand == "{{":
                return Sample(self._as_template(test.path), is_guess=True)
            case "contains" | "within":
                return Sample(operand, is_guess=False)
            case "starts":
                return Sample(f"{operand}sample", is_guess=True)
            case "ends":
                return Sample(f"sample{operand}", is_guess=True)
            case "holds":
                items = current if isinstance(current, list) else []
                return Sample([*items, operand], is_guess=False)
            case "kind" if operand == "string" and current and isinstance(current, dict):
                return Sample(dump(current), is_guess=True)
            case "kind":
                return Sample(self.samples.of_kind(test), is_guess=True)
        return None

    def _as_template(self, path: KeyPath) -> str:
        """Make a text that `tpl` turns into a sample, for a chart that looks for `{{` first."""
        sample = next((each.value for each in self.samples.of(path)), "sample")
        text = sample if isinstance(sample, str) else dump(sample).strip()
        return text + '{{ "" }}'


def _typed_like(current: Any, operand: Any) -> Any:
    """Convert an operand to the value's type, since templates often compare as text."""
    text = as_text(operand)
    if not isinstance(current, str) and text in ("true", "false"):
        return text == "true"
    return int(text) if isinstance(current, int | float) and text.isdigit() else operand
