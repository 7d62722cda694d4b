"""A symptom is reported only if it shows with values that a user would give."""

import pytest

from chartgen.chart.bugs.plausibility import Plausibility
from tests.chart.bugs.made_up import (
    as_yaml,
    by_name,
    compared,
    looped,
    path_of,
    printed,
    samples_of,
    settings,
    symptom,
    when,
)

VALUES = """\
flag: false
text: ""
block: ""
word: abc
number: 1
mode: ""
strict: ""
host: ""
list: []
items: []
map: {}
full: {a: 1}
byKey: {a: 1}
podLabels: {}
resources: {a: 1}
shown: {}
  # size: big
shownItems: []
  # - id: abc
secret: {create: true, name: "", key: ""}
bare: {create: true}
other: {name: ""}
# annotations: abc
"""
TEMPLATE = (
    printed("flag", "text", "word", "number", "strict", "host", "unset", "byKey.a")
    + printed("secret.name", "secret.key", "other.name")
    + as_yaml("list", "map", "full", "podLabels", "resources", "shown", "unsetMap", "tolerations")
    + "{{ .Values.block }}\n"
    + compared("mode")
    + when("guess")
    + looped("items", when("x").replace("Values.x", "on") + "k: {{ .id }}")
    + looped("shownItems", "k: {{ .id }}")
)
PLAUSIBILITY = Plausibility(samples_of(TEMPLATE, VALUES, {"strict": {"enum": ["", "x", "1"]}}))
BROKEN, FAILS = symptom("broken-yaml"), symptom("template-fails")
INVALID, DANGLING = symptom("invalid-field"), symptom("refers-to-nothing")
GO_MAP = symptom("stray-text", "", "map[a:b]")
TOO_SHORT = symptom("template-fails", message="index out of range")
CONFLICT = symptom("invalid-field", "spec.one", rivals=("two", "type"))


def is_plausible(found, given, cures=lambda _: False, is_unusual=False):
    return PLAUSIBILITY.is_plausible(found, settings(given), cures, is_unusual=is_unusual)


def wrong_shape(path, blamed):
    return symptom("wrong-type", path, blamed, is_text_for_collection=True)


def values_tried(found, name, value):
    tried = []
    assert is_plausible(found, {name: value}, lambda other: tried.append(other[0].value))
    return tried


@pytest.mark.parametrize(
    ("found", "given", "expected"),
    [
        (INVALID, {}, True),
        (symptom("invalid-field", "", "abcd"), {"text": "abcd"}, False),
        (INVALID, {"flag": True, "kubeVersion": "1.20"}, False),
        (TOO_SHORT, {"list": ["a"]}, False),
        (TOO_SHORT, {"flag": True}, True),
        (CONFLICT, {"a.one": 1}, False),
        (CONFLICT, {"a": {"b": {"two": 1}}}, False),
        (CONFLICT, {"a.type": "b"}, True),
        (CONFLICT, {"one.b": 1}, True),
        (CONFLICT, {"spec": 1}, True),
        (symptom("invalid-field", "spec.one", rivals=()), {"one": 1}, True),
        (symptom("account-ignored"), {"word": "b"}, False),
        (symptom("account-ignored"), {"word": "b", "text": "b"}, True),
        (symptom("account-ignored"), {"secret.create": False}, True),
        (INVALID, {"word": "b"}, True),
    ],
)
def test_a_setting_that_is_itself_the_mistake(found, given, expected):
    assert is_plausible(found, given) is expected


@pytest.mark.parametrize(
    ("found", "given", "expected"),
    [
        (BROKEN, {"word": ""}, True),
        (FAILS, {"word": ""}, True),
        (symptom("stray-text", "", ""), {"word": ""}, True),
        (symptom("key-twice"), {"word": ""}, True),
        (INVALID, {"word": ""}, False),
        (INVALID, {"word": False}, True),
        (INVALID, {"flag": True, "word": ""}, False),
        (BROKEN, {"word": "", "full": None}, False),
        (BROKEN, {"resources": None}, True),
        (BROKEN, {"full": {}}, True),
        (BROKEN, {"byKey": {}}, False),
    ],
)
def test_users_empty_only_what_turns_a_feature_off(found, given, expected):
    assert is_plausible(found, given) is expected


