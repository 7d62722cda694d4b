"""Change a YAML or JSON text, and keep the bytes that need no change.

Most callers give the new data to `edit_document`, or to `edit_stream` for a file of several
documents. The other modules control the text more closely: `blocks` and `entry_merge` put generated
comments into a values file, and `json_members` adds to a schema without changing any of its lines.
"""

from chartgen.files.yaml.editing.document import edit_document
from chartgen.files.yaml.editing.stream import changes_anything, edit_stream

__all__ = ["changes_anything", "edit_document", "edit_stream"]
