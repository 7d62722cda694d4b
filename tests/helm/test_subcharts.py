"""Subcharts are added to a chart's copy, and taken out of it."""

from chartgen.files.yaml import dump
from chartgen.helm.subcharts import (
    add_local_dependencies,
    copy_missing_dependencies,
    missing_dependencies,
    put_subchart,
)
from tests.helm.support import chart_yaml, files_in, needs
from tests.support.builders import write_files

BUILT = {
    "charts/folder/Chart.yaml": chart_yaml("a"),
    "charts/b-1.0.0.tgz": "",
    "charts/c-v1.0.0.tgz": "",
    "charts/d-extra-1.0.0.tgz": "",
}
WANTED = chart_yaml("app", *map(needs, "abcd"), "no map")


def test_a_subchart_is_known_by_its_name_or_by_its_archive(tmp_path):
    assert missing_dependencies(write_files(tmp_path, {"Chart.yaml": WANTED, **BUILT})) == [
        needs("d")
    ]


def test_requirements_replace_the_dependencies_and_may_repeat_a_key(tmp_path):
    requirements = "a: 1\na: 2\n" + dump({"dependencies": [needs("e")]})
    write_files(tmp_path, {"Chart.yaml": WANTED, "requirements.yaml": requirements})
    assert missing_dependencies(tmp_path) == [needs("e")]


def test_built_dependencies_are_copied(tmp_path):
    copy = write_files(tmp_path / "copy", {"Chart.yaml": chart_yaml("app", *map(needs, "bacd"))})
    copy_missing_dependencies(write_files(tmp_path / "original", BUILT), copy)
    assert files_in(copy / "charts") == ["b-1.0.0.tgz", "c-v1.0.0.tgz", "folder/Chart.yaml"]


def test_each_local_chart_is_copied_once_with_its_own_dependencies(tmp_path):
    local = needs("a", "file://../libs/a")
    unusable = [needs("b", "file://../none"), needs("c", "../libs/a"), {**local, "name": "d/e"}]
    files = {"libs/a/Chart.yaml": chart_yaml("a", needs("f", "file://../f"))}
    files |= {"libs/f/Chart.yaml": chart_yaml("f"), "app/Chart.yaml": ""}
    write_files(
        tmp_path, {**files, "x/copy/Chart.yaml": chart_yaml("app", local, local, *unusable)}
    )
    add_local_dependencies(tmp_path / "app", tmp_path / "x/copy")
    assert files_in(tmp_path / "x/copy/charts") == ["a/Chart.yaml", "a/charts/f/Chart.yaml"]


def test_a_cycle_ends_after_eight_levels(tmp_path):
    looping = chart_yaml("a", needs("a", "file://."))
    write_files(tmp_path, {"a/Chart.yaml": looping, "copy/Chart.yaml": looping})
    add_local_dependencies(tmp_path / "a", tmp_path / "copy")
    assert len(files_in(tmp_path / "copy/charts")) == 8


def test_a_subchart_replaces_every_form_of_its_name(tmp_path):
    copy = write_files(tmp_path / "copy", {**BUILT, "charts/a-2.0.0.tgz": ""})
    put_subchart(copy, "a", write_files(tmp_path / "new", {"new": ""}))
    assert files_in(copy / "charts") == [
        "a/new",
        "b-1.0.0.tgz",
        "c-v1.0.0.tgz",
        "d-extra-1.0.0.tgz",
    ]
