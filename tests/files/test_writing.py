"""Writes are all or nothing."""

import errno
import os
import resource
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from chartgen import ChartgenError
from chartgen.files.reading import file_id
from chartgen.files.writing import (
    FolderChange,
    write_all,
    write_contents,
    write_outputs,
    write_together,
)
from tests.files.errors import error_of
from tests.support.builders import read_files, write_chart, write_files
from tests.support.faults import fail_at, interrupt
from tests.support.tools import CHARTGEN, chartgen, run

OLD = {"a": "old", "gone/b": "old", "kept": "old"}
CHANGES = {"a": b"new", "gone/b": None, "new/deep/c": b"new", "d": b"new"}


def full_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("method", ["write_bytes", "replace"])
@pytest.mark.parametrize("nth", [1, 2, 3])
@pytest.mark.parametrize(
    ("action", "raised"),
    [
        (full_disk, ChartgenError),
        (interrupt, KeyboardInterrupt),
        (lambda: interrupt(signal.SIGTERM), KeyboardInterrupt),
    ],
)
def test_a_failure_at_any_step_leaves_no_trace(tmp_path, monkeypatch, method, nth, action, raised):
    before = read_files(write_files(tmp_path, OLD))
    fail_at(monkeypatch, method, nth, action)
    with pytest.raises(raised):
        write_all(tmp_path, CHANGES)
    assert read_files(tmp_path) == before


def test_success_keeps_modes_and_removes_emptied_folders(tmp_path):
    (write_files(tmp_path, OLD) / "a").chmod(0o640)
    write_all(tmp_path, CHANGES)
    assert list(read_files(tmp_path)) == ["a", "d", "kept", "new", "new/deep", "new/deep/c"]
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o640


@pytest.mark.slow
def test_an_interrupted_attach_leaves_no_trace(tmp_path, monkeypatch):
    before = read_files(write_chart(tmp_path))
    fail_at(monkeypatch, "replace", 7, interrupt)
    chartgen("attach", tmp_path, expect=130)
    assert read_files(tmp_path) == before


@pytest.mark.slow
def test_a_write_that_the_system_refuses_leaves_no_trace(tmp_path, tmp_path_factory):
    def small_files_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    # Fill Jinja's cache first, so that the write which fails is the chart's.
    run(*CHARTGEN, "new", tmp_path_factory.mktemp("first") / "app")
    done = run(*CHARTGEN, "new", tmp_path / "a/app", expect=2, preexec_fn=small_files_only)
    assert "cannot-write" in done.err
    assert read_files(tmp_path) == {}


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_waits_for_the_rollback_and_gets_its_handler_back(tmp_path, monkeypatch, name):
    number, received = signal.Signals[name], []
    usual_handler = signal.signal(number, lambda *_: received.append(name))
    fail_at(monkeypatch, "replace", 2, lambda: interrupt(number))
    try:
        with pytest.raises(KeyboardInterrupt):
            write_all(tmp_path, {"a": b""})
        interrupt(number)
    finally:
        signal.signal(number, usual_handler)
    assert (read_files(tmp_path), received) == ({}, [name])


def test_any_thread_can_write(tmp_path):
    with ThreadPoolExecutor() as pool:
        pool.submit(write_all, tmp_path, {"a": b""}).result()
    assert read_files(tmp_path) == {"a": b""}


@pytest.mark.parametrize("error", [OSError(5, "broken"), OSError("broken")])
@pytest.mark.parametrize(("method", "nth"), [("write_bytes", 2), ("replace", 4)])
def test_a_failure_in_one_folder_undoes_the_others(tmp_path, monkeypatch, method, nth, error):
    def fail():
        raise error

    fail_at(monkeypatch, method, nth, fail)
    said = error_of(write_together, [FolderChange(tmp_path / x, {"f": b""}, {}) for x in "ba"])
    assert (said.place.file, read_files(tmp_path)) == (f"{tmp_path}/b/f", {})
    assert said.message == "cannot write it: broken. Nothing was changed."


@pytest.mark.parametrize("as_read", [{"kept": b"older"}, {"kept": None}, {"missing": b""}])
def test_nothing_is_written_if_a_file_changed_since_it_was_read(tmp_path, as_read):
    before = read_files(write_files(tmp_path, OLD))
    assert error_of(write_all, tmp_path, CHANGES, as_read).code == "file-changed"
    assert read_files(tmp_path) == before


def test_only_changed_contents_are_written_and_a_broken_link_is_told(tmp_path):
    root = write_files(tmp_path, {"in/a": "old", "out/a": "old", "same": "edited"})
    (root / "link").hardlink_to(root / "in/a")
    contents = {root / name: (b"old", b"new") for name in ("in/a", "out/a")}
    changed, warnings = write_contents({**contents, root / "same": (b"", b"")}, [root / "in"])
    assert changed == list(contents)
    assert [(w.code, w.place.file) for w in warnings] == [("hard-link-broken", f"{root}/in/a")]
    assert [file.read_bytes() for file in changed] == [b"new", b"new"]
    assert error_of(write_contents, contents, []).code == "file-changed"


def test_outputs_go_through_links_and_into_pipes(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to("real/file")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert write_outputs({tmp_path / "pipe": b"1", tmp_path / "link": b"2"}, []) == []
        assert (pipe.read(), (tmp_path / "real/file").read_bytes()) == (b"1", b"2")
    assert (tmp_path / "pipe").is_fifo()


@pytest.mark.parametrize(("name", "code"), [("gone", "cannot-write"), ("a", "output-is-input")])
def test_an_output_replaces_no_folder_and_no_input(tmp_path, name, code):
    before = read_files(write_files(tmp_path, OLD))
    outputs = {tmp_path / "new": b"", tmp_path / name: b""}
    assert error_of(write_outputs, outputs, [file_id((tmp_path / "a").stat())]).code == code
    assert read_files(tmp_path) == before
