"""Render a chart with Helm for `snapshot`, and return its objects or the reason for failure."""

import re
import threading
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

from chartgen.chart.coverage.branches import ChartTemplates
from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.chart.edit.draft import Draft
from chartgen.chart.edit.wrapping import unwrap
from chartgen.chart.finding import is_attached
from chartgen.chart.inline.removal import remove_places
from chartgen.chart.library import with_library
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.programs import ProgramError
from chartgen.files.yaml import dump
from chartgen.helm.driver import Driver
from chartgen.helm.package import read_package
from chartgen.helm.program import (
    GENERATED_FOLDER,
    LAST_TEMPLATE,
    Helm,
    Sourced,
    chart_metadata,
    error_code,
    parse_output,
)
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.kube.manifests import is_hook
from chartgen.settings.config import Config
from chartgen.settings.settings import UserValues
from chartgen.tree.paths import Map

_DOCUMENT_START = re.compile(r"(?m)^(?=---\n# Source: )")
# With these in Chart.yaml, a version bump changes no label, image tag or checksum.
PINNED_VERSION = "0.0.0"
PINNED_APP_VERSION = "999.0.0"  # High, so that templates take their newest branch.


class Result(NamedTuple):
    """The objects of one render, or why it failed."""

    objects: Sequence[Sourced] = ()
    error: ChartgenError | None = None
    code: str | None = None  # None if the error is not one that a snapshot may record.

    @property
    def failed(self) -> bool:
        return bool(self.error or self.code)


def in_steady_order(objects: Sequence[Sourced]) -> list[Sourced]:
    """Sort objects, so that their order is the same in a batch and in a single run of Helm.

    The name is not part of the key, because it may be random.
    """
    return sorted(
        objects,
        key=lambda sourced: (sourced.source, str(sourced.data.get("kind")), is_hook(sourced.data)),
    )


class Source(Protocol):
    """A chart or a manifest that can be rendered with values."""

    def render(self, values: Map) -> Result: ...

    def render_plain(self, values: Map) -> Result:
        """Render the objects as they would be without chartgen."""
        ...


class ChartSource:
    """Renders a copy of the chart that has fixed versions and Unix line endings."""

    def __init__(
        self, root: Path, config: Config, base: UserValues, helm: Helm, snapshots: Path
    ) -> None:
        if config.is_library:
            problem, remedy = "a library renders nothing", "Record the charts that use it."
            raise ChartgenError("invalid-option", Place(str(root)), problem=problem, remedy=remedy)
        if is_attached(root) and not (root / GENERATED_FOLDER).is_dir():
            remedy = "Run `chartgen generate` on it first."
            raise ChartgenError("not-attached", Place(str(root)), remedy=remedy)
        self._config = config
        self._objects_in = cache(parse_output)  # Cached, since most cases share most documents.
        self.plain = ScratchChart(helm, root).copy(leave_out=[snapshots])
        with_library(self.plain, root, config)
        self.plain.add_values(dump(base.merged).encode())
        self.chart = self.plain.path
        self._driver: Driver | None = None
        self._lock = threading.Lock()
        for path in self.chart.rglob("*"):
            if path.is_file():
                data = path.read_bytes()
                if b"\0" not in data:
                    path.write_bytes(data.replace(b"\r\n", b"\n"))
        self.package = read_package(self.chart)
        if self.package.would_fetch():
            self.plain.write(dict(self.package.contents(with_schemas=True)))
        self._pin_versions(chart_metadata(root))
        self.package.metadata |= chart_metadata(self.chart)

    def render(self, values: Map) -> Result:
        return self.render_trial(Trial(values=values))

    def render_trial(self, trial: Trial) -> Result:
        return self._render(self.plain, trial)

    def render_measured(self, trial: Trial) -> Result:
        """Render on the copy that notes which branches run."""
        run = self.measured.render(trial)
        return _failure(run.error) if run.error else self._parsed(run.text)

    @cached_property
    def measured(self) -> MeasuredChart:
        return MeasuredChart(self.plain, ChartTemplates(self.package))

    def render_plain(self, values: Map) -> Result:
        return self._render(self._unwrapped, Trial(values=values))

    def render_crds(self, values: Map) -> Result:
        """Render the objects in the `crds` folders, which Helm leaves out by default."""
        result = self._render(self.plain, Trial(values=values, with_crds=True))
        crds = [
            sourced
            for sourced in result.objects
            if not re.search("(^|/)templates/", sourced.source)
        ]
        return result._replace(objects=crds)

    @property
    def driver(self) -> Driver:
        with self._lock:
            if self._driver is None:
                self._driver = self.plain.driver()
            return self._driver

    @cached_property
    def _unwrapped(self) -> ScratchChart:
        """A copy of the chart without chartgen's templates and lines."""
        draft = Draft(self.chart)
        for path in (self.chart / GENERATED_FOLDER).glob("*.yaml"):
            draft.write(path.relative_to(self.chart).as_posix(), None)
        draft.write(LAST_TEMPLATE, None)
        for name in self._config.templates:
            if text := draft.read(name):
                draft.write(name, remove_places(unwrap(text)))
        return self.plain.copy().write(draft.contents())

    def _render(self, chart: ScratchChart, trial: Trial) -> Result:
        try:
            return self._parsed(chart.text(trial))
        except ProgramError as error:
            return _failure(error)

    def _parsed(self, text: str) -> Result:
        objects: list[Sourced] = []
        try:
            for document in _DOCUMENT_START.split(text):
                objects += self._objects_in(document)
            return Result(in_steady_order(objects))
        except ChartgenError as error:
            return Result(error=error)

    def _pin_versions(self, metadata: Map) -> None:
        file = self.chart / "Chart.yaml"
        pinned = {**metadata, "version": PINNED_VERSION}
        if "appVersion" in pinned:
            file.write_bytes(dump({**pinned, "appVersion": PINNED_APP_VERSION}).encode())
            # Some charts refuse an unknown appVersion. For those, pin only `version`, below.
            if not self.render({}).error:
                return
        file.write_bytes(dump(pinned).encode())


def _failure(error: ProgramError) -> Result:
    code = error_code(error) or None
    if code is None and "execution error at" in error.output:  # The chart's own fail or required.
        code = "chart-refused"
    return Result(error=error, code=code)
