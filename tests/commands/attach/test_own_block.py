"""Noticing that a chart uses the values key already, or has GPU values of its own."""

import pytest

from chartgen.chart.edit.draft import Draft
from chartgen.commands.attach.own_block import (
    check_key_is_free,
    existing_gpu_switch_warnings,
    likely_aliases,
)
from chartgen.diagnostics import Place
from chartgen.settings.config import Config
from tests.commands.attach.support import APP, refusal
from tests.support.builders import CHART_YAML, write_chart

SCHEMA = {"values.schema.json": '{"properties": {"gpu": {}}}'}


def depending_on(entry):
    return {"Chart.yaml": f"{CHART_YAML}dependencies: [{entry}]\n"}


@pytest.mark.parametrize(
    ("key", "files", "user"),
    [
        ("gpu", SCHEMA, "values.schema.json"),
        ("gpu", {**SCHEMA, APP: "{{ .Values.gpu }}"}, APP),
        ("gpu", depending_on("{name: gpu}"), "Chart.yaml"),
        ("gpu", depending_on("{name: db, alias: gpu}"), "Chart.yaml"),
        ("global", {}, "Chart.yaml"),
        ("tags", {}, "Chart.yaml"),
    ],
)
def test_the_file_that_uses_the_key_is_named(tmp_path, key, files, user):
    error = refusal(check_key_is_free, Draft(write_chart(tmp_path, files)), Config(key), {})
    assert (error.code, error.place) == ("values-key-occupied", Place(str(tmp_path / user)))


def test_a_value_occupies_the_key_though_no_template_reads_it(tmp_path):
    error = refusal(check_key_is_free, Draft(write_chart(tmp_path)), Config(), {"gpu": False})
    assert (error.code, error.place.file) == ("values-key-occupied", str(tmp_path / "values.yaml"))


def test_a_subchart_under_an_alias_leaves_its_name_free(tmp_path):
    draft = Draft(write_chart(tmp_path, depending_on("{name: gpu, alias: db}")))
    assert check_key_is_free(draft, Config(), {}) is None


BY_HAND = "and an --alias for each of its values"


@pytest.mark.parametrize(
    ("values", "texts", "expected"),
    [
        *(
            ({key: False}, {APP: key}, [("values.yaml", key, f"--alias {key}=enabled")])
            for key in ("useGPU", "nvidia", "cuda", "rocm")
        ),
        (
            {"a": {"gpu": {"enabled": False, "num": 1}}, "cuda": True},
            {"templates/_a.tpl": ".a.gpu cuda nvidia.com/gpu"},
            [("values.yaml", "a.gpu", "--values-key a.gpu --alias a.gpu.num=count")],
        ),
        ({"cuda": True}, {APP: "cudas barracuda", "templates/other.yaml": "cuda"}, []),
        ({"cuda": "12", "gpus": {"enabled": 1}, "tls": True}, {APP: "cuda gpus tls"}, []),
        ({}, {APP: "a\n  nvidia.com/gpu: 1"}, [(APP, None, BY_HAND)]),
        ({}, {APP: "amd.com/gpu: 1"}, [(APP, None, BY_HAND)]),
        ({}, {APP: "a  # nvidia.com/gpu\namd.com/gpus: 1"}, []),
    ],
)
def test_a_switch_that_the_chosen_templates_use_is_warned_of(tmp_path, values, texts, expected):
    got = existing_gpu_switch_warnings(Draft(tmp_path), Config(templates=(APP,)), values, texts)
    assert [(each.place, each.remedy.partition("--adopt ")[2]) for each in got] == [
        (Place(str(tmp_path / file), key=key), f"{flags}.") for file, key, flags in expected
    ]


@pytest.mark.parametrize(
    ("block", "aliases", "expected"),
    [
        *(
            ({key: 1}, {}, [f"{key}=count"])
            for key in ("num", "number", "amount", "quantity", "gpus", "deviceCount")
        ),
        ({"number": True, "amount": "1", "Count": 1, "gpusEach": 1}, {}, []),
        ({"num": 1, "gpus": 1, "type": "amd", "make": "amd"}, {}, ["type=vendor", "num=count"]),
        ({"num": 1, "count": 1, "type": "amd", "vendor": "amd"}, {}, []),
        ({"num": 1}, {"other": "count"}, []),
        ({"name": "amd.com/gpu", "list": ["a"], "empty": ""}, {}, ["name=amd.resourceName"]),
        ({"name": "amd.com/gpu"}, {"gpu.name": "nvidia.resourceName"}, []),
        ({"name": "habana.ai/gaudi"}, {}, []),
        (True, {}, []),
    ],
)
def test_aliases_are_suggested_for_the_keys_that_need_one(block, aliases, expected):
    config = Config(profiles=("amd", "custom", "ours"), aliases=aliases)
    got = likely_aliases({"gpu": block}, ("gpu",), config)
    assert got == [f"--alias gpu.{each}" for each in expected]
