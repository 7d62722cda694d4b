"""List the keys of a chart's values that may set a field. Only a render can tell which do."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal, NamedTuple

from chartgen.commands.values.fields import CLASS, ENV, GROUPS, IMAGE, RESOURCES, Field
from chartgen.commands.values.scope import Scope
from chartgen.files.yaml import dump
from chartgen.tree.paths import KeyPath, dig, dotted

Shape = Literal["plain", "map", "text"]
_CHAIN = re.compile(r"\.Values((?:\)?\.\w+)+)")
_WORD = re.compile(r"""[."]([A-Za-z][-\w]*)""")
_KEY_LINE = re.compile(r"( *)(#+ ?)?( *)([A-Za-z][-\w]*):(?: |$)")
# A map with one of these describes a pod or a container, so it may take keys that it does not show.
_SIGNS_OF_A_POD = {"image", "repository", "resources", "tolerations", "nodeSelector", "affinity"}
_SIGNS_OF_A_POD |= {"containers", "replicas", "replicaCount", "env"}
# The name of a map inside such a one that holds the pod's fields, or is merged into its spec.
_INNER_MAP = re.compile(
    r"pod|container|(extra|additional|default)?(pod)?(spec|options)(extra)?", re.IGNORECASE
)
_MERGED_WHOLE = re.compile(r"(extra|additional)(pod)?spec|podspec\w*|merge", re.IGNORECASE)


class Key(NamedTuple):
    """A path in the values, and the form in which it takes a field."""

    path: KeyPath
    field: Field
    shape: Shape = "plain"  # `map` is for variables by name, and `text` for YAML inside a string.

    def spelt(self, value: Any) -> Any:
        """Write a value of the field as this key takes it."""
        if part := self.field.part_for(str(self.path[-1])):
            value = dig(value, part)
        if self.shape == "map":
            return {each["name"]: each.get("value", "") for each in value}
        return dump(value) if self.shape == "text" else value


