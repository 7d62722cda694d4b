"""Record which values each `{{ ... }}` action of a chart's templates reads and prints.

`lint` needs this to find mistakes such as `.Values.readinessProbe` printed under `livenessProbe`.
"""

from collections.abc import Iterable
from typing import NamedTuple

from chartgen.chart.go_tree import Action, Arm, Text
from chartgen.tree.paths import KeyPath


class Site(NamedTuple):
    """The place of an action in a template."""

    file: str
    position: int


class Print(NamedTuple):
    """A value that an action prints, and the YAML key under which it does so, or ""."""

    path: KeyPath
    key: str


class Sites:
    """The values that each action uses. Inside `with .Values.a`, `.b` has the path a.b."""

    def __init__(self) -> None:
        self.read: dict[Site, dict[KeyPath, None]] = {}
        self.printed: dict[Site, dict[Print, None]] = {}

    def note_read(self, site: Site, path: KeyPath) -> None:
        self.read.setdefault(site, {})[path] = None

    def note_printed(self, site: Site, printed: Print) -> None:
        """Record a printed value, unless it comes from a helper, which may add keys of its own."""
        if printed.path and printed.path in self.read.get(site, ()):
            self.printed.setdefault(site, {})[printed] = None

    def read_by(self, file: str, nodes: Iterable[Text | Action | Arm]) -> list[KeyPath]:
        """List the values that these nodes read themselves, and not through a helper."""
        paths: dict[KeyPath, None] = {}
        for node in nodes:
            if not isinstance(node, Text):
                paths |= self.read.get(Site(file, node.start), {})
        return list(paths)

    def printed_by(self, file: str, action: Action) -> list[Print]:
        return list(self.printed.get(Site(file, action.start), ()))
