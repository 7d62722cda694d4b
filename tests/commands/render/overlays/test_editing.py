"""Which files change so that an overlay builds the wanted objects, and what is refused."""

import codecs
import json
from pathlib import Path

import pytest

from chartgen.commands.render.overlays.editing import build_edited, edit_overlay
from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import DocumentEdit, dump, dump_all
from tests.commands.render.overlays.builders import inputs_of, thing, write
from tests.support.builders import parse, write_files

pytestmark = pytest.mark.usefixtures("repo")
OWN = "kustomization.yaml"
OBJECTS = "gpu-objects.yaml"
HEADER = "# GPU changes to fields that other files own. `chartgen render` rewrites this patch.\n"


def edited(files, edits, editable=None):
    """Edit the overlay `o`, and give the documents of each changed file and the built objects.

    `edits` maps an object's number to its new data, and to the objects before and after it.
    """
    write(files)
    (built,) = inputs_of("o").overlays
    all_edits = [DocumentEdit(document, False, document.data) for document in built.documents]
    for number, edit in edits.items():
        all_edits[number] = DocumentEdit(built.documents[number], True, *edit)
    if editable is None:
        editable = set(built.overlay.folder.iterdir())
    contents = edit_overlay(built, all_edits, editable)
    changed = {file.name: new and parse(new.decode()) for file, (_, new) in contents.items()}
    return changed, build_edited(built.overlay, contents)


def running(image, name="a"):
    return thing(name, spec={"containers": [{"name": "a", "image": image}]})


def user(name, used):
    spec = {
        "runtimeClassName": used,
        "volumes": [{"name": "v", "configMap": {"name": used}}],
        "resourceClaims": [{"resourceClaimTemplateName": used}],
    }
    return thing(name, "User", spec=spec)


@pytest.mark.parametrize(
    ("image", "changes"),
    [("new:2", {"newName": "new"}), ("old:3", {"newTag": "3"})],
)
def test_only_the_changed_part_of_an_image_goes_into_its_entry(image, changes):
    entry = {"name": "old", "newTag": "2"}
    settings = {"resources": ["a.yaml"], "images": [entry]}
    changed, _ = edited({"o/": settings, "o/a.yaml": running("old:2")}, {0: [running(image)]})
    assert changed == {OWN: [settings | {"images": [entry | changes]}]}


def test_a_removed_image_leaves_its_entry_and_the_last_patch_takes_its_key_along():
    settings = {"resources": ["a.yaml"], "images": [{"name": "old", "newTag": "2"}]}
    patch = {"target": {"kind": "Pod"}, "patch": f"{HEADER}- {{op: add, path: /x, value: 1}}\n"}
    files = {"o/": settings | {"patches": [patch]}, "o/a.yaml": running("old:1")}
    assert edited(files, {0: [thing("a")]})[0] == {OWN: [settings], "a.yaml": [thing("a")]}


@pytest.mark.parametrize("old", ["old:1", None])
def test_an_image_without_an_entry_is_changed_in_its_resource(old):
    files = {"o/": {"resources": ["a.yaml"]}, "o/a.yaml": running(old)}
    assert edited(files, {0: [running("new:1")]})[0] == {"a.yaml": [running("new:1")]}


def test_an_entry_that_another_object_needs_gives_way_to_a_patch():
    settings = {"resources": ["a.yaml"], "images": [{"name": "old", "newTag": "2"}]}
    files = {"o/": settings, "o/a.yaml": dump_all([running("old:1"), running("old:1", "b")])}
    changed, built = edited(files, {0: [running("new:2")]})
    assert (list(changed), changed[OWN][0]["images"]) == ([OWN], settings["images"])
    assert built == [running("new:2"), running("old:2", "b")]


def test_a_patch_comes_last_names_the_resource_and_replaces_the_earlier_one():
    own, earlier = (
        {"target": {"kind": "Pod"}, "patch": f"{header}- {{op: add, path: /{key}, value: 1}}\n"}
        for header, key in ((HEADER.replace("GPU", "Own"), "w"), (HEADER, "x"))
    )
    settings = {"resources": ["../a.yaml"], "namePrefix": "p-", "patches": [earlier, own]}
    files = {"o/": settings, "a.yaml": dump_all([thing("a.b"), thing("a"), thing("a.b", "Other")])}
    wanted = [thing("p-a.b", "Other"), thing("p-a", w=1), thing("p-a.b", w=1, z=2)]
    changed, built = edited(files, {1: [wanted[1]], 2: [wanted[2]]})
    first, last = changed[OWN][0]["patches"]
    assert (first, last["target"], built) == (own, {"kind": "Pod", "name": r"a\.b"}, wanted)
    assert last["patch"].startswith(HEADER)


