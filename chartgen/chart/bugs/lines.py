"""Find the line of a template that prints a field, or that reads a value."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from chartgen.chart.bugs.symptoms import without_numbers
from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import load_documents
from chartgen.helm.program import is_partial
from chartgen.tree.paths import KeyPath

_KEY = re.compile(r"""( *(?:- +)*)["']?([\w./-]+)["']?:(?:\s|$|\{\{)""")
_IN_ANY_HELPER = ("name", "value", "key", "port", "path", "type", "spec", "metadata", "labels")


@cache
def key_chains(text: str) -> dict[int, KeyPath]:
    """Give each line that has a key, from 1, with the keys above it and its own."""
    chains: dict[int, KeyPath] = {}
    above: list[tuple[int, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if found := _KEY.match(line):
            column = len(found[1])
            above = [*(each for each in above if each[0] < column), (column, found[2])]
            chains[number] = tuple(key for _, key in above)
    return chains


def line_of_field(
    texts: Mapping[str, str], file: str, path: KeyPath, hints: Sequence[str]
) -> tuple[str, int]:
    """Give the file and the line that spell as much of a path as any does.

    That is in the template, or else in a helper. Of several, it is the one beside a hint.
    """
    keys = without_numbers(path)
    for end in range(len(keys), 0, -1):
        for names in ([file], filter(is_partial, texts)):
            ranked = [
                (_nearness(texts[name], number, hints), name, number)
                for name in names
                for number in _lines_spelling(texts.get(name, ""), keys[:end])
                if name == file or keys[end - 1] not in _IN_ANY_HELPER
            ]
            if ranked:
                best = max(ranked, key=lambda each: each[0])
                return best[1], best[2]
    return file, 1


def _lines_spelling(text: str, keys: KeyPath) -> Iterator[int]:
    """A helper spells only the end of a path."""
    for number, chain in key_chains(text).items():
        if chain[-len(keys) :] == keys[-len(chain) :] and len(chain) <= len(keys):
            yield number


def _nearness(text: str, number: int, hints: Sequence[str]) -> int:
    lines = text.split("\n")
    own, around = lines[number - 1], "\n".join(lines[max(number - 3, 0) : number + 1])
    return sum(2 * (hint in own) + (hint in around) for hint in hints if hint)


def line_reading(text: str, paths: Sequence[KeyPath], least: int = 1) -> int:
    """Give the last line that names the first of these values that any line names, or 0.

    It must spell at `least` so many steps of the value's path.
    """
    for length in range(3, least - 1, -1):
        for path in paths:
            end = re.escape("".join(f".{step}" for step in ("Values", *path)[-length:]))
            if found := list(re.finditer(rf"{end}(?![\w.])", text)):
                return text.count("\n", 0, found[-1].start()) + 1
    return 0


def line_that_breaks(template: str, printed: str) -> int:
    """Give the template's line that prints the first line that YAML cannot read, or 0."""
    try:
        load_documents(printed, "")
    except ChartgenError as error:
        lines = printed.split("\n")
        words = lines[min(error.diagnostic.place.line or 1, len(lines)) - 1].split()
        for count in range(len(words), 0, -1):
            start = " ".join(words[:count])
            spelling = [n for n, line in enumerate(template.split("\n"), 1) if start in line]
            if len(spelling) == 1:
                return spelling[0]
    return 0
