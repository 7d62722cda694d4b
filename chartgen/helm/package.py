"""Read a chart's folder or archive into memory, and make copies that Helm can render offline."""

import gzip
import io
import json
import os
import tarfile
import zlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.limits import MAX_DEPTH, MAX_INPUT_BYTES
from chartgen.files.reading import check_size, decode, read_bytes
from chartgen.helm.program import first_map
from chartgen.helm.scratch import ScratchChart
from chartgen.tree.paths import Map

SCHEMA = "values.schema.json"


class Package:
    """A chart's files by path. A .tgz under charts/ is not in `files`, but in `archives`."""

    def __init__(self, label: str, files: dict[str, bytes], archives: dict[str, "Package"]) -> None:
        self.label = label
        self.files = files
        self.archives = archives
        self.is_changed = False  # True if `files` differ from the folder or archive on disk.

    @cached_property
    def metadata(self) -> Map:
        return self._map("requirements.yaml") | self._map("Chart.yaml")

    @cached_property
    def values(self) -> Map:
        return self._map("values.yaml")

    @cached_property
    def schema(self) -> Any:
        return _json(self.files.get(SCHEMA, b""))

    @cached_property
    def subcharts(self) -> list["Package"]:
        """The direct subcharts: first the archives, and then the folders."""
        charts = [archive for name, archive in self.archives.items() if name.count("/") == 1]
        for name in self.files:
            if name.startswith("charts/") and name.endswith("/Chart.yaml") and name.count("/") == 2:
                folder = name.removesuffix("/Chart.yaml")
                files, archives = _inside(folder, self.files), _inside(folder, self.archives)
                charts.append(Package(f"{self.label}/{folder}", files, archives))
        return charts

    def without_values(self) -> "Package":
        changed = Package(self.label, {**self.files, "values.yaml": b""}, self.archives)
        changed.is_changed = True
        return changed

    def check_limits(self) -> None:
        """Parse the metadata and values of the chart and its subcharts, to apply the YAML limits.

        This must precede Helm, which has no limit on how far YAML aliases expand.
        """
        _ = self.metadata, self.values
        for subchart in self.subcharts:
            subchart.check_limits()

    def text(self, name: str) -> str:
        return self.files.get(name, b"").decode(errors="replace")

    def schemas(self) -> Iterator[bytes]:
        """List every values.schema.json, also those of subcharts."""
        for name, data in self.files.items():
            if _is_schema(name):
                yield data
        for archive in self.archives.values():
            yield from archive.schemas()

    def would_fetch(self) -> bool:
        """Say whether a schema has a remote reference, which Helm would download."""
        return any(_without_remote_references(schema) != schema for schema in self.schemas())

    def contents(self, *, with_schemas: bool) -> Iterator[tuple[str, bytes]]:
        """List the files for a copy. A schema loses its references to other hosts."""
        for name, data in self.files.items():
            if not _is_schema(name):
                yield name, data
            elif with_schemas:
                yield name, _without_remote_references(data)
        for name, archive in self.archives.items():
            yield name, archive.packed(with_schemas=with_schemas)

    def packed(self, *, with_schemas: bool) -> bytes:
        """Pack the files that `contents` lists as a .tgz."""
        stream = io.BytesIO()
        with tarfile.open(fileobj=stream, mode="w:gz", compresslevel=1) as archive:
            for name, data in self.contents(with_schemas=with_schemas):
                entry = tarfile.TarInfo(f"chart/{name}")
                entry.size = len(data)
                archive.addfile(entry, io.BytesIO(data))
        return stream.getvalue()

    def _map(self, name: str) -> Map:
        label = f"{self.label}/{name}"
        return first_map(decode(self.files.get(name, b""), label), label)


def read_package(path: Path) -> Package:
    """Read the chart in a folder or a .tgz, with its subcharts."""
    reader = _Reader(str(path))
    if not path.is_dir():
        files = reader.archive(read_bytes(path), str(path))
    elif (path / "Chart.yaml").is_file():
        files = reader.folder(path)
    else:
        raise ChartgenError("not-a-chart", Place(str(path)))
    return reader.package(str(path), files, depth=0)


