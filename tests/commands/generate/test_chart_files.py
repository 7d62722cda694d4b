"""Each file of a chart follows the manifests, unless that would overwrite an edit."""

import pytest

from chartgen.chart.lock import digest
from chartgen.commands.generate.chart_files import maintainers_text, merge_files
from tests.commands.generate.builders import build, merge_of, summary

APP, CRD, HELPERS = "templates/app.yaml", "crds/toys.yaml", "templates/_helpers.tpl"
NOTES = "templates/NOTES.txt"
GONE = "you edited this file, and the manifests no longer give it."
WHOLE = "you and the manifests both changed this file. To follow them, apply this:"
LINES = "you and the manifests both changed the same lines. To follow them, apply this:"
KEY = "you and the manifests both changed this key. They now give:"
IF, END = "{{ if .a }}\n", "{{ end }}\n"


def merged(root, name, mine, old, new, **options):
    mine, old, new = ({} if text is None else {name: text} for text in (mine, old, new))
    merge = merge_of(root, mine, build(old), build(new), **options)
    merge_files(merge)
    return merge


@pytest.mark.parametrize(
    ("name", "mine", "old", "new", "result"),
    [
        (APP, None, None, "a\n", "a\n"),
        (APP, "a\n", "a\n", None, None),
        (APP, None, "a\n", None, None),
        (APP, None, "a\n", "a\n", None),
        (APP, "a\n", None, "a\n", "a\n"),
        (CRD, "a\r\n", "a\n", "b\n", "b\r\n"),
        (CRD, "b\n", "a\n", "b\n", "b\n"),
        (APP, "M\r\nb\r\nc\r\n", "a\nb\nc\n", "a\nb\nN\n", "M\r\nb\r\nN\r\n"),
        ("README.md", "M\nb\nc\n", "a\nb\nc\n", f"a\nb\n{IF}", f"M\nb\n{IF}"),
        ("Chart.yaml", "a: 2\nb: 1\n", "a: 1\nb: 1\n", "a: 1\nb: 2\n", "a: 2\nb: 2\n"),
        ("values.yaml", "a: 1\n", "a: 1\n", "a: 2\n", "a: 1\n"),
        ("values.schema.json", "{}\n", "{}\n", '{"a": 2}\n', "{}\n"),
        (APP, "a\nM\nb\nc\n", "a\nb\nc\n", f"a\n{IF}b\nc\n{END}", f"a\n{IF}M\nb\nc\n{END}"),
    ],
)
def test_a_change_without_a_clash_is_taken_in_silence(tmp_path, name, mine, old, new, result):
    merge = merged(tmp_path, name, mine, old, new)
    assert (merge.draft.read(name), merge.conflicts, merge.draft.diagnostics) == (result, [], [])
    assert merge.next_base.digest_of(name) == (new and digest(new))


@pytest.mark.parametrize("keep_mine", [False, True])
@pytest.mark.parametrize(
    ("name", "mine", "old", "new", "problem"),
    [
        (APP, "M\n", "a\n", None, GONE),
        (APP, "M\n", None, "a\n", WHOLE),
        (CRD, "M\n", "a\n", "b\n", WHOLE),
        (APP, "", "a\n", "b\n", LINES),
        (APP, "M\nb\nc\n", "a\nb\nc\n", f"{IF}b\nc\n{END}", LINES),
        ("files/a.yaml", "a: 2\n", "a: 1\n", "a: 3\n", LINES),
        ("Chart.yaml", "a: 2\n", "a: 1\n", "a: 3\n", KEY),
        ("a.json", '{"a": 2}\n', '{"a": 1}\n', '{"a": 3}\n', KEY),
    ],
)
def test_a_clash_keeps_the_edit_and_comes_up_again_unless_that_is_chosen(
    tmp_path, name, mine, old, new, problem, keep_mine
):
    merge = merged(tmp_path, name, mine, old, new, keep_mine=keep_mine)
    code, remembered = ("edit-chosen", new) if keep_mine else ("edit-conflict", old)
    assert [(d.code, d.message.split("\n")[0]) for d in merge.conflicts] == [(code, problem)]
    assert merge.draft.pending() == []
    assert merge.next_base.digest_of(name) == (remembered and digest(remembered))


@pytest.mark.parametrize(("name", "problem"), [(APP, LINES), (CRD, WHOLE)])
def test_a_clash_shows_the_diff_from_the_edit_to_the_manifests(tmp_path, name, problem):
    (conflict,) = merged(tmp_path, name, "M\r\n", "a\n", "N\n").conflicts
    diff = [f"--- a/{name}", f"+++ b/{name}", "@@ -1 +1 @@", "-M", "+N"]
    assert conflict.message == "\n    ".join([problem, *diff])


def test_a_deleted_file_stays_deleted(tmp_path):
    merge = merged(tmp_path, CRD, None, "a\n", "b\n")
    assert summary(merge, merge.draft.diagnostics) == [f"file-stays-deleted {CRD}"]
    assert merge.draft.pending() == []


@pytest.mark.parametrize(("own", "text"), [("", None), ("Hello.\n", "Hello.\n")])
def test_chartgens_line_in_the_notes_is_not_the_maintainers(tmp_path, own, text):
    mine = {NOTES: own + '{{- include "app.gpu.notes" . }}\n'}
    assert maintainers_text(merge_of(tmp_path, mine, build(), build()), NOTES) == text


def defines(*names):
    return "".join(f'\n{{{{ define "{name}" }}}}x{{{{ end }}}}\n' for name in names)


def test_a_dropped_helper_stays_only_for_an_edited_template(tmp_path):
    old = {HELPERS: defines("both", "call", "called"), APP: "a\n", "templates/b.yaml": "b\n"}
    mine = old | {
        "templates/b.yaml": "M\n",
        APP: '{{ include "both" . }}{{ include "called" . }}\n',
    }
    merge = merge_of(tmp_path, mine, build(old), build(old | {HELPERS: defines("both")}))
    merge_files(merge)
    assert merge.draft.read(HELPERS) == merge.next_base.files[HELPERS] == defines("both", "called")


def test_a_gpu_workload_that_left_the_manifests_is_remembered_while_its_template_stays(tmp_path):
    old = {f"templates/{name}": "a\n" for name in ("edited", "unedited", "present")}
    gpu_objects = {name: {"kind": "Pod"} for name in ("edited", "unedited", "present")}
    sides = build(old, gpu_objects=gpu_objects), build({"templates/present": "a\n"})
    merge = merge_of(tmp_path, old | {"templates/edited": "M\n"}, *sides)
    merge_files(merge)
    assert merge.next_base.gpu_objects == {"edited": {"kind": "Pod"}}
