"""Change a set of files all together or not at all."""

import contextlib
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from chartgen.diagnostics import ChartgenError, Place

Files = Mapping[str, bytes | None]
Undo = list[Callable[[], object]]


def write_all(root: Path, files: Files) -> None:
    """Write each path under `root`, or delete it where its content is None."""
    write_all_roots({root: files})


def write_all_roots(roots: Mapping[Path, Files]) -> None:
    """Write into several folders at once.

    All content is staged first, so a full disk shows before anything changes. Then files are
    renamed into place, and any failure or interrupt renames the old ones back.
    """
    jobs = [
        (root, inside(root, name), files[name]) for root, files in roots.items() for name in files
    ]
    undo: Undo = []
    staging: dict[Path, Path] = {}
    current = Path()
    with _signals_held() as stop_if_signalled:
        try:
            for number, (root, current, content) in enumerate(jobs):
                if root not in staging:
                    _make_folder(root, undo)
                    staging[root] = Path(tempfile.mkdtemp(prefix=".chartgen-", dir=root))
                _stage(current, content, staging[root] / str(number))
                stop_if_signalled()
            for number, (root, current, _) in enumerate(jobs):
                _swap(current, staging[root] / str(number), undo)
                stop_if_signalled()
        except BaseException as error:
            for step in reversed(undo):
                with contextlib.suppress(OSError):
                    step()
            if isinstance(error, OSError):
                reason = error.strerror or error
                raise ChartgenError("cannot-write", Place(str(current)), reason=reason) from None
            raise
        finally:
            for folder in staging.values():
                shutil.rmtree(folder, ignore_errors=True)
        for root, target, content in jobs:
            if content is None:
                _remove_empty_folders(target.parent, root.resolve())


def write_file(path: Path, content: bytes) -> None:
    """Replace one file whole. A device or pipe, such as /dev/stdout, is written to directly."""
    if path.exists() and not path.is_file():
        try:
            path.write_bytes(content)
        except OSError as error:
            raise ChartgenError("cannot-write", Place(str(path)), reason=error.strerror) from None
    else:
        real = path.resolve()
        write_all(real.parent, {real.name: content})


def inside(root: Path, name: str) -> Path:
    """The real path of `name`, which neither `..` nor a link may lead out of `root`."""
    path = Path(os.path.realpath(root / name))
    if not path.is_relative_to(os.path.realpath(root)):
        raise ChartgenError(
            "cannot-write",
            Place(str(root / name)),
            reason=f"it leads outside {root}",
            remedy="Use a path inside that folder, and replace a link with a real file.",
        )
    return path


def _stage(target: Path, content: bytes | None, staged: Path) -> None:
    if target.exists():
        shutil.copy2(target, staged.with_suffix(".old"))
    if content is not None:
        staged.write_bytes(content)
        if target.exists():
            shutil.copymode(target, staged)
        elif content.startswith(b"#!"):
            staged.chmod(0o755)


def _swap(target: Path, staged: Path, undo: Undo) -> None:
    _make_folder(target.parent, undo)
    old = staged.with_suffix(".old")
    if old.exists():
        undo.append(partial(old.replace, target))
    else:
        undo.append(partial(target.unlink, missing_ok=True))
    if staged.exists():
        staged.replace(target)
    else:
        target.unlink(missing_ok=True)


def _make_folder(folder: Path, undo: Undo) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent, undo)
        folder.mkdir()
        undo.append(partial(shutil.rmtree, folder))


def _remove_empty_folders(folder: Path, root: Path) -> None:
    with contextlib.suppress(OSError):
        while folder != root:
            folder.rmdir()
            folder = folder.parent


@contextlib.contextmanager
def _signals_held() -> Iterator[Callable[[], None]]:
    """Let Ctrl-C and `kill` act only where the yielded function is called, never mid-rollback."""
    received: list[int] = []

    def stop_if_signalled() -> None:
        if received:
            raise KeyboardInterrupt

    in_main_thread = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if in_main_thread else ()
    before = {each: signal.signal(each, lambda got, _: received.append(got)) for each in numbers}
    try:
        yield stop_if_signalled
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
