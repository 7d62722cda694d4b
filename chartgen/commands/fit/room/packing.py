"""Work out whether pods can be placed on nodes that have a limited number of devices.

`chartgen fit` uses this to warn of pods that would stay Pending. Everything here is numbers. Pods
that need the same devices are counted as one group, so `counts = (3, 1)` means three pods of group
0 and one of group 1.

A node's interchangeable devices are counted together too, as one source. A node with eight equal
GPUs and two network adapters has `free = (8, 2)`.
"""

import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

Free = tuple[float, ...]  # The free devices of each source of one node; infinite if not known.
Counts = tuple[int, ...]  # A number of pods for each group.
_MOST_STEPS = 50_000  # The limit for one exhaustive search.


class Need(NamedTuple):
    """A number of devices, which may come from any of the listed sources."""

    name: str
    sources: tuple[int, ...]
    amount: int


class Nodes(NamedTuple):
    """Identical nodes. For each group of pods that can run there, `needs` has one pod's needs."""

    number: float
    free: Free
    needs: Mapping[int, Sequence[Need]]


class _TooManyWaysError(Exception):
    """An exhaustive search has run out of steps."""


def take(free: Free, needs: Sequence[Need], pods: int = 1) -> Free | None:
    """Return what stays free after some pods have taken their devices, or None if they cannot."""
    left = list(free)
    given: list[dict[int, float]] = [{} for _ in needs]

    def assign(index: int, wanted: float, seen: set[int]) -> float:
        """Assign up to `wanted` devices to a need, and return how many it got.

        If a source is empty, another need that holds its devices is moved to a different source.
        """
        sources = sorted(needs[index].sources, key=lambda source: not left[source])
        for source in sources:
            if source in seen:
                continue
            seen.add(source)
            got = min(wanted, left[source])
            left[source] -= got
            for other, held in enumerate(given):
                if not got and held.get(source):
                    got = assign(other, min(wanted, held[source]), seen)
                    held[source] -= got
            if got:
                given[index][source] = given[index].get(source, 0) + got
                return got
        return 0

    for index, need in enumerate(needs):
        wanted: float = need.amount * pods
        while wanted > 0:
            got = assign(index, wanted, set())
            if not got:
                return None
            wanted -= got
    return tuple(left)


def room(free: Free, needs: Sequence[Need], most: int) -> int:
    """Count the pods that fit on one node, up to `most`."""
    bounds = [_available(free, need) / need.amount for need in needs]
    low, high = 0, int(min([most, *bounds]))
    if len(needs) < 2:
        return high
    while low < high:
        middle = (low + high + 1) // 2
        if take(free, needs, middle) is None:
            high = middle - 1
        else:
            low = middle
    return low


def left_over(fleet: Sequence[Nodes], counts: Counts) -> Counts:
    """Count the pods of each group that get no node, even in the best placement found."""

    def node_count(group: int) -> float:
        return sum(nodes.number for nodes in fleet if group in nodes.needs)

    def largest_need(group: int) -> int:
        sizes = []
        for nodes in fleet:
            sizes += [need.amount for need in nodes.needs.get(group, ())]
        return max(sizes, default=0)

    groups = range(len(counts))
    fewest_nodes_first = sorted(groups, key=lambda group: (node_count(group), -largest_need(group)))
    largest_first = sorted(fewest_nodes_first, key=lambda group: -largest_need(group))
    best = min(
        _place_greedily(fleet, counts, fewest_nodes_first),
        _place_greedily(fleet, counts, largest_first),
        key=sum,
    )
    if not any(best) or _exceeds_all_devices(fleet, counts):
        return best
    try:
        all_fit = _Search().packs(fleet, counts)
    except _TooManyWaysError:
        return best
    return (0,) * len(counts) if all_fit else best


