"""An inline chart takes a model, a share, a network or a queue by an offer or a compiled row."""

import shutil

import pytest

from chartgen.commands.snapshot.cases.extras import EXTRAS
from chartgen.files.yaml import dump
from chartgen.settings.chart_schema import CHART_SETTINGS
from tests.chart.inline.charts import (
    ON,
    check_equal,
    inline_chart,
    plain,
    rendered,
)
from tests.chart.test_offers import SETTINGS
from tests.support.builders import edit
from tests.support.tools import chartgen

every_setting = pytest.mark.parametrize("name", [n for n in SETTINGS if n not in CHART_SETTINGS])


@pytest.fixture(scope="module")
def chart(tmp_path_factory):
    return inline_chart(tmp_path_factory.mktemp("inline"))


@every_setting
def test_helm_stops_until_chartgen_values_has_compiled_it(chart, helm, tmp_path, name):
    gpu = {**ON, **SETTINGS[name]}
    said = helm("template", chart, values={"gpu": gpu}, expect=1).err
    assert "[not-offered]" in said and name in said and "chartgen values CHART" in said
    (file := tmp_path / "mine.yaml").write_text(dump({"gpu": gpu}))
    chartgen("values", chart, "-f", file, "--in-place")
    assert plain(helm.objects(chart, None, "-f", file)) == rendered(helm.objects(chart), gpu)[0]


@every_setting
def test_an_offer_makes_it_work(chart, helm, tmp_path, name):
    chart = shutil.copytree(chart, tmp_path / "app")
    edit(chart / "chartgen.yaml", "valuesKey:", dump({"offers": [SETTINGS[name]]}) + "valuesKey:")
    chartgen("generate", chart)
    check_equal(helm, chart, SETTINGS[name])


@pytest.mark.parametrize("extra", EXTRAS)
def test_each_network_and_sharing_method_works(tmp_path, helm, extra):
    chart = inline_chart(tmp_path)
    edit(chart / "chartgen.yaml", "valuesKey:", dump({"offers": [EXTRAS[extra]]}) + "valuesKey:")
    chartgen("generate", chart)
    check_equal(helm, chart, EXTRAS[extra])
