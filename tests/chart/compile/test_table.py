"""The rows, selectors and other entries of a chart's table."""

from types import SimpleNamespace

import pytest

from chartgen.chart.compile.messages import messages_for
from chartgen.chart.compile.rows import Situation, as_rows, changed_fields
from chartgen.chart.compile.table import chart_entries, shared_entries, table_text
from chartgen.chart.compile.vendors import (
    cluster_facts,
    device_names,
    vendor_rows,
    vendor_situations,
)
from chartgen.chart.compile.workloads import (
    custom_kinds,
    has_conditions,
    selectors_by_template,
    target_selector,
)
from chartgen.settings.chart_schema import POD_SETTINGS, VENDOR_TABLES
from chartgen.settings.config import Config
from chartgen.settings.platforms import platform_names
from chartgen.settings.profiles import load_profiles
from chartgen.settings.project import Project

MINIMAL = Config(profiles=("nvidia",), is_minimal=True)


@pytest.mark.parametrize(
    ("all_facts", "conditions"),
    [
        ([{"a": 1, "b": 1}, {"a": 1, "b": 2}], [{"a": [1]}]),
        (
            [{"a": 1, "b": 1}, {"a": 2, "b": 1}, {"a": 1, "b": 2}],
            [{"a": [1]}, {"a": [2], "b": [1]}],
        ),
        ([{"c": 2}, {"c": 1}], [{"c": [2, 1]}]),
        ([{"a": 1}, {"a": 1}, {"a": 1, "c": 1}], [{"a": [1]}, {"a": [1], "c": [1]}]),
    ],
)
def test_equal_fields_share_few_rows(all_facts, conditions):
    situations = [Situation(facts, {"x": 1, "y": 2}) for facts in all_facts]
    rows = as_rows(situations, {"a": [1, 2], "b": [1, 2]})
    assert rows == [{"when": when, "x": 1, "y": 2} for when in conditions]


def test_a_removed_field_changes_to_null():
    assert changed_fields({"a": 1, "b": 1, "c": 1}, {"a": 1, "b": 2, "d": 1}) == {
        "b": 2,
        "c": None,
        "d": 1,
    }


def test_a_vendors_row_lacks_what_values_yaml_has_and_what_the_chart_cannot_use():
    data = {
        "image": "",
        "env": [{"name": "A"}],
        "podLabels": {"a": "1", "b": "2"},
        "nodeSelector": {"a": "1"},
        "models": {"m": {}},
        "openclIcd": {"filename": "a"},
        "deviceClassName": "a",
        "runtimeHandler": "a",
    }
    profiles = {"acme": SimpleNamespace(data=data), "empty": SimpleNamespace(data={})}
    block = {"acme": {"env": [], "podLabels": {"a": "3"}, "nodeSelector": None}, "empty": None}
    assert vendor_rows(MINIMAL, profiles, block) == [
        {"when": {"vendor": ["acme"]}, "podLabels": {"b": "2"}}
    ]


def test_image_rules_of_the_values_stay_in_their_offer():
    tables = {"imageRules": [{"name": "a", "tag": "*", "newTag": "*-b"}]}
    (situation,) = vendor_situations(
        MINIMAL, "acme", SimpleNamespace(data={}), {"acme": tables}, tables
    )
    assert list(situation.fields) == ["imageRules"]


def test_the_facts_of_a_cluster_and_the_names_of_devices():
    facts = cluster_facts(Config(project=Project(platforms={"ours": None})))
    assert facts == {
        "platform": ["", *platform_names(), "ours"],
        "createRuntimeClass": [False, True],
    }
    data = {"resourceName": "a", "deviceClassName": "b", "deviceNames": ["a", "c"]}
    assert device_names({"x": SimpleNamespace(data=data), "y": SimpleNamespace(data={})}) == [
        "a",
        "b",
        "c",
    ]


