"""What belongs to one platform and is foreign to another, such as a label or a storage class."""

import re
from collections.abc import Mapping
from fnmatch import translate
from functools import cache
from pathlib import Path
from typing import NamedTuple

from chartgen.files.yaml import load_map
from chartgen.settings.project import TeamPlatform
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map

_TABLE = Path(__file__).with_name("platform_parts.yaml")
_TIED_TO_THE_SERVICE = ("labels", "hostPaths")


class Foreign(NamedTuple):
    """A part of another platform."""

    owner: str  # Empty for a label that the destination merely lacks.
    pattern: str
    role: str


class Destination:
    """One platform, and the parts of all the others.

    `name` may be a team's own platform, and `base` is the shipped one behind it.
    """

    def __init__(self, name: str, base: str, team: Mapping[str, TeamPlatform]) -> None:
        self.name = name if name in team else base
        table = _table() | {key: each.parts for key, each in team.items()}
        home = table.get(base, {}).get("partsOf", base)
        self._own = merge([table.get(self.name, {}), table.get(home, {}), table.get(self.name, {})])
        is_known = home in _table() or bool(self._own)
        self._others = {k: v for k, v in table.items() if is_known and k not in (self.name, home)}
        self.has_foreign_parts = is_known
        self.foreign = cache(self._foreign)

    def is_foreign_label(self, label: str) -> bool:
        return self.foreign("labels", label) is not None

    def owns(self, sort: str, name: str) -> bool:
        return any(_matches(pattern, name) for pattern in self._own.get(sort, ()))

    def counterpart(self, sort: str, role: str) -> str:
        """Name this platform's part with a role: one of the same sort, if there is any."""
        sorts = [self._own.get(sort, {}), *(v for v in self._own.values() if isinstance(v, dict))]
        return next(
            (n for each in sorts for n in each if role and each[n] == role and "*" not in n), ""
        )

    def _foreign(self, sort: str, name: str) -> Foreign | None:
        if self.owns(sort, name) or (
            self._own.get("runsAnywhere") and sort not in _TIED_TO_THE_SERVICE
        ):
            return None
        for owner, parts in self._others.items():
            for pattern, role in parts.get(sort, {}).items():
                if _matches(pattern, name):
                    return Foreign(owner, pattern, role or "")
        lacking = self._own.get("lacks", ()) if sort == "labels" else ()
        return next((Foreign("", each, "") for each in lacking if _matches(each, name)), None)


def is_a_clouds_label(label: str) -> bool:
    return any(_matches(p, label) for each in _table().values() for p in each.get("labels", ()))


@cache
def _table() -> dict[str, Map]:
    return load_map(_TABLE.read_text("utf-8"), _TABLE.name)


def _matches(pattern: str, name: str) -> bool:
    return bool(_compiled(pattern).match(name))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(translate(pattern))
