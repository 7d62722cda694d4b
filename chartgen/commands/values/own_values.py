"""Merge the values that a user already gives a chart with the new ones of `chartgen values`.

The user's values may come from several places, such as a file and a HelmRelease, and only one of
them is edited. Merging them here shows what Helm would get after that edit.
"""

from dataclasses import dataclass, field
from typing import Any

from chartgen.gitops.releases import Parameter
from chartgen.settings.set_flag import apply_set
from chartgen.tree.overlay import merge
from chartgen.tree.paths import KeyPath, Map, clone, dig, leaves, overlaps_any


@dataclass
class ValueLayers:
    """The user's values, from lowest to highest: `beneath`, `editable` and `parameters`.

    New values go into `editable`. An empty `editable` stands for a new values file. A parameter is
    an override like Helm's `--set a=1`.
    """

    beneath: Map = field(default_factory=dict)  # What `editable` overrides, apart from -f files.
    editable: Map = field(default_factory=dict)
    parameters: list[Parameter] = field(default_factory=list)  # These override `editable`.
    # Everything that `editable` overrides, including the chart's values.
    defaults: Map = field(default_factory=dict)

    def edited(self, new: Map) -> Map:
        """Merge `new` over the editable values. A null is kept only if it removes a default."""
        return _laid_over(self.editable, new, self.defaults)

    def overruled(self, new: Map) -> list[int]:
        """List the indexes of the editable parameters that override `new`, and must be removed."""
        new_paths = [up_to_first_list(path) for path, _ in leaves(new)] if new else []
        indexes = []
        for index, (manifest_path, flag, text) in enumerate(self.parameters):
            last_path, _ = list(leaves(apply_set({}, text, flag)))[-1]
            path = up_to_first_list(last_path)
            if manifest_path and overlaps_any(path, new_paths):
                indexes.append(index)
        return indexes

    def for_helm(self, new: Map) -> Map:
        """Merge all the layers, with `new` in the editable one."""
        values = merge([self.beneath, self.edited(new)])
        overruled = self.overruled(new)
        for number, (_, flag, text) in enumerate(self.parameters):
            if number not in overruled:
                apply_set(values, text, flag)
        return values


def up_to_first_list(path: KeyPath) -> KeyPath:
    """Cut a path at its first list, since a values file can only replace a whole list."""
    for position, step in enumerate(path):
        if isinstance(step, int):
            return path[:position]
    return path


def _laid_over(editable: Map, new: Map, defaults: Any) -> Map:
    """Merge `new` over `editable`, and drop each new key that only repeats its default."""
    result: Map = clone(editable)
    for key, value in new.items():
        default = dig(defaults, key)
        if isinstance(value, dict) and value:
            inner = editable[key] if isinstance(editable.get(key), dict) else {}
            value = _laid_over(inner, value, default)
            is_needless = not value
        else:
            is_needless = value == default or (value in (None, []) and not default)
        if is_needless:
            result.pop(key, None)
        else:
            result[key] = clone(value)
    return result
