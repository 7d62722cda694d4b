"""Write a set of files atomically, and never overwrite a change that someone else made."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from chartgen.diagnostics import ChartgenError, Diagnostic, Place
from chartgen.files.journal import Journal
from chartgen.files.reading import FileId, file_id

Files = Mapping[str, bytes | None]  # By path. None stands for no file.
_STOP_SIGNALS = [sig for sig in signal.Signals if sig.name in ("SIGINT", "SIGTERM", "SIGHUP")]


# Each file as it was read, and as it is to be. None stands for no file.
Contents = dict[Path, tuple[bytes | None, bytes | None]]


class FolderChange(NamedTuple):
    """The files to write under `root`, and the contents that were read in order to plan them."""

    root: Path
    files: Files
    as_read: Files


def write_all(root: Path, files: Files, as_read: Files | None = None) -> None:
    """Write each path under `root`, or delete it where its content is None."""
    write_together([FolderChange(root, files, as_read or {})])


def write_together(changes: Sequence[FolderChange]) -> list[Diagnostic]:
    """Write into several folders at once. Warn if a file loses its owner or a hard link.

    All content is staged first, so a full disk is noticed before anything changes. Then the files
    are renamed into place, and any failure or interrupt restores the old files.
    """
    by_folder = {change.root.resolve(): change for change in changes if change.files}
    begun: list[tuple[Journal, FolderChange]] = []
    current_path = Path()
    with _signals_held() as stop_if_signalled, contextlib.ExitStack() as cleanup:
        try:
            for current_path, change in sorted(by_folder.items()):
                _make_folder(current_path, cleanup)
                cleanup.enter_context(_locked(current_path))
                _recover(change.root)
                journal = Journal.for_write(change.root, change.files)
                begun.append((journal, change))
                for name, content in change.files.items():
                    current_path = change.root / name
                    journal.stage(name, content)
                    stop_if_signalled()
                _check_unchanged(change)
            for journal, change in begun:
                journal.begin()
                for number, name in enumerate(change.files):
                    current_path = change.root / name
                    journal.replace(number)
                    stop_if_signalled()
        except BaseException as error:
            for journal, _ in begun:
                # If this fails too, the journal stays for the next run.
                with contextlib.suppress(OSError):
                    journal.undo()
                    journal.close()
            if isinstance(error, OSError):
                raise _cannot_write(current_path, error) from None
            raise
        warnings = []
        for journal, _ in begun:
            journal.close()
            warnings += journal.warnings
    return warnings


def write_contents(
    contents: Contents, roots: Sequence[Path]
) -> tuple[list[Path], list[Diagnostic]]:
    """Write all the changed files, or none of them. Return their paths, and any warnings.

    The journal, which lets a later run undo the write, goes in the first of `roots` that contains
    the file.
    """
    changed = [file for file, (old, new) in contents.items() if old != new]
    real_roots = [root.resolve() for root in dict.fromkeys(roots)]
    new_files: dict[Path, dict[str, bytes | None]] = {}
    as_read: dict[Path, dict[str, bytes | None]] = {}
    for file in changed:
        real = file.resolve()
        root = next(filter(real.is_relative_to, real_roots), real.parent)
        name = real.relative_to(root).as_posix()
        old, new = contents[file]
        as_read.setdefault(root, {})[name] = old
        new_files.setdefault(root, {})[name] = new
    changes = [FolderChange(root, new_files[root], as_read[root]) for root in new_files]
    return changed, write_together(changes)


def write_outputs(outputs: Mapping[Path, bytes], read: Collection[FileId]) -> list[Diagnostic]:
    """Write a command's output files together. Refuse to overwrite the input files in `read`.

    A device or pipe, such as /dev/stdout, is written to directly.
    """
    streams = [path for path in outputs if path.exists() and not path.is_file()]
    folders: dict[Path, dict[str, bytes]] = {}
    for path, content in outputs.items():
        if path in streams:
            continue
        if path.exists() and file_id(path.stat()) in read:
            raise ChartgenError("output-is-input", Place(str(path)))
        real = path.resolve()
        folders.setdefault(real.parent, {})[real.name] = content
    for path in streams:
        try:
            path.write_bytes(outputs[path])
        except OSError as error:
            raise _cannot_write(path, error) from None
    return write_together([FolderChange(root, files, {}) for root, files in folders.items()])


def recover_killed_write(root: Path, *, read_only: bool = False) -> None:
    """Undo or finish the write that a killed run left in `root`. Call this before you read there.

    With `read_only`, an unfinished write is an error instead.
    """
    if Journal.left_in(root) is None:
        with contextlib.suppress(OSError):
            # A new chart is staged in templates/, so a killed run may have left that folder empty.
            if not read_only and [path.name for path in root.iterdir()] == ["templates"]:
                (root / "templates").rmdir()
        return
    try:
        with _locked(root):
            if not read_only:
                _recover(root)
                return
            journal = Journal.left_in(root)
            if journal and journal.has_begun:
                raise ChartgenError("unfinished-write", Place(str(root)))
    except OSError as error:
        raise _cannot_write(root, error) from None


def _recover(root: Path) -> None:
    if journal := Journal.left_in(root):
        journal.recover()
        journal.close()


def _check_unchanged(change: FolderChange) -> None:
    for name, content in change.as_read.items():
        path = change.root / name
        current = path.read_bytes() if path.exists() else None
        if current != content:
            raise ChartgenError("file-changed", Place(str(path)))


def _make_folder(folder: Path, cleanup: contextlib.ExitStack) -> None:
    """Make a folder and its parents. `cleanup` removes the new folders that stay empty."""

    def remove_if_empty() -> None:
        with contextlib.suppress(OSError):
            folder.rmdir()

    if not folder.is_dir():
        _make_folder(folder.parent, cleanup)
        folder.mkdir(exist_ok=True)
        cleanup.callback(remove_if_empty)


def _cannot_write(path: Path, error: OSError) -> ChartgenError:
    return ChartgenError("cannot-write", Place(str(path)), reason=error.strerror or error)


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Wait until no other chartgen writes in the folder. The lock ends with its process."""
    if sys.platform == "win32":  # Windows cannot lock a folder.
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):  # Some network file systems have no locks.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def _signals_held() -> Iterator[Callable[[], None]]:
    """Delay stop signals until the yielded function is called, so that a rollback can finish."""
    received: list[int] = []

    def stop_if_signalled() -> None:
        if received:
            raise KeyboardInterrupt

    old_handlers = {}
    if threading.current_thread() is threading.main_thread():
        for number in _STOP_SIGNALS:
            old_handlers[number] = signal.signal(number, lambda got, _: received.append(got))
    try:
        yield stop_if_signalled
    finally:
        for number, handler in old_handlers.items():
            signal.signal(number, handler)
