"""What the commands print, and how they end."""

import errno
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest

from chartgen.chart.edit.draft import Change
from chartgen.cli import post_renderer, progress, vendors
from chartgen.cli.file_report import show_count, show_files, try_it
from chartgen.cli.output import coloured, paint, show_diagnostics, table, write_result
from chartgen.cli.render_forms import show_change_summary
from chartgen.diagnostics import Diagnostic
from chartgen.gpu.results import Moved
from tests.commands.attach.support import refusal
from tests.support.tools import chartgen


def said(severity, code="c"):
    return Diagnostic(code, severity, "m", "")


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize(
    ("severity", "code", "count", "shown", "rest"),
    [
        ("warning", "c", 10, 10, []),
        ("warning", "c", 11, 10, ["warning[c]: and 1 more."]),
        ("note", "foreign-part", 12, 10, ["note[foreign-part]: and 2 more."]),
        ("warning", "foreign-part", 11, 11, []),
        ("warning", "unknown-kind-has-device", 11, 11, []),
        ("warning", "edit-conflict", 11, 11, []),
        ("warning", "edit-chosen", 11, 11, []),
    ],
)
def test_ten_of_a_code_are_shown_unless_each_needs_an_edit(
    capsys, severity, code, count, shown, rest
):
    show_diagnostics([said(severity, code)] * count + [said("error", code)])
    expected = [f"{severity}[{code}]: m"] * shown + [f"error[{code}]: m", *rest]
    assert capsys.readouterr().err.splitlines() == expected


def test_colours_take_no_room_and_can_be_turned_off(monkeypatch):
    for severity, colour in {"error": "red", "warning": "yellow", "note": "cyan"}.items():
        assert coloured(said(severity)) == click.style(f"{severity}[c]", fg=colour) + ": m"
    bold = click.style("a", bold=True)
    assert table([(paint("a", "bold"), "b"), ("ccc", "")]) == f"{bold}    b\nccc"
    monkeypatch.setenv("NO_COLOR", "1")
    assert paint("a", "red") == "a"


def test_a_files_status_has_its_colour(monkeypatch):
    colours = {"create": "green", "update": "yellow", "remove": "red", "edited": "red"}
    changes = [Change("f", status, "", "") for status in (*colours, "identical")]
    lines = []
    monkeypatch.setattr("chartgen.cli.file_report.echo", lines.append)
    show_files(SimpleNamespace(changes=lambda: changes, label=str.upper))
    painted = [click.style(f"   {status}", fg=colour) for status, colour in colours.items()]
    assert lines == [f"{status}  F" for status in (*painted, "identical")]


def test_a_result_is_written_whole_although_each_write_takes_a_part(monkeypatch):
    taken = []
    buffer = SimpleNamespace(
        write=lambda data: taken.append(bytes(data[:2])) or 2, flush=lambda: taken.append("flush")
    )
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", SimpleNamespace(buffer=buffer))
        write_result("é\udc80\n")
    assert taken == ["é".encode(), b"?\n", "flush"]


def test_a_full_disk_is_reported(monkeypatch):
    buffer = SimpleNamespace(write=raising(OSError(errno.ENOSPC, "No space")))
    with Path("out").open("w") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", SimpleNamespace(buffer=buffer, fileno=file.fileno))
        found = refusal(write_result, "a")
        file.write("This goes to the null device.")
    assert (found.code, found.place.file, Path("out").read_text()) == (
        "cannot-write",
        "<stdout>",
        "",
    )


@pytest.mark.parametrize(
    ("error", "status", "start"),
    [
        (KeyboardInterrupt(), 130, "Interrupted.\n"),
        (OSError(errno.EIO, "Bad", "f"), 2, "error[cannot-read]: f: "),
        (OSError(errno.EIO, "Bad"), 2, "error[cannot-read]: .: "),
        (MemoryError(), 2, "error[limit-exceeded]: "),
    ],
)
def test_an_accident_gives_a_message_and_a_status(monkeypatch, error, status, start):
    monkeypatch.setattr(vendors, "load_profiles", raising(error))
    assert chartgen("vendors", expect=status).err.startswith(start)


def test_the_post_renderer_shows_a_traceback_on_the_terminal(monkeypatch):
    monkeypatch.setattr(post_renderer, "_TERMINAL", "terminal")
    monkeypatch.setattr(post_renderer, "main", raising(ValueError("a bug")))
    with monkeypatch.context() as patch, pytest.raises(ValueError, match="a bug"):
        patch.setattr(sys, "stderr", sys.stderr)  # So that it is put back.
        post_renderer.run()
    assert Path("terminal").read_text().endswith("ValueError: a bug\n")
    assert not Path(post_renderer.LOG).exists()


def test_progress_is_shown_every_three_seconds_once_helm_has_run(monkeypatch, capsys):
    fresh = runpy.run_path(progress.__file__)["Progress"]  # The suite silences the imported one.
    with monkeypatch.context() as patch:
        patch.setattr("time.monotonic", iter([10, 13, 13, 15.9, 16]).__next__)
        tick = fresh()
        for _ in range(4):
            tick()
    assert capsys.readouterr().err.splitlines() == [
        "Still working: 1 run of Helm in 3 seconds.",
        "Still working: 3 runs of Helm in 6 seconds.",
    ]


def test_the_count_of_charts_names_five_that_were_skipped(capsys):
    show_count(2, [])
    show_count(1, [*map(Path, "abcdef")])
    assert capsys.readouterr().err.splitlines() == [
        "Went through 2 charts.",
        "Went through 1 chart, and passed over 6 (not attached): a, b, c, d, e and 1 more.",
    ]


def test_a_library_is_fetched_before_the_chart_is_tried():
    expected = "\nTry it:\n  helm dependency update 'a b'\n  helm template 'a b' -f c"
    assert try_it("a b", ["-f", "c"], has_library=True) == expected


TO_CHECK = "same-image own-nodes foreign-address usual-taint left-to-you needs-privilege other"
TO_DO = [said("error"), said("warning", "own-nodes"), said("warning", "own-nodes")]


@pytest.mark.parametrize(
    ("diagnostics", "unchanged", "in_others", "end"),
    [
        ([], 3, 0, ", and 3 needed no change. Nothing is left to do."),
        ([], 0, 1, ". `chartgen lint` has 1 finding in the workloads that were not chosen."),
        (TO_DO[:1], 0, 1, ". 1 thing is left to do."),
        (TO_DO, 0, 0, ". 2 things are left to do."),
        (
            [said("note", code) for code in TO_CHECK.split()],
            0,
            0,
            ". Nothing is left to do, and 6 to check.",
        ),
    ],
)
def test_a_move_ends_with_its_counts(capsys, diagnostics, unchanged, in_others, end):
    show_change_summary(diagnostics, Moved(2, unchanged, str, (), in_others), "replace")
    assert capsys.readouterr().err.splitlines()[-1] == f"Moved 2 workloads{end}"


def test_the_post_renderer_gives_its_arguments_to_render(monkeypatch, capsys):
    monkeypatch.setattr(post_renderer, "_TERMINAL", "terminal")
    monkeypatch.setattr(sys, "argv", ["plugin", "--vendor=amd", "app.yaml"])
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="0"):
        patch.setattr(sys, "stderr", sys.stderr)
        post_renderer.run()
    assert "amd.com/gpu: 1" in capsys.readouterr().out
