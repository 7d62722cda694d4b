"""The user's own values for a chart, and what becomes of them when new ones are set."""

from dataclasses import dataclass, field
from typing import Any

from chartgen.settings.set_flag import apply_set
from chartgen.tree.overlay import merge
from chartgen.tree.paths import KeyPath, Map, clone, dig, leaves

Parameter = tuple[KeyPath | None, str, str]  # Where it can be edited, Helm's flag, and its text.


@dataclass
class OwnValues:
    """`editable` is the layer that takes the new values. Empty, it stands for a further file."""

    beneath: Map = field(default_factory=dict)  # What lies below it, other than files.
    editable: Map = field(default_factory=dict)
    parameters: list[Parameter] = field(default_factory=list)  # They lie above it.
    defaults: Map = field(default_factory=dict)  # All that lies below it, the chart's values too.

    def edited(self, new: Map) -> Map:
        """Lay new values over the editable ones. A null stays only to undo a default."""
        return _laid_over(self.editable, new, self.defaults)

    def overruled(self, new: Map) -> list[int]:
        """Number the parameters that would undo the new values, and so must go."""
        paths = [_keys(path) for path, _ in leaves(new)] if new else []
        return [
            number
            for number, (place, flag, text) in enumerate(self.parameters)
            for own, _ in list(leaves(apply_set({}, text, flag)))[-1:]
            if place and any(_keys(own)[: len(p)] == p[: len(_keys(own))] for p in paths)
        ]

    def for_helm(self, new: Map) -> Map:
        values: Map = merge([{}, self.beneath, self.edited(new)])
        overruled = self.overruled(new)
        for number, (_, flag, text) in enumerate(self.parameters):
            if number not in overruled:
                apply_set(values, text, flag)
        return values


def _keys(path: KeyPath) -> KeyPath:
    """Cut a path at its first list, since a list is only given whole."""
    return path[: next((n for n, step in enumerate(path) if isinstance(step, int)), None)]


def _laid_over(own: Map, new: Map, defaults: Any) -> Map:
    result: Map = clone(own)
    for key, value in new.items():
        default = dig(defaults, key)
        if isinstance(value, dict) and value:
            value = _laid_over(own[key] if isinstance(own.get(key), dict) else {}, value, default)
            is_needless = not value
        else:
            is_needless = value == default or (value in (None, []) and not default)
        if is_needless:
            result.pop(key, None)
        else:
            result[key] = clone(value)
    return result
