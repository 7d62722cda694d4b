"""Read a YAML or JSON file as documents, each with its data and its original text."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.yaml.json_text import as_yaml, split_json
from chartgen.files.yaml.reader import Duplicate, Reader
from chartgen.tree.paths import KeyPath, Map, dotted, path_to

# Like Helm, split at any line that starts with `---`, even `---apiVersion:`.
_SEPARATOR = re.compile(r"[\r\n]---")
# What stands above the data: a `---`, and blank, comment, `%` directive or `...` lines.
# The repeated group is atomic, because in Python 3.11.2 `(?:...)*+` keeps part of a failed match.
_PREAMBLE = re.compile(r"(?:---)?(?>[ \t]*+(?:[#%][^\r\n]*+|\.\.\.)?(?:\r\n?|\n|\Z))*+")
# A `{{` that no quote or `#` precedes on its line, as in an unrendered Helm template.
_TEMPLATE_ACTION = re.compile(r"""^(?:[^"'#\n]*[\s:-])?\{\{""", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\{\{ *(?!end\b|else\b)[A-Za-z_][-\w]* *\}\}")  # Such as {{ NAME }}.
CONFLICT_MARKER = re.compile(r"^<{7} ", re.MULTILINE)


class Document(NamedTuple):
    """One document. `data` is None when it holds only comments."""

    data: Any
    text: str
    place: Place
    duplicates: tuple[Duplicate, ...] = ()

    @property
    def preamble(self) -> str:
        """The separator, comments and blank lines above the data."""
        return _preamble(self.text)

    @property
    def body(self) -> str:
        return self.text[len(self.preamble) :]

    def place_of(self, parent: Any, path: KeyPath = ()) -> Place:
        """Locate `path`, which is relative to `parent`, a map or list in this document's data."""
        from chartgen.files.yaml.outline import line_of  # Loaded only for messages.

        parent_path = path_to(parent, self.data)
        if parent_path is None:
            return self.place
        line = self.place.line and self.place.line + line_of(self.body, (*parent_path, *path))
        return Place(self.place.file, line, dotted((*parent_path, *path)) or None)


class DocumentEdit(NamedTuple):
    """The new data for one document, and the new documents to put before and after it.

    `edit_stream` turns these edits into text. The document's own `text` stays as it was read.
    """

    document: Document
    is_changed: bool = False
    data: Any = None  # A changed document that holds None is removed.
    before: Sequence[Any] = ()
    after: Sequence[Any] = ()

    @property
    def results(self) -> list[Any]:
        """The data of the documents that take this one's place."""
        data = self.data if self.is_changed else self.document.data
        return [result for result in (*self.before, data, *self.after) if result is not None]


def load_documents(text: str, file: str) -> list[Document]:
    """Read YAML or JSON. Joined together, the documents' texts are `text` again."""
    reader = Reader(file)
    documents = []
    line = 1
    json_texts = split_json(text)
    for document_text in json_texts or _split_yaml(text):
        start = len(_preamble(document_text))
        data_line = line + _count_line_breaks(document_text[:start])
        body = as_yaml(document_text[start:]) if json_texts else document_text[start:]
        try:
            data, duplicates = reader.read(body, data_line)
        except ChartgenError as error:
            if error.code == "invalid-yaml":
                _raise_likely_cause(text, body, file, error.diagnostic.place)
            raise
        documents.append(Document(data, document_text, Place(file, data_line), tuple(duplicates)))
        line += _count_line_breaks(document_text)
    return documents


def _raise_likely_cause(text: str, body: str, file: str, place: Place) -> None:
    """Raise a clearer error if a git conflict or a template action made `body` invalid YAML."""
    if marker := CONFLICT_MARKER.search(text):
        line = text.count("\n", 0, marker.start()) + 1
        raise ChartgenError("merge-conflict", Place(file, line)) from None
    if _TEMPLATE_ACTION.search(body):
        placeholders = _PLACEHOLDER.findall(text)
        if len(placeholders) == text.count("{{"):
            raise ChartgenError("unfilled-placeholder", place, name=placeholders[0]) from None
        raise ChartgenError("unrendered-template", place) from None


def load_maps(text: str, file: str, *, allow_repeats: bool = False) -> list[Document]:
    """Read the documents of a settings file. Each must be a map without repeated keys."""
    documents = [doc for doc in load_documents(text, file) if doc.data is not None]
    for document in documents:
        if not isinstance(document.data, dict):
            raise ChartgenError(
                "invalid-yaml",
                document.place,
                problem="the top level is not a map",
                remedy="Write `key: value` lines, with a space after each colon.",
            )
        if document.duplicates and not allow_repeats:
            duplicate = document.duplicates[0]
            raise ChartgenError("duplicate-key", duplicate.place, name=duplicate.name)
    return documents


def load_map(text: str, file: str, *, allow_repeats: bool = False) -> Map:
    """Read the one map in a settings file. An empty file gives an empty map."""
    documents = load_maps(text, file, allow_repeats=allow_repeats)
    if len(documents) > 1:
        raise ChartgenError(
            "invalid-yaml",
            documents[1].place,
            problem="this file takes one document, and a second starts here",
            remedy="Remove the `---` line.",
        )
    return documents[0].data if documents else {}


def _count_line_breaks(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def _preamble(text: str) -> str:
    match = _PREAMBLE.match(text)
    return match[0] if match else ""


def _split_yaml(text: str) -> Iterator[str]:
    start = 0
    for separator in _SEPARATOR.finditer(text):
        yield text[start : separator.start() + 1]
        start = separator.start() + 1
    yield text[start:]
