"""Parse YAML into events, and work around a fault of the C parser.

The parser refuses a colon inside an unquoted scalar in braces or brackets, as in
`{image: nginx:1.27}`, which Helm and kubectl accept. Such a document is parsed again with a
stand-in for those colons.
"""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from ruamel.yaml.events import ScalarEvent
from ruamel.yaml.scanner import ScannerError

from chartgen.files.yaml.backend import event_reader

NextEvent = Callable[[], Any]
T = TypeVar("T")

_INNER_COLON = re.compile(r"""(?<!["']):(?=\S)""")
_STAND_IN = "\U0010fffd"  # One private-use character, so the parser's positions do not shift.


def parse(text: str, consume: Callable[[NextEvent], T]) -> T:
    """Call `consume` with a function that returns the next event of `text`."""
    try:
        return consume(event_reader(text))
    except ScannerError as error:
        is_at_a_colon = text.startswith(":", error.problem_mark.index)
        if not is_at_a_colon or _STAND_IN in text:
            raise
    next_event = event_reader(_INNER_COLON.sub(_STAND_IN, text))

    def with_colons_back() -> Any:
        event = next_event()
        if type(event) is ScalarEvent:
            event.value = event.value.replace(_STAND_IN, ":")
        return event

    return consume(with_colons_back)
