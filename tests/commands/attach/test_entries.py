"""The entries of `workloads` in chartgen.yaml: how they are built, matched and added to."""

from pathlib import Path

import pytest

from chartgen.chart.edit.draft import Draft
from chartgen.commands.attach.choosing import Choice, Chooser, takes
from chartgen.commands.attach.discovery import Survey
from chartgen.commands.attach.more_workloads import all_off, new_choices, with_choices
from chartgen.commands.attach.selection import ChoiceFlags, Selection
from chartgen.diagnostics import NOWHERE
from chartgen.settings.config import Config, parse_config
from tests.commands.attach.support import APP, named, ray, refusal, renamed, seen
from tests.support.builders import write_chart

IN_APP = {"templates": [APP]}
WORKERS = "spec.workerGroupSpecs"


def choices(groups, others=(), text="", helpers="", unreached=(), **flags):
    selection = Selection(groups, list(unreached))
    texts = {APP: text, "templates/_helpers.tpl": helpers, "templates/z.yaml": "role: gpu"}
    chooser = Chooser(Path("app"), "app", texts, Survey([*selection.chosen, *others]))
    return chooser.choices(selection, ChoiceFlags(**flags))


def entries(*arguments, **options):
    """List each choice's key and its conditions, apart from the template."""
    return [
        (key, {name: value for name, value in entry.items() if name != "templates"})
        for key, entry, _ in choices(*arguments, **options)
    ]


@pytest.mark.parametrize(
    ("entry", "other"),
    [
        ({"templates": ["b", APP]}, {"templates": ["b"]}),
        ({"kinds": ["RayCluster"]}, {"kinds": ["Job"]}),
        ({"labels": {"a": "1"}}, {"labels": {"a": "1", "b": "1"}}),
        ({"hasContainer": "ray"}, {"hasContainer": "main"}),
        ({"name": "x*"}, {"name": "y*"}),
        ({"pool": "gpu"}, {"pool": "head"}),
        ({"poolsOf": WORKERS}, {"poolsOf": "spec.others"}),
        ({"name": "", "kinds": []}, {"name": "x", "pool": "head"}),
    ],
)
def test_an_entry_takes_a_workload_that_meets_all_its_conditions(entry, other):
    pool = ray("gpu")[1]
    pool.manifest["metadata"]["labels"] = {"a": "1", "b": "2"}
    assert (takes(entry, pool), takes(other, pool)) == (True, False)


BY_LABEL = ("gpu", {"labels": {"role": "gpu"}})
BY_KIND = ("job", {"kinds": ["Job"]})


@pytest.mark.parametrize(
    ("text", "helpers", "expected"),
    [
        ("role: gpu\nname: worker", "", BY_LABEL),
        ('{"role": "gpu", a: b}', "", BY_LABEL),
        ("{'role':'gpu' }", "", BY_LABEL),
        ("role: gpu  # Why.", "", BY_LABEL),
        ("a:\n  gpu: \n    b: c", "", BY_LABEL),
        ('{{ include "labels" (list . "gpu") }}', "", BY_LABEL),
        ("", "role: gpu", BY_LABEL),
        ("", '{{ include "labels" "gpu" }}', BY_KIND),
        ('include "labels"\n"gpu"', "", BY_KIND),
        ("role: gpus\nteam: gpu\ngpu: 1\nmy gpu:", "", BY_KIND),
        ("count: 1\nempty:\n", "", BY_KIND),
        ("name: worker", "", ("worker", {"hasContainer": "worker", "container": "worker"})),
    ],
)
def test_a_condition_uses_only_what_the_templates_spell_out(text, helpers, expected):
    labels = {"count": 1, "empty": "", "role": "gpu"}
    [(key, entry)] = entries([[seen("b", "Job", APP, ["worker"], labels)]], [seen()], text, helpers)
    if key != "worker":
        entry.pop("container", None)
    assert (key, entry) == expected


def test_an_entry_covers_the_alternatives_under_every_release_name():
    first = seen("b", "Job", labels={"role": "gpu"})
    other = seen("b", "CronJob", "templates/cron.yaml")
    entry = {"templates": [APP, "templates/cron.yaml"], "kinds": ["Job", "CronJob"]}
    assert choices([[first, other]], [seen()], "role: gpu") == [
        ("jobCronjob", entry, [first, other])
    ]
    assert entries([[renamed(first, seen("c", "Job"))]], [seen()], "role: gpu") == [BY_KIND]


def test_chosen_workloads_share_an_entry_only_if_nothing_tells_them_apart():
    one, two, job = seen("a"), seen("b"), seen("c", "Job")
    assert choices([[one], [two], [job]], unreached=["templates/app-cron.yaml"]) == [
        ("job", {**IN_APP, "kinds": ["Job"]}, [job]),
        ("app", IN_APP, [one, two]),
        ("cron", {"templates": ["templates/app-cron.yaml"]}, []),
    ]


