"""List the values that could give a pod's field its wanted content, best first.

To add a toleration, for example, one option sets `extraTolerations` to only the new entry, and
another sets `tolerations` to the whole list. `chartgen values` renders the options, and keeps the
first that works. It starts from the keys that are known to set the field, each a `ReachingKey`.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from chartgen.commands.values.fields import IMAGE, RESOURCES
from chartgen.commands.values.probing import ReachingKey, with_addition
from chartgen.commands.values.renders import Assignment
from chartgen.commands.values.scope import Scope
from chartgen.commands.values.wants import WantedChange
from chartgen.helm.defaults import NAMESPACE, RELEASE
from chartgen.tree.paths import dig, distinct

# The default release name and namespace, and what replaces each for a chart that runs `tpl`.
# The namespace comes first, since it starts with the release's name.
STAND_INS = {NAMESPACE: "{{ .Release.Namespace }}", RELEASE: "{{ .Release.Name }}"}
# By the name of a values key, a pattern for the part of an image reference that it sets.
_IMAGE_PARTS = {"registry": "[^/]*", "tag": "[^:/@]+", "imagetag": "[^:/@]+"}


class Option(NamedTuple):
    """One set of values that may make a wanted change."""

    change: WantedChange
    assignments: tuple[Assignment, ...]
    key_path: tuple[str | int, ...]
    # True if setting the key drops the field's old content, so the values repeat that content.
    repeats_old_content: bool = False
    new_content: Any = None  # Only the new content, in the shape that the key takes.


def assignments_of(options: Iterable[Option]) -> Iterator[Assignment]:
    for option in options:
        yield from option.assignments


def options_for(
    want: WantedChange, scope: Scope, reaches: list[ReachingKey], *, shared_too: bool
) -> Iterator[Option]:
    """List the options for one field. `shared_too` allows keys that also set other fields."""
    usable = [reaching_key for reaching_key in reaches if shared_too or not reaching_key.is_shared]
    if want.field is IMAGE:
        yield from _image_options(want, scope, usable)
        return
    if want.removes_something:
        yield from _changing_options(want, scope, usable)
    if want.after:
        for reaching_key in sorted(usable, key=lambda reaching_key: _rank(scope, reaching_key)):
            yield from _adding_options(want, scope, reaching_key)


def _adding_options(want: WantedChange, scope: Scope, reaching_key: ReachingKey) -> list[Option]:
    """List the options that set a key to only the new entries, or to the whole field."""
    key = reaching_key.key
    addition = with_addition(scope, key, want.addition)
    adding = Option(want, (addition,), key.path, new_content=key.format(want.addition))
    repeating = []
    for whole in distinct([_with_stand_ins(key.format(want.after)), key.format(want.after)]):
        if whole != addition.value:
            assignment = Assignment(scope, key.path, whole)
            repeating.append(adding._replace(assignments=(assignment,), repeats_old_content=True))
    return [*repeating, adding] if reaching_key.displaces else [adding, *repeating]


def _changing_options(
    want: WantedChange, scope: Scope, reaches: list[ReachingKey]
) -> Iterator[Option]:
    """List the options that apply the field's change, with its removals, to a key's value."""
    for reaching_key in reaches:
        key = reaching_key.key
        present = scope.value_at(key.path)
        if not present:
            continue
        empty = type(want.before)() if isinstance(want.before, dict | list) else None
        before, after = key.format(want.before), key.format(want.after or empty)
        value = _changed(present, before, after, to_leaves=want.field is RESOURCES)
        if key.shape == "text" and not want.after:
            value = ""
        added = key.format(want.addition) if want.addition else None
        yield Option(want, (Assignment(scope, key.path, value),), key.path, new_content=added)


def _changed(present: Any, before: Any, after: Any, *, to_leaves: bool) -> Any:
    """Return the key's new value, which turns the field from `before` into `after`.

    `present` is the key's value now. In a map, a null removes a key. With `to_leaves`, a map is
    removed by a null for each leaf, instead of one null for the whole map.
    """
    if isinstance(before, list) and isinstance(present, list):
        wanted = after or ()
        kept = [item for item in present if item in wanted or item not in before]
        added = [item for item in wanted if item not in before]
        return kept + added
    if not isinstance(before, dict) or (after is None and not to_leaves):
        return after
    changes = {}
    for key in {**before, **(after or {})}:
        old, new = before.get(key), dig(after, key)
        if old != new:
            changes[key] = _changed(dig(present, key), old, new, to_leaves=to_leaves)
    return changes


def _rank(scope: Scope, reaching_key: ReachingKey) -> tuple[bool, ...]:
    """Rank a values key. Keys that are not shared, and need the least repeated, sort first."""
    path, present = reaching_key.key.path, scope.value_at(reaching_key.key.path)
    is_in_a_list = any(isinstance(step, int) for step in path)
    has_entries = bool(present) and not isinstance(present, dict)
    return (
        reaching_key.is_shared,
        reaching_key.displaces,
        has_entries,
        is_in_a_list,
        "extra" not in str(path[-1]).lower(),
    )


def _image_options(
    want: WantedChange, scope: Scope, reaches: list[ReachingKey]
) -> Iterator[Option]:
    """Split the wanted image among keys such as `registry`, `repository` and `tag`.

    The image that was rendered from the markers, such as A/B:C, shows which key sets which part.
    """
    if not reaches or not isinstance(reaches[0].seen, str):
        return
    together = [reaching_key for reaching_key in reaches if reaching_key.seen == reaches[0].seen]
    pattern = re.escape(together[0].seen)
    for reaching_key in together:
        name = str(reaching_key.key.path[-1]).lower()
        group = f"(?P<{reaching_key.marker}>{_IMAGE_PARTS.get(name, '.+')})"
        if name == "registry":
            pattern = pattern.replace(f"{reaching_key.marker}/", f"(?:{group}/)?", 1)
        else:
            pattern = pattern.replace(reaching_key.marker, group, 1)
    match = re.fullmatch(pattern, want.after)
    if not match:
        return
    assignments = []
    for reaching_key in together:
        text = match[reaching_key.marker] or ""
        if scope.value_at(reaching_key.key.path) != text:
            assignments.append(Assignment(scope, reaching_key.key.path, text))
    if assignments:
        yield Option(want, tuple(assignments), assignments[0].path)


def _with_stand_ins(tree: Any) -> Any:
    """Replace the default release name and namespace in every string with template actions."""
    if isinstance(tree, dict):
        return {key: _with_stand_ins(value) for key, value in tree.items()}
    if isinstance(tree, list):
        return [_with_stand_ins(item) for item in tree]
    if isinstance(tree, str):
        for name, action in STAND_INS.items():
            tree = tree.replace(name, action)
    return tree
