"""Read Kubernetes objects from files, folders and standard input."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.folders import files_below
from chartgen.files.reading import check_size, decode, read_bytes, read_stream
from chartgen.files.yaml import Document, load_documents
from chartgen.tree.paths import KeyPath, Map, dig

STDIN = "-"
STDIN_NAME = "<stdin>"
_SUFFIXES = (".yaml", ".yml", ".json")
_RELEASE_KINDS = (
    "helm.toolkit.fluxcd.io/HelmRelease",
    "argoproj.io/Application",
    "argoproj.io/ApplicationSet",
)

PathTest = Callable[[Path], bool]


def _never(_: Path) -> bool:
    return False


class HasData(Protocol):
    """A document of a file, or one of Helm's output."""

    @property
    def data(self) -> Any: ...


def read_manifests(sources: Sequence[str | Path], is_excluded: PathTest = _never) -> list[Document]:
    """Read the documents of files, folders (in name order, at any depth) and `-`."""
    contents = []
    size = 0
    named = set(map(Path, sources))
    for file in manifest_files(sources, is_excluded):
        if file is None:
            name, data = STDIN_NAME, read_stream(sys.stdin.buffer, STDIN_NAME)
        else:
            name, data = str(file), read_bytes(file)
        size += len(data)
        check_size(size, name)
        contents.append((data, name, file is None or file in named))
    documents = []
    for data, name, is_named in contents:
        documents += parse_manifests(decode(data, name), name, may_be_other=not is_named)
    return documents


def parse_manifests(text: str, name: str, *, may_be_other: bool = False) -> list[Document]:
    """Parse and check the documents of `text`. Each is a Kubernetes object or only comments.

    With `may_be_other`, other YAML or JSON, such as a dashboard, yields no documents and no error.
    """
    documents = load_documents(text, name)
    has_data = any(document.data is not None for document in documents)
    if may_be_other and has_data and not any(map(is_meant_as_object, documents)):
        return []
    return checked_manifests(documents)


def is_meant_as_object(document: Document) -> bool:
    """Say whether a document has at least two of apiVersion, kind and metadata, in any case."""
    if not isinstance(document.data, dict):
        return False
    keys = {key.lower() for key in document.data}
    return len(keys & {"apiversion", "kind", "metadata"}) >= 2


def checked_manifests(documents: list[Document]) -> list[Document]:
    """Return the documents, after checking that each is one Kubernetes object or is empty."""
    for document in documents:
        for duplicate in document.duplicates:
            if duplicate.top_level and duplicate.differs:
                raise ChartgenError(
                    "duplicate-key",
                    duplicate.place,
                    name=duplicate.name,
                    remedy="Keep one of the two, or put a `---` line between two objects.",
                )
        if document.data is not None:
            _check_object(document.data, document.place)
    return documents


def objects_in(data: Any) -> Iterator[Map]:
    """Yield the object itself, or the items of a List."""
    for _, manifest in objects_by_path(data):
        yield manifest


def objects_by_path(data: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Map]]:
    """List the same as `objects_in`, each with its path in `data`."""
    if isinstance(data, dict) and _is_list(data):
        for number, item in enumerate(data["items"]):
            yield from objects_by_path(item, (*path, "items", number))
    elif isinstance(data, dict):
        yield path, data


def all_objects(documents: Iterable[HasData]) -> list[Map]:
    objects: list[Map] = []
    for document in documents:
        objects += objects_in(document.data)
    return objects


def name_of(manifest: Map) -> str:
    """Return an object's name, or else its generateName without the final hyphen."""
    metadata = manifest.get("metadata") or {}
    return str(metadata.get("name") or str(metadata.get("generateName") or "").removesuffix("-"))


def namespace_of(manifest: Map) -> str:
    return str(dig(manifest, "metadata", "namespace") or "")


def identity(manifest: Map) -> tuple[str, str]:
    """Return the `Kind/name` and the namespace, which together identify an object in a cluster."""
    return object_id(manifest), namespace_of(manifest)


def group_and_kind(manifest: Map) -> str:
    """Name an object's kind with its API group, as in apps/Deployment or /Pod."""
    return f"{group_of(manifest)}/{manifest['kind']}"


