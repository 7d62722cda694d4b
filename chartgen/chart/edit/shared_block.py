"""Add chartgen's keys to a block of values that the maintainer wrote, or take them out again.

If values.yaml has its own `gpu: {enabled: false}`, `attach --adopt` adds keys such as `vendor`
beside `enabled`, and `detach` removes them. The other lines stay as they are.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.lines import newline_of
from chartgen.files.yaml.editing.blocks import not_block_key_error
from chartgen.files.yaml.editing.entries import (
    Entry,
    LineSplices,
    is_comment,
    load_values,
    parse_entries,
)
from chartgen.tree.matching import is_same
from chartgen.tree.overlay import merge
from chartgen.tree.paths import dig, nest


def add_entries(text: str, file: str, keys: Sequence[str], generated: str) -> str:
    """Add the entries of the `generated` block at the end of the maps that lack them.

    `text` is that of values.yaml, and `keys` is the path of the maintainer's block in it.
    `generated` is the YAML of chartgen's own block, under the key `gpu`.
    """
    root = parse_entries(text, file)
    generated_block = parse_entries(generated, file).children()["gpu"]
    block = root.descend(keys)
    if block is None:
        raise not_block_key_error(file, keys)
    splices = LineSplices(root.lines, newline_of(text))
    _add_missing(splices, block, generated_block, file, tuple(keys))
    result = splices.applied()
    if not is_same(load_values(result, file), merge([nest(keys, generated_block.data), root.data])):
        problem = "adding the GPU keys would change other values"
        raise ChartgenError("cannot-edit", Place(file), problem=problem)
    return result


def remove_entries(
    text: str, file: str, keys: Sequence[str], generated: str, shared: Mapping[str, Collection[str]]
) -> str:
    """Undo `add_entries`: remove the `generated` block's entries from the block at `keys`.

    `shared` names the maps that also hold the maintainer's keys, and lists the keys to remove from
    each.
    """
    root = parse_entries(text, file)
    generated_block = parse_entries(generated, file).children()["gpu"]
    block = root.descend(keys)
    if block is None:
        if dig(root.data, *keys) is not None:
            raise not_block_key_error(file, keys)
        return text
    comments = {line.strip() for line in generated.splitlines() if is_comment(line)}

    def is_generated_comment(line: str) -> bool:
        return line in comments or line.startswith("# -- ")

    splices = LineSplices(root.lines, newline_of(text))
    for entry in _generated_entries(block, generated_block, shared):
        for number in range(entry.top, entry.start):
            if is_generated_comment(root.lines[number].strip()):
                splices.replace(number, number + 1)
        splices.replace(entry.start, entry.end)
    return splices.applied()


def _add_missing(
    splices: LineSplices, existing: Entry, generated: Entry, file: str, keys: tuple[str, ...]
) -> None:
    """Plan to append the missing entries to each map, inner maps first."""
    existing_children = existing.children()
    if not existing_children:
        raise not_block_key_error(file, keys)
    added = []
    for key, entry in generated.children().items():
        if key not in existing_children:
            added += entry.head + entry.body
        elif entry.children():
            _add_missing(splices, existing_children[key], entry, file, (*keys, key))
    first_child = next(iter(existing_children.values()))
    splices.insert(existing.end_with_comments, added, first_child.column)


def _generated_entries(
    existing: Entry, generated: Entry, shared: Mapping[str, Collection[str]]
) -> Iterator[Entry]:
    for key, entry in existing.children().items():
        if key in shared:
            yield from (inner for name, inner in entry.children().items() if name in shared[key])
        elif key in generated.data:
            yield entry
