"""What a matrix is rendered from: a manifest, in process, or a chart, through Helm."""

import shutil
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

from chartgen.chart.edit.wrapping import unwrap
from chartgen.chart.own_templates import GENERATED_FOLDER
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.trees import Map, clone
from chartgen.files.yaml import Document, dump
from chartgen.gpu.rendering import added_objects
from chartgen.gpu.transform import transform
from chartgen.kube.manifests import all_objects
from chartgen.tools.helm import Helm, Sourced, chart_metadata, copy_chart, error_code, parse_output
from chartgen.tools.programs import ProgramError
from chartgen.values.config import Config
from chartgen.values.profiles import Profile
from chartgen.values.settings import UserValues, check_roots, resolve
from chartgen.values.validate import Layer

# With these in Chart.yaml, a version bump changes no label, image tag or checksum.
PINNED_VERSION = "0.0.0"
PINNED_APP_VERSION = "999.0.0"  # High, so that templates take their newest branch.


class Result(NamedTuple):
    objects: Sequence[Sourced] = ()
    error: ChartgenError | None = None
    code: str | None = None  # None with an error that no snapshot should record.


class Source(Protocol):
    runs_helm: bool

    def render(self, values: Map) -> Result: ...

    def render_plain(self, values: Map) -> Result:
        """The objects as they would be without chartgen."""
        ...


class ManifestSource:
    runs_helm = False

    def __init__(
        self,
        documents: Sequence[Document],
        base: UserValues,
        profiles: Mapping[str, Profile],
        key: str,
    ) -> None:
        check_roots(base.layers, profiles, key)
        self._documents, self._base, self._profiles, self._key = documents, base, profiles, key

    def render(self, values: Map) -> Result:
        documents = [each._replace(data=clone(each.data)) for each in self._documents]
        user = self._base.with_layer(Layer(values, Place("snapshot axes")))
        try:
            outcome = transform(documents, resolve(user, self._profiles, self._key), self._key)
        except ChartgenError as error:
            return Result(error=error, code=error.code)
        objects = (*all_objects(documents), *added_objects(outcome))
        return Result([Sourced("", each) for each in objects])

    def render_plain(self, values: Map) -> Result:
        return Result([Sourced("", each) for each in all_objects(self._documents)])


class ChartSource:
    """Renders a copy of the chart that has fixed versions and Unix line endings."""

    runs_helm = True

    def __init__(
        self, root: Path, config: Config, base: UserValues, helm: Helm, snapshots: Path
    ) -> None:
        if not (root / GENERATED_FOLDER).is_dir():
            remedy = "Run `chartgen generate` on it first."
            raise ChartgenError("not-attached", Place(str(root)), remedy=remedy)
        self._config, self._helm = config, helm
        self._folder = Path(tempfile.mkdtemp(prefix="chartgen-"))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self._chart = copy_chart(root, self._folder / "chart", leave_out=[snapshots])
        self._files = [self._folder / "values.yaml"]
        self._files[0].write_bytes(dump(base.merged).encode())
        self._parse = cache(parse_output)
        for path in self._chart.rglob("*"):
            if path.is_file() and b"\0" not in (data := path.read_bytes()):
                path.write_bytes(data.replace(b"\r\n", b"\n"))
        self._pin_versions(chart_metadata(root))

    def render(self, values: Map) -> Result:
        return self._render(self._chart, values)

    def render_plain(self, values: Map) -> Result:
        return self._render(self._unwrapped, values)

    @cached_property
    def _unwrapped(self) -> Path:
        chart = copy_chart(self._chart, self._folder / "unwrapped")
        (chart / GENERATED_FOLDER / "gpu.yaml").unlink(missing_ok=True)
        for path in (chart / name for name in self._config.templates if (chart / name).is_file()):
            text = unwrap(path.read_bytes().decode("utf-8-sig", "surrogateescape"))
            path.write_bytes(text.encode(errors="surrogateescape"))
        return chart

    def _render(self, chart: Path, values: Map) -> Result:
        try:
            return Result(self._parse(self._helm.template(chart, self._files, values)))
        except ProgramError as error:
            deliberate = "execution error at" in error.output  # The chart's own fail or required.
            code = error_code(error) or ("chart-refused" if deliberate else None)
            return Result(error=error, code=code)

    def _pin_versions(self, metadata: Map) -> None:
        file = self._chart / "Chart.yaml"
        pinned = {**metadata, "version": PINNED_VERSION}
        if "appVersion" in pinned:
            file.write_bytes(dump({**pinned, "appVersion": PINNED_APP_VERSION}).encode())
            # Some charts refuse an application version that they do not know.
            if not self.render({}).error:
                return
        file.write_bytes(dump(pinned).encode())
