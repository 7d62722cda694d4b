"""values.yaml, its GPU settings and its schema follow the manifests."""

import json

import pytest

from chartgen.commands.generate.chart_values import (
    keep_new_workloads_off,
    merge_chart_values,
    merge_settings,
)
from chartgen.files.yaml import dump
from chartgen.settings.profiles import load_profiles
from tests.commands.generate.builders import build, config_of, merge_of, summary, template

VALUES, SCHEMA = "values.yaml", "values.schema.json"


def gpu(vendor, **own):
    """Give the settings of the workloads `a`, `b` and `new`, with the vendor of some."""
    overrides = {name: {"vendor": own[name]} if name in own else {} for name in ("a", "b", "new")}
    return {"vendor": vendor, "perWorkload": overrides}


def merged_settings(root, mine, old, new, **options):
    config = config_of("a", "b", "new")
    sides = build(config=config_of("a", "b"), settings=old), build(config=config, settings=new)
    merge = merge_of(root, {VALUES: dump({"gpu": mine})}, *sides, **options)
    merge_settings(merge, config, {}, ["gpu"])
    return merge


@pytest.mark.parametrize(
    ("mine", "new", "result", "clashes"),
    [
        (gpu("nvidia"), gpu("amd", a="nvidia"), gpu("amd", a="nvidia"), []),
        (gpu("intel"), gpu("nvidia", new="amd"), gpu("intel", new="amd"), []),
        (gpu("intel"), gpu("amd", a="nvidia", b="nvidia"), gpu("intel", new="amd"), []),
        (gpu("intel"), gpu("amd", a="nvidia", new="tpu"), gpu("intel", new="tpu"), ["b"]),
        (gpu("intel"), gpu("nvidia", b="amd"), gpu("intel"), ["b"]),
        (gpu("intel"), gpu("nvidia", b="intel"), gpu("intel"), []),
        (gpu("intel", b="amd"), gpu("nvidia", b="amd"), gpu("intel", b="amd"), []),
        (None, gpu("amd"), None, []),
    ],
)
def test_an_edited_vendor_stays_for_the_old_workloads_and_a_new_one_gets_its_own(
    tmp_path, mine, new, result, clashes
):
    merge = merged_settings(tmp_path, mine, gpu("nvidia"), new)
    assert merge.draft.read_values(VALUES) == {"gpu": result}
    keys = [conflict.place.key for conflict in merge.conflicts]
    assert keys == [f"gpu.perWorkload.{name}.vendor" for name in clashes]


def test_a_vendors_field_that_the_manifests_gain_is_no_clash_in_the_inline_style(tmp_path):
    config, new = config_of(style="inline"), {"nvidia": {"runtimeClassName": "ours"}}
    merge = merge_of(tmp_path, {VALUES: "gpu:\n  enabled: false\n"}, build(), build(settings=new))
    merge_settings(merge, config, {"nvidia": load_profiles()["nvidia"]}, ["gpu"])
    assert (merge.draft.read_values(VALUES)["gpu"], merge.conflicts) == ({"enabled": False}, [])


def test_a_vendor_that_a_workload_already_had_of_its_own_follows(tmp_path):
    sides = gpu("intel", b="amd"), gpu("nvidia", b="amd"), gpu("nvidia", b="tpu")
    merge = merged_settings(tmp_path, *sides)
    assert (merge.draft.read_values(VALUES), merge.conflicts) == (
        {"gpu": gpu("intel", b="tpu")},
        [],
    )


@pytest.mark.parametrize(
    ("old", "keep_mine", "remembered"),
    [
        ({"vendor": "nvidia"}, False, {"vendor": "nvidia", "enabled": True}),
        ({}, False, {"enabled": True}),
        ({}, True, {"vendor": "amd", "enabled": True}),
    ],
)
def test_a_clash_in_a_setting_comes_up_again(tmp_path, old, keep_mine, remembered):
    mine, new = gpu("intel") | {"enabled": False}, {"vendor": "amd", "enabled": True}
    merge = merged_settings(tmp_path, mine, old, new, keep_mine=keep_mine)
    assert merge.next_base.settings == remembered


@pytest.mark.parametrize(
    ("is_on", "settings", "off"), [(True, {}, ["new"]), (False, {}, []), (True, gpu("amd"), [])]
)
def test_only_a_new_workload_is_kept_off_the_maintainers_gpu(tmp_path, is_on, settings, off):
    old = build(config=config_of("moved"), layout={"Job/a": {"file": template("renamed")}})
    merge = merge_of(
        tmp_path, {VALUES: dump({"gpu": {"enabled": is_on}})}, old, build(settings=settings)
    )
    keep_new_workloads_off(merge, config_of("moved", "renamed", "new"))
    overrides = merge.draft.read_values(VALUES)["gpu"].get("perWorkload", {})
    assert overrides == {name: {"enabled": False} for name in off}
    notes = [f"new-workload-off values.yaml: gpu.perWorkload.{name}.enabled" for name in off]
    assert summary(merge, merge.draft.diagnostics) == notes


def schema_of(value):
    if isinstance(value, dict) and value:
        return {"properties": {key: schema_of(inner) for key, inner in value.items()}}
    return {"title": "any"}


def files_of(values):
    return {VALUES: dump(values), SCHEMA: json.dumps(schema_of(values), indent=2) + "\n"}


def test_a_dropped_value_and_its_rule_stay_only_for_an_edited_template(tmp_path):
    old = files_of({"web": {"read": 1, "unread": 2, "port": 3}, "flat": {"a": 1}, "gone": 1})
    readers = {template(name): "{{ .Values.web.read }}" for name in "ab"}
    new = files_of({"web": {"port": 4}, "flat": 1})
    merge = merge_of(tmp_path, old | readers, build(old), build(new))
    merge_chart_values(merge)
    values = {"web": {"read": 1, "port": 4}, "flat": 1}
    assert merge.draft.read_values(VALUES) == values
    assert json.loads(merge.draft.read(SCHEMA)) == schema_of(values)
    assert summary(merge, merge.draft.diagnostics) == ["value-still-used values.yaml: web.read"]
    assert "templates/a.yaml, templates/b.yaml." in merge.draft.diagnostics[0].message


def test_a_clash_over_a_map_leaves_the_schema_to_follow(tmp_path):
    old, new = files_of({"a": {"b": 1}}), files_of({"a": 1})
    merge = merge_of(tmp_path, old | {VALUES: "a: {b: 2}\n"}, build(old), build(new))
    merge_chart_values(merge)
    assert json.loads(merge.draft.read(SCHEMA)) == schema_of({"a": 1})
    assert summary(merge, merge.conflicts) == ["edit-conflict values.yaml:1: a"]
