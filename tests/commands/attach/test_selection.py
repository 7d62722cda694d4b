"""Selecting workloads by --template, --target and --all."""

import pytest

from chartgen.commands.attach.discovery import Survey
from chartgen.commands.attach.name_patterns import name_patterns
from chartgen.commands.attach.selection import ChoiceFlags, listing, select
from chartgen.diagnostics import Place, diagnostic
from tests.commands.attach.support import ids, named, ray, refusal, seen
from tests.support.builders import write_files

WEB = named("r-web", "z0-web")
JOB = seen("job", "Job", "templates/job.yaml")
DB = seen("db", template="charts/db/templates/db.yaml")
NODES = seen("r-web", "DaemonSet", "templates/nodes.yaml")
NODES.replaces = [WEB]
OWN_DB = seen("own-db", "StatefulSet", "templates/db.yaml")
OWN_DB.replaces = [DB]
CACHE = seen("cache", template="charts/cache/templates/a.yaml")
SURVEY = Survey([WEB, JOB, DB], [NODES, OWN_DB, CACHE], {"templates/never.yaml": "Job"})


@pytest.mark.parametrize(
    ("flags", "groups"),
    [
        ({"templates": ["templates/job.yaml"]}, [[JOB]]),
        ({"templates": ["templates/nodes.yaml"]}, [[WEB, NODES]]),
        ({"templates": ["templates/db.yaml", "templates/job.yaml"]}, [[OWN_DB], [JOB]]),
        ({"targets": ["Job/*", "*/r-web"]}, [[JOB], [WEB, NODES]]),
        ({"targets": ["*/own-db"], "templates": ["templates/job.yaml"]}, [[JOB], [OWN_DB]]),
        ({"targets": ["*"]}, [[WEB, NODES], [JOB]]),
        ({}, [[OWN_DB]]),
    ],
)
def test_the_flags_or_the_default_select_workloads_with_their_alternatives(tmp_path, flags, groups):
    assert select(tmp_path, SURVEY, ChoiceFlags(**flags), [OWN_DB]) == (groups, [])


def test_all_takes_what_is_off_and_what_never_rendered(tmp_path):
    selection = select(tmp_path, SURVEY, ChoiceFlags(everything=True), [JOB])
    assert selection == ([[WEB, NODES], [JOB], [OWN_DB]], ["templates/never.yaml"])
    assert selection.chosen == [WEB, NODES, JOB, OWN_DB]


def test_without_flags_only_one_workload_may_be_on(tmp_path):
    assert select(tmp_path, Survey([DB, JOB], [OWN_DB]), ChoiceFlags()).chosen == [JOB]
    error = refusal(select, tmp_path, SURVEY, ChoiceFlags())
    assert (error.code, error.place) == ("ambiguous-target", Place(str(tmp_path)))
    assert listing([WEB, JOB]) + "." in error.message
    assert error.remedy == "Choose with --target 'Job/job', --template templates/job.yaml or --all."


def test_a_listing_is_aligned():
    assert listing([JOB, WEB]).split("\n") == [
        "",
        "    Job/job           in templates/job.yaml",
        "    Deployment/r-web  in templates/app.yaml",
    ]


@pytest.mark.parametrize("path", ["job.yaml", "./templates/job.yaml", "app/templates/job.yaml"])
def test_a_template_is_found_from_the_chart_its_templates_or_here(tmp_path, monkeypatch, path):
    write_files(tmp_path, {"app/templates/job.yaml": "", "job.yaml": ""})
    monkeypatch.chdir(tmp_path)
    assert select(tmp_path / "app", SURVEY, ChoiceFlags([path])).chosen == [JOB]


def test_a_template_outside_the_chart_has_no_workload(tmp_path):
    write_files(tmp_path, {"app/templates/job.yaml": "", "job.yaml": ""})
    error = refusal(select, tmp_path / "app", SURVEY, ChoiceFlags(["../job.yaml"]))
    assert (error.code, error.place.key) == ("no-workload", "../job.yaml")


def test_a_target_for_several_pools_must_name_them_or_everything(tmp_path):
    survey = Survey(ray("gpu"))
    for target, count in [("*/x/gpu", 1), ("*/x/*", 2), ("*", 2)]:
        assert select(tmp_path, survey, ChoiceFlags(targets=[target])).chosen == survey.on[-count:]
    assert refusal(select, tmp_path, survey, ChoiceFlags(targets=["*/x"])).code == (
        "ambiguous-target"
    )
    heads = Survey([*ray(), *ray(name="y")])
    chosen = select(tmp_path, heads, ChoiceFlags(targets=["RayCluster/*"])).chosen
    assert ids(chosen) == ["RayCluster/x/head", "RayCluster/y/head"]


def test_a_subcharts_workload_is_refused_by_name(tmp_path):
    error = refusal(select, tmp_path, SURVEY, ChoiceFlags(targets=["*/db"]))
    assert error.message.startswith("Deployment/db belongs to the subchart db,")
    assert refusal(select, tmp_path, SURVEY, ChoiceFlags(targets=["*/cache"])).code == "no-workload"


def test_no_workload_lists_what_the_chart_has(tmp_path):
    def error_for(survey):
        return refusal(select, tmp_path, survey, ChoiceFlags(targets=["Pod/*"]))

    assert "input: none)" in error_for(Survey([DB])).message
    assert "give them with -f" in error_for(Survey([])).remedy
    details = dict.fromkeys(("object", "api", "resource", "path", "key"), "x")
    warning = diagnostic("unknown-kind-has-device", **details)
    error = error_for(Survey([JOB], [OWN_DB], {}, [("templates/t.yaml", "Toy/t")], [warning]))
    unknown = "\n    Toy/t  in templates/t.yaml, of an unknown kind"
    assert f"input: {listing([JOB, OWN_DB])}{unknown})" in error.message
    assert error.remedy == f"{warning.message}\n  {warning.remedy}"


@pytest.mark.parametrize(
    ("names", "patterns"),
    [
        (["r-web"], ["r-web"]),
        (["r-web", "z-web", "y-web"], ["*-web"]),
        (["r-app-web", "z-app-web", "x-web", "y"], ["*", "*-web", "*-app-web"]),
    ],
)
def test_the_widest_pattern_for_a_name_comes_first(names, patterns):
    assert name_patterns(named(*names)) == patterns
