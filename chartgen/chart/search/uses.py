"""Record how a chart's templates use each of its values, so that fitting values can be made up.

For example, `{{ range .Values.hosts }}{{ .name }}{{ end }}` suggests that `hosts` is a list of maps
with a `name`. `reading.py` walks the templates, and calls the `note_...` methods.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from chartgen.chart.search.comments import commented_examples
from chartgen.chart.search.input_tree import value_at
from chartgen.chart.search.logic import Condition, tests_in
from chartgen.chart.search.schema_rules import SchemaRules
from chartgen.chart.search.surroundings import Surroundings
from chartgen.chart.search.symbols import Value
from chartgen.helm.package import Package
from chartgen.tree.paths import KeyPath, Map

_SCHEMA_SHAPES = {"integer": "number", "array": "list", "object": "map"}
SAMPLE_KEY = "sample"  # The key that an empty map is taken to have.
_MOST_ENTRIES = 6


@dataclass
class _Use:
    """What the templates do with one value."""

    inner: dict[str | int, None] = field(default_factory=dict)  # Keys and indexes that are read.
    is_needed: bool = False  # Used without an `if` for it, whenever its parent exists.
    is_used_whole: bool = False  # Passed to a function, which may use everything in the value.
    is_looped_over: bool = False
    is_compared: bool = False  # Compared with a constant, as by `eq`.
    shape: str = ""  # "map", "list", "string" or "number", if a use shows which.
    printed: Value | None = None  # The symbol that a template prints, if one does.
    around: Surroundings | None = None  # The YAML around the action that prints it.

    @property
    def is_printed_as_yaml(self) -> bool:
        return bool(self.printed and self.printed.is_yaml)


class Uses:
    """What a chart says of its values, and what its templates do with them.

    `usual` has the default values.
    """

    def __init__(self, package: Package, usual: Map) -> None:
        self.usual, self.schema = usual, SchemaRules(package.schema)
        self._examples = commented_examples(package.text("values.yaml"))
        self._uses: dict[KeyPath, _Use] = {}

    def default(self, path: KeyPath) -> Any:
        return value_at(self.usual, path)

    def note_read(self, path: KeyPath) -> None:
        if path and path[-1] not in self._use(path[:-1]).inner:
            self._use(path[:-1]).inner[path[-1]] = None
            self.note_read(path[:-1])

    def note_needed(self, path: KeyPath, when: Condition) -> None:
        """Note that a value must exist. So must its parents, up to the first that `when` tests."""
        tested = {test.path for test in tests_in(when)}
        while path and path not in tested:
            self._use(path).is_needed = True
            path = path[:-1]

    def note_used_whole(self, path: KeyPath) -> None:
        self._use(path).is_used_whole = True

    def note_compared(self, path: KeyPath) -> None:
        self._use(path).is_compared = True

    def note_shape(self, value: Value, shape: str) -> None:
        if not value.is_converted:
            self._use(value.path).shape = self._use(value.path).shape or shape

    def note_printed(self, value: Value, around: Surroundings) -> None:
        use = self._use(value.path)
        if use.printed is None or (value.is_yaml and not use.printed.is_yaml):
            use.printed, use.around = value, around

    def note_loop(self, path: KeyPath, has_keys: bool) -> list[str | int]:
        """Note a `range` over a value, and return the keys or the index of the items to follow.

        An empty value is taken to have one item.
        """
        default = self.default(path)
        known = first_collection(filter(None, (default, self._example(path))))
        shapes = self._shapes_in_schema(path)
        if known is not None:
            is_map = isinstance(known, dict)
        elif ("map" in shapes) != ("list" in shapes):
            is_map = "map" in shapes
        elif default is None:
            is_map = has_keys
        else:
            is_map = isinstance(default, dict)
        use = self._use(path)
        use.shape = "map" if is_map else "list"
        use.is_looped_over = True
        steps: list[str | int] = [0]
        if is_map:
            key_count = _MOST_ENTRIES if known is default else 1
            steps = list(known or [SAMPLE_KEY])[:key_count]
        for step in steps:
            self.note_read((*path, step))
            self._use((*path, step)).is_needed = True
        return steps

    def paths(self) -> list[KeyPath]:
        """List the values that the templates read, except those inside lists."""
        paths = []
        for parent, use in list(self._uses.items()):
            for step in use.inner:
                path = (*parent, step)
                if all(isinstance(key, str) and not key.startswith("@") for key in path):
                    paths.append(path)
        return paths

    def is_read(self, path: KeyPath) -> bool:
        return bool(path) and path[-1] in self._use(path[:-1]).inner

    def is_used_whole(self, path: KeyPath) -> bool:
        """Say whether a template may use all that is in a value, and not just certain keys."""
        return self.is_passed_on(path) or self.is_looped_over(path)

    def is_passed_on(self, path: KeyPath) -> bool:
        """Say whether a template prints a value, or gives it to a function."""
        return self._use(path).is_used_whole or self.is_printed(path)

    def is_printed(self, path: KeyPath) -> bool:
        return self._use(path).printed is not None

    def is_printed_after_a_key(self, path: KeyPath) -> bool:
        around = self._use(path).around
        return bool(around and around.is_inline and around.key)

    def is_printed_as_yaml(self, path: KeyPath) -> bool:
        return self._use(path).is_printed_as_yaml

    def is_printed_empty(self, path: KeyPath) -> bool:
        """Say whether a template prints `[]` or `{}` for a value, which often breaks its YAML."""
        use = self._use(path)
        return use.is_needed and use.is_printed_as_yaml and self.default(path) in ([], {})

    def is_looped_over(self, path: KeyPath) -> bool:
        return self._use(path).is_looped_over

    def is_read_by_key(self, path: KeyPath) -> bool:
        """Say whether templates read single keys or items of a value, and never loop over it."""
        return bool(self._use(path).inner) and not self.is_looped_over(path)

    def is_compared(self, path: KeyPath) -> bool:
        """Say whether a condition compares a value with a constant, as `eq` does."""
        return self._use(path).is_compared

    def is_left_blank(self, path: KeyPath) -> bool:
        """Say whether values.yaml leaves a value empty, or commented out, for the user to fill."""
        holder = self.default(path[:-1])
        is_listed = bool(path) and isinstance(holder, dict) and path[-1] in holder
        is_blank = self.default(path) in (None, "", [], {}) and not self.is_read_by_key(path)
        return is_blank and (is_listed or self._example(path) is not None)

    def _example(self, path: KeyPath) -> Any:
        """Find a value's commented example, which may be inside the example for a parent."""
        for end in range(len(path), 0, -1):
            if example := value_at(self._examples.get(path[:end]), path[end:]):
                takes_no_list = str(path[-1]).endswith(("Name", "Port"))
                return None if takes_no_list and isinstance(example, list) else example
        return None

    def _shapes_in_schema(self, path: KeyPath) -> list[str]:
        types = [each for each in self.schema.keyword_values(path, "type") if isinstance(each, str)]
        return [_SCHEMA_SHAPES.get(each, each) for each in types if each != "null"]

    def _use(self, path: KeyPath) -> _Use:
        return self._uses.get(path) or self._uses.setdefault(path, _Use())


def first_collection(values: Iterable[Any]) -> Any:
    return next((value for value in values if isinstance(value, dict | list)), None)
