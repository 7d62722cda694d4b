"""Tell a maintainer's edits from the defaults, where a key leaves the GPU block for the table."""

from typing import Any

from chartgen.files.yaml.editing.entries import Entry
from chartgen.files.yaml.editing.entry_merge import own_comments
from chartgen.tree.matching import is_same
from chartgen.tree.paths import ABSENT, dig


def edits_under(mine: Entry, base: Entry | None, key: str, default: Any) -> Any:
    """Give what must stay under a key, since the table's `default` differs or it has a comment."""
    own, generated = mine.data.get(key, ABSENT), dig(base and base.data, key)
    entry = mine.descend([key])
    is_commented = entry and own_comments(entry.head + entry.body, base)
    if isinstance(default, dict) and isinstance(own, dict) and entry:
        was = base.descend([key]) if base else None
        names = {**(generated or {}), **own}
        edits = {name: edits_under(entry, was, name, default.get(name)) for name in names}
        edits = {name: value for name, value in edits.items() if value is not ABSENT}
        return edits or (own if is_commented else ABSENT)
    if own is ABSENT or own is None:  # The table would bring back a key that was deleted.
        return _emptied(default) if generated and default else ABSENT
    is_default = is_same(own, default) or not (own or default)
    return ABSENT if is_default and not is_commented else own


def _emptied(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _emptied(inner) for key, inner in value.items()}
    return type(value)() if isinstance(value, list | str) else None
