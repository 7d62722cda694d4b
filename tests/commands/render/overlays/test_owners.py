"""Which resource, patches and `images` entry a built object came from."""

import pytest

from chartgen.commands.render.overlays.draft import OverlayDraft
from chartgen.commands.render.overlays.owners import Owners
from chartgen.files.yaml import dump, dump_all
from tests.commands.render.overlays.builders import overlay_in, thing, write

pytestmark = pytest.mark.usefixtures("repo")


def owners_of(files):
    """All the files in the folder `o` are editable."""
    write(files)
    overlay = overlay_in("o")
    editable = [file for file in overlay.closure.files if file.is_relative_to(overlay.folder)]
    return Owners(overlay, OverlayDraft(overlay.repository), editable)


@pytest.mark.parametrize(
    ("built", "number", "name"),
    [
        (thing("x-app"), 1, "app"),
        (thing("x-app", namespace="two"), 2, "app"),
        (thing("x-app-db-y", namespace="two"), 3, "app-db"),
        (thing("app", "Service"), 0, "app"),
        (thing("other"), None, "other"),
    ],
)
def test_the_resource_has_the_kind_the_longest_name_and_then_the_namespace(built, number, name):
    apps = [thing("app", "Service"), thing("app"), thing("app", namespace="two"), thing("app-db")]
    settings = {"resources": ["a.yaml"], "patches": [{"path": "p.yaml"}]}
    owners = owners_of({"o/": settings, "o/a.yaml": dump_all(apps), "o/p.yaml": thing("other")})
    resource = owners.resource_of(built)
    assert (resource and resource.number, owners.original_name(built)) == (number, name)


def test_the_editable_sources_are_listed_in_the_order_of_the_build():
    def patch(step):
        return thing("app", step=step)

    operations = [{"op": "remove", "path": "/a"}]
    settings = {
        "resources": ["../base", "inner"],
        "patchesJson6902": [{"target": {"name": "app"}, "path": "json.yaml"}],
        "patches": [
            {"patch": dump(patch(5))},
            {"path": "6.yaml"},
            {"path": "../base/p.yaml"},
            {"path": "gone.yaml"},
            {"patch": dump(patch(0) | {"$patch": "replace"})},
            {"patch": dump_all([thing("other"), thing("app", "Service")])},
            {"target": {"name": "app"}, "patch": "- {op: test}"},
            {},
        ],
        "patchesStrategicMerge": ["3.yaml", dump(patch(4))],
    }
    owners = owners_of(
        {
            "base/": {"resources": ["b.yaml"], "patches": [{"patch": dump(patch(0))}]},
            "base/b.yaml": thing("shared"),
            "base/p.yaml": patch(0),
            "o/": "# A document of its own.\n---\n---\n" + dump(settings),
            "o/inner/": {"resources": ["1.yaml"], "patches": [{"patch": dump(patch(2))}]},
            "o/inner/1.yaml": patch(1),
            "o/3.yaml": patch(3),
            "o/6.yaml": patch(6),
            "o/json.yaml": operations,
        }
    )
    assert owners.source_maps_of(thing("app")) == [(patch(step), True) for step in range(1, 7)]
    assert owners.operations_of(thing("app")) == [[{"op": "test"}], operations]
    assert owners.source_maps_of(thing("shared")) == owners.source_maps_of(thing("new")) == []


@pytest.mark.parametrize(
    ("target", "may_add_fields"),
    [
        ({"name": "app"}, [True]),
        ({"name": "x-app", "kind": "Pod"}, [True]),
        ({"name": "a.*"}, [False]),
        ({"kind": "Pod"}, [False]),
        ({"labelSelector": "a=1, b = 2", "annotationSelector": "c=3"}, [False]),
        ({"name": "ap"}, []),
        ({"name": r"\pN"}, []),
        ({"name": "app", "kind": "Job"}, []),
        ({"labelSelector": "a=1,b=3"}, []),
        ({"annotationSelector": "a=1"}, []),
    ],
)
def test_a_patch_counts_if_it_surely_selects_the_object(target, may_add_fields):
    settings = {"resources": ["../a.yaml"], "patches": [{"target": target, "path": "p.yaml"}]}
    owners = owners_of({"o/": settings, "a.yaml": thing("app"), "o/p.yaml": thing("any")})
    built = thing("x-app")
    built["metadata"] |= {"labels": {"a": "1", "b": "2"}, "annotations": {"c": "3"}}
    assert [source.may_add_fields for source in owners.source_maps_of(built)] == may_add_fields


@pytest.mark.parametrize(
    ("image", "number"),
    [("a:1", 0), ("a:2", 1), ("b:1", None), ("c:1", 2), ("d:1", None), ("e:1", None)],
)
def test_the_last_entry_that_gives_an_image_owns_it(image, number):
    images = [
        {"name": "a"},
        {"name": "a", "newTag": 2},
        {"name": "b", "newName": "c"},
        {"name": "d", "digest": "sha256:0"},
    ]
    entry = owners_of({"o/": {"images": images}}).image_entry(image)
    assert entry == (None if number is None else images[number])
