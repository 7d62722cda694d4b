"""Parse `--set` and its variants as Helm does: `a.b=1,list[0].c=x,d={x,y}`, with escapes."""

import json
import re
import sys
from pathlib import Path
from typing import Any

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.plain_data import plain_data
from chartgen.files.reading import decode, read_stream, read_text
from chartgen.files.yaml.json_text import skip_space
from chartgen.files.yaml.reader import too_deep
from chartgen.tree.overlay import merge
from chartgen.tree.paths import KeyPath, Map, clone, dotted

# In the order in which Helm applies them, whatever their order on the command line.
SET_FLAGS = ("--set-json", "--set", "--set-string", "--set-file", "--set-literal")
_REMEDIES = {
    "--set-json": """Write key=JSON as for Helm, such as 'gpu.vendor=["nvidia","amd"]'.""",
    "--set-literal": "Write one key=value as for Helm.",
}
_JSON = json.JSONDecoder()
_MAX_INDEX = 65536
_MAX_KEY_PARTS = 31
_INTEGER = re.compile(r"[-+]?[0-9]{1,19}")
_CONSTANTS = {"true": True, "false": False, "null": None, "0": 0}


class _SyntaxError(Exception):
    pass


def escaped_key(key: str) -> str:
    """Spell one key of a map as `--set` reads it."""
    return re.sub(r"[.,=\[\\]", r"\\\g<0>", key)


def apply_set(values: Map, text: str, flag: str = "--set") -> Map:
    """Apply the text of one of `SET_FLAGS` to `values` in place, and return only what it set."""
    scanner = _Scanner(text, flag)
    assigned: Map = {}
    try:
        if flag == "--set-json" and text.lstrip().startswith("{"):
            assigned = scanner.value()
            if not scanner.at_end():
                raise _SyntaxError("more text follows the JSON object")
            values.update(merge([values, assigned]))
        while not scanner.at_end():
            path = scanner.path()
            value = scanner.value()
            _assign(values, path, value)
            _assign(assigned, path, clone(value))
    except _SyntaxError as error:
        remedy = _REMEDIES.get(flag)
        raise ChartgenError(
            "invalid-set", Place(flag), text=text, problem=error, remedy=remedy
        ) from None
    return assigned


class _Scanner:
    """Reads the keys and the values in the text of one flag."""

    def __init__(self, text: str, flag: str) -> None:
        self._text = text
        self._position = 0
        self._flag = flag
        self._is_literal = flag == "--set-literal"

    def at_end(self) -> bool:
        return self._position >= len(self._text)

    def path(self) -> KeyPath:
        steps: list[str | int] = []
        stop = "."
        while stop != "=":
            if stop == ".":
                key, stop = self._until("=[." if self._is_literal else "=[,.")
                if not key:
                    raise _SyntaxError("a key is empty")
                steps.append(key)
            elif stop == "[":
                steps.append(self._index())
                extra, stop = self._until("[.=")
                if extra:
                    raise _SyntaxError(f"'{extra}' follows a list index")
            else:
                raise _SyntaxError(f"the key '{dotted(steps)}' has no value")
            if len(steps) > _MAX_KEY_PARTS:
                raise _SyntaxError(f"the key has more than {_MAX_KEY_PARTS} parts")
        return tuple(steps)

    def value(self) -> Any:
        if self._is_literal:
            return self._until("")[0]
        if self._flag == "--set-json":
            return self._json()
        if not self._skip("{"):
            return self._typed(self._until(",")[0])
        items = []
        stop = ","
        while stop == ",":
            item, stop = self._until(",}")
            items.append(self._typed(item))
        if not stop:
            raise _SyntaxError("a list must end with }")
        self._skip(",")
        return items

    def _json(self) -> Any:
        """Read one JSON value and the comma after it. An empty value means null."""
        value = None
        self._position = skip_space(self._text, self._position)
        if not self.at_end() and not self._text.startswith(",", self._position):
            try:
                value, end = _JSON.raw_decode(self._text, self._position)
            except ValueError as error:
                raise _SyntaxError(f"the value is not JSON ({error})") from None
            except RecursionError:
                raise too_deep(Place(self._flag)) from None
            value = plain_data(value, Place(self._flag))
            self._position = skip_space(self._text, end)
        self._skip(",")
        return value

    def _index(self) -> int:
        text, stop = self._until("]")
        if not stop or not _INTEGER.fullmatch(text) or not 0 <= int(text) <= _MAX_INDEX:
            raise _SyntaxError(f"a list index is a number from 0 to {_MAX_INDEX} in brackets")
        return int(text)

    def _typed(self, text: str) -> Any:
        """Give a value its type.

        Only booleans, null and plain integers are recognised; `1.5` and `010` stay text.
        """
        if self._flag == "--set-string":
            return text
        if self._flag == "--set-file":
            return _content_of(text)
        if text.lower() in _CONSTANTS:
            return _CONSTANTS[text.lower()]
        is_int64 = _INTEGER.fullmatch(text) and text[0] != "0" and -(2**63) <= int(text) < 2**63
        return int(text) if is_int64 else text

    def _skip(self, char: str) -> bool:
        """Step over `char` if it comes next, and say whether it did."""
        is_next = self._text.startswith(char, self._position)
        if is_next:
            self._position += 1
        return is_next

    def _until(self, stops: str) -> tuple[str, str]:
        """Read up to one of `stops`. Return the text and that character, which is "" at the end."""
        chars: list[str] = []
        while not self.at_end():
            escaped = not self._is_literal and self._skip("\\")
            char = self._text[self._position : self._position + 1]
            self._position += 1
            if not escaped and char in stops:
                return "".join(chars), char
            chars.append(char)
        return "".join(chars), ""


def _content_of(file: str) -> str:
    if file.strip() == "-":
        return decode(read_stream(sys.stdin.buffer, "<stdin>"), "<stdin>")
    return read_text(Path(file))


def _assign(values: Map, path: KeyPath, value: Any) -> None:
    """Set the value at `path`, and create the maps and lists on the way as Helm does."""
    parent: Any = values
    for depth, step in enumerate(path):
        if isinstance(step, int):
            parent.extend([None] * (step + 1 - len(parent)))
        if depth == len(path) - 1:
            parent[step] = value
            return
        child_type = list if isinstance(path[depth + 1], int) else dict
        if isinstance(step, str):
            parent.setdefault(step, child_type())
        elif not isinstance(parent[step], child_type):
            may_replace_item = child_type is dict or parent[step] is None
            if may_replace_item:
                parent[step] = child_type()
        parent = parent[step]
        if not isinstance(parent, child_type):
            kind = "list" if child_type is list else "map"
            raise _SyntaxError(f"'{dotted(path[: depth + 1])}' is already set, and not to a {kind}")
