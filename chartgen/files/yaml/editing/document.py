"""Edit the text of one YAML or JSON document to hold new data, and check by reading it back."""

from collections.abc import Iterator
from typing import Any

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.lines import newline_of
from chartgen.files.yaml.documents import Document, load_documents
from chartgen.files.yaml.editing.editor import Editor
from chartgen.files.yaml.editing.splices import Splices
from chartgen.files.yaml.editing.style import Style, style_of
from chartgen.files.yaml.json_text import split_json
from chartgen.files.yaml.spans import spans_of
from chartgen.tree.matching import is_same


def edit_document(text: str, data: Any, place: Place, newline: str | None = None) -> str:
    """Change the text of one document so that it holds `data`.

    Lines that need no change keep their bytes, and new ones follow the document's style. Old keys
    keep their order. `place` is the line at which the data starts, for errors.

    Raises ChartgenError if an anchor would also change a value that must stay the same, or
    if the result does not read back as `data`.
    """
    for edited in _attempts(text, data, place, newline or newline_of(text, allow_cr=True)):
        if holds(edited, [data]):
            return edited
    raise ChartgenError("cannot-keep-style", place)


def holds(text: str, documents: list[Any]) -> bool:
    """Say whether `text` reads as these documents, apart from empty ones."""
    try:
        actual = [doc.data for doc in load_documents(text, "") if doc.data is not None]
    except ChartgenError:
        return False
    return is_same(actual, [data for data in documents if data is not None])


def document_style(document: Document) -> Style:
    """Detect how a document is indented, and whether it is JSON."""
    body = document.body
    is_json = bool(split_json(body))
    return style_of(Splices(body, "\n"), spans_of(body, is_json=is_json), is_json=is_json)


def _attempts(text: str, data: Any, place: Place, newline: str) -> Iterator[str]:
    """Yield edited texts, starting with the one that is closest to the original."""
    (document,) = load_documents(text, place.file or "")
    ending = "" if text.endswith(("\n", "\r")) or not text else newline
    if ending:
        yield _edit(document, ending, data, place, newline).removesuffix(ending)
        # Parse again with a final newline, which becomes part of a block scalar at the very end.
        (document,) = load_documents(text + ending, place.file or "")
    yield _edit(document, "", data, place, newline)
    # A new block scalar can absorb an indented comment below it, so try without block scalars.
    yield _edit(document, "", data, place, newline, block_text=False)


def _edit(
    document: Document, ending: str, data: Any, place: Place, newline: str, block_text: bool = True
) -> str:
    body = document.body + ending
    is_json = bool(split_json(body))
    root = spans_of(body, is_json=is_json)
    splices = Splices(body, newline)
    style = style_of(splices, root, is_json=is_json)._replace(block_text=block_text)
    if root:
        Editor(splices, style, place).edit_root(root, document.data, data)
    elif data is not None:
        splices.insert(len(body), style.document(data))
    return document.preamble + splices.applied()
