"""List the ways in which the keys that reach a field could give it what is wanted, best first."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from chartgen.commands.values.fields import IMAGE
from chartgen.commands.values.probing import ReachingKey, with_addition
from chartgen.commands.values.renders import Assignment
from chartgen.commands.values.scope import Scope
from chartgen.commands.values.wants import WantedChange
from chartgen.helm.defaults import NAMESPACE, RELEASE
from chartgen.tree.paths import distinct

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


def options_for(want: WantedChange, scope: Scope, reaches: list[ReachingKey]) -> Iterator[Option]:
    own = [each for each in reaches if not each.is_shared]
    if want.field is IMAGE:
        yield from _image_options(want, scope, own)
        return
    for reach in sorted(own, key=lambda each: _rank(scope, each)):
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


def _rank(scope: Scope, reach: ReachingKey) -> tuple[bool, ...]:
    """The best key is the one for which the least must be repeated."""
    path, present = reach.key.path, scope.value_at(reach.key.path)
    is_in_a_list = any(isinstance(step, int) for step in path)
    has_entries = bool(present) and not isinstance(present, dict)
    return reach.displaces, has_entries, is_in_a_list, "extra" not in str(path[-1]).lower()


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
