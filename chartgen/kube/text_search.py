"""Find known texts inside another, also where they are escaped, URL-encoded or in base64."""

import json
import re
from base64 import b64decode
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import unquote

Span = tuple[int, int]

_SHORTEST = 4  # A shorter text is found only where it is the whole.
_MOST_LAYERS = 3  # Of one encoding inside another.
_BASE64 = re.compile(r"(?:[-\w+/]{60,}+\r?\n *)+[-\w+/]*=*|[-\w+/]{6,}=*", re.ASCII)
_PERCENT = re.compile(r"%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f])+", re.IGNORECASE)
# Each escape stands for one character.
_ESCAPES: dict[re.Pattern[str], Callable[[re.Match[str]], str]] = {
    _PERCENT: lambda found: unquote(found[0])[0],
    re.compile(r'\\["\\/nrt]|\\u[\da-fA-F]{4}'): lambda found: json.loads(f'"{found[0]}"'),
    re.compile("''"): lambda _: "'",
}


class TextSearch:
    """Searches for `texts` anywhere, and for `words` where no letter or digit adjoins them.

    The time does not grow with their number, since a chart can make a password for each render.
    """

    def __init__(self, texts: Iterable[str], words: Iterable[str] = ()) -> None:
        self._words = set(words)
        self._texts = {form for text in texts for form in (text, text.replace(" ", "+"))}
        self._texts |= self._words
        self._lengths: dict[str, set[int]] = {}  # Of the texts that begin alike.
        for text in self._texts:
            if len(text) >= _SHORTEST:
                self._lengths.setdefault(text[:_SHORTEST], set()).add(len(text))
        self._known: dict[tuple[str, int], list[Span]] = {}

    def spans(self, text: str, layers: int = _MOST_LAYERS) -> list[Span]:
        """Say where the texts stand. A run of base64 that holds one counts as a whole."""
        if not self._texts:
            return []
        if (text, layers) not in self._known:
            found = list(self._plain(text))
            if layers:
                found += self._escaped(text, layers - 1)
                found += self._in_base64(text, layers - 1)
            self._known[text, layers] = joined(found)
        return self._known[text, layers]

    def _plain(self, text: str) -> Iterator[Span]:
        if text in self._texts:
            yield 0, len(text)
        for start in range(len(text)):
            for length in self._lengths.get(text[start : start + _SHORTEST], ()):
                end = start + length
                part = text[start:end]
                if len(part) == length and part in self._texts:
                    is_inside = text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
                    if not (is_inside and part in self._words):
                        yield start, end

    def _escaped(self, text: str, layers: int) -> Iterator[Span]:
        for pattern, decode in _ESCAPES.items():
            if not pattern.search(text):
                continue
            plain = pattern.sub(decode, text)
            inside = {at for found in pattern.finditer(text) for at in range(*found.span())[1:]}
            origins = [at for at in range(len(text) + 1) if at not in inside]
            for start, end in self.spans(plain, layers):
                yield origins[start], origins[end]

    def _in_base64(self, text: str, layers: int) -> Iterator[Span]:
        for run in _BASE64.finditer(text):
            if any(self.spans(each, layers) for each in _decodings(run[0])):
                yield run.start(), run.start() + len(run[0].rstrip())


def joined(spans: Iterable[Span]) -> list[Span]:
    """Sort spans, and make one of those that overlap."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start < result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        else:
            result.append((start, end))
    return result


def _decodings(run: str) -> Iterator[str]:
    """Decode from each of the first four characters, since other text may lead the base64."""
    digits = re.sub(r"[\s=]", "", run)
    for skipped in range(4):
        rest = digits[skipped:]
        whole = rest[:-1] if len(rest) % 4 == 1 else rest
        yield b64decode(f"{whole}==", altchars=b"-_").decode(errors="replace")
