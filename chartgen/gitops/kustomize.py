"""List the files that a kustomization reads, and build it with the real kustomize.

The commands use this to see the objects that a cluster would get. No external plugin is run, and a
remote base is fetched only if the user gives --pull. Flux's postRenderers are applied here too.
"""

import os
import re
import shutil
import tempfile
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.programs import ProgramError, run
from chartgen.files.yaml import Document, dump, dump_all, load_documents
from chartgen.gitops.repository import Repository
from chartgen.kube.credentials import without_url_logins
from chartgen.kube.manifests import all_objects
from chartgen.tree.paths import Map, find_all, leaves

_KUSTOMIZATION_FILES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_INCLUDES = ("resources", "bases", "components")
_PATCH_FILES = (
    "patches.path",
    "patchesJson6902.path",
    "patchesStrategicMerge",
    "replacements.path",
)
_PLUGINS = ("generators", "transformers", "validators")
_OTHER_FILES = (
    "crds",
    "configurations",
    "openapi.path",
    "configMapGenerator.files",
    "configMapGenerator.envs",
    "configMapGenerator.env",
    "secretGenerator.files",
    "secretGenerator.envs",
    "secretGenerator.env",
)
# Only a kustomization with one of these keys can change the pods of its resources.
_KEYS_THAT_CHANGE_PODS = (
    "patches",
    "patchesJson6902",
    "patchesStrategicMerge",
    "replacements",
    "images",
    *_PLUGINS,
)
# The keys under which a built-in plugin takes a file or a URL. kustomize ignores their case.
_PLUGIN_FILE_KEYS = ("path", "paths", "targetfilepath", "files", "envs")
# A URL, a git address, or a form such as github.com/org/repo.
_REMOTE_ADDRESS = re.compile(r"://|^git@|^git::|^[-\w]+(\.[-\w]+)+/[^/]+/")


class Closure(NamedTuple):
    """The files and folders that a kustomization reads, directly or through its bases."""

    files: dict[Path, None]  # Manifests, patches and kustomizations, with the bases first.
    patches: set[Path]  # The files that hold only a part of an object.
    folders: set[Path]  # Those of the kustomizations that it includes.
    problems: list[ChartgenError]  # Why it cannot be built, if it cannot.
    changing: list[Path]  # The kustomizations that may change pods.


def kustomization_in(folder: Path) -> Path | None:
    """Return the kustomization file that is directly in a folder, if there is one."""
    for name in _KUSTOMIZATION_FILES:
        if (folder / name).is_file():
            return folder / name
    return None


def settings_of(repository: Repository, file: Path) -> Map:
    """Return the content of a kustomization file."""
    documents = repository.documents(file)
    return next((document.data for document in documents if isinstance(document.data, dict)), {})


def resources_in(folder: Path, repository: Repository) -> list[str]:
    """List the resources that Flux builds from a folder, as relative paths.

    A folder with a kustomization is one resource. Elsewhere, each YAML file is one.
    """
    resources = []
    for file in repository.files_in(folder):
        parents = (parent for parent in reversed(file.parents) if parent.is_relative_to(folder))
        resource = next(filter(kustomization_in, parents), file)
        if resource.is_dir() or file.suffix in (".yaml", ".yml"):
            resources.append(os.path.relpath(resource, folder))
    return list(dict.fromkeys(resources))


def repository_around(folder: Path) -> Repository:
    """Return a kustomization's repository. Outside git, its root is the folder above all bases."""
    repository = Repository(folder)
    if not (repository.root / ".git").exists():
        bases = _folders_named(repository.root, set())
        repository.root = Path(os.path.commonpath(bases))
    return repository


def _folders_named(folder: Path, seen: set[Path]) -> set[Path]:
    """Add to `seen` a folder, and every folder that its kustomization refers to, recursively."""
    seen.add(folder)
    if file := kustomization_in(folder):
        for _, name in _references(settings_of(Repository(folder), file)):
            path = Path(os.path.normpath(folder / name))
            inner = path if path.is_dir() else path.parent
            if path.exists() and not Path(name).is_absolute() and inner not in seen:
                _folders_named(inner, seen)
    return seen


