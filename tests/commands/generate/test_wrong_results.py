"""Four renders show whether a merge drops an object, or loses or misplaces an edit."""

import pytest

from chartgen.commands.generate.wrong_results import Renders, repeated_keys, wrong_results
from chartgen.diagnostics import Place
from chartgen.helm.program import Sourced
from tests.commands.generate.builders import build, merge_of, summary

APP, OWN = "templates/app.yaml", "templates/own.yaml"
CLASH = "your edits to the chart clash with the new manifests: in "


def job(name="web", source=APP, labels=None, **spec):
    metadata = {"name": name, **({"labels": labels} if labels else {})}
    return Sourced(source, {"apiVersion": "v1", "kind": "Job", "metadata": metadata, "spec": spec})


def box(name, image=None, field="containers", **fields):
    return {field: [{"name": name, "image": image or name, **fields}]}


def faults(root, *renders, layouts=({}, {}), has_conflict=False, **options):
    """Check the renders `old`, `new`, `mine` and `merged`."""
    old, new = (build({APP: ""}, layout=layout) for layout in layouts)
    merge = merge_of(root, {}, old, new, **options)
    if has_conflict:
        merge.report(Place(), "")
    return list(wrong_results(Renders(*renders), merge, merge.next_base))


def problems(diagnostics):
    return [
        d.message.removeprefix(CLASH).removesuffix(". Nothing was changed.") for d in diagnostics
    ]


@pytest.mark.parametrize(
    ("old", "new", "mine", "merged", "problem"),
    [
        ({"a": 1}, {"a": 1}, {"a": 2}, {"a": 2}, ""),
        ({"a": 1}, {"a": 1}, {"a": 2}, {"a": 1}, "your edit of spec.a would be lost"),
        ({"a": 1}, {}, {"a": 2}, {"a": 1}, ""),
        ({"a": 1}, {"a": 2}, {"a": 1}, {"a": 2}, ""),
        ({"a": 1}, {"a": 2}, {"a": 1}, {"a": 3}, ""),
        ({"a": 1}, {"b": 1}, {"a": 1}, {"a": 1, "b": 1}, ""),
        (
            *({"a": 1}, {"a": 2}, {"a": 1}, {"a": 1}),
            "an edit of yours hides the manifests' change to spec.a",
        ),
        (
            *({"a": 1}, {"a": 1}, {"a": 1}, {"a": 2}),
            "spec.a would change, though neither you nor the manifests changed it",
        ),
        (
            box("a"),
            box("a"),
            box("a", x=1),
            box("a"),
            "your edit of spec.containers.a.x would be lost",
        ),
        (box("a"), box("b"), box("a", x=1), box("b"), ""),
        (box("a"), box("b"), box("a", x=1), box("b", y=1), ""),
        (
            box("a", "one.io/x:1"),
            box("b", "x:2"),
            box("a", "one.io/x:1", x=1),
            box("b", "x:2", x=1),
            "",
        ),
        (
            *(box("a"), box("b"), box("a", x=1), box("b", x=1)),
            "your edit of spec.containers.a.x would pass to the container b",
        ),
        (
            box("a", field="initContainers"),
            box("b"),
            box("a", field="initContainers", x=1),
            box("b", x=1),
            "your edit of spec.initContainers.a.x would pass to the container b",
        ),
        (
            box("a"),
            box("a") | box("b", field="initContainers"),
            box("a", x=1),
            box("a", x=1) | box("b", field="initContainers", x=1),
            "",
        ),
    ],
)
def test_an_edit_must_stay_in_its_place(tmp_path, old, new, mine, merged, problem):
    renders = [[job(z=0, **spec)] for spec in (old, new, mine, merged)]
    assert problems(faults(tmp_path, *renders)) == ([f"Job/web, {problem}"] if problem else [])
    assert faults(tmp_path, *renders, keep_mine=True) == []


def test_a_reported_conflict_explains_a_change_that_did_not_come(tmp_path):
    assert faults(tmp_path, *([job(a=a)] for a in (1, 2, 1, 1)), has_conflict=True) == []


WEB, OURS = job(), job("ours", OWN)


@pytest.mark.parametrize(
    ("renders", "keep_mine", "dropped_from"),
    [
        (([WEB], [WEB], [WEB], []), True, [APP]),
        (([job(a=1)], [job(a=1)], [job(a=2)], []), False, [APP]),
        (([WEB], [WEB], [], []), False, []),
        (([WEB], [WEB], [], [WEB]), False, []),
        (([WEB], [], [WEB], []), False, []),
        (([], [], [WEB], []), False, []),
        (([OURS], [], [OURS], []), False, []),
        (([], [], [OURS], [WEB]), False, [OWN]),
        (([], [], [OURS], []), True, []),
        (([], [], [OURS], [job("random", OWN)]), False, []),
    ],
)
def test_an_object_goes_only_with_its_manifest(tmp_path, renders, keep_mine, dropped_from):
    found = [(d.code, d.place.file) for d in faults(tmp_path, *renders, keep_mine=keep_mine)]
    assert found == [("merge-drops-object", str(tmp_path / name)) for name in dropped_from]


PLACE = {"key": "web", "file": APP, "values": ["web"]}
NO_WORKLOAD = {"file": APP, "values": ["web"]}


@pytest.mark.parametrize(
    ("layouts", "changes", "is_inherited"),
    [
        ((PLACE, PLACE | {"file": OWN}), {}, True),
        ((PLACE, PLACE | {"values": []}), {}, True),
        ((PLACE, PLACE | {"file": OWN, "values": []}), {}, False),
        ((NO_WORKLOAD, PLACE), {}, False),
        ((PLACE, NO_WORKLOAD), {}, False),
        ((PLACE, PLACE), {"mine": [], "merged": [job("db", **box("db", "other"))]}, False),
        ((PLACE, PLACE), {"merged": [job("db", **box("db", y=1))]}, False),
        ((PLACE, PLACE), {"new": [job("db", **box("db", "web"))]}, False),
        (
            (PLACE, PLACE),
            {
                "mine": [job(labels={"a": "b"}, **box("web"))],
                "merged": [job("db", labels={"a": "b"}, **box("db"))],
            },
            False,
        ),
    ],
)
def test_a_new_workload_must_not_inherit_an_edit(tmp_path, layouts, changes, is_inherited):
    renders = {
        "old": [job(**box("web"))],
        "new": [job("db", **box("db"))],
        "mine": [job(**box("web", x=1))],
        "merged": [job("db", **box("db", x=1))],
    } | changes
    found = faults(
        tmp_path, *renders.values(), layouts=({"Job/web": layouts[0]}, {"Job/db": layouts[1]})
    )
    problem = "Job/db, it would take over your edit of spec.containers.web.x in web"
    assert problems(found) == ([problem] if is_inherited else [])


def test_a_repeated_key_counts_only_in_a_template_from_the_manifests(tmp_path):
    merge = merge_of(tmp_path, {}, build(), build({APP: ""}))
    text = "kind: Job\nmetadata: {name: web}\na: 1\na: 2\n"
    rendered = "".join(f"---\n# Source: app/{name}\n{text}" for name in (OWN, APP))
    assert summary(merge, repeated_keys(rendered, merge)) == [f"merge-repeats-key {APP}"]
