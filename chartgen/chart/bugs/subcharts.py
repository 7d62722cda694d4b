"""Prepare each subchart for `lint`, which renders it through its parent as a user would."""

from collections.abc import Iterator

from chartgen.chart.coverage.branches import ChartTemplates
from chartgen.chart.coverage.measuring import MeasuredChart, Subchart
from chartgen.helm.package import Package
from chartgen.helm.scratch import ScratchChart
from chartgen.helm.subcharts import remove_subchart
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, dig, nest


def measured_subcharts(plain: ScratchChart, package: Package) -> Iterator[MeasuredChart]:
    """For each subchart that is not a library, copy the parent with that subchart enabled."""
    dependencies = package.metadata.get("dependencies") or ()
    for child in package.subcharts:
        name = str(child.metadata.get("name"))
        if child.metadata.get("type") == "library" or "/" in name or name.startswith("."):
            continue
        dependency: Map = next((each for each in dependencies if dig(each, "name") == name), {})
        key = str(dependency.get("alias") or name)
        subchart = Subchart(f"charts/{name}/", key, _enabling_values(dependency))
        yield MeasuredChart(_unpacked(plain, name, child), ChartTemplates(child), subchart)


def _enabling_values(dependency: Map) -> Map:
    """Make the values that turn on a dependency's first condition and all its tags."""
    layers = []
    condition = str(dependency.get("condition") or "").split(",")[0].strip()
    if condition:
        layers.append(nest(condition.split("."), True))
    for tag in dependency.get("tags") or ():
        layers.append({"tags": {str(tag): True}})
    return merge(layers)


def _unpacked(parent: ScratchChart, name: str, subchart: Package) -> ScratchChart:
    """Copy the parent, with the subchart as the folder charts/NAME."""
    copy = parent.copy()
    remove_subchart(copy.path, name)
    files = subchart.contents(with_schemas=True)
    return copy.write({f"charts/{name}/{file}": data for file, data in files})
