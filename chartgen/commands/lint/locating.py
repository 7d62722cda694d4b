"""Find the line that a person would edit for a field of a built or rendered object.

The output of kustomize or Helm does not say where a field came from. So `lint` looks through the
manifests, patches and values for the field that is most like it in path and value.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.yaml import Document, load_documents
from chartgen.files.yaml.outline import lines_of
from chartgen.kube.manifests import name_of
from chartgen.tree.paths import KeyPath, Map, dig

_KEYS_WITH_YAML_TEXT = ("patch", "values", "values.yaml")


class _Field(NamedTuple):
    names: tuple[str, ...]  # Like `path`, but with names in place of list indexes.
    value: Any
    path: KeyPath


class Source:
    """One document of a source file, in which fields can be looked up by name."""

    def __init__(self, document: Document) -> None:
        self.document = document

    @cached_property
    def by_last_name(self) -> dict[str, list[_Field]]:
        """Every field of the document, grouped by its own key or, in a list, by its name."""
        fields: dict[str, list[_Field]] = {}
        for field in _fields(self.document.data, (), ()):
            fields.setdefault(field.names[-1], []).append(field)
        return fields

    def place_of(self, path: KeyPath) -> Place:
        (line,) = lines_of(self.document.body, [path])
        return self.document.place._replace(line=(self.document.place.line or 1) + line)

    @cached_property
    def with_embedded(self) -> list["Source"]:
        """This document, and then the YAML documents inside its strings, such as inline patches."""
        sources = [self]
        for key in _KEYS_WITH_YAML_TEXT:
            for field in self.by_last_name.get(key, ()):
                if isinstance(field.value, str):
                    sources += self._parse_embedded(field)
        return sources

    def _parse_embedded(self, field: _Field) -> list["Source"]:
        """Parse a string as YAML, padded so that its lines have their numbers in the file."""
        place = self.place_of(field.path)
        key_line = place.line or 1
        # A text of several lines starts on the line after its key.
        lines_above = key_line if "\n" in field.value else key_line - 1
        try:
            documents = load_documents("\n" * lines_above + field.value, place.file or "")
        except ChartgenError:
            return []
        return [Source(document) for document in documents]


def locate(manifest: Map, path: KeyPath, sources: Sequence[Source]) -> Place | None:
    """Find the source line that best matches the field at `path`, or else its nearest parent.

    `sources` are in the order of the build, with the bases first.
    """
    for end in range(len(path), 0, -1):
        names, value = _names_and_value(manifest, path[:end])
        ranked = []
        for build_order, source in enumerate(sources):
            for field in source.by_last_name.get(names[-1], ()):
                rank = _likeness(names, value, field, manifest, source, build_order)
                ranked.append((rank, source, field))
        if ranked:
            _, source, field = max(ranked, key=lambda entry: entry[0])
            return source.place_of(field.path)
    return None


def _likeness(
    names: Sequence[str], value: Any, field: _Field, manifest: Map, source: Source, build_order: int
) -> tuple[int, ...]:
    """Rank a source's field as the place to edit. The highest rank wins.

    The last source to set a value is the one to edit. For a map or a list that this source holds
    only in part, the first source is preferred.
    """
    data = source.document.data
    source_name = name_of(data) if isinstance(dig(data, "metadata"), dict) else ""
    is_same_kind = dig(data, "kind") == manifest["kind"]
    is_other_object = is_same_kind and source_name not in name_of(manifest)
    shared_steps = _shared_last_steps(names, field.names)
    is_collection = isinstance(value, dict | list)
    is_equal = value == field.value or (not is_collection and str(value) == str(field.value))
    if is_collection and not is_equal:
        return not is_other_object, False, is_same_kind, shared_steps, -build_order
    return not is_other_object, is_equal, min(shared_steps, 2), build_order, shared_steps


def _shared_last_steps(names: Sequence[str], source_names: Sequence[str]) -> int:
    """Count the last steps on which two paths agree. An index in the source matches any step."""
    pairs = zip(reversed(names), reversed(source_names), strict=False)
    for count, (name, source_name) in enumerate(pairs):
        if name != source_name and not _is_index(source_name):
            return count
    return len(source_names)


def _is_index(step: str) -> bool:
    return step.isdecimal() or step == "-"  # In a JSON patch, "-" is the end of a list.


def _names_and_value(tree: Any, path: KeyPath) -> tuple[list[str], Any]:
    names = []
    for step in path:
        tree = tree[step] if isinstance(step, int) else dig(tree, step)
        names.append(_name_of(step, tree))
    return names, tree


def _name_of(step: str | int, value: Any) -> str:
    """Name a step of a path. An entry of a list goes by its `name` or `key`, if it has one."""
    if isinstance(step, int):
        return str(dig(value, "name") or dig(value, "key") or step)
    return step


def _fields(tree: Any, names: tuple[str, ...], path: KeyPath) -> Iterator[_Field]:
    """List every field in a tree. An operation of a JSON patch counts as the field that it sets."""
    if isinstance(dig(tree, "op"), str) and isinstance(dig(tree, "path"), str):
        value = tree.get("value")
        steps = [step.replace("~1", "/") for step in tree["path"].split("/")[1:]] or [""]
        if _is_index(steps[-1]):
            steps[-1] = _name_of(0, value)
        yield _Field(tuple(steps), value, path)
        yield from _fields(value, tuple(steps), (*path, "value"))
    elif isinstance(tree, dict | list):
        children = tree.items() if isinstance(tree, dict) else enumerate(tree)
        for step, value in children:
            field = _Field((*names, _name_of(step, value)), value, (*path, step))
            yield field
            yield from _fields(value, field.names, field.path)
