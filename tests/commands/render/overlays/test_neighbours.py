"""What the other kustomizations of a repository mean for the edit of one."""

from pathlib import Path

import pytest

from chartgen.commands.render.overlays.neighbours import (
    dependent_overlays,
    editable_files,
    left_behind,
    parts_among,
)
from chartgen.diagnostics import ChartgenError
from chartgen.gpu.results import Moved
from tests.commands.render.overlays.builders import (
    inputs_of,
    is_skipped,
    overlay_in,
    relative,
    thing,
    write,
)

pytestmark = pytest.mark.usefixtures("repo")
CHANGES = {"images": [{"name": "a"}]}
FILES = {
    "base/": {"resources": ["a.yaml"]},
    "base/a.yaml": thing("a"),
    "o/": {"resources": ["../base", "b.yaml"], **CHANGES},
    "o/b.yaml": thing("b"),
}
OWN = ["o/b.yaml", "o/kustomization.yaml"]
ALL = ["base/a.yaml", "base/kustomization.yaml", *OWN]
FLUX = thing("a", "Kustomization", spec={"path": "./base"})
FLUX["apiVersion"] = "kustomize.toolkit.fluxcd.io/v1"


@pytest.mark.parametrize(
    ("others", "folders", "expected"),
    [
        ({}, ["."], ALL),
        ({}, ["o"], OWN),
        ({}, ["o", "base"], ALL),
        ({}, [], OWN[1:]),
        ({"broken/": "[", "top/": {"resources": ["../o"]}}, ["."], ALL),
        ({"broken/": "[", "cpu/": {"resources": ["../base"]}}, ["."], OWN),
        ({"cpu/": {"resources": ["../o/b.yaml"]}, "sync.yaml": FLUX}, ["."], OWN[1:]),
    ],
)
def test_a_file_is_editable_if_it_was_given_and_is_not_shared(others, folders, expected):
    write(FILES | others)
    files = editable_files(overlay_in("o"), [Path(folder) for folder in folders])
    assert sorted(relative(files)) == expected


def test_a_dependent_includes_the_overlay_and_changes_pods():
    write(FILES | {"same/": {"resources": ["../o"]}, "cpu/": {"resources": ["../base"], **CHANGES}})
    write({"top/": {"resources": ["../same"], **CHANGES}})
    assert relative(other.folder for other in dependent_overlays(overlay_in("o"))) == ["top"]


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (["o"], ["top/kustomization.yaml:1", "top/p.yaml:2", "o/unused.yaml:3"]),
        (["o", "o/unused.yaml"], ["top/kustomization.yaml:1", "top/p.yaml:2"]),
        (["parts"], ["parts/p.yaml:1"]),
    ],
)
def test_outdated_lines_are_reported_once_in_files_that_no_build_read(sources, expected):
    component = {"kind": "Component", "patches": [{"path": "../p.yaml"}]}
    write(
        {
            **FILES,
            "o/b.yaml": thing("b", a="old/gpu"),
            "o/unused.yaml": "apiVersion: v1\nkind: A\na: old/gpu\n",
            "o/skipped.yaml": "a: old/gpu",
            "top/": "{resources: [../o], patches: [{path: p.yaml}], namePrefix: old/gpu}",
            "top/p.yaml": "- op: remove  # old/gpu\n  path: /old~1gpu\n",
            "twin/": {"resources": ["../o"], "patches": [{"path": "../top/p.yaml"}]},
            "parts/one/": component,
            "parts/two/": component,
            "parts/p.yaml": "a: old/gpu",
            "parts/built/": {"resources": ["../../base"]},
        }
    )
    moved = Moved(1, 0, lambda text: "old/gpu" if "old/gpu" in text else "")
    found = left_behind(inputs_of(*sources), moved, is_skipped)
    assert [str(each.place) for each in found] == expected


@pytest.mark.parametrize(
    ("file", "settings", "expected"),
    [
        ("a.yaml", {"resources": ["a.yaml"], **CHANGES}, ["kustomization.yaml"]),
        ("x/a.yaml", {"resources": ["x/a.yaml"], **CHANGES}, ["../kustomization.yaml"]),
        ("x/y/a.yaml", {"resources": ["x/y/a.yaml"], **CHANGES}, []),
        ("a.yaml", {"resources": ["a.yaml"]}, []),
        ("a.yaml", CHANGES, []),
        ("a.yaml", "[", []),
    ],
)
def test_a_file_that_a_kustomization_nearby_changes_earns_a_warning(file, settings, expected):
    write({"./": settings, file: thing("a")})
    assert [each.message.partition(", so")[0] for each in parts_among([Path(file)])] == [
        f"this file is only the base of {name}" for name in expected
    ]


def test_a_patch_is_refused_even_beside_a_broken_kustomization():
    write({"./": {"patches": [{"path": "x/p.yaml"}]}, "x/": "[", "x/p.yaml": ""})
    with pytest.raises(ChartgenError, match=r"x/p.yaml: this file is a patch of \.\./kustom"):
        list(parts_among([Path("x/p.yaml")]))