@pytest.mark.parametrize(
    ("found", "given", "expected"),
    [
        (INVALID, {"nameOverride": "a"}, True),
        (INVALID, {"nameOverride": 2}, False),
        (symptom("stray-text", "", "%!s"), {"image.tag": 1.2}, True),
        (FAILS, {"image.tag": 1.2}, False),
        (FAILS, {"image.tag": "1.2"}, True),
        (FAILS, {"image.size": 1.2}, True),
        (INVALID, {"tolerations": "a"}, False),
        (INVALID, {"tolerations": ["a"]}, True),
        (INVALID, {"podLabels": "a"}, True),
        (INVALID, {"annotations": "abc"}, True),
        (INVALID, {"unset": "a"}, True),
        (symptom("missing-field"), {"list": ["a"]}, False),
        (symptom("missing-field"), {"map": {"a": 1}}, False),
        (symptom("missing-field"), {"text": "a"}, True),
        (GO_MAP, {"map": {"a": "b"}}, False),
        (GO_MAP, {"list": [{"a": "b"}]}, False),
        (GO_MAP, {"full": {"a": "b"}}, True),
        (GO_MAP, {"shown": {"size": "big"}}, True),
        (GO_MAP, {"podLabels": {"a": "b"}}, True),
        (GO_MAP, {"text": "a"}, True),
        (wrong_shape("spec.a", "abc"), {"text": "abc"}, True),
        (wrong_shape("spec.a", "abc"), {"map": "abc"}, False),
        (wrong_shape("spec.a", "abc"), {"list": "abc"}, False),
        (wrong_shape("spec.a", "other"), {"map": "abc"}, True),
        (wrong_shape("spec.a", ["abc"]), {"unset": ["abc"]}, False),
        (wrong_shape("spec.a", {"size": "big"}), {"shown": {"size": "big"}}, True),
        (wrong_shape("labels.a", {"size": "big"}), {"shown": {"size": "big"}}, False),
        (wrong_shape("labels.a", "abc"), {"text": "abc"}, True),
        (wrong_shape("labels.a", {"b": "c"}), {"podLabels": {"b": "c"}}, True),
        (wrong_shape("metadata.annotations.a", {"b": "c"}), {"podLabels": {"b": "c"}}, True),
        (wrong_shape("spec.a", {"b": "c"}), {"podLabels": {"b": "c"}}, False),
        (symptom("wrong-type", "", 2), {"number": 2}, True),
        (symptom("wrong-type", "", 2), {"text": 2}, False),
        (symptom("wrong-type", "", 2), {"text": 2.5}, False),
        (symptom("wrong-type", "", 2), {"number": "2"}, True),
        (symptom("wrong-type", "", True), {"flag": True}, True),
        (symptom("wrong-type", "", True), {"guess": True}, True),
        (symptom("wrong-type", "", True), {"unset": True}, False),
        (symptom("wrong-type", "", True), {"text": True}, False),
        (FAILS, {"word": 2}, False),
        (FAILS, {"text": 2}, True),
        (FAILS, {"unset": 2}, True),
        (INVALID, {"word": 2}, True),
    ],
)
def test_a_value_must_have_a_type_that_a_user_would_give(found, given, expected):
    assert is_plausible(found, given) is expected


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("text", "x", ["my-text", "1", "1.2.3"]),
        ("text", "my-text", ["1", "1.2.3"]),
        ("word", "x", ["my-word", "1", "1.2.3"]),
        ("strict", "x", ["1"]),
        ("host", "my-host.example.com", []),
        ("block", "x", ["my-block: sample", "name: a", "- name: a", "1", "1.2.3"]),
        ("mode", "word", []),
        ("mode", True, ["my-mode"]),
        ("flag", True, []),
        ("list", ["x"], [[{"name": "my-list"}], ["a"], [{"name": "a"}]]),
        ("list", ["x", "x2"], [["x"], [{"name": "my-list"}], ["a"], [{"name": "a"}]]),
        ("list", ["x", "y"], [[{"name": "my-list"}], ["a"], [{"name": "a"}]]),
        ("list", [{"name": "my-list"}], [["a"], [{"name": "a"}]]),
        (
            "map",
            {"x": 1},
            [{"my-map": "sample"}, {"a": {"name": "a"}}, {"a": [{"name": "a"}]}, {"a": "b"}],
        ),
        ("podLabels", {"x": "y", "x2": "y2"}, [{"x": "y"}, {"my-podlabels": "sample"}]),
        ("tolerations", [{"key": "my-tolerations", "operator": "Exists"}], []),
        (
            "unsetMap",
            ["a"],
            [{"my-unsetmap": "sample"}, [{"name": "my-unsetmap"}], "my-unsetmap", [{"name": "a"}]],
        ),
        ("shown", {"size": "big"}, []),
        ("shownItems", [{"id": "abc"}], []),
        (
            "items",
            [{"on": True, "id": "my-items-id"}],
            [[{"on": True, "id": "1"}], [{"on": True, "id": "1.2.3"}]],
        ),
        ("items", [{"id": "a"}, {"id": "z"}], [[{"id": "my-items-id"}], ["a"], [{"name": "a"}]]),
    ],
)
def test_the_other_values_that_are_tried(name, value, expected):
    assert values_tried(BROKEN, name, value) == expected


