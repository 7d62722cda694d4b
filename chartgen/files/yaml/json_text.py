"""Recognise JSON, and rewrite the few parts of it that the YAML parser cannot read."""

import json
import re

_SPACE = re.compile(r"\s*")
# An escaped surrogate pair, any other escape, or a raw character that YAML treats differently.
_ESCAPE_OR_CONTROL_CHARACTER = re.compile(
    r"\\ud[89ab]\w\w\\ud[c-f]\w\w|\\.|[\t\x7f-\x9f\u2028\u2029]", re.IGNORECASE
)


def split_json(text: str) -> list[str]:
    """Split `text` into its JSON objects, as jq prints them. Return [] if it is not JSON."""
    object_texts: list[str] = []
    start, position = 0, skip_space(text, 0)
    # Only the position at which each object ends is needed, so the hook discards the data.
    decoder = json.JSONDecoder(object_pairs_hook=lambda _: None)
    while position < len(text):
        if text[position] != "{":
            return []
        try:
            position = skip_space(text, decoder.raw_decode(text, position)[1])
        except (ValueError, RecursionError):
            return []
        object_texts.append(text[start:position])
        start = position
    return object_texts


def as_yaml(text: str) -> str:
    """Rewrite valid JSON on the same lines, so that a YAML 1.1 parser reads the same data."""
    return _ESCAPE_OR_CONTROL_CHARACTER.sub(_respell, text)


def indent_step(text: str) -> str:
    """Return the indentation of one level in a JSON text, or two spaces if it has none."""
    first = re.search(r"\n([ \t]+)\S", text)
    return first[1] if first else "  "


def skip_space(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position


def _respell(match: re.Match[str]) -> str:
    """Rewrite one match of `_ESCAPE_OR_CONTROL_CHARACTER` so that the YAML parser accepts it."""
    text = match[0]
    if text == "\t":
        return " "
    if len(text) == 1:  # A raw control character or line separator.
        return f"\\u{ord(text):04x}"
    if text == "\\/" or len(text) > 2:  # A longer match is a surrogate pair.
        return str(json.loads(f'"{text}"'))
    return text
