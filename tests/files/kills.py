"""Find what a kill would leave on the disk, without starting a process for each kill."""

from pathlib import Path

import pytest

from tests.support.builders import read_files


def states_during(root, action):
    """Run `action`, and list each state that `root` goes through, as `read_files` gives it."""
    states = []

    def watching(change):
        def wrapper(path, *arguments, **options):
            result = change(path, *arguments, **options)
            if path.is_relative_to(root) and (state := read_files(root)) not in states[-1:]:
                states.append(state)
            return result

        return wrapper

    with pytest.MonkeyPatch.context() as patch:
        for name in ("mkdir", "write_bytes", "replace", "unlink", "rmdir"):
            patch.setattr(Path, name, watching(getattr(Path, name)))
        action()
    return states


def restore(root, state):
    """Make a new folder that is in this state."""
    root.mkdir(parents=True)
    for name, content in state.items():
        if content is True:
            (root / name).mkdir()
        else:
            (root / name).write_bytes(content)
    return root
