"""List the keys of a chart's values that may set a field of a pod, for `chartgen values`.

For `tolerations`, these might be `tolerations` and `worker.extraTolerations`. The list is a guess
from names. The command then renders the chart to see which of the keys really set the field.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product
from typing import Any, Literal, NamedTuple

from chartgen.commands.values.fields import CLASS, ENV, GROUPS, IMAGE, RESOURCES, Field
from chartgen.commands.values.scope import Scope
from chartgen.files.yaml import dump
from chartgen.tree.paths import KeyPath, dig, dotted

Shape = Literal["plain", "map", "text"]
# Captures `.a.b` from `.Values.a.b`, and `.a).b` from `(.Values.a).b`.
_VALUES_PATH = re.compile(r"\.Values((?:\)?\.\w+)+)")
_RANGE_OVER_MAP = re.compile(rf"range \$\w+ ?, ?\$\w+ ?:= ?\$?{_VALUES_PATH.pattern}")
_KEY_IN_TEMPLATE = re.compile(r"""[."]([A-Za-z][-\w]*)""")
# A key in values.yaml, which may be commented out: its indent, `#`, further indent, and name.
_KEY_LINE = re.compile(r"( *)(#+ ?)?( *)([A-Za-z][-\w]*):(?: |$)")
# A map with one of these keys describes a pod or a container. Its templates may therefore read
# further pod keys that values.yaml does not list.
_SIGNS_OF_A_POD = {"image", "repository", "resources", "tolerations", "nodeSelector", "affinity"}
_SIGNS_OF_A_POD |= {"containers", "replicas", "replicaCount", "env"}
# Inside such a map, the name of an inner map that holds pod fields or is merged into the pod spec.
_INNER_MAP = re.compile(
    r"pod|container|(extra|additional|default)?(pod)?(spec|options)(extra)?", re.IGNORECASE
)
# The name of a key whose whole content a chart merges into the pod, such as `extraPodSpec`.
_MERGED_WHOLE = re.compile(r"(extra|additional)(pod)?spec|podspec\w*|merge", re.IGNORECASE)


class Key(NamedTuple):
    """A path in the values, and the shape in which a field must be written there."""

    path: KeyPath
    field: Field
    # `plain` is as in a manifest, `map` is environment variables by name, and `text` is YAML inside
    # a string.
    shape: Shape = "plain"

    def format(self, value: Any) -> Any:
        """Convert a value of the field to the shape that this key takes."""
        if part := self.field.part_for(str(self.path[-1])):
            value = dig(value, part)
        if self.shape == "map":
            return {variable["name"]: variable.get("value", "") for variable in value}
        return dump(value) if self.shape == "text" else value