def test_collections_are_tried_first_for_a_text_of_the_wrong_shape_and_five_values_at_most():
    expected = [{"name": "a"}, [{"name": "a"}], "my-block: sample", "name: a", "- name: a"]
    assert values_tried(wrong_shape("spec.a", "abc"), "block", "abc") == expected
    assert values_tried(wrong_shape("spec.a", "abc"), "number", 5) == [2]
    assert values_tried(wrong_shape("spec.a", "x"), "shownItems", [{"id": "abc"}]) == []


@pytest.mark.parametrize(
    "code",
    ["broken-yaml", "template-fails", "stray-text", "not-an-object", "wrong-type", "broken-file"],
)
def test_a_symptom_that_another_value_cures_is_dropped_unless_the_value_is_odd_on_purpose(code):
    def cures(other):
        return other == settings({"flag": True, "text": "1.2.3"})

    given = {"text": "x", "flag": True}
    assert not is_plausible(symptom(code, "", ""), given, cures)
    assert is_plausible(symptom(code, "", ""), given, cures, is_unusual=True)
    assert is_plausible(INVALID, given, cures)


@pytest.mark.parametrize(
    ("name", "value", "cure", "expected"),
    [
        ("list", ["x", "x2"], ["x"], True),
        ("list", ["x", "x2"], ["a"], False),
        ("items", [{"id": "x"}], [{"id": "1"}], False),
    ],
)
def test_two_entries_must_work_where_one_does(name, value, cure, expected):
    assert is_plausible(BROKEN, {name: value}, lambda other: other[0].value == cure) is expected


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"flag": False}, True),
        ({"flag": True, "guess": True}, True),
        ({"flag": False, "guess": True}, False),
        ({"secret.create": False}, True),
        ({"secret.create": False, "flag": True}, True),
        ({"secret.create": False, "flag": False}, False),
        ({"secret.create": False, "secret.name": "mine"}, True),
        ({"secret.create": False, "secret.name": True}, False),
        ({"bare.create": False, "text": "a"}, False),
        *(({key: True}, False) for key in ("install", "preExisting", "external", "skipIt")),
        ({"existingSecret.on": True}, False),
        ({"useSecret": False}, False),
        ({"useSecret": True}, True),
    ],
)
def test_a_user_who_turns_an_object_off_may_supply_it(given, expected):
    assert is_plausible(DANGLING, given) is expected
    assert is_plausible(INVALID, given)


def test_a_reference_that_follows_the_users_own_name_is_no_bug():
    named = settings({"secret.create": False, "secret.name": "my-secret-name"})
    assert not is_plausible(DANGLING, {"secret.create": False}, lambda other: other == named)


def test_only_blanks_that_no_setting_covers_get_a_sample():
    read = [path_of(name) for name in ("word", "host", "secret.name", "other.name", "text")]
    filled = PLAUSIBILITY.samples_for_blanks(read, settings({"secret": {}, "host": "a"}))
    assert by_name(filled) == {"other.name": "my-other-name", "text": "my-text"}
    never_set = Plausibility(samples_of(printed("a"), {"a": ""}, {"a": {"const": ""}}))
    assert never_set.samples_for_blanks([("a",)], []) == []
