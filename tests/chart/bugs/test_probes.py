"""Each probe suggests the values that users give, and leaves the others alone."""

import pytest

from chartgen.chart.bugs import probes
from chartgen.helm.scratch import Trial
from chartgen.tree.overlay import merge
from chartgen.tree.paths import nest
from tests.chart.bugs.made_up import as_yaml, by_name, looped, printed, samples_of, settings, when


def suggested(probe, defaults, template="", given=None, schema=None):
    """Run a probe on a chart that has these defaults, and prints each unless told otherwise."""
    values = merge(nest(name.split("."), value) for name, value in defaults.items())
    samples = samples_of(template or printed(*defaults), values, schema)
    return by_name(probe(samples, settings(given or {})))


def test_empty_maps_and_lists_get_their_likeliest_sample():
    defaults = {"a": {}, "b": [], "full": [1], "text": "", "taken": {}, "closed": []}
    given, schema = {"taken.x": 1}, {"closed": {"const": []}}
    found = suggested(probes.fill_empty_values, defaults, as_yaml(*defaults), given, schema)
    assert found == {"a": {"my-a": "sample"}, "b": [{"name": "my-b"}]}


def test_only_a_loop_over_one_entry_gets_a_second():
    defaults = {"a": ["x"], "b": {"x": 1}, "c": ["x"], "two": [1, 2], "whole": ["x"]}
    template = "".join(map(looped, ("a", "b", "c", "two"))) + as_yaml("whole")
    found = suggested(probes.add_second_entries, defaults, template, {"c": ["y"]})
    assert found == {"a": ["x", "x2"], "b": {"x": 1, "x2": 2}, "c": ["y", "y2"]}


FIXED = ("type", "kind", "protocol", "operator", "effect", "pullPolicy", "version", "scheme")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("web", "web2"),
        ("--a-b.c/d_1", "--a-b.c/d_12"),
        ("/data", "/data2"),
        ("my-A: b", "my-A: b2"),
        ("Always", "Always"),
        ("two words", "two words"),
        ("80", "81"),
        ("a-b.c:80", "a-b.c:81"),
        (":80", ":81"),
        (80, 81),
        (0.5, 0.5),
        (True, True),
        (
            {"name": "", "path": None, "other": ""},
            {"name": "second", "path": "second", "other": ""},
        ),
        ({"name": "a", "in": [{"port": 1}]}, {"name": "a2", "in": [{"port": 2}]}),
        *(({key: "a"}, {key: "a"}) for key in FIXED),
        ({"actions": ["a"]}, {"actions": ["a"]}),
    ],
)
def test_a_second_item_has_other_names_and_ports(first, second):
    assert probes.with_two_entries([first], takes_any_key=False) == [first, second]


@pytest.mark.parametrize(
    ("value", "takes_any_key", "added"),
    [
        ({"requests": 1}, True, {"limits": {"cpu": 1}}),
        ({"runAsNonRoot": True}, False, {"runAsUser": 1000}),
        ({"tcpSocket": {}}, False, {"periodSeconds": 5}),
        ({"a": {"b": 1}}, True, {"a2": {"b": 2}}),
        ({"80": True}, True, {"81": True}),
        ({"my-a": True}, False, {"my-a2": True}),
        ({"sample": True}, False, {"sample2": True}),
        ({"a/b": True}, False, {"a/b2": True}),
        *(({key: 1}, False, {}) for key in ("samples", "asample", "dummy-a")),
        ({"a": 1, "b": 1}, True, {}),
        ({}, True, {}),
    ],
)
def test_a_second_key_is_one_that_the_map_takes(value, takes_any_key, added):
    assert probes.with_two_entries(value, takes_any_key=takes_any_key) == value | added


@pytest.mark.parametrize(
    ("name", "default", "use", "expected"),
    [
        ("ingress.host", "a", printed, "*.example.com"),
        ("httpRoute.hostNames", ["a"], looped, ["*.example.com"]),
        (
            "ingress.rules",
            [{"host": "a", "hosts": 1}],
            looped,
            [{"host": "*.example.com", "hosts": 1}],
        ),
        ("ingress.hosts", ["a"], as_yaml, None),
        ("ingress.hostPath", "a", printed, None),
        ("database.host", "a", printed, None),
        ("schedule", "0 3 * * *", printed, "*/5 * * * *"),
        ("schedule", "0 0 3 * * *", printed, None),
        ("other", "0 3 * * *", printed, None),
        ("extraArgs", ["a"], looped, ["1e3"]),
        ("extraArgs", "a", printed, None),
        *((name, "a", printed, "1e3") for name in ("dbPassword", "token", "value")),
        ("tokenFile", "a", printed, None),
        ("password", "", printed, None),
        ("group", {"password": "a"}, printed, None),
        *(
            (name, {"a": "b"}, looped, {"a": "1e3"})
            for name in ("annotations", "podLabels", "env", "envs", "extraEnvVars")
        ),
        ("env", ["sample"], looped, None),
        ("labels.a", "sample", printed, None),
        ("envFiles", {"a": "b"}, looped, None),
        ("other", {"a": "sample"}, looped, {"a": "1e3"}),
    ],
)
def test_texts_that_need_quotes(name, default, use, expected):
    found = suggested(probes.use_unusual_strings, {name: default}, use(name))
    assert found.get(name) == expected


