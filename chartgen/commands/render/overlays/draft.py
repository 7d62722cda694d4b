"""Keep edits to a kustomization's files in memory, so that a build can check them first.

`chartgen render --in-place` writes the files only if kustomize then builds the wanted objects.
"""

from pathlib import Path
from typing import Any

from chartgen.files.reading import encode_like, read_bytes
from chartgen.files.writing import Contents
from chartgen.files.yaml import DocumentEdit, load_documents
from chartgen.files.yaml.editing import changes_anything, edit_stream
from chartgen.gitops.repository import Repository
from chartgen.tree.matching import is_same
from chartgen.tree.paths import Map, clone


class YamlDraft:
    """One YAML text with pending edits. Change a document's `data`, or add to its `before`."""

    def __init__(self, text: str, name: str) -> None:
        self._text = text
        self._documents = load_documents(text, name)
        self.data: list[Any] = [clone(document.data) for document in self._documents]
        # For each document, the new documents to insert above it.
        self.before: list[list[Map]] = [[] for _ in self._documents]

    def text(self) -> str:
        edits = [
            DocumentEdit(document, not is_same(document.data, data), data, before)
            for document, data, before in zip(self._documents, self.data, self.before, strict=True)
        ]
        return edit_stream(edits) if changes_anything(edits) else self._text


class OverlayDraft:
    """The drafts of a kustomization's files and inline patches, each read when first asked for."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._files: dict[Path, YamlDraft] = {}
        self._inline: dict[tuple[int, str | int], tuple[Any, YamlDraft]] = {}
        self.deleted: set[Path] = set()

    def file(self, path: Path) -> YamlDraft:
        if path not in self._files:
            text = self._repository.text(path) if path.exists() else ""
            self._files[path] = YamlDraft(text, self._repository.name_of(path))
        return self._files[path]

    def settings(self, kustomization: Path) -> Map:
        """Return the fields of a kustomization file, to read or to change."""
        for data in self.file(kustomization).data:
            if isinstance(data, dict):
                return data
        return {}

    def inline(self, holder: Any, key: str | int) -> YamlDraft:
        """Return the draft of the YAML text in `holder[key]`, such as an inline patch."""
        if (id(holder), key) not in self._inline:
            self._inline[id(holder), key] = holder, YamlDraft(holder[key], "")
        return self._inline[id(holder), key][1]

    def contents(self) -> Contents:
        """Return the old and new bytes of each file that has changed."""
        for (_, key), (holder, draft) in self._inline.items():
            holder[key] = draft.text()
        contents: Contents = {}
        for path, draft in self._files.items():
            old = read_bytes(path) if path.exists() else None
            if path in self.deleted:
                contents[path] = old, None
            elif old is None or draft.text() != self._repository.text(path):
                contents[path] = old, encode_like(old or b"", draft.text())
        return contents
