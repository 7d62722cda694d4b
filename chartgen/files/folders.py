"""List the files below a folder. A folder that cannot be read is never taken for an empty one."""

from collections import deque
from collections.abc import Callable
from pathlib import Path

from chartgen.files.reading import cannot_read


def files_below(root: Path, is_skipped: Callable[[Path], bool] = lambda _: False) -> list[Path]:
    """List the files in name order. `is_skipped` gets each file's and folder's path from `root`.

    A link to a folder is followed, unless that folder is listed anyway or holds `root`. A broken
    link is listed, so that reading it gives the error.
    """
    files = []
    seen = set(root.resolve().parents)
    waiting = deque([root])
    while waiting:
        folder = waiting.popleft()
        if folder.resolve() in seen:
            continue
        seen.add(folder.resolve())
        try:
            for path in sorted(folder.iterdir()):
                if is_skipped(path.relative_to(root)):
                    continue
                if path.is_file() or not path.exists():
                    files.append(path)
                elif path.is_dir() and path.is_symlink():
                    waiting.append(path)  # Last, so that a folder goes by its real name.
                elif path.is_dir():
                    waiting.appendleft(path)
        except OSError as error:
            raise cannot_read(folder, error) from None
    return sorted(files)
