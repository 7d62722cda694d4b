"""Add and remove top-level keys of chartgen.yaml, each with the comment above it."""

from collections.abc import Collection, Sequence

from chartgen.diagnostics import Place
from chartgen.files.lines import append_lines
from chartgen.files.yaml import load_map
from chartgen.files.yaml.editing import edit_document
from chartgen.files.yaml.outline import outline


def without_keys(text: str, file: str, names: Collection[str]) -> str:
    """Remove top-level keys, and the comments directly above them."""
    root = outline(text)
    lines = text.splitlines(keepends=True)
    if root.is_block_map:
        key_lines = [node.start.line for name, node in root.children.items() if name in names]
        for key_line in reversed(key_lines):
            start = key_line
            while start > 1 and lines[start - 1].lstrip().startswith("#"):
                start -= 1
            del lines[start:key_line]
    kept = {name: value for name, value in load_map(text, file).items() if name not in names}
    return edit_document("".join(lines), kept, Place(file))


def with_lines(text: str, file: str, lines: Sequence[str]) -> str:
    """Append lines of YAML. If the layout does not allow that, merge in their data instead."""
    if not lines:
        return text
    root = outline(text)
    is_unindented_map = root.is_block_map and root.children["apiVersion"].start.column == 0
    has_end_marker = "\n..." in text
    if is_unindented_map and not has_end_marker:
        return append_lines(text, lines)
    return edit_document(text, load_map(text, file) | load_map("\n".join(lines), file), Place(file))
