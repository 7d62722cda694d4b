"""Make the copy of a chart that is searched for bugs, and the judge of its objects."""

import re
from contextlib import suppress
from pathlib import Path

from chartgen.chart.library import with_library
from chartgen.diagnostics import ChartgenError
from chartgen.files.git import read_folder_at
from chartgen.files.yaml import load_documents
from chartgen.helm.defaults import KUBE_VERSION
from chartgen.helm.package import Package, read_package
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart
from chartgen.helm.subcharts import add_local_dependencies, copy_missing_dependencies
from chartgen.kube.manifests import all_objects
from chartgen.kube.validity.judge import Judge
from chartgen.kube.validity.table import known_minors, minor_of
from chartgen.settings.config import Config
from chartgen.settings.settings import read_values
from chartgen.tree.paths import Map

_API_WITH_KIND = re.compile(r'"((?:[-a-z0-9.]+/)?v\d\w*)/([A-Z]\w+)"')


def checked_copy(root: Path, config: Config, helm: Helm) -> tuple[ScratchChart, Package]:
    """Give a copy for which Helm fetches nothing, and imagines the APIs of a real cluster."""
    if (values := root / "values.yaml").is_file():
        read_values([str(values)])  # An error should name this file, and not its copy.
    copy = ScratchChart(helm.for_chart(root), root).copy(leave_out=[root / config.snapshot_dir])
    with_library(copy, root, config)
    package = read_package(copy.path)
    package.check_limits()
    if package.would_fetch():
        copy.write(dict(package.contents(with_schemas=True)))
    # Helm alone knows only groups, where a cluster also names each kind.
    judge = Judge(_minor(copy.helm))
    asked = {found for text in _template_texts(package) for found in _API_WITH_KIND.findall(text)}
    copy.helm = copy.helm.for_cluster("", sorted("/".join(e) for e in asked if judge.serves(*e)))
    return copy, package


def chart_judge(helm: Helm, package: Package) -> Judge:
    return Judge(_minor(helm), _definitions(package))


def _minor(helm: Helm) -> int:
    """A chart that allows only older versions is judged by the oldest one that chartgen knows."""
    return minor_of(helm.kube_version or KUBE_VERSION) or known_minors()[0]


def _template_texts(package: Package) -> list[str]:
    own = [package.text(name) for name in package.files if name.startswith("templates/")]
    return own + [text for each in package.subcharts for text in _template_texts(each)]


def _definitions(package: Package) -> list[Map]:
    """Read the CRDs under crds/ whose kinds the templates name."""
    kinds = set(re.findall(r"(?m)^kind: *[\"']?(\w+)", "\n".join(_template_texts(package))))
    found: list[Map] = []
    for name in (each for each in package.files if re.search("(^|/)crds/", each)):
        text = package.text(name)
        if "{{" not in text[:200] and kinds & set(re.findall(r"\bkind[\"']?: *[\"']?(\w+)", text)):
            with suppress(ChartgenError):  # Helm reports it, if it is meant as an object.
                found += all_objects(
                    e for e in load_documents(text, name) if isinstance(e.data, dict)
                )
    return found


def earlier_files(root: Path, against: str) -> dict[str, bytes]:
    """Read the chart in a folder or an archive, or else what `root` held at a git revision."""
    if Path(against).is_file() or (Path(against) / "Chart.yaml").is_file():
        return dict(read_package(Path(against)).contents(with_schemas=True))
    return read_folder_at(root, against, lambda _: True)


def earlier_chart(root: Path, files: dict[str, bytes], helm: Helm) -> ScratchChart:
    """Write an earlier chart. It borrows the dependencies that it lacks from the one at `root`."""
    chart = ScratchChart(helm).write(files)
    add_local_dependencies(root, chart.path)
    copy_missing_dependencies(root, chart.path)
    return chart
