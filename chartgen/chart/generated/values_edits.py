"""Keep a maintainer's changes when `generate` takes a vendor's defaults out of values.yaml.

That happens when a chart changes its style or its format. The defaults then live in the generated
file `_table.tpl`, and values.yaml needs only what differs from them.
"""

from typing import Any

from chartgen.files.yaml.editing.entries import Entry
from chartgen.files.yaml.editing.entry_merge import own_comments
from chartgen.tree.matching import is_same
from chartgen.tree.paths import ABSENT, dig


def value_to_keep(current_map: Entry, generated_map: Entry | None, key: str, default: Any) -> Any:
    """Return what must stay in values.yaml under `key`, or ABSENT if nothing must.

    `current_map` is from values.yaml, and `generated_map` is what chartgen last generated. A value
    stays if it differs from `default`, or if the maintainer commented on it.
    """
    current = current_map.data.get(key, ABSENT)
    generated = dig(generated_map.data, key) if generated_map else None
    entry = current_map.descend([key])
    is_commented = entry and own_comments(entry.head + entry.body, generated_map)
    if isinstance(default, dict) and isinstance(current, dict) and entry:
        base_entry = generated_map.descend([key]) if generated_map else None
        edits = {}
        for name in {**(generated or {}), **current}:
            edit = value_to_keep(entry, base_entry, name, default.get(name))
            if edit is not ABSENT:
                edits[name] = edit
        if edits:
            return edits
        return current if is_commented else ABSENT
    # The default would bring back a key that the maintainer deleted, so cancel it.
    if current is ABSENT or current is None:
        return _emptied(default) if generated and default else ABSENT
    is_default = is_same(current, default) or not (current or default)
    return ABSENT if is_default and not is_commented else current


def _emptied(value: Any) -> Any:
    """Return a value that cancels this default: an empty list or string, or else null."""
    if isinstance(value, dict):
        return {key: _emptied(inner) for key, inner in value.items()}
    return type(value)() if isinstance(value, list | str) else None
