"""An inline chart takes a model, a share, a network or a queue by an offer or a compiled row."""

import pytest

from chartgen.commands.snapshot.cases.extras import EXTRAS
from chartgen.files.yaml import dump
from chartgen.helm.driver import BatchCase
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart
from chartgen.settings.chart_schema import CHART_SETTINGS
from tests.chart.inline.charts import (
    EVERY_FIELD,
    ON,
    check_equal,
    inline_chart,
    plain,
    rendered,
)
from tests.chart.test_offers import SETTINGS, with_offers
from tests.support.sampling import share_of
from tests.support.tools import HELMS, HelmCli, chartgen

TWO_PROFILES = ("--profile=nvidia", "--profile=amd")
NAMES = [name for name in SETTINGS if name not in CHART_SETTINGS]
OFFERS = [*(SETTINGS[name] for name in NAMES), *EXTRAS.values()]


@pytest.fixture(scope="module")
def chart(tmp_path_factory):
    return inline_chart(tmp_path_factory.mktemp("inline"), EVERY_FIELD, *TWO_PROFILES)


@pytest.fixture(scope="module")
def offering(chart, tmp_path_factory):
    return with_offers(chart, tmp_path_factory.mktemp("offering") / "app", OFFERS)


@pytest.fixture(scope="module")
def off(chart, newest_helm):
    """The chart's objects with GPU access off."""
    return newest_helm.objects(chart)


@pytest.mark.slow
@pytest.mark.parametrize("name", share_of(NAMES, 1, 4))
def test_helm_stops_with_the_remedy(chart, newest_helm, name):
    gpu = {**ON, **SETTINGS[name]}
    said = newest_helm("template", chart, values={"gpu": gpu}, expect=1).err
    assert "[not-offered]" in said and name in said and "chartgen values CHART" in said


@pytest.mark.slow
@pytest.mark.parametrize("name", share_of(NAMES, 2, 5))
def test_chartgen_values_makes_it_work(chart, off, newest_helm, tmp_path, name):
    """A part of the settings is enough, since a wrapped chart's test compiles each of them."""
    gpu = {**ON, **SETTINGS[name]}
    (file := tmp_path / "mine.yaml").write_text(dump({"gpu": gpu}))
    chartgen("values", chart, "-f", file, "--in-place")
    assert plain(newest_helm.objects(chart, None, "-f", file)) == rendered(off, gpu)[0]


@pytest.mark.slow
@pytest.mark.parametrize("version", HELMS)
def test_an_offer_makes_it_work(offering, off, version):
    cases = [{**ON, **offer} for offer in share_of(OFFERS, HELMS.index(version), len(HELMS))]
    driver = ScratchChart(Helm(HelmCli(version).path), offering).driver()
    results = driver.render({}, [BatchCase({"gpu": gpu}) for gpu in cases])
    for gpu, objects in zip(cases, results, strict=True):
        assert plain([each.data for each in objects]) == rendered(off, gpu)[0], gpu


@pytest.mark.slow
def test_an_offer_of_image_rules_works_where_no_profile_has_any(tmp_path, newest_helm):
    gpu = SETTINGS["nvidia.imageRules"]
    only_nvidia = inline_chart(tmp_path / "a", EVERY_FIELD, "--profile=nvidia")
    check_equal(newest_helm, with_offers(only_nvidia, tmp_path / "b", [gpu]), gpu)
