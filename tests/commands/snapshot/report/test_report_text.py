"""The report as text and as Markdown."""

import pytest

from chartgen.commands.snapshot.report.report_text import as_markdown, as_text, code_span

COUNTS = {"cases": 5, "invalidCases": 2, "files": 3, "changedCases": 4}
SIZE = "5 cases (3 files, 2 invalid combinations)."


def report(**parts):
    whole = {key: [] for key in ("problems", "changes", "files", "masked", "findings")} | parts
    totals = COUNTS | {key: len(whole[key]) for key in ("problems", "changes")}
    return {"totals": totals, "coverage": None, **whole}


def change(**fields):
    usual = {"type": "changed", "scope": "", "objects": ["Job/a"], "field": "x", "attention": []}
    return usual | {"before": None, "after": None, "description": "all", "cases": ["a"]} | fields


def branch(line, is_new=True):
    return {"file": "a.yaml", "line": line, "action": "else", "isNew": is_new}


def coverage(**fields):
    return {"branches": 9, "reached": 7, "missed": [], "notRendered": [], "subcharts": []} | fields


def lines(data, **options):
    return as_text(data, lambda text, _: text, **options).splitlines()


FULL = report(
    problems=[
        {"message": "Bad.", "description": "some", "cases": ["a"]},
        {"message": "Worse.", "description": "", "cases": []},
    ],
    changes=[change(before=1, after=2, attention=["one", "other"]), change(type="object-removed")],
    files=[{"path": "a", "status": status} for status in ("changed", "missing", "changed")],
    masked=["Job y"],
    findings=[
        {"file": "a.yaml", "line": 3, "settings": ["b=1"], "isNew": True, "message": "new"},
        {"file": "a.yaml", "line": None, "settings": [], "isNew": False, "message": "old"},
    ],
    coverage=coverage(
        missed=[branch(1), branch(2, is_new=False)],
        notRendered=["b.yaml"],
        subcharts=["db"],
        searchRanOut=True,
        helm="4",
        recordedWithHelm="3",
    ),
)
TOTALS = f"2 problems. No case reaches 1 new branch. 2 changes in 4 of {SIZE}"
FOOTER = [
    "New finding: `a.yaml:3`: with `b=1`, `new`",
    "Finding: `a.yaml`: `old`",
    "Files: 2 changed, 1 missing.",
    "Masked, as they differ between runs: `Job y`.",
    "Helm 3 recorded these snapshots, and this is Helm 4. They render some charts differently.",
    "New, and in no case: `a.yaml:1: else`",
    "The search used up its 150 renders; snapshot.cases can add more.",
    "The cases reach 7 of 9 branches. Not covered: the other 2 (--coverage lists them); "
    "no case renders `b.yaml`; the branches of the subcharts `db`.",
]


def test_a_whole_report_as_text():
    assert as_text(FULL, lambda text, style: text and f"{style}<{text}>").split("\n\n") == [
        f"bold<{TOTALS}>",
        "red<Problem: Bad.>\n  cases: some",
        "red<Problem: Worse.>",
        "red<[one, other] >bold<Job/a: x>\n  red<- 1>\n  green<+ 2>\n  cases: all",
        "bold<Job/a is gone>\n  cases: all",
        "\n".join(FOOTER).replace("`", "") + "\n",
    ]


def test_a_whole_report_as_markdown():
    blocks = [
        "### Snapshots",
        TOTALS,
        "**Problem:** `Bad.`\n\nCases: `some`",
        "**Problem:** `Worse.`",
        "#### :warning: **one, other**: `Job/a`: `x`\n\n```diff\n- 1\n+ 2\n```\n\nCases: `all`",
        "#### `Job/a` is gone\n\nCases: `all`",
    ]
    assert as_markdown(FULL) == "\n\n".join(blocks + FOOTER) + "\n"


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({}, [f"No change in {SIZE}"]),
        (
            {"files": [{"path": "a", "status": "missing"}] * 9},
            [
                f"No change in the objects of {SIZE}",
                "",
                f"Files: {', '.join(['a missing'] * 8)} and 1 more.",
            ],
        ),
        (
            {"coverage": coverage(helm="4", recordedWithHelm="3")},
            [f"No change in {SIZE}", "", "The cases reach 7 of 9 branches."],
        ),
    ],
)
def test_a_report_without_changes(parts, expected):
    assert lines(report(**parts)) == expected


def test_eight_new_branches_are_listed_or_on_request_all_that_are_missed():
    data = report(coverage=coverage(missed=[*map(branch, range(9)), branch(9, is_new=False)]))
    listed = [f"New, and in no case: a.yaml:{line}: else" for line in range(9)]
    assert lines(data)[:-1] == [
        f"No case reaches 9 new branches. No change in {SIZE}",
        "",
        *listed[:8],
    ]
    last = "The cases reach 7 of 9 branches. Not covered: the other 10."
    assert lines(data, lists_missed=True)[2:] == [*listed, "In no case: a.yaml:9: else", last]
    assert "In no case: `a.yaml:9: else`" in as_markdown(data, lists_missed=True)


@pytest.mark.parametrize(
    ("fields", "heading"),
    [
        ({"type": "object-added", "scope": "new-cases"}, "In new cases, Job/a appears"),
        ({"scope": "removed-cases"}, "With the cases that are gone, Job/a: x"),
        ({"type": "case-added", "objects": []}, "New cases"),
        ({"type": "case-removed", "objects": []}, "Cases that are gone"),
        ({"type": "outcome", "objects": []}, "Another outcome"),
        ({"objects": list("abcdefghi")}, "a, b, c, d, e, f, g, h and 1 more: x"),
        ({"field": "x" * 300}, f"Job/a: {'x' * 300}"),
        ({"field": "x" * 301}, f"Job/a: {'x' * 300}..."),
        ({"field": "a\n\x1b"}, r"Job/a: a\n\x1b"),
    ],
)
def test_headings(fields, heading):
    assert lines(report(changes=[change(**fields)]))[2] == heading


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (False, ["false"]),
        ("x" * 301, ["x" * 300 + "..."]),
        ([1] * 20, ["- 1"] * 20),
        ([1] * 22, ["- 1"] * 20 + ["... and 2 more lines"]),
        ([1] * 21, ["- 1"] * 20 + ["... and 1 more lines"]),
    ],
)
def test_a_long_value_is_cut(value, shown):
    assert lines(report(changes=[change(after=value)]))[3:-1] == [f"  + {line}" for line in shown]


def test_a_problem_has_more_room_than_other_texts():
    problem = {"message": "x" * 2001, "cases": []}
    assert lines(report(problems=[problem]))[2] == f"Problem: {'x' * 2000}..."


@pytest.mark.parametrize(
    ("text", "span"), [("a `` `", "``` a `` ` ```"), ("x" * 1001, f"`{'x' * 1000}...`")]
)
def test_a_code_span_holds_any_text(text, span):
    assert code_span(text) == span


def test_markdown_fills_sixty_thousand_bytes_and_no_more():
    def markdown(padding):
        changes = [change(field="é" * 480)] * 60 + [change(field="x" * padding)]
        return as_markdown(report(changes=changes, masked=["é"]))

    # The last part ends with one line break, though room is kept for two.
    padding = 60_000 - 1 - len(markdown(0).encode())
    assert len(markdown(padding).encode()) == 59_999
    assert "\n1 more did not fit; `--format text` shows them all.\n" in markdown(padding + 1)
