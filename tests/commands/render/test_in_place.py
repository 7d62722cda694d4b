"""`chartgen render --in-place`"""

import codecs
import json
import os
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartgen import ChartgenError
from chartgen.commands.render.in_place import edits_of, rewrite
from chartgen.commands.render.in_place import read_files as read_for_editing
from chartgen.diagnostics import Place, diagnostic
from chartgen.files.yaml import DocumentEdit, dump, dump_all
from chartgen.gpu.results import Results
from chartgen.kube.manifests import all_objects, parse_manifests
from chartgen.tree.paths import canonical
from tests.files.test_journal import killed
from tests.files.test_text_editor import WRITERS
from tests.gpu.test_properties import SETTINGS, WORKLOADS
from tests.support.builders import read_files, workload, write_files
from tests.support.sampling import examples
from tests.support.tools import chartgen, refused

BEFORE = """\
# Licence.

apiVersion: v1
kind: Pod
metadata: {name: "app"}  # Ours.
spec:
    containers:
      - name: main
        image: 'app:1'
        resources:
            limits:
                cpu: 0.50 # Half.
---
{apiVersion: v1, kind: Service, metadata: {name: app}}
"""
AFTER = """\
# Licence.

apiVersion: v1
kind: Pod
metadata: {name: "app", annotations: {chartgen/gpu: "vendor=amd access=devicePlugin count=1"}}  # Ours.
spec:
    containers:
      - name: main
        image: 'app:1'
        resources:
            limits:
                cpu: 0.50 # Half.
                amd.com/gpu: 1
    tolerations:
      - key: amd.com/gpu
        operator: Exists
        effect: NoSchedule
---
{apiVersion: v1, kind: Service, metadata: {name: app}}
"""  # noqa: E501
SAVED = [
    (b"", "utf-8", "\n"),
    (codecs.BOM_UTF8, "utf-8", "\r\n"),
    (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
    (codecs.BOM_UTF16_BE, "utf-16-be", "\n"),
    (b"", "utf-16-le", "\r"),
]


def objects(text):
    return [canonical(each) for each in all_objects(parse_manifests(text, "test"))]


@pytest.mark.parametrize(("mark", "encoding", "newline"), SAVED)
def test_only_the_lines_that_must_change_do(tmp_path, mark, encoding, newline):
    before, after = (mark + t.replace("\n", newline).encode(encoding) for t in (BEFORE, AFTER))
    file = write_files(tmp_path, {"a.yaml": before}) / "a.yaml"
    file.chmod(0o640)
    assert chartgen("render", file, "--in-place", "--vendor=amd").out == f"   update  {file}\n"
    assert (read_files(tmp_path), file.stat().st_mode & 0o777) == ({"a.yaml": after}, 0o640)
    assert chartgen("render", file, "--in-place", "--vendor=amd").out == ""


@pytest.mark.slow
@examples(15)
@given(WORKLOADS, SETTINGS, st.sampled_from(WRITERS), st.booleans(), st.booleans())
def test_an_edit_reads_back_equal_to_the_printed_result(manifests, gpu, write, as_list, replace):
    if as_list:
        manifests = [{"apiVersion": "v1", "kind": "List", "items": manifests}]
    text = "\n---\n".join(map(write, manifests))
    values = {"gpu": {"targets": [{"match": "*"}], **gpu}}
    with tempfile.TemporaryDirectory() as folder:
        file = write_files(folder, {"a.yaml": text}) / "a.yaml"
        command = ("render", file, "--set-json", json.dumps(values), *["--replace"] * replace)
        printed = chartgen(*command, expect=None)
        edited = chartgen(*command, "--in-place", expect=printed.code)
        result = file.read_bytes().decode()
    said = (re.sub(r"a\.yaml:\d+", "", each.err) for each in (edited, printed))
    assert len(set(said)) == 1
    assert (
        result == text if printed.code else sorted(objects(result)) == sorted(objects(printed.out))
    )


@pytest.mark.parametrize("kind", ["DaemonSet", "List", "DaemonSetList"])
def test_a_json_file_stays_one_json_value(tmp_path, kind):
    data = workload("DaemonSet")
    if kind != "DaemonSet":
        data = {"apiVersion": "v1", "kind": kind, "items": [data]}
    file = write_files(tmp_path, {"a.json": json.dumps(data, indent=4) + "\n"}) / "a.json"
    printed = chartgen("render", file).out
    chartgen("render", file, "--in-place")
    text = file.read_text()
    assert text == json.dumps(json.loads(text), indent=4) + "\n"
    assert objects(text) == objects(printed) and len(objects(text)) > 1


def test_folders_links_and_a_file_given_twice(tmp_path):
    untouched = {"in/dashboard.json": '{"panels": []}', "in/s.yaml": BEFORE.split("---")[1]}
    write_files(tmp_path, {"in/deep/a.yaml": BEFORE, "out/b.yaml": BEFORE, **untouched})
    (tmp_path / "in/link.yaml").symlink_to("../out/b.yaml")
    sources = (tmp_path / "in", tmp_path / "in/deep/a.yaml")
    done = chartgen("render", *sources, "--in-place", "--vendor=amd", "--target=*")
    assert done.out.count("update") == 2 and (tmp_path / "in/link.yaml").is_symlink()
    expected = {"in/deep/a.yaml": AFTER, "out/b.yaml": AFTER, **untouched}
    assert {name: (tmp_path / name).read_text() for name in expected} == expected


def test_each_variant_of_a_workload_gets_the_objects_that_it_needs(tmp_path):
    write_files(tmp_path, {"a.yaml": BEFORE, "b.yaml": BEFORE})
    chartgen("render", tmp_path, "--in-place", "--target=*")
    files = read_files(tmp_path)
    assert files["a.yaml"] == files["b.yaml"] and b"kind: ConfigMap" in files["b.yaml"]
    chartgen("render", tmp_path, "--in-place", "--remove")
    assert read_files(tmp_path) == dict.fromkeys(files, BEFORE.encode())


def test_a_move_renames_the_resource_on_its_line(tmp_path):
    line = 'nvidia.com/gpu:  "2"  # One for each shard.'
    file = write_files(tmp_path, {"a.yaml": BEFORE.replace("cpu: 0.50 # Half.", line)}) / "a.yaml"
    chartgen("render", file, "--in-place", "--replace", "--vendor=amd")
    assert line.replace("nvidia", "amd") in file.read_text()


def test_an_anchor_that_another_object_shares_stops_every_file(tmp_path):
    shared = """\
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: app}, spec: &pod {containers: [{name: a}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: other}, spec: *pod}
"""
    before = read_files(write_files(tmp_path, {"a.yaml": BEFORE, "b.yaml": shared}))
    command = ("render", tmp_path, "--in-place", "--vendor=amd")
    said = refused("shared-anchor", *command, "--target=Pod/app")
    assert "b.yaml:5: " in said and "alias *pod" in said
    assert read_files(tmp_path) == before
    chartgen(*command, "--target=*")
    assert "spec: *pod}" in (tmp_path / "b.yaml").read_text()


def removing_everything(files):
    documents = [document for file in files for document in file.documents]
    return [DocumentEdit(each, True, None) for each in documents]


def test_a_file_that_changed_since_it_was_read_stops_every_file(tmp_path):
    files = read_for_editing([write_files(tmp_path, {"a.yaml": BEFORE, "b.yaml": BEFORE})])
    before = read_files(write_files(tmp_path, {"b.yaml": AFTER}))
    with pytest.raises(ChartgenError) as caught:
        rewrite(files, removing_everything(files))
    assert (caught.value.code, read_files(tmp_path)) == ("file-changed", before)


def test_a_file_that_loses_every_object_stays(tmp_path):
    files = read_for_editing([write_files(tmp_path, {"a.yaml": BEFORE})])
    (note,) = rewrite(files, removing_everything(files)).diagnostics
    assert (note.code, read_files(tmp_path)) == ("file-emptied", {"a.yaml": b"# Licence.\n\n"})


def test_a_file_that_keeps_an_object_is_not_emptied_but_may_lose_a_hard_link(tmp_path):
    write_files(tmp_path, {"a.yaml": dump_all([workload(), workload(name="b")])})
    os.link(tmp_path / "a.yaml", tmp_path / "link")
    files = read_for_editing([tmp_path])
    gone, kept = files[0].documents
    done = rewrite(files, [DocumentEdit(gone, True, None), DocumentEdit(kept, False, kept.data)])
    assert [each.code for each in done.diagnostics] == ["hard-link-broken"]


def test_a_killed_write_is_undone_before_the_files_are_read(tmp_path):
    killed(tmp_path, 1)
    read_for_editing([write_files(tmp_path, {"app.yaml": BEFORE})])
    assert (tmp_path / "a").read_text() == "old"


def test_only_files_are_rewritten(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for sources in ([], ["-"], [tmp_path / "pipe"]):
        refused("invalid-option", "render", *sources, "--in-place", stdin=dump(workload()))
    refused("cannot-read", "render", Path(tmp_path, "missing.yaml"), "--in-place")
    assert "-o" in chartgen("render", tmp_path, "--in-place", "-o", "x", expect=2).err


def test_the_report_has_the_lines_of_the_rewritten_file(tmp_path):
    manifest = workload(container={"resources": {"limits": {"nvidia.com/gpu": 1}}})
    claim = {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data"}}
    file = tmp_path / "app.yaml"
    file.write_text(dump_all([manifest, {**claim, "spec": {"storageClassName": "premium-rwo"}}]))
    said = chartgen(
        "render", file, "--replace", "--vendor", "amd", "--platform", "eks", "--in-place"
    )
    line = file.read_text().splitlines().index("  storageClassName: premium-rwo") + 1
    assert f"warning[foreign-part]: {file}:{line}:" in said.err


def named(name, **fields):
    return {"apiVersion": "v1", "kind": "A", "metadata": {"name": name}, **fields}


def listed(items, **fields):
    return {"apiVersion": "v1", "kind": "List", **fields, "items": items}


A, B, C, D = map(named, "abcd")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("old", "edit", "new"),
    [
        (A, (True, B), B),
        (A, (True, B, [C], [D]), listed([C, B, D])),
        (A, (True, None, [C], [D]), listed([C, D])),
        (listed([A], x=1), (True, listed([B], x=1), [C], [D]), listed([C, B, D], x=1)),
        (listed([A], x=1), (False, None, [C]), listed([C, A], x=1)),
        (listed(None), (False, None, [C]), listed([C])),
    ],
)
def test_a_lone_json_value_takes_new_objects_into_a_list(tmp_path, old, edit, new, newline):
    before, after = (
        (json.dumps(data, indent=3) + "\n").replace("\n", newline) for data in (old, new)
    )
    (file,) = read_for_editing([write_files(tmp_path, {"a.json": before})])
    rewrite([file], [DocumentEdit(file.documents[0], *edit)])
    assert read_files(tmp_path) == {"a.json": after.encode()}


def test_a_new_json_list_keeps_carriage_returns(tmp_path):
    text = json.dumps(A, indent=2).replace("\n", "\r")
    (file,) = read_for_editing([write_files(tmp_path, {"a.json": text})])
    rewrite([file], [DocumentEdit(file.documents[0], before=[B])])
    content = file.path.read_bytes()
    assert json.loads(content) == listed([B, A]) and b"\n" not in content


def test_only_files_that_differ_are_reported_and_only_their_lines_move(tmp_path):
    write_files(tmp_path, {"a.yaml": dump(A), "b.yaml": dump(B), "old": "x"})
    a, b = read_for_editing([tmp_path])
    edits = [DocumentEdit(a.documents[0], True, A), DocumentEdit(b.documents[0], before=[C])]
    old, new = tmp_path / "old", tmp_path / "new"
    done = rewrite([a, b], edits, {old: (b"x", b"y"), new: (None, b"z")})
    assert (done.paths, done.created, done.diagnostics) == ([old, new, b.path], [new], [])
    places = [Place(str(a.path), 4), Place(str(b.path), 4), Place(str(b.path))]
    moved = [done.at_its_new_line(diagnostic("file-emptied", place)) for place in places]
    assert [each.place.line for each in moved] == [4, 9, None]


def test_the_journal_belongs_in_the_given_folder_or_beside_a_file_outside_it(tmp_path):
    write_files(tmp_path, dict.fromkeys(["in/deep/a.yaml", "out/b.yaml", "c/c.yaml"], dump(A)))
    (tmp_path / "in/link.yaml").symlink_to("../out/b.yaml")
    files = read_for_editing([tmp_path / "in", tmp_path / "c/c.yaml", tmp_path / "out"])
    assert sorted((file.path.name, file.root.name) for file in files) == [
        ("a.yaml", "in"),
        ("c.yaml", "c"),
        ("link.yaml", "out"),
    ]


def test_a_named_file_must_hold_manifests(tmp_path):
    file = write_files(tmp_path, {"a.yaml": "a: 1"}) / "a.yaml"
    refused("invalid-manifest", "render", file, "--in-place")


def edit_in(file, *edit):
    return DocumentEdit(parse_manifests(dump(A), file)[0], *edit)


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([(False,), (False,)], [[D], []]),
        ([(False,), (True, None)], [[], [D]]),
        ([(True, None), (True, A, [B]), (True, C)], [[], [D, B], []]),
    ],
)
def test_classes_go_before_the_first_changed_document_that_stays(edits, expected):
    results = Results([D], [edit_in("a", *edit) for edit in edits], [])
    assert [edit.before for edit in edits_of(results)] == expected


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        (edit_in("other", True, named("a", uses=["c", "b"]), [D]), [B, C, D]),
        (edit_in("other", True, named("a", uses=["b", "cc"])), [B]),
        (edit_in("other", True, A, [], [named("copy", uses="c")]), [C]),
        (edit_in("first", True, named("a", uses="b"), [C, D]), [D]),
        (edit_in("other", False, named("a", uses="b")), []),
        (edit_in("other", True, named("z", uses="b")), []),
    ],
)
def test_a_variant_gets_the_companions_that_it_names_and_its_file_lacks(later, expected):
    results = Results([], [edit_in("first", True, A, [B, C]), later], [])
    assert [edit.before for edit in edits_of(results)] == [[B, C], expected]


def test_a_list_gets_the_companions_of_each_workload_from_every_earlier_variant():
    both = listed([named("a", uses=["b", "c"]), named("z", uses="d")])
    earlier = [(A, [B]), (A, [C]), (named("z"), [D]), (both, [])]
    edits = [edit_in(str(number), True, *edit) for number, edit in enumerate(earlier)]
    assert edits_of(Results([], edits, []))[-1].before == [B, C, D]


def test_the_files_that_are_not_excluded_count_together_towards_the_limit(tmp_path, monkeypatch):
    write_files(tmp_path, dict.fromkeys(["a.yaml", "b.yaml"], dump(A)))
    monkeypatch.setattr("chartgen.files.reading.MAX_INPUT_BYTES", len(dump(A)) + 1)
    (file,) = read_for_editing([tmp_path], lambda path: path.name == "a.yaml")
    assert file.path.name == "b.yaml"
    with pytest.raises(ChartgenError, match="limit-exceeded"):
        read_for_editing([tmp_path])
