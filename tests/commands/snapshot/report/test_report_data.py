"""The report as data: its totals, its files, and the secrets that it must not show."""

import pytest

from chartgen.chart.coverage.branches import Branch
from chartgen.commands.snapshot.report.coverage_data import unrecorded_branches
from chartgen.commands.snapshot.report.report_data import build_report, has_findings
from chartgen.commands.snapshot.results import Found
from chartgen.helm.scratch import Trial
from chartgen.helm.volatile import Volatile
from chartgen.kube.secrets import SecretTexts
from tests.commands.snapshot.support import snapshots, stored, thing

OFF, ON = "off/default", "n/default"
ONE, TWO = thing(x=1), thing(x=2)
DEFAULTS = {"a": "1"}
HIDDEN = "(stored text, not shown)"


def report(old, new, *secrets):
    return build_report(old, new, {}, SecretTexts(secrets))


def test_a_whole_report():
    old = stored({OFF: ONE, ON: ONE, "n/a=2": "bad"}, defaults=DEFAULTS)
    masked = [Volatile(source, "Job", ("a", 0)) for source in "st"]
    new = snapshots({OFF: ONE, ON: TWO, "n/a=2": "bad"}, defaults=DEFAULTS, masked=masked)
    description = "the 1 valid with GPU access on"
    change = {"type": "changed", "scope": "", "objects": ["ConfigMap/a"], "field": "x"}
    change |= {"before": 1, "after": 2, "attention": [], "description": description, "cases": [ON]}
    counts = {"cases": 3, "invalidCases": 1, "files": 2, "changedCases": 1, "changes": 1}
    assert build_report(old, new, {"one": [ON], "other": []}, SecretTexts()) == {
        "totals": counts | {"problems": 2},
        "problems": [
            {"message": "one", "description": description, "cases": [ON]},
            {"message": "other", "description": "", "cases": []},
        ],
        "changes": [change],
        "files": [{"path": name, "status": "changed"} for name in ("changes/n.yaml", "index.yaml")],
        "masked": ["Job a[0]"],
        "coverage": None,
        "findings": [],
    }


@pytest.mark.parametrize(
    ("build", "cases", "statuses"),
    [
        (snapshots, {OFF: ONE, ON: ONE}, {}),
        (snapshots, {OFF: TWO, ON: TWO}, {"objects": "changed"}),
        (
            snapshots,
            {OFF: ONE, "m/default": ONE},
            {"changes/m": "missing", "changes/n": "obsolete", "index": "changed"},
        ),
        (
            stored,
            {OFF: ONE, "m/default": ONE},
            {"changes/m": "added", "changes/n": "removed", "index": "changed"},
        ),
    ],
)
def test_the_status_of_each_file_that_is_out_of_date(build, cases, statuses):
    old = stored({OFF: ONE, ON: ONE}, defaults=DEFAULTS)
    assert report(old, build(cases, defaults=DEFAULTS))["files"] == [
        {"path": f"{name}.yaml", "status": status} for name, status in statuses.items()
    ]


def test_only_the_present_files_are_checked_for_damage_and_strays():
    whole, damaged = stored({OFF: ONE}), stored({OFF: ONE})
    damaged.data["objects.yaml"], damaged.strays, damaged.cases[OFF] = None, ["a.yaml"], None
    changed = {"path": "objects.yaml", "status": "changed"}
    assert report(damaged, whole)["files"] == report(damaged, damaged)["files"] == []
    assert report(whole, damaged)["files"] == [changed]
    stray = {"path": "a.yaml", "status": "obsolete"}
    assert report(damaged, snapshots({OFF: ONE}))["files"] == [stray, changed]


def test_the_files_of_an_unchanged_set_are_counted_without_a_sound_stored_copy():
    damaged = stored({OFF: ONE})
    damaged.data["changes/n.yaml"] = None
    for old in (damaged, snapshots({OFF: ONE})):
        assert report(old, snapshots({OFF: ONE}))["totals"]["files"] == 1


def test_the_totals_count_the_new_cases_and_the_cases_of_every_change():
    old = snapshots({OFF: ONE, ON: ONE, "n/a=2": "bad"})
    totals = report(old, snapshots({OFF: TWO, ON: thing(x=1, y=1)}))["totals"]
    assert [totals[key] for key in ("cases", "invalidCases", "changedCases")] == [2, 0, 3]


def test_a_lost_file_and_a_needless_one_are_listed_without_any_change():
    old = stored({OFF: ONE})
    old.data["lost.yaml"], old.obsolete = None, ["needless.yaml"]
    assert report(old, snapshots({OFF: ONE}))["files"] == [
        {"path": "lost.yaml", "status": "missing"},
        {"path": "needless.yaml", "status": "obsolete"},
    ]


