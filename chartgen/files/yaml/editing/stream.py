"""Change, remove and add documents in a YAML or JSON file, and keep the rest of its text."""

import re
from collections.abc import Sequence
from typing import Any

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.lines import newline_of
from chartgen.files.yaml.documents import Document, DocumentEdit
from chartgen.files.yaml.editing.document import document_style, edit_document, holds
from chartgen.files.yaml.editing.style import Style
from chartgen.files.yaml.json_text import split_json

_BARE_SEPARATOR = re.compile(r"\A---[ \t]*(?:\r\n?|\n)")
# Everything up to the last blank line, or else just the `---` line.
_UP_TO_A_BLANK_LINE = re.compile(r"(?s).*(?:\n[ \t]*\r?\n|\r\r)|---[^\r\n]*(?:\r\n?|\n)")


def changes_anything(edits: Sequence[DocumentEdit]) -> bool:
    return any(edit.is_changed or edit.before or edit.after for edit in edits)


def edit_stream(edits: Sequence[DocumentEdit]) -> str:
    """Give a file's new text, from an edit for each of its documents. See `edit_document`."""
    text = "".join(edit.document.text for edit in edits)
    stream = _Stream(newline_of(text, allow_cr=True), is_json=bool(split_json(text)))
    for number, edit in enumerate(edits):
        stream.add(edit, is_first=number == 0)
    edited = "".join(stream.parts)
    expected = []
    for edit in edits:
        expected += edit.results
    if not holds(edited, expected):
        raise ChartgenError("cannot-keep-style", Place(edits[0].document.place.file))
    return edited


def _header_of(document: Document) -> str:
    """Return the separator, and the comments that a blank line sets apart from the data.

    Such comments, a licence for example, do not belong to this document.
    """
    match = _UP_TO_A_BLANK_LINE.match(document.preamble)
    return match[0] if match else ""


class _Stream:
    """Builds a file's new text, one document at a time."""

    def __init__(self, newline: str, *, is_json: bool) -> None:
        self.parts: list[str] = []
        self._newline = newline
        self._is_json = is_json
        self._awaits_data = False  # `parts` ends in a separator or header with no data yet.

    def add(self, edit: DocumentEdit, *, is_first: bool) -> None:
        document = edit.document
        text = document.text
        is_removed = edit.is_changed and edit.data is None
        if edit.is_changed and not is_removed:
            text = edit_document(text, edit.data, document.place, self._newline)
        if edit.before or is_removed:
            header = document.preamble if is_first and is_removed else _header_of(document)
            text = text[len(header) :]
            if is_first or "#" in header:
                self._put(header)
                self._awaits_data = True
        style = document_style(document) if edit.before or edit.after else Style()
        self._put_new(edit.before, style)
        if not is_removed:
            self._put(text, needs_separator=bool(edit.before))
        self._put_new(edit.after, style)

    def _put_new(self, documents: Sequence[Any], style: Style) -> None:
        for data in documents:
            text = style.document(data).replace("\n", self._newline)
            self._put(text, needs_separator=True)

    def _put(self, text: str, *, needs_separator: bool = False) -> None:
        if self._awaits_data:
            text = _BARE_SEPARATOR.sub("", text)
        elif needs_separator and self.parts and not (self._is_json or text.startswith("---")):
            text = f"---{self._newline}{text}"
        if not text:
            return
        is_one_json_line = self._is_json and not needs_separator
        if self.parts and not self.parts[-1].endswith(("\n", "\r")) and not is_one_json_line:
            self.parts.append(self._newline)
        self.parts.append(text)
        self._awaits_data = False
