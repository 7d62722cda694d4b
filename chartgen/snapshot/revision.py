"""Read the snapshots as they were at a git revision."""

import io
import os
from pathlib import Path

from chartgen.snapshot.store import INDEX, SnapshotSet, parse_set
from chartgen.tools.programs import ProgramError, run


def read_set_at(folder: Path, revision: str) -> SnapshotSet:
    """Empty if the revision had no snapshots there."""
    folder = folder.resolve()
    here = next(each for each in (folder, *folder.parents) if each.is_dir())
    prefix = "".join(f"{part}/" for part in folder.relative_to(here).parts)
    command = ["git", "--literal-pathspecs", "ls-tree", "-r", "-z", "--end-of-options", revision]
    try:
        listing = run([*command, *([prefix] if prefix else [])], cwd=here)
    except ProgramError as error:
        remedy = (
            "Give a revision of the repository that holds the snapshots. In CI, fetch it first."
        )
        raise ProgramError(error.command, error.output, remedy) from None
    blobs = {}
    for row in filter(None, os.fsdecode(listing).split("\0")):
        details, _, path = row.partition("\t")
        name = path.removeprefix(prefix)
        if name == INDEX or (name.count("/") == 1 and name.endswith(".yaml")):
            blobs[name] = details.split()[2]
    wanted = "".join(f"{blob}\n" for blob in blobs.values()).encode()
    output = io.BytesIO(run(["git", "cat-file", "--batch"], stdin=wanted, cwd=here))
    contents = {}
    for name in blobs:
        size = int(output.readline().split()[2])
        contents[name] = output.read(size + 1)[:-1]
    return parse_set(contents, f"{revision}:{folder.name}")
