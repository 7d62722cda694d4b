"""List the ways in which the keys that reach a field could give it what is wanted, best first."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from chartgen.commands.values.fields import IMAGE, RESOURCES
from chartgen.commands.values.probing import ReachingKey, with_addition
from chartgen.commands.values.renders import Assignment
from chartgen.commands.values.scope import Scope
from chartgen.commands.values.wants import WantedChange
from chartgen.helm.defaults import NAMESPACE, RELEASE
from chartgen.tree.paths import dig, distinct

# What an unnamed release is called in a render, and what a chart that runs `tpl` takes for it.
STAND_INS = {RELEASE: "{{ .Release.Name }}", NAMESPACE: "{{ .Release.Namespace }}"}
_IMAGE_PARTS = {"registry": "[^/]*", "tag": "[^:/@]+", "imagetag": "[^:/@]+"}


class Option(NamedTuple):
    """Values that may give one field what is wanted."""

    want: WantedChange
    assignments: tuple[Assignment, ...]
    key_path: tuple[str | int, ...]
    repeats: bool = False  # It has what the field had, since setting the key drops that.
    own_part: Any = None  # What it adds, as the key takes it.


def options_for(
    want: WantedChange, scope: Scope, reaches: list[ReachingKey], *, shared_too: bool
) -> Iterator[Option]:
    own = [each for each in reaches if shared_too or not each.is_shared]
    if want.field is IMAGE:
        yield from _image_options(want, scope, own)
        return
    if want.takes_away:
        yield from _changing_options(want, scope, own)
    for reach in sorted(own, key=lambda each: _rank(scope, each)) if want.after else ():
        key = reach.key
        adding = with_addition(scope, key, want.addition)
        option = Option(want, (adding,), key.path, own_part=key.spelt(want.addition))
        wholes = distinct([_with_stand_ins(key.spelt(want.after)), key.spelt(want.after)])
        repeating = [
            option._replace(assignments=(Assignment(scope, key.path, whole),), repeats=True)
            for whole in wholes
            if whole != adding.value
        ]
        yield from (*repeating, option) if reach.displaces else (option, *repeating)


def _changing_options(
    want: WantedChange, scope: Scope, reaches: list[ReachingKey]
) -> Iterator[Option]:
    """Change what a key has, as the field itself is to change."""
    for key in (each.key for each in reaches if scope.value_at(each.key.path)):
        empty = type(want.before)() if isinstance(want.before, dict | list) else None
        before, after = key.spelt(want.before), key.spelt(want.after or empty)
        present = scope.value_at(key.path)
        value = _changed(present, before, after, to_leaves=want.field is RESOURCES)
        value = "" if key.shape == "text" and not want.after else value
        yield Option(want, (Assignment(scope, key.path, value),), key.path, own_part=value)


def _changed(present: Any, before: Any, after: Any, *, to_leaves: bool) -> Any:
    """Give the values that turn `before` into `after`. In a map, a null takes a key away."""
    if isinstance(before, list) and isinstance(present, list):
        kept = [each for each in present if each in (after or ()) or each not in before]
        return [*kept, *(each for each in after or () if each not in before)]
    if not isinstance(before, dict) or (after is None and not to_leaves):
        return after
    keys = (key for key in {**before, **(after or {})} if before.get(key) != dig(after, key))
    return {
        key: _changed(dig(present, key), before.get(key), dig(after, key), to_leaves=to_leaves)
        for key in keys
    }


def _rank(scope: Scope, reach: ReachingKey) -> tuple[bool, ...]:
    """The best key is the one for which the least must be repeated."""
    path, present = reach.key.path, scope.value_at(reach.key.path)
    is_in_a_list = any(isinstance(step, int) for step in path)
    has_entries = bool(present) and not isinstance(present, dict)
    return (
        reach.is_shared,
        reach.displaces,
        has_entries,
        is_in_a_list,
        "extra" not in str(path[-1]).lower(),
    )


def _image_options(
    want: WantedChange, scope: Scope, reaches: list[ReachingKey]
) -> Iterator[Option]:
    """Read the wanted image by the pattern in which the markers came out, such as A/B:C."""
    if not reaches or not isinstance(reaches[0].seen, str):
        return
    together = [each for each in reaches if each.seen == reaches[0].seen]
    pattern = re.escape(together[0].seen)
    for each in together:
        name = str(each.key.path[-1]).lower()
        group = f"(?P<{each.marker}>{_IMAGE_PARTS.get(name, '.+')})"
        if name == "registry":
            pattern = pattern.replace(f"{each.marker}/", f"(?:{group}/)?", 1)
        else:
            pattern = pattern.replace(each.marker, group, 1)
    if found := re.fullmatch(pattern, want.after):
        parts = ((each.key.path, found.groupdict().get(each.marker) or "") for each in together)
        changed = tuple(
            Assignment(scope, p, text) for p, text in parts if scope.value_at(p) != text
        )
        if changed:
            yield Option(want, changed, changed[0].path)


def _with_stand_ins(tree: Any) -> Any:
    if isinstance(tree, dict):
        return {key: _with_stand_ins(value) for key, value in tree.items()}
    if isinstance(tree, list):
        return [_with_stand_ins(each) for each in tree]
    for name, action in STAND_INS.items() if isinstance(tree, str) else ():
        tree = tree.replace(name, action)
    return tree
