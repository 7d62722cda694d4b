"""A project's file is found and read, with the team's platforms and the paths to pass over."""

from pathlib import Path

import pytest

from chartgen.settings.project import NO_PROJECT, matches_any_glob
from chartgen.settings.project_file import find_project, load_project
from tests.files.errors import code_and_place, error_of
from tests.support.builders import write_files

HEAD = "apiVersion: chartgen/v3\n"


def project_with(folder, text):
    return load_project(write_files(folder, {"f": f"{HEAD}project: {text}"}) / "f")


def test_the_nearest_file_with_the_key_counts(repo):
    files = {"chartgen.yaml": HEAD + "project:", "a/chartgen.yaml": HEAD + "# No project."}
    write_files(repo, {**files, "a/b/chartgen.yaml": "[", "own/.git": ""})
    assert find_project(Path("a/b")).name == "chartgen.yaml"
    assert find_project(repo / "own/../a").name == f"{repo}/chartgen.yaml"
    assert find_project(Path("own")) == NO_PROJECT
    without_key = Path("a/chartgen.yaml")
    assert code_and_place(load_project, without_key) == ("invalid-config", "a/chartgen.yaml:1")


def test_paths_are_relative_to_the_file(tmp_path):
    text = "{requiredVersion: '>=0', vendorsDirs: [v], starter: s, templatesDir: t, exclude: [x]}"
    project = project_with(tmp_path, text)
    folders = [*project.vendors_dirs, project.starter, project.templates_dir]
    assert folders == [tmp_path / name for name in "vst"]
    assert project.excludes(tmp_path / "x") and not project.excludes(Path("x"))
    empty = project_with(tmp_path, "{starter: '', templatesDir: '', exclude: ~}")
    assert empty._replace(file=None) == NO_PROJECT


def test_a_platform_has_the_layers_and_parts_of_all_that_it_extends(tmp_path):
    text = """
  platforms:
    top: {extends: low, a: {image: top}, allVendors: ~, ownParts: {labels: {x: top}, zones: ~}}
    low: {allVendors: {image: low}, b: {image: b}, ownParts: {labels: {x: low, z: low}}}
    cloud: {extends: eks}
"""
    platforms = project_with(tmp_path, text).platforms
    assert [each.base for each in platforms.values()] == ["", "", "eks"]
    layers = [layer.data for layer in platforms["top"].layers_for("a")]
    assert layers == [{"image": "low"}, {}, {"image": "top"}]
    assert platforms["top"].parts == {"labels": {"x": "top", "z": "low"}}


@pytest.mark.parametrize("name", ["auto", "eks", "Ours"])
def test_a_platform_needs_a_new_and_valid_name(tmp_path, name):
    error = error_of(project_with, tmp_path, f"{{platforms: {{{name}: {{}}}}}}")
    assert error.place.key == f"project.platforms.{name}" and "reserved or invalid" in error.message


@pytest.mark.parametrize(
    ("pattern", "matching", "others"),
    [
        ("a", "a a/b", "ab b/a"),
        ("./a/", "a", "b"),
        ("/a/**", "a a/b/c", "ab"),
        ("*.x", ".x a.x", "ax a/b.x"),
        ("a?c", "abc", "ac a/c"),
        ("**/c", "c a/b/c", "ac"),
        ("a**c", "ac a/b/c", "a/b"),
    ],
)
def test_a_glob_matches_paths_and_all_below_them(pattern, matching, others):
    names = f"{matching} {others}".split()
    found = [name for name in names if matches_any_glob(["z", pattern], Path("d", name), Path("d"))]
    assert found == matching.split()
