"""Write new YAML or JSON values with the indentation of the document that they are added to."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from chartgen.files.yaml.compact import flow
from chartgen.files.yaml.editing.splices import Splices
from chartgen.files.yaml.json_text import indent_step
from chartgen.files.yaml.spans import Span
from chartgen.files.yaml.writer import dump


class Style(NamedTuple):
    """How a document is indented, and how to write values to match."""

    map_indent: int = 2
    list_indent: int = 0  # From a key to the dashes of its list.
    dash_width: int = 2  # From a dash to its item.
    is_json: bool = False
    json_indent: str = "  "
    block_text: bool = True  # Whether text of several lines may be written after a |.

    def document(self, data: Any) -> str:
        """Write a whole document, without a `---`."""
        if self.is_json or not data or not isinstance(data, dict | list):
            return self.flow(data, indent="") + "\n"
        entries = data.items() if isinstance(data, dict) else ((None, item) for item in data)
        return "".join(self.entry(name, value, 0) for name, value in entries)

    def entry(self, name: str | None, value: Any, column: int) -> str:
        """Write a key with its value, or a list item if `name` is None."""
        head, lines = self.value(value, column, in_list=name is None)
        opening = "-".ljust(self.dash_width) if name is None else f"{self.scalar(name)}: "
        if head:
            return f"{' ' * column}{opening}{head}\n{lines}"
        if name is None:
            return f"{' ' * column}{opening}{lines.lstrip(' ')}"
        return f"{' ' * column}{opening.rstrip()}\n{lines}"

    def value(self, value: Any, column: int, *, in_list: bool) -> tuple[str, str]:
        """Write the value of a key or dash at `column`. Return its first line and the rest."""
        inner = column + (self.dash_width if in_list else self.map_indent)
        if value and isinstance(value, dict):
            return "", "".join(self.entry(key, item, inner) for key, item in value.items())
        if value and isinstance(value, list):
            inner = inner if in_list else column + self.list_indent
            return "", "".join(self.entry(None, item, inner) for item in value)
        head, *lines = _dump_as_item(value).split("\n")
        if self.block_text and head in ("|", "|-"):
            indent = " " * inner
            return head, "".join(f"{indent}{line[2:]}\n" if line else "\n" for line in lines)
        return self.scalar(value), ""

    def scalar(self, value: Any, quote: str = "") -> str:
        """Write a scalar or an empty collection on one line, outside any brackets."""
        if isinstance(value, str) and quote == "'" and value.isprintable():
            return "'" + value.replace("'", "''") + "'"
        if isinstance(value, str) and quote == '"' and value.isprintable():
            return json.dumps(value, ensure_ascii=False)
        written = _dump_as_item(value)
        return written if written.isprintable() else flow(value)

    def flow(self, value: Any, quote: str = "", indent: str | None = None) -> str:
        """Write a value inside brackets. With an `indent`, JSON takes a line for each member."""
        if not self.is_json:
            is_quoted = isinstance(value, str) and quote in ("'", '"')
            return self.scalar(value, quote) if is_quoted and value.isprintable() else flow(value)
        if indent is None:
            return json.dumps(value, ensure_ascii=False)
        written = json.dumps(value, ensure_ascii=False, indent=self.json_indent)
        return written.replace("\n", f"\n{indent}")


def _dump_as_item(value: Any) -> str:
    """Write a value as it would follow a list's dash. Further lines are indented by two spaces."""
    return dump([value]).removeprefix("- ").removesuffix("\n")


def style_of(splices: Splices, root: Span | None, *, is_json: bool) -> Style:
    """Find the indentation that a document uses most."""
    if is_json:
        return Style(is_json=True, json_indent=indent_step(splices.text))
    if root is None:
        return Style()
    widths: dict[str, Any] = {}
    for (field, width), _ in Counter(_indents(splices, root)).most_common():
        widths.setdefault(field, width)
    return Style(**widths)


def _indents(splices: Splices, span: Span) -> Iterator[tuple[str, int]]:
    """Yield a field of `Style` and its width for each nested block map or list."""
    if span.style:
        return
    for entry in span.entries:
        value = entry.value
        if value.entries and value.is_block:
            indent = len(splices.before(value.entries[0].start)) - len(splices.before(entry.start))
            if entry.key:
                yield f"{value.kind}_indent", indent
            elif not splices.starts_line(value.entries[0].start):
                yield "dash_width", indent
            yield from _indents(splices, value)
