"""Make up values: from the chart's comments and schema, and from how its templates use them."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from chartgen.chart.search.comments import commented_examples
from chartgen.chart.search.logic import Condition, Test, tests_in
from chartgen.chart.search.schema_rules import SchemaRules
from chartgen.chart.search.setups import value_at
from chartgen.chart.search.surroundings import Surroundings
from chartgen.chart.search.symbols import Value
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
_SCHEMA_SHAPES = {"integer": "number", "array": "list", "object": "map"}
_SAMPLE_KEY = "sample"
_MOST_ENTRIES = 6


class Sample(NamedTuple):
    value: Any
    is_guess: bool  # Nothing in the chart shows that users may give a value of this form.


@dataclass
class _Use:
    """What the templates do with one value."""

    inner: dict[str | int, None] = field(default_factory=dict)  # The steps that they read.
    is_needed: bool = False  # They use it untested, as soon as its parent is there.
    is_used_whole: bool = False  # They give it to a function, which may use all that is in it.
    is_looped_over: bool = False
    is_compared: bool = False
    shape: str = ""
    printed: Value | None = None
    around: Surroundings | None = None


class Samples:
    def __init__(self, package: Package, usual: Map) -> None:
        self.usual, self.schema = usual, SchemaRules(package.schema)
        self._examples = commented_examples(package.text("values.yaml"))
        self._uses: dict[KeyPath, _Use] = {}
        self.of = cache(self._of)

    def default(self, path: KeyPath) -> Any:
        return value_at(self.usual, path)

    def note_read(self, path: KeyPath) -> None:
        if path and path[-1] not in self._use(path[:-1]).inner:
            self._use(path[:-1]).inner[path[-1]] = None
            self.note_read(path[:-1])

    def note_needed(self, path: KeyPath, when: Condition) -> None:
        """Note a value as needed, and so each parent of it, up to one that `when` tests."""
        tested = {test.path for test in tests_in(when)}
        while path and path not in tested:
            self._use(path).is_needed = True
            path = path[:-1]

    def note_used_whole(self, path: KeyPath) -> None:
        self._use(path).is_used_whole = True

    def note_compared(self, path: KeyPath) -> None:
        self._use(path).is_compared = True

    def paths(self) -> list[KeyPath]:
        """List the values that the templates read, but for those inside lists."""
        read = ((*path, step) for path, use in list(self._uses.items()) for step in use.inner)
        return [path for path in read if all(isinstance(s, str) and s[:1] != "@" for s in path)]

    def is_read(self, path: KeyPath) -> bool:
        return bool(path) and path[-1] in self._use(path[:-1]).inner

    def is_used_whole(self, path: KeyPath) -> bool:
        use = self._use(path)
        return use.is_used_whole or use.is_looped_over or self.is_printed(path)

    def is_printed(self, path: KeyPath) -> bool:
        return self._use(path).printed is not None

    def is_printed_after_a_key(self, path: KeyPath) -> bool:
        around = self._use(path).around
        return bool(around and around.is_inline and around.key)

    def is_dumped(self, path: KeyPath) -> bool:
        """Say whether a template prints a value as YAML."""
        printed = self._use(path).printed
        return bool(printed and printed.is_yaml)

    def is_looped_over(self, path: KeyPath) -> bool:
        return self._use(path).is_looped_over

    def is_looked_into(self, path: KeyPath) -> bool:
        return bool(self._use(path).inner) and not self.is_looped_over(path)

    def is_compared(self, path: KeyPath) -> bool:
        return self._use(path).is_compared

    def is_shown(self, path: KeyPath, value: Any) -> bool:
        """Say whether a comment of values.yaml has this value as its example."""
        example = self._example(path)
        return example is not None and value in (example, self._completed(path, example))

    def is_known_by_name(self, path: KeyPath, value: Any) -> bool:
        """Say whether a value has the form that its name calls for, as labels are a flat map."""
        return any(
            value == each or (_is_map_of_texts(value) and _is_map_of_texts(each))
            for each in self._by_name(path)
        )

    def is_kubernetes_map(self, path: KeyPath) -> bool:
        """Say whether a value is named like one of Kubernetes' maps, such as a probe."""
        return any(isinstance(each, dict) for each in self._by_name(path))

    def is_left_blank(self, path: KeyPath) -> bool:
        """Say whether values.yaml has a key for the user to fill."""
        holder = self.default(path[:-1])
        is_listed = bool(path) and isinstance(holder, dict) and path[-1] in holder
        is_blank = self.default(path) in (None, "", [], {}) and not self.is_looked_into(path)
        return is_blank and (is_listed or self._example(path) is not None)

    def note_shape(self, value: Value, shape: str) -> None:
        if not value.is_converted:
            self._use(value.path).shape = self._use(value.path).shape or shape

    def note_printed(self, value: Value, around: Surroundings) -> None:
        use = self._use(value.path)
        if use.printed is None or (value.is_yaml and not use.printed.is_yaml):
            use.printed, use.around = value, around

    def steps_in(self, path: KeyPath, has_keys: bool) -> list[str | int]:
        """Give the steps to the items over which a loop goes, or would go if there were any."""
        default, example = self.default(path), self._example(path)
        known = next((e for e in (default, example) if e and isinstance(e, dict | list)), None)
        shapes = self._shapes_in_schema(path)
        if known is not None:
            is_map = isinstance(known, dict)
        elif ("map" in shapes) != ("list" in shapes):
            is_map = "map" in shapes
        else:
            is_map = has_keys if default is None else isinstance(default, dict)
        self._use(path).shape = "map" if is_map else "list"
        self._use(path).is_looped_over = True
        most = _MOST_ENTRIES if known is default else 1
        steps: list[str | int] = [*(known or [_SAMPLE_KEY])][:most] if is_map else [0]
        for step in steps:
            self.note_read((*path, step))
            self._use((*path, step)).is_needed = True
        return steps

    def of_kind(self, test: Test) -> Any:
        shape = {"slice": "list", "bool": "boolean", "float64": "number"}.get(
            test.operand, test.operand
        )
        return None if shape == "invalid" else self._made(test.path, shape)

    def _of(self, path: KeyPath) -> list[Sample]:
        """List values for a path that are not empty, the likeliest first."""
        default, example, shapes = self.default(path), self._example(path), self._shapes(path)
        found = [Sample(default, False)]
        if _SHAPES.get(type(example)) in shapes[: 1 if default is not None else None]:
            found.append(Sample(self._completed(path, example), not isinstance(default, str)))
        for keyword in ("examples", "enum", "const"):
            found += (
                Sample(self._completed(path, e), False) for e in self.schema.said(path, keyword)
            )
        for shape in shapes:
            is_plain = shape == _SHAPES.get(type(default)) and shape in ("boolean", "number")
            found.append(Sample(self._made(path, shape), not is_plain))
        for step in list(self._use(path).inner)[:1] if "map" in shapes else ():
            found += (Sample({step: each.value}, True) for each in self.of((*path, step))[:1])
        distinct: dict[str, Sample] = {}
        for each in found:
            distinct.setdefault(canonical(each.value), each)
        return [e for e in distinct.values() if e.value and self.schema.allows(path, e.value)]

    def other_scalars(self) -> Iterator[tuple[KeyPath, Any]]:
        """Give another value for each text or number in the defaults that a template prints."""
        for path, use in list(self._uses.items()):
            default = self.default(path)
            is_scalar = type(default) in (str, int) and all(isinstance(s, str) for s in path)
            if not (is_scalar and use.printed and use.around and use.around.is_inline):
                continue
            choices = (
                (default + 7, default + 1)  # The first is seldom the maintainer's next default.
                if isinstance(default, int)
                else (*self.schema.said(path, "enum"), self._made(path, "string"), _word(path))
            )
            allowed = (
                each for each in choices if each != default and self.schema.allows(path, each)
            )
            yield from ((path, each) for each in islice(filter(None, allowed), 1))

    def is_printed_empty(self, path: KeyPath) -> bool:
        """Say whether a template prints `[]` or `{}` for a value, which often breaks its YAML."""
        use = self._use(path)
        is_dumped = bool(use.is_needed and use.printed and use.printed.is_yaml)
        return is_dumped and self.default(path) in ([], {})

    def _shapes(self, path: KeyPath) -> list[str]:
        use, default = self._use(path), self.default(path)
        is_a_label = re.search(f"(?i)(labels|annotations)\\.{_SAMPLE_KEY}$", dotted(path))
        if is_a_label and not use.inner:
            return ["string"]
        shapes = [use.shape] if use.shape in ("map", "list") else []
        shapes += ["list" if isinstance(step, int) else "map" for step in list(use.inner)[:1]]
        around = use.around or Surroundings("", "")
        is_yaml = bool(use.printed and use.printed.is_yaml)
        if is_yaml and around.shape in ("map", "list"):
            shapes.append(around.shape)
        by_name = [_SHAPES[type(each)] for each in self._by_name(path)]
        if is_yaml and default in ({}, []):  # Many charts give a list of Kubernetes' as {}.
            shapes += [each for each in by_name[:1] if each in ("map", "list")]
        elif default == "" and use.shape != "string" and by_name[:1] == ["number"]:
            shapes.append("number")  # Many charts leave a port or a count empty in this way.
        shapes += [_SHAPES.get(type(default), ""), *self._shapes_in_schema(path)]
        if is_yaml:
            shapes += [*(each for each in by_name if each in ("map", "list")), "map", "list"]
        shapes.append(use.shape)
        if use.printed:
            shapes += [*(each for each in by_name if each not in ("map", "list")), "string"]
        shapes += [*by_name[:1], _SHAPES.get(type(self._example(path)), "")]
        return [each for each in dict.fromkeys(shapes) if each] or [
            "boolean",
            "string",
        ]

    def _made(self, path: KeyPath, shape: str) -> Any:
        use = self._use(path)
        known = next((e for e in self._by_name(path) if _SHAPES[type(e)] == shape), None)
        if shape == "map":
            return self._completed(path, {}) or known or {_word(path): "sample"}
        if shape == "list":
            item = self._use((*path, 0))
            is_whole = use.printed and use.printed.is_yaml
            if known and not item.inner and (is_whole or not item.printed or item.printed.is_yaml):
                return known
            wants_map = (is_whole or (item.printed and item.printed.is_yaml)) and not item.inner
            fallback = (
                [{"name": _word(path)}] if wants_map and self.schema.allows(path, [{}]) else None
            )
            is_used = item.inner or item.printed or item.shape or self.schema.at((*path, 0))
            return (
                fallback
                or [each.value for each in self.of((*path, 0))[:1] if is_used]
                or [_word(path)]
            )
        if (
            shape == "string"
            and use.around
            and not use.around.is_inline
            and use.printed
            and not use.printed.is_yaml
        ):
            block = next((e for e in self._by_name(path) if isinstance(e, dict | list)), None)
            as_list = [{"name": _word(path)}] if use.around.shape == "list" else None
            return dump(block or as_list or {_word(path): "sample"}).strip()
        return known or {"boolean": True, "number": 2}.get(shape, _word(path))

    def _completed(self, path: KeyPath, value: Any) -> Any:
        """Add what the templates or the schema need inside a value."""
        if isinstance(value, list):
            return [self._completed((*path, 0), each) for each in value]
        if not isinstance(value, dict):
            return value
        whole = {key: self._completed((*path, key), each) for key, each in value.items()}
        needed = [step for step in self._use(path).inner if self._use((*path, step)).is_needed]
        for step in (*needed, *(self.schema.said(path, "required") if len(path) < 12 else ())):
            if isinstance(step, str) and step not in whole and (found := self.of((*path, step))):
                whole[step] = found[0].value
        return whole

    def _example(self, path: KeyPath) -> Any:
        starts = (end for end in range(len(path), 0, -1) if path[:end] in self._examples)
        found = (value_at(self._examples[path[:end]], path[end:]) for end in starts)
        return next((each for each in found if each), None)

    def _by_name(self, path: KeyPath) -> Iterator[Any]:
        around = self._use(path).around
        names = [str(path[-1]).lower(), around.key.lower() if around else ""]
        for name in filter(None, names):
            for pattern, text in _table():
                if pattern.search(name):
                    yield json.loads(text.replace("NAME", _word(path)))

    def _shapes_in_schema(self, path: KeyPath) -> list[str]:
        types = [each for each in self.schema.said(path, "type") if isinstance(each, str)]
        return [_SCHEMA_SHAPES.get(each, each) for each in types if each != "null"]

    def _use(self, path: KeyPath) -> _Use:
        return self._uses.get(path) or self._uses.setdefault(path, _Use())


@cache
def _table() -> list[tuple[re.Pattern[str], str]]:
    file = Path(__file__).with_name("samples.yaml")
    rows = load_map(file.read_text("utf-8"), file.name)
    return [(re.compile(f"(?:{pattern})$"), canonical(value)) for pattern, value in rows.items()]


def _is_map_of_texts(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(each, str) for each in value.values())


def _word(path: KeyPath) -> str:
    """Make a word from a path that can be a name in Kubernetes."""
    steps = [re.sub("[^a-z0-9]", "", step.lower()) for step in path if isinstance(step, str)]
    return "-".join(["my", *filter(None, steps[-3:])])[:50].rstrip("-")
