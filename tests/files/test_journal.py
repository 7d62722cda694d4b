"""The next run undoes or finishes a write that was killed."""

import os

import pytest

from chartgen.files.journal import Journal, inside
from chartgen.files.writing import recover_killed_write, write_all
from tests.files.errors import code_and_place, error_of
from tests.files.kills import restore, states_during
from tests.support.builders import read_files, write_files

OLD = {"a": b"old", "b": b"old", "c": b"old"}
NEW = {"a": b"new", "b": b"new", "c": None}


def killed(root, replaced):
    """Leave the write from OLD to NEW after it has replaced so many files."""
    journal = Journal.for_write(write_files(root, OLD), NEW)
    for name, content in NEW.items():
        journal.stage(name, content)
    journal.begin()
    for number in range(replaced):
        journal.replace(number)
    return journal


@pytest.mark.parametrize(
    ("old", "changes", "staging"),
    [
        ({**OLD, "x/y": b""}, {"a": b"new", "b": b"old", "x/y": None, "z/z": b""}, ""),
        ({"Chart.yaml": b""}, {"a": b"new"}, "templates/"),
        ({}, {"Chart.yaml": b"", "a": b"new"}, "templates/"),
    ],
)
def test_a_kill_at_any_step_leaves_the_old_files_or_the_new(tmp_path, old, changes, staging):
    root = write_files(tmp_path / "root", old)
    before = read_files(root)
    states = states_during(root, lambda: write_all(root, changes))
    journal = f"{staging}.chartgen-write/_journal"
    last_with_journal = max(number for number, state in enumerate(states) if journal in state)
    for number, state in enumerate(states[: last_with_journal + 2]):
        copy = restore(tmp_path / str(number), state)
        if journal in state:
            assert error_of(recover_killed_write, copy, read_only=True).code == "unfinished-write"
        else:
            recover_killed_write(copy, read_only=True)
        assert read_files(copy) == state
        recover_killed_write(copy)
        expected = before if number <= last_with_journal else read_files(root)
        assert {"templates": True} | read_files(copy) == {"templates": True} | expected, number


@pytest.mark.parametrize(
    ("names", "left"), [(["templates"], []), (["a", "templates"], ["a", "templates"])]
)
def test_an_empty_templates_folder_goes_only_if_it_is_alone(tmp_path, names, left):
    root = restore(tmp_path / "root", dict.fromkeys(names, True))
    recover_killed_write(root)
    assert list(read_files(root)) == left


@pytest.mark.parametrize(
    ("replaced", "edited", "expected"),
    [
        (1, "a", {"a": b"edit", "b": b"new"}),
        (2, "a", {"a": b"edit", "b": b"new"}),
        (1, "b", {**OLD, "b": b"edit"}),
        (2, "c", {**OLD, "c": b"edit"}),
    ],
)
def test_only_an_edit_of_a_new_file_makes_the_write_finish(tmp_path, replaced, edited, expected):
    killed(tmp_path, replaced)
    recover_killed_write(write_files(tmp_path, {edited: "edit"}))
    assert read_files(tmp_path) == expected


@pytest.mark.parametrize(
    ("replaced", "edits", "remedy"),
    [
        (1, {"a": "edit", "b": "edit"}, "a, b changed afterwards"),
        (2, {"a": "edit", "b": "old"}, "a changed afterwards"),
        (1, {".chartgen-write/_journal": "["}, "Restore the files"),
        (1, {".chartgen-write/_journal": "[[1]]"}, "Restore the files"),
    ],
)
def test_a_write_that_can_go_neither_way_is_left_alone(tmp_path, replaced, edits, remedy):
    killed(tmp_path, replaced)
    before = read_files(write_files(tmp_path, edits))
    error = error_of(recover_killed_write, tmp_path)
    assert error.code == "unfinished-write" and error.remedy.startswith(remedy)
    assert read_files(tmp_path) == before


def test_a_new_write_first_undoes_the_killed_one(tmp_path):
    killed(tmp_path, 2)
    write_all(tmp_path, {"d": b"new"})
    assert read_files(tmp_path) == {**OLD, "d": b"new"}


def test_a_recovery_that_the_system_refuses_is_an_error(tmp_path):
    killed(tmp_path, 0)
    (tmp_path / "a").unlink()
    (tmp_path / "a").mkdir()
    assert code_and_place(recover_killed_write, tmp_path) == ("cannot-write", str(tmp_path))


def test_a_file_that_changed_after_staging_is_not_replaced(tmp_path):
    journal = killed(tmp_path, 0)
    write_files(tmp_path, {"a": "edit"})
    assert code_and_place(journal.replace, 0) == ("file-changed", f"{tmp_path}/a")


@pytest.mark.parametrize("replaced_only", [True, False])
def test_new_and_restored_files_keep_their_mode_and_owner(tmp_path, replaced_only):
    file = write_files(tmp_path, OLD) / "a"
    owner = (7, 8) if os.geteuid() == 0 else (os.geteuid(), file.stat().st_gid)
    os.chown(file, *owner)
    file.chmod(0o751)
    journal = killed(tmp_path, 1)
    if not replaced_only:
        journal.undo()
    status = file.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (*owner, 0o751)
    assert journal.warnings == []


@pytest.mark.parametrize("name", ["../a", "link/a"])
def test_a_path_may_not_lead_out_of_its_folder(tmp_path, name):
    root = restore(tmp_path / "root", {})
    (root / "link").symlink_to(tmp_path)
    assert code_and_place(inside, root, name) == ("cannot-write", f"{root}/{name}")
