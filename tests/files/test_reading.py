"""Read files, folders, old revisions and the output of programs."""

import io
import os
from pathlib import Path

import pytest

from chartgen.files import programs, reading
from chartgen.files.folders import files_below
from chartgen.files.git import read_folder_at
from chartgen.files.sandbox import render_file
from tests.files.errors import code_and_place, error_of
from tests.support.builders import write_files
from tests.support.tools import run


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_text_is_written_back_in_its_encoding(mark, encoding):
    original = f"{mark}a: é\r\n".encode(encoding)
    assert reading.decode(original, "f") == "a: é\r\n"
    assert reading.encode_like(original, "b") == f"{mark}b".encode(encoding)


def test_bytes_that_are_not_text_are_refused_or_kept():
    data = b"abcd\n\xff\n"
    assert code_and_place(reading.decode, data, "f") == ("bad-encoding", "f:2")
    assert reading.encode_like(data, reading.decode(data, "f", reading.KEEP_BYTES)) == data


def test_reads_are_recorded_only_inside_the_block(tmp_path):
    file = write_files(tmp_path, {"a": ""}) / "a"
    with reading.recording_reads() as reads:
        reading.read_text(file)
        reading.read_stream(io.BytesIO(), "memory")
    reading.read_text(file)
    assert reads == [(file.stat().st_dev, file.stat().st_ino)]


@pytest.mark.parametrize("error", [OSError(5, "broken"), OSError("broken")])
def test_a_failed_read_gives_the_reason(error):
    assert reading.cannot_read(Path("f"), error).diagnostic.message == "cannot read it: broken."


def test_a_folder_lists_each_file_once_and_by_its_real_path(tmp_path):
    write_files(tmp_path, {"r/m/n/a": "", "r/z": "", "r/m/skip/a": "", "other/a": "", "b": ""})
    root = tmp_path / "r"
    links = {"a": "m/n", "y": "m/n", "broken": "none", "up": ".."}
    for name, target in (links | dict.fromkeys(["p", "q", "out", "s", "t"], "../other")).items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe")
    (root / "to-pipe").symlink_to("pipe")
    found = files_below(root, lambda path: path == Path("m/skip"))
    assert found == [root / name for name in ("broken", "m/n/a", "out/a", "z")]
    assert code_and_place(files_below, root / "z") == ("cannot-read", f"{root}/z")


def test_a_revision_gives_the_wanted_files_of_a_folder(tmp_path):
    files = {"a": b"1\n\n", "d/é b": b"2", "unwanted": b"3"}
    write_files(tmp_path / "x/[y]", files)
    write_files(tmp_path, {"x/y/other": ""})
    for words in (
        "init",
        "add .",
        f"update-index --add --cacheinfo 160000,{'1' * 40},x/[y]/submodule",
        "-c user.name=a -c user.email=a@example.com commit -m first",
    ):
        run("git", "-C", tmp_path, *words.split())
    del files["unwanted"]
    assert read_folder_at(tmp_path / "x/[y]", "HEAD", "unwanted".__ne__) == files
    (tmp_path / "x").rename(tmp_path / "moved")
    assert read_folder_at(tmp_path / "x/[y]", "HEAD", "unwanted".__ne__) == files
    assert error_of(read_folder_at, tmp_path, "none", bool).remedy.startswith("Give a revision")


@pytest.mark.parametrize(
    ("script", "output"),
    [("echo a; echo b >&2", "b"), (r"printf ' a\377\n'", "a\ufffd"), (":", "exit status 3")],
)
def test_a_failed_program_is_quoted(script, output):
    with pytest.raises(programs.ProgramError) as caught:
        programs.run(["sh", "-c", f"{script}; exit 3"])
    assert caught.value.output == output
    assert caught.value.diagnostic.message.endswith(f"; exit 3'` failed:\n    {output}")


def test_a_program_gets_its_input_and_both_environments(monkeypatch):
    monkeypatch.setenv("A", "old")
    monkeypatch.setenv("B", "old")
    output = programs.run(["sh", "-c", "cat; echo $A $B"], stdin=b"in ", env={"B": "new"})
    assert output == b"in old new\n"


def test_a_missing_program_is_named(tmp_path):
    error = error_of(programs.run, [f"{tmp_path}/none", "x"], if_missing="Get it.")
    assert error.message == f"cannot run {tmp_path}/none: No such file or directory."
    assert error.remedy == "Get it."


def test_a_teams_template_has_chartgens_syntax(tmp_path):
    file = write_files(tmp_path, {"t": "[% if a %]\n{{ [[ a ]] }}[# c #]!\n[% endif %]\n.\n"}) / "t"
    assert render_file(file, a=1) == "{{ 1 }}!\n.\n"


@pytest.mark.parametrize(
    "text",
    [
        "\n[[ b ]]",
        "\n[% if %]",
        "\n[[ a.append(1) ]]",
        "[% macro m() %]\n[[ b.c ]]\n[% endmacro %]\n[[ m() ]]",
    ],
)
def test_a_fault_in_a_teams_template_has_its_line(tmp_path, text):
    file = write_files(tmp_path, {"t": text}) / "t"
    assert code_and_place(render_file, file, a=[]) == ("cannot-render", f"{file}:2")
