"""Read the YAML files of a GitOps repository once each, and find objects by kind and name."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.folders import files_below
from chartgen.files.limits import MAX_FILES
from chartgen.files.programs import run
from chartgen.files.reading import check_size, decode, read_bytes, read_text
from chartgen.files.yaml import Document, load_documents
from chartgen.kube.manifests import (
    PathTest,
    is_kustomization,
    may_hold_manifests,
    name_of,
    namespace_of,
    objects_in,
)
from chartgen.tree.paths import Map


class ObjectInFile(NamedTuple):
    manifest: Map
    file: Path
    document: Document
    is_built: bool = False  # Whether the manifest is kustomize's output, and not the file's text.


class Repository:
    """The git repository around a file or a folder. Outside git, the folder itself is the root."""

    def __init__(self, inside: Path) -> None:
        folder = inside.absolute() if inside.is_dir() else inside.absolute().parent
        folder = Path(os.path.normpath(folder))
        self.root = next((f for f in (folder, *folder.parents) if (f / ".git").exists()), folder)
        self._is_absolute = inside.is_absolute()
        self._texts: dict[Path, str] = {}
        self._documents: dict[Path, list[Document] | ChartgenError] = {}
        self._ignored: dict[Path, GitIgnoreSpec] = {}

    @cached_property
    def remotes(self) -> list[str]:
        """The addresses of the repository's git remotes."""
        if not (self.root / ".git").exists():
            return []
        try:
            listing = run(
                ["git", "config", "--local", "--get-regexp", r"^remote\..*\.url$"], cwd=self.root
            )
        except ChartgenError:
            return []  # This git command fails if there are no remotes.
        return [line.partition(" ")[2] for line in listing.decode(errors="replace").splitlines()]

    def name_of(self, file: Path) -> str:
        """Return a file's path for messages: absolute if the user's path was, and else relative."""
        return str(file) if self._is_absolute else os.path.relpath(file)

    def within(self, folder: Path, path: object) -> Path | None:
        """Resolve a path from `folder`. Return None if it is missing or outside the repository."""
        target = Path(os.path.normpath(folder / str(path)))
        is_there = os.access(str(target).replace("\0", "?"), os.F_OK)
        return target if is_there and target.resolve().is_relative_to(self.root.resolve()) else None

    def files_in(self, folder: Path, is_excluded: PathTest = lambda _: False) -> list[Path]:
        """List the files that may hold YAML, except git-ignored ones, templates and subcharts."""

        def is_skipped(entry: Path) -> bool:
            path = folder / entry
            is_template = entry.name in ("templates", "charts") and _is_chart(path.parent)
            return entry.name[0] == "." or is_template or is_excluded(path) or self._ignores(path)

        as_named = Path(self.name_of(folder))  # So that an error names the folder as the user did.
        all_files = (
            folder / file.relative_to(as_named) for file in files_below(as_named, is_skipped)
        )
        files = [file for file in all_files if may_hold_manifests(file) or is_kustomization(file)]
        if len(files) > MAX_FILES:
            remedy = "Give a subfolder, or leave files out with --exclude."
            place = Place(self.name_of(folder))
            raise ChartgenError(
                "limit-exceeded", place, limit=f"{MAX_FILES:,} files", remedy=remedy
            )
        return files

    def text(self, file: Path) -> str:
        if file not in self._texts:
            name = self.name_of(file)
            content = read_bytes(Path(name))
            check_size(len(content), name)
            self._texts[file] = decode(content, name)
        return self._texts[file]

    def documents(self, file: Path) -> list[Document]:
        """Return a file's documents, which callers must not change. Raise if it is not YAML."""
        if file not in self._documents:
            try:
                self._documents[file] = load_documents(self.text(file), self.name_of(file))
            except ChartgenError as error:
                self._documents[file] = error
        if isinstance(cached := self._documents[file], ChartgenError):
            raise cached
        return cached

    def objects(self, kind: str) -> list[ObjectInFile]:
        """List the objects of a kind in the whole repository. Broken files are passed over."""
        return self._by_kind.get(kind, [])

    def nearest(self, kind: str, name: object, namespace: str, file: Path) -> ObjectInFile | None:
        """Find the object that `file` refers to by name.

        Overlays repeat names, so this takes the object whose file shares the longest path with
        `file`.
        """
        candidates = [
            candidate
            for candidate in self._by_name.get((kind, str(name)), ())
            if not namespace or namespace_of(candidate.manifest) in ("", namespace)
        ]
        return max(
            candidates,
            key=lambda candidate: len(os.path.commonpath([candidate.file, file])),
            default=None,
        )

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], list[ObjectInFile]]:
        index: dict[tuple[str, str], list[ObjectInFile]] = {}
        for kind, objects in self._by_kind.items():
            for located in objects:
                index.setdefault((kind, name_of(located.manifest)), []).append(located)
        return index

    @cached_property
    def _by_kind(self) -> dict[str, list[ObjectInFile]]:
        index: dict[str, list[ObjectInFile]] = {}
        for file in self.files_in(self.root):
            for located in self._objects_of(file):
                index.setdefault(str(located.manifest.get("kind")), []).append(located)
        return index

    def _objects_of(self, file: Path) -> Iterator[ObjectInFile]:
        try:
            documents = self.documents(file)
        except ChartgenError:
            return
        for document in documents:
            for manifest in objects_in(document.data):
                if isinstance(manifest.get("metadata"), dict):
                    yield ObjectInFile(manifest, file, document)

    def _ignores(self, path: Path) -> bool:
        """Say whether git ignores a path. The nearest .gitignore with a matching line decides."""
        end = "/" if path.is_dir() else ""
        for folder in path.parents:
            if not folder.is_relative_to(self.root):
                continue
            if folder not in self._ignored:
                file = folder / ".gitignore"
                lines = read_text(file).splitlines() if file.is_file() else []
                self._ignored[folder] = GitIgnoreSpec.from_lines(filter(_is_valid_pattern, lines))
            verdict = self._ignored[folder].check_file(f"{path.relative_to(folder)}{end}").include
            if verdict is not None:
                return verdict
        return False


def _is_valid_pattern(line: str) -> bool:
    """Say whether pathspec accepts a line of .gitignore. git skips the same invalid lines."""
    return not re.fullmatch(r"!\s*|.*\\", line)


def _is_chart(folder: Path) -> bool:
    return (folder / "Chart.yaml").is_file()
