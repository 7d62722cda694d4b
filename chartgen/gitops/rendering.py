"""Render a Helm release as Flux or Argo CD would, so that `lint` and `fit` can check its pods."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from chartgen.diagnostics import ChartgenError
from chartgen.gitops.kustomize import post_rendered
from chartgen.gitops.releases import Release
from chartgen.helm.fetching import Charts
from chartgen.helm.package import Package, for_helm, read_package
from chartgen.helm.scratch import ScratchChart
from chartgen.kube.manifests import all_objects
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map


class Renderer:
    """Renders releases, and reads each chart only once."""

    def __init__(self, charts: Charts) -> None:
        self._charts = charts
        self._package = cache(_checked_package)
        self._scratch_chart = cache(self._for_helm)

    def chart_of(self, release: Release) -> Path:
        """Return the local path of the release's chart, fetching it if needed and allowed."""
        if release.chart is None:
            details = {"release": release.id, "reason": release.no_chart}
            raise ChartgenError("chart-unknown", release.place, **details)
        return self._charts.get(release.chart)

    def text_of(self, chart: Path) -> str:
        """Return the text of the values and templates of a chart and its subcharts."""
        return "\n".join(_texts(self._package(chart)))

    def objects(self, release: Release) -> list[Map]:
        """Render the release with all its values, and apply its post-renderers."""
        chart = self.chart_of(release)
        values = merge([release.values_below(self._package(chart)), release.editable.data])
        trial = release.trial.with_values(release.with_parameters(values))
        scratch_chart = self._scratch_chart(chart, release.checks_schema, release.has_own_defaults)
        objects = all_objects(scratch_chart.render(trial))
        with_kind = [manifest for manifest in objects if isinstance(manifest.get("kind"), str)]
        return post_rendered(with_kind, release.post_renderers or (), release.place)

    def _for_helm(self, chart: Path, with_schemas: bool, has_own_defaults: bool) -> ScratchChart:
        package = self._package(chart)
        package = package.without_values() if has_own_defaults else package
        helm = self._charts.helm.for_constraint(package.metadata.get("kubeVersion"))
        return for_helm(package, ScratchChart(helm, chart), with_schemas=with_schemas)


def _checked_package(chart: Path) -> Package:
    package = read_package(chart)
    package.check_limits()
    return package


def _texts(package: Package) -> Iterator[str]:
    yield str(package.values)
    yield from (package.text(name) for name in package.files if name.startswith("templates/"))
    for subchart in package.subcharts:
        yield from _texts(subchart)
