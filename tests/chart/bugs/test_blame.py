"""A fault that was merely copied from a made-up value is told from a fault of the chart."""

import pytest

from chartgen.chart.bugs.blame import comes_from_sample, lacks_a_name, shares_content
from chartgen.chart.bugs.probes import DIGEST
from tests.chart.bugs.made_up import (
    as_yaml,
    compared,
    looped,
    printed,
    samples_of,
    settings,
    symptom,
)

TEMPLATE = (
    compared("mode")
    + as_yaml("whole")
    + printed("byKey.asked")
    + looped("named", "k: {{ .name }}")
    + looped("free")
    + "{{ toYaml .Values }}"
)
SAMPLES = samples_of(TEMPLATE, {"whole": {"old": 1}, "flag": False, "named": [], "free": {}})


def is_copied(found, given):
    return comes_from_sample(found, settings(given), SAMPLES)


@pytest.mark.parametrize(
    ("blamed", "value", "expected"),
    [
        ("x-abc-y", "abc", True),
        ("x-ab-y", "ab", False),
        ("ab", "ab", True),
        ("abc", "abcd", False),
        ("key", "key: text", True),
        ("other", "key: text", False),
        ({"k": "text", "l": "other"}, "key: text", True),
        (["text"], "key: text", True),
        (["other"], "key: text", False),
        (["text"], "text", False),
        (["text"], 5, False),
        (5, "key: 5", False),
        (5, 5, True),
        (5, 6, False),
        (5.0, 5, False),
        (None, None, False),
        (True, True, False),
        ("my-key", {"my-key": 1}, True),
        ("my-item", ["my-item"], True),
        ("other", ["my-item"], False),
    ],
)
def test_a_wrong_value_that_was_made_from_a_sample(blamed, value, expected):
    assert is_copied(symptom("invalid-field", "spec.a", blamed), {"a": value}) is expected


@pytest.mark.parametrize(
    ("found", "given", "expected"),
    [
        (symptom("broken-yaml", "", "abc"), {"a": "abc"}, False),
        (symptom("template-fails", "", "abc"), {"a": "abc"}, False),
        (symptom("stray-text", "", "abc"), {"a": "abc"}, False),
        (symptom("wrong-type", "", "abc", is_text_for_collection=True), {"a": "abc"}, False),
        (symptom("wrong-type", "", "abc", wants_number=True), {"a": "abc"}, True),
        (symptom("wrong-type", "", 5), {"a": 5}, False),
        (symptom("wrong-type", "", 1.5), {"a": 1.5}, False),
        (symptom("invalid-field", "", "abc"), {"nameOverride": "abc"}, False),
        (symptom("invalid-field", "", "abc"), {"on": True, "a": "abc"}, True),
        (symptom("invalid-field", "spec.a", "a-word"), {"mode": "word"}, False),
        (symptom("invalid-field", "spec.a", "a-word"), {"mode": "word", "a": "a-word"}, True),
        (symptom("invalid-field", "spec.a", "word"), {"mode": "word"}, True),
        (symptom("invalid-field", "spec.image", "a-word"), {"mode": "word"}, True),
        (symptom("invalid-field", "spec.a", "a-word"), {"mode": ["word"]}, True),
        (symptom("invalid-field", "labels.v", f"1{DIGEST}"), {"tag": f"1{DIGEST}"}, False),
        (symptom("invalid-field", "spec.v", f"1{DIGEST}"), {"tag": f"1{DIGEST}"}, True),
        (symptom("invalid-field", "labels.v", "abc"), {"tag": "abc"}, True),
        (symptom("invalid-field", "selector.v", "abc"), {"a.name": "abc"}, False),
        (symptom("invalid-field", "selector.v", "abc"), {"a.other": "abc"}, True),
        (symptom("invalid-field", "spec.v", "abc"), {"a.name": "abc"}, True),
        (symptom("invalid-field", "spec.port", 0), {"a": "1e3"}, True),
        (symptom("invalid-field", "spec.containerPort", 0), {"a": "1e3"}, True),
        (symptom("invalid-field", "spec.targetPort", 0), {"a": "1e3"}, True),
        (symptom("invalid-field", "spec.replicas", 0), {"a": "1e3"}, False),
        (symptom("invalid-field", "spec.port", 0), {"a": "abc"}, False),
        (symptom("not-an-object", "", {"name": "my-a"}), {}, True),
        (symptom("not-an-object", "", {"name": "a"}), {}, False),
        (symptom("invalid-field", "", {"name": "my-a"}), {}, False),
        (symptom("unknown-field", "", "new"), {"whole.new": True}, True),
        (symptom("invalid-field", "", "new"), {"whole.new": True}, False),
        (symptom("unknown-field", "", "other"), {"whole.new": True}, False),
        (symptom("unknown-field", "", "old"), {"whole.old": 2}, False),
        (symptom("unknown-field", "", "new"), {"byKey.new": True}, False),
        (symptom("unknown-field", "", "new"), {"new": True}, False),
    ],
)
def test_the_kind_of_symptom_and_its_field_decide_whether_a_copy_counts(found, given, expected):
    assert is_copied(found, given) is expected


