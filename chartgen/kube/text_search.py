"""Find known texts, such as secrets, in another, even if escaped, URL-encoded or in base64."""

import json
import re
from base64 import b64decode
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import unquote

Span = tuple[int, int]

_SHORTEST = 4  # A shorter text is found only if it equals the whole searched text.
_MAX_NESTED_ENCODINGS = 3
_BASE64 = re.compile(r"(?:[-\w+/]{60,}+\r?\n *)+[-\w+/]*=*|[-\w+/]{6,}=*", re.ASCII)
_URL_ESCAPE = re.compile(r"%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f])+", re.IGNORECASE)
# Each escape stands for one character.
_ESCAPES: dict[re.Pattern[str], Callable[[re.Match[str]], str]] = {
    _URL_ESCAPE: lambda match: unquote(match[0])[0],
    re.compile(r'\\["\\/nrt]|\\u[\da-fA-F]{4}'): lambda match: json.loads(f'"{match[0]}"'),
    re.compile("''"): lambda _: "'",
}


class TextSearch:
    """Finds `texts` anywhere, and `words` where no letter or digit is next to them.

    A search takes no longer with more texts. That matters because a chart can generate a new
    password for each render.
    """

    def __init__(self, texts: Iterable[str], words: Iterable[str] = ()) -> None:
        self._words = set(words)
        self._texts = set(self._words)
        for text in texts:
            self._texts.update((text, text.replace(" ", "+")))
        self._lengths_by_prefix: dict[str, set[int]] = {}
        for text in self._texts:
            if len(text) >= _SHORTEST:
                self._lengths_by_prefix.setdefault(text[:_SHORTEST], set()).add(len(text))
        self._cache: dict[tuple[str, int], list[Span]] = {}

    def spans(self, text: str, layers: int = _MAX_NESTED_ENCODINGS) -> list[Span]:
        """Find the spans of the known texts, under up to `layers` nested encodings.

        A match in base64 covers the whole run of base64.
        """
        if not self._texts:
            return []
        if (text, layers) not in self._cache:
            spans = list(self._find_literal(text))
            if layers:
                spans += self._find_escaped(text, layers - 1)
                spans += self._find_in_base64(text, layers - 1)
            self._cache[text, layers] = merge_spans(spans)
        return self._cache[text, layers]

    def _find_literal(self, text: str) -> Iterator[Span]:
        if text in self._texts:
            yield 0, len(text)
        for start in range(len(text)):
            for length in self._lengths_by_prefix.get(text[start : start + _SHORTEST], ()):
                end = start + length
                candidate = text[start:end]
                if len(candidate) == length and candidate in self._texts:
                    is_inside = text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
                    if not (is_inside and candidate in self._words):
                        yield start, end

    def _find_escaped(self, text: str, layers: int) -> Iterator[Span]:
        for pattern, decode in _ESCAPES.items():
            if not pattern.search(text):
                continue
            decoded = pattern.sub(decode, text)
            inside_escapes: set[int] = set()
            for escape in pattern.finditer(text):
                inside_escapes.update(range(escape.start() + 1, escape.end()))
            # For each position in the decoded text, its position in the original.
            origins = [index for index in range(len(text) + 1) if index not in inside_escapes]
            for start, end in self.spans(decoded, layers):
                yield origins[start], origins[end]

    def _find_in_base64(self, text: str, layers: int) -> Iterator[Span]:
        for run in _BASE64.finditer(text):
            if any(self.spans(decoded, layers) for decoded in _decodings(run[0])):
                yield run.start(), run.start() + len(run[0].rstrip())


def merge_spans(spans: Iterable[Span]) -> list[Span]:
    """Sort spans, and merge those that overlap."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start < result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        else:
            result.append((start, end))
    return result


def replace_spans(text: str, spans: Iterable[Span], stand_in: Callable[[Span], str]) -> str:
    """Replace each of these sorted spans with what `stand_in` gives for it."""
    result, position = "", 0
    for start, end in spans:
        result += text[position:start] + stand_in((start, end))
        position = end
    return result + text[position:]


def _decodings(run: str) -> Iterator[str]:
    """Decode base64 from each of its first four characters, since other text may precede it."""
    digits = re.sub(r"[\s=]", "", run)
    for skipped in range(4):
        rest = digits[skipped:]
        whole = rest[:-1] if len(rest) % 4 == 1 else rest
        yield b64decode(f"{whole}==", altchars=b"-_").decode(errors="replace")