def test_keys_are_unique_and_have_a_letter():
    one = seen(labels={"n": "1"})
    got = entries([[one], [seen("b", template="templates/app.yml")]], [seen("c")], 'n: "1"')
    assert got == [("app", {"labels": {"n": "1"}}), ("app2", {})]


def test_a_pool_goes_by_its_name_only_if_the_template_spells_that_out():
    head, gpu, cpu = ray("gpu", "cpu")
    by_name, by_list = ("gpu", {"pool": "gpu"}), ("workers", {"poolsOf": WORKERS})
    assert entries([[head]], [gpu]) == [("head", {"pool": "head"})]
    assert entries([[gpu]], [head]) == [by_list]
    for text in ("groupName: gpu", "name: gpu"):
        assert entries([[cpu], [gpu]], [head], text) == [by_name, by_list]
    assert entries([[gpu]], [head, cpu]) == [("gpuWorkers", {"poolsOf": WORKERS, "pool": "gpu"})]


@pytest.mark.parametrize(
    ("names", "targets", "expected"),
    [
        (["r-web", "z-web"], ["*"], "*-web"),
        (["r-web", "z-web"], ["*/*eb"], "*eb"),
        (["r-web", "z-web"], ["*/r-web"], "*-web"),
        (["r-web", "z-web"], ["*/*"], "*-web"),
        (["r-web", "z-web", "cut"], [], "*-web"),
    ],
)
def test_a_name_is_the_last_resort(names, targets, expected):
    got = entries([[named(*names)]], [seen("r-db")], targets=targets)
    assert got == [("eb" if expected == "*eb" else "web", {"name": expected})]


def test_a_pool_that_goes_by_its_workloads_name_keeps_its_own_too():
    head, gpu = ray("gpu")
    assert entries([[gpu]], [head, *ray("gpu", name="y")]) == [
        ("xGpu", {"name": "x", "pool": "gpu"})
    ]


def test_workloads_that_differ_only_by_the_release_are_refused():
    error = refusal(choices, [[named("a", "z0")]], [seen("b")])
    assert error.code == "ambiguous-target" and "Deployment/b  in" in error.message
    assert error.remedy.startswith("Deployment/a differs from the others only by its name")


def test_a_container_must_be_in_some_chosen_workload():
    groups = [[seen(containers=["one"])], [seen("b", "Job", containers=["two"])]]
    got = [entry.get("containers") for _, entry in entries(groups, containers=["one"])]
    assert got == [["one"], None]
    error = refusal(choices, groups, containers=["two", "three"])
    assert error.message == "Deployment/a has no container named three (it has one, two)."


@pytest.mark.parametrize(
    ("name", "text", "helpers"), [("app", "", ""), ("one", "one", ""), ("one", "", "one")]
)
def test_a_container_is_named_if_the_chart_has_its_name(name, text, helpers):
    assert entries([[seen(containers=[name])]], [], text, helpers) == [("app", {"container": name})]


ATTACHED = Config(templates=(APP,), workloads={"app": {**IN_APP, "name": "a"}})


def test_all_off_turns_off_each_workloads_own_switch_too():
    off = {"enabled": False}
    assert all_off(ATTACHED) == {"gpu": off}
    two = Config(workloads={"a": {}, "b": {}}, aliases={"useGpu": "enabled"})
    assert all_off(two) == {"useGpu": False, "gpu": {"perWorkload": {"a": off, "b": off}}}


def test_only_new_choices_are_added_and_get_unused_keys():
    old = [Choice("one", IN_APP, [seen()]), Choice("two", IN_APP, [])]
    wider = Choice("app", IN_APP, [seen(), seen("b")])
    unreached = Choice("job", {"templates": ["templates/job.yaml"]}, [])
    config = Config(
        templates=(APP,), workloads={"b": {**IN_APP, "name": "z"}, **ATTACHED.workloads}
    )
    got = new_choices(config, [*old, wider, unreached], NOWHERE)
    assert got == [wider._replace(key="app2"), unreached]
    assert refusal(new_choices, ATTACHED, old, NOWHERE).code == "already-attached"


@pytest.mark.parametrize(("member", "kinds"), [(seen(), ()), (ray()[0], ("RayCluster",))])
def test_new_choices_are_stored_with_the_kinds_that_no_template_names(tmp_path, member, kinds):
    files = {"chartgen.yaml": "apiVersion: chartgen/v3  # Mine.\n", "templates/b.yaml": ""}
    draft = Draft(write_chart(tmp_path, files))
    entry = {"templates": ["templates/b.yaml", APP]}
    config = with_choices(draft, ATTACHED, [Choice("b", entry, [member])])
    text = draft.read("chartgen.yaml")
    assert "# Mine." in text and ("kinds" in text) == bool(kinds)
    for each in (config, parse_config(text, "chartgen.yaml")):
        assert (each.templates, each.kinds) == ((APP, "templates/b.yaml"), kinds)
        assert list(each.workloads.items()) == [*ATTACHED.workloads.items(), ("b", entry)]
