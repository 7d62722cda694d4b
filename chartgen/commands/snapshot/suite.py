"""One source with its settings: where its snapshots are, and which cases it has."""

from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any

from chartgen.chart.finding import charts_below, is_attached, is_chart, is_library
from chartgen.chart.generated.regeneration import (
    attached_config,
    check_snapshot_folder,
    plan_generate,
)
from chartgen.chart.held_values import ci_values
from chartgen.commands.snapshot.cases.case_ids import (
    CRDS,
    DEFAULT_INSTALL,
    DETECTED,
    FILES,
    NARROW_MASKS,
    OFF,
    OPTIONS,
    OTHER_GROUPS,
    PLATFORM,
    Known,
    group_of,
    options_of,
)
from chartgen.commands.snapshot.cases.extras import EXTRA, EXTRAS, EXTRAS_VENDOR
from chartgen.commands.snapshot.cases.matrix import AXES, Case, Matrix, build_matrix, usable_extras
from chartgen.commands.snapshot.cases.whole_chart import (
    case_of,
    ci_name,
    detected_cases,
    file_cases,
)
from chartgen.commands.snapshot.renderers import ChartSource, ManifestSource, Source
from chartgen.commands.snapshot.results import Found, SnapshotSet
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
from chartgen.settings.profiles import Profile, load_profiles, pick
from chartgen.settings.project import Project
from chartgen.settings.project_file import find_project
from chartgen.settings.settings import UserValues, read_values
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, dig, nest, without_nulls


def is_folder_of_charts(path: Path, project: Project) -> bool:
    """A folder with snapshots of its own is one of manifests, whatever else lies in it."""
    if is_chart(path) or not path.is_dir():
        return False
    has_snapshots = (path / (load_config(path) or Config()).snapshot_dir / "index.yaml").exists()
    return not has_snapshots and any(charts_below(path, project))


def takes_part(chart: Path, *, update: bool) -> bool:
    """Say whether a chart among several counts. A check passes over one that nobody recorded."""
    if is_library(chart) or chart_metadata(chart).get("type") == "library":
        return False
    return (
        update
        or is_attached(chart)
        or (chart / (load_config(chart) or Config()).snapshot_dir).is_dir()
    )


