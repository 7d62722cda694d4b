"""Profiles are loaded from folders, and extend each other."""

import pytest

from chartgen.diagnostics import NOWHERE
from chartgen.settings.layers import lay_over
from chartgen.settings.profiles import Profile, load_profiles, pick, shipped_data
from tests.files.errors import error_of
from tests.support.builders import write_files


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Write files, and load the folders that hold them."""
    monkeypatch.chdir(tmp_path)

    def write_and_load(files):
        write_files(tmp_path, files)
        return load_profiles(name.partition("/")[0] for name in files)

    return write_and_load


@pytest.mark.parametrize(
    ("key", "replaced", "kept", "new"),
    [
        *(
            (key, {field: "a", "x": 1}, {field: "b"}, {field: "a"})
            for key, field in {
                "env": "name",
                "volumes": "name",
                "volumeMounts": "mountPath",
                "tolerations": "key",
                "nodeLabels": "key",
                "modelLabels": "key",
            }.items()
        ),
        ("tolerations", {"key": "a", "effect": ""}, {"key": "a", "effect": "b"}, {"key": "a"}),
        ("supplementalGroups", 1, 2, 1),
    ],
)
def test_a_layers_list_is_added_and_replaces_the_same_entries(key, replaced, kept, new):
    assert lay_over({key: [replaced, kept]}, {key: [new]}) == {key: [kept, new]}


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [
        ({"a": {"l": [1]}, "b": {}}, {"a": {"l": [2]}, "b": None}, {"a": {"l": [1, 2]}, "b": None}),
        (None, {"a": {"l": [2]}}, {"a": {"l": [2]}}),
        ({"a": None}, {"a": {"l": [2]}}, {"a": {"l": [2]}}),
        ({"a": {"l": None}}, {"a": {"l": [2]}}, {"a": {"l": [2]}}),
        ({"a": {}}, None, None),
    ],
)
def test_each_platform_is_laid_over_its_namesake(old, new, result):
    assert lay_over({"platforms": old}, {"platforms": new}) == {"platforms": result}


def test_a_chain_of_profiles_is_merged_from_its_base(load):
    profiles = load(
        {
            "a/base.yml": "image: a\nhostCdiDevice: a\nsupplementalGroups: [1]",
            "a/.hidden.yaml": "[",
            "a/notes.txt": "[",
            "b/base.yaml": "extends: base\nhostCdiDevice: ~\nsupplementalGroups: [2]",
            "b/top.yaml": "# Top. More.\nextends: base\nimage: b\nplatforms: {eks: {image: ~}}",
        }
    )
    assert profiles["base"].data == {"image": "a", "supplementalGroups": [1, 2]}
    top = profiles["top"]
    platforms = {"eks": {"image": None}}
    assert top.data == {"image": "b", "supplementalGroups": [1, 2], "platforms": platforms}
    assert [each.place.file for each in top.layers] == ["a/base.yml", "b/base.yaml", "b/top.yaml"]
    assert (top.origin, top.summary, top.warnings) == ("base", "Top", ())
    assert list(pick(profiles, ["top", "amd"], NOWHERE)) == ["top", "amd"]
    assert error_of(pick, profiles, ["tops"], NOWHERE).remedy.startswith("Did you mean 'top'?")
    assert shipped_data("top") == {}


def test_the_summary_is_the_first_sentence_of_an_opening_comment():
    texts = ["# A 1.2.\r\n# B", "# A\n", "# A.", "# -- A\n", "a: 1\n# A"]
    assert [Profile({}, text).summary for text in texts] == ["A 1.2", "A", "A", "", ""]


@pytest.mark.parametrize(
    ("name", "text", "warnings"),
    [
        ("amd", "image: a", ["profile-gives-no-device"]),
        ("custom", "image: a", []),
        ("amd", "{extends: amd, resourceName: ~, deviceClassName: ~, volumes: ~}", []),
        ("amd", "extends: custom", []),
        ("amd", "resourceName: a.b/c", []),
        ("amd", "volumes: [{name: a}]", []),
        *(("amd", f"{k}: a", []) for k in ("deviceClassName", "runtimeClassName", "cdiAnnotation")),
    ],
)
def test_a_replacement_needs_some_way_to_a_device(load, name, text, warnings):
    assert [each.code for each in load({f"v/{name}.yaml": text})[name].warnings] == warnings


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("A", "", "v/A.yaml: 'A' is not a DNS label"),
        ("count", "", "v/count.yaml: 'count' is the name of a setting"),
        ("a", "\nextends: b", "v/a.yaml:2: extends: there is no profile 'b' to extend"),
        ("a", "extends: a", "there is no profile 'a' to extend"),
        ("a", "\nimage: 1", "v/a.yaml:2: image: expected text"),
        (
            "a",
            "imageRules:\n- {name: a, newTag: '*'}\n- {name: a}",
            ":3: imageRules[1]: this rule c",
        ),
        ("a", "imageRules: [{name: a, tag: a, newTag: '*'}]", "needs a version"),
        (
            "a",
            "imageRules: [{name: a, tag: a, newName: b, firstVersion: 1.0.0}]",
            "needs a version",
        ),
    ],
)
def test_a_wrong_profile_is_refused(load, name, text, said):
    assert said in str(error_of(load, {f"v/{name}.yaml": text}))


def test_a_folder_counts_once_and_must_exist(load, tmp_path):
    load({"v/amd.yaml": "extends: amd\nimageRules: [{name: a, tag: a, newName: b}]"})
    assert len(load_profiles(["v", tmp_path / "v"])["amd"].layers) == 2
    assert error_of(load_profiles, ["none"]).code == "cannot-read"