def test_a_loop_over_all_the_values_is_no_loop_over_free_texts():
    template = "{{ range $key, $value := .Values }}\nk: {{ $value }}\n{{ end }}"
    found = suggested(probes.use_unusual_strings, {"a": "b", "token": "c"}, template)
    assert found == {"token": "1e3"}


def test_tags_get_a_digest_or_become_numbers():
    defaults = {"a.tag": "v1", "b.tag": None, "c.tag": "v1@sha256:0", "d.tag": 1, "e.name": "a"}
    defaults |= {"f.tag": "", "f.digest": "", "g.tag": "", "g.sha": ""}
    digest = "@sha256:" + "0123456789abcdef" * 4
    expected = {"a.tag": f"v1{digest}", "b.tag": f"1.2.3{digest}"}
    assert suggested(probes.pin_tags, defaults) == expected
    tags = ("a.tag", "b.tag", "f.tag", "g.tag")
    assert suggested(probes.unquote_tags, defaults) == dict.fromkeys(tags, 1.2)


def test_printed_ids_become_as_large_as_openshifts():
    ids = ("runAsUser", "fsGroup", "uid", "gid", "userId", "groupID")
    defaults = dict.fromkeys((*ids, "users", "id"), 1) | {"user": "a", "group": True}
    template = printed(*defaults) + when("a.uid")
    found = suggested(probes.enlarge_ids, defaults | {"a.uid": 1}, template)
    assert found == dict.fromkeys(ids, 1000680000)


def test_only_kubernetes_maps_that_are_printed_whole_are_removed():
    full = ("a.resources", "byKey.resources", "taken.resources", "other")
    defaults = {name: {"x": 1} for name in (*full, "plain.resources")} | {"empty.resources": {}}
    template = as_yaml(*full, "empty.resources") + printed("byKey.resources.x", "plain.resources")
    found = suggested(probes.remove_default_maps, defaults, template, {"taken": {}})
    assert found == {"a.resources": None}


def test_each_empty_override_gets_a_name_of_its_own():
    defaults = {"a_b.nameOverride": "", "fullnameOverride": "a", "namespace": "", "name": ""}
    found = suggested(probes.override_names, defaults, given={"namespace": "a"})
    assert found == {"a_b.nameOverride": "other-a-b-nameoverride"}


def test_names_and_ports_change_unless_another_value_has_the_same_default():
    defaults = {"httpPort": 80, "a.port": 90, "b.port": 90, "c.port": "70", "ports": 60}
    defaults |= {"name": "web", "a.name": "twin", "b.name": "twin", "a.portName": "twin"}
    defaults |= {"c.name": 5, "c.portName": "", "taken.port": 50, "title": "x", "d.name": ""}
    defaults |= {"serviceAccount.name": "", "a.serviceAccount.name": "twin"}
    assert suggested(probes.change_names_and_ports, defaults, given={"taken.port": 1}) == {
        "httpPort": 91,
        "name": "web2",
        "a.portName": "twin2",
        "serviceAccount.name": "other-serviceaccount-name",
    }


def test_an_account_with_a_switch_is_named_with_the_switch_on_and_off():
    names = ("serviceAccount.a.name", "serviceAccount.b.name", "serviceAccount.a.b.name")
    accounts = {"a": {"create": True, "b": {"create": True}}, "b": {"create": "yes"}}
    samples = samples_of(printed(*names), {"serviceAccount": accounts})
    assert list(map(by_name, probes.use_existing_accounts(samples))) == [
        {"serviceAccount.a.create": create, names[0]: "other-serviceaccount-a-name"}
        for create in (True, False)
    ]


def test_empty_values_for_existing_objects_are_set():
    defaults = {"existingClaim": "", "existingSecret.on": False, "existingSecret.a.b": ""}
    defaults |= {"existingA": "a", "existingList": [], "existingB": "", "existingC": "", "a": ""}
    given, schema = {"existingB": "a"}, {"existingC": {"const": ""}}
    found = suggested(probes.use_existing_objects, defaults, "", given, schema)
    assert found == {"existingClaim": "my-existingclaim", "existingSecret.on": True}


def test_the_longest_release_name_is_not_hidden_by_an_override():
    values = {"nameOverride": "a", "fullnameOverride": "a", "namespaceOverride": "a"}
    trial = probes.with_longest_name(Trial(values=values))
    assert (len(trial.release), trial.values) == (53, {"namespaceOverride": "a"})
