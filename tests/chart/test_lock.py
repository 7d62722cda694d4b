"""chartgen.lock is written, read back, and survives a git conflict."""

import pytest

from chartgen.chart.lock import (
    BASE_FILE,
    FILE,
    Lock,
    digest,
    gpu_objects,
    read_lock,
    read_or_create,
    write_lock,
    write_or_remove,
)
from tests.chart.generating import draft_of, error_of, planned
from tests.support.tools import read_yaml

FULL = Lock(
    values_key="a.gpu",
    files={"f": "1"},
    created=["c"],
    ignored=["i"],
    marked=["m"],
    schema_sites={("allOf", 0): 2},
    schema_hash="h",
    text_above_values=("was", "now"),
    values="gpu:\n",
    library={"name": "n", "path": "p"},
    given={"g": "2"},
    replaced=[{"template": "t", "line": 0, "above": "", "text": "x"}],
)


def text_of(lock, folder):
    draft = draft_of(folder, {})
    write_lock(draft, lock)
    return draft.read(FILE)


def conflict(ours, theirs):
    return f"<<<<<<< a\n{ours}=======\n{theirs}>>>>>>> b\n"


@pytest.mark.parametrize("lock", [Lock(), FULL])
def test_a_lock_reads_back(tmp_path, lock):
    assert read_lock(draft_of(tmp_path, {FILE: text_of(lock, tmp_path)})) == lock


def test_a_lock_is_written_in_one_way(tmp_path):
    (data,) = read_yaml(text_of(Lock(created=["b", "a", "b"]), tmp_path))
    assert data["created"] == ["a", "b"] and not data.keys() & {"library", "given", "replaced"}
    assert digest("a\r\n") == digest("a\n") != digest("a")


def test_null_lists_are_empty_and_the_version_is_kept(tmp_path):
    text = text_of(Lock(), tmp_path).replace("[]", "null").replace("/v3", "/v2")
    assert read_lock(draft_of(tmp_path, {FILE: text})) == Lock(version="chartgen/v2")


def test_force_takes_the_first_side_that_can_be_read(tmp_path):
    full, empty = text_of(FULL, tmp_path), text_of(Lock(), tmp_path)
    for sides, lock in (((full, empty), FULL), (("a\n", empty), Lock()), (("a\n", "b\n"), None)):
        draft = draft_of(tmp_path, {FILE: conflict(*sides)})
        assert read_lock(draft, force=True) == lock
        assert error_of(read_lock, draft).code == "merge-conflict"


def test_only_a_blank_file_that_chartgen_created_is_removed(tmp_path):
    draft, lock = (
        draft_of(tmp_path, {"own": "", "blank": "a", "used": "a"}),
        Lock(created=["blank", "used"]),
    )
    assert [read_or_create(draft, lock, name) for name in ("own", "new")] == ["", ""]
    assert lock.created == ["blank", "used", "new"]
    for name, text in {"own": "\n", "blank": "\n", "used": "b", "new": "b"}.items():
        write_or_remove(draft, lock, name, text)
    assert planned(draft) == {"own": "\n", "blank": None, "used": "b"}


def test_the_gpu_objects_are_read_from_our_side_of_a_conflict(tmp_path):
    text = conflict("gpuObjects: {a: {}}\n", "gpuObjects: {b: {}}\n") + "files: [\n"
    assert gpu_objects(draft_of(tmp_path, {BASE_FILE: text})) == {"a": {}}
