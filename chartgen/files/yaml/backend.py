"""Choose between the C and the Python version of ruamel.yaml's parser and emitter.

The C versions are several times faster, but live in a private module. If that cannot be imported,
the public Python versions give the same events.
"""

from collections.abc import Callable
from typing import Any, BinaryIO

try:
    import _ruamel_yaml as c_library
except ImportError:
    c_library = None


def event_reader(text: str) -> Callable[[], Any]:
    """Make a function that returns the next event of `text`, and None after the last."""
    if c_library is None:
        from ruamel.yaml import YAML

        events = YAML(typ="safe", pure=True).parse(text)
        return lambda: next(events, None)
    next_event: Callable[[], Any] = c_library.CParser(
        text.encode("utf-8", "surrogatepass")
    ).get_event
    return next_event


def event_writer(stream: BinaryIO) -> Callable[[Any], None]:
    """Make a function that writes one event as UTF-8, and never folds a line."""
    if c_library is None:
        from ruamel.yaml import YAML

        library = YAML(typ="safe", pure=True)
        library.width = 2**31
        emitter = library.emitter
        emitter.stream = stream
    else:
        emitter = c_library.CEmitter(
            stream, indent=2, width=-1, allow_unicode=True, encoding="utf-8"
        )
    emit: Callable[[Any], None] = emitter.emit
    return emit
