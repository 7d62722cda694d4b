"""What the files of a set hold, and how a folder of them is read and written."""

from dataclasses import replace

import pytest

from chartgen.chart.coverage.branches import BranchId
from chartgen.commands.snapshot.results import Finding, Found, SnapshotSet
from chartgen.commands.snapshot.store.compact_store import files_of
from chartgen.commands.snapshot.store.folder import parse_set, read_set, read_set_at, write_set
from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import dump
from chartgen.helm.scratch import Trial
from chartgen.helm.volatile import Volatile
from tests.commands.snapshot.support import snapshots, stored, thing, vendor_copy
from tests.support.builders import read_files, write_files
from tests.support.snapshots import commit

OFF, ON, DEFAULT = "off/default", "n/default", "as-shipped/default"
ONE, TWO = thing(x=1), thing(x=2)
DEFAULTS = {"a": "1"}
MARK = "# Recorded by chartgen snapshot"
DAEMON = thing("a", "DaemonSet")
VENDOR_FIELD = 'spec.selector.matchLabels."chartgen/gpu-vendor"'


def test_a_group_holds_each_change_once_with_its_cases():
    cases = {
        OFF: [DAEMON, thing("gone")],
        ON: [DAEMON | {"env": [1, 2]}, thing("gone")],
        "n/a=2": [DAEMON | {"env": [1, 2, 3]}, vendor_copy("n"), thing("new"), thing("new")],
        "n/a=3": "worse",
        "n/a=4": "bad",
    }
    added = [{"when": "a=2", "add": thing("new")}]
    (group,) = files_of(snapshots(cases, defaults=DEFAULTS))["changes/n.yaml"]
    assert group == {
        "cases": ["a=1|2|3|4"],
        "errors": {"bad": ["a=4"], "worse": ["a=3"]},
        "objects": {
            "ConfigMap/gone": [{"when": "a=2", "remove": True}],
            "ConfigMap/new": added,
            "ConfigMap/new (2)": added,
            "DaemonSet/a": [
                {"field": "env", "when": "always", "append": [1, 2]},
                {"field": "env", "when": "a=2", "append": [3]},
            ],
            "DaemonSet/a-n": [
                {"when": "a=2", "copyOf": "DaemonSet/a"},
                {"field": "metadata.name", "when": "a=2", "set": "a-n"},
                {"field": VENDOR_FIELD, "when": "a=2", "set": "n"},
            ],
        },
    }
    assert list(group["errors"]) + list(group["objects"]) == [
        "bad",
        "worse",
        *sorted(group["objects"]),
    ]
    assert stored(cases, defaults=DEFAULTS).cases == snapshots(cases).cases


def test_cases_that_append_in_another_order_are_restored():
    cases = {OFF: thing(), ON: thing(env=[1, 2]), "n/a=2": thing(env=[2, 1])}
    assert stored(cases, defaults=DEFAULTS).cases == snapshots(cases).cases


def test_a_case_starts_from_its_own_off_case_and_crds_from_nothing():
    cases = {"n/a=2": TWO, OFF: ONE, "off/a=2": TWO, "crds/default": ONE, "m/default": None}
    fields = {"defaults": DEFAULTS, "chart_axes": ["a"]}
    files = files_of(snapshots(cases, **fields))
    assert (files["objects.yaml"], files["index.yaml"][0]["groups"]) == (
        [ONE],
        ["n", "off", "crds"],
    )
    assert files["changes/n.yaml"] == [{"cases": ["a=2"], "objects": {}}]
    assert files["changes/crds.yaml"][0]["objects"] == {
        "ConfigMap/a": [{"when": "always", "add": ONE}]
    }
    assert stored(cases, **fields).cases["n/a=2"] == snapshots(cases).cases["n/a=2"]


def test_everything_about_a_set_is_read_back():
    trial = Trial("options/a", {"a": 1}, is_upgrade=True, kube_version="1.30", api_versions=("b",))
    findings = [
        Finding("code", "a.yaml", "one", replace(trial, label="")),
        Finding("code", "b.yaml", "other", None, "files/a"),
    ]
    missed = [BranchId("a.yaml", "else", "12"), BranchId("a.yaml", "if .a", "34")]
    fields = {
        "source": "a.yaml",
        "defaults": {"b": None, "a": "1"},
        "chart_axes": ["b"],
        "masked": [Volatile("a.yaml", "Job", ("spec", 0), "a-*", ("a-b",))],
        "found": Found({"options/a": trial}, missed, ["c.yaml"], "4", findings),
    }
    read = stored({DEFAULT: ONE}, **fields)
    assert replace(read, contents={}, data={}) == snapshots({DEFAULT: ONE}, **fields)
    assert (
        sorted(read.contents) == sorted(read.data) == ["index.yaml", "objects.yaml", "options.yaml"]
    )


