"""Change a YAML or JSON text, and keep the bytes that need no change.

Most callers use `edit_document` or `edit_stream`, which edit a text to match new data. The other
modules control the text more closely: `blocks` and `entry_merge` put generated comments into a
values file, and `json_members` adds to a schema without changing any of its lines.

Edits are planned in a `Splices`, which applies them together. `DocumentEdit` is one level above
that: it gives a document's new data, and says nothing about the text.
"""

from chartgen.files.yaml.editing.document import edit_document
from chartgen.files.yaml.editing.stream import changes_anything, edit_stream

__all__ = ["changes_anything", "edit_document", "edit_stream"]
