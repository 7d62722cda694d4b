"""Fetch published charts with Helm, and cache the charts whose version is pinned."""

import hashlib
import os
import re
import shutil
import tempfile
import textwrap
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.programs import ProgramError, run
from chartgen.helm.package import read_package
from chartgen.helm.program import Helm, copy_chart
from chartgen.helm.subcharts import add_local_dependencies, missing_dependencies
from chartgen.kube.credentials import without_url_logins

OCI = "oci://"
_EXACT_VERSION = re.compile(r"v?[0-9]+\.[0-9]+\.[0-9]+([-+_][-+\w.]+)?")


class Published(NamedTuple):
    """A chart in a registry, whose name starts with oci://, or in a repository."""

    name: str
    repository: str = ""
    version: str = ""
    is_plain_http: bool = False

    @classmethod
    def at(cls, url: str, name: str, version: str, *, is_plain_http: bool = False) -> "Published":
        """Name a chart by the address of a registry's folder or of a repository."""
        if url.startswith(OCI):
            return cls(f"{url.rstrip('/')}/{name}".rstrip("/"), "", version, is_plain_http)
        return cls(name, url, version)

    def __str__(self) -> str:
        """Return the chart's address and version, without any credential."""
        address = f"{self.repository.rstrip('/')}/{self.name}".lstrip("/")
        return without_url_logins(f"{address} {self.version}".strip())

    @property
    def is_pinned(self) -> bool:
        return bool(_EXACT_VERSION.fullmatch(self.version)) or "@sha256:" in self.name


class Charts:
    """Fetches each chart once in a run. Without `may_pull`, it only reads the cache."""

    def __init__(
        self, helm: Helm, *, may_pull: bool, on_fetch: Callable[[str], None] = lambda _: None
    ) -> None:
        self.helm, self.may_pull, self._on_fetch = helm, may_pull, on_fetch
        self._scratch = Path(tempfile.mkdtemp(prefix="chartgen-"))
        weakref.finalize(self, shutil.rmtree, self._scratch, ignore_errors=True)
        self._locks: dict[Published | Path, threading.Lock] = {}
        self._results: dict[Published | Path, Path | ChartgenError] = {}

    def get(self, chart: Published | Path) -> Path:
        """Return a published chart's archive, or a local chart's folder with its dependencies."""
        with self._locks.setdefault(chart, threading.Lock()):
            if chart not in self._results:
                try:
                    if isinstance(chart, Path):
                        self._results[chart] = self._with_dependencies(chart)
                    else:
                        self._results[chart] = self._archive(chart)
                except ChartgenError as error:
                    self._results[chart] = error
        result = self._results[chart]
        if isinstance(result, ChartgenError):
            raise result
        return result

    def _with_dependencies(self, folder: Path) -> Path:
        if not (folder / "Chart.yaml").is_file() or not missing_dependencies(folder):
            return folder
        copy = copy_chart(folder, Path(tempfile.mkdtemp(dir=self._scratch), "chart"))
        add_local_dependencies(folder, copy)
        for dependency in missing_dependencies(copy):
            name = str(dependency.get("name") or "")
            url = str(dependency.get("repository") or "")
            version = str(dependency.get("version") or "")
            is_remote = "://" in url and not url.startswith("file:")
            if is_remote and "/" not in name:
                archive = self.get(Published.at(url, name, version))
                (copy / "charts").mkdir(exist_ok=True)
                shutil.copyfile(archive, copy / "charts" / f"{name}-0.tgz")
        return copy

    def _archive(self, chart: Published) -> Path:
        folder = cache_folder() if chart.is_pinned else self._scratch
        archive = folder / f"{hashlib.sha256(str(chart).encode()).hexdigest()[:32]}.tgz"
        if archive.is_file():
            return archive
        if not self.may_pull:
            raise ChartgenError("chart-not-fetched", chart=chart)
        self._on_fetch(str(chart))
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # Use a staging folder, so that later runs never find a partial or broken archive.
            with tempfile.TemporaryDirectory(prefix=".fetching-", dir=folder) as staging:
                self._pull(chart, staging)
                fetched = next(Path(staging).iterdir())
                read_package(fetched)
                fetched.replace(archive)
        except OSError as error:
            raise ChartgenError("cannot-write", Place(str(folder)), reason=error.strerror) from None
        return archive

    def _pull(self, chart: Published, folder: str) -> None:
        command = [self.helm.program, "pull", f"--destination={folder}"]
        if chart.repository:
            command.append(f"--repo={chart.repository}")
        if chart.version:
            command.append(f"--version={chart.version}")
        if chart.is_plain_http:
            command.append("--plain-http")
        try:
            run([*command, "--", chart.name], if_missing="Install Helm 3 or 4.")
        except ProgramError as error:
            output = textwrap.indent(without_url_logins(error.output), "    ")
            raise ChartgenError("cannot-fetch", chart=chart, output=output) from None


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "chartgen", "charts")
