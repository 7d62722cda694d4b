"""Make up realistic values for a chart, so that the branches which need them can be rendered.

For example, `{{ with .Values.tolerations }}` needs a list that holds a toleration. Such a made-up
value is called a sample. It comes from the chart's comments or schema, from the name of its key,
or from how the templates use it.
"""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from chartgen.chart.search.logic import Test
from chartgen.chart.search.uses import SAMPLE_KEY, Uses, first_collection
from chartgen.files.yaml import dump, load_map
from chartgen.helm.package import Package
from chartgen.tree.paths import KeyPath, Map, canonical, dotted

_SHAPES = {
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    list: "list",
    dict: "map",
}
_GO_KIND_SHAPES = {"slice": "list", "bool": "boolean", "float64": "number"}
_COLLECTIONS = ("map", "list")
SAMPLE_PREFIX = "my-"  # Each made-up name starts with this.
_DEEPEST_REQUIRED = 12  # A schema that refers to itself may require keys without end.


class Sample(NamedTuple):
    value: Any
    is_guess: bool  # Nothing in the chart shows that users may give a value like this one.


class Samples(Uses):
    """Makes sample values that match the uses which it has recorded."""

    def __init__(self, package: Package, usual: Map) -> None:
        super().__init__(package, usual)
        self.of = cache(self._of)

    def is_commented_example(self, path: KeyPath, value: Any) -> bool:
        """Say whether a comment of values.yaml has this value as its example."""
        example = self._example(path)
        return example is not None and value in (example, self._completed(path, example))

    def fits_its_name(self, path: KeyPath, value: Any) -> bool:
        """Say whether a value is what its key's name calls for, such as a flat map for `labels`."""
        return any(
            value == each or (_is_map_of_texts(value) and _is_map_of_texts(each))
            for each in self._samples_by_name(path)
        )

    def is_kubernetes_map(self, path: KeyPath) -> bool:
        """Say whether a value is named like one of Kubernetes' maps, such as a probe."""
        return any(isinstance(each, dict) for each in self._samples_by_name(path))

    def is_named_like_a_collection(self, path: KeyPath) -> bool:
        """Say whether a value's own name calls for a map or a list, as `annotations` does."""
        return first_collection(_samples_for(str(path[-1]), path)) is not None

    def of_kind(self, test: Test) -> Any:
        """Make a value that passes a `kindIs` test."""
        shape = _GO_KIND_SHAPES.get(test.operand, test.operand)
        return None if shape == "invalid" else self._make(test.path, shape)

    def _of(self, path: KeyPath) -> list[Sample]:
        """List non-empty samples for a path, the likeliest first. `of` is the cached version."""
        default, example, shapes = self.default(path), self._example(path), self._shapes(path)
        candidates = [Sample(default, is_guess=False)]
        example_shapes = shapes if default is None else shapes[:1]
        if _SHAPES.get(type(example)) in example_shapes:
            is_guess = not isinstance(default, str)
            candidates.append(Sample(self._completed(path, example), is_guess))
        for keyword in ("examples", "enum", "const"):
            for value in self.schema.keyword_values(path, keyword):
                candidates.append(Sample(self._completed(path, value), is_guess=False))
        for shape in shapes:
            is_certain = shape == _SHAPES.get(type(default)) and shape in ("boolean", "number")
            candidates.append(Sample(self._make(path, shape), is_guess=not is_certain))
        inner = list(self._use(path).inner)
        if inner and "map" in shapes and isinstance(inner[0], str):
            for sample in self.of((*path, inner[0]))[:1]:
                candidates.append(Sample({inner[0]: sample.value}, is_guess=True))
        distinct: dict[str, Sample] = {}
        for sample in candidates:
            distinct.setdefault(canonical(sample.value), sample)
        filled = [sample for sample in distinct.values() if sample.value]
        return [sample for sample in filled if self.schema.allows(path, sample.value)]

    def other_scalars(self) -> Iterator[tuple[KeyPath, Any]]:
        """Yield another value for each default string or number that a template prints."""
        for path, use in list(self._uses.items()):
            default = self.default(path)
            is_scalar = type(default) in (str, int) and all(isinstance(key, str) for key in path)
            if not (is_scalar and use.around and use.around.is_inline):
                continue
            candidates: list[Any]
            if isinstance(default, int):
                # Prefer + 7, since + 1 is more likely to become the default later.
                candidates = [default + 7, default + 1]
            else:
                candidates = self.schema.keyword_values(path, "enum")
                candidates += [self._make(path, "string"), _name_from(path)]
            for candidate in candidates:
                if candidate and candidate != default and self.schema.allows(path, candidate):
                    yield path, candidate
                    break

    def _shapes(self, path: KeyPath) -> list[str]:
        """List the shapes that a value may have, such as "map" or "number", the likeliest first."""
        use, default = self._use(path), self.default(path)
        is_a_label = re.search(f"(?i)(labels|annotations)\\.{SAMPLE_KEY}$", dotted(path))
        if is_a_label and not use.inner:
            return ["string"]
        by_name = [_SHAPES[type(sample)] for sample in self._samples_by_name(path)]
        first_by_name = by_name[0] if by_name else ""

        # First come the shapes that overrule the default's.
        shapes = []
        if use.shape in _COLLECTIONS:
            shapes.append(use.shape)
        if use.inner:
            first_step = next(iter(use.inner))
            shapes.append("list" if isinstance(first_step, int) else "map")
        if use.is_printed_as_yaml and use.around and use.around.shape in _COLLECTIONS:
            shapes.append(use.around.shape)
        if use.is_printed_as_yaml and default in ({}, []) and first_by_name in _COLLECTIONS:
            shapes.append(first_by_name)  # Many charts write {} as the default of a list.
        if default == "" and use.shape != "string" and first_by_name == "number":
            shapes.append("number")  # Many charts write "" as the default of a port or a count.

        shapes.append(_SHAPES.get(type(default), ""))
        shapes += self._shapes_in_schema(path)
        if use.is_printed_as_yaml:
            shapes += [shape for shape in by_name if shape in _COLLECTIONS]
            shapes += _COLLECTIONS
        shapes.append(use.shape)
        if use.printed:
            shapes += [shape for shape in by_name if shape not in _COLLECTIONS]
            shapes.append("string")
        shapes += [first_by_name, _SHAPES.get(type(self._example(path)), "")]
        return [shape for shape in dict.fromkeys(shapes) if shape] or ["boolean", "string"]

    def _make(self, path: KeyPath, shape: str) -> Any:
        """Make a value for a path. `shape` is "map", "list", "string", "number" or "boolean"."""
        use, name = self._use(path), _name_from(path)
        fitting = (each for each in self._samples_by_name(path) if _SHAPES[type(each)] == shape)
        by_name = next(fitting, None)
        if shape == "map":
            return self._completed(path, {}) or by_name or {name: "sample"}
        if shape == "list":
            return self._make_list(path, by_name)
        is_block_of_text = use.around and not use.around.is_inline and not use.is_printed_as_yaml
        if shape == "string" and is_block_of_text:
            return self._make_yaml_text(path)
        return by_name or {"boolean": True, "number": 2}.get(shape, name)

    def _make_list(self, path: KeyPath, by_name: Any) -> Any:
        """Make a list of one item. `by_name` is the list in samples.yaml for this key, or None."""
        item_path = (*path, 0)
        item = self._use(item_path)
        is_yaml = self.is_printed_as_yaml(path) or item.is_printed_as_yaml
        if not item.inner:
            if by_name and (is_yaml or not item.printed):
                return by_name
            if is_yaml and self.schema.allows(path, [{}]):
                return [{"name": _name_from(path)}]
        samples = self.of(item_path)
        is_item_used = item.inner or item.printed or item.shape or self.schema.at(item_path)
        if samples and is_item_used:
            return [samples[0].value]
        return [_name_from(path)]

    def _make_yaml_text(self, path: KeyPath) -> str:
        """Make a string of YAML, for a value that a template prints on lines of its own."""
        around = self._use(path).around
        data = first_collection(self._samples_by_name(path))
        if not data and around and around.shape == "list":
            data = [{"name": _name_from(path)}]
        return dump(data or {_name_from(path): "sample"}).strip()

    def _completed(self, path: KeyPath, value: Any) -> Any:
        """Fill in the missing or null keys that the templates or the schema need in a value."""
        if isinstance(value, list):
            return [self._completed((*path, 0), item) for item in value]
        if not isinstance(value, dict):
            return value
        completed = {key: self._completed((*path, key), inner) for key, inner in value.items()}
        needed = [step for step in self._use(path).inner if self._use((*path, step)).is_needed]
        if len(path) < _DEEPEST_REQUIRED:
            needed += self.schema.keyword_values(path, "required")
        for step in needed:
            if isinstance(step, str) and completed.get(step) is None:
                samples = self.of((*path, step))
                if samples:
                    completed[step] = samples[0].value
        return completed

    def _samples_by_name(self, path: KeyPath) -> Iterator[Any]:
        """Yield what samples.yaml has for a value's name, and for the key it is printed under."""
        around = self._use(path).around
        yield from _samples_for(str(path[-1]), path)
        if around and around.key:
            yield from _samples_for(around.key, path)


def _samples_for(name: str, path: KeyPath) -> Iterator[Any]:
    """Yield what samples.yaml has for a name, filled in for the value at `path`."""
    for pattern, text in _name_table():
        if pattern.search(name.lower()):
            yield json.loads(text.replace("NAME", _name_from(path)))


@cache
def _name_table() -> list[tuple[re.Pattern[str], str]]:
    file = Path(__file__).with_name("samples.yaml")
    rows = load_map(file.read_text("utf-8"), file.name)
    return [(re.compile(f"(?:{pattern})$"), canonical(value)) for pattern, value in rows.items()]


def _is_map_of_texts(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(each, str) for each in value.values())


def _name_from(path: KeyPath) -> str:
    """Make a valid Kubernetes name from a value's path, such as my-ingress-host."""
    steps = [re.sub("[^a-z0-9]", "", step.lower()) for step in path if isinstance(step, str)]
    return (SAMPLE_PREFIX + "-".join(filter(None, steps[-3:])))[:50].rstrip("-")
