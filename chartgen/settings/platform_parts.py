"""Tell which node labels, storage classes and the like work only on another kind of cluster.

`lint` and `render --replace` report these, such as an EKS label in a pod that is to run on GKE.
The code calls them foreign parts. platform_parts.yaml lists each platform's parts by category, such
as `labels`. It also gives them roles, such as `spot`, so that GKE's label for spot nodes can be
suggested in place of EKS's.
"""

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
# For a platform that can run on any cloud, only parts of these categories can be foreign.
_FOREIGN_ON_ANY_CLOUD = ("labels", "hostPaths")


class Foreign(NamedTuple):
    """A part of another platform."""

    owner: str  # The other platform. Empty for a label that the destination merely lacks.
    pattern: str
    role: str


class Destination:
    """The platform that a workload is to run on.

    `name` may be a platform that the team defines, and `base` is the shipped one that it extends.
    """

    def __init__(self, name: str, base: str, team: Mapping[str, TeamPlatform]) -> None:
        self.name = name if name in team else base
        table = _table() | {key: platform.parts for key, platform in team.items()}
        parent_platform = table.get(base, {}).get("partsOf", base)
        direct_parts = table.get(self.name, {})
        # Merged twice, so that its direct parts come first in order and also win.
        self._parts = merge([direct_parts, table.get(parent_platform, {}), direct_parts])
        is_known = parent_platform in _table() or bool(self._parts)
        self._others: dict[str, Map] = {}
        if is_known:
            self._others = {
                key: table[key] for key in table if key not in (self.name, parent_platform)
            }
        self.has_foreign_parts = is_known  # If false, no part can be told to be foreign.
        self.foreign = cache(self._foreign)

    def is_foreign_label(self, label: str) -> bool:
        return self.foreign("labels", label) is not None

    def owns(self, category: str, name: str) -> bool:
        return any(_matches(pattern, name) for pattern in self._parts.get(category, ()))

    def counterpart(self, category: str, role: str) -> str:
        """Name this platform's part that has `role`, or give "". Try `category` first."""
        if not role:
            return ""
        all_categories = [parts for parts in self._parts.values() if isinstance(parts, dict)]
        for parts in (self._parts.get(category, {}), *all_categories):
            for name in parts:
                if parts[name] == role and "*" not in name:
                    return str(name)
        return ""

    def _foreign(self, category: str, name: str) -> Foreign | None:
        """Find the other platform that a part belongs to. Give None if the part works here."""
        if self.owns(category, name):
            return None
        if self._parts.get("runsAnywhere") and category not in _FOREIGN_ON_ANY_CLOUD:
            return None
        for owner, parts in self._others.items():
            for pattern, role in parts.get(category, {}).items():
                if _matches(pattern, name):
                    return Foreign(owner, pattern, role or "")
        if category == "labels":
            for pattern in self._parts.get("lacks", ()):
                if _matches(pattern, name):
                    return Foreign("", pattern, "")
        return None


def is_a_clouds_label(label: str) -> bool:
    """Say whether a node label belongs to any shipped platform."""
    for parts in _table().values():
        if any(_matches(pattern, label) for pattern in parts.get("labels", ())):
            return True
    return False


@cache
def _table() -> dict[str, Map]:
    return load_map(_TABLE.read_text("utf-8"), _TABLE.name)


def _matches(pattern: str, name: str) -> bool:
    return bool(_compiled(pattern).match(name))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(translate(pattern))
