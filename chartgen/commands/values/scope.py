"""Find the chart or subchart that a template file belongs to, and the values that it sees.

`chartgen values` needs this to look for keys in the right place: a workload from `charts/redis/`
is configured under `redis`.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from chartgen.helm.package import Package
from chartgen.tree.overlay import merge
from chartgen.tree.paths import ABSENT, KeyPath, Map, dig, nest, part_at


class Scope:
    """The chart or subchart that owns `template`, a path as in Helm's `# Source:` line.

    `values` are the top chart's values, merged with the user's and with this subchart's defaults.
    `prefix` is the path of this subchart's section in `values`, and `own_values` is that section.
    """

    def __init__(self, top: Package, template: str, user_values: Map) -> None:
        self.package = top
        self.prefix: tuple[str, ...] = ()
        layers = [user_values, top.values]
        for key in re.findall(r"charts/([^/]+)/", template.partition("templates/")[0]):
            self.prefix = (*self.prefix, key)
            self.package = _subchart(self.package, key) or self.package
            layers.append(nest(self.prefix, self.package.values))
        self.values = merge(reversed(layers))

    @property
    def own_values(self) -> Map:
        section = dig(self.values, *self.prefix)
        return section if isinstance(section, dict) else {}

    @cached_property
    def libraries(self) -> list[Package]:
        return list(_libraries(self.package))

    @cached_property
    def template_text(self) -> str:
        """All the templates that can read these values, those of library charts too."""
        texts: list[str] = []
        for package in (self.package, *self.libraries):
            texts += [package.text(name) for name in package.files if name.startswith("templates/")]
        return "\n".join(texts)

    def value_at(self, path: KeyPath) -> Any:
        value = part_at(self.values, path)
        return None if value is ABSENT else value


def _subchart(parent: Package, key: str) -> Package | None:
    """Find a subchart by its alias or its name."""
    dependencies = parent.metadata.get("dependencies") or ()
    name = next((dig(entry, "name") for entry in dependencies if dig(entry, "alias") == key), key)
    return next((chart for chart in parent.subcharts if chart.metadata.get("name") == name), None)


def _libraries(package: Package) -> Iterator[Package]:
    for subchart in package.subcharts:
        if subchart.metadata.get("type") == "library":
            yield subchart
            yield from _libraries(subchart)
