"""Which settings need an offer, and the rows that they get."""

import pytest

from chartgen.chart.compile.offers import OfferCompiler, needs_offer, pod_settings
from chartgen.settings.config import Config
from chartgen.settings.profiles import load_profiles
from tests.chart.generating import error_of


def compiler(kinds=("batch/Job",), **settings):
    return OfferCompiler(Config(profiles=("nvidia",), **settings), load_profiles(), {}, kinds, "")


def offer_for(values, **options):
    """Compile one offer. Adding it twice must add no row."""
    offers = compiler(**options)
    offers.add(values)
    rows = list(offers.offers[0]["rows"])
    offers.add(values)
    assert [each["rows"] for each in offers.offers] == [rows]
    return offers.offers[0]


def fields_of(offer):
    return {name for row in offer["rows"] for name in row} - {"when", "isOffered"}


@pytest.mark.parametrize(
    ("values", "settings"),
    [
        ({"count": 1, "compiledRow": [], "targets": [], "perWorkload": None}, [{"count": 1}]),
        (
            {
                "count": 1,
                "perWorkload": {"a": {"count": 2}, "b": {"count": None}, "c": {"access": "host"}},
            },
            [{"count": 1}, {"count": 2}, {"count": 1}, {"access": "host"}],
        ),
        ({"targets": [{"count": 2}], "perWorkload": {"a": {}}}, [{"count": 2}]),
    ],
)
def test_the_settings_that_a_pod_can_get(values, settings):
    assert list(pod_settings(values)) == settings


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"deviceModels": [], "queueName": "", "shareClaim": False, "fastNetwork": "none"}, False),
        ({"amd": {"imageRules": [], "env": [1]}, "nvidia": None, "intel": {"models": {}}}, False),
        ({"amd": {"models": None}}, True),
        ({"networkAdapters": 0}, True),
        ({"ownModels": ["l4"]}, True),
        ({"perWorkload": {"a": {"queueName": "none"}}}, True),
    ],
)
def test_a_setting_that_is_off_needs_no_offer(values, expected):
    assert needs_offer(values, ["nvidia", "amd"]) is expected


@pytest.mark.parametrize(
    ("values", "summary"),
    [
        ({"queueName": "a", "count": 2, "ownModels": ["l4"]}, "{queueName: a}"),
        ({"fastNetwork": "infiniband", "count": 2}, "{fastNetwork: infiniband, count: 2}"),
        ({"fastNetwork": "infiniband"}, "{fastNetwork: infiniband}"),
    ],
)
def test_a_summary_has_what_a_user_must_give(values, summary):
    assert offer_for(values)["summary"] == summary


@pytest.mark.parametrize(
    ("values", "fact", "expected"),
    [
        ({"fastNetwork": "infiniband", "count": 2}, "devices", {"2"}),
        ({"fastNetwork": "infiniband", "networkAdapters": 1}, "devices", set()),
        ({"fastNetwork": "none", "queueName": "a"}, "devices", set()),
        ({"deviceMemory": "40Gi"}, "deviceClassName", {"gpu.nvidia.com"}),
        ({"deviceModels": ["l4"]}, "deviceClassName", set()),
    ],
)
def test_a_row_names_the_facts_that_it_assumed(values, fact, expected):
    rows = offer_for(values)["rows"]
    assert {value for row in rows for value in row["when"].get(fact, ())} == expected


def test_rows_for_a_daemonset_and_for_claims_come_only_where_they_can_be_used():
    l4, split = {"deviceModels": ["l4"]}, {"splitTerms", "otherTerms"}
    assert fields_of(offer_for(l4, kinds=["apps/DaemonSet"])) - fields_of(offer_for(l4)) == split
    values = {"access": "dra", "adminAccess": True}
    assert fields_of(offer_for(values)) == {"claim"}
    assert fields_of(offer_for(values, is_minimal=True)) == set()


def test_an_offer_fails_only_if_no_pod_can_have_it():
    assert error_of(compiler(["a/B"]).add, {"queueName": "a"}).code == "kind-has-no-queue"
    rows = offer_for({"queueName": "a"}, kinds=["a/B", "batch/Job"])["rows"]
    assert [row["when"]["kind"] for row in rows] == [["batch/Job"]]
    values = {"deviceModels": ["l4"], "perWorkload": {"a": {"deviceModels": ["l44"]}}}
    assert "l44" in error_of(compiler().add, values).message


def test_only_a_listed_vendor_has_rows_for_the_whole_list():
    values = {"deviceMemory": "16Gi", "vendor": ["amd", "intel"]}
    alone = offer_for({"deviceMemory": "16Gi"})["rows"]
    assert offer_for(values)["rows"] == alone


def test_the_error_is_that_of_the_requested_access():
    values = {"access": "host", "deviceShare": "1g.10gb", "deviceModels": ["l44"]}
    assert "access=host" in error_of(compiler().add, values).message


def test_a_users_tables_reach_the_rows():
    models = {"mine": {"product": ["Mine"], "memory": 8}}
    assert "Mine" in str(
        offer_for({"deviceModels": ["mine"], "nvidia": {"models": models}})["rows"]
    )


def test_a_table_that_changes_the_vendors_basic_fields_has_rows_for_them():
    rules = [{"name": "a/b", "newName": "c/d", "tag": "*"}]
    assert "imageRules" in fields_of(offer_for({"nvidia": {"imageRules": rules}}))


@pytest.mark.parametrize(
    ("models", "vendors", "expected"),
    [
        (["l4", "mi300x"], [], {"nvidia", "amd"}),
        (["l4", "mi300x"], ["amd"], {"amd"}),
        (["l4"], [], {"nvidia"}),
    ],
)
def test_an_offer_has_rows_for_each_chosen_vendor_that_can_meet_it(models, vendors, expected):
    offers = OfferCompiler(Config(profiles=("nvidia", "amd")), load_profiles(), {}, [], "")
    offers.add({"deviceModels": models, "vendor": ["nvidia", "amd"][: len(models)]}, vendors)
    (offer,) = offers.offers
    assert {name for row in offer["rows"] for name in row["when"]["vendor"]} == expected


def test_each_target_each_kind_and_each_count_of_a_network_is_offered():
    targets = [{"match": f"Job/{n}", "fastNetwork": "infiniband", "count": n} for n in (1, 2)]
    kinds = [{"group": "a", "kind": kind, "pools": [{"podSpec": "spec"}]} for kind in "BC"]
    offers = compiler()
    offers.add({"targets": targets, "workloadKinds": kinds})
    of_targets, of_kinds, *networks = offers.offers
    assert [target["count"] for target in of_targets["rows"][0]["targets"]] == [1, 2]
    assert list(of_kinds["rows"][0]["customKinds"]) == ["a/B", "a/C"]
    summaries = [f"{{fastNetwork: infiniband, count: {n}}}" for n in (1, 2)]
    assert [offer["summary"] for offer in networks] == summaries
