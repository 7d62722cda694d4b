"""A merge names each conflict's place, and shows no secret."""

import pytest

from chartgen.commands.generate.old_copies import report_secret_copies
from chartgen.diagnostics import Diagnostic
from chartgen.helm.random_text import MASK
from chartgen.kube.secrets import SecretTexts
from chartgen.tree.merge import Conflict
from chartgen.tree.paths import ABSENT
from tests.commands.generate.builders import build, merge_of, summary

SECRET = "hunter2-hunter2"
GONE = "you changed this key, and the manifests no longer give it."


@pytest.mark.parametrize(
    ("name", "theirs", "message"),
    [
        ("Chart.yaml", ABSENT, GONE),
        (
            "values.yaml",
            ABSENT,
            f"{GONE} It now has no effect, unless you make a template read it.",
        ),
        ("values.yaml", 3, "you and the manifests both changed this key. They now give:\n    b: 3"),
    ],
)
def test_a_conflict_is_reported_at_its_key(tmp_path, name, theirs, message):
    merge = merge_of(tmp_path, {name: "a:\n  b: 1\nc: 1\n"}, build(), build())
    merge.report_keys(name, [Conflict(("a", "b"), theirs), Conflict(("c",), 2)])
    assert summary(merge, merge.conflicts) == [
        f"edit-conflict {name}:2: a.b",
        f"edit-conflict {name}:3: c",
    ]
    assert merge.conflicts[0].message == message


def test_a_diff_hides_a_secret_on_both_sides(tmp_path):
    merge = merge_of(tmp_path, {"a": f"old {SECRET}"}, build(), build())
    merge.secrets = SecretTexts([SECRET])
    merge.draft.write("a", f"new {SECRET}")
    merge.draft.write("b", SECRET)
    first, second = merge.shown_changes()
    assert (first, second.after) == (("a", "update", f"old {MASK}", f"new {MASK}"), MASK)


def test_each_copy_of_a_secret_is_named_unless_chartgen_writes_that_line(tmp_path):
    searched = ["ci/a.yaml", "values-prod.yaml", "templates/a.yaml", "chartgen-base.lock"]
    mine = dict.fromkeys([*searched, "README.md"], f"  name: {SECRET}\nmine: {SECRET}\n")
    merge = merge_of(tmp_path, mine, build(), build({"a": f"    name: {SECRET}\n"}))
    merge.secrets = SecretTexts([SECRET])
    report_secret_copies(merge)
    expected = [f"secret-copy-remains {name}:2" for name in searched]
    assert summary(merge, merge.draft.diagnostics) == expected


def test_no_message_shows_a_secret(tmp_path):
    merge = merge_of(tmp_path, {}, build(), build())
    merge.secrets = SecretTexts([SECRET])
    lists = [merge.draft.diagnostics, merge.conflicts, merge.faults]
    for diagnostics in lists:
        diagnostics.append(Diagnostic("a", "note", f"is {SECRET}", f"drop {SECRET}"))
    report_secret_copies(merge)
    assert lists == [[Diagnostic("a", "note", f"is {MASK}", f"drop {MASK}")]] * 3
