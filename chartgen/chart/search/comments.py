"""Find the examples that a values.yaml has in its comments, to use as realistic values.

For example, `# cpu: 100m` indented below `limits: {}` gives a value for `limits`.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import load_documents
from chartgen.tree.paths import KeyPath, leaves

# The groups are the indentation, a list's dash, the key and its value.
_KEY = re.compile(r"""( *)(- +)?["']?([\w./-]+)["']?:(?: +(.*))?$""")
_ENTRY = re.compile(r""" *(- |["']?[\w./-]+["']?:( |$))""")
_PROSE = re.compile(
    r" *(ref|refs|see|note|default|e\.?g\.?|ex|examples?|docs?|info|warning|todo):", re.IGNORECASE
)
_EMPTY = re.compile(r"""(\{\}|\[\]|""|''|~|null)? *(#.*)?""")

Keys = list[tuple[int, str]]  # The keys above a line, each with its column.


def commented_examples(text: str) -> dict[KeyPath, Any]:
    """Map each value's path to its commented-out example. Prose may add paths that mean nothing."""
    examples: dict[KeyPath, Any] = {}
    above: Keys = []
    follows_empty = False
    lines = text.splitlines()
    for is_comment, run in groupby(lines, key=lambda line: line.lstrip().startswith("#")):
        if is_comment:
            for column, is_first, data in _yaml_blocks(list(run)):
                for path, example in _guess_paths(data, column, above, follows_empty and is_first):
                    if not _has_placeholder(example):
                        examples.setdefault(path, example)
            continue
        for line in run:
            follows_empty = False
            if match := _KEY.match(line.rstrip()):
                spaces, dash, key, value = match.groups("")
                column = len(spaces) + len(dash)
                above = [(start, name) for start, name in above if start < column]
                above.append((column, key))
                follows_empty = bool(_EMPTY.fullmatch(value))
    return examples


def _has_placeholder(example: Any) -> bool:
    """Say whether an example has a text such as `<integer>` in place of a value."""
    return any(re.fullmatch("<[^<>]+>", str(leaf)) for _, leaf in leaves(example))


def _guess_paths(
    data: Any, column: int, above: Keys, follows_empty: bool
) -> Iterator[tuple[KeyPath, Any]]:
    """Yield the paths that a block of commented YAML may be meant for, each with its value.

    `above` has the keys that enclose or precede the block. `follows_empty` says that the block
    comes right after a key with an empty value.
    """
    previous_key = tuple(key for _, key in above)
    is_inside = follows_empty and (column > above[-1][0] or isinstance(data, list))
    if is_inside and not (isinstance(data, dict) and previous_key[-1] in data):
        yield previous_key, data
    elif isinstance(data, dict):
        parent = tuple(key for start, key in above if start < column)
        for key, value in data.items():
            if not value:
                continue
            # An example may repeat its parent's key or its whole path, so try those too.
            for prefix in (parent, parent[:-1], ()):
                yield (*prefix, key), value


def _yaml_blocks(comments: list[str]) -> Iterator[tuple[int, bool, Any]]:
    """Yield (column, is the first block, data) for each block of YAML in some comment lines."""
    lines = [re.sub(r"#+ ?", "", line, count=1).rstrip() for line in comments]
    start, is_first = 0, True
    while start < len(lines):
        end, column = start + 1, _indent(lines[start])
        if _is_entry(lines[start]):
            while end < len(lines) and _continues_block(lines[end], column):
                end += 1
            with suppress(ChartgenError):
                yield column, is_first, load_documents("\n".join(lines[start:end]), "")[0].data
            is_first = False
        start = end


def _continues_block(line: str, column: int) -> bool:
    return _indent(line) > column or (_indent(line) == column and _is_entry(line))


def _is_entry(line: str) -> bool:
    return bool(_ENTRY.match(line)) and not _PROSE.match(line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