def test_files_of_another_format_are_not_compared():
    old = stored({OFF: ONE})
    old.version = "chartgen/v1"
    assert report(old, snapshots({OFF: TWO}))["files"] == []


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([{"a": 1}, {"b": 1}], ""),
        ([{"a": 1, "b": 1, "c": 1}, {"b": 1, "c": 1}, {"a": 1, "b": 1}], ", with b=1"),
        (
            [{"a": "replicas", "jobSizeLimit": 1, "replicaCount": 1, "reply": 1}],
            ', with replicaCount=1, jobSizeLimit=1, a="replicas" and 1 more',
        ),
    ],
)
def test_a_change_names_the_settings_that_its_cases_share_the_likeliest_first(values, cause):
    trials = {f"options/{number}": Trial(values=each) for number, each in enumerate(values)}
    old, new = (
        snapshots(dict.fromkeys(trials, thing("a", "Job", replicas=count)), found=Found(trials))
        for count in (1, 2)
    )
    assert report(old, new)["changes"][0]["description"] == f"all {len(values)}{cause}"


@pytest.mark.parametrize(("other", "after"), [({OFF: ONE}, TWO), ({}, "bad")])
def test_no_setting_is_blamed_for_an_error_or_for_a_change_in_other_groups(other, after):
    found, cases = Found({"options/a": Trial(values={"a": 1})}), {"options/a": ONE, **other}
    new = snapshots(dict.fromkeys(cases, after), found=found)
    (change,) = report(snapshots(cases, found=found), new)["changes"]
    assert change["description"] == f"all {len(cases)}"


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        ("x Ab-123", "x (masked)", f"x {HIDDEN}"),
        ("x Ab-12", "x (masked)", HIDDEN),
        ("y Ab-123", "x (masked)", HIDDEN),
        (12345678, "(masked)", HIDDEN),
        ("x (masked)!", "x (masked)", "x (masked)!"),
        ("", "(masked)", ""),
        ("x Ab-123", "x", "x Ab-123"),
    ],
)
def test_an_old_text_that_is_now_masked_is_not_shown(before, after, shown):
    changes = report(snapshots({ON: thing(x=before)}), snapshots({ON: thing(x=after)}))["changes"]
    assert [change["before"] for change in changes] == [shown]


@pytest.mark.parametrize(("samples", "shown"), [({}, HIDDEN), ({"a": "Zq8-old-1"}, "Zq8-old-1")])
def test_a_stored_credential_is_not_shown_unless_the_search_made_it_up(samples, shown):
    old, new = (
        snapshots({ON: thing(env=[{"name": "PASSWORD", "value": text}]), OFF: None})
        for text in ("Zq8-old-1", "Zq8-new-2")
    )
    old.found = Found({"options/a": Trial(values=samples)})
    (change,) = report(old, new)["changes"]
    assert (change["before"], change["after"]) == (shown, "(masked)")


def test_a_secret_is_masked_in_every_part_of_a_change():
    secret, found = "Zq8-xx-1", Found()
    old = {f"files/{secret}": thing(secret, **{secret: 1}), OFF: ONE}
    new = old | {f"files/{secret}": thing(secret, **{secret: 2})}
    (change,) = report(snapshots(old, found=found), snapshots(new), secret)["changes"]
    assert [change[key] for key in ("objects", "field", "description", "cases")] == [
        ["ConfigMap/(masked)"],
        "(masked)",
        "files/(masked)",
        ["files/(masked)"],
    ]


@pytest.mark.parametrize("is_new", [False, True])
def test_only_new_bugs_and_branches_fail_a_check(is_new):
    clean = {"problems": [], "changes": [], "files": [], "findings": [], "coverage": None}
    entries = [{"isNew": False}, {"isNew": is_new}]
    assert has_findings(clean | {"findings": entries}) is is_new
    assert has_findings(clean | {"coverage": {"missed": entries}}) is is_new
    assert all(has_findings(clean | {key: [{}]}) for key in ("problems", "changes", "files"))


@pytest.mark.parametrize(
    ("present", "recorded", "new"),
    [
        ("fa1 fa2", "fa2", "fa1"),
        ("fa1 fa1", "fa1", "fa1"),
        ("fa1", "fa2", ""),
        ("fa1 fa3", "fa2", "fa3"),
        ("fa1", "ga1 fb1", "fa1"),
    ],
)
def test_a_branch_whose_body_was_edited_is_not_new(present, recorded, new):
    def branches(text):
        return [Branch(file, 1, 0, action, body, False) for file, action, body in text.split()]

    identities = [branch.identity for branch in branches(recorded)]
    assert unrecorded_branches(branches(present), identities) == branches(new)
