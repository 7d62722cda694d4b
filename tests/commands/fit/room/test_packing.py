"""The arithmetic of placing pods on nodes with few devices."""

from math import inf

import pytest

from chartgen.commands.fit.room import packing
from chartgen.commands.fit.room.packing import Need, Nodes, can_be_shut_out, left_over, room, take


def need(amount, *sources):
    return Need("", sources or (0,), amount)


def nodes(number, devices, *sizes):
    """Nodes with one source. A size of 0 means that the group cannot run there."""
    return Nodes(number, (devices,), {n: [need(size)] for n, size in enumerate(sizes) if size})


def test_a_need_moves_to_another_source_to_make_room():
    assert take((2, 3), [need(2, 0, 1), need(2, 0)]) == (0, 1)
    assert take((2, 1), [need(2, 0, 1), need(2, 0)]) is None
    assert take((1, 5), [need(2, 0, 1), need(2, 0)]) is None


@pytest.mark.parametrize(
    ("devices", "most", "pods"), [(9, 99, 3), (8, 99, 2), (9, 1, 1), (2, 9, 0)]
)
def test_room_for_pods_with_two_needs(devices, most, pods):
    assert room((devices,), [need(1), need(2)], most) == pods


@pytest.mark.parametrize(
    ("fleet", "counts", "expected"),
    [
        ([nodes(1, 2, 1, 2)], (2, 1), (2, 0)),
        ([nodes(1, 2, 1, 2), nodes(1, 0, 0, 2)], (2, 1), (0, 1)),
        ([nodes(1, 1, 1, 1), nodes(1, 1, 1, 0)], (2, 1), (1, 0)),
        ([nodes(inf, 0, 1), nodes(1, 2, 1)], (3,), (1,)),
        ([nodes(2, 7, 3, 2)], (2, 4), (0, 0)),
        ([nodes(2, 3, 2, 1)], (3, 0), (1, 0)),
        ([nodes(2, 3, 2, 3)], (3, 3), (3, 1)),
        ([nodes(2, 7, 3, 2)._replace(free=(7, 0))], (2, 4), (0, 0)),
        ([nodes(2, 7, 3, 2), nodes(1, 0, 9, 9)], (2, 4), (0, 0)),
        ([nodes(1, 1, 1, 1), nodes(1, 1, 1, 0), nodes(1, 1, 0, 1)], (1, 3), (0, 1)),
        ([nodes(2, 1, 3), nodes(2, 2, 1, 2)], (3, 2), (0, 2)),
        ([nodes(2, 3, 1, 2)], (2, 3), (0, 1)),
        ([Nodes(1, (2,), {0: [Need("", (), 1)]})], (1,), (1,)),
    ],
)
def test_the_pods_that_are_left_over(fleet, counts, expected):
    assert left_over(fleet, counts) == expected


@pytest.mark.parametrize(
    ("fleet", "counts", "expected"),
    [
        ([nodes(inf, 1, 1, 1)], (9, 9), False),
        ([nodes(1, inf, 1, 1)], (9, 9), False),
        ([nodes(2, 2, 2, 1)], (1, 0), False),
        ([nodes(1, 3, 2)], (2,), True),
        ([nodes(1, 3, 3, 3), nodes(1, 3, 1, 3)], (2, 1), True),
        ([nodes(1, 4, 1, 2), nodes(1, 3, 3, 3)], (2, 3), True),
        ([Nodes(1, (5,), {0: [need(1), need(2)]})], (2,), True),
        ([Nodes(2, (4, 3), {0: [need(2), need(1, 0, 1)]})], (3,), True),
        ([Nodes(1, (1, 1), {0: [need(1)], 1: [need(1), need(1, 1)]})], (1, 1), True),
        ([nodes(2, 2, 2, 1)], (1, 2), True),
    ],
)
def test_whether_the_first_group_can_be_shut_out(fleet, counts, expected):
    assert can_be_shut_out(fleet, counts, 0) is expected


def test_a_search_that_takes_too_long_gives_the_cautious_answer(monkeypatch):
    tight, safe = [nodes(2, 7, 3, 2)], [nodes(1, 4, 2, 3), nodes(1, 2, 2, 3)]
    assert (left_over(tight, (2, 4)), can_be_shut_out(safe, (1, 2), 0)) == ((0, 0), False)
    monkeypatch.setattr(packing, "_MOST_STEPS", 1)
    assert (left_over(tight, (2, 4)), can_be_shut_out(safe, (1, 2), 0)) == ((0, 1), True)


@pytest.mark.parametrize(
    ("fleet", "counts"),
    [
        ([nodes(1000, 8, 1, 1)], (4000, 4000)),
        ([nodes(1000, 8, 4, 2)], (1, 2999)),
        ([nodes(100_000, 8, 3, 1)], (199_990, 10)),
        ([nodes(100_000, 8, 4, 1)], (1, 499_999)),
    ],
)
def test_counting_settles_fleets_that_are_too_large_to_search(fleet, counts):
    assert can_be_shut_out(fleet, counts, 0) is False
