"""Find and mask the fields that differ between two renders of the same chart and values.

Templates that call `randAlphaNum` or `now` make such fields, which would spoil any comparison.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from chartgen.helm.program import Sourced
from chartgen.helm.random_text import MASK, has_form, masked_form
from chartgen.kube.manifests import name_of
from chartgen.kube.names import generalise, glob_matches
from chartgen.tree.diff import Difference, Pair, diff, same_layout
from chartgen.tree.matching import name_of_item
from chartgen.tree.paths import KeyPath, Map, clone


class Volatile(NamedTuple):
    """A field that differs between two renders.

    In `path`, a list item is identified by its name if that name is stable. If the object's name is
    random too, `name` is a glob pattern, and `but` lists the stable names to exclude from the
    pattern.
    """

    source: str
    kind: str
    path: KeyPath
    name: str = "*"
    but: tuple[str, ...] = ()
    form: str = MASK  # The field's text, with only its random parts masked.

    def is_in(self, source: str, data: Map) -> bool:
        if (source, data.get("kind")) != (self.source, self.kind):
            return False
        return glob_matches(self.name, name_of(data)) and name_of(data) not in self.but


def find_volatile(first: Sequence[Sourced], second: Sequence[Sourced]) -> set[Volatile]:
    """Find the fields that differ between two renders."""
    pairs = list(zip(first, second, strict=False))
    stable = [one for one, other in pairs if name_of(one.data) == name_of(other.data)]
    fields = set()
    for one, other in pairs:
        for path, old, new in diff(one.data, other.data, _split_if_same_keys):
            name = generalise([name_of(one.data), name_of(other.data)])
            field = Volatile(one.source, str(one.data.get("kind")), path, name)
            if isinstance(old, str) and isinstance(new, str):
                field = field._replace(form=masked_form(old, new))
            if "*" in name:
                names = [name_of(data) for source, data in stable if field.is_in(source, data)]
                field = field._replace(but=tuple(names))
            fields.add(field)
    return fields


def mask_volatile(objects: Iterable[Sourced], fields: Collection[Volatile]) -> list[Sourced]:
    """Copy the objects with the random parts of these fields masked.

    If several of a field's forms match its text, the longest, which is the least masked, is used.
    """
    masked = []
    for source, data in objects:
        forms: dict[KeyPath, list[str]] = {}
        for field in fields:
            if field.path and field.is_in(source, data):
                forms.setdefault(field.path, []).append(field.form)
        copy = clone(data)
        for path, candidates in forms.items():
            _mask(copy, path, sorted(candidates, key=lambda form: (-len(form), form)))
        masked.append(Sourced(source, copy))
    return masked


def differing_paths(one: Map, other: Map) -> list[KeyPath]:
    return [difference.path for difference in diff(one, other, _split_if_same_keys)]


def _split_if_same_keys(difference: Difference) -> Iterable[Pair] | None:
    """Split a difference into its parts, unless it is between maps with different keys.

    Those keys may be random, so such a map differs as a whole.
    """
    path, old, new = difference
    has_other_keys = isinstance(old, dict) and isinstance(new, dict) and old.keys() != new.keys()
    return None if path and has_other_keys else same_layout(difference)


def _mask(tree: Any, path: KeyPath, forms: list[str]) -> None:
    """Replace the value at `path` with the first of the `forms` that matches the value."""
    step = path[0]
    keys: list[Any] = []
    if isinstance(tree, dict) and step in tree:
        keys = [step]
    elif isinstance(tree, list):
        keys = [index for index, item in enumerate(tree) if step in (index, name_of_item(item))]
    for key in keys:
        if len(path) == 1:
            for form in forms:
                if has_form(str(tree[key]), form):
                    tree[key] = form
                    break
        else:
            _mask(tree[key], path[1:], forms)