@pytest.mark.parametrize(
    ("workload", "selector"),
    [
        ({"labels": {}}, {}),
        ({"kinds": ["Job", "Pod"]}, {"match": "^(Job|Pod)/.*/.*$"}),
        ({"name": "*a"}, {"match": "^(.*)/.*a/.*$"}),
        ({"pool": "a"}, {"match": "^(.*)/.*/a$"}),
        ({"container": "a*", "containers": ["b"]}, {"container": "^a.*$", "containers": ["b"]}),
        *(
            ({name: "a"}, {"conditions": {name: "a"}})
            for name in ("labels", "hasContainer", "poolsOf")
        ),
    ],
)
def test_a_workloads_selector(workload, selector):
    config = Config(
        templates=("templates/a", "templates/b"),
        workloads={"k": {"templates": ["templates/a"], **workload}},
    )
    assert selectors_by_template(config) == {"a": [{"key": "k", **selector}], "b": []}
    assert has_conditions(config) is ("conditions" in selector)


@pytest.mark.parametrize(
    ("match", "selector"),
    [
        ("Job/a/*", {"match": "^Job/a/.*$"}),
        ("Job/a", {"match": "^Job/a/[^/]*$", "isForOnePool": True}),
        ("*", {"match": "^.*/[^/]*$", "isForOnePool": False}),
    ],
)
def test_a_targets_selector(match, selector):
    assert target_selector({"match": match, "count": 2}) == {**selector, "count": 2}


def test_a_kinds_first_entry_wins_without_what_only_warnings_use():
    advice = dict.fromkeys(
        ("affinityAdvice", "companionAdvice", "featureFlags", "hasSharedMemory", "knownResources"),
        "a",
    )
    pool = {
        "podSpec": "a",
        "name": None,
        "lacks": {"a": "Do so.", "b": ""},
        "when": advice,
        **advice,
    }
    entries = [{"group": "g", "kind": "K", "pools": pools} for pools in ([pool], [])]
    assert custom_kinds(entries) == {"g/K": [{"podSpec": "a", "lacks": {"a": True}, "when": {}}]}


def test_aliases_refuse_the_standard_key_unless_that_is_an_alias_too():
    rule = {"when": "gpu.type", "is": "a", "set": "vendor", "to": "amd"}
    config = Config(aliases={"gpu.n": "count", "gpu.count": "vendor"}, value_aliases=(rule,))
    assert chart_entries(config, [])["aliases"] == [
        {"from": "gpu.n", "setting": "count"},
        {"from": "gpu.count", "setting": "vendor", "refused": "gpu.vendor"},
        {"from": "gpu.type", "is": "a", "setting": "vendor", "to": "amd"},
    ]


def test_a_chart_has_the_messages_that_it_uses_with_its_own_keys():
    config = Config(aliases={"cloud": "clusterPlatform", "other": "cluster"})
    assert messages_for('"platform-recognised" "invalid-values" ambiguous-target', config) == {
        "invalid-values": "{setting} {problem}",
        "platform-recognised": "this cluster looks like {platform}. If it is not, set cloud.",
    }


def test_the_shared_entries_list_keys_and_choices():
    table = shared_entries(Config(), {}, load_profiles(), {}, "")
    assert set(table["keys"]["needOffer"]) == {*POD_SETTINGS, *VENDOR_TABLES, "ownModels"}
    assert table["keys"]["workload"] == [] and "perWorkload" in table["keys"]["settings"]
    assert table["choices"]["enabled"] == [True, False] and "shareClaim" not in table["choices"]
    assert set(table["choices"]["access"]) == {"auto", "devicePlugin", "dra", "host"}


def test_a_table_has_the_comments_of_its_style_and_no_empty_entry():
    table = {"a": 1, "offers": [], "rows": 1}
    assert table_text(table).startswith("a: 1\n# What a pod gains.")
    assert table_text(table, is_inline=True).startswith("a: 1\n# What a platform changes.")
