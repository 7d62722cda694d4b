"""Learn which keys reach which fields, by rendering with a marker under each key."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from chartgen.commands.values.fields import ENV
from chartgen.commands.values.keys import Key
from chartgen.commands.values.renders import Assignment, Output
from chartgen.commands.values.scope import Scope
from chartgen.commands.values.wants import Goal, WantedChange
from chartgen.diagnostics import ChartgenError
from chartgen.tree.paths import dig, leaves

_MARKER = re.compile(r"chartgenprobe[0-9]+x")
_MOST_RUNS = 24  # For one round, however many of its keys break the chart.


class ReachingKey(NamedTuple):
    """A key that reaches a wanted field."""

    key: Key
    marker: str
    seen: Any  # The field, with the markers in it.
    is_shared: bool  # It reaches something that must not change, too.
    displaces: bool  # The field lost something that it had.


def with_addition(scope: Scope, key: Key, addition: Any) -> Assignment:
    """Set a key to what it has, and more. Helm merges maps itself, but lists and text replace."""
    present, value = scope.value_at(key.path), key.spelt(addition)
    if present and isinstance(value, list):
        value = [*present, *value]
    elif present and key.shape == "text":
        value = f"{present.rstrip()}\n{value}"
    return Assignment(scope, key.path, value)


def probe(
    goal: Goal, scope: Scope, keys: Sequence[Key], render: Callable[[list[Assignment]], Output]
) -> dict[WantedChange, list[ReachingKey]]:
    """Try all the keys in one render. If that breaks the chart, try them in smaller groups."""
    markers = {key: f"chartgenprobe{number}x" for number, key in enumerate(keys)}
    found: dict[WantedChange, list[ReachingKey]] = {want: [] for want in goal.wants}
    groups = list(_compatible_groups(keys))
    for _ in range(_MOST_RUNS):
        if not groups:
            break
        group = groups.pop(0)
        try:
            output = render([with_addition(scope, k, k.field.marked(markers[k])) for k in group])
        except ChartgenError:
            groups += _halves(group)
            continue
        for want, reach in _reaches(goal, output, {markers[key]: key for key in group}):
            found[want].append(reach)
    return found


def _compatible_groups(keys: Sequence[Key]) -> Iterator[list[Key]]:
    """Two keys cannot be tried together if one's path is, or leads through, the other's."""
    waiting = sorted(keys, key=lambda key: len(key.path))
    while waiting:
        paths, group, rest = set(), [], []
        for key in waiting:
            if any(key.path[:end] in paths for end in range(1, len(key.path) + 1)):
                rest.append(key)
            else:
                paths.add(key.path)
                group.append(key)
        yield group
        # Only another shape of a key deserves a run of its own, and no key inside another.
        waiting = [key for key in rest if key.path in paths]


def _halves(group: list[Key]) -> list[list[Key]]:
    """Split by field first, since keys of one name tend to break a chart alike."""
    fields = list(dict.fromkeys(key.field for key in group))
    if ENV in fields and len(fields) > 1:
        return [[k for k in group if k.field is not ENV], [k for k in group if k.field is ENV]]
    if len(fields) > 1:
        first = fields[: len(fields) // 2]
        return [[k for k in group if k.field in first], [k for k in group if k.field not in first]]
    middle = len(group) // 2
    return [group[:middle], group[middle:]] if middle else []


def _reaches(
    goal: Goal, output: Output, keys: dict[str, Key]
) -> Iterator[tuple[WantedChange, ReachingKey]]:
    fields = {want: goal.read(want, output) for want in goal.wants}
    elsewhere = Counter(_MARKER.findall(str(list(output.objects.values()))))
    elsewhere.subtract(_MARKER.findall(str(list(fields.values()))))
    for want, seen in fields.items():
        for marker in dict.fromkeys(_MARKER.findall(str(seen))):
            key = keys.get(marker)
            if key and key.field is want.field and _has_the_right_shape(key, marker, seen):
                yield (
                    want,
                    ReachingKey(key, marker, seen, elsewhere[marker] > 0, _lost(want.before, seen)),
                )


def _has_the_right_shape(key: Key, marker: str, seen: Any) -> bool:
    if key.field is not ENV:
        return True
    return isinstance(seen, list) and any(dig(each, "name") == marker for each in seen)


def _lost(before: Any, seen: Any) -> bool:
    if isinstance(before, list):
        return any(each not in seen for each in before) if isinstance(seen, list) else True
    now = dict(leaves(seen))
    return isinstance(before, dict) and any(
        path not in now for path, leaf in leaves(before) if leaf
    )
