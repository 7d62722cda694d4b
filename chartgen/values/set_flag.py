"""Helm's `--set` syntax: `a.b=1,list[0].c=x,d={x,y}`, with backslash escapes."""

import re
from typing import Any

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.trees import KeyPath, Map, dotted

_MAX_INDEX = 65536
_MAX_STEPS = 31
_INTEGER = re.compile(r"[-+]?[0-9]{1,19}")
_WORDS = {"true": True, "false": False, "null": None, "0": 0}


class _SyntaxError(Exception):
    pass


def apply_set(values: Map, text: str, *, as_strings: bool = False) -> None:
    """Change `values` in place as `--set text` does, or `--set-string text`."""
    scanner = _Scanner(text, as_strings)
    try:
        while not scanner.at_end():
            path = scanner.path()
            _assign(values, path, scanner.value())
    except _SyntaxError as error:
        flag = Place("--set-string" if as_strings else "--set")
        raise ChartgenError("invalid-set", flag, text=text, problem=error) from None


class _Scanner:
    def __init__(self, text: str, as_strings: bool) -> None:
        self._text = text
        self._position = 0
        self._as_strings = as_strings

    def at_end(self) -> bool:
        return self._position >= len(self._text)

    def path(self) -> KeyPath:
        steps: list[str | int] = []
        stop = "."
        while stop != "=":
            if stop == ".":
                key, stop = self._until("=[,.")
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
            if len(steps) > _MAX_STEPS:
                raise _SyntaxError(f"the key has more than {_MAX_STEPS} parts")
        return tuple(steps)

    def value(self) -> Any:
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

    def _index(self) -> int:
        text, stop = self._until("]")
        if not stop or not _INTEGER.fullmatch(text) or not 0 <= int(text) <= _MAX_INDEX:
            raise _SyntaxError(f"a list index is a number from 0 to {_MAX_INDEX} in brackets")
        return int(text)

    def _typed(self, text: str) -> Any:
        """Give a value its type.

        Only booleans, null and plain integers are recognised; `1.5` and `010` stay text.
        """
        if self._as_strings:
            return text
        if text.lower() in _WORDS:
            return _WORDS[text.lower()]
        if _INTEGER.fullmatch(text) and text[0] != "0" and -(2**63) <= int(text) < 2**63:
            return int(text)
        return text

    def _skip(self, char: str) -> bool:
        found = self._text.startswith(char, self._position)
        self._position += found
        return found

    def _until(self, stops: str) -> tuple[str, str]:
        """The text up to one of `stops`, and which it was; "" at the end of the input."""
        chars: list[str] = []
        while not self.at_end():
            escaped = self._skip("\\")
            char = self._text[self._position : self._position + 1]
            self._position += 1
            if not escaped and char in stops:
                return "".join(chars), char
            chars.append(char)
        return "".join(chars), ""


def _assign(values: Map, path: KeyPath, value: Any) -> None:
    holder: Any = values
    for depth, step in enumerate(path):
        if isinstance(step, int):
            holder.extend([None] * (step + 1 - len(holder)))
        if depth == len(path) - 1:
            holder[step] = value
            return
        wanted = list if isinstance(path[depth + 1], int) else dict
        if isinstance(step, str):
            holder.setdefault(step, wanted())
        elif not isinstance(holder[step], wanted) and (wanted is dict or holder[step] is None):
            holder[step] = wanted()
        holder = holder[step]
        if not isinstance(holder, wanted):
            kind = "list" if wanted is list else "map"
            raise _SyntaxError(f"'{dotted(path[: depth + 1])}' is already set, and not to a {kind}")
