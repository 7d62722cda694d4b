"""Find the line of a template that prints a field, or that reads a value."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from chartgen.chart.bugs.symptoms import without_indexes
from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import load_documents
from chartgen.helm.program import is_partial
from chartgen.tree.paths import KeyPath

# A line with a YAML key. The groups are the indentation with any dashes, and the key.
_KEY = re.compile(r"""( *(?:- +)*)["']?([\w./-]+)["']?:(?:\s|$|\{\{)""")
# These keys are not looked up in helpers, since too many helpers would match.
_COMMON_KEYS = ("name", "value", "key", "port", "path", "type", "spec", "metadata", "labels")


@cache
def key_paths_by_line(text: str) -> dict[int, KeyPath]:
    """Map the number of each line that has a key, counted from 1, to that key's path."""
    paths: dict[int, KeyPath] = {}
    open_keys: list[tuple[int, str]] = []  # Each with its column.
    for number, line in enumerate(text.split("\n"), 1):
        if match := _KEY.match(line):
            column = len(match[1])
            open_keys = [(start, key) for start, key in open_keys if start < column]
            open_keys.append((column, match[2]))
            paths[number] = tuple(key for _, key in open_keys)
    return paths


def line_of_field(
    texts: Mapping[str, str],
    file: str,
    path: KeyPath,
    hints: Sequence[str],
    *,
    is_repeat: bool = False,
) -> tuple[str, int]:
    """Find the file and line that print a field, or else the field's nearest parent.

    The template `file` is searched before the helpers. If several lines match, the winner is the
    line with the most of the strings in `hints` on or around it. With `is_repeat`, a tie goes to
    a line that repeats a key of its map.
    """
    keys = without_indexes(path)
    helpers = [name for name in texts if is_partial(name)]
    for end in range(len(keys), 0, -1):
        matches = _lines_with_keys(texts, [file], keys[:end])
        if not matches and keys[end - 1] not in _COMMON_KEYS:
            matches = _lines_with_keys(texts, helpers, keys[:end])
        if is_repeat:
            matches.sort(key=lambda match: not _repeats_a_key(texts[match[0]], match[1]))
        if matches:
            return max(matches, key=lambda match: _hint_score(texts[match[0]], match[1], hints))
    return file, 1


def _lines_with_keys(
    texts: Mapping[str, str], files: Sequence[str], keys: KeyPath
) -> list[tuple[str, int]]:
    """List the files and lines whose key path is `keys`, or a suffix of `keys` as in a helper."""
    matches = []
    for file in files:
        for number, path in key_paths_by_line(texts.get(file, "")).items():
            if keys[-len(path) :] == path:
                matches.append((file, number))
    return matches


def _repeats_a_key(text: str, number: int) -> bool:
    """Say whether an earlier line of the same map has this line's key."""
    lines, paths = text.split("\n"), key_paths_by_line(text)
    for current in range(number, 0, -1):
        line, path = lines[current - 1].lstrip(), paths.get(current, ())
        if current < number and path == paths[number]:
            return True
        starts_the_item = line.startswith("- ") and len(path) == len(paths[number])
        if starts_the_item or line.startswith("---") or 0 < len(path) < len(paths[number]):
            break
    return False


def _hint_score(text: str, number: int, hints: Sequence[str]) -> int:
    lines = text.split("\n")
    line = lines[number - 1]
    around = "\n".join(lines[max(number - 3, 0) : number + 1])  # From two above to one below.
    return sum(2 * (hint in line) + (hint in around) for hint in hints)


def line_reading(text: str, paths: Sequence[KeyPath], min_steps: int = 1) -> int:
    """Find the last line that reads one of these values, or return 0. Earlier paths are preferred.

    The line must have at least the last `min_steps` steps of the value's path.
    """
    for length in range(3, min_steps - 1, -1):
        for path in paths:
            matches = list(re.finditer(rf"{pattern_for_end(path, length)}(?![\w.])", text))
            if matches:
                return text.count("\n", 0, matches[-1].start()) + 1
    return 0


def line_reading_in_chart(
    texts: Mapping[str, str], file: str, paths: Sequence[KeyPath]
) -> tuple[str, int]:
    """Find the file and line that read the first of these values, in `file` or else in a helper."""
    helpers = [name for name in texts if is_partial(name)]
    for name in (file, *helpers):
        if line := line_reading(texts.get(name, ""), paths[:1], min_steps=2):
            return name, line
    return file, line_reading(texts.get(file, ""), paths) or 1


def pattern_for_end(path: KeyPath, length: int) -> str:
    """Make a regex for the last `length` steps of a value's path, written as in `.Values.a.b`."""
    steps = ("Values", *path)[-length:]
    return re.escape("".join(f".{step}" for step in steps))


def line_that_breaks(template: str, printed: str) -> int:
    """Find the template's line that printed the first line of invalid YAML, or return 0."""
    try:
        load_documents(printed, "")
    except ChartgenError as error:
        lines = printed.split("\n")
        broken_line = min(error.diagnostic.place.line or 1, len(lines))
        words = lines[broken_line - 1].split()
        # Look for the longest start of that line which just one line of the template has.
        for count in range(len(words), 0, -1):
            start = " ".join(words[:count])
            numbers = [n for n, line in enumerate(template.split("\n"), 1) if start in line]
            if len(numbers) == 1:
                return numbers[0]
    return 0
