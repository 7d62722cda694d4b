"""The GPU values for a chart that has chartgen's templates."""

import pytest

from chartgen.commands.values.attached import (
    AttachedChart,
    attached_charts,
    gpu_values,
    gpu_values_text,
)
from chartgen.files.programs import ProgramError
from chartgen.files.yaml import dump
from chartgen.helm.program import GENERATED_FOLDER, Sourced
from tests.commands.values.builders import package, request

ALIASES = [
    {"from": "own.number", "setting": "count"},
    {"from": "useGpu", "setting": "enabled"},
    {"from": "class", "setting": "nvidia.runtimeClassName"},
    {"from": "device", "is": "rocm", "setting": "vendor", "to": "amd"},
    {"from": "icd", "is": 0, "setting": "projectOpenclIcd", "to": False},
]
ALIASED = AttachedChart(
    package({"values.yaml": {"a": {"gpu": {"count": 1}}}}),
    ("sub",),
    {"valuesKey": "a.gpu", "aliases": ALIASES},
)
PLAIN = AttachedChart(package({}), (), {"valuesKey": "gpu"})


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"a": None}, {}),
        ({"a": {"gpu": {"count": 3}}}, {"count": 3}),
        ({"own": {"number": "2"}, "class": "7"}, {"count": 2, "nvidia": {"runtimeClassName": "7"}}),
        *(({"own": {"number": unset}}, {"count": 1}) for unset in (None, "", 0, "0")),
        *(({"own": {"number": wrong}}, {"count": wrong}) for wrong in ("two", 1.5)),
        ({"useGpu": False}, {"count": 1, "enabled": False}),
        ({"device": "rocm", "icd": 0}, {"count": 1, "vendor": "amd", "projectOpenclIcd": False}),
        ({"device": "cuda", "icd": False}, {"count": 1}),
    ],
)
def test_an_alias_is_read_as_the_charts_templates_read_it(values, expected):
    assert ALIASED.settings_in({"sub": values}) == expected


def test_a_setting_is_written_under_its_alias():
    settings = {"enabled": False, "vendor": "amd", "nvidia": {"runtimeClassName": "a"}}
    expected = {"a": {"gpu": {"vendor": "amd"}}, "useGpu": False, "class": "a"}
    assert ALIASED.as_values(settings) == {"sub": expected}
    assert settings["nvidia"] == {"runtimeClassName": "a"}


def test_each_chart_with_a_whole_table_is_found_under_each_of_its_names():
    def chart(folder, table=None, **metadata):
        files = {f"{folder}Chart.yaml": metadata}
        if table:
            files[f"{folder}{GENERATED_FOLDER}/_table.tpl"] = f"banner\n{dump(table)}"
        return files

    whole = {"anyDevice": 1}
    dependencies = [{"name": "a"}, {"name": "a", "alias": "again"}, {"name": "c", "alias": "d"}]
    files = (
        chart("", {"from": "top"}, dependencies=dependencies)
        | chart("charts/lib/", {**whole, "from": "lib"}, name="lib", type="library")
        | chart("charts/empty/", name="empty", type="library")
        | chart("charts/a/", {"anyDevice": 2}, name="a")
        | chart("charts/old/", {"from": "old"}, name="old")
        | chart("charts/old/charts/b/", whole, name="b")
    )
    assert [(each.prefix, each.table) for each in attached_charts(package(files))] == [
        ((), {"anyDevice": 1, "from": "top"}),
        (("a",), {"anyDevice": 2}),
        (("again",), {"anyDevice": 2}),
        (("old", "b"), whole),
    ]


ONE_WORKLOAD = {"perWorkload": {"a": {"enabled": True}, "b": {"count": 1}, "c": None}}


@pytest.mark.parametrize(
    ("mode", "present", "expected"),
    [
        ("add", {}, {"enabled": True, "count": 2}),
        ("add", ONE_WORKLOAD, {"enabled": False, "count": 2}),
        (
            "replace",
            {"enabled": True, "compiledRow": [1]},
            {"enabled": True, "count": 2, "compiledRow": []},
        ),
        ("replace", {}, None),
        ("remove", {"perWorkload": None}, None),
        ("remove", {"enabled": True}, {"enabled": False}),
        ("remove", ONE_WORKLOAD, {"enabled": False, "perWorkload": {"a": {"enabled": False}}}),
    ],
)
def test_only_the_workloads_that_are_on_change_and_the_result_is_rendered(mode, present, expected):
    rendered, flags = [], {"enabled": True, "count": 2} if present else {"count": 2}
    values = gpu_values([PLAIN], {"gpu": present}, flags, request(mode), rendered.append)
    assert (values, rendered) == (
        ({"gpu": expected}, [{"gpu": expected}]) if expected else ({}, [])
    )


@pytest.mark.parametrize("code", ["aliased-setting", "not-offered"])
def test_a_failure_that_no_row_mends_is_passed_on(code):
    def render(_):
        raise ProgramError([], f"chartgen error[{code}]")

    table = {"valuesKey": "gpu", "choices": {"vendor": ["nvidia"], "access": ["devicePlugin"]}}
    with pytest.raises(ProgramError, match=code):
        gpu_values([AttachedChart(package({}), (), table)], {}, {}, request(), render)


@pytest.mark.parametrize(("mode", "keys"), [("add", "abc"), ("replace", "ac")])
def test_each_subchart_that_takes_part_gets_its_values(mode, keys):
    charts = [PLAIN._replace(prefix=(key,)) for key in "abc"]
    present = {key: {"gpu": {"enabled": True}} for key in "ac"}
    values = gpu_values(charts, present, {"count": 2}, request(mode), lambda _: [])
    assert values == {key: {"gpu": {"enabled": True, "count": 2}} for key in keys}


@pytest.mark.parametrize("code", ["not-offered", "cannot-move"])
def test_each_subchart_gets_a_row_for_its_own_settings_and_templates(monkeypatch, code):
    def compiled_row(settings, table, block, profiles, project, as_written):
        return [{"count": settings["count"], "queue": settings["queueName"], **as_written}]

    def render(values):
        if "compiledRow" not in str(values):
            raise ProgramError([], f"chartgen error[{code}]")
        return [Sourced(f"charts/{k}/templates/{name}", {"of": k}) for k in "ab" for name in "xy"]

    monkeypatch.setattr("chartgen.commands.values.attached.compiled_row", compiled_row)
    table = {"valuesKey": "gpu", "hasLifts": True}
    charts = [AttachedChart(package({}), (key,), table) for key in "ab"]
    present = {key: {"gpu": {"count": 1, "queueName": key}} for key in "ab"}
    values = gpu_values(charts, present, {"count": 2}, request(), render)
    for key in "ab":
        row = {"count": 2, "queue": key, "x": {"of": key}, "y": {"of": key}}
        assert values[key] == {"gpu": {"enabled": True, "count": 2, "compiledRow": [row]}}


def test_only_compiled_rows_get_a_caution():
    assert gpu_values_text({"gpu": {"count": 1}}) == "gpu:\n  count: 1\n"
    caution, *lines = gpu_values_text({"gpu": {"compiledRow": [{"a": 1}]}}).splitlines()
    assert caution.startswith("# compiledRow is for these")
    assert lines == ["gpu:", "  compiledRow: [{a: 1}]"]
