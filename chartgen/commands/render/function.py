"""Let `render` run as a KRM function of kustomize or kpt.

Such a function reads a ResourceList, with the objects under `items` and its settings under
`functionConfig`. It prints the list back with the changed objects, and with messages in `results`.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from chartgen.diagnostics import ChartgenError, Diagnostic, Place
from chartgen.files.yaml import Document, dump
from chartgen.files.yaml.editing import edit_document
from chartgen.files.yaml.outline import outline
from chartgen.gpu.results import Results
from chartgen.kube.field_types import shape_problems
from chartgen.settings.settings import split_key
from chartgen.settings.validate import Layer
from chartgen.tree.paths import Map, clone, dig, nest

SETTINGS_KEY = "spec"
_CONFIG = Place("functionConfig")
_RESOURCE_LIST: Map = {"items": [{}], "results": [{}]}
_SWITCHES = ("replace", "remove")
_SEVERITIES = {"error": "error", "warning": "warning", "note": "info"}
_INTERNAL_PREFIX = "internal.config.kubernetes.io/"
_PATH_ANNOTATION = f"{_INTERNAL_PREFIX}path"
# By these and the internal annotations, kustomize and kpt recognise a returned item.
_TRACKING_KEYS = ("config.kubernetes.io/index", "config.k8s.io/id", "kustomize.config.k8s.io/id")


class FunctionCall:
    """One ResourceList, and the answer to it."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._input = next(document for document in documents if document.data is not None)
        for problem in shape_problems(self._input.data, _RESOURCE_LIST, "the ResourceList's "):
            place = self._input.place_of(problem.part, problem.path)
            raise ChartgenError("invalid-manifest", place, problem=problem, remedy="Correct it.")
        self._items: list[Map] = self._input.data.get("items") or []
        self._lines = self._item_lines()

    def documents(self) -> list[Document]:
        """Return a document for each item. A local-config item gets an empty document."""
        documents = []
        for item, line in zip(self._items, self._lines, strict=True):
            data = None if _is_local_config(item) else clone(item)
            repeats = tuple(
                repeat for repeat in self._input.duplicates if self._item_at(repeat.place) is item
            )
            documents.append(Document(data, "", self._input.place._replace(line=line), repeats))
        return documents

    def settings(self, key: str) -> Layer:
        """Return the functionConfig's GPU settings, as values under `key`."""
        settings = {name: value for name, value in self._spec().items() if name not in _SWITCHES}
        return Layer(nest(split_key(key), settings), _CONFIG)

    def switch(self, name: str) -> bool:
        """Say whether the functionConfig turns on `name`, which is "replace" or "remove"."""
        value = self._spec().get(name, False)
        if not isinstance(value, bool):
            raise _invalid_config(f"spec.{name} must be true or false")
        return value

    def answer(self, results: Results | None, diagnostics: Iterable[Diagnostic]) -> str:
        """Return the output ResourceList. If `results` is None, the items are unchanged."""
        items = self._new_items(results) if results else self._items
        data = {**self._input.data, "items": items}
        entries = [self._result_entry(diagnostic) for diagnostic in diagnostics]
        if entries:
            data["results"] = [*(data.get("results") or ()), *entries]
        try:
            return edit_document(self._input.text, data, self._input.place)
        except ChartgenError:  # Fall back on a fresh dump, which loses only comments and anchors.
            return dump(data)

    def for_people(self, diagnostic: Diagnostic) -> Diagnostic:
        """Point a diagnostic at its item's own file, if known, instead of a line of the list."""
        item = self._item_at(diagnostic.place)
        if item is None:
            return diagnostic
        file = _annotations(item).get(_PATH_ANNOTATION)
        return diagnostic._replace(place=Place(file, None, diagnostic.place.key))

    def _spec(self) -> Map:
        config = self._input.data.get("functionConfig") or {}
        spec = dig(config, SETTINGS_KEY) or {}
        if not isinstance(config, dict) or not isinstance(spec, dict):
            raise _invalid_config("the config and its spec must be maps")
        for name, value in config.items():
            if value and name not in ("apiVersion", "kind", "metadata", SETTINGS_KEY):
                raise _invalid_config(f"the function's config has an unknown key '{name}'")
        return spec

    def _new_items(self, results: Results) -> list[Map]:
        items = list(results.classes)
        for item, result in zip(self._items, results.documents, strict=True):
            manifest = result.data if result.is_changed else item
            items += map(_without_tracking, result.before)
            if manifest:
                items.append(manifest)
            items += map(_without_tracking, result.after)
        return items

    def _result_entry(self, diagnostic: Diagnostic) -> Map:
        """Turn a diagnostic into an entry of the ResourceList's `results`."""
        result: Map = {
            "message": f"{diagnostic.message} {diagnostic.remedy}".rstrip(),
            "severity": _SEVERITIES[diagnostic.severity],
            "tags": {"code": diagnostic.code},
        }
        item = self._item_at(diagnostic.place)
        if diagnostic.place.file == _CONFIG.file:
            item = self._input.data.get("functionConfig")
        if isinstance(item, dict):
            names = {key: dig(item, "metadata", key) for key in ("name", "namespace")}
            reference = {key: item.get(key) for key in ("apiVersion", "kind")} | names
            result["resourceRef"] = {key: value for key, value in reference.items() if value}
            if path := dig(item, "metadata", "annotations", _PATH_ANNOTATION):
                result["file"] = {"path": path}
        if diagnostic.place.key:
            result["field"] = {"path": diagnostic.place.key}
        return result

    def _item_lines(self) -> list[int]:
        """List each item's first line, so that a diagnostic's line identifies an item."""
        first = self._input.place.line or 1
        items = outline(self._input.body).children.get("items")
        if not items or not items.children:
            return [first] * len(self._items)
        return [first + items.children[index].start.line for index in range(len(self._items))]

    def _item_at(self, place: Place) -> Map | None:
        """Return the item at a place's line, or None if the line does not identify one item."""
        if place.file != self._input.place.file or not place.line:
            return None
        index = bisect_right(self._lines, place.line) - 1
        shares_line = index > 0 and self._lines[index - 1] == self._lines[index]
        return None if index < 0 or shares_line else self._items[index]


def _invalid_config(problem: str) -> ChartgenError:
    return ChartgenError("invalid-function-config", _CONFIG, problem=problem)


def _annotations(manifest: Map) -> Map:
    return dig(manifest, "metadata", "annotations") or {}


def _is_local_config(item: Map) -> bool:
    return _annotations(item).get("config.kubernetes.io/local-config") not in (None, "false")


def _without_tracking(new: Map) -> Map:
    """Remove a new object's copied tracking annotations, so it is not taken for the original."""
    annotations = _annotations(new)
    for name in list(annotations):
        is_internal = name.startswith(_INTERNAL_PREFIX) and name != _PATH_ANNOTATION
        if is_internal or name in _TRACKING_KEYS:
            del annotations[name]
    return new