@pytest.mark.parametrize(
    ("affixes", "name"), [({}, "y-a"), ({"namePrefix": "p-", "nameSuffix": "-s"}, "p-y-a-s")]
)
def test_objects_from_one_resource_are_patched_by_their_names_in_the_bases(affixes, name):
    bases = {f"{base}/": {"resources": ["../a.yaml"], "namePrefix": f"{base}-"} for base in "xy"}
    files = {"o/": {"resources": ["../x", "../y"], **affixes}, "a.yaml": thing("a"), **bases}
    changed, _ = edited(files, {1: [thing(name, z=1)]})
    assert [patch["target"]["name"] for patch in changed[OWN][0]["patches"]] == ["y-a"]


def test_a_name_that_only_another_kind_shares_is_patched_as_its_resource_has_it():
    files = {"o/": {"resources": ["../x"]}, "x/": {"resources": ["a.yaml"], "namePrefix": "x-"}}
    files["x/a.yaml"] = dump_all([thing("a", "Other"), thing("a")])
    changed, _ = edited(files, {1: [thing("x-a", z=1)]})
    assert [patch["target"] for patch in changed[OWN][0]["patches"]] == [
        {"kind": "Pod", "name": "a"}
    ]


@pytest.mark.parametrize(
    ("file", "editable", "expected"),
    [("a.yaml", None, {"a.yaml": [thing("a")]}), (OBJECTS, (), {OBJECTS: [thing("a")]})],
)
def test_an_object_is_removed_from_its_file(file, editable, expected):
    files = {"o/": {"resources": [file]}, f"o/{file}": dump_all([thing("a"), thing("b")])}
    assert edited(files, {1: [None]}, editable)[0] == expected


def test_an_object_that_is_shared_in_a_list_or_generated_is_removed_by_a_patch():
    files = {
        "o/": {
            "resources": ["../a.yaml", "list.yaml", "own.yaml"],
            "configMapGenerator": [{"name": "z", "options": {"disableNameSuffixHash": True}}],
        },
        "a.yaml": thing("a"),
        "o/list.yaml": {"apiVersion": "v1", "kind": "List", "items": [thing("b"), thing("c")]},
        "o/own.yaml": thing("d"),
    }
    changed, built = edited(files, {0: [None], 1: [None], 2: [None], 4: [thing("d", z=1)]})
    assert (sorted(changed), built) == ([OWN, "own.yaml"], [thing("c"), thing("d", z=1)])


def test_the_file_of_new_objects_goes_with_its_last_object():
    files = {
        "o/": {"resources": [OBJECTS, "a.yaml"]},
        "o/a.yaml": thing("a"),
        f"o/{OBJECTS}": thing("b"),
    }
    assert edited(files, {1: [None]})[0] == {OWN: [{"resources": ["a.yaml"]}], OBJECTS: None}


def test_new_objects_go_above_their_workload_without_the_prefix_and_the_namespace():
    files = {
        "o/": {"resources": ["a.yaml"], "namePrefix": "p-", "nameSuffix": "-s", "namespace": "ns"},
        "o/a.yaml": dump_all([thing("a"), thing("b")]),
    }
    edit = [thing("p-b-s", namespace="ns"), [thing("p-c")], [thing("d")]]
    changed, _ = edited(files, {1: edit})
    assert changed == {"a.yaml": [thing("a"), thing("c"), thing("d"), thing("b")]}


@pytest.mark.parametrize(
    ("kind", "field", "file"),
    [
        ("ConfigMap", "volumes", "../a.yaml"),
        ("ResourceClaimTemplate", "resourceClaims", "a.json"),
        ("RuntimeClass", "runtimeClassName", "../a.yaml"),
    ],
)
def test_a_reference_to_a_new_object_gets_the_built_name(kind, field, file):
    settings = {"resources": [file], "namePrefix": "p-", "nameSuffix": "-s"}
    files = {"o/": settings, f"o/{file}": json.dumps(thing("a", "User"))}
    other = {"other": user("", "unrelated")["spec"]}
    changed, built = edited(files, {0: [user("p-a-s", "p-new") | other, [thing("p-new", kind)]]})
    wanted = user("p-a-s", "p-new") | other
    wanted["spec"][field] = user("", "p-new-s")["spec"][field]
    assert built == [thing("p-new-s", kind), wanted]
    assert changed[OBJECTS] == [thing("new", kind)]
    assert changed[OWN][0]["resources"] == [file, OBJECTS]


