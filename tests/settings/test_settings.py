"""The user's values are laid over the defaults, the profiles and the platform."""

import pytest

from chartgen.diagnostics import Place
from chartgen.files.yaml import load_map
from chartgen.settings.origins import origins
from chartgen.settings.profiles import Profile
from chartgen.settings.schema import SETTING_NAMES
from chartgen.settings.settings import (
    UserValues,
    check_roots,
    on_platform,
    read_values,
    resolve,
    split_key,
)
from chartgen.settings.validate import Layer, file_layer, place_of
from tests.files.errors import code_and_place, error_of
from tests.support.builders import write_files

PROFILE = """\
runtimeClassName: own
env: [{name: A}]
platforms:
  eks: {runtimeClassName: eks, env: [{name: B}]}
models: {a: {}}
modelLabels: []
"""


def layer(text, file="f"):
    return file_layer(load_map(text, file), file, text)


def user(text):
    return UserValues({}, []).with_layer(layer(text))


PROFILES = {"amd": Profile(layer(PROFILE).data, PROFILE, (layer(PROFILE, "p"),))}


def test_documents_are_layers_and_flags_come_last(tmp_path):
    file = write_files(tmp_path, {"f": "a: 1\nb: 1\n---\n# c\nl: [1]\nb: ~\nc: 2\n"}) / "f"
    values = read_values([file], {"--set": ["c=3"]}).over(Layer({"a": 0, "d": 0}, Place("low")))
    assert values.merged == {"a": 1, "b": None, "c": 3, "d": 0, "l": [1]}
    paths = [("a",), ("b",), ("c",), ("d",), ("l", 0), ("l", 1)]
    places = [str(place_of(values.layers, path)).removeprefix(str(file)) for path in paths]
    assert places == [":1: a", ":6: b", "--set: c", "low: d", ":5: l[0]", "l[1]"]


@pytest.mark.parametrize("key", ["", "a.", "1a", "a.-b", "a b"])
def test_a_malformed_values_key_is_refused(key):
    assert code_and_place(split_key, key) == ("invalid-option", "--values-key")
    assert code_and_place(split_key, key, Place("f")) == ("invalid-option", "f")


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ("{}", (True, "nvidia", "", ["amd"])),
        ("~", (False, "", "", [])),
        ("{vendor: ~, amd: ~, clusterPlatform: ~}", (True, "", "", [])),
        ("{clusterPlatform: auto}", (True, "nvidia", "eks", ["amd"])),
        ("{clusterPlatform: auto, enabled: false}", (False, "nvidia", "auto", ["amd"])),
    ],
)
def test_defaults_and_nulls(block, expected):
    settings = resolve(user(f"a: {{gpu: {block}}}"), PROFILES, "a.gpu", lambda: "eks")
    enabled, vendor = settings.block["enabled"], settings.block["vendor"]
    assert (enabled, vendor, settings.platform, list(settings.profiles)) == expected
    assert "amd" not in settings.block


@pytest.mark.parametrize(
    ("overrides", "keeps_class", "runtime_class", "variables"),
    [
        ("", False, "eks", "AB"),
        ("", True, "own", "AB"),
        ("{runtimeClassName: ~, env: [{name: C}]}", False, None, "C"),
        ("platforms: {eks: {runtimeClassName: ~, env: [{name: C}]}}", False, "own", "AC"),
        ("platforms: {eks: ~}", False, "own", "A"),
    ],
)
def test_the_user_wins_over_the_platform(overrides, keeps_class, runtime_class, variables):
    profile = on_platform(PROFILES["amd"].data, layer(overrides).data, "eks", keeps_class)
    assert profile.get("runtimeClassName") == runtime_class
    assert profile["env"] == [{"name": name} for name in variables]


def test_the_users_image_rules_are_checked():
    values = user("gpu:\n  amd: {imageRules: [{name: a}]}")
    place = "f:2: gpu.amd.imageRules[0]"
    assert code_and_place(resolve, values, PROFILES, "gpu") == ("invalid-values", place)


