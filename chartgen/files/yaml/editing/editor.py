"""Plan the small text edits that make a YAML document hold new data, and keep its comments.

The old and the new data are walked side by side, and only what differs is rewritten. A `Span` says
where one value is in the text. On a map or list, `span.style` is set only for flow style, as in
`[a, b]`. On an alias, `span.target` is the value that it stands for.
"""

import re
from typing import Any

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.yaml.editing.layout import Changes, comments_in, lay_out_block, lay_out_flow
from chartgen.files.yaml.editing.splices import Splices
from chartgen.files.yaml.editing.style import Style
from chartgen.files.yaml.spans import EntrySpan, Span
from chartgen.tree.matching import is_same, match_items, renamed_keys
from chartgen.tree.paths import ABSENT, Map

# The | or > that opens a block scalar, if no + or - says what to do with its final line break.
_HEADER_WITHOUT_CHOMPING = re.compile(r"[|>][0-9]?(?![-+0-9])")


class Editor:
    """Plans the edits of one document, whose first line is at `place`."""

    def __init__(self, splices: Splices, style: Style, place: Place) -> None:
        self._splices = splices
        self._style = style
        self._place = place
        self._has_anchors = "&" in splices.text
        self._anchored: dict[Span, Any] = {}  # The value of each kept anchor after the edit.

    def edit_root(self, root: Span, old: Any, new: Any) -> None:
        """Plan the edits that turn the whole document's data from `old` into `new`."""
        if not self._edit_inside(root, old, new):
            written = self._style.document(new).removesuffix("\n")
            self._splices.replace(root.start, root.end, written)

    def _edit(self, parent: Span, entry: EntrySpan, old: Any, new: Any) -> None:
        if not self._edit_inside(entry.value, old, new):
            if parent.style:
                self._replace_in_flow(entry, new)
            else:
                self._replace_in_block(entry, old, new)
        if entry.value.anchor:
            self._anchored[entry.value] = new
        if entry.key and entry.key.anchor:
            self._anchored[entry.key] = entry.name

    def _edit_inside(self, span: Span, old: Any, new: Any) -> bool:
        """Edit `span` in place to hold `new`. Return False if it must be rewritten whole."""
        if span.target:
            anchor_value = self._anchored.get(span.target, ABSENT)
            if anchor_value is not ABSENT and is_same(old, new) and not is_same(anchor_value, new):
                raise self._shared_anchor_error(span)
            return is_same(anchor_value, new)
        if is_same(old, new) and not (self._has_anchors and span.entries):
            return True
        if not span.entries or not new or type(old) is not type(new):
            return False
        if span.style not in ("", "{", "["):  # A pair without braces, as in [a: 1].
            return is_same(old, new)
        if span.kind == "map":
            return self._edit_map(span, old, new)
        return self._edit_list(span, old, new)

    def _edit_list(self, span: Span, old: list[Any], new: list[Any]) -> bool:
        """Edit a list item by item. Return False if it must be rewritten whole."""
        pairs = match_items(old, new)
        if span.style and not pairs:
            return False
        for index, new_index in pairs.items():
            self._edit(span, span.entries[index], old[index], new[new_index])
        old_index = {new_index: index for index, new_index in pairs.items()}
        changes = Changes(set(pairs), {})
        after = -1
        for new_index, item in enumerate(new):
            if new_index in old_index:
                after = old_index[new_index]
            else:
                changes.added.setdefault(after, []).append((None, item))
        self._lay_out(span, changes)
        return True

    def _edit_map(self, span: Span, old: Map, new: Map) -> bool:
        """Edit a map key by key. Return False if it must be rewritten whole."""
        renamed = renamed_keys(old, new)
        last_index = {entry.name: index for index, entry in enumerate(span.entries)}
        changes = Changes(set(), {})
        inherited: Map = {}
        positions: dict[str, int] = {}
        for index, entry in enumerate(span.entries):
            if entry.name is None:  # The merge key, `<<`.
                merged = self._inherited_keys(entry.value, old, new, last_index)
                if merged is not None:
                    inherited |= merged
                    changes.kept.add(index)
                continue
            name = renamed.get(entry.name, entry.name)
            if name not in new:
                continue
            if last_index[entry.name] == index:
                if entry.key and name != entry.name:
                    self._rename(span, entry.key, name)
                self._edit(span, entry, old[entry.name], new[name])
                positions[name] = index
                changes.kept.add(index)
            elif is_same(old[entry.name], new.get(entry.name, ABSENT)):
                changes.kept.add(index)  # An earlier mention of a repeated key.
        if span.style and not changes.kept:
            return False
        after = -1
        for name, value in new.items():
            if name in positions:
                after = positions[name]
            elif not is_same(inherited.get(name, ABSENT), value):
                # In Helm, `<<` overrides the keys above it, so the new key goes below `<<`.
                previous_index = max(after, last_index.get(None, -1))
                changes.added.setdefault(previous_index, []).append((name, value))
        self._lay_out(span, changes)
        return True

    def _inherited_keys(
        self, span: Span, old: Map, new: Map, explicit_keys: dict[str | None, int]
    ) -> Map | None:
        """Return the keys that `<<` merges in after the edit, or None if `<<` must be removed."""
        merged: Map = {}
        merged_maps = [entry.value for entry in span.entries] if span.kind == "list" else [span]
        for merged_map in merged_maps:
            if merged_map.target is None:  # Written right here, as in <<: &base {a: 1}.
                names = [
                    entry.name for entry in merged_map.entries if entry.name not in explicit_keys
                ]
                map_data = {name: old[name] for name in names if name in old}
                if len(map_data) == len(merged_map.entries):
                    self._anchored[merged_map] = map_data
            else:
                map_data = self._anchored.get(merged_map.target, ABSENT)
            if not isinstance(map_data, dict):
                return None
            merged = map_data | merged
        for name in (old.keys() | merged.keys()) - explicit_keys.keys():
            before, after = old.get(name, ABSENT), new.get(name, ABSENT)
            if is_same(before, after) and not is_same(merged.get(name, ABSENT), after):
                aliases = [merged_map for merged_map in merged_maps if merged_map.target]
                raise self._shared_anchor_error(aliases[0] if aliases else span)
        return merged if merged.keys() <= new.keys() else None

    def _lay_out(self, span: Span, changes: Changes) -> None:
        if changes.added or len(changes.kept) < len(span.entries):
            lay_out = lay_out_flow if span.style else lay_out_block
            lay_out(self._splices, self._style, span, changes)

    def _rename(self, parent: Span, key: Span, name: str) -> None:
        write = self._style.flow if parent.style else self._style.scalar
        self._splices.replace(key.start, key.end, write(name, key.style))

    def _replace_in_flow(self, entry: EntrySpan, new: Any) -> None:
        splices, span = self._splices, entry.value
        indent = splices.indent_before(entry.start)
        written = _anchor_of(span) + self._style.flow(new, span.style, indent)
        if span.start == span.end and entry.key:
            splices.replace(entry.key.end, span.end, f": {written}")
        else:
            splices.replace(span.start, span.end, written)

    def _replace_in_block(self, entry: EntrySpan, old: Any, new: Any) -> None:
        """Rewrite the whole value of an entry in a block map or list, and keep its comments."""
        splices, span = self._splices, entry.value
        is_block_scalar = span.style in ("|", ">")
        loses_final_newline = is_block_scalar and old == f"{new}\n" and not old.endswith("\n\n")
        if loses_final_newline:
            header = _HEADER_WITHOUT_CHOMPING.match(splices.after(span.content_start))
            if header and isinstance(new, str):  # `|-` drops the final line break.
                splices.insert(span.content_start + 1, "-")
                return
        column = len(splices.before(entry.start))
        head, lines = self._style.value(new, column, in_list=entry.key is None)
        if span.style and span.entries and isinstance(new, dict | list):
            head, lines = self._style.flow(new), ""
        elif span.style in ("'", '"') and isinstance(new, str):
            head, lines = self._style.scalar(new, span.style), ""
        head = (_anchor_of(span) + head).rstrip()
        if not lines and not span.is_block and span.start < span.end:
            splices.replace(span.start, span.end, head)
            return
        comment = splices.comment_after(entry.opening if span.is_block else span.end)
        if head or comment or entry.key:
            space = " " if head else ""
            written = f"{space}{head}{comment}\n{lines}"
        else:
            written = " " * (self._style.dash_width - 1) + lines.lstrip(" ")
        end = splices.next_line(span.end)
        splices.replace(entry.opening, end, written + comments_in(splices, self._style, entry, end))

    def _shared_anchor_error(self, alias: Span) -> ChartgenError:
        line = (self._place.line or 1) + self._splices.text.count("\n", 0, alias.start)
        return ChartgenError("shared-anchor", self._place._replace(line=line), name=alias.anchor)


def _anchor_of(span: Span) -> str:
    return f"&{span.anchor} " if span.anchor and not span.target else ""
