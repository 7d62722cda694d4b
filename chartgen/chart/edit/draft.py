"""Plan changes to a chart's files in memory, and apply them together."""

import difflib
from pathlib import Path
from typing import Literal, NamedTuple

from chartgen.diagnostics import ChartgenError, Diagnostic, Place
from chartgen.files.journal import inside
from chartgen.files.lines import newline_of, with_newline
from chartgen.files.reading import KEEP_BYTES, decode, encode_like, read_bytes
from chartgen.files.writing import Files, FolderChange, write_together
from chartgen.files.yaml.editing.entries import load_values
from chartgen.tree.paths import Map

Status = Literal["create", "update", "remove", "identical", "edited"]


class Change(NamedTuple):
    """One file's planned change. A text is None where the file does not exist."""

    name: str
    status: Status
    before: str | None
    after: str | None

    def diff(self) -> str:
        lines = difflib.unified_diff(
            (self.before or "").splitlines(keepends=True),
            (self.after or "").splitlines(keepends=True),
            "/dev/null" if self.before is None else f"a/{self.name}",
            "/dev/null" if self.after is None else f"b/{self.name}",
        )
        note = "\n\\ No newline at end of file\n"
        return "".join(line if line.endswith("\n") else line + note for line in lines)


class Draft:
    """The planned contents of a chart's files.

    A file keeps its byte order mark and encoding, and any bytes that are not UTF-8.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self.diagnostics: list[Diagnostic] = []
        self.edited: set[str] = set()  # Generated files that someone changed by hand.
        self._before: dict[str, str | None] = {}
        self._after: dict[str, str | None] = {}
        self._as_read: dict[str, bytes | None] = {}

    def label(self, name: str) -> str:
        """Return a file's path, for messages."""
        return str(self.root / name)

    def read(self, name: str) -> str | None:
        """Return a file's planned text, or else its text on disk. None means no file."""
        return self._after[name] if name in self._after else self._original(name)

    def read_values(self, name: str) -> Map:
        """Return the data of a YAML file such as values.yaml or Chart.yaml, or {} for no file."""
        return load_values(self.read(name) or "", self.label(name))

    def write(self, name: str, text: str | None) -> None:
        """Plan a file's new text. None deletes the file."""
        if text != self._original(name):
            inside(self.root, name)  # Raises if the path leads out of the chart.
        self._after[name] = text

    def create(self, name: str, content: bytes) -> None:
        """Plan a new file with exactly these bytes, which need not be text."""
        self.write(name, content.decode(errors=KEEP_BYTES))

    def write_own(self, name: str, text: str) -> None:
        """Plan a file that is entirely generated. Keep its line endings, which git may convert."""
        self.write(name, with_newline(text, newline_of(self._original(name) or "")))

    def changes(self) -> list[Change]:
        """List all planned files by name, including those that stay identical."""
        changes = []
        for name, after in sorted(self._after.items()):
            before = self._before[name]
            if before is not None or after is not None:
                changes.append(Change(name, self._status(name), before, after))
        return changes

    def created(self) -> list[str]:
        """List the planned files that do not exist yet."""
        return [change.name for change in self.changes() if change.status == "create"]

    def pending(self) -> list[Change]:
        """List the planned files that differ from what is on disk."""
        return [change for change in self.changes() if change.status != "identical"]

    def contents(self) -> Files:
        """Return the new content of each file that changes."""
        return {change.name: self._encode(change) for change in self.pending()}

    def folder_change(self) -> FolderChange:
        """Return the plan in the form that `write_together` takes, to write several charts."""
        return FolderChange(self.root, self.contents(), self._as_read)

    def apply(self) -> None:
        """Write into the chart, unless a file has changed since it was read."""
        self.diagnostics += write_together([self.folder_change()])

    def _status(self, name: str) -> Status:
        before, after = self._before[name], self._after[name]
        if before == after:
            return "identical"
        if name in self.edited:
            return "edited"
        if before is None:
            return "create"
        return "remove" if after is None else "update"

    def _original(self, name: str) -> str | None:
        if name not in self._before:
            path = self.root / name
            data = read_bytes(path) if path.exists() else None
            self._as_read[name] = data
            self._before[name] = None if data is None else decode(data, str(path), KEEP_BYTES)
        return self._before[name]

    def _encode(self, change: Change) -> bytes | None:
        if change.after is None:
            return None
        return encode_like(self._as_read[change.name] or b"", change.after)


def require_chart(root: Path) -> None:
    if not (root / "Chart.yaml").is_file():
        raise ChartgenError("not-a-chart", Place(str(root)))
