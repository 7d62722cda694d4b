"""The arithmetic of placing pods on nodes that have a limited number of devices.

It knows nothing of Kubernetes. A node has sources, each with a number of free devices, and a pod
has needs, each of which some of those sources can meet.
"""

import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

Free = tuple[float, ...]  # For each source of one node. It is infinite if it is not known.
Counts = tuple[int, ...]  # A number of pods for each group.
_MOST_STEPS = 50_000  # Of one exhaustive search.


class Need(NamedTuple):
    """A number of devices, which may come from any of some sources."""

    name: str
    sources: tuple[int, ...]
    amount: int


class Nodes(NamedTuple):
    """Nodes that are alike. `needs` has what one pod needs, for each group that can run there."""

    number: float
    free: Free
    needs: Mapping[int, Sequence[Need]]


class _TooManyWaysError(Exception):
    """An exhaustive search has run out of steps."""


def take(free: Free, needs: Sequence[Need], pods: int = 1) -> Free | None:
    """Give what stays free after some pods have taken their devices, or None if they cannot."""
    left = list(free)
    given: list[dict[int, float]] = [{} for _ in needs]

    def find(index: int, wanted: float, seen: set[int]) -> float:
        """Find a need some devices, if necessary by moving another need to other devices."""
        sources = sorted(needs[index].sources, key=lambda source: not left[source])
        for source in (each for each in sources if each not in seen):
            seen.add(source)
            got = min(wanted, left[source])
            left[source] -= got
            for other, held in enumerate(given):
                if not got and held.get(source):
                    got = find(other, min(wanted, held[source]), seen)
                    held[source] -= got
            if got:
                given[index][source] = given[index].get(source, 0) + got
                return got
        return 0

    for index, need in enumerate(needs):
        wanted: float = need.amount * pods
        while wanted > 0:
            if not (got := find(index, wanted, set())):
                return None
            wanted -= got
    return tuple(left)


def room(free: Free, needs: Sequence[Need], most: int) -> int:
    """Count the pods that fit on one node, up to `most`."""
    low, high = 0, int(min([most, *(_within(free, need) / need.amount for need in needs)]))
    if len(needs) < 2:
        return high
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (low, middle - 1) if take(free, needs, middle) is None else (middle, high)
    return low


def left_over(fleet: Sequence[Nodes], counts: Counts) -> Counts:
    """Count the pods of each group that find no node, even when all are placed with care."""

    def urgency(group: int) -> tuple[float, int]:
        homes = [each for each in fleet if group in each.needs]
        sizes = (need.amount for each in homes for need in each.needs[group])
        return sum(each.number for each in homes), -max(sizes, default=0)

    groups = range(len(counts))
    by_choice = sorted(groups, key=urgency)
    by_size = sorted(by_choice, key=lambda group: urgency(group)[1])
    best = min((_place(fleet, counts, order) for order in (by_choice, by_size)), key=sum)
    if not any(best) or _exceeds_all_devices(fleet, counts):
        return best
    try:
        return (0,) * len(counts) if _Search().packs(fleet, counts) else best
    except _TooManyWaysError:
        return best


def can_be_shut_out(fleet: Sequence[Nodes], counts: Counts, group: int) -> bool:
    """Say whether the other pods, placed first and badly, can leave no node for one of `group`.

    Where there are too many ways to try, the answer is the careful one: yes.
    """
    homes = [
        each for each in fleet if group in each.needs and room(each.free, each.needs[group], 1)
    ]
    others = tuple(count - (index == group) for index, count in enumerate(counts))
    homes = [each._replace(needs=_rivals(each, group, others)) for each in homes]
    if _has_room_to_spare(homes, others, group):
        return False
    try:
        return _Search().blocks(homes, others, group)
    except _TooManyWaysError:
        return True


def overlap(first: Iterable[Need], second: Iterable[Need]) -> bool:
    """Say whether two pods can take the same devices."""
    sources = {source for need in first for source in need.sources}
    return any(sources.intersection(need.sources) for need in second)


def _within(free: Free, need: Need) -> float:
    return sum(free[source] for source in need.sources)


def _exceeds_all_devices(fleet: Sequence[Nodes], counts: Counts) -> bool:
    least: dict[int, int] = {}
    for each in fleet:
        for group, needs in each.needs.items():
            size = sum(need.amount for need in needs)
            least[group] = min(size, least.get(group, size))
    devices = sum(each.number * sum(each.free) for each in fleet if any(each.free))
    return sum(counts[group] * size for group, size in least.items()) > devices


