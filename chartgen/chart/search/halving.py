"""Keep the entries of a list that work, and find them in few tries by halving the list.

For example, a caller wants to set fifty values in one render, but two of them make Helm fail.
"""

from collections import deque
from collections.abc import Callable
from math import inf
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def add_by_halving(
    start: _Result,
    items: list[_Item],
    try_adding: Callable[[_Result, list[_Item]], _Result | None],
    max_tries: float = inf,
    max_depth: float = inf,
) -> _Result:
    """Add all the items at once. If `try_adding` returns None for a group, try each half of it.

    A group that still fails after it was halved `max_depth` times is left out.
    """
    result, tries = start, 0
    groups = deque([(items, 0)] if items else [])
    while groups and tries < max_tries:
        group, depth = groups.popleft()
        extended = try_adding(result, group)
        tries += 1
        if extended is not None:
            result = extended
        elif len(group) > 1 and depth < max_depth:
            middle = len(group) // 2
            groups.extend([(group[:middle], depth + 1), (group[middle:], depth + 1)])
    return result
