"""Do `chartgen values` for a chart that already has chartgen's templates.

In any other chart, the command must search for the values keys that lead to a GPU. Here they are
known: `gpu.enabled`, `gpu.vendor` and so on.

The chart looks up the pod fields for those values in a generated table, `_table.tpl`. If the table
does not cover the user's settings, this module works out the missing rows. They go into the values,
under the key `compiledRow`.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from chartgen.chart.compile.compiled_row import compiled_row
from chartgen.chart.compile.table import read_table
from chartgen.chart.generated.inline_files import without_usual
from chartgen.commands.values.wanted import GpuRequest
from chartgen.files.programs import ProgramError
from chartgen.files.yaml.compact import dump_readable
from chartgen.helm.package import Package
from chartgen.helm.program import GENERATED_FOLDER, Sourced
from chartgen.settings.chart_schema import COMPILED_ROW
from chartgen.settings.profiles import Profile
from chartgen.settings.project import Project
from chartgen.tree.overlay import merge
from chartgen.tree.paths import ABSENT, Map, canonical, clone, dig, nest, part_at, remove_at

_TABLE = f"{GENERATED_FOLDER}/_table.tpl"
_NEEDS_A_ROW = re.compile(r"chartgen error\[(not-offered|cannot-move)\]")
_UNSET = ("null", '""', "0", '"0"')  # As JSON, the values with which an alias sets nothing.

Render = Callable[[Map], list[Sourced]]  # Renders the chart with values on top of the user's.


class AttachedChart(NamedTuple):
    """A chart or subchart with a GPU table. `prefix` is the path of its values in the top chart."""

    package: Package
    prefix: tuple[str, ...]
    table: Map

    @property
    def key_path(self) -> tuple[str, ...]:
        return (*self.prefix, *self.table["valuesKey"].split("."))

    def settings_in(self, values: Map) -> Map:
        """Read the GPU settings from the top chart's values.

        An alias is a key of the chart's own that stands for a setting, and overrides that setting.
        """
        chart_values = merge([self.package.values, dig(values, *self.prefix) or {}])
        layers = [dig(chart_values, *self.table["valuesKey"].split(".")) or {}]
        for alias in self.table.get("aliases", ()):
            value = dig(chart_values, *alias["from"].split("."))
            if "is" in alias:  # If the chart's key `is` this value, set the setting `to` that one.
                if canonical(value) != canonical(alias["is"]):
                    continue
                value = alias["to"]
            elif canonical(value) in _UNSET:
                continue
            elif alias["setting"] == "count" and str(value).isdecimal():
                value = int(value)
            layers.append(nest(alias["setting"].split("."), value))
        return merge(layers)

    def as_values(self, settings: Map) -> Map:
        """Convert GPU settings to the top chart's values.

        If the chart has a key of its own for a setting (an alias), the setting goes under that key.
        """
        rest, layers = clone(settings), []
        for alias in self.table.get("aliases", ()):
            setting = alias["setting"].split(".")
            value = part_at(rest, setting)
            if "is" not in alias and value is not ABSENT:
                layers.append(nest((*self.prefix, *alias["from"].split(".")), value))
                remove_at(rest, *setting)
        return merge([nest(self.key_path, rest), *layers])

    def compile_row(
        self,
        values: Map,
        profiles: Mapping[str, Profile],
        project: Project,
        render: Render,
    ) -> list[Map]:
        """Compile the table rows for the GPU settings in the top chart's `values`."""
        # With `hasLifts`, the templates have GPU lines of their own, which rows must remove.
        as_written = self._objects_as_written(values, render) if self.table.get("hasLifts") else {}
        block = dig(self.package.values, *self.table["valuesKey"].split(".")) or {}
        settings = self.settings_in(values)
        vendor_defaults = self.table.get("vendors", {})
        block = without_usual(block, vendor_defaults)
        settings = without_usual(settings, vendor_defaults)
        return compiled_row(settings, self.table, block, profiles, project, as_written)

    def _objects_as_written(self, values: Map, render: Render) -> dict[str, Map]:
        """Render the objects with the GPU lines that their templates hold, by template name."""
        folder = "".join(f"charts/{key}/" for key in self.prefix) + "templates/"
        unprefixed = nest((*self.prefix, "prefixWithRelease"), False)
        settings = _disabling_settings(self.settings_in(values))
        settings[COMPILED_ROW] = [{"lifts": []}]  # A row that removes none of those lines.
        objects = {}
        for source, manifest in render(merge([unprefixed, nest(self.key_path, settings)])):
            if source.startswith(folder):
                objects[source.removeprefix(folder)] = manifest
        return objects


