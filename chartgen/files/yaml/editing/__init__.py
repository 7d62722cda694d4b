"""Make a YAML or JSON text hold new data, with the smallest change to the text."""

from chartgen.files.yaml.editing.document import edit_document
from chartgen.files.yaml.editing.stream import DocumentEdit, edit_stream

__all__ = ["DocumentEdit", "edit_document", "edit_stream"]
