"""Tell from a template's text where in the YAML an action's output is printed.

For example, `{{ toYaml .Values.extra }}` among the items of `env:` prints a list under that key.
`lint` and `snapshot` invent values to try a chart with, and so must know that this one is a list.
"""

import re
from typing import NamedTuple

_ACTION = re.compile(r"\{\{.*?\}\}", re.DOTALL)
# The end of a line such as `key: {{ .Values.a }}`, whose action prints no block.
_PRINTED_SCALAR = re.compile(r": +\{\{ *(?!-|if|with|range)(?!.*(indent|toYaml)).*\}\} *\n")
# The groups are the indentation, a list's dashes, a key, its colon and the rest.
_LINE = re.compile(r"( *)((?:- +)*)([\w./\"-]*)(:?) *(.*)")
_LOOK_BACK = 3000  # In characters.


class Surroundings(NamedTuple):
    key: str  # The key under which the output stands.
    # "list" if the lines around it are list items, "map" if they are map entries, "text" in a block
    # scalar, and otherwise "".
    shape: str
    is_inline: bool = False  # The output continues a line, as after `key: `.


def surroundings(text: str, start: int, position: int, indent: int | None) -> Surroundings | None:
    """Describe the YAML around the action at `position`, judging by `text[start:position]`.

    Return None if that text has only actions and whitespace. `indent` is the width that the action
    passes to `indent` or `nindent`: None without such a call, and negative if the width is unknown.
    """
    before = text[max(start, position - _LOOK_BACK) : position]
    above = _ACTION.sub("", _PRINTED_SCALAR.sub(": text\n", before)).split("\n")
    if not any(map(str.strip, above)):
        return None
    if indent is None and above[-1].strip():
        named = re.search(r"([\w.-]+): *[\"']?$", above[-1])
        return Surroundings(named[1] if named else "", "", is_inline=True)
    column = len(above[-1]) if indent is None or indent < 0 else indent
    shape = ""
    for line in reversed(above):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        spaces, dashes, key, colon, rest = _LINE.findall(line)[0]
        key_column = len(spaces) + len(dashes)
        may_open_a_list = key_column == column and not rest and shape != "map"
        if dashes and len(spaces) == column:
            shape = shape or "list"
        elif colon and (key_column < column or may_open_a_list):
            return Surroundings(key, "text" if rest.startswith(("|", ">")) else shape)
        elif key_column == column:
            shape = shape or "map"
    return Surroundings("", shape)
