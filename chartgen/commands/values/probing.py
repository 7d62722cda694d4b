"""Learn which values keys set which fields of the rendered objects.

The chart is rendered with a unique word, a marker, under each key. A key "reaches" the fields in
which its marker appears.
"""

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
_MAX_RENDERS = 24  # For one call of `probe`, however many of its keys break the chart.


class ReachingKey(NamedTuple):
    """A key that reaches a wanted field."""

    key: Key
    marker: str
    seen: Any  # The rendered field, with the markers in it.
    is_shared: bool  # The key also reaches a field that must not change.
    displaces: bool  # Setting the key dropped some of the field's old content.


def with_addition(scope: Scope, key: Key, addition: Any) -> Assignment:
    """Add to a key's value. Helm merges only maps, so a list or a text repeats its old content."""
    present, value = scope.value_at(key.path), key.format(addition)
    if present and isinstance(value, list):
        value = [*present, *value]
    elif present and key.shape == "text":
        value = f"{present.rstrip()}\n{value}"
    return Assignment(scope, key.path, value)


def probe(
    goal: Goal, scope: Scope, keys: Sequence[Key], render: Callable[[list[Assignment]], Output]
) -> dict[WantedChange, list[ReachingKey]]:
    """Find the keys that reach each wanted field.

    As many keys as possible share one render. If a render fails, its keys are tried in halves.
    """
    markers = {key: f"chartgenprobe{number}x" for number, key in enumerate(keys)}
    reaches: dict[WantedChange, list[ReachingKey]] = {want: [] for want in goal.wants}
    groups = list(_compatible_groups(keys))
    for _ in range(_MAX_RENDERS):
        if not groups:
            break
        group = groups.pop(0)
        try:
            output = render(
                [
                    with_addition(scope, member, member.field.with_marker(markers[member]))
                    for member in group
                ]
            )
        except ChartgenError:
            groups += _halves(group)
            continue
        for want, reaching_key in _reaches(goal, output, {markers[key]: key for key in group}):
            reaches[want].append(reaching_key)
    return reaches


def _compatible_groups(keys: Sequence[Key]) -> Iterator[list[Key]]:
    """Group the keys so that no path in a group equals or starts with another path in it."""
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
        # Another shape of the same path goes into the next group. A nested key is dropped.
        waiting = [key for key in rest if key.path in paths]


def _halves(group: list[Key]) -> list[list[Key]]:
    """Split a group in two, by field if possible: keys for one field tend to fail together."""
    fields = list(dict.fromkeys(key.field for key in group))
    if len(fields) <= 1:
        middle = len(group) // 2
        return [group[:middle], group[middle:]] if middle else []
    if ENV in fields:
        first_fields = [field for field in fields if field is not ENV]
    else:
        first_fields = fields[: len(fields) // 2]
    return [
        [key for key in group if key.field in first_fields],
        [key for key in group if key.field not in first_fields],
    ]


def _reaches(
    goal: Goal, output: Output, keys: dict[str, Key]
) -> Iterator[tuple[WantedChange, ReachingKey]]:
    """Pair each wanted field with each key whose marker it holds. `keys` is keyed by marker."""
    fields = {want: goal.read(want, output) for want in goal.wants}
    elsewhere = Counter(_MARKER.findall(str(list(output.objects.values()))))
    elsewhere.subtract(_MARKER.findall(str(list(fields.values()))))
    for want, seen in fields.items():
        for marker in dict.fromkeys(_MARKER.findall(str(seen))):
            key = keys.get(marker)
            if key and key.field is want.field and _has_the_right_shape(key, marker, seen):
                is_shared = elsewhere[marker] > 0
                displaces = _has_lost_entries(want.before, seen)
                yield want, ReachingKey(key, marker, seen, is_shared, displaces)


def _has_the_right_shape(key: Key, marker: str, seen: Any) -> bool:
    """Say whether a marker for `env` came out as a variable's name. Other fields always pass."""
    if key.field is not ENV:
        return True
    return isinstance(seen, list) and any(dig(variable, "name") == marker for variable in seen)


def _has_lost_entries(before: Any, seen: Any) -> bool:
    if isinstance(before, list):
        return not isinstance(seen, list) or any(item not in seen for item in before)
    if not isinstance(before, dict):
        return False
    present = dict(leaves(seen))
    return any(path not in present for path, leaf in leaves(before) if leaf)
