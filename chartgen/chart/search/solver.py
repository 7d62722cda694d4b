"""Change values so that a condition holds, and those that were met before still do."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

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
from chartgen.chart.search.setups import (
    APIS,
    KUBE_VERSION,
    UPGRADE,
    value_at,
    with_value,
)
from chartgen.chart.search.versions import versions_near
from chartgen.files.yaml import dump
from chartgen.tree.paths import KeyPath, Map, canonical

_MOST_STEPS = 150  # For one condition. Those of real charts seldom take ten.
_MOST_SOLUTIONS = 4
_MOST_REPAIRS = 12
_STEPS_TO_REPAIR = 20


class Setting(NamedTuple):
    path: KeyPath
    sample: Sample

    @property
    def key(self) -> tuple[KeyPath, str]:
        return self.path, canonical(self.sample.value)


class State(NamedTuple):
    """Some values, the settings that led to them, and the tests that they must go on passing."""

    tree: Map
    settings: tuple[Setting, ...] = ()
    kept: frozenset[Test] = frozenset()

    def value_at(self, path: KeyPath) -> Any:
        return value_at(self.tree, path)


class Danger(NamedTuple):
    hazard: Hazard
    route: Condition


class Solver:
    def __init__(self, reading: Reading, samples: Samples, kube_versions: str) -> None:
        """`kube_versions` is the range that the chart allows."""
        self.samples = samples
        self.banned: set[tuple[KeyPath, str]] = set()  # Settings that Helm has refused.
        allowed = (Test(KUBE_VERSION, "version", kube_versions),) if kube_versions else ()
        self.start = State(samples.usual, kept=frozenset(allowed))
        self.dangers: list[Danger] = []
        # The numbers of the dangers that test a path, and of those that test one below it.
        self._at: dict[KeyPath, set[int]] = defaultdict(set)
        self._below: dict[KeyPath, set[int]] = defaultdict(set)
        for spot, routes in reading.routes.items():
            for route in routes:
                # Helm renders the usual values, so a danger that they seem to meet is misread.
                if isinstance(spot, Hazard) and not self._strikes(Danger(spot, route), self.start):
                    self.avoid(Danger(spot, route))
        self._compared: dict[KeyPath, dict[Any, None]] = defaultdict(dict)
        for test in (t for routes in reading.routes.values() for r in routes for t in tests_in(r)):
            if test.check == "equals":
                self._compared[test.path][test.operand] = None
                if test.operand != "":
                    samples.note_compared(test.path)
        self._needs_hope: dict[Condition, bool] = {}
        self._steps_left, self._is_hopeful = 0, False

    def avoid(self, danger: Danger) -> None:
        """To save time, a need that the usual values meet is checked only when it changes."""
        is_met = outcome(danger.hazard.need, self.start.value_at)
        watched = [danger.hazard.need] if is_met else [danger.hazard.need, danger.route]
        for path in {test.path for part in watched for test in tests_in(part)}:
            self._at[path].add(len(self.dangers))
            for end in range(1, len(path)):
                self._below[path[:end]].add(len(self.dangers))
        self.dangers.append(danger)

    def solve(self, condition: Condition, state: State, accepts: str = "") -> State | None:
        """Give the new state, if there is one. It avoids each hazard but those of one cause.

        An unknown condition is hoped to hold only if the usual values cannot do without that.
        """
        if condition not in self._needs_hope:
            self._steps_left, self._is_hopeful = _MOST_STEPS, False
            self._needs_hope[condition] = not any(self._solutions(condition, self.start))
        self._steps_left, self._is_hopeful = _MOST_STEPS, self._needs_hope[condition]
        for solved in islice(self._solutions(condition, state), _MOST_SOLUTIONS):
            if safe := self._made_safe(solved, len(state.settings), accepts):
                return safe
        return None

    def _made_safe(self, state: State, checked: int, accepts: str) -> State | None:
        for _ in range(_MOST_REPAIRS):
            new, checked = state.settings[checked:], len(state.settings)
            for danger in self._dangers_of(new):
                if danger.hazard.cause != accepts:
                    if (repaired := self._repaired(danger, state)) is None:
                        return None
                    state = repaired
            if checked == len(state.settings):
                return state
        return None

    def _repaired(self, danger: Danger, state: State) -> State | None:
        need, route = danger.hazard.need, danger.route
        if outcome(need, state.value_at) is not False:
            return state
        strikes = outcome(route, state.value_at)
        if strikes is False and not outcome(need, self.start.value_at):
            return state
        self._steps_left += _STEPS_TO_REPAIR
        repairs = {True: [need, negated(route)], None: [need], False: [negated(route)]}[strikes]
        repaired = (each for repair in repairs for each in self._solutions(repair, state))
        return next(repaired, None if strikes else state)

    def _dangers_of(self, settings: tuple[Setting, ...]) -> list[Danger]:
        numbers: set[int] = set()
        for path, _ in settings:
            numbers.update(self._below.get(path, ()))
            numbers.update(*(self._at.get(path[:end], ()) for end in range(1, len(path) + 1)))
        return [self.dangers[number] for number in sorted(numbers)]

    def _strikes(self, danger: Danger, state: State) -> bool | None:
        if outcome(danger.hazard.need, state.value_at) is not False:
            return False
        return outcome(danger.route, state.value_at)

    def _solutions(self, condition: Condition, state: State) -> Iterator[State]:
        self._steps_left -= 1
        if self._steps_left < 0:
            return
        if isinstance(condition, Unknown):
            yield from [state] if self._is_hopeful else []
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
            ranks = {True: 0, False: 1, None: 2}
            for part in sorted(condition.parts, key=lambda p: ranks[outcome(p, state.value_at)]):
                yield from self._solutions(part, state)

    def _passing(self, test: Test, state: State) -> Iterator[State]:
        if not test.path:
            yield from [state] if test.accepts(state.tree) else []
        elif test.accepts(state.value_at(test.path)):
            self._steps_left += 1
            yield state if test in state.kept else state._replace(kept=state.kept | {test})
        elif negated(test) not in state.kept:
            candidates = (
                each for each in self._candidates(test, state) if test.accepts(each.value)
            )
            changed = (self._with(Setting(test.path, each), state) for each in candidates)
            for each in islice(filter(None, changed), 2):
                yield each._replace(kept=each.kept | {test})

    def _with(self, setting: Setting, state: State) -> State | None:
        """Apply a setting. An empty map or list above it is first filled with a sample."""
        path, value = setting.path, setting.sample.value
        if setting.key in self.banned or not self.samples.schema.allows(path, value):
            return None
        tree, settings = state.tree, [setting]
        for end in range(1, len(path)):
            holder, kind = value_at(tree, path[:end]), list if isinstance(path[end], int) else dict
            if holder and not isinstance(holder, kind):
                return None
            if not holder:
                fillings = (Setting(path[:end], each) for each in self.samples.of(path[:end]))
                usable = (
                    e
                    for e in fillings
                    if isinstance(e.sample.value, kind) and e.key not in self.banned
                )
                if (filling := next(usable, None)) and self._keeps(
                    state, with_value(tree, filling.path, filling.sample.value), path
                ):
                    tree = with_value(tree, filling.path, filling.sample.value)
                    settings.insert(-1, filling)
        tree = with_value(tree, path, value)
        return (
            State(tree, (*state.settings, *settings), state.kept)
            if self._keeps(state, tree, path)
            else None
        )

    def _keeps(self, state: State, tree: Map, path: KeyPath) -> bool:
        near = (test for test in state.kept if test.path[:1] == path[:1])
        return all(test.accepts(value_at(tree, test.path)) for test in near)

    def _candidates(self, test: Test, state: State) -> Iterator[Sample]:
        path, operand = test.path, test.operand
        now = state.value_at(path)
        if path[:1] in (APIS, UPGRADE):
            yield from [] if self.samples.default(path) else [Sample(not now, False)]
            return
        if test.check == "version":
            yield from (Sample(each, False) for each in versions_near(operand))
        if path == KUBE_VERSION:
            return
        if test.check == "above":
            number = int(operand) + test.wanted
            if isinstance(
                items := now or next((e.value for e in self.samples.of(path)), None), list
            ):
                yield Sample((items * number)[:number], True)
            else:
                yield Sample(number, False)
        elif test.wanted and test.check == "equals":
            yield Sample(_typed_like(now, operand), False)
        elif test.wanted and test.check in ("contains", "within"):
            yield Sample(operand, False)
        elif test.wanted and test.check in ("starts", "ends"):
            yield Sample(f"{operand}sample" if test.check == "starts" else f"sample{operand}", True)
        elif test.wanted and test.check == "holds":
            yield Sample([*(now if isinstance(now, list) else ()), operand], False)
        elif test.wanted and test.check == "kind":
            is_text = test.operand == "string" and now and isinstance(now, dict)
            yield Sample(dump(now) if is_text else self.samples.of_kind(test), True)
        yield from self.samples.of(path)[:1]
        yield from (Sample(_typed_like(now, each), False) for each in self._compared.get(path, ()))
        yield from self.samples.of(path)[1:]
        if now is not None and not isinstance(now, dict):
            yield Sample(type(now)(), not isinstance(now, bool))
        if isinstance(path[-1], str):
            yield Sample(None, True)


def _typed_like(present: Any, operand: Any) -> Any:
    """A template often compares a flag or a number as text."""
    text = as_text(operand)
    if not isinstance(present, str) and text in ("true", "false"):
        return text == "true"
    return int(text) if isinstance(present, int | float) and text.isdigit() else operand
