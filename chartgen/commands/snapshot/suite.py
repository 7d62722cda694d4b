"""Work out, for `chartgen snapshot`, which values to render with and where snapshots are stored.

Each set of values is called a case. The cases come from combining the GPU settings, from the
maintainer's values files, and from a search for values that reach the templates' branches. A chart
has GPU settings to combine only if it is "attached": `chartgen attach` or `new` has added them.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any

from chartgen.chart.finding import (
    attached_config,
    charts_below,
    check_snapshot_folder,
    is_attached,
    is_chart,
    is_library,
)
from chartgen.chart.held_values import ci_values
from chartgen.commands.snapshot.cases.case_ids import (
    CRDS,
    DEFAULT_INSTALL,
    DETECTED,
    FILES,
    OFF,
    OTHER_GROUPS,
    Applicable,
)
from chartgen.commands.snapshot.cases.matrix import Case, Matrix, build_matrix
from chartgen.commands.snapshot.cases.whole_chart import (
    case_of,
    ci_name,
    detected_cases,
    file_cases,
)
from chartgen.commands.snapshot.renderers import ChartSource, Source
from chartgen.commands.snapshot.results import INDEX, Found, SnapshotSet
from chartgen.commands.snapshot.store.folder import read_set
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.files.reading import read_text
from chartgen.files.yaml.editing.entries import load_values
from chartgen.helm.program import Helm, chart_metadata
from chartgen.helm.scratch import Trial
from chartgen.kube.kinds import builtin_kinds
from chartgen.kube.manifests import is_hook, manifest_files, objects_in, read_manifests
from chartgen.settings import config as config_file
from chartgen.settings.config import Config, load_config
from chartgen.settings.old_formats import FIRST_API_VERSION
from chartgen.settings.platforms import platform_names
from chartgen.settings.profiles import Profile, pick
from chartgen.settings.project import Project
from chartgen.settings.project_file import find_project
from chartgen.settings.settings import UserValues, read_values
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, dig, nest, without_nulls


def is_folder_of_charts(path: Path, project: Project) -> bool:
    """Say whether a path is a folder that holds charts.

    A folder with snapshots of its own counts as a folder of manifests, whatever else is in it.
    """
    if is_chart(path) or not path.is_dir():
        return False
    has_snapshots = (_snapshot_folder(path) / INDEX).exists()
    return not has_snapshots and any(charts_below(path, project))


def takes_part(chart: Path, *, update: bool) -> bool:
    """Say whether to include a chart in a run over several.

    Libraries are skipped. A check also skips a chart that has no snapshots, unless chartgen is
    attached to it.
    """
    if is_library(chart) or chart_metadata(chart).get("type") == "library":
        return False
    return update or is_attached(chart) or _snapshot_folder(chart).is_dir()


def _snapshot_folder(home: Path) -> Path:
    config = load_config(home) or Config()
    return home / config.snapshot_dir


class Suite:
    """A chart or a manifest to snapshot, with its settings, its folder and its cases."""

    def __init__(
        self,
        path: Path,
        folder: Path | None = None,
        values_files: Sequence[str | Path] = (),
        vendors_dirs: Sequence[str | Path] = (),
        helm: Helm | None = None,
        project: Project | None = None,
    ) -> None:
        if not path.exists():
            raise ChartgenError("cannot-read", Place(str(path)), reason="No such file or directory")
        self.path = path
        self.is_chart = (path / "Chart.yaml").is_file()
        self.home = path if path.is_dir() else path.parent
        if project is None:
            project = find_project(path)
        self.is_attached = self.is_chart and is_attached(path)
        config = attached_config(path, project) if self.is_attached else load_config(self.home)
        self.config = replace(config or Config(), project=project)
        self.folder = folder or self.home / self.config.snapshot_dir
        if self.is_chart:
            check_snapshot_folder(path, self.folder)
        self.name = "" if path.is_dir() else path.name
        self._place = Place(str(self.home / config_file.FILE))
        self._shares_folder = folder is None and not path.is_dir()
        self._values_files = values_files
        self._vendors_dirs = vendors_dirs
        helm, stored = helm or Helm(), self.config.snapshot
        self.helm = Helm(
            helm.program,
            helm.kube_version or stored.get("kubeVersion"),
            helm.api_versions or stored.get("apiVersions", ()),
        )
        self.found = Found()  # The cases from the search. Set it before `matrix` is first read.

    def drift(self) -> list[Diagnostic]:
        """Warn if `generate` would change the chart.

        Snapshots render the chart as it is, so they show a changed profile only after `generate`.
        """
        if not self.is_chart:
            return []
        if not self.is_attached:
            return self._packaging_warnings()
        # Imported here, so that a snapshot of a chart that is not attached starts sooner.
        from chartgen.chart.generated.regeneration import plan_generate

        with suppress(ChartgenError):
            draft = plan_generate(self.path, self._vendors_dirs, project=self.config.project)
            if not draft.pending():
                return []
        return [diagnostic("chart-out-of-date", Place(str(self.path)))]

    def _packaging_warnings(self) -> list[Diagnostic]:
        """Warn if .helmignore would let the snapshots into the chart's package.

        An attached chart needs no warning, because chartgen keeps its .helmignore current.
        """
        folder, file = self.folder.resolve(), self.path / ".helmignore"
        if not folder.is_relative_to(self.path.resolve()):
            return []
        inside = folder.relative_to(self.path.resolve())
        lines = read_text(file).splitlines() if file.is_file() else []
        patterns = [line.strip().strip("/") for line in lines]
        for name in (*inside.parts, inside.as_posix()):
            if any(fnmatch(name, pattern) for pattern in patterns):
                return []
        return [diagnostic("snapshots-packaged", Place(str(file)), line=f"/{inside.as_posix()}/")]

    @cached_property
    def _applicable(self) -> Applicable:
        """The platforms and the groups of cases, such as `crds`, that apply here.

        A chartgen/v1 chart has no platforms.
        """
        if not self.is_chart:
            return Applicable(tuple(platform_names()), (OFF,))
        has_crds = any(self.path.glob("**/crds/*")) or any(self.path.glob("charts/*.tgz"))
        is_v1 = self.config.version == FIRST_API_VERSION
        has_platforms = self.is_attached and not (is_v1 or self.config.is_minimal)
        applies = {CRDS: has_crds, DETECTED: has_platforms}
        groups = tuple(group for group in OTHER_GROUPS if applies.get(group, True))
        return Applicable(tuple(platform_names()) if has_platforms else (), groups)

    def recorded(self) -> SnapshotSet:
        """Read the stored snapshots. Raise if they belong to another manifest in the folder."""
        stored = read_set(self.folder)
        is_of_another = (
            stored.source not in ("", self.name) and (self.home / stored.source).exists()
        )
        if is_of_another and self._shares_folder:
            place = Place(str(self.folder))
            raise ChartgenError("snapshots-of-another", place, source=stored.source)
        return stored

    @cached_property
    def source(self) -> Source:
        if self.is_chart:
            helm = self.helm.for_chart(self.path)
            return ChartSource(self.path, self.config, self._base, helm, self.folder)
        # Imported here, so that a snapshot of a chart starts sooner.
        from chartgen.commands.snapshot.manifest_source import ManifestSource

        skipped = [Path(path).resolve() for path in (self.folder, *self.values_files)]
        files = []
        for file in filter(None, manifest_files([self.path])):
            if file == self.path or not any(map(file.resolve().is_relative_to, skipped)):
                files.append(file)
        documents = read_manifests(files)
        return ManifestSource(documents, self._base, self._profiles, self.config.values_key)

    @cached_property
    def matrix(self) -> Matrix:
        """Every case: the GPU settings' combinations, the maintainer's, and those searched for."""
        applicable = self._applicable
        if self.is_attached or not self.is_chart:
            matrix = self._gpu_matrix(applicable)
        else:
            matrix = self._default_cases(applicable)
        if not matrix.cases:
            return matrix
        cases = list(matrix.cases)
        if self.is_chart:
            cases += self._file_cases
        if self.may_search:
            cases += [case_of(name, trial) for name, trial in self.found.cases.items()]
        if DETECTED in applicable.groups:
            baselines = {case.id: case.baseline for case in matrix.cases}
            cases += detected_cases(self.config, baselines.get(DEFAULT_INSTALL, ""))
        return matrix._replace(cases=cases)

    @property
    def may_search(self) -> bool:
        return bool(self.config.snapshot.get("options", True))

    @property
    def given_trials(self) -> list[Trial]:
        """The default install, and each case that the maintainer wrote."""
        return [Trial(DEFAULT_INSTALL)] + [case.trial for case in self._file_cases]

    @property
    def given_values(self) -> list[Map]:
        """The values of the -f files, and of each case that the maintainer wrote."""
        values = [case.values for case in self._file_cases] if self.is_chart else []
        return [self._base.merged, *values]

    @cached_property
    def ci_files(self) -> dict[str, str]:
        """The path of each file in ci/, by its case."""
        return {f"{FILES}/{ci_name(trial)}": trial.label for trial in ci_values(self.path)}

    @cached_property
    def uses_only_chart_values(self) -> bool:
        """Say whether a chart is rendered with no values files but its own, which git holds."""
        cases = self.config.snapshot.get("cases", ())
        entries = cases.values() if isinstance(cases, dict) else cases
        if not self.is_chart or self.values_files:
            return False
        return not any(dig(entry, "files") for entry in entries)

    @cached_property
    def _file_cases(self) -> list[Case]:
        return file_cases(self.path, self.config)

    def _gpu_matrix(self, applicable: Applicable) -> Matrix:
        profiles = self._profiles
        vendors: list[Any] = list(profiles)
        # A DaemonSet can serve two vendors at once if node labels tell their nodes apart.
        placeable = [name for name in profiles if profiles[name].data.get("nodeLabels")]
        if len(placeable) > 1 and self._has_daemonset():
            vendors.append(placeable[:2])
        return build_matrix(self.config, vendors, self._chart_values, self._place, applicable)

    def _default_cases(self, applicable: Applicable) -> Matrix:
        """List the cases of a chart that is not attached, and so has no GPU settings to vary."""
        for key in sorted({"axes", "exclude"} & self.config.snapshot.keys()):
            problem = f"snapshot.{key} is about the GPU settings, and this chart is not attached"
            remedy = "Give values that belong together as an entry of snapshot.cases."
            raise ChartgenError("invalid-config", self._place, problem=problem, remedy=remedy)
        cases = [Case(DEFAULT_INSTALL, {}, DEFAULT_INSTALL)]
        if CRDS in applicable.groups:
            cases.append(Case(f"{CRDS}/default", {}, ""))
        return Matrix(cases, {}, [])

    @cached_property
    def profile_data(self) -> dict[str, Map]:
        return {name: profile.data for name, profile in self._profiles.items()}

    @cached_property
    def kinds(self) -> list[Map]:
        from_values = dig(self.all_values, *self.config.key_path, "workloadKinds")
        return [*without_nulls(from_values or []), *self.config.workload_kinds, *builtin_kinds()]

    @cached_property
    def _chart_values(self) -> Map | None:
        file = self.path / "values.yaml"
        if not self.is_chart:
            return None
        return load_values(read_text(file), str(file)) if file.exists() else {}

    @cached_property
    def all_values(self) -> Map:
        return merge([self._chart_values or {}, self._base.merged])

    @cached_property
    def values_files(self) -> list[str | Path]:
        configured = (self.home / file for file in self.config.snapshot.get("values", ()))
        return [*configured, *self._values_files]

    @cached_property
    def _base(self) -> UserValues:
        return read_values(self.values_files)

    @cached_property
    def _profiles(self) -> dict[str, Profile]:
        available = self.config.available_profiles(self.home, self._vendors_dirs)
        # The chart's values override each profile, and may be all that is known of one.
        if self.is_chart:
            overrides = dig(self.all_values, *self.config.key_path) or {}
            block = merge([{name: profile.data for name, profile in available.items()}, overrides])
            return {name: Profile(dig(block, name) or {}, "") for name in self.config.profiles}
        defaults_first = dict.fromkeys([*config_file.DEFAULT_PROFILES, *available])
        names = self.config.profiles if self.config.names_profiles else defaults_first
        return pick(available, names, self._place._replace(key="profiles"))

    def _has_daemonset(self) -> bool:
        result = self.source.render(nest(self.config.path_of("enabled"), False))
        for source, data in result.objects:
            for manifest in objects_in(data):
                if self.is_chart and source not in self.config.templates:
                    continue
                if manifest.get("kind") == "DaemonSet" and not is_hook(manifest):
                    return True
        return False