def test_what_is_empty_is_left_out_of_the_options():
    found = Found({"options/a": Trial(values={"a": 1})}, helm="3")
    assert files_of(SnapshotSet(found=found))["options.yaml"] == [
        {"helm": "3", "cases": {"options/a": {"values": {"a": 1}}}, "missed": {}, "notRendered": []}
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("objects.yaml", "- a list"),
        ("options.yaml", "cases: 1"),
        ("changes/n.yaml", "cases: 1"),
        ("changes/n.yaml", "cases: [a]"),
        ("changes/n.yaml", "a: 1"),
    ],
)
def test_only_the_damaged_file_has_no_data(name, text):
    whole = stored({OFF: ONE, ON: TWO}, defaults=DEFAULTS, found=Found())
    assert parse_set({**whole.contents, name: text.encode()}, "s").data == whole.data | {name: None}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (f"{MARK}\napiVersion: chartgen/v99", "unknown-api-version"),
        ("apiVersion: chartgen/v3", "invalid-config"),
        ("{apiVersion: chartgen/v1, defaults: {}, cases: {a: ../a.yaml}}", "invalid-config"),
    ],
)
def test_an_index_of_a_later_version_or_of_a_stranger_is_refused(text, code):
    with pytest.raises(ChartgenError) as raised:
        parse_set({"index.yaml": text.encode()}, "s")
    assert (raised.value.code, raised.value.diagnostic.place.file) == (code, "s/index.yaml")


def test_the_first_format_is_read_with_its_lost_files_and_strays():
    index = {
        "apiVersion": "chartgen/v1",
        "defaults": DEFAULTS,
        "masked": [{"source": "a.yaml", "kind": "Job", "path": ["x"]}],
        "cases": {
            ON: "n/a.yaml",
            "n/a=2": {"error": "bad"},
            "n/a=3": "n/b.yaml",
            "n/a=4": "n/c.yaml",
        },
    }
    texts = {"index.yaml": dump(index), "n/a.yaml": dump(ONE), "n/b.yaml": "["}
    texts |= {"n/mine.yaml": "", "changes/mine.yaml": "", "old.yaml": f"\ufeff{MARK}"}
    read = parse_set({name: text.encode() for name, text in texts.items()}, "s")
    assert [name for name, data in read.data.items() if data is None] == ["n/b.yaml", "n/c.yaml"]
    assert replace(read, contents={}, data={}) == snapshots(
        {ON: ONE, "n/a=2": "bad", "n/a=3": None, "n/a=4": None},
        version="chartgen/v1",
        defaults=DEFAULTS,
        masked=[Volatile("a.yaml", "Job", ("x",))],
        obsolete=["old.yaml"],
        strays=["n/mine.yaml"],
    )


def test_only_yaml_files_down_to_one_folder_below_are_read(tmp_path):
    commit(write_files(tmp_path, dict.fromkeys(["a.yaml", "a.md", "b/a.yaml", "b/c/a.yaml"], "")))
    for read in (read_set(tmp_path), read_set_at(tmp_path, "HEAD")):
        assert sorted(read.contents) == ["a.yaml", "b/a.yaml"]


def write(folder, cases):
    return write_set(folder, read_set(folder), snapshots(cases, defaults=DEFAULTS))


def test_writing_gives_the_status_of_each_file_that_changes(tmp_path):
    write(tmp_path, {OFF: ONE, ON: TWO})
    assert list(write(tmp_path, {OFF: ONE, "m/default": TWO}).items()) == [
        ("changes/m.yaml", "written"),
        ("changes/n.yaml", "deleted"),
        ("index.yaml", "rewritten"),
    ]
    assert "\ngroups: [m]\n" in (tmp_path / "index.yaml").read_text()
    assert (tmp_path / "changes/m.yaml").read_text().splitlines()[-3:] == [
        "    - field: x",
        "      when: always",
        "      set: 2",
    ]


@pytest.mark.parametrize(
    ("case", "words"), [(OFF, "with GPU access off"), (DEFAULT, "of a default install")]
)
def test_the_header_says_what_the_objects_are(tmp_path, case, words):
    write(tmp_path, {case: ONE})
    assert (tmp_path / "objects.yaml").read_text().startswith(f"{MARK}: the objects {words}.\n")


@pytest.mark.parametrize(
    ("files", "cases", "code"),
    [
        ({"objects.yaml": "mine: 1"}, {OFF: ONE}, "not-a-snapshot"),
        ({}, {OFF: "bad"}, "cannot-write"),
    ],
)
def test_nothing_is_written_over_a_strangers_file_or_if_it_would_not_read_back(
    tmp_path, files, cases, code
):
    before = read_files(write_files(tmp_path, files))
    with pytest.raises(ChartgenError) as raised:
        write(tmp_path, cases)
    assert (raised.value.code, read_files(tmp_path)) == (code, before)


def test_an_edit_may_have_several_conditions():
    cases = {OFF: ONE, ON: ONE, "n/a=2": TWO, "n/b=2": TWO}
    (group,) = files_of(snapshots(cases, defaults={"a": "1", "b": "1"}))["changes/n.yaml"]
    assert group["objects"] == {"ConfigMap/a": [{"field": "x", "when": ["a=2", "b=2"], "set": 2}]}