class Kustomizations:
    """Reads and builds a repository's kustomizations. With `may_pull`, bases may be fetched."""

    def __init__(self, repository: Repository, *, may_pull: bool) -> None:
        self._repository, self._may_pull = repository, may_pull

    def closure(self, folder: Path, settings: Map, file: Path) -> Closure:
        """Collect all that a kustomization reads.

        `settings` come from `file`, and the paths in them are relative to `folder`.
        """
        closure = Closure({}, set(), set(), [], [])
        self._follow(folder, settings, file, closure)
        return closure

    def build(self, folder: Path, settings: Map | None, place: Place) -> list[Map]:
        """Build a folder's kustomization, or else `settings` as if they were its kustomization."""
        if settings is None:
            return _build(folder, place)
        with tempfile.TemporaryDirectory(prefix="chartgen-") as scratch:
            relative_includes = {}
            for key in _INCLUDES:
                if settings.get(key):
                    relative_includes[key] = [
                        os.path.relpath(folder / str(name), Path(scratch).resolve())
                        for name in find_all(settings, key)
                    ]
            Path(scratch, _KUSTOMIZATION_FILES[0]).write_text(
                dump(settings | relative_includes), "utf-8"
            )
            return _build(Path(scratch), place)

    def build_edited(
        self, folder: Path, closure: Closure, contents: Mapping[Path, bytes | None], place: Place
    ) -> list[Map]:
        """Build a folder as if its files had these contents. None stands for a deleted file."""
        root = self._repository.root
        # The scratch copy is mostly links. kustomize would follow a linked folder back to the
        # unedited files, so each folder with a kustomization or an edit is a real folder.
        real_folders: set[Path] = set()
        for inner in (folder, *closure.folders, *(file.parent for file in contents)):
            real_folders.update(
                path for path in (inner, *inner.parents) if path.is_relative_to(root)
            )
        with tempfile.TemporaryDirectory(prefix="chartgen-") as scratch:
            for original in real_folders:
                copy = Path(scratch, original.relative_to(root))
                copy.mkdir(parents=True, exist_ok=True)
                for entry in set(original.iterdir()) - real_folders - contents.keys():
                    (copy / entry.name).symlink_to(entry)
            for file, content in contents.items():
                if content is not None:
                    Path(scratch, file.relative_to(root)).write_bytes(content)
            return _build(Path(scratch, folder.relative_to(root)), place)

    def _follow(self, folder: Path, settings: Map, file: Path, closure: Closure) -> None:
        """Add a kustomization to `closure`, after the files and kustomizations that it names."""
        place = Place(self._repository.name_of(file))
        for key, name in _references(settings):
            path = self._repository.within(folder, name)
            if path is None:
                self._refuse(name, place, closure)
            elif inner := kustomization_in(path):
                self._follow_inner(inner, closure)
            elif key not in _OTHER_FILES:
                closure.files[path] = None
                if key not in _INCLUDES:
                    closure.patches.add(path)
        if settings.get("helmCharts") or self._plugins_fetch(folder, settings, _PLUGINS, set()):
            reason = (
                "it needs Helm or a plugin that may use the network, which chartgen does not run."
            )
            closure.problems.append(ChartgenError("not-built", place, reason=reason))
        for key, usual in _keys_in_another_case(settings):
            reason = f"its key {key} must be written {usual} for chartgen to follow it."
            closure.problems.append(ChartgenError("not-built", place, reason=reason))
        closure.files[file] = None
        if any(map(settings.get, _KEYS_THAT_CHANGE_PODS)):
            closure.changing.append(file)

    def _follow_inner(self, file: Path, closure: Closure) -> None:
        if file.parent not in closure.folders:
            closure.folders.add(file.parent)
            try:
                self._follow(file.parent, settings_of(self._repository, file), file, closure)
            except ChartgenError as error:
                closure.problems.append(error)

    def _refuse(self, name: str, place: Place, closure: Closure) -> None:
        """Record a problem for a path outside the repository, unless it may be fetched."""
        if not _REMOTE_ADDRESS.search(name):
            reason = f"it names {name}, which is not in the repository."
            closure.problems.append(ChartgenError("not-built", place, reason=reason))
        elif not self._may_pull:
            reason = "it has a remote base or file, which only --pull fetches."
            closure.problems.append(ChartgenError("not-built", place, reason=reason))

    def _plugins_fetch(
        self, folder: Path, settings: Map, keys: Sequence[str], seen: set[Path]
    ) -> bool:
        """Say whether a plugin that a kustomization lists under `keys` may use the network."""
        try:
            for key in keys:
                for entry in find_all(settings, key):
                    if self._entry_fetches(folder, str(entry), seen):
                        return True
        except ChartgenError:
            return True  # kustomize may understand a file that chartgen cannot read.
        return False

    def _entry_fetches(self, folder: Path, entry: str, seen: set[Path]) -> bool:
        """Say the same of one entry, which is inline YAML, a file or a kustomization's folder."""
        if not _is_path(entry):
            return _may_fetch(load_documents(entry, ""))
        path = self._repository.within(folder, entry)
        if path is None or path in seen:
            return False
        seen.add(path)
        if inner := kustomization_in(path):
            settings = settings_of(self._repository, inner)
            # Only a build would show what a patch makes of a plugin's settings.
            is_patched = any(map(settings.get, _KEYS_THAT_CHANGE_PODS))
            return is_patched or self._plugins_fetch(path, settings, _INCLUDES, seen)
        return path.is_file() and _may_fetch(self._repository.documents(path))


