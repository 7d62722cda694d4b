"""Each distinct change between two sets is listed once, the important ones first."""

import pytest

from chartgen.commands.snapshot.report.changes import compare_sets
from chartgen.commands.snapshot.results import Found
from tests.commands.snapshot.support import snapshots, thing, vendor_copy

DEFAULT, OFF, ON = "as-shipped/default", "off/default", "n/default"
ONE, TWO = thing(x=1), thing(x=2)
DAEMON = thing("a", "DaemonSet", spec={"selector": {"matchLabels": {}}}, x=1)
HOOK = {"name": "hook", "annotations": {"helm.sh/hook": "test"}}
HOST = {"hostPath": {"path": "/"}}


def compared(old, new, **fields):
    return compare_sets(snapshots(old, **{"found": Found(), **fields}), snapshots(new))


def job(value, **fields):
    return thing("a", "Job", spec={"selector": value}, **fields)


@pytest.mark.parametrize(
    ("before", "after", "changes"),
    [
        (ONE, ONE, []),
        (None, ONE, []),
        (ONE, None, []),
        (ONE, TWO, [("changed", "x", 1, 2, "ConfigMap/a")]),
        (thing(), ONE, [("added", "x", None, 1, "ConfigMap/a")]),
        (ONE, thing(), [("removed", "x", 1, None, "ConfigMap/a")]),
        ("bad", ONE, [("outcome", "", "error bad", "renders", "")]),
        (ONE, "bad", [("outcome", "", "renders", "error bad", "")]),
        ([], ONE, [("object-added", "", None, ONE, "ConfigMap/a")]),
        ([ONE, thing("b")], [], [("object-removed", "", None, None, "ConfigMap/a")]),
        (
            DAEMON,
            [DAEMON, vendor_copy("amd", x=2)],
            [
                ("object-added", "", None, None, "DaemonSet/a-amd"),
                ("changed", "x", 1, 2, "DaemonSet/a-amd"),
            ],
        ),
        (
            [DAEMON, vendor_copy("amd", x=2)],
            DAEMON,
            [("object-removed", "", None, None, "DaemonSet/a-amd")],
        ),
    ],
)
def test_the_changes_of_one_case(before, after, changes):
    assert [group.change[:5] for group in compared({ON: before}, {ON: after})] == changes


def test_the_same_change_in_several_objects_and_cases_is_one():
    old = {ON: ONE, "n/a=1": [ONE, thing("b", x=1)], "n/a=2": ONE}
    new = {ON: thing(x=3), "n/a=1": [TWO, thing("b", x=2)], "n/a=2": TWO}
    assert [(list(each.objects), list(each.cases)) for each in compared(old, new)] == [
        (["ConfigMap/a", "ConfigMap/b"], ["n/a=1", "n/a=2"]),
        (["ConfigMap/a"], [ON]),
    ]


def test_each_new_object_is_shown_in_its_first_privileged_form():
    forms = [thing(), thing(hostPID=True), thing(hostIPC=True)]
    new = {f"n/a={number}": [form, thing("b")] for number, form in enumerate(forms)}
    groups = compared({case: [] for case in new}, new)
    assert [group.change.after for group in groups] == [forms[1], thing("b")]


@pytest.mark.parametrize(
    ("before", "version", "count"),
    [("(masked)", "chartgen/v1", 0), ("(masked)", "chartgen/v3", 1), ("a", "chartgen/v1", 1)],
)
def test_a_mask_of_an_earlier_format_may_go(before, version, count):
    assert len(compared({ON: thing(x=before)}, {ON: ONE}, version=version)) == count


@pytest.mark.parametrize(
    ("shared", "case", "similar"),
    [
        ({ON: 1, "n/a=1": 2, "n/b=1": 3}, "n/a=1,b=1", [3]),
        ({ON: 1, "n/a=1": 2, "n/b=1": "bad"}, "n/a=1,b=1", [2]),
        ({OFF: 2, ON: 1}, "n/a=1,b=1", [1]),
        ({OFF: 2}, ON, [2]),
        ({OFF: "bad"}, ON, []),
        ({"m/default": 2}, ON, []),
    ],
)
def test_a_case_that_comes_or_goes_is_compared_with_the_most_similar(shared, case, similar):
    fewer = {name: x if x == "bad" else thing(x=x) for name, x in shared.items()}
    more = fewer | {case: thing(x=9)}
    *changes, added = compared(fewer, more)
    assert [(each.scope, *each.change[2:4]) for each in changes] == [
        ("new-cases", x, 9) for x in similar
    ]
    assert (added.change.type, added.scope, list(added.cases)) == ("case-added", "", [case])
    *changes, removed = compared(more, fewer)
    assert [(each.scope, *each.change[2:4]) for each in changes] == [
        ("removed-cases", 9, x) for x in similar
    ]
    assert (removed.change.type, list(removed.cases)) == ("case-removed", [case])


