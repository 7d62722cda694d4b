"""Read files as they were at a git revision, for `snapshot --base` and `lint --against`."""

import io
import os
from collections.abc import Callable
from pathlib import Path

from chartgen.files.programs import ProgramError, run


def read_folder_at(folder: Path, revision: str, wanted: Callable[[str], bool]) -> dict[str, bytes]:
    """Read the `wanted` files that the folder held at a revision, by their path inside it."""
    folder = folder.resolve()
    # The folder may have been deleted since that revision.
    existing_folder = next(path for path in (folder, *folder.parents) if path.is_dir())
    prefix = "".join(f"{part}/" for part in folder.relative_to(existing_folder).parts)
    command = ["git", "--literal-pathspecs", "ls-tree", "-r", "-z", "--end-of-options", revision]
    if prefix:
        command.append(prefix)
    try:
        listing = run(command, cwd=existing_folder)
    except ProgramError as error:
        remedy = "Give a revision of this repository. In CI, fetch it first."
        raise ProgramError(error.command, error.output, remedy) from None
    blobs = {}
    for row in filter(None, os.fsdecode(listing).split("\0")):
        details, _, path = row.partition("\t")
        _mode, kind, object_hash = details.split()
        name = path.removeprefix(prefix)
        if kind == "blob" and wanted(name):  # A submodule is listed too, but has no content here.
            blobs[name] = object_hash
    request = "".join(f"{blob}\n" for blob in blobs.values()).encode()
    output = io.BytesIO(run(["git", "cat-file", "--batch"], stdin=request, cwd=existing_folder))
    contents = {}
    for name in blobs:
        # For each file, git prints the line "HASH TYPE SIZE", the content, and a newline.
        size = int(output.readline().split()[2])
        contents[name] = output.read(size + 1)[:-1]
    return contents