def _place(fleet: Sequence[Nodes], counts: Counts, order: Sequence[int]) -> Counts:
    """Place one group after another, each on the nodes that the fewest others can use."""
    left = list(counts)
    nodes = sorted(fleet, key=lambda each: (len(each.needs), sum(each.free)))
    for group in order:
        after = []
        for each in nodes:
            untouched, needs = each.number, each.needs.get(group)
            while needs and untouched and (pods := room(each.free, needs, left[group])):
                filled = int(min(untouched, left[group] // pods))
                after.append(Nodes(filled, take(each.free, needs, pods) or (), each.needs))
                left[group] -= filled * pods
                untouched -= filled
            if untouched:
                after.append(each._replace(number=untouched))
        nodes = after
    return tuple(left)


def _rivals(nodes: Nodes, group: int, others: Counts) -> dict[int, Sequence[Need]]:
    own = nodes.needs[group]
    return {
        index: needs
        for index, needs in nodes.needs.items()
        if index == group or (others[index] and overlap(own, needs))
    }


def _has_room_to_spare(homes: Sequence[Nodes], others: Counts, group: int) -> bool:
    """Prove by counting, where that is possible, that the other pods cannot fill every node.

    It counts the devices that they would have to take, and the places for a pod of this group.
    """
    devices_to_fill: float = 0
    places: float = 0
    most_devices: dict[int, float] = {}
    most_places: dict[int, float] = {}
    for each in homes:
        own = each.needs[group]
        sources = {source for need in own for source in need.sources}
        size = sum(need.amount for need in own)
        spare = min(_within(each.free, need) - _wanted(own, need) + 1 for need in own)
        if math.isinf(spare) or math.isinf(each.number):
            return True
        step = _common_size(each)
        devices_to_fill += each.number * math.ceil(max(spare, 1) / step) * step
        places += each.number * room(each.free, own, sys.maxsize)
        for index, needs in each.needs.items():
            taken = sum(need.amount for need in needs if sources.intersection(need.sources))
            lost = math.ceil(taken / size) if len(own) == 1 else taken
            if index == group and all(len(need.sources) == 1 for need in own):
                lost = 1
            most_devices[index] = max(taken, most_devices.get(index, 0))
            most_places[index] = max(lost, most_places.get(index, 0))
    devices_taken = sum(others[index] * most for index, most in most_devices.items())
    places_taken = sum(others[index] * most for index, most in most_places.items())
    return devices_to_fill > devices_taken or places > places_taken


def _common_size(nodes: Nodes) -> int:
    """Give the unit in which devices go: pods of 2 and 4 can only take an even number."""
    needs = [need for own in nodes.needs.values() for need in own]
    has_choice = any(len(need.sources) > 1 for need in needs)
    return 1 if has_choice else math.gcd(*(need.amount for need in needs))


def _wanted(needs: Sequence[Need], need: Need) -> int:
    """Add up what a pod may take from the sources of one of its needs."""
    return sum(each.amount for each in needs if overlap([each], [need]))


def _one_fewer(counts: Counts) -> Iterator[Counts]:
    return ((*counts[:at], count - 1, *counts[at + 1 :]) for at, count in enumerate(counts))


class _Search:
    """Tries every way to fill the nodes, one node after another."""

    def __init__(self) -> None:
        self._steps = 0

    def packs(self, fleet: Sequence[Nodes], counts: Counts) -> bool:
        """Say whether there is any way to place all the pods."""
        remaining = {counts}
        for each in fleet:
            fillings = {used for used, _ in self._fillings(each, counts)}
            for _ in range(int(min(each.number, sum(counts)))):
                remaining = self._subtract(remaining, fillings)
        return not any(min(remaining))

    def blocks(self, homes: Sequence[Nodes], others: Counts, group: int) -> bool:
        """Say whether the other pods can leave too little for a pod of `group` on every node."""
        remaining = {others}
        for each in homes:
            own = each.needs[group]
            fillings = {
                used for used, free in self._fillings(each, others) if take(free, own) is None
            }
            least = {used for used in fillings if fillings.isdisjoint(_one_fewer(used))}
            for _ in range(int(each.number)):
                if not (remaining := self._subtract(remaining, least)):
                    return False
        return True

    def _step(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise _TooManyWaysError

    def _subtract(self, remaining: set[Counts], fillings: set[Counts]) -> set[Counts]:
        found = set()
        for counts in remaining:
            for used in fillings:
                self._step()
                left = tuple(have - gone for have, gone in zip(counts, used, strict=True))
                if min(left) >= 0:
                    found.add(left)
        return found

    def _fillings(self, nodes: Nodes, counts: Counts) -> set[tuple[Counts, Free]]:
        """List each mix of pods that one node can hold, with what then stays free."""
        found = {((0,) * len(counts), nodes.free)}
        for group, needs in nodes.needs.items():
            newest = set(found)
            for _ in range(counts[group]):
                newest = {
                    ((*used[:group], used[group] + 1, *used[group + 1 :]), left)
                    for used, free in newest
                    for left in self._ways(free, needs)
                }
                if not newest:
                    break
                found |= newest
        return found

    def _ways(self, free: Free, needs: Sequence[Need]) -> set[Free]:
        """List what can stay free after one pod has taken its devices."""
        ways = {free}
        for need in needs:
            ways = {left for each in ways for left in self._draw(each, need.sources, need.amount)}
        return ways

    def _draw(self, free: Free, sources: Sequence[int], amount: int) -> Iterator[Free]:
        self._step()
        if not amount:
            yield free
        elif sources:
            first, *rest = sources
            least = max(0, amount - sum(free[each] for each in rest))
            for part in range(int(least), int(min(amount, free[first])) + 1):
                left = (*free[:first], free[first] - part, *free[first + 1 :])
                yield from self._draw(left, rest, amount - part)
