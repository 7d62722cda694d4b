"""Prepare the scratch copies of a chart that are checked for bugs."""

import re
from contextlib import suppress
from pathlib import Path

from chartgen.chart.bugs.quick_keys import templates_with_quick_keys
from chartgen.chart.finding import is_one_chart
from chartgen.chart.library import with_library
from chartgen.diagnostics import ChartgenError
from chartgen.files.git import read_folder_at
from chartgen.files.reading import read_text
from chartgen.files.yaml import load_documents
from chartgen.files.yaml.documents import load_maps
from chartgen.helm.defaults import KUBE_VERSION
from chartgen.helm.package import Package, read_package
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart
from chartgen.helm.subcharts import add_local_dependencies, copy_missing_dependencies
from chartgen.kube.manifests import all_objects
from chartgen.kube.validity.judge import Judge
from chartgen.kube.validity.table import known_minors, minor_of
from chartgen.settings.config import Config
from chartgen.tree.paths import Map

# A quoted text such as "apps/v1/Deployment".
_API_WITH_KIND = re.compile(r'"((?:[-a-z0-9.]+/)?v\d\w*)/([A-Z]\w+)"')


def checked_copy(root: Path, config: Config, helm: Helm) -> tuple[ScratchChart, Package]:
    """Copy a chart for rendering, and return the copy and its contents.

    With the copy, Helm fetches nothing, generates keys quickly, and sees a real cluster's APIs.
    """
    values_file = root / "values.yaml"
    if values_file.is_file():
        # An error should name this file, and not its copy.
        load_maps(read_text(values_file), str(values_file), allow_repeats=True)
    copy = ScratchChart(helm.for_chart(root), root).copy(leave_out=[root / config.snapshot_dir])
    with_library(copy, root, config)
    package = read_package(copy.path)
    package.check_limits()
    if quicker := templates_with_quick_keys(package):
        copy.write(quicker)
        package.files |= quicker
    if package.would_fetch():
        copy.write(dict(package.contents(with_schemas=True)))
    copy.helm = copy.helm.for_cluster("", _served_kinds(copy.helm, package))
    return copy, package


def _served_kinds(helm: Helm, package: Package) -> list[str]:
    """List the APIs like apps/v1/Deployment that the templates name and the cluster serves.

    Without a cluster, Helm knows only the API groups. A real cluster also lists each kind.
    """
    judge = Judge(_minor(helm))
    named: set[tuple[str, str]] = set()
    for text in _template_texts(package):
        named.update(_API_WITH_KIND.findall(text))
    return sorted(f"{api}/{kind}" for api, kind in named if judge.serves(api, kind))


def chart_judge(helm: Helm, package: Package) -> Judge:
    """Make a validator for a chart's objects, which also knows the chart's CRDs."""
    return Judge(_minor(helm), _used_crds(package))


def _minor(helm: Helm) -> int:
    """Return the minor version of Kubernetes to check against.

    A chart that allows only older versions is checked against the oldest one that chartgen knows.
    """
    return minor_of(helm.kube_version or KUBE_VERSION) or known_minors()[0]


def _template_texts(package: Package) -> list[str]:
    texts = [package.text(name) for name in package.files if name.startswith("templates/")]
    for subchart in package.subcharts:
        texts += _template_texts(subchart)
    return texts


def _used_crds(package: Package) -> list[Map]:
    """Read the CRDs under crds/ whose kinds the templates name."""
    used_kinds = set(re.findall(r"(?m)^kind: *[\"']?(\w+)", "\n".join(_template_texts(package))))
    crds: list[Map] = []
    for name in package.files:
        if not re.search("(^|/)crds/", name):
            continue
        text = package.text(name)
        is_template = "{{" in text[:200]
        if is_template or used_kinds.isdisjoint(re.findall(r"\bkind[\"']?: *[\"']?(\w+)", text)):
            continue
        with suppress(ChartgenError):  # Helm reports an unreadable file that is meant as a CRD.
            documents = load_documents(text, name)
            crds += all_objects(each for each in documents if isinstance(each.data, dict))
    return crds


def earlier_files(root: Path, against: str) -> dict[str, bytes]:
    """Read the chart that `against` names: a folder, an archive, or a git revision of `root`."""
    if is_one_chart(Path(against)):
        return dict(read_package(Path(against)).contents(with_schemas=True))
    return read_folder_at(root, against, lambda _: True)


def earlier_chart(root: Path, files: dict[str, bytes], helm: Helm) -> ScratchChart:
    """Write an earlier chart to a scratch folder, and copy missing dependencies from `root`."""
    chart = ScratchChart(helm).write(files)
    add_local_dependencies(root, chart.path)
    copy_missing_dependencies(root, chart.path)
    return chart