@pytest.mark.parametrize(
    ("message", "given", "expected"),
    [
        ("<.Values.x>: nil <a>", {"a": "b", "c": ["{{ .Values.x }}"]}, True),
        ("<.Values.y>: nil", {"a": "{{ .Values.x }}"}, False),
        ("<.Values.x>: nil", {"a": ".Values.x"}, False),
        ("nil", {"a": "{{ .Values.x }}"}, False),
        ("no template", {"a.useTemplate": True}, True),
        ("no template", {"a.useTemplate": False}, False),
        ("no template", {"a.useTemplate": 1}, False),
        ("no template", {"a": True}, False),
        ("nil", {"useTemplate": True}, False),
        ("can't iterate over true", {"a": True}, True),
        ("can't iterate over true", {"flag": True}, False),
    ],
)
def test_a_failure_that_a_sample_caused(message, given, expected):
    assert is_copied(symptom("template-fails", message=message), given) is expected
    assert not is_copied(symptom("broken-yaml", message=message), given)


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (symptom("stray-text", "", "%!s(bool=true)"), True),
        (symptom("stray-text", "", "%!s(int=1)"), False),
        (symptom("wrong-type", "spec.name", True), True),
        (symptom("wrong-type", "spec.claimName", True), True),
        (symptom("wrong-type", "spec.secretName", True), True),
        (symptom("wrong-type", "spec.name", 1), False),
        (symptom("wrong-type", "spec.size", True), False),
        (symptom("wrong-type", "spec.size", True, wants_number=True), True),
        (symptom("wrong-type", "spec.size", True, wants_number=False), False),
        (symptom("wrong-type", "spec.other", True, wants_number=True), False),
    ],
)
def test_true_that_was_given_for_a_name_or_a_number(found, expected):
    assert is_copied(found, {"a.size": True}) is expected


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"nameOverride": "release-name"}, True),
        ({"a.nameOverride": "x", "b.nameOverride": "x"}, True),
        ({"a.nameOverride": "x", "b.nameOverride": "y"}, False),
        ({"a": "x", "b": "x"}, False),
        ({"a": 1, "named": [{"name": "a"}, {"port": 1}]}, True),
        ({"named": [{"name": "a"}]}, False),
        ({"other": [{"port": 1}]}, False),
    ],
)
def test_two_objects_that_the_samples_gave_one_name(given, expected):
    assert is_copied(symptom("object-twice"), given) is expected
    assert not is_copied(symptom("invalid-field"), given)


@pytest.mark.parametrize(
    ("path", "given", "expected"),
    [
        ("data.x", {"whole": {"x": 1}}, True),
        ("x", {"whole": {"x": 1}}, False),
        ("data.x", {"whole": {"x": {"y": 1}}}, True),
        ("data.x", {"whole": {"y": 1}}, False),
        ("data.x", {"whole.x": 1}, False),
        ("data.asked", {"byKey": {"asked": 1}}, False),
        ("data.x", {"byKey": {"x": 1}}, True),
        ("data.sample", {"free": {"sample": 1}}, True),
        ("data.x", {"a": ["x"]}, True),
        ("data.x", {"a": "y: 1\nx: 1"}, True),
        ("data.x", {"a": "x y"}, False),
    ],
)
def test_a_repeated_key_that_no_template_asks_for(path, given, expected):
    assert is_copied(symptom("key-twice", path, path.split(".")[-1]), given) is expected


@pytest.mark.parametrize(
    ("path", "belongs_under", "given", "is_misplaced"),
    [
        ("spec.limits", "Resources", {"podResources": {"limits": 1}}, True),
        ("spec.limits", "resources", {"other": {"limits": 1}}, False),
        ("spec.limits", "", {"other": {"limits": 1}}, False),
        ("limits", "", {"other": [{"limits": 1}]}, False),
        ("spec.envFrom.0.ref.key", "", {"envFrom": [{"key": 1}]}, True),
        ("spec.envFrom.0.ref.key", "", {"envFrom": ["key"]}, False),
        ("spec.envFrom.0.ref.key", "", {"other": [{"key": 1}]}, False),
        ("env.0.env.0.key", "", {"env": [{"key": 1}]}, False),
        ("endpoints.0.action", "", {"metricRelabelings": [{"action": 1}]}, True),
        ("relabelings.0.action", "", {"metricRelabelings": [{"action": 1}]}, False),
    ],
)
def test_a_sample_in_the_wrong_place_is_the_charts_fault(path, belongs_under, given, is_misplaced):
    key = path.split(".")[-1]
    found = symptom("unknown-field", path, key, belongs_under=belongs_under)
    assert is_copied(found, given) is not is_misplaced
    assert is_copied(found._replace(problem=None), given)
    assert is_copied(symptom("invalid-field", path, key, belongs_under=belongs_under), given)


@pytest.mark.parametrize(
    ("blamed", "sample", "expected"),
    [
        ([1], [1], True),
        ([1, 0], [1], False),
        ([2, 0], [2], True),
        ([0.5, 0], [0.5], True),
        ([False, None], [False], True),
        ({"key": 0}, {"key": 1}, True),
        ({"outer": {"a": 0}}, {"outer": {"b": 0}}, False),
        ({"a": "text"}, ["text"], True),
        ("outer", {"outer": {"b": 0}}, True),
        (1, [1], False),
        (None, [None], False),
    ],
)
def test_only_distinctive_keys_and_scalars_are_shared_content(blamed, sample, expected):
    assert shares_content(blamed, sample) is expected


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"a": 1, "existingSecret.enabled": True}, True),
        ({"existingSecret.enabled": False}, False),
        ({"existingSecret.key": "a"}, False),
        ({"secret.enabled": True}, False),
        *(
            ({"existingSecret.enabled": True, f"existingSecret.{key}": "a"}, False)
            for key in ("name", "existingClaim", "secretName", "tlsSecretName")
        ),
        ({"existingSecret.enabled": True, "existingSecret.namespace": "a"}, True),
        ({"existingSecret.enabled": True, "other.name": "a"}, True),
    ],
)
def test_an_existing_object_that_is_turned_on_without_its_name(given, expected):
    assert lacks_a_name(symptom("refers-to-nothing"), settings(given)) is expected
    assert not lacks_a_name(symptom("invalid-field"), settings(given))