class Suite:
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
        project = find_project(path) if project is None else project
        self.is_attached = self.is_chart and is_attached(path)
        stored_config = (
            attached_config(path, project) if self.is_attached else load_config(self.home)
        )
        self.config = replace(stored_config or Config(), project=project)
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
        self.known = Known(
            tuple(load_profiles()),
            tuple(AXES),
            tuple(platform_names()),
            OTHER_GROUPS,
            (NARROW_MASKS,),
            tuple(EXTRAS),
        )
        self.found = Found()  # Set it before the matrix is first used.
        self.masks_widely = False  # As in chartgen/v1: in every object of a template and kind.
        self._later_vendors: list[str] = []

    def drift(self) -> list[Diagnostic]:
        """Warn if `generate` would change the chart.

        A chart is rendered as it stands: a changed profile shows only after `generate`.
        """
        if not self.is_attached:
            return self._packaging_warnings() if self.is_chart else []
        try:
            current = not plan_generate(
                self.path, self._vendors_dirs, project=self.config.project
            ).pending()
        except ChartgenError:
            current = False
        return [] if current else [diagnostic("chart-out-of-date", Place(str(self.path)))]

    def _packaging_warnings(self) -> list[Diagnostic]:
        """An attached chart's .helmignore is kept current. Another chart's is its maintainer's."""
        folder, file = self.folder.resolve(), self.path / ".helmignore"
        if not folder.is_relative_to(self.path.resolve()):
            return []
        inside = folder.relative_to(self.path.resolve())
        lines = read_text(file).splitlines() if file.is_file() else []
        patterns = [line.strip().strip("/") for line in lines]
        if any(
            fnmatch(name, each) for name in (*inside.parts, inside.as_posix()) for each in patterns
        ):
            return []
        return [diagnostic("snapshots-packaged", Place(str(file)), line=f"/{inside.as_posix()}/")]

    def leave_out_later(self, stored: SnapshotSet) -> list[Diagnostic]:
        """Leave out the cases that chartgen has gained since the snapshots were recorded."""
        if not (stored.known and stored.cases):
            return []
        now = self.known
        self.known = Known(
            *(
                tuple(name for name in ours if name in theirs)
                for ours, theirs in zip(now, stored.known, strict=True)
            )
        )
        self.masks_widely = stored.version == FIRST_API_VERSION
        if not self.is_chart and not self.config.names_profiles:
            recorded, shipped = set(map(group_of, stored.cases)), load_profiles()
            unseen = (
                name for name in now.profiles if name not in (*self.known.profiles, *recorded)
            )
            self._later_vendors = [
                name for name in unseen if self._profiles[name].text == shipped[name].text
            ]
        later = [f"the profile {name}" for name in self._later_vendors]
        later += (f"the axis {name}" for name in now.axes if name not in self.known.axes)
        if platforms := [
            name for name in self._usable(now).platforms if name not in self.known.platforms
        ]:
            later.append(f"the case for each of {', '.join(platforms)}")
        has_vendor = EXTRAS_VENDOR in map(group_of, stored.cases)
        if has_vendor and set(usable_extras(now, self.config)) - set(self.known.extras):
            later.append("a case for each network and sharing method")
        groups = self._usable(now).groups
        what = {OPTIONS: f"the group {OPTIONS}, with the coverage of the chart's branches,"}
        later += (
            what.get(name, f"the group {name}") for name in groups if name not in self.known.groups
        )
        if stored.masked and not self.known.masks:
            later.append("the text beside the random part of a masked field")
        return [diagnostic("newer-cases", what=what) for what in later]

    def is_left_out(self, case: str, stored: SnapshotSet) -> bool:
        """Say whether `leave_out_later` has left out a case that `stored` does not have."""
        group, platform = group_of(case), options_of(case).get(PLATFORM)
        if case in stored.cases or group in self._later_vendors:
            return case not in stored.cases
        if group == DETECTED and case.partition("/")[2] not in self.known.platforms:
            return True
        if group in OTHER_GROUPS:
            return group not in self.known.groups
        if options_of(case).get(EXTRA, "") not in ("", *self.known.extras):
            return True
        return platform is not None and platform not in self.known.platforms

    @property
    def covered(self) -> Known:
        """What a recording covers. A chart in the format chartgen/v1 has no platforms yet."""
        platforms = self._usable(self.known).platforms
        return self.known._replace(
            platforms=platforms, extras=usable_extras(self.known, self.config)
        )

    def _usable(self, known: Known) -> Known:
        """Leave out what does not apply to this source."""
        if not self.is_chart:
            return known._replace(groups=(OFF,))
        files = (
            path for pattern in ("**/crds/*", "charts/*.tgz") for path in self.path.glob(pattern)
        )
        has_crds = next(files, None) is not None
        is_first = self.config.version == FIRST_API_VERSION
        has_platforms = self.is_attached and not (is_first or self.config.is_minimal)
        applies = {CRDS: has_crds, FILES: bool(self._file_cases), DETECTED: has_platforms}
        groups = tuple(group for group in known.groups if applies.get(group, True))
        return known._replace(groups=groups, platforms=known.platforms if has_platforms else ())

    def recorded(self) -> SnapshotSet:
        found = read_set(self.folder)
        other = found.source not in ("", self.name) and (self.home / found.source).exists()
        if other and self._shares_folder:
            raise ChartgenError(
                "snapshots-of-another", Place(str(self.folder)), source=found.source
            )
        return found

    @cached_property
    def source(self) -> Source:
        if self.is_chart:
            helm = self.helm.for_chart(self.path)
            return ChartSource(self.path, self.config, self._base, helm, self.folder)
        skipped = [
            self.folder.resolve(),
            *(Path(each).resolve() for each in self.values_files),
        ]
        files = [
            file
            for file in manifest_files([self.path])
            if file and (file == self.path or not any(map(file.resolve().is_relative_to, skipped)))
        ]
        documents = read_manifests(files)
        return ManifestSource(documents, self._base, self._profiles, self.config.values_key)

    @cached_property
    def matrix(self) -> Matrix:
        usable = self._usable(self.known)
        matrix = (
            self._gpu_matrix(usable)
            if self.is_attached or not self.is_chart
            else self._default_cases(usable)
        )
        if not matrix.cases:
            return matrix
        more = list(self._file_cases) if FILES in usable.groups else []
        if OPTIONS in usable.groups and self.may_search:
            more += (case_of(name, trial) for name, trial in self.found.cases.items())
        if DETECTED in usable.groups:
            baseline = next((c.baseline for c in matrix.cases if c.id == DEFAULT_INSTALL), "")
            detected = detected_cases(self.config, baseline)
            more += (each for each in detected if each.id.partition("/")[2] in usable.platforms)
        return matrix._replace(cases=[*matrix.cases, *more])

    @property
    def has_coverage(self) -> bool:
        return self.is_chart and OPTIONS in self.known.groups

    @property
    def may_search(self) -> bool:
        return bool(self.config.snapshot.get("options", True))

    @property
    def given_trials(self) -> list[Trial]:
        """The ways to install the chart that its maintainer wrote."""
        return [Trial(DEFAULT_INSTALL), *(case.trial for case in self._file_cases)]

    @property
    def given_values(self) -> list[Map]:
        """The values of the -f files, and of each case that the maintainer wrote."""
        cases = self._file_cases if self.is_chart else []
        return [self._base.merged, *(case.values for case in cases)]

    @cached_property
    def ci_files(self) -> dict[str, str]:
        """The path of each file in ci/, by its case."""
        return {f"{FILES}/{ci_name(each)}": each.label for each in ci_values(self.path)}

    @cached_property
    def has_only_own_values(self) -> bool:
        """Say whether all that a chart renders comes from its own files, which git holds."""
        cases = self.config.snapshot.get("cases", ())
        entries = cases.values() if isinstance(cases, dict) else cases
        return self.is_chart and not (self.values_files or any(dig(e, "files") for e in entries))

    @cached_property
    def _file_cases(self) -> list[Case]:
        return file_cases(self.path, self.config)

    def _gpu_matrix(self, usable: Known) -> Matrix:
        profiles = self._profiles
        vendors: list[Any] = [name for name in profiles if name not in self._later_vendors]
        placeable = [name for name in profiles if profiles[name].data.get("nodeLabels")]
        if len(placeable) > 1 and self._has_daemonset():
            vendors.append(placeable[:2])
        return build_matrix(self.config, vendors, self._chart_values, self._place, usable)

    def _default_cases(self, usable: Known) -> Matrix:
        """Give the cases of a chart that is not attached, and so has no GPU settings to vary."""
        for key in {"axes", "exclude"} & self.config.snapshot.keys():
            problem = f"snapshot.{key} is about the GPU settings, and this chart is not attached"
            remedy = "Give values that belong together as an entry of snapshot.cases."
            raise ChartgenError("invalid-config", self._place, problem=problem, remedy=remedy)
        crds = [Case(f"{CRDS}/default", {}, "")] if CRDS in usable.groups else []
        return Matrix([Case(DEFAULT_INSTALL, {}, DEFAULT_INSTALL), *crds], {}, [])

    @cached_property
    def profile_data(self) -> dict[str, Map]:
        return {name: profile.data for name, profile in self._profiles.items()}

    @cached_property
    def kinds(self) -> list[Map]:
        own = dig(self.all_values, *self.config.key_path, "workloadKinds")
        return [*without_nulls(own or []), *self.config.workload_kinds, *builtin_kinds()]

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
        configured = (self.home / each for each in self.config.snapshot.get("values", ()))
        return [*configured, *self._values_files]

    @cached_property
    def _base(self) -> UserValues:
        return read_values(self.values_files)

    @cached_property
    def _profiles(self) -> dict[str, Profile]:
        available = self.config.available_profiles(self.home, self._vendors_dirs)
        if self.is_chart:  # A profile that is not on this machine is known only by the values.
            own = dig(self.all_values, *self.config.key_path) or {}
            block = merge([{name: each.data for name, each in available.items()}, own])
            return {name: Profile(dig(block, name) or {}, "") for name in self.config.profiles}
        usual_first = dict.fromkeys([*config_file.DEFAULT_PROFILES, *available])
        names = self.config.profiles if self.config.names_profiles else usual_first
        return pick(available, names, self._place._replace(key="profiles"))

    def _has_daemonset(self) -> bool:
        result = self.source.render(nest(self.config.path_of("enabled"), False))
        return any(
            manifest.get("kind") == "DaemonSet" and not is_hook(manifest)
            for source, data in result.objects
            for manifest in objects_in(data)
            if not self.is_chart or source in self.config.templates
        )