def can_be_shut_out(fleet: Sequence[Nodes], counts: Counts, group: int) -> bool:
    """Say whether the other pods, placed first and badly, can leave no node for one of `group`.

    Where there are too many placements to try, the answer is the cautious one: yes.
    """
    others = (*counts[:group], counts[group] - 1, *counts[group + 1 :])  # All but that one pod.
    candidates = []
    for nodes in fleet:
        if group in nodes.needs and room(nodes.free, nodes.needs[group], 1):
            candidates.append(nodes._replace(needs=_rivals(nodes, group, others)))
    if _has_room_to_spare(candidates, others, group):
        return False
    try:
        return _Search().blocks(candidates, others, group)
    except _TooManyWaysError:
        return True


def overlap(first: Iterable[Need], second: Iterable[Need]) -> bool:
    """Say whether two pods can take the same devices."""
    sources = {source for need in first for source in need.sources}
    return any(sources.intersection(need.sources) for need in second)


def _available(free: Free, need: Need) -> float:
    return sum(free[source] for source in need.sources)


def _exceeds_all_devices(fleet: Sequence[Nodes], counts: Counts) -> bool:
    """Say whether the pods need more devices than all the nodes have together."""
    least: dict[int, int] = {}
    for nodes in fleet:
        for group, needs in nodes.needs.items():
            size = sum(need.amount for need in needs)
            least[group] = min(size, least.get(group, size))
    devices = sum(nodes.number * sum(nodes.free) for nodes in fleet if any(nodes.free))
    return sum(counts[group] * size for group, size in least.items()) > devices


