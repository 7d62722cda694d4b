"""Record a write in progress on disk, so that the next run can undo or finish it.

A hidden staging folder holds each file's old and new content. The journal is a file in that folder
which lists the changes. It exists only while the write may be partly done.
"""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic

# Helm ignores hidden files in templates/ and nowhere else, so a chart's staging folder is there.
_CHART_STAGING = "templates/.chartgen-write"
_OTHER_STAGING = ".chartgen-write"
_JOURNAL = "_journal"


class _Step(NamedTuple):
    """One file's change. A hash is None where the file does not exist."""

    name: str
    old_hash: str | None
    new_hash: str | None


class Journal:
    """The staged files of one write under `root`, and the steps that put them in place."""

    def __init__(self, root: Path, staging: Path) -> None:
        self._root = root
        self._staging = staging
        self._steps: list[_Step] = []
        self.warnings: list[Diagnostic] = []

    @classmethod
    def for_write(cls, root: Path, names: Mapping[str, object]) -> "Journal":
        """Start an empty journal for writing the files `names` under `root`."""
        is_chart = "Chart.yaml" in names or (root / "Chart.yaml").is_file()
        return cls(root, inside(root, _CHART_STAGING if is_chart else _OTHER_STAGING))

    @classmethod
    def left_in(cls, root: Path) -> "Journal | None":
        """Read the journal that a killed run left in `root`, if there is one."""
        for name in (_CHART_STAGING, _OTHER_STAGING):
            if (root / name).is_dir():
                journal = cls(root, inside(root, name))
                journal._read()
                return journal
        return None

    @property
    def has_begun(self) -> bool:
        return (self._staging / _JOURNAL).exists()

    def stage(self, name: str, content: bytes | None) -> None:
        """Copy a file's old and new content into the staging folder. None deletes the file."""
        target = inside(self._root, name)
        old, new = self._staged_paths(len(self._steps))
        self._staging.mkdir(parents=True, exist_ok=True)
        if target.exists():
            shutil.copy2(target, old)
            _copy_owner(target, old)
        if content is not None:
            new.write_bytes(content)
            if old.exists():
                shutil.copymode(old, new)
                place = Place(str(self._root / name))
                if not _copy_owner(target, new):
                    self.warnings.append(diagnostic("owner-changed", place))
                if target.stat().st_nlink > 1:
                    self.warnings.append(diagnostic("hard-link-broken", place))
        self._steps.append(_Step(name, _hash_of(old), _hash_of(new)))

    def begin(self) -> None:
        """Write the journal. From here on, files may be replaced."""
        draft = self._staging / f"{_JOURNAL}.new"
        draft.write_bytes(json.dumps(self._steps).encode())
        draft.replace(self._staging / _JOURNAL)

    def replace(self, number: int) -> None:
        """Put one new file in place. Raise if someone has changed the old file since staging."""
        step = self._steps[number]
        if self._current_hash(step) != step.old_hash:
            raise ChartgenError("file-changed", Place(str(self._root / step.name)))
        self._put(self._staged_paths(number)[1], step.name)

    def undo(self) -> None:
        """Restore each file that was replaced, unless someone has changed it since."""
        for number, step in enumerate(self._steps):
            if self._current_hash(step) == step.new_hash != step.old_hash:
                self._put(self._staged_paths(number)[0], step.name)

    def recover(self) -> None:
        """Undo the write. If a replaced file has been edited since, finish the write instead."""
        edited: dict[str, bool] = {}  # For each edited file, whether it had been replaced.
        pending = []  # The steps whose file still has its old content.
        for number, step in enumerate(self._steps):
            current = self._current_hash(step)
            if current not in (step.old_hash, step.new_hash):
                edited[step.name] = self._was_replaced(number)
            elif current != step.new_hash:
                pending.append(number)
        replaced_file_was_edited = any(edited.values())
        if not replaced_file_was_edited:
            self.undo()
        elif all(edited.values()) and not any(map(self._was_replaced, pending)):
            for number in pending:
                self.replace(number)
        else:
            raise ChartgenError(
                "unfinished-write",
                Place(str(self._root)),
                remedy=f"{', '.join(edited)} changed afterwards, so chartgen can neither undo nor "
                "finish the write. "
                f"Restore the files from version control, and delete {self._staging}.",
            )

    def close(self) -> None:
        """Remove the staging folder, and the folders that the write or its undoing left empty."""
        for step in self._steps:
            _remove_empty_folders(inside(self._root, step.name).parent, self._root.resolve())
        (self._staging / _JOURNAL).unlink(missing_ok=True)
        shutil.rmtree(self._staging, ignore_errors=True)
        _remove_empty_folders(self._staging.parent, self._root.resolve())

    def _read(self) -> None:
        if not self.has_begun:
            return
        try:
            rows = json.loads((self._staging / _JOURNAL).read_bytes())
            self._steps = [_Step(*row) for row in rows]
        except (ValueError, TypeError):
            remedy = f"Restore the files from version control, and delete {self._staging}."
            raise ChartgenError("unfinished-write", Place(str(self._root)), remedy=remedy) from None

    def _staged_paths(self, number: int) -> tuple[Path, Path]:
        """Return the paths of a step's old and new content."""
        return self._staging / f"_{number}.old", self._staging / f"_{number}.new"

    def _was_replaced(self, number: int) -> bool:
        """Say whether a step's new content has left the staging folder, by being renamed."""
        return (
            self._steps[number].new_hash is not None and not self._staged_paths(number)[1].exists()
        )

    def _current_hash(self, step: _Step) -> str | None:
        return _hash_of(inside(self._root, step.name))

    def _put(self, staged: Path, name: str) -> None:
        """Rename a staged file into place, or delete the target where none was staged."""
        target = inside(self._root, name)
        if staged.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            staged.replace(target)
        else:
            target.unlink(missing_ok=True)


def inside(root: Path, name: str) -> Path:
    """Return the real path of `name`. Raise if `..` or a link leads out of `root`."""
    path = Path(os.path.realpath(root / name))
    if not path.is_relative_to(os.path.realpath(root)):
        raise ChartgenError(
            "cannot-write",
            Place(str(root / name)),
            reason=f"it leads outside {root}",
            remedy="Use a path inside that folder, and replace a link with a real file.",
        )
    return path


def _copy_owner(original: Path, copy: Path) -> bool:
    """Give a copy the owner and the group of its original. Say whether that was allowed."""
    wanted, got = original.stat(), copy.stat()
    try:
        if wanted.st_gid != got.st_gid:
            shutil.chown(copy, group=wanted.st_gid)
        if wanted.st_uid != got.st_uid:
            shutil.chown(copy, user=wanted.st_uid)
    except OSError:
        return False
    return True


def _hash_of(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else None


def _remove_empty_folders(folder: Path, root: Path) -> None:
    with contextlib.suppress(OSError):
        while folder != root:
            if folder.exists():
                folder.rmdir()
            folder = folder.parent