@pytest.mark.parametrize(
    ("old", "new", "found", "types"),
    [
        ({}, {"files/a": TWO}, Found(), ["changed", "case-added"]),
        ({}, {"files/a": TWO}, None, ["case-added"]),
        ({"files/a": TWO}, {}, Found(), ["case-removed"]),
        ({}, {ON: "bad"}, None, ["case-added"]),
        (
            {ON: None, "n/a=1": [ONE, thing("b")]},
            {ON: ONE},
            None,
            ["object-removed", "case-removed"],
        ),
        ({}, {"crds/default": ONE}, None, ["object-added", "case-added"]),
        (
            {ON: [DAEMON], "n/a=1": [DAEMON, vendor_copy("amd", x=2)]},
            {ON: [DAEMON]},
            None,
            ["object-removed", "changed", "case-removed"],
        ),
    ],
)
def test_which_new_and_dropped_cases_are_compared(old, new, found, types):
    both = {DEFAULT: ONE, OFF: ONE}
    groups = compared(both | old, both | new, found=found)
    assert [group.change.type for group in groups] == types


def test_the_cases_of_a_first_or_an_emptied_set_are_not_compared():
    crds = {"crds/default": ONE}
    groups = compared({}, crds) + compared(crds, {})
    assert [group.change.type for group in groups] == ["case-added", "case-removed"]


@pytest.mark.parametrize(
    ("cases", "before", "after", "attention"),
    [
        ([ON], ONE, thing(x="privileged"), []),
        ([ON], thing(x="privileged"), thing(x={"unprivileged": 1, "hostPaths": 1}), []),
        ([DEFAULT], ONE, TWO, ["in a default install"]),
        ([DEFAULT, OFF], ONE, TWO, ["with GPU access off"]),
        ([ON], job(1), job(2), ["immutable field"]),
        ([ON], job(1, metadata=HOOK), job(2, metadata=HOOK), []),
        (
            [ON],
            [job(1), job(1, metadata=HOOK)],
            [job(2), job(2, metadata=HOOK)],
            ["immutable field"],
        ),
        ([ON], thing(x=[[HOST], 1]), thing(x=[1]), ["privilege or host path"]),
        ([ON], ONE, [], ["object appears or goes"]),
        ([ON], ONE, "bad", ["error appears or goes"]),
    ],
)
def test_why_a_change_needs_attention(cases, before, after, attention):
    (group,) = compared(dict.fromkeys(cases, before), dict.fromkeys(cases, after))
    assert group.attention == attention


def test_each_privilege_needs_attention():
    fields = """privileged allowPrivilegeEscalation capabilities hostPath hostPID hostIPC
        hostNetwork hostProcess hostUsers runAsUser runAsNonRoot seccompProfile appArmorProfile
        procMount"""
    groups = compared({ON: thing()}, {ON: thing(**dict.fromkeys(fields.split(), 1))})
    assert [group.attention for group in groups] == [["privilege or host path"]] * 14


def test_a_new_case_is_no_change_to_an_install():
    old = {OFF: job(1)}
    groups = compared(old, old | {"off/a=1": job(2), DEFAULT: job(3)})
    assert [(group.change.after, group.attention) for group in groups] == [
        (3, []),
        (None, []),  # The new cases.
        (2, []),
    ]


def test_a_default_install_comes_first_and_then_what_needs_attention():
    old = {DEFAULT: thing(), ON: thing(), "n/a=1": thing(), "n/a=2": [], "n/a=3": []}
    new = {
        DEFAULT: thing(a=1, hostPID=1),
        ON: thing(b=1, c=1),
        "n/a=1": thing(c=1, hostIPC=1),
        "n/a=2": thing(),
        "n/a=3": thing(),
        "n/a=4": thing(b=1, c=1, hostUsers=1),
    }
    order = [group.change.field or group.change.type for group in compared(old, new)]
    assert order == ["hostPID", "a", "hostUsers", "object-added", "hostIPC", "c", "b", "case-added"]


def volumes(*entries, name="a", kind="Job"):
    return thing(name, kind, volumes=list(entries))


@pytest.mark.parametrize(
    ("case", "after", "count"),
    [
        ("options/b", volumes({"name": "c"}, name="b"), 1),
        (ON, volumes({"name": "c"}), 2),
        ("options/b", volumes({"name": "c"}, kind="Pod"), 2),
        ("options/b", volumes({"name": "c", **HOST}), 2),
        ("options/b", volumes({"name": "b"}, {"name": "c"}), 2),
        ("options/b", volumes() | {"x": 1}, 2),
    ],
)
def test_the_same_edit_in_cases_of_the_charts_own_values_is_folded(case, after, count):
    before = thing(after["metadata"]["name"], after["kind"], volumes=[])
    old, new = (
        {"options/a": volumes(), case: before},
        {"options/a": volumes({"name": "b"}), case: after},
    )
    assert len(compared(old, new)) == count


def test_a_folded_change_keeps_its_objects_cases_and_immutable_field():
    old = {DEFAULT: job(1, metadata=HOOK), "options/a": job(3)}
    (group,) = compared(old, {DEFAULT: job(2, metadata=HOOK), "options/a": job(4)})
    assert (list(group.objects), list(group.cases)) == (["Job/hook", "Job/a"], list(old))
    assert group.attention == ["in a default install", "immutable field"]


def test_a_change_that_a_gpu_case_shares_is_not_folded():
    old = dict.fromkeys([DEFAULT, "options/a", ON], ONE)
    assert len(compared(old, {DEFAULT: TWO, "options/a": thing(x=3), ON: thing(x=3)})) == 2


def test_new_objects_are_not_folded():
    old = {"options/a": [], "options/b": []}
    assert len(compared(old, {"options/a": thing("a"), "options/b": thing("b")})) == 2
