"""Which files and objects a repository has."""

from pathlib import Path

import pytest

from chartgen import ChartgenError
from chartgen.gitops.repository import Repository
from tests.gitops.builders import relative, resource, write


def test_the_root_is_the_nearest_folder_with_git_or_else_the_folder_itself(repo):
    write({"a/b/c.yaml": "", "inner/.git": "", "inner/a/b.yaml": "", "../loose/a.yaml": ""})
    paths = ("a/b/c.yaml", "inner/a", "inner", "../loose/a.yaml", "../loose")
    roots = [repo, repo / "inner", repo / "inner", repo.parent / "loose", repo.parent / "loose"]
    assert [Repository(Path(path)).root for path in paths] == roots
    assert Repository(Path("../loose")).remotes == []


def test_a_file_is_named_as_the_user_named_the_repository(repo):
    assert Repository(Path()).name_of(repo / "a.yaml") == "a.yaml"
    assert Repository(repo).name_of(repo / "a.yaml") == f"{repo}/a.yaml"


def test_a_path_must_exist_and_stay_inside(repo):
    write({"a/1": "", "../outside": ""})
    (repo / "a/link").symlink_to(repo.parent / "outside")
    paths = (1, "../a/./1", "gone", "link", "../../outside", "1\0")
    found = [Repository(repo).within(repo / "a", path) for path in paths]
    assert found == [repo / "a/1", repo / "a/1", None, None, None, None]


def test_hidden_ignored_and_excluded_files_and_a_charts_templates_are_not_listed(repo):
    listed = ["Kustomization", "a/kept.old.yaml", "c/Chart.yaml", "charts/a.yaml", "is.json"]
    listed += ["outer.yaml", "templates/a.yaml"]
    others = [".a.yaml", "a.txt", "a/b.old.yaml", "c/charts/a.yaml", "c/templates/a.yaml"]
    others += ["dir.json/a.yaml", "excluded.yaml", "a/here.yaml"]
    write(dict.fromkeys([*listed, *others], ""))
    write(
        {
            "../.gitignore": "outer.yaml",
            ".gitignore": "!\n! \nbad\\\n*.old.yaml\n*.json/\n",
            "a/.gitignore": "!kept.old.yaml\n/here.yaml\n",
        }
    )
    found = Repository(repo).files_in(repo, lambda path: path == repo / "excluded.yaml")
    assert sorted(map(relative, found)) == listed


def test_the_number_of_files_is_limited(repo, monkeypatch):
    monkeypatch.setattr("chartgen.gitops.repository.MAX_FILES", 1)
    write({"a/a.yaml": "", "b.yaml": ""})
    assert Repository(repo).files_in(repo / "a") == [repo / "a/a.yaml"]
    with pytest.raises(ChartgenError, match=r"limit-exceeded\]: \.: .* 1 files"):
        Repository(Path()).files_in(repo)


@pytest.mark.parametrize(
    ("namespace", "beside", "found"),
    [
        ("", "b/c/x", "b/c/ml.yaml"),
        ("ml", "b/c/x", "b/c/ml.yaml"),
        ("web", "b/c/x", "b/any.yaml"),
        ("ml", "x", "a/list.yaml"),
    ],
)
def test_the_nearest_object_that_may_be_in_the_namespace_is_meant(repo, namespace, beside, found):
    write(
        {
            "a/broken.yaml": "a: [",
            "a/list.yaml": {"kind": "List", "items": [resource("Secret")]},
            "b/any.yaml": resource("Secret"),
            "b/c/ml.yaml": resource("Secret", namespace="ml"),
            "b/c/a.yaml": [
                resource("Secret", "a"),
                resource("Pod"),
                resource("Secret", metadata=1),
            ],
        }
    )
    nearest = Repository(repo).nearest("Secret", "app", namespace, repo / beside)
    assert relative(nearest.file) == found