def test_a_generated_object_gets_its_companion_in_the_file_of_new_objects():
    generator = [{"name": "a", "options": {"disableNameSuffixHash": True}}]
    edit = [thing("a", "ConfigMap"), [thing("b")]]
    changed, _ = edited({"o/": {"configMapGenerator": generator}}, {0: edit})
    settings = {"configMapGenerator": generator, "resources": [OBJECTS]}
    assert changed == {OWN: [settings], OBJECTS: [thing("b")]}


LOCAL = {"name": "b", "annotations": {"config.kubernetes.io/local-config": "true"}}
MARKS = dict.fromkeys("abcdefg", "old")


@pytest.mark.parametrize(
    ("files", "edit", "reason"),
    [
        ({f"o/{OBJECTS}": ""}, [thing("a"), [thing("b")]], "an unrelated file has that name."),
        ({}, [thing("a"), [thing("b") | {"metadata": LOCAL}]], "sets the presence of Pod/b."),
        ({}, [thing("a"), [thing("a")]], ": with the edit, this kustomization cannot be built"),
        (
            {"o/": {"resources": ["../a.yaml"], "commonAnnotations": MARKS}},
            [thing("a") | {"metadata": {"name": "a", "annotations": dict.fromkeys(MARKS, "new")}}],
            "metadata.annotations.f of Pod/a and 1 more.",
        ),
    ],
)
def test_an_edit_that_cannot_work_is_refused_with_the_reason(files, edit, reason):
    with pytest.raises(ChartgenError) as caught:
        edited({"o/": {"resources": ["../a.yaml"]}, "a.yaml": thing("a"), **files}, {0: edit})
    assert str(caught.value).startswith("error[cannot-edit-overlay]: o/kustomization.yaml: ")
    assert reason in caught.value.diagnostic.message


def test_an_edited_file_keeps_its_encoding_and_a_missing_kustomize_is_named(monkeypatch):
    old, new = (codecs.BOM_UTF8 + dump(thing("a", z=z)).encode() for z in (1, 2))
    write_files("o", {OWN: "resources: [a.yaml]", "a.yaml": old})
    (built,) = inputs_of("o").overlays
    file = Path("o/a.yaml").absolute()
    edits = [DocumentEdit(built.documents[0], True, thing("a", z=2))]
    assert edit_overlay(built, edits, [file]) == {file: (old, new)}
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ChartgenError, match=r"^error\[tool-missing\]"):
        edit_overlay(built, edits, [file])


def test_a_kustomization_without_resources_can_be_patched():
    generator = [{"name": "a", "options": {"disableNameSuffixHash": True}}]
    wanted = thing("a", "ConfigMap", immutable=True)
    changed, built = edited({"o/": {"configMapGenerator": generator}}, {0: [wanted]})
    assert (list(changed[OWN][0]), built) == (["configMapGenerator", "patches"], [wanted])


def test_each_image_of_an_object_goes_into_its_own_entry():
    def pod(tag):
        return thing("a", spec={"containers": [{"name": n, "image": f"{n}:{tag}"} for n in "ab"]})

    def settings(tag):
        return {"resources": ["a.yaml"], "images": [{"name": n, "newTag": tag} for n in "ab"]}

    changed, _ = edited({"o/": settings("2"), "o/a.yaml": pod(1)}, {0: [pod(3)]})
    assert changed == {OWN: [settings("3")]}


def test_objects_of_one_name_in_two_namespaces_get_a_patch_each():
    old = [thing("a", namespace=namespace) for namespace in ("one", "two")]
    wanted = [old[0] | {"z": 1}, old[1] | {"z": 2}]
    files = {"o/": {"resources": ["../a.yaml"]}, "a.yaml": dump_all(old)}
    changed, built = edited(files, {0: [wanted[0]], 1: [wanted[1]]})
    assert built == wanted
    assert [each["patch"].startswith(HEADER) for each in changed[OWN][0]["patches"]] == [True] * 2
