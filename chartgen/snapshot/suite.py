"""One source with its settings: where its snapshots are, and which cases it has."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from chartgen.chart.edit.yaml_entry import load_values
from chartgen.chart.generate.defaults_file import read_profile_defaults
from chartgen.chart.generate.regeneration import (
    attached_config,
    check_snapshot_folder,
    plan_generate,
)
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.files.reading import read_text
from chartgen.files.trees import Map, dig, nest, without_nulls
from chartgen.kube.kinds import builtin_kinds
from chartgen.kube.manifests import is_hook, manifest_files, objects_in, read_manifests
from chartgen.snapshot.matrix import Matrix, build_matrix
from chartgen.snapshot.renderers import ChartSource, ManifestSource, Source
from chartgen.snapshot.store import SnapshotSet, read_set
from chartgen.tools.helm import Helm
from chartgen.values import config as config_file
from chartgen.values.config import Config, load_config
from chartgen.values.merging import merge
from chartgen.values.profiles import Profile, load_profiles, pick
from chartgen.values.settings import UserValues, read_values

_FIRST_VENDORS = ("amd", "custom", "gaudi", "intel", "neuron", "nvidia")  # With chartgen/v1.


class Suite:
    def __init__(
        self,
        path: Path,
        folder: Path | None = None,
        values_files: Sequence[str | Path] = (),
        vendors_dirs: Sequence[str | Path] = (),
        helm: Helm | None = None,
    ) -> None:
        if not path.exists():
            raise ChartgenError("cannot-read", Place(str(path)), reason="No such file or directory")
        self.path = path
        self.is_chart = (path / "Chart.yaml").is_file()
        self.home = path if path.is_dir() else path.parent
        self.config = attached_config(path) if self.is_chart else load_config(self.home) or Config()
        self.folder = folder or self.home / self.config.snapshot_dir
        if self.is_chart:
            check_snapshot_folder(path, self.folder)
        self.name = "" if path.is_dir() else path.name
        self._place = Place(str(self.home / config_file.FILE))
        self._shares_folder = folder is None and not path.is_dir()
        self._values_files = values_files
        self._vendors_dirs = vendors_dirs
        helm, stored = helm or Helm(), self.config.snapshot
        self._helm = Helm(
            helm.program,
            helm.kube_version or stored.get("kubeVersion"),
            helm.api_versions or stored.get("apiVersions", ()),
        )
        self.skipped_vendors: list[str] = []

    def drift(self) -> list[Diagnostic]:
        """Warn if `generate` would change the chart.

        A chart is rendered as it stands: a changed profile shows only after `generate`.
        """
        if not self.is_chart:
            return []
        try:
            current = not plan_generate(self.path, self._vendors_dirs).pending()
        except ChartgenError:
            current = False
        return [] if current else [diagnostic("chart-out-of-date", Place(str(self.path)))]

    def skip_later_vendors(self, stored: SnapshotSet) -> list[Diagnostic]:
        """Leave out the profiles that chartgen has shipped since the snapshots were recorded."""
        if self.is_chart or self.config.names_profiles or not stored.cases:
            return []
        recorded = {case.partition("/")[0] for case in stored.cases}
        self.skipped_vendors = [
            name
            for name, shipped in load_profiles().items()
            if name not in (*_FIRST_VENDORS, *recorded) and self._profiles[name] == shipped
        ]
        return [diagnostic("newer-cases", what=f"the profile {n}") for n in self.skipped_vendors]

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
            helm = self._helm.for_chart(self.path)
            return ChartSource(self.path, self.config, self._base, helm, self.folder)
        skipped = [
            self.folder.resolve(),
            *(Path(each).resolve() for each in self._all_values_files),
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
        profiles = self._profiles
        vendors: list[Any] = [name for name in profiles if name not in self.skipped_vendors]
        placeable = [name for name in profiles if profiles[name].data.get("nodeLabels")]
        if len(placeable) > 1 and self._has_daemonset():
            vendors.append(placeable[:2])
        return build_matrix(self.config, vendors, self._chart_values, self._place)

    @cached_property
    def profile_data(self) -> dict[str, Map]:
        return {name: profile.data for name, profile in self._profiles.items()}

    @cached_property
    def kinds(self) -> list[Map]:
        own = dig(self._all_values, *self.config.key_path, "workloadKinds")
        return [*without_nulls(own or []), *builtin_kinds()]

    @cached_property
    def _chart_values(self) -> Map | None:
        file = self.path / "values.yaml"
        return load_values(read_text(file), str(file)) if self.is_chart else None

    @cached_property
    def _all_values(self) -> Map:
        return merge([self._chart_values or {}, self._base.merged])

    @cached_property
    def _all_values_files(self) -> list[str | Path]:
        configured = (self.home / each for each in self.config.snapshot.get("values", ()))
        return [*configured, *self._values_files]

    @cached_property
    def _base(self) -> UserValues:
        return read_values(self._all_values_files)

    @cached_property
    def _profiles(self) -> dict[str, Profile]:
        if self.is_chart:  # A chart's profiles live in the chart alone.
            own = dig(self._all_values, *self.config.key_path) or {}
            block = merge([read_profile_defaults(self.path), own])
            return {name: Profile(dig(block, name) or {}, "") for name in self.config.profiles}
        folders = [*(self.home / each for each in self.config.vendors_dirs), *self._vendors_dirs]
        available = load_profiles(folders)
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
