"""Split a Go template into its actions and its top-level parts. `go_tree.py` parses those."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from chartgen.diagnostics import ChartgenError, Place

_COMMENT = re.compile(r"\{\{(?:-\s)?/\*.*?\*/(?:\s-)?\}\}", re.DOTALL)
# An action ends at the first `}}` outside a quoted string.
# The repeated groups are atomic, because in Python 3.11.2 `(?:...)*+` keeps part of a failed try.
_ACTION = re.compile(
    r"""\{\{(?>[^"'`}]++|"(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+'|`[^`]*+`|\}(?!\}))*+\}\}"""
)
_KEYWORD = re.compile(r"\{\{(?:-\s)?\s*(\w*)")
_COMMENT_START = re.compile(r"\{\{(?:-\s)?/\*")
OPENERS = ("if", "range", "with", "define", "block")


class TemplateSyntaxError(ValueError):
    def __init__(self, problem: str, text: str, position: int) -> None:
        super().__init__(problem)
        self.line = text.count("\n", 0, position) + 1


@contextmanager
def syntax_errors_in(file: str) -> Iterator[None]:
    """Turn a TemplateSyntaxError into an error for the user, at its line of `file`."""
    try:
        yield
    except TemplateSyntaxError as error:
        raise ChartgenError("invalid-template", Place(file, error.line), problem=error) from None


class Part(NamedTuple):
    """One top-level stretch of a template.

    `silent` is blank text or a comment; `content` is anything else that is not a define.
    """

    kind: Literal["define", "silent", "content"]
    start: int
    end: int


def top_level_parts(text: str) -> list[Part]:
    """Split a template into parts that cover it exactly. A whole block is one part."""
    parts = []
    opened: list[tuple[str, int]] = []
    for keyword, start, end in tokens_in(text):
        if keyword in OPENERS:
            if keyword == "define" and opened:
                raise TemplateSyntaxError("a `define` is inside another block", text, start)
            opened.append((keyword, start))
        elif keyword == "end":
            if not opened:
                raise TemplateSyntaxError("an `end` has no block to close", text, start)
            opener, start = opened.pop()
            if not opened:
                parts.append(Part("define" if opener == "define" else "content", start, end))
        elif not opened:
            if keyword == "else":
                raise TemplateSyntaxError("an `else` is outside any block", text, start)
            parts.append(Part("silent" if keyword is None else "content", start, end))
    if opened:
        opener, start = opened[-1]
        raise TemplateSyntaxError(f"this {opener} has no end", text, start)
    return parts


def tokens_in(text: str) -> Iterator[tuple[str | None, int, int]]:
    """Yield the keyword, start and end of each action and each stretch of text.

    The keyword is an action's first word, "" for text, and None for a comment or blank text.
    """
    position = 0
    while position < len(text):
        start = text.find("{{", position)
        if start != position:
            end = len(text) if start < 0 else start
            is_blank = not text[position:end].strip(" \t\r\n")
            yield (None if is_blank else ""), position, end
            position = end
            continue
        is_comment = _COMMENT_START.match(text, start)
        pattern = _COMMENT if is_comment else _ACTION
        token = pattern.match(text, start)
        keyword = _KEYWORD.match(text, start)
        if token is None or keyword is None:
            raise TemplateSyntaxError("an action is not closed", text, start)
        yield (None if is_comment else keyword[1]), start, token.end()
        position = token.end()
