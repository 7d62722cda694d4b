"""For `new --from`, write data as YAML, with the pieces of Go template (nodes) that it holds."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from chartgen.commands.new.from_manifests.nodes import Action, Block, Entries, Guarded, Lines
from chartgen.files.yaml import dump

# Helm deletes this text from all that a template prints.
NO_VALUE = "<no value>"
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}
_SPACE_AT_EITHER_END = re.compile(r"\A\s|\s\n\Z|[ \t]\Z")  # One final newline does not count.
_LONGEST_PLAIN_KEY = 100


def template_lines(tree: Any, indent: int = 0) -> Iterator[str]:
    """Write a map or a list that is not empty. `{{` in its text stays text."""
    return _Writer(escapes=True).lines(tree, indent)


def data_lines(tree: Any, indent: int = 0) -> Iterator[str]:
    """Write a map or a list that is not empty, for a file that is not a template."""
    return _Writer(escapes=False).lines(tree, indent)


def needs_no_escapes(text: str) -> bool:
    """Say whether YAML can hold a text as it is, on one line or as a block, wherever it stands."""
    if NO_VALUE in text or not text.replace("\n", "").replace("\t", "").isprintable():
        return False
    if "\n" not in text:
        return "\t" not in text
    return not _SPACE_AT_EITHER_END.search(text)


def quoted(text: str) -> str:
    """Write a text in YAML's double quotes, with `<no value>` escaped so that Helm keeps it."""
    escaped = "".join(map(_escaped, text))
    return '"' + escaped.replace(NO_VALUE, "\\x3c" + NO_VALUE[1:]) + '"'


def _escaped(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isprintable():
        return character
    number = ord(character)
    return f"\\u{number:04x}" if number <= 0xFFFF else f"\\U{number:08x}"


@lru_cache(maxsize=4096, typed=True)
def _one_line(value: str | int | float | bool | None) -> str:
    """Format a scalar on one line, by dumping it as a list's item and dropping the dash."""
    if isinstance(value, str) and ("\n" in value or not needs_no_escapes(value)):
        return quoted(value)
    text = dump([value])[len("- ") : -len("\n")]
    return quoted(value) if isinstance(value, str) and text != value else text


class _Writer:
    def __init__(self, *, escapes: bool) -> None:
        self._escapes = escapes

    def lines(self, tree: Any, indent: int) -> Iterator[str]:
        if isinstance(tree, dict):
            for key, value in tree.items():
                yield from self._entry(key, value, indent)
        else:
            for item in tree:
                yield from self._entry(None, item, indent)

    def _entry(self, key: str | None, value: Any, indent: int) -> Iterator[str]:
        """Write one entry of a map, or with no key one of a list."""
        pad = " " * indent
        head = f"{pad}-" if key is None else f"{pad}{self._key(key)}:"
        if isinstance(value, Guarded):
            yield f"{pad}{{{{- {value.guard} }}}}"
            yield from self._entry(key, value.inner, indent)
            yield f"{pad}{{{{- end }}}}"
        elif isinstance(value, Entries):
            yield f"{pad}{{{{- {value.pipeline} | nindent {indent} }}}}"
        elif isinstance(value, Lines):
            yield from (pad + line for line in value.lines)
        elif isinstance(value, Block):
            yield head
            yield f"{pad}  {{{{- {value.pipeline} | nindent {indent + 2} }}}}"
        elif isinstance(value, Action):
            yield f"{head} {value.text}"
        elif isinstance(value, dict | list):
            yield from self._collection(head, value, indent, is_item=key is None)
        elif isinstance(value, str) and "\n" in value and needs_no_escapes(value):
            yield f"{head} |" if value.endswith("\n") else f"{head} |-"
            for line in self._text(value).removesuffix("\n").split("\n"):
                yield f"{pad}  {line}" if line else ""
        else:
            yield f"{head} {self._text(_one_line(value))}"

    def _collection(self, head: str, value: Any, indent: int, *, is_item: bool) -> Iterator[str]:
        if not value:
            yield f"{head} {value}"
            return
        first = next(iter(value.values() if isinstance(value, dict) else value))
        inner = self.lines(value, indent + 2)
        if is_item and not isinstance(first, Guarded | Entries | Lines):
            first_line = next(inner)[indent + 2 :]  # Unindented, to follow the dash.
            yield f"{head} {first_line}"
        else:
            yield head
        yield from inner

    def _key(self, key: str) -> str:
        return self._text(quoted(key) if len(key) > _LONGEST_PLAIN_KEY else _one_line(key))

    def _text(self, text: str) -> str:
        return text.replace("{{", '{{ "{{" }}') if self._escapes else text
