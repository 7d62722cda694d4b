"""Merge two changes to a YAML or JSON file by key, and keep its comments and order."""

from collections.abc import Callable
from typing import Any, NamedTuple

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.lines import newline_of, with_newline
from chartgen.files.yaml import load_map
from chartgen.files.yaml.editing import edit_document
from chartgen.files.yaml.editing.entries import Entry, load_values, parse_entries
from chartgen.files.yaml.editing.entry_merge import merge_text
from chartgen.tree.matching import is_same
from chartgen.tree.merge import Conflict, merge_values
from chartgen.tree.paths import ABSENT, Map
from chartgen.tree.text_merge import merge_lines

# Called with the base's data and the new data before a merge. It edits the new data to undo the
# changes that must not be applied yet.
HoldBack = Callable[[Map, Map], None]


class MergedYaml(NamedTuple):
    text: str  # With both changes. Where they clash, it has the maintainer's.
    base: str  # For the next merge. It lacks the changes that clash, so they come up again.
    conflicts: list[Conflict]


def merge_yaml(
    mine: str, base: str, new: str, file: str, hold_back: HoldBack | None = None
) -> MergedYaml:
    """Bring the change from `base` to `new` into `mine`."""
    if base == new:
        return MergedYaml(mine, new, [])
    my_data, before, after = (load_values(text, file) for text in (mine, base, new))
    if hold_back:
        hold_back(before, after)
    merged = merge_values(my_data, before, after)
    takes_every_change = is_same(merged.base, load_values(new, file))
    return MergedYaml(
        _rewrite(mine, base, new, merged.data, file),
        new if takes_every_change else _rewrite(base, base, new, merged.base, file),
        merged.conflicts,
    )


def _rewrite(mine: str, base: str, new: str, data: Map, file: str) -> str:
    """Edit the text `mine` so that it parses to `data`, keeping as many comments as possible.

    Try a merge by lines, then a merge by YAML entries, and last an edit from the data alone.
    """
    my_root, before, after = (parse_entries(text, file) for text in (mine, base, new))
    text = _by_line(my_root, before, after)
    if text and _parses_to(text, data, allow_repeats=False):
        return text
    text = mine
    have_entries = data and after.children() and my_root.children()
    if have_entries and my_root.children().keys() == my_root.data.keys():
        unmixed = _without_mixed_values(my_root.data, after.data, data)
        my_root, before, after = (
            entry._replace(top=entry.start) for entry in (my_root, before, after)
        )
        attempt = merge_text(my_root, before, after, unmixed, newline_of(mine))
        if _parses_to(attempt, unmixed):
            text = attempt
    return text if _parses_to(text, data) else edit_document(text, data, Place(file))


def _parses_to(text: str, data: Map, *, allow_repeats: bool = True) -> bool:
    try:
        return is_same(load_map(text, "", allow_repeats=allow_repeats), data)
    except ChartgenError:
        return False


def _by_line(mine: Entry, base: Entry, new: Entry) -> str | None:
    """Merge as text, or return None if lines conflict.

    Trailing keys that only `mine` has are left out of the merge, and appended afterwards.
    """
    shared = [
        entry for key, entry in mine.children().items() if key in base.data or key in new.data
    ]
    end = shared[-1].end_with_comments if shared else len(mine.lines)
    my_text = "".join(mine.lines[:end])
    merged = merge_lines(with_newline(my_text), "".join(base.lines), "".join(new.lines))
    if merged.text != merged.other:
        return None
    return with_newline(merged.text, newline_of(my_text)) + "".join(mine.lines[end:])


def _without_mixed_values(mine: Any, new: Any, merged: Any) -> Any:
    """Return `merged`, with the maintainer's version of each list or text that mixes both sides."""
    if mine is ABSENT or is_same(merged, new):
        return merged
    if not all(isinstance(side, dict) for side in (mine, new, merged)):
        return mine
    return {
        key: _without_mixed_values(mine.get(key, ABSENT), new.get(key, ABSENT), value)
        for key, value in merged.items()
    }
