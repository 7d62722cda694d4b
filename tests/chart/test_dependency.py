"""A chart finds its library, and lists it among its dependencies."""

from dataclasses import replace

import pytest

from chartgen.chart.generated.first_time import on_library
from chartgen.chart.generated.library_use import check_same_profiles, with_library_profiles
from chartgen.chart.library import (
    add_dependency,
    check_name,
    library_of,
    open_library,
    remove_dependency,
)
from chartgen.chart.lock import Lock
from chartgen.diagnostics import NOWHERE
from chartgen.files.yaml import dump
from chartgen.settings.config import Config
from chartgen.settings.profiles import load_profiles
from tests.chart.generating import draft_of, error_of, generated_chart, planned
from tests.support.builders import write_files
from tests.support.tools import read_yaml

LOCAL = Config(library="../lib")
REMOTE = replace(LOCAL, library_repository="oci://example.com")
OURS = {"name": "lib", "version": "2.0.0", "repository": "file://../lib"}
OTHER = {"name": "other"}
V1, V2 = {"apiVersion": "v1"}, {"apiVersion": "v2"}


@pytest.fixture
def library(repo):
    config = (
        "apiVersion: chartgen/v3\nisLibrary: true\nprofiles: [amd, intel]\n"
        "project: {platforms: {ours: {}}}\n"
    )
    files = {"Chart.yaml": "name: lib\nversion: 2.0.0\n", "chartgen.yaml": config}
    return open_library(write_files(repo / "lib", files), LOCAL)


def needs(*entries):
    return {"dependencies": list(entries)}


def changed_data(draft):
    return {name: text and read_yaml(text)[0] for name, text in planned(draft).items()}


@pytest.mark.parametrize(
    ("files", "changed"),
    [
        ({"Chart.yaml": V2}, {"Chart.yaml": V2 | needs(OURS)}),
        ({"Chart.yaml": V1 | needs(OTHER)}, {"Chart.yaml": V1 | needs(OTHER, OURS)}),
        ({"Chart.yaml": V1}, {"requirements.yaml": needs(OURS)}),
        ({"Chart.yaml": {"name": "a"}}, {"requirements.yaml": needs(OURS)}),
        (
            {"Chart.yaml": V2, "requirements.yaml": needs(OTHER)},
            {"requirements.yaml": needs(OTHER, OURS)},
        ),
    ],
)
def test_the_dependency_comes_and_goes_where_helm_reads_it(tmp_path, library, files, changed):
    draft = draft_of(
        tmp_path / "app", {name: "# Ours.\n" + dump(data) for name, data in files.items()}
    )
    remove_dependency(draft, "lib")
    assert (planned(draft), draft.diagnostics) == ({}, [])
    add_dependency(draft, LOCAL, library)
    assert changed_data(draft) == changed
    remove_dependency(draft, "lib")
    assert (planned(draft), [each.code for each in draft.diagnostics]) == (
        {},
        ["dependencies-changed"],
    )


@pytest.mark.parametrize(
    ("config", "old", "new"),
    [
        (LOCAL, "1.10.0-rc1", "2.0.0"),
        (LOCAL, "^1.0.0", "^1.0.0"),
        (LOCAL, "1.0.0 - 3.0.0", "1.0.0 - 3.0.0"),
        (REMOTE, "1.0.0", "1.0.0"),
    ],
)
def test_only_a_pinned_version_of_a_local_library_follows_it(tmp_path, library, config, old, new):
    draft = draft_of(
        tmp_path / "app", {"Chart.yaml": dump(V2 | needs({"name": "lib", "version": old}))}
    )
    add_dependency(draft, config, library)
    entry = {
        "name": "lib",
        "version": new,
        "repository": config.library_repository or "file://../lib",
    }
    assert changed_data(draft) == {"Chart.yaml": V2 | needs(entry)}


def test_only_a_known_library_from_a_repository_may_be_missing(tmp_path, library):
    lock = Lock(library={"name": "lib", "path": "../lib"})
    assert library_of(library.root.parent / "app", REMOTE, lock).name == "lib"
    assert library_of(tmp_path / "app", REMOTE, lock) is None
    for config, known in ((LOCAL, lock), (REMOTE, Lock())):
        assert error_of(library_of, tmp_path / "app", config, known).code == "not-a-library"


def test_a_library_must_be_one_with_a_free_name(library):
    assert error_of(check_name, "global", ("gpu",), NOWHERE).code == "not-a-library"
    assert "named lib" in error_of(open_library, library.root, Config("lib.gpu")).message
    write_files(library.root, {"chartgen.yaml": "apiVersion: chartgen/v3\n"})
    assert error_of(open_library, library.root, LOCAL).code == "not-a-library"


@pytest.mark.parametrize(
    ("own", "profiles"), [(("intel",), ("intel", "amd")), (("nvidia", "intel"), ("amd", "intel"))]
)
def test_a_chart_takes_the_librarys_profiles_and_platforms(library, own, profiles):
    config = with_library_profiles(Config(profiles=own, is_minimal=True), library)
    assert (config.profiles, config.is_minimal, list(config.project.platforms)) == (
        profiles,
        False,
        ["ours"],
    )


@pytest.mark.parametrize(("asked", "profiles"), [([], ("amd", "intel")), (["intel"], ("intel",))])
def test_a_new_chart_on_a_library(library, asked, profiles):
    config = on_library(Config(), library.root.parent / "app", "lib", "oci://example.com", asked)
    assert config == replace(REMOTE, profiles=profiles)


@pytest.mark.parametrize("config", [LOCAL, Config()], ids=["joins", "leaves"])
def test_a_chart_keeps_its_profiles_as_it_moves(library, config):
    draft, lock = draft_of(library.root.parent / "app", {"a": ""}), Lock(library={"path": "../lib"})
    profiles = {
        **library.profiles(),
        "intel": load_profiles()["amd"],
        "tpu": load_profiles()["tpu"],
    }
    assert (
        "profiles for intel, tpu."
        in error_of(check_same_profiles, draft, config, lock, profiles).message
    )
    check_same_profiles(draft, Config(), Lock(library={"path": "../gone"}), profiles)


def test_a_chart_on_a_library_leaves_its_schema_alone_if_told_to(library):
    files = {"values.schema.json": '{"additionalProperties": false}'}
    chart = generated_chart(library.root.parent / "app", files, library="../lib", schema=False)
    assert (chart / "values.schema.json").read_text() == files["values.schema.json"]