def test_each_value_of_a_profile_names_the_last_layer_that_gave_it():
    values = user("""\
gpu:
  clusterPlatform: eks
  amd:
    extraEnv: [{name: C, value: ~}]
    image: mine
    platforms: {eks: {image: mine, podLabels: {a: b}}}
""")
    settings = resolve(values, PROFILES, "gpu")
    assert settings.set_by_user == {
        "": ["clusterPlatform", "amd"],
        "amd": ["extraEnv", "image", "platforms"],
    }
    found = list(origins(settings, values, PROFILES, "gpu", ["gone", "amd"]))
    assert found[len(settings.block) - 1 :] == [
        ("gpu.targets", [], "the default"),
        ("gpu.amd.runtimeClassName", "eks", "the platform eks, in p:4"),
        ("gpu.amd.env[0]", {"name": "C"}, "f:4"),
        ("gpu.amd.env[1]", {"name": "A"}, "p:2"),
        ("gpu.amd.env[2]", {"name": "B"}, "the platform eks, in p:4"),
        ("gpu.amd.image", "mine", "f:5"),
        ("gpu.amd.podLabels.a", "b", "the platform eks, in f:6"),
    ]


def test_each_of_several_files_is_named_for_what_it_gave_last():
    def block(number, own):
        fields = (
            f"image: a, platforms: {{eks: {{podLabels: {{{own}: a}}}}}}, nodeSelector: {{{own}: a}}"
        )
        return layer(
            f"a: {{gpu: {{clusterPlatform: eks, {own}: a, amd: {{{fields}}}}}}}", f"f{number}"
        )

    values = (
        UserValues({}, []).with_layer(block(1, "queueName")).with_layer(block(2, "fastNetwork"))
    )
    found = origins(resolve(values, PROFILES, "a.gpu"), values, PROFILES, "a.gpu", ["amd"])
    assert {key: where for key, _, where in found if "f1" in where or "f2" in where} == {
        "a.gpu.clusterPlatform": "f2:1",
        "a.gpu.queueName": "f1:1",
        "a.gpu.fastNetwork": "f2:1",
        "a.gpu.amd.image": "f2:1",
        "a.gpu.amd.nodeSelector.queueName": "f1:1",
        "a.gpu.amd.nodeSelector.fastNetwork": "f2:1",
        "a.gpu.amd.podLabels.queueName": "the platform eks, in f1:1",
        "a.gpu.amd.podLabels.fastNetwork": "the platform eks, in f2:1",
    }


@pytest.mark.parametrize(
    ("text", "key", "is_unused"),
    [
        ("", "gpu", False),
        ("gpu: ~\ncount: 1", "gpu", False),
        ("a: {gpu: {}}", "a.gpu", False),
        ("a: [gpu]", "a.gpu", True),
        ("enabled: true\nreplicas: 1", "gpu", True),
        ("gpus: {}", "gpu", True),
        ("gpus: 1", "gpu", True),
        ("gpus: {count: 1, other: 1}", "gpu", True),
        ("other: {count: 1}", "gpu", True),
    ],
)
def test_values_without_the_key_earn_a_warning(text, key, is_unused):
    codes = [each.code for each in check_roots([layer(text)], ["amd"], key)]
    assert codes == ["values-unused"] * is_unused


@pytest.mark.parametrize(
    ("text", "key", "said"),
    [
        ("GPU: 1", "gpu", "'GPU' is not the values key 'gpu'"),
        ("a: {gpus: {count: 1}}", "a.gpu", "'a.gpus' is not the values key 'a.gpu'"),
        (f"gpus: {dict.fromkeys(SETTING_NAMES, 1)}", "gpu", "'gpus' is not the values key"),
        ("enabled: true", "gpu", "the key 'enabled' is at the top level"),
        ("x: 1\namd: {}\nenabled: true", "gpu", "the key 'amd' is at the top level"),
    ],
)
def test_gpu_settings_outside_the_key_are_refused(text, key, said):
    assert error_of(check_roots, [layer(text)], ["amd"], key).message.startswith(said)
