"""Files are sorted into manifests, overlays, charts and the rest."""

from pathlib import Path

import pytest

from chartgen.gitops.survey import survey
from tests.gitops.builders import LOCAL_CHART, flux_kustomization, relative, resource, write

pytestmark = pytest.mark.usefixtures("repo")

SECRET = resource("Secret")


def surveyed(*paths, **options):
    return survey([*map(Path, paths)], lambda _: False, may_pull=False, **options)


def test_each_file_is_sorted_once():
    write(
        {
            "base/kustomization.yaml": {"resources": ["a.yaml"]},
            "base/a.yaml": [{"a": "b"}, SECRET],
            "broken/kustomization.yaml": "a: [",
            "part/kustomization.yaml": {"kind": "Component"},
            "prod/kustomization.yaml": {"resources": ["../base"], "patches": [{"path": "p.yaml"}]},
            "prod/p.yaml": SECRET,
            "other.yaml": "a: b",
        }
    )
    found = surveyed(".", "prod")
    ((file, (_, documents)),) = found.manifests.items()
    assert (relative(file), [each.data for each in documents]) == ("base/a.yaml", [SECRET])
    assert [relative(each.folder) for each in found.overlays] == ["prod"]
    assert [relative(each.folder) for each in found.components] == ["part"]
    assert [*map(relative, found.unreadable)] == ["broken/kustomization.yaml"]
    assert (found.kustomizations, found.others) == (4, 1)


@pytest.mark.parametrize("order", [1, -1])
def test_what_is_named_counts_as_named_beside_its_folder_too(repo, order):
    write({**LOCAL_CHART, "found/Chart.yaml": "", "other.yaml": "a: b"})
    found = surveyed(*["chart", "other.yaml", "."][::order])
    assert found.charts == {Path("chart"): True, Path("found"): False}
    assert [*found.unreadable] == [repo / "other.yaml"]


def test_a_kustomization_stands_for_its_folder_and_reaches_its_base_outside_git(repo):
    write({"../a/kustomization.yaml": {"resources": ["../b"]}, "../b/kustomization.yaml": ""})
    found = surveyed("../a/kustomization.yaml")
    assert found.named == {repo.parent / "a"}
    assert [overlay.closure.problems for overlay in found.overlays] == [[]]
    write({"../a/kustomization.yaml": "a: ["})
    assert [error.code for error in surveyed("../a").unreadable.values()] == ["invalid-yaml"]


def test_a_charts_own_files_are_no_manifests():
    own = [f"{name}/a" for name in ("crds", "ci", "files", "snapshots", "tests", "unittests")]
    own += ["Chart", "values-prod", "chartgen-a"]
    others = ["chart/a/ci/a", "chart/values/a", "values"]
    write({f"{name}.yaml": SECRET for name in (*others, *(f"chart/{name}" for name in own))})
    assert [*map(relative, surveyed(".").manifests)] == [f"{name}.yaml" for name in others]


BROKEN = "apiVersion: v1\nkind: A\na: b: c\n"


@pytest.mark.parametrize(
    ("name", "text", "is_unreadable"),
    [
        ("a.yaml", "{ \"APIVERSION\" : 1,\n 'kind': [", True),
        ("a.yaml", "kind: a: b", False),
        ("a.yaml", "apiVersion: a: b\n# kind: a", False),
        ("templates/a.yaml", BROKEN, True),
        ("templates/b/a.yaml", BROKEN + "{{ a }}", False),
        ("templates/b/c/a.yaml", BROKEN + "{{ a }}", True),
    ],
)
def test_broken_yaml_matters_if_it_is_named_or_looks_like_a_manifest(name, text, is_unreadable):
    write({name: text})
    assert bool(surveyed(".").unreadable) == is_unreadable
    assert [*map(relative, surveyed(name).unreadable)] == [name]


@pytest.mark.parametrize(
    ("settings", "files", "resources"),
    [
        ({"patches": [{"patch": "a: b\n"}]}, {}, ["a.yaml"]),
        ({"components": ["../part"]}, {}, ["a.yaml"]),
        ({"images": [{"name": "a"}]}, {"apps/kustomization.yaml": ""}, ["."]),
    ],
)
def test_a_flux_kustomization_that_changes_objects_is_an_overlay(settings, files, resources):
    objects = [
        resource("Component"),
        flux_kustomization(path="apps", prune=True, **settings),
        flux_kustomization("plain", path="apps", patches=[]),
        resource("Kustomization", "blank"),
    ]
    write({"flux.yaml": objects, "apps/a.yaml": SECRET, "apps/b.json": "{}", **files})
    (overlay,) = surveyed(".").overlays
    assert (relative(overlay.file), relative(overlay.folder)) == ("flux.yaml", "apps")
    assert overlay.settings == settings | {"resources": resources}
    for found in (surveyed("apps"), surveyed("flux.yaml"), surveyed(".", with_flux=False)):
        assert [each for each in found.overlays if each.settings] == []
