"""The public Python API: `render`, `lint`, `chart_values` and `fit`, one for each such command.

Each function imports its command's code only when it is called, so that `render` starts quickly.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from chartgen.diagnostics import ChartgenError as ChartgenError
from chartgen.diagnostics import Diagnostic, Place
from chartgen.diagnostics.ignoring import check_codes
from chartgen.files.plain_data import plain_data
from chartgen.files.reading import check_size
from chartgen.files.yaml import Document, dump_all, load_map
from chartgen.gpu.cluster import ClusterView
from chartgen.gpu.modes import mode_of
from chartgen.gpu.rendering import Rendered, render_documents
from chartgen.gpu.run import Run
from chartgen.kube.manifests import (
    all_objects,
    holds_kustomization,
    parse_manifests,
    read_manifests,
)
from chartgen.settings.profiles import Profile, load_profiles
from chartgen.settings.project import NO_PROJECT, Project, not_ignored
from chartgen.settings.project_file import load_project
from chartgen.settings.settings import (
    UserValues,
    check_roots,
    read_values,
    resolve,
    unused_layers,
    with_project,
)
from chartgen.settings.validate import Layer

if TYPE_CHECKING:
    from chartgen.commands.fit.assess import Assessment
    from chartgen.helm.program import Helm

# `Document`, `UserValues` and `Project` are for the commands, which have read their input already.
Manifests = str | PathLike[str] | Iterable[Mapping[str, Any]] | Sequence[Document]
Values = Mapping[str, Any] | UserValues | None
Config = str | PathLike[str] | Project | None  # A project's chartgen.yaml.


class LintReport(NamedTuple):
    """The findings, in the order of the input, and the number of objects that were checked."""

    diagnostics: list[Diagnostic]
    checked: int


class ChartValues(NamedTuple):
    """A values file. An error among the diagnostics means that it is not enough."""

    text: str
    diagnostics: list[Diagnostic]

    @property
    def values(self) -> dict[str, Any]:
        """The same values as plain data."""
        return load_map(self.text, "<values>")


class FitReport:
    """Which pods fit which nodes. An error among the diagnostics means that some fit nowhere."""

    def __init__(self, assessment: "Assessment") -> None:
        self._assessment = assessment
        self.diagnostics = assessment.diagnostics

    def as_data(self) -> dict[str, Any]:
        """The report as `chartgen fit --format json` prints it."""
        from chartgen.commands.fit.report.verdict_tables import as_data

        return as_data(self._assessment)


def render(
    manifests: Manifests,
    values: Values = None,
    *,
    values_key: str = "gpu",
    vendors_dirs: Iterable[str | Path] = (),
    config: Config = None,
    existing: Manifests | None = None,
    replace: bool = False,
    remove: bool = False,
) -> Rendered:
    """Give the workloads in `manifests` GPU access, as `chartgen render` does.

    `manifests` is YAML or JSON text, the Path of a file or folder, or objects as plain data;
    it is not changed. `values` has the shape of a values file, such as
    `{"gpu": {"vendor": "amd"}}`, and `enabled` defaults to true.
    `existing` is the cluster's RuntimeClasses, with its Nodes if the platform is `auto`.
    None means that there is no cluster to ask. `replace` first takes out the GPU access that the
    workloads have, and `remove` does only that.

    Raises ChartgenError for bad input.
    """
    project = _project(config)
    user, profiles = _settings(values, values_key, vendors_dirs, project)
    left_out: list[Diagnostic] = []
    if isinstance(manifests, PathLike) and holds_kustomization(Path(manifests), project.excludes):
        from chartgen.commands.render.overlays.inputs import read_inputs

        inputs = read_inputs([str(manifests)], project.excludes, may_pull=False)
        documents, left_out = inputs.documents, inputs.diagnostics
    else:
        documents = _documents(manifests, "<manifests>", project)
    cluster = None
    if existing is not None:
        cluster = ClusterView.from_documents(_documents(existing, "<existing>"))
    mode = mode_of(replace=replace, remove=remove)
    rendered = render_documents(documents, user, profiles, values_key, cluster, mode)
    return rendered._replace(
        diagnostics=not_ignored([*left_out, *rendered.diagnostics], (), project)
    )


def lint(
    manifests: Manifests,
    values: Values = None,
    *,
    values_key: str = "gpu",
    vendors_dirs: Iterable[str | Path] = (),
    config: Config = None,
    ignore: Collection[str] = (),
) -> LintReport:
    """Find GPU mistakes in `manifests`, as `chartgen lint` does.

    `values` give the platform, custom kinds and changed profiles. `ignore` lists unwanted codes.
    """
    from chartgen.gpu.checks import linting

    check_codes(ignore)
    project = _project(config)
    user, profiles = _settings(values, values_key, vendors_dirs, project)
    value_diagnostics = check_roots(user.layers, profiles, values_key)
    run = Run(resolve(user, profiles, values_key), values_key)
    if isinstance(manifests, PathLike):
        from chartgen.commands.lint.paths import lint_paths

        checked = lint_paths([Path(manifests)], run, profiles, project.excludes)
        for error in checked.unreadable:
            if not_ignored([error.diagnostic], ignore, project):
                raise error
        diagnostics = [*value_diagnostics, *checked.diagnostics]
        return LintReport(not_ignored(diagnostics, ignore, project), checked.counts["objects"])
    documents = _documents(manifests, "<manifests>", project)
    diagnostics = [*value_diagnostics, *linting.lint(documents, run, profiles)]
    return LintReport(not_ignored(diagnostics, ignore, project), len(all_objects(documents)))


def chart_values(
    chart: str | PathLike[str],
    values: Values = None,
    *,
    values_key: str = "gpu",
    vendors_dirs: Iterable[str | Path] = (),
    config: Config = None,
    values_files: Iterable[str | Path] = (),
    release: str | None = None,
    namespace: str | None = None,
    helm: "str | Path | Helm | None" = None,
    kube_version: str | None = None,
    api_versions: Sequence[str] = (),
) -> ChartValues:
    """Find the values that give someone else's chart GPU access, as `chartgen values` does.

    `chart` is a folder or a .tgz. `values` are the GPU settings, as for `render`, and
    `values_files` are your own values for that chart. `helm` is the program to run.
    """
    from chartgen.commands.values.finding import find_values, gpu_request_of
    from chartgen.commands.values.sources import of_chart
    from chartgen.helm.defaults import NAMESPACE, RELEASE
    from chartgen.helm.program import Helm
    from chartgen.helm.scratch import Trial

    trial = Trial(release=release or RELEASE, namespace=namespace or NAMESPACE)
    installed = of_chart(Path(chart), [*map(str, values_files)], trial, in_place=False)
    program = helm if isinstance(helm, Helm) else Helm(helm, kube_version, api_versions)
    project = _project(config)
    user, profiles = _settings(values, values_key, vendors_dirs, project)
    request = gpu_request_of(user, profiles, values_key, "add", project)
    result = find_values(installed, request, user, program)
    return ChartValues(result.text, not_ignored(result.diagnostics, (), project))


def fit(
    manifests: Manifests,
    fleet: Manifests,
    values: Values = None,
    *,
    values_key: str = "gpu",
    vendors_dirs: Iterable[str | Path] = (),
    config: Config = None,
    cluster: bool = False,
) -> FitReport:
    """Say which pods of `manifests` fit which nodes of `fleet`, as `chartgen fit` does.

    `fleet` holds Nodes or node pools, in any form that `manifests` can have. With `cluster`,
    kubectl adds the nodes of your current context. `values` give custom kinds and changed profiles.
    """
    from chartgen.commands.fit.assess import assess
    from chartgen.commands.fit.fleet.loading import load_fleet
    from chartgen.gitops.deployed import read_deployed
    from chartgen.helm.fetching import Charts
    from chartgen.helm.program import Helm

    project = _project(config)
    user, profiles = _settings(values, values_key, vendors_dirs, project)
    run = Run(resolve(user, profiles, values_key), values_key)
    run.diagnostics += unused_layers(user.layers, values_key)
    if isinstance(manifests, PathLike):
        charts = Charts(Helm(), may_pull=False)
        documents, left_out = read_deployed([Path(manifests)], project.excludes, charts)
        run.diagnostics += left_out
    else:
        documents = _documents(manifests, "<manifests>", project)
    nodes = load_fleet(_documents(fleet, "<fleet>"), cluster=cluster)
    assessment = assess(documents, nodes, run, list(profiles))
    return FitReport(
        assessment._replace(diagnostics=not_ignored(assessment.diagnostics, (), project))
    )


def _project(config: Config) -> Project:
    if config is None:
        return NO_PROJECT
    if isinstance(config, Project):
        return config
    return load_project(Path(config))


def _settings(
    values: Values, key: str, vendors_dirs: Iterable[str | Path], project: Project
) -> tuple[UserValues, dict[str, Profile]]:
    if not isinstance(values, UserValues):
        place = Place("<values>")
        values = read_values().with_layer(Layer(plain_data(dict(values or {}), place), place))
    return with_project(values, project, key), load_profiles(vendors_dirs, project)


def _documents(manifests: Manifests, name: str, project: Project = NO_PROJECT) -> list[Document]:
    """Read manifests in any of their forms. `name` stands for the file in diagnostics."""
    if isinstance(manifests, PathLike):
        return read_manifests([Path(manifests)], project.excludes)
    if isinstance(manifests, Mapping):
        manifests = [manifests]
    if not isinstance(manifests, str):
        given: list[Any] = list(manifests)
        if all(isinstance(each, Document) for each in given):
            return given
        manifests = dump_all(map(dict, given))
    check_size(len(manifests), name)
    return parse_manifests(manifests.removeprefix("\ufeff"), name)