def group_of(manifest: Map) -> str:
    return str(manifest.get("apiVersion") or "").rpartition("/")[0]


def is_hook(manifest: Map) -> bool:
    return dig(manifest, "metadata", "annotations", "helm.sh/hook") is not None


def declares_releases(manifest: Map) -> bool:
    """Say whether an object tells Flux or Argo CD to install charts."""
    return "kind" in manifest and group_and_kind(manifest) in _RELEASE_KINDS


def object_id(manifest: Map) -> str:
    """Return `Kind/name`."""
    return f"{manifest.get('kind')}/{name_of(manifest)}"


def is_resource_list(documents: Sequence[Document]) -> bool:
    """Say whether the documents are the input of a KRM function."""
    objects = [item.data for item in documents if item.data is not None]
    kinds = [(group_of(item), item["kind"]) for item in objects]
    return kinds == [("config.kubernetes.io", "ResourceList")]


def _is_list(manifest: Map) -> bool:
    kind = str(manifest.get("kind"))
    return kind.endswith("List") and isinstance(manifest.get("items"), list)


def manifest_files(
    sources: Sequence[str | Path], is_excluded: PathTest = _never
) -> Iterator[Path | None]:
    """List the files that the sources name, with None for standard input.

    `is_excluded` applies only to the files and folders inside a folder.
    """
    for source in sources:
        path = Path(source)
        if source == STDIN:
            yield None
        elif not path.is_dir():
            yield path
        elif (path / "Chart.yaml").exists():
            raise ChartgenError("unrendered-template", Place(str(path)))
        else:
            yield from filter(may_hold_manifests, _visible_files(path, is_excluded))


def _visible_files(folder: Path, is_excluded: PathTest) -> Iterable[Path]:
    """List the files at any depth of a folder that are neither hidden nor excluded."""
    return files_below(
        folder, lambda entry: entry.name.startswith(".") or is_excluded(folder / entry)
    )


def is_kustomization(file: Path) -> bool:
    return file.name in ("kustomization.yaml", "kustomization.yml", "Kustomization")


def holds_kustomization(source: str | Path, is_excluded: PathTest) -> bool:
    """Say whether a path is a kustomization, or a folder with one at any depth."""
    path = Path(source)
    if not path.is_dir():
        return is_kustomization(path)
    return any(map(is_kustomization, _visible_files(path, is_excluded)))


def may_hold_manifests(file: Path) -> bool:
    """Say whether a file that was found in a folder should be read as manifests."""
    if not file.suffix:
        return not file.exists()  # A broken link, which may have led to a folder of manifests.
    is_config_file = file.stem.lower() in ("kustomization", "chartgen")
    return file.suffix.lower() in _SUFFIXES and not is_config_file


def _check_object(data: Any, place: Place) -> None:
    if not isinstance(data, dict):
        raise ChartgenError("invalid-manifest", place, problem="this document is not a map")
    for key in ("apiVersion", "kind", "metadata"):
        if key in data:
            continue
        for other in data:
            if other.lower() == key.lower():
                problem = f"the key '{other}' is in the wrong case"
                raise ChartgenError(
                    "invalid-manifest", place, problem=problem, remedy=f"Write '{key}'."
                )
    for key in ("apiVersion", "kind"):
        if not isinstance(data.get(key), str):
            raise ChartgenError("invalid-manifest", place, problem=f"this object has no {key}")
    metadata = data.get("metadata") or {}
    has_only_maps = isinstance(metadata, dict) and all(
        isinstance(metadata.get(key) or {}, dict) for key in ("labels", "annotations")
    )
    if not has_only_maps:
        problem = "metadata, and its labels and annotations, must be maps"
        remedy = "Check their indentation."
        raise ChartgenError("invalid-manifest", place, problem=problem, remedy=remedy)
    if _is_list(data):
        for item in data["items"]:
            if isinstance(item, dict) and data["kind"] != "List":
                # The API server leaves these out of the items of a typed list.
                item.setdefault("apiVersion", data["apiVersion"])
                item.setdefault("kind", data["kind"].removesuffix("List"))
            if item is not None:
                _check_object(item, place)
