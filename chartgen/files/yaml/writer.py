"""Write plain data as block YAML that Helm, kubectl and other readers all read back alike."""

import io
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from ruamel.yaml import events
from ruamel.yaml.tag import Tag

from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml.backend import event_writer
from chartgen.files.yaml.scalars import needs_quotes

_NO_TAG = Tag()
_SCALARS = (str, int, float, type(None))
_MAP_START = events.MappingStartEvent(None, None, True, flow_style=False)
_MAP_END = events.MappingEndEvent()
_LIST_START = events.SequenceStartEvent(None, None, True, flow_style=False)
_LIST_END = events.SequenceEndEvent()
# A literal block cannot keep these: odd line breaks, or blank space at either end.
_NOT_FOR_A_BLOCK = re.compile(r"[\r\x85\u2028\u2029\ufeff]|\A\s|\s\n\Z")


def dump(data: Any) -> str:
    """Write one document, without a separator. Keys keep their order, and no line is folded."""
    stream = io.BytesIO()
    emit = event_writer(stream)
    emit(events.StreamStartEvent(encoding="utf-8"))
    emit(events.DocumentStartEvent(explicit=False))
    try:
        _emit(data, emit)
    except UnicodeEncodeError as error:  # Only a command-line argument can hold such text.
        raise ChartgenError(
            "bad-encoding", reason=ascii(error.object[:80]), remedy="Give arguments in UTF-8."
        ) from None
    emit(events.DocumentEndEvent(explicit=False))
    emit(events.StreamEndEvent())
    return stream.getvalue().decode().replace("\n...\n", "\n")


def dump_all(objects: Iterable[Any]) -> str:
    return "---\n".join(dump(data) for data in objects)


def _emit(node: Any, emit: Callable[[Any], None]) -> None:
    if isinstance(node, dict):
        emit(_MAP_START)
        for key, value in node.items():
            emit(_scalar(key))
            _emit(value, emit)
        emit(_MAP_END)
    elif isinstance(node, list | tuple):
        emit(_LIST_START)
        for item in node:
            _emit(item, emit)
        emit(_LIST_END)
    elif isinstance(node, _SCALARS):
        emit(_scalar(node))
    else:
        raise TypeError(f"YAML holds maps, lists and scalars, not {type(node).__name__}")


@lru_cache(maxsize=4096, typed=True)
def _scalar(value: str | int | float | bool | None) -> events.ScalarEvent:
    style = None
    if isinstance(value, str):
        text = value
        if needs_quotes(text) or _NOT_FOR_A_BLOCK.search(text):
            style = '"'
        elif "\n" in text:
            style = "|"
    elif value is None:
        text = "null"
    else:
        text = str(value).lower()
        if isinstance(value, float) and "." not in text:
            text = text.replace("e", ".0e")  # YAML 1.1 readers need the decimal point.
    return events.ScalarEvent(None, _NO_TAG, (True, True), text, style=style)