class Keys:
    """Finds the candidate keys in one chart or subchart."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def named(self, field: Field) -> list[Key]:
        """List the keys that the values, their comments, the schema or a template spell out."""
        paths = [path for path in self._paths if field.is_named_by(str(path[-1]))]
        if field is RESOURCES:  # Some charts have one `resources`, with a key for each container.
            paths += (path[:-1] for path in self._paths if path[-1] in ("limits", "requests"))
            parents = {path[:-1] for path in paths}
            paths = [path for path in paths if path not in parents]
        return self._as_keys(paths, field)

    def guessed(self, field: Field) -> list[Key]:
        """Guess keys, by putting the templates' words for the field under each pod-like map.

        Guessing finds the keys that a template reads through a variable, as in a loop or a library
        chart. An unset key for environment variables is tried both as a list and as a map.
        """
        if field is IMAGE:
            return []
        keys = self._as_keys(self._guessed_paths(field), field)
        if field is ENV:
            for key in (*self.named(field), *keys):
                if self._scope.value_at(key.path) is None:
                    keys.append(key._replace(shape="plain" if key.shape == "map" else "map"))
        return list(dict.fromkeys(keys))

    def _guessed_paths(self, field: Field) -> Iterator[KeyPath]:
        names = [word for word in self._template_keys if field.is_named_by(word)]
        inner_maps = [()] + [(word,) for word in self._template_keys if _INNER_MAP.fullmatch(word)]
        for pod, inner_map, name in product(self._pods, inner_maps, names):
            yield (*pod, *inner_map, name)
        if field.level not in ("pod", "container"):
            return
        for path in self._paths:
            if not _MERGED_WHOLE.fullmatch(str(path[-1])):
                continue
            if "template" in dotted(path[-2:]).lower():
                yield (*path, "spec", *field.path)
            else:
                yield (*path, *field.path)

    @cached_property
    def _paths(self) -> dict[KeyPath, Shape]:
        """Every path that the chart names, with the shape that it seems to have."""
        scope = self._scope
        shapes: dict[KeyPath, Shape] = dict.fromkeys(_paths_in(scope.own_values, ()), "plain")
        for package in (scope.package, *scope.libraries):
            for path in (
                *_paths_in(package.values, ()),
                *_commented_paths(package.text("values.yaml")),
            ):
                if not any(isinstance(step, int) for step in path):
                    shapes[path] = "plain"
        for chain in dict.fromkeys(_VALUES_PATH.findall(scope.template_text)):
            steps = _chain_path(chain)
            shapes |= {steps[:end]: "plain" for end in range(1, len(steps) + 1)}
        for path, schema in _schema_paths(scope.package.schema, ()):
            shapes[path] = "map" if dig(schema, "type") == "object" else "plain"
        for chain in _RANGE_OVER_MAP.findall(scope.template_text):
            shapes[_chain_path(chain)] = "map"
        return shapes

    @cached_property
    def _template_keys(self) -> list[str]:
        return list(dict.fromkeys(_KEY_IN_TEMPLATE.findall(self._scope.template_text)))

    @cached_property
    def _pods(self) -> list[KeyPath]:
        """The paths of the maps that seem to describe a pod or a container, and the root."""
        parents = (path[:-1] for path in self._paths if path[-1] in _SIGNS_OF_A_POD)
        return [parent for parent in dict.fromkeys([(), *parents]) if parent[-1:] != ("image",)]

    def _as_keys(self, paths: Iterable[KeyPath], field: Field) -> list[Key]:
        keys = (self._as_key(path, field) for path in paths if path[0] != "global")
        return list(dict.fromkeys(key for key in keys if key))

    def _invents_an_entry(self, path: KeyPath, key: str | int) -> bool:
        """Say whether `key` would add a container or a pod to the map at `path`.

        A key from an example in a comment often would.
        """
        entries = self._scope.value_at(path)
        if not (entries and isinstance(entries, dict)) or key in entries:
            return False
        return all(
            isinstance(entry, dict) and entry.keys() & {"image", "containers"}
            for entry in entries.values()
        )

    def _as_key(self, chart_path: KeyPath, field: Field) -> Key | None:
        """Make a Key of a path in this chart. Return None if the present value cannot be one."""
        path = self._full_path(chart_path, field)
        if not self._can_be_set(path):
            return None
        present, field_type = self._scope.value_at(path), type(field.with_marker("a"))
        if field is ENV:
            is_unset_map = present is None and self._paths.get(chart_path) == "map"
            if isinstance(present, dict) or is_unset_map:
                return Key(path, field, "map")
        if isinstance(present, str) and field_type is not str:
            may_be_yaml = present == "" or "\n" in present
            return Key(path, field, "text") if may_be_yaml else None
        if present is False:
            return None
        is_number_for_text = field_type is str and type(present) in (int, float)
        # Any empty value fits, since charts often give an empty list as {}, or an empty map as [].
        if isinstance(present, field_type) or not present or is_number_for_text:
            return Key(path, field)
        return None

    def _full_path(self, chart_path: KeyPath, field: Field) -> KeyPath:
        """Return the path in the top chart's values, down to the key that takes the field.

        For example, `securityContext` becomes `securityContext.supplementalGroups`.
        """
        path, name = (*self._scope.prefix, *chart_path), str(chart_path[-1]).lower()
        if field is GROUPS and name.endswith("securitycontext"):
            return (*path, "supplementalGroups")
        if field.name == "capabilities":
            return (*path, *field.path[1:])
        if field.level == "count" and name != field.name:
            return (*path, field.name)
        if field is CLASS and isinstance(self._scope.value_at(path), dict):
            return (*path, "name")
        return path

    def _can_be_set(self, path: KeyPath) -> bool:
        """Say whether each step suits its parent's type, and adds no pod or container."""
        for end, step in enumerate(path):
            parent_type = list if isinstance(step, int) else dict | None
            if not isinstance(self._scope.value_at(path[:end]), parent_type):
                return False
        return not any(self._invents_an_entry(path[:end], path[end]) for end in range(1, len(path)))


def _chain_path(chain: str) -> KeyPath:
    """Split what follows `.Values` in a template, such as `.a).b`, into its keys."""
    return tuple(chain.replace(")", "").split(".")[1:])


def _paths_in(tree: Any, path: KeyPath) -> Iterator[KeyPath]:
    """List the path of every map key in a tree."""
    entries = tree.items() if isinstance(tree, dict) else enumerate(tree)
    for step, value in entries:
        if isinstance(step, str):
            yield (*path, step)
        if isinstance(value, dict | list):
            yield from _paths_in(value, (*path, step))


def _commented_paths(text: str) -> Iterator[KeyPath]:
    """List the paths of the keys that values.yaml shows in comments."""
    # Both lists hold the (column, name) of a key's parents, and then of the key itself.
    last_real_key: list[tuple[int, str]] = []
    last_key: list[tuple[int, str]] = []
    for line in text.splitlines():
        match = _KEY_LINE.match(line)
        if not match:
            continue
        indent, comment_sign, inner_indent, name = match.groups()
        column = len(indent) + len(inner_indent)
        previous = last_key if comment_sign else last_real_key
        last_key = [(start, key) for start, key in previous if start < column]
        last_key.append((column, name))
        if comment_sign:
            yield tuple(key for _, key in last_key)
        else:
            last_real_key = last_key


def _schema_paths(schema: Any, path: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    """List the path of every property in a values schema, with that property's schema."""
    properties = dig(schema, "properties")
    if not isinstance(properties, dict):
        return
    for key, inner in properties.items():
        yield (*path, key), inner
        yield from _schema_paths(inner, (*path, key))
