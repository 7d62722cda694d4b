"""The C parser's events, with one of its old habits corrected.

It refuses a colon inside an unquoted scalar in braces or brackets, as in `{image: nginx:1.27}`,
which Helm and kubectl accept. Such a document is parsed again with a stand-in for those colons.
"""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from _ruamel_yaml import CParser
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.events import ScalarEvent

NextEvent = Callable[[], Any]
T = TypeVar("T")

_INNER_COLON = re.compile(r"""(?<!["']):(?=\S)""")
_STAND_IN = "\U0010fffd"  # For private use, and as wide as a colon in the parser's positions.


def parse(text: str, consume: Callable[[NextEvent], T]) -> T:
    """Give `consume` a function that returns the next event of `text`."""
    try:
        return consume(_events(text))
    except MarkedYAMLError as error:
        if error.problem != "found unexpected ':'" or _STAND_IN in text:
            raise
    next_event = _events(_INNER_COLON.sub(_STAND_IN, text))

    def with_colons_back() -> Any:
        event = next_event()
        if type(event) is ScalarEvent:
            event.value = event.value.replace(_STAND_IN, ":")
        return event

    return consume(with_colons_back)


def _events(text: str) -> NextEvent:
    next_event: NextEvent = CParser(text.encode("utf-8", "surrogatepass")).get_event
    return next_event
