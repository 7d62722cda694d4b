"""A migrated chart offers what its users' values need, and nothing else."""

import pytest

from chartgen.chart.edit.draft import Draft
from chartgen.commands.generate.old_offers import needed_offers
from chartgen.settings.config import Config
from chartgen.settings.profiles import load_profiles

L4 = {"deviceModels": ["l4"]}
TARGETS = {"targets": [{"match": "Deployment/*"}]}
NETWORK = {"fastNetwork": "infiniband"}
TABLES = {"models": {"l4": {"product": ["Our-L4"]}}}


@pytest.mark.parametrize(
    ("gpu", "offer"),
    [
        (L4 | {"count": 2, "vendor": "nvidia", "enabled": True}, L4),
        (L4 | {"vendor": ["nvidia"]}, L4 | {"vendor": ["nvidia"]}),
        (NETWORK, NETWORK),
        (NETWORK | {"count": 8}, NETWORK | {"count": 8}),
        (TARGETS, TARGETS),
        ({"nvidia": TABLES | {"resourceName": "a.io/b"}}, {"nvidia": TABLES}),
        ({"perWorkload": {"a": L4, "b": {"count": 2}}}, {"perWorkload": {"a": L4}}),
        ({"perWorkload": {"a": L4, "b": NETWORK}}, {"perWorkload": {"a": L4, "b": NETWORK}}),
        (L4 | NETWORK | {"count": 8}, L4 | NETWORK | {"count": 8}),
        (L4 | {"perWorkload": {"a": None}, "nvidia": {"env": []}}, L4),
        (L4 | {"perWorkload": None, "nvidia": None}, L4),
        (L4 | {"perWorkload": {"a": {"vendor": ["nvidia"]}}, "amd": TABLES}, L4),
        ({"deviceModels": []}, None),
        ({"deviceModels": ["no-such-model"]}, None),
        ({"vendor": ["nvidia"]}, None),
        (None, None),
        (True, None),
        ({"nvidia": True, "perWorkload": "a"}, None),
        ({"targets": "a"}, None),
    ],
)
def test_an_offer_has_only_the_settings_that_must_be_compiled(tmp_path, gpu, offer):
    workloads = {name: {"templates": ["templates/a.yaml"]} for name in "ab"}
    config = Config(profiles=("nvidia",), workloads=workloads)
    profiles = {"nvidia": load_profiles()["nvidia"]}
    offers = needed_offers(Draft(tmp_path), config, profiles, {}, [{"gpu": gpu}] * 2)
    assert offers == ([offer] if offer else [])


def test_every_case_is_read_under_the_charts_own_key(tmp_path):
    config = Config(profiles=("nvidia",), values_key="app.gpu")
    profiles = {"nvidia": load_profiles()["nvidia"]}
    blocks = [{}, L4, {"deviceModels": ["no-such-model"]}, NETWORK]
    cases = [{"app": {"gpu": block}} for block in blocks]
    assert needed_offers(Draft(tmp_path), config, profiles, {}, cases) == [L4, NETWORK]
