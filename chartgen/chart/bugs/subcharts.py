"""Reach a subchart's templates through its parent."""

from collections.abc import Iterator

from chartgen.chart.coverage.branches import ChartTemplates
from chartgen.chart.coverage.measuring import MeasuredChart, Subchart
from chartgen.helm.package import Package
from chartgen.helm.scratch import ScratchChart
from chartgen.helm.subcharts import remove_subchart
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, dig, nest


def measured_subcharts(plain: ScratchChart, package: Package) -> Iterator[MeasuredChart]:
    """Give a copy for each subchart that is no library. It has that one switched on."""
    dependencies = package.metadata.get("dependencies") or ()
    for each in package.subcharts:
        name = str(each.metadata.get("name"))
        if each.metadata.get("type") == "library" or "/" in name or name.startswith("."):
            continue
        entry: Map = next((e for e in dependencies if dig(e, "name") == name), {})
        condition = str(entry.get("condition") or "").split(",")[0].strip()
        switches = [nest(condition.split("."), True)] if condition else []
        switches += ({"tags": {str(tag): True}} for tag in entry.get("tags") or ())
        subchart = Subchart(f"charts/{name}/", str(entry.get("alias") or name), merge(switches))
        yield MeasuredChart(_unpacked(plain, name, each), ChartTemplates(each), subchart)


def _unpacked(plain: ScratchChart, name: str, subchart: Package) -> ScratchChart:
    """Give a copy in which the subchart is a folder of its own name."""
    copy = plain.copy()
    remove_subchart(copy.path, name)
    files = subchart.contents(with_schemas=True)
    return copy.write({f"charts/{name}/{file}": data for file, data in files})
