"""Find the line that a person would edit for a field of a built or rendered object."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.yaml import Document, load_documents
from chartgen.files.yaml.outline import lines_of
from chartgen.kube.manifests import name_of
from chartgen.tree.paths import KeyPath, Map, dig

_YAML_IN_TEXT = ("patch", "values", "values.yaml")


class _Field(NamedTuple):
    names: tuple[str, ...]  # Its path, with each entry of a list by its name.
    value: Any
    path: KeyPath


class Source:
    """One document, which may have more of them inside its texts."""

    def __init__(self, document: Document) -> None:
        self.document = document

    @cached_property
    def by_last_name(self) -> dict[str, list[_Field]]:
        found: dict[str, list[_Field]] = {}
        for field in _fields(self.document.data, (), ()):
            found.setdefault(field.names[-1], []).append(field)
        return found

    def place_of(self, path: KeyPath) -> Place:
        (line,) = lines_of(self.document.body, [path])
        return self.document.place._replace(line=(self.document.place.line or 1) + line)

    @cached_property
    def with_inner(self) -> list["Source"]:
        """This document, and then those that it has as text, such as an inline patch."""
        found = [self]
        for field in (f for key in _YAML_IN_TEXT for f in self.by_last_name.get(key, ())):
            if isinstance(field.value, str):
                place = self.place_of(field.path)
                try:  # The text starts on the line after its key.
                    padded = "\n" * ((place.line or 1) - ("\n" not in field.value)) + field.value
                    found += map(Source, load_documents(padded, place.file or ""))
                except ChartgenError:
                    continue
        return found


def locate(manifest: Map, path: KeyPath, sources: Sequence[Source]) -> Place | None:
    """Give the place of the field that is most like this one. `sources` go from the bases up."""
    for end in range(len(path), 0, -1):
        names, value = _named(manifest, path[:end])
        ranked = [
            (_likeness(names, value, field, manifest, source, number), source, field)
            for number, source in enumerate(sources)
            for field in source.by_last_name.get(names[-1], ())
        ]
        if ranked:
            _, source, field = max(ranked, key=lambda each: each[0])
            return source.place_of(field.path)
    return None


def _likeness(
    names: Sequence[str], value: Any, field: _Field, manifest: Map, source: Source, number: int
) -> tuple[int, ...]:
    """The last to set a value is the one to edit. A whole map is edited where it first stands."""
    data = source.document.data
    own_name = name_of(data) if isinstance(dig(data, "metadata"), dict) else ""
    is_another = dig(data, "kind") == manifest["kind"] and own_name not in name_of(manifest)
    pairs = zip(reversed(names), reversed(field.names), strict=False)
    shared = next(
        (n for n, (a, b) in enumerate(pairs) if a != b and not b.isdecimal() and b != "-"),
        len(field.names),
    )
    is_whole = isinstance(value, dict | list)
    is_equal = value == field.value or (not is_whole and str(value) == str(field.value))
    is_its_own = dig(data, "kind") == manifest["kind"]
    if is_whole and not is_equal:
        return not is_another, False, is_its_own, shared, -number
    return not is_another, is_equal, min(shared, 2), number, shared


def _named(tree: Any, path: KeyPath) -> tuple[list[str], Any]:
    names = []
    for step in path:
        tree = tree[step] if isinstance(step, int) else dig(tree, step)
        names.append(_name_of(step, tree))
    return names, tree


def _name_of(step: str | int, value: Any) -> str:
    return str(dig(value, "name") or dig(value, "key") or step) if isinstance(step, int) else step


def _fields(tree: Any, names: tuple[str, ...], path: KeyPath) -> Iterator[_Field]:
    if isinstance(dig(tree, "op"), str) and isinstance(dig(tree, "path"), str):  # Of a JSON patch.
        steps = tuple(each.replace("~1", "/") for each in tree["path"].split("/")[1:]) or ("",)
        last = _name_of(0, tree.get("value")) if steps[-1] == "-" or steps[-1].isdecimal() else ""
        steps = (*steps[:-1], last) if last else steps
        yield _Field(steps, tree.get("value"), path)
        yield from _fields(tree.get("value"), steps, (*path, "value"))
    elif isinstance(tree, dict | list):
        for step, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
            field = _Field((*names, _name_of(step, value)), value, (*path, step))
            yield field
            yield from _fields(value, field.names, field.path)
