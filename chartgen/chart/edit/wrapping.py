"""Wrap a workload's template in two lines that add GPU access to its output.

The two lines pass the output through chartgen's `_engine.tpl`. To capture that output, the template
is included again with a flag set. A `define` would be simpler, but its name is global, so two
versions of a chart under one umbrella would render the same body.
"""

import re
from itertools import takewhile

from chartgen.chart.edit.go_template import Part, top_level_parts
from chartgen.files.jinja import go_string
from chartgen.files.lines import find_last, insert_lines, remove_last, remove_span

_OPEN = (
    '{{ if hasKey . "chartgenInner" }}'
    "{{/* chartgen: this line and the matching else add GPU access to the output */ -}}"
)
_CLOSE = (
    'else }}{{ include (print .Template.BasePath "/chartgen/_engine.tpl") '
    '(dict "root" . "file" %s) }}{{ end -}}'
)
# These match chartgen's own actions alone, so that text beside them is never removed.
# They accept _wrap.tpl too, which a chart in the format chartgen/v1 includes.
_OPEN_PATTERN = r'\{\{-? if hasKey \. "chartgenInner" -?\}\}(?:\{\{/\* chartgen: [^\r\n]*?\}\})?'
_CLOSE_PATTERN = (
    r'\{\{-? else -?\}\}\{\{[^{}\r\n]*"/chartgen/_(?:engine|wrap)\.tpl"[^\r\n]*?\{\{-? end -?\}\}'
)
_BLANK_REST_OF_LINE = re.compile(r"[ \t]*\r?\n")
_MOVED_DEFINE = re.compile(r"\{\{(?:- )?/\* chartgen moved the define (\S*) below \*/(?: -)?\}\}")


def wrap(text: str, file: str) -> str:
    """Put the two lines around a template's text. `file` is its path under `templates/`.

    A define cannot be inside an `if`. Defines at the top or bottom stay outside the two lines. A
    define in the middle moves below the closing line, and leaves a placeholder comment that trims
    the same whitespace.
    """
    parts = top_level_parts(text)
    start = _wrap_start(text, parts)
    end = max(start, _wrap_end(text, parts))
    moved: list[str] = []
    for part in reversed(parts):
        if part.kind == "define" and start <= part.start < end:
            define = text[part.start : part.end]
            placeholder = _placeholder(define)
            text = text[: part.start] + placeholder + text[part.end :]
            end += len(placeholder) - len(define)
            moved.insert(0, define)
    # A newline that has to be added before the closing line must not reach the output.
    trim = "" if end == 0 or text[end - 1] == "\n" else "-"
    closing_line = "{{" + trim + " " + _CLOSE % go_string(file)
    text = insert_lines(text, end, [closing_line, *moved])
    return insert_lines(text, start, [_OPEN])


def is_wrapped(text: str) -> bool:
    return find_last(text, _CLOSE_PATTERN) is not None


def unwrap(text: str) -> str:
    """Undo `wrap`. Text that is not wrapped comes back as it is."""
    for placeholder in reversed(list(_MOVED_DEFINE.finditer(text))):
        text = _move_back(text, placeholder)
    return remove_last(remove_last(text, _CLOSE_PATTERN), _OPEN_PATTERN)


def _wrap_start(text: str, parts: list[Part]) -> int:
    """Find the position for the opening line: below the defines at the top."""
    leading = takewhile(lambda part: part.kind != "content", parts)
    defines = [part for part in leading if part.kind == "define"]
    for part in reversed(defines):
        if rest_of_line := _BLANK_REST_OF_LINE.match(text, part.end):
            return rest_of_line.end()
    return 0


def _wrap_end(text: str, parts: list[Part]) -> int:
    """Find the position for the closing line: above the defines at the bottom."""
    trailing = list(takewhile(lambda part: part.kind != "content", reversed(parts)))[::-1]
    for index, part in enumerate(trailing):
        starts_line = text.startswith("{{", part.start) and text[: part.start].endswith("\n")
        if starts_line and any(later.kind == "define" for later in trailing[index:]):
            return part.start
    return len(text)


def _define_name(define: str) -> str:
    name = re.search(r'define\s*["`]([^"`]*)', define)
    return re.sub(r"[\s*]", "_", name[1]) if name else ""


def _placeholder(define: str) -> str:
    """Write the comment that replaces a moved define, and trims the same whitespace."""
    left = "- " if re.match(r"\{\{-\s", define) else ""
    right = " -" if re.search(r"\s-\}\}\Z", define) else ""
    comment = f"/* chartgen moved the define {_define_name(define)} below */"
    return "{{" + left + comment + right + "}}"


def _move_back(text: str, placeholder: re.Match[str]) -> str:
    """Replace a placeholder with its moved define. Change nothing if that define is not found."""
    close = find_last(text, _CLOSE_PATTERN)
    if close is None or close.start() < placeholder.end():
        return text
    index = sum(other.start() < placeholder.start() for other in _MOVED_DEFINE.finditer(text))
    after_wrap = text[close.end() :]
    defines = [part for part in top_level_parts(after_wrap) if part.kind == "define"]
    # The moved defines are in their old order, unless someone has sorted them since.
    for part in [*defines[index:], *defines]:
        define = after_wrap[part.start : part.end]
        if _define_name(define) == placeholder[1]:
            text = remove_span(text, close.end() + part.start, close.end() + part.end)
            return text[: placeholder.start()] + define + text[placeholder.end() :]
    return text