def attached_charts(package: Package, prefix: tuple[str, ...] = ()) -> Iterator[AttachedChart]:
    """List the chart and those of its subcharts that have a table, the chart first."""
    if package.metadata.get("type") == "library":
        return
    if _TABLE in package.files:
        table = _whole_table(package)
        if "anyDevice" in table:
            yield AttachedChart(package, prefix, table)
    dependencies = package.metadata.get("dependencies") or ()
    for subchart in package.subcharts:
        name = str(subchart.metadata.get("name"))
        keys = [
            dig(dependency, "alias") or name
            for dependency in dependencies
            if dig(dependency, "name") == name
        ]
        for key in keys or [name]:
            yield from attached_charts(subchart, (*prefix, key))


def _whole_table(package: Package) -> Map:
    """Merge a chart's table with the shared parts that its library charts hold."""
    libraries = [chart for chart in package.subcharts if chart.metadata.get("type") == "library"]
    parts = []
    for chart in (*libraries, package):
        if _TABLE in chart.files:
            parts.append(read_table(chart.text(_TABLE), f"{chart.label}/{_TABLE}"))
    return merge(parts)


def gpu_values(
    charts: Sequence[AttachedChart],
    user_values: Map,
    flag_settings: Map,
    request: GpuRequest,
    render: Render,
) -> Map:
    """Return the GPU values to add, after checking that Helm renders them.

    The result is empty if the request is to replace or remove a GPU, and no chart has its GPU
    values enabled.
    """
    added: Map = {}
    is_on = {chart.prefix: _is_enabled(chart.settings_in(user_values)) for chart in charts}
    charts = [chart for chart in charts if is_on[chart.prefix] or request.mode == "add"]
    for chart in charts:
        present = chart.settings_in(user_values)
        if request.mode == "remove":
            settings = _disabling_settings(present)
        elif is_on[chart.prefix]:
            settings = {"enabled": bool(present.get("enabled"))}
            settings |= {name: value for name, value in flag_settings.items() if name != "enabled"}
        else:
            settings = {"enabled": True, **flag_settings}
        if present.get(COMPILED_ROW):
            settings[COMPILED_ROW] = []
        added = merge([added, chart.as_values(settings)])
    if not added:
        return {}
    try:
        render(added)
    except ProgramError as error:
        if not _NEEDS_A_ROW.search(error.output):
            raise
        for chart in charts:
            row = chart.compile_row(
                merge([user_values, added]), request.profiles, request.project, render
            )
            if row:
                added = merge([added, chart.as_values({COMPILED_ROW: row})])
        render(added)
    return added


def _disabling_settings(settings: Map) -> Map:
    """Return the settings that turn GPU access off for every workload."""
    off: Map = {"enabled": False}
    if keys := _enabled_workloads(settings):
        off["perWorkload"] = {key: {"enabled": False} for key in keys}
    return off


def _is_enabled(settings: Map) -> bool:
    return bool(settings.get("enabled") or _enabled_workloads(settings))


def _enabled_workloads(settings: Map) -> list[str]:
    per_workload = settings.get("perWorkload") or {}
    return [key for key, overrides in per_workload.items() if dig(overrides, "enabled")]


def gpu_values_text(values: Map) -> str:
    """Write the values as YAML, under a caution if they hold compiled rows."""
    lines = dump_readable(values, open_levels=2)
    if COMPILED_ROW in str(values):
        remark = f"# {COMPILED_ROW} is for these settings alone. When they change, write it again."
        lines = [remark, *lines]
    return "".join(f"{line}\n" for line in lines)