def _place_greedily(fleet: Sequence[Nodes], counts: Counts, order: Sequence[int]) -> Counts:
    """Place the groups in `order`, and count the pods of each that are left over.

    The nodes that the fewest groups can use are filled first.
    """
    left = list(counts)
    available = sorted(fleet, key=lambda nodes: (len(nodes.needs), sum(nodes.free)))
    for group in order:
        still_available = []
        for nodes in available:
            untouched, needs = nodes.number, nodes.needs.get(group)
            while needs and untouched:
                pods = room(nodes.free, needs, left[group])
                if not pods:
                    break
                filled = int(min(untouched, left[group] // pods))
                still_available.append(
                    Nodes(filled, take(nodes.free, needs, pods) or (), nodes.needs)
                )
                left[group] -= filled * pods
                untouched -= filled
            if untouched:
                still_available.append(nodes._replace(number=untouched))
        available = still_available
    return tuple(left)


def _rivals(nodes: Nodes, group: int, others: Counts) -> dict[int, Sequence[Need]]:
    """Keep the needs of `group`, and of the groups whose pods compete for its devices."""
    group_needs = nodes.needs[group]
    return {
        index: needs
        for index, needs in nodes.needs.items()
        if index == group or (others[index] and overlap(group_needs, needs))
    }


def _has_room_to_spare(candidates: Sequence[Nodes], others: Counts, group: int) -> bool:
    """Say whether counting alone proves that the other pods cannot shut out a pod of `group`.

    Either of two counts is proof: the other pods take too few devices to block every node, or they
    use up fewer slots than there are. A slot is room for one pod of `group`.
    """
    devices_to_block: float = 0
    slots: float = 0
    most_devices: dict[int, float] = {}
    most_slots: dict[int, float] = {}
    for nodes in candidates:
        group_needs = nodes.needs[group]
        sources = {source for need in group_needs for source in need.sources}
        size = sum(need.amount for need in group_needs)
        to_block_node = min(
            _available(nodes.free, need) - _competing_amount(group_needs, need) + 1
            for need in group_needs
        )
        if math.isinf(to_block_node) or math.isinf(nodes.number):
            return True
        step = _common_size(nodes)
        devices_to_block += nodes.number * math.ceil(max(to_block_node, 1) / step) * step
        slots += nodes.number * room(nodes.free, group_needs, sys.maxsize)
        for index, needs in nodes.needs.items():
            taken = sum(need.amount for need in needs if sources.intersection(need.sources))
            slots_lost = math.ceil(taken / size) if len(group_needs) == 1 else taken
            if index == group and all(len(need.sources) == 1 for need in group_needs):
                slots_lost = 1
            most_devices[index] = max(taken, most_devices.get(index, 0))
            most_slots[index] = max(slots_lost, most_slots.get(index, 0))
    devices_taken = sum(others[index] * most for index, most in most_devices.items())
    slots_taken = sum(others[index] * most for index, most in most_slots.items())
    return devices_to_block > devices_taken or slots > slots_taken


def _common_size(nodes: Nodes) -> int:
    """Return the unit in which devices are taken: pods of 2 and 4 take only even numbers."""
    needs = list(chain.from_iterable(nodes.needs.values()))
    has_several_sources = any(len(need.sources) > 1 for need in needs)
    return 1 if has_several_sources else math.gcd(*(need.amount for need in needs))


def _competing_amount(needs: Sequence[Need], need: Need) -> int:
    """Add up what a pod may take from the sources of one of its needs."""
    return sum(other.amount for other in needs if overlap([other], [need]))


def _one_fewer(counts: Counts) -> Iterator[Counts]:
    """Yield the counts with one pod fewer, for each group in turn."""
    for group, count in enumerate(counts):
        yield (*counts[:group], count - 1, *counts[group + 1 :])


class _Search:
    """Tries every way to fill the nodes, one node after another."""

    def __init__(self) -> None:
        self._steps = 0

    def packs(self, fleet: Sequence[Nodes], counts: Counts) -> bool:
        """Say whether there is any way to place all the pods."""
        remaining = {counts}
        for nodes in fleet:
            fillings = {used for used, _ in self._fillings(nodes, counts)}
            for _ in range(int(min(nodes.number, sum(counts)))):
                remaining = self._subtract(remaining, fillings)
        return not any(min(remaining))

    def blocks(self, candidates: Sequence[Nodes], others: Counts, group: int) -> bool:
        """Say whether the other pods can leave too little for a pod of `group` on every node."""
        remaining = {others}
        for nodes in candidates:
            group_needs = nodes.needs[group]
            fillings = {
                used
                for used, free in self._fillings(nodes, others)
                if take(free, group_needs) is None
            }
            minimal = {used for used in fillings if fillings.isdisjoint(_one_fewer(used))}
            for _ in range(int(nodes.number)):
                remaining = self._subtract(remaining, minimal)
                if not remaining:
                    return False
        return True

    def _step(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise _TooManyWaysError

    def _subtract(self, remaining: set[Counts], fillings: set[Counts]) -> set[Counts]:
        """Return the counts of pods that can remain after one more node is filled in any way."""
        still_remaining = set()
        for counts in remaining:
            for used in fillings:
                self._step()
                left = tuple(have - gone for have, gone in zip(counts, used, strict=True))
                if min(left) >= 0:
                    still_remaining.add(left)
        return still_remaining

    def _fillings(self, nodes: Nodes, counts: Counts) -> set[tuple[Counts, Free]]:
        """List each mix of pods that one node can hold, with what then stays free."""
        fillings = {((0,) * len(counts), nodes.free)}
        for group, needs in nodes.needs.items():
            newest = set(fillings)
            for _ in range(counts[group]):
                previous, newest = newest, set()
                for used, free in previous:
                    one_more = (*used[:group], used[group] + 1, *used[group + 1 :])
                    newest.update((one_more, left) for left in self._ways(free, needs))
                if not newest:
                    break
                fillings |= newest
        return fillings

    def _ways(self, free: Free, needs: Sequence[Need]) -> set[Free]:
        """List what can stay free after one pod has taken its devices."""
        ways = {free}
        for need in needs:
            previous, ways = ways, set()
            for left in previous:
                ways.update(self._draw(left, need.sources, need.amount))
        return ways

    def _draw(self, free: Free, sources: Sequence[int], amount: int) -> Iterator[Free]:
        """Yield what stays free after each way to take `amount` devices from the sources."""
        self._step()
        if not amount:
            yield free
        elif sources:
            first, *rest = sources
            least = max(0, amount - sum(free[source] for source in rest))
            for from_first in range(int(least), int(min(amount, free[first])) + 1):
                left = (*free[:first], free[first] - from_first, *free[first + 1 :])
                yield from self._draw(left, rest, amount - from_first)