class Keys:
    """The candidates in one chart."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def named(self, field: Field) -> list[Key]:
        """List the keys that the values, their comments, the schema or a template spell out."""
        paths = [path for path in self._paths if field.is_named_by(path[-1])]
        if field is RESOURCES:  # Some charts have one `resources`, with a key for each container.
            paths += (path[:-1] for path in self._paths if path[-1] in ("limits", "requests"))
            above = {path[:-1] for path in paths}
            paths = [path for path in paths if path and path not in above]
        return self._as_keys(iter(paths), field)

    def guessed(self, field: Field) -> list[Key]:
        """List each word of the templates for the field, under each map that describes a pod.

        That finds what a template reads through a variable, as a loop or a library chart does.
        Variables get both of their shapes here.
        """
        names = [word for word in self._words if field.is_named_by(word) and field is not IMAGE]
        inner = [()] + [(word,) for word in self._words if _INNER_MAP.fullmatch(word)]
        paths = [(*pod, *step, name) for pod in self._pods for step in inner for name in names]
        if field.of in ("pod", "container") and field is not IMAGE:
            for path in filter(lambda path: _MERGED_WHOLE.fullmatch(str(path[-1])), self._paths):
                is_template = "template" in dotted(path[-2:]).lower()
                paths.append((*path, *(["spec"] if is_template else []), *field.path))
        keys = self._as_keys(iter(paths), field)
        if field is ENV:
            unset = (k for k in (*self.named(field), *keys) if self._scope.value_at(k.path) is None)
            keys += (key._replace(shape="plain" if key.shape == "map" else "map") for key in unset)
        return list(dict.fromkeys(keys))

    @cached_property
    def _paths(self) -> dict[KeyPath, Shape]:
        """Every path that the chart names, with the shape that it seems to have."""
        scope = self._scope
        found: dict[KeyPath, Shape] = dict.fromkeys(_paths_in(scope.own_values, ()), "plain")
        for package in (scope.package, *scope.libraries):
            named = [*_paths_in(package.values, ()), *_commented(package.text("values.yaml"))]
            found |= {path: "plain" for path in named if not any(isinstance(s, int) for s in path)}
        for chain in dict.fromkeys(_CHAIN.findall(scope.template_text)):
            steps = tuple(chain.replace(")", "").split(".")[1:])
            found |= {steps[:end]: "plain" for end in range(1, len(steps) + 1)}
        for path, schema in _declared(scope.package.schema, ()):
            found[path] = "map" if dig(schema, "type") == "object" else "plain"
        for chain in re.findall(
            rf"range \$\w+ ?, ?\$\w+ ?:= ?\$?{_CHAIN.pattern}", scope.template_text
        ):
            found[tuple(chain.replace(")", "").split(".")[1:])] = "map"
        return found

    @cached_property
    def _words(self) -> list[str]:
        return list(dict.fromkeys(_WORD.findall(self._scope.template_text)))

    @cached_property
    def _pods(self) -> list[KeyPath]:
        parents = (path[:-1] for path in self._paths if path[-1] in _SIGNS_OF_A_POD)
        return [each for each in dict.fromkeys([(), *parents]) if each[-1:] != ("image",)]

    def _as_keys(self, paths: Iterator[KeyPath], field: Field) -> list[Key]:
        keys = (self._as_key(path, field) for path in paths if path[0] != "global")
        return list(dict.fromkeys(key for key in keys if key))

    def _invents_an_entry(self, path: KeyPath, key: str | int) -> bool:
        """Say whether a key, such as a comment's example, would add a container or a pod."""
        entries = self._scope.value_at(path)
        if not (entries and isinstance(entries, dict)) or key in entries:
            return False
        return all(
            isinstance(e, dict) and e.keys() & {"image", "containers"} for e in entries.values()
        )

    def _as_key(self, own_path: KeyPath, field: Field) -> Key | None:
        """Give None if what the values have there rules the key out."""
        path, name = (*self._scope.prefix, *own_path), str(own_path[-1]).lower()
        if field is GROUPS and name.endswith("securitycontext"):
            path = (*path, "supplementalGroups")
        elif field.name == "capabilities":
            path = (*path, *field.path[1:])
        elif field.of == "count" and name != field.name:
            path = (*path, field.name)
        elif field is CLASS and isinstance(self._scope.value_at(path), dict):
            path = (*path, "name")
        parents = (self._scope.value_at(path[:end]) for end in range(len(path)))
        steps = zip(parents, path, strict=True)
        if not all(
            isinstance(each, list if isinstance(step, int) else dict | None) for each, step in steps
        ):
            return None
        if any(self._invents_an_entry(path[:end], step) for end, step in enumerate(path) if end):
            return None
        present, wanted = self._scope.value_at(path), type(field.marked("a"))
        if field is ENV and (
            isinstance(present, dict) or (present is None and self._paths.get(own_path) == "map")
        ):
            return Key(path, field, "map")
        if isinstance(present, str) and wanted is not str:
            return Key(path, field, "text") if present == "" or "\n" in present else None
        # Charts often give an empty list as {}, or an empty map as [].
        fits = (
            isinstance(present, wanted)
            or not present
            or (wanted is str and type(present) in (int, float))
        )
        return Key(path, field) if fits and present is not False else None


def _paths_in(tree: Any, path: KeyPath) -> Iterator[KeyPath]:
    for step, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        if isinstance(step, str):
            yield (*path, step)
        if isinstance(value, dict | list):
            yield from _paths_in(value, (*path, step))


def _commented(text: str) -> Iterator[KeyPath]:
    """List the keys that values.yaml shows in comments, each under the keys above it."""
    real: list[tuple[int, str]] = []
    above: list[tuple[int, str]] = []
    for line in text.splitlines():
        if found := _KEY_LINE.match(line):
            column = len(found[1]) + len(found[3])
            above = [
                *(each for each in (above if found[2] else real) if each[0] < column),
                (column, found[4]),
            ]
            if found[2]:
                yield tuple(key for _, key in above)
            else:
                real = above


def _declared(schema: Any, path: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    properties = dig(schema, "properties")
    for key, inner in properties.items() if isinstance(properties, dict) else ():
        yield (*path, key), inner
        yield from _declared(inner, (*path, key))
