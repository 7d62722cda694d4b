"""Give the values for a chart that has chartgen's own templates: its settings, and their rows."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from chartgen.chart.compile.compiled_row import compiled_row
from chartgen.chart.compile.table import read_table
from chartgen.chart.generated.inline_files import without_usual
from chartgen.commands.values.wanted import Wish
from chartgen.files.programs import ProgramError
from chartgen.files.yaml.compact import dump_readable
from chartgen.helm.package import Package
from chartgen.helm.program import GENERATED_FOLDER, Sourced
from chartgen.settings.chart_schema import COMPILED_ROW
from chartgen.settings.profiles import Profile
from chartgen.settings.project import Project
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, dig, nest

_TABLE = f"{GENERATED_FOLDER}/_table.tpl"
_NEEDS_A_ROW = re.compile(r"chartgen error\[(not-offered|cannot-move)\]")

Render = Callable[[Map], list[Sourced]]  # Gives the objects, with values over the user's own.


class AttachedChart(NamedTuple):
    """A chart or subchart with a table. `prefix` is where its values are in the top chart's."""

    package: Package
    prefix: tuple[str, ...]
    table: Map

    @property
    def key_path(self) -> tuple[str, ...]:
        return (*self.prefix, *self.table["valuesKey"].split("."))

    def settings_in(self, values: Map) -> Map:
        """Read the GPU settings from the top chart's values, in any spelling that it has."""
        own = merge([self.package.values, dig(values, *self.prefix) or {}])
        layers = [dig(own, *self.table["valuesKey"].split(".")) or {}]
        for alias in self.table.get("aliases", ()):
            value = dig(own, *alias["from"].split("."))
            if "is" in alias:
                value = alias["to"] if value == alias["is"] else None
            elif alias["setting"] == "count" and value:
                value = int(value)
            if value not in (None, "", 0):
                layers.append(nest(alias["setting"].split("."), value))
        return merge(layers)

    def as_values(self, settings: Map) -> Map:
        """Spell GPU settings as the top chart's values."""
        rest, layers = dict(settings), []
        for alias in self.table.get("aliases", ()):
            if "is" not in alias and alias["setting"] in rest:
                path = (*self.prefix, *alias["from"].split("."))
                layers.append(nest(path, rest.pop(alias["setting"])))
        return merge([nest(self.key_path, rest), *layers])

    def compile_row(
        self,
        values: Map,
        profiles: Mapping[str, Profile],
        project: Project,
        render: Render,
    ) -> list[Map]:
        """Compile the top chart's `values`."""
        written = {}
        if self.table.get("hasLifts"):
            folder = "".join(f"charts/{key}/" for key in self.prefix) + "templates/"
            unprefixed = nest((*self.prefix, "prefixWithRelease"), False)
            unlifted = _switched_off(self.settings_in(values))
            unlifted[COMPILED_ROW] = [{"lifts": []}]
            for source, data in render(merge([unprefixed, nest(self.key_path, unlifted)])):
                if source.startswith(folder):
                    written[source.removeprefix(folder)] = data
        block = dig(self.package.values, *self.table["valuesKey"].split(".")) or {}
        usual = self.table.get("vendors", {})
        block, settings = (without_usual(each, usual) for each in (block, self.settings_in(values)))
        return compiled_row(settings, self.table, block, profiles, project, written)


def attached_charts(package: Package, prefix: tuple[str, ...] = ()) -> Iterator[AttachedChart]:
    """List the chart and those of its subcharts that have a table, the chart first."""
    if package.metadata.get("type") == "library":
        return
    if _TABLE in package.files:
        libraries = (e for e in package.subcharts if e.metadata.get("type") == "library")
        holders = [each for each in (*libraries, package) if _TABLE in each.files]
        tables = (read_table(each.text(_TABLE), f"{each.label}/{_TABLE}") for each in holders)
        if "anyDevice" in (table := merge(tables)):
            yield AttachedChart(package, prefix, table)
    dependencies = package.metadata.get("dependencies") or ()
    for subchart in package.subcharts:
        name = str(subchart.metadata.get("name"))
        keys = [dig(each, "alias") or name for each in dependencies if dig(each, "name") == name]
        for key in keys or [name]:
            yield from attached_charts(subchart, (*prefix, key))


def gpu_values(
    charts: Sequence[AttachedChart], own: Map, given: Map, wish: Wish, render: Render
) -> Map:
    """Give the values to lay over the user's `own`, once Helm has rendered them.

    `given` has the settings from the flags. The result is empty if the wish is to change a
    GPU that no chart's GPU values give.
    """
    new: Map = {}
    is_on = {each.prefix: _is_on(each.settings_in(own)) for each in charts}
    charts = [each for each in charts if is_on[each.prefix] or wish.mode == "add"]
    for chart in charts:
        present = chart.settings_in(own)
        if wish.mode == "remove":
            settings = _switched_off(present)
        elif is_on[chart.prefix]:
            settings = {"enabled": bool(present.get("enabled"))}
            settings |= {name: value for name, value in given.items() if name != "enabled"}
        else:
            settings = {"enabled": True, **given}
        if present.get(COMPILED_ROW):
            settings[COMPILED_ROW] = []
        new = merge([new, chart.as_values(settings)])
    if not new:
        return {}
    try:
        render(new)
    except ProgramError as error:
        if not _NEEDS_A_ROW.search(error.output):
            raise
        for chart in charts:
            if row := chart.compile_row(merge([own, new]), wish.profiles, wish.project, render):
                new = merge([new, chart.as_values({COMPILED_ROW: row})])
        render(new)
    return new


def _switched_off(settings: Map) -> Map:
    off: Map = {"enabled": False}
    if keys := _workloads_on(settings):
        off["perWorkload"] = {key: {"enabled": False} for key in keys}
    return off


def _is_on(settings: Map) -> bool:
    return bool(settings.get("enabled") or _workloads_on(settings))


def _workloads_on(settings: Map) -> list[str]:
    return [key for key, own in (settings.get("perWorkload") or {}).items() if dig(own, "enabled")]


def gpu_values_text(values: Map) -> str:
    lines = dump_readable(values, open_levels=2)
    if COMPILED_ROW in str(values):
        remark = f"# {COMPILED_ROW} is for these settings alone. When they change, write it again."
        lines = [remark, *lines]
    return "".join(f"{line}\n" for line in lines)
