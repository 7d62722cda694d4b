"""chartgen.yaml follows the workloads that the manifests gain and lose."""

from dataclasses import replace

import pytest

from chartgen.commands.generate.chart_config import merge_config
from chartgen.files.yaml import dump
from tests.commands.generate.builders import build, config_of, merge_of, template

NVIDIA, AMD = ({"enabled": True, "vendor": name} for name in ("nvidia", "amd"))


def merged(root, mine, old, new, *, files, settings=({}, {}), keep_mine=False):
    """Merge three configs in a chart that has the templates named in `files`."""
    data = {"apiVersion": "chartgen/v3", "profiles": list(mine.profiles), "kinds": list(mine.kinds)}
    data |= {
        "templates": list(mine.templates),
        "workloads": mine.workloads,
        "snapshot": mine.snapshot,
    }
    texts = {"chartgen.yaml": dump(data), **dict.fromkeys(map(template, files), "")}
    sides = [
        build(dict.fromkeys(config.templates, ""), config=config, settings=values)
        for config, values in zip((old, new), settings, strict=True)
    ]
    merge = merge_of(root, texts, *sides, keep_mine=keep_mine)
    return merge, merge_config(merge, mine, "inline")


def test_the_lists_take_the_additions_and_removals_of_both_sides(tmp_path):
    mine = config_of(profiles=("mine", "kept", "dropped", "both"))
    old = config_of(profiles=("kept", "dropped", "unwanted"))
    new = config_of(profiles=("added", "both", "kept", "unwanted"), snapshot={"values": ["ci/a"]})
    merge, config = merged(tmp_path, mine, old, new, files="")
    assert config.profiles == ("mine", "kept", "both", "added")
    assert (config.style, config.snapshot) == ("inline", {"values": ["ci/a"]})
    assert "style: inline" in merge.draft.read("chartgen.yaml")


def test_a_clash_in_the_snapshot_settings_is_reported(tmp_path):
    sides = (config_of(snapshot={"values": [name]}) for name in ("mine", "old", "new"))
    merge, config = merged(tmp_path, *sides, files="")
    assert config.snapshot == {"values": ["mine"]}
    assert [conflict.place.key for conflict in merge.conflicts] == ["snapshot.values"]


def with_container(name):
    workloads = config_of("a", "b").workloads
    workloads["b"]["container"] = name
    return replace(config_of("a", "b"), workloads=workloads)


@pytest.mark.parametrize(
    ("keep_mine", "code", "remembered"),
    [(False, "edit-conflict", "old"), (True, "edit-chosen", "new")],
)
def test_a_clash_in_a_workload_keeps_the_edit(tmp_path, keep_mine, code, remembered):
    sides = map(with_container, ("mine", "old", "new"))
    merge, config = merged(tmp_path, *sides, files="ab", keep_mine=keep_mine)
    assert config.workloads == with_container("mine").workloads
    assert [(d.code, d.place.key) for d in merge.conflicts] == [(code, "workloads.b.container")]
    assert merge.next_base.config["workloads"] == with_container(remembered).workloads


def test_a_workload_goes_with_its_deleted_template_and_so_does_its_clash(tmp_path):
    merge, config = merged(tmp_path, *map(with_container, ("mine", "old", "new")), files="a")
    assert (config.templates, list(config.workloads)) == ((template("a"),), ["a"])
    assert merge.conflicts == []


@pytest.mark.parametrize(
    ("old", "new", "workloads", "settings"),
    [
        ({}, {}, "ba", {}),
        ({}, NVIDIA, "b", NVIDIA),
        (NVIDIA, {}, "a", NVIDIA),
        (NVIDIA | {"perWorkload": {"a": {"vendor": "amd"}}}, {}, "a", AMD),
        (NVIDIA, NVIDIA, "ba", NVIDIA),
        (NVIDIA, AMD, "ba", AMD | {"perWorkload": {"a": {"vendor": "nvidia"}}}),
    ],
)
def test_a_workload_whose_template_stays_keeps_its_gpu(tmp_path, old, new, workloads, settings):
    sides = config_of("a"), config_of("a"), config_of("b")
    merge, config = merged(tmp_path, *sides, files="ab", settings=(old, new))
    assert merge.next_base.settings == settings
    assert config.workloads == config_of(*workloads).workloads
    assert sorted(config.templates) == sorted(map(template, workloads))


def test_a_new_workload_that_takes_the_key_of_a_kept_one_has_its_own_settings(tmp_path):
    new = config_of("b", workloads={"a": {"templates": [template("b")]}})
    sides = config_of("a"), config_of("a"), new
    merge, config = merged(tmp_path, *sides, files="ab", settings=(NVIDIA, AMD))
    assert (config.workloads, merge.next_base.settings) == (new.workloads, AMD)


def test_a_new_workload_whose_template_is_missing_is_not_listed(tmp_path):
    _, config = merged(tmp_path, config_of("a"), config_of("a"), config_of("a", "b"), files="a")
    assert config.workloads == config_of("a").workloads


def test_a_workload_stays_if_one_of_its_templates_is_kept(tmp_path):
    old = config_of("a", "b", workloads={"a": {"templates": [template("a"), template("b")]}})
    assert "a" in merged(tmp_path, old, old, config_of("b"), files="ab")[1].workloads