def _may_fetch(plugins: Sequence[Document]) -> bool:
    """Say whether plugins' settings have a URL where a file is expected, or ask for Helm."""
    for path, value in leaves([plugin.data for plugin in plugins]):
        keys = [step.casefold() for step in path if isinstance(step, str)]
        is_file = bool(keys) and keys[-1] in _PLUGIN_FILE_KEYS
        if (is_file and "://" in str(value)) or value == "HelmChartInflationGenerator":
            return True
    return False


def post_rendered(objects: Sequence[Map], renderers: Sequence[Map], place: Place) -> list[Map]:
    """Apply a HelmRelease's postRenderers as Flux does: in turn, each with patches and images."""
    result = list(objects)
    for renderer in renderers:
        patches = []
        for patch in find_all(renderer, "kustomize.patches"):
            if isinstance(patch, dict):
                patches.append({key: patch[key] for key in ("patch", "target") if key in patch})
        settings = {"patches": patches, "images": find_all(renderer, "kustomize.images")}
        with tempfile.TemporaryDirectory(prefix="chartgen-") as scratch:
            Path(scratch, "helm.yaml").write_text(dump_all(result), "utf-8")
            Path(scratch, _KUSTOMIZATION_FILES[0]).write_text(
                dump({"resources": ["helm.yaml"], **settings}), "utf-8"
            )
            result = _build(Path(scratch), place, "post-renderer-fails")
    return result


def _references(settings: Map) -> Iterator[tuple[str, str]]:
    """List the paths that a kustomization names, each with its key. Inline YAML is no path."""
    for key in (*_INCLUDES, *_PATCH_FILES, *_PLUGINS, *_OTHER_FILES):
        for entry in find_all(settings, key):
            if isinstance(entry, str) and _is_path(entry):
                # A generator's entry under `files` may be `name=path`.
                yield key, entry.split("=", 1)[-1] if key.endswith(".files") else entry


def _keys_in_another_case(settings: Map) -> Iterator[tuple[str, str]]:
    """Yield keys such as `Resources`, each with its usual spelling.

    kustomize ignores the case of a key, so it would read files that `_references` misses.
    """
    usual_keys: dict[str, str] = {}
    for path in (*_INCLUDES, *_PATCH_FILES, *_PLUGINS, *_OTHER_FILES, "helmCharts"):
        usual_keys |= {key.casefold(): key for key in path.split(".")}
    keys = list(settings)
    for parent in settings.keys() & usual_keys.values():
        for entry in find_all(settings, parent):
            if isinstance(entry, dict):
                keys += entry
    for key in sorted(set(keys)):
        usual = usual_keys.get(key.casefold(), key)
        if key != usual:
            yield key, usual


def _is_path(entry: str) -> bool:
    return "\n" not in entry and not entry.startswith("{")


def _build(folder: Path, place: Place, code: str = "not-built") -> list[Map]:
    command = ["kustomize", "build"] if shutil.which("kustomize") else ["kubectl", "kustomize"]
    # Like Flux, let kustomize read above the folder. `Kustomizations.closure` reports any path that
    # leaves the repository.
    command += ["--load-restrictor=LoadRestrictionsNone", str(folder.absolute())]
    try:
        output = run(command, if_missing="Install kustomize, or kubectl, which has it.")
    except ProgramError as error:
        message = without_url_logins(error.output)
        reason = f"kustomize says:\n{textwrap.indent(message, '    ')}"
        raise ChartgenError(code, place, reason=reason) from None
    return all_objects(load_documents(output.decode(errors="replace"), place.file or ""))