def for_helm(package: Package, chart: ScratchChart, *, with_schemas: bool) -> ScratchChart:
    """Return a chart for Helm that has the package's changes and no remote schema references.

    If `with_schemas` is false, the result has no schemas at all. If nothing needs to change, the
    result is `chart` itself. An archive is copied as an archive, so that its entries' names are
    never used as paths on disk.
    """
    has_unwanted_schema = package.would_fetch() if with_schemas else bool(list(package.schemas()))
    if not (has_unwanted_schema or package.is_changed):
        return chart
    copy = ScratchChart(chart.helm, None, chart.files)
    if chart.path.is_dir():
        return copy.write(dict(package.contents(with_schemas=with_schemas)))
    copy.path = copy.path.with_suffix(".tgz")
    copy.path.write_bytes(package.packed(with_schemas=with_schemas))
    return copy


class _Reader:
    """Reads folders and archives, and counts every byte against the limit on input."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._size = 0

    def package(self, label: str, files: dict[str, bytes], depth: int) -> Package:
        if depth > MAX_DEPTH:
            raise ChartgenError(
                "limit-exceeded", Place(label), limit=f"{MAX_DEPTH} nested archives"
            )
        archives = {}
        for name in list(files):
            if name.endswith(".tgz") and PurePosixPath(name).parent.name == "charts":
                inner_label = f"{label}/{name}"
                inner_files = self.archive(files.pop(name), inner_label)
                archives[name] = self.package(inner_label, inner_files, depth + 1)
        return Package(label, files, archives)

    def folder(self, root: Path) -> dict[str, bytes]:
        files = {}
        for folder, subfolders, names in os.walk(root, followlinks=True):
            subfolders[:] = [name for name in subfolders if name != ".git"]
            for name in names:
                path = Path(folder, name)
                if path.is_file():
                    files[path.relative_to(root).as_posix()] = self._counted(read_bytes(path))
        return files

    def archive(self, data: bytes, label: str) -> dict[str, bytes]:
        files = {}
        try:
            with gzip.open(io.BytesIO(data)) as stream:
                uncompressed = self._counted(stream.read(MAX_INPUT_BYTES + 1))
            with tarfile.open(fileobj=io.BytesIO(uncompressed), mode="r:") as archive:
                for entry in archive:
                    path = PurePosixPath(entry.name.replace("\\", "/"))
                    if path.is_absolute() or ".." in path.parts or entry.issparse():
                        raise tarfile.TarError(f"the entry {entry.name!r} is not a file inside it")
                    if entry.isfile() and (content := archive.extractfile(entry)):
                        files["/".join(path.parts[1:])] = content.read()
        except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
            raise ChartgenError("invalid-archive", Place(label), reason=error) from None
        if "Chart.yaml" not in files:
            raise ChartgenError("invalid-archive", Place(label), reason="it has no Chart.yaml")
        return files

    def _counted(self, data: bytes) -> bytes:
        self._size += len(data)
        check_size(self._size, self._label)
        return data


def _inside(folder: str, by_path: Map) -> Map:
    """Pick the entries below a folder, with their paths made relative to it."""
    prefix = f"{folder}/"
    paths = [path for path in by_path if path.startswith(prefix)]
    return {path.removeprefix(prefix): by_path[path] for path in paths}


def _is_schema(name: str) -> bool:
    return PurePosixPath(name).name == SCHEMA


def _json(data: bytes, **options: Any) -> Any:
    try:
        return json.loads(data, **options)
    except (ValueError, RecursionError):
        return None  # Helm will report the invalid JSON.


def _without_remote_references(schema: bytes) -> bytes:
    """Remove a schema's remote references. Invalid JSON that has a URL is replaced by {}."""
    dropped = []

    def without_remote(subschema: Map) -> Map:
        remote = [key for key in subschema if _is_remote(key, subschema[key])]
        dropped.extend(remote)
        return {key: value for key, value in subschema.items() if key not in remote}

    data = _json(schema, object_hook=without_remote)
    if data is None and b"://" in schema:
        return b"{}"
    return json.dumps(data).encode() if dropped else schema


def _is_remote(key: str, value: object) -> bool:
    if key == "$schema" and isinstance(value, str):
        return "://json-schema.org/" not in value
    return key in ("$ref", "$dynamicRef") and isinstance(value, str) and not value.startswith("#")
