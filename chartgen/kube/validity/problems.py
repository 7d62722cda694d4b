"""A problem with one field of an object, and helpers that build the common ones."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from chartgen.tree.paths import KeyPath, Map


class Problem(NamedTuple):
    """A problem with one field. `complaint` follows the field's name, as in "must be a list"."""

    path: KeyPath
    complaint: str
    code: str = "invalid-field"
    advice: str = ""
    is_about_key: bool = False  # The last key of the path is wrong, and not its value.
    is_text_for_collection: bool = False  # Text is where a map or list belongs, or the reverse.
    wants_number: bool = False  # Something else is where a number belongs.
    belongs_under: str = ""  # For an unknown field, the field under which it would be valid.
    rivals: tuple[str, ...] = ()  # The fields that conflict with this one.

    def under(self, path: KeyPath) -> "Problem":
        """Return this problem with `path` put before its own path."""
        return self._replace(path=(*path, *self.path))


Problems = Iterator[Problem]
Rule = Callable[[Map], Iterable[Problem]]  # Called only if the fields have the right types.


def missing(*path: str | int, when: str = "") -> Problem:
    return Problem(path, f"is required {when}".strip(), "missing-field")


def requires(*keys: str) -> Rule:
    """Make the rule that each of these fields is set, and is not empty."""
    return lambda holder: [missing(key) for key in keys if not holder.get(key)]


def bad_key(path: KeyPath, complaint: str) -> Problem:
    return Problem(path, f"is a key that {complaint}", is_about_key=True)


def conflict(path: KeyPath, *rivals: str) -> Problem:
    """Report a field that cannot be set together with another."""
    return Problem(path, f"cannot be set together with {' or '.join(rivals)}", rivals=rivals)


def entries(holder: Map, key: str) -> Iterator[tuple[KeyPath, Map]]:
    """List the maps in a list, each with its path. The server reads null as an empty map."""
    for number, entry in enumerate(holder.get(key) or ()):
        yield (key, number), entry or {}


def duplicates(found: Iterable[tuple[KeyPath, Map]], key: str) -> Problems:
    """Report each entry that has the same value for `key` as an earlier entry."""
    seen: set[Any] = set()
    for path, entry in found:
        value = entry.get(key)
        if value in seen:
            yield Problem((*path, key), "is the same as in an earlier entry")
        elif value:
            seen.add(value)


def one_of(holder: Map, keys: Iterable[str], *, is_required: bool = True) -> Problems:
    """Report a map that sets more than one of these keys, or none of them if one is required."""
    given = [key for key in keys if holder.get(key) is not None]
    if len(given) > 1:
        yield conflict((given[1],), given[0])
    elif is_required and not given:
        yield Problem((), f"needs one of {', '.join(keys)}", "missing-field")
