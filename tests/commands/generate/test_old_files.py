"""A migration rewrites chartgen.yaml, values.yaml and the base, and keeps what pods depend on."""

import pytest

from chartgen.chart.edit.draft import Draft
from chartgen.chart.lock import BASE_FILE, Lock
from chartgen.commands.generate.old_files import (
    keep_only_edits,
    keep_profile_fields,
    remember_gpu_objects,
    switch_off_image_rules,
    upgrade_config,
)
from chartgen.commands.new.from_manifests.base import base_text, read_base
from chartgen.files.yaml import dump
from chartgen.helm.program import Helm
from chartgen.settings.config import Config, parse_config
from chartgen.settings.profiles import Profile, load_profiles
from tests.commands.generate.builders import build, merge_of
from tests.support.builders import CHART_YAML, workload, write_files

APP, VALUES = "templates/app.yaml", "values.yaml"
COMPUTED = "kind: {{ .Values.kind }}\n"


def draft_of(root, files):
    return Draft(write_files(root, files))


@pytest.mark.parametrize(
    ("version", "template", "own", "gains_kinds"),
    [
        ("v1", COMPUTED, {}, True),
        ("v1", COMPUTED, {"kinds": ["Job"]}, False),
        ("v1", "apiVersion: batch/v1\nkind: Job\n", {}, False),
        ("v2", COMPUTED, {}, False),
    ],
)
def test_a_first_format_chart_that_hides_its_kinds_keeps_every_custom_kind(
    tmp_path, version, template, own, gains_kinds
):
    text = dump({"apiVersion": f"chartgen/{version}", "templates": [APP], **own})
    draft = draft_of(tmp_path, {"chartgen.yaml": text, APP: template})
    upgrade_config(draft, parse_config(text, ""))
    data = draft.read_values("chartgen.yaml")
    if gains_kinds:
        kinds = data.pop("kinds")
        assert "RayCluster" in kinds and "Deployment" not in kinds
    assert data == {"apiVersion": "chartgen/v3", "templates": [APP], "style": "wrap", **own}


OLD_BLOCK = "gpu:\n  enabled: false\n  cdiDevice: ''\n  projectOpenclIcd: true\n"


@pytest.mark.parametrize(
    ("mine", "locked", "block"),
    [("a: 1\n", OLD_BLOCK, {}), ("gpu:\n", OLD_BLOCK, {}), ("gpu:\n  a: 1\n", "", {"a": 1})],
)
def test_values_stay_as_they_are_without_two_blocks_to_compare(tmp_path, mine, locked, block):
    draft = draft_of(tmp_path, {VALUES: mine})
    assert keep_only_edits(draft, Config(), Lock(values=locked), {}, is_v1=True) == block
    assert draft.pending() == []


def test_an_old_default_stays_only_if_a_template_reads_it(tmp_path):
    draft = draft_of(tmp_path, {VALUES: OLD_BLOCK, APP: "{{ .Values.gpu.projectOpenclIcd }}"})
    block = keep_only_edits(draft, Config(), Lock(values=OLD_BLOCK), {}, is_v1=False)
    assert (block["projectOpenclIcd"], block["clusterPlatform"]) == (True, "auto")
    assert "cdiDevice" not in block


def test_image_rules_are_off_for_the_vendors_that_a_template_names(tmp_path):
    draft = draft_of(tmp_path, {VALUES: "a: 1\n", APP: "nvidia amd intelligent"})
    switch_off_image_rules(draft, Config(), load_profiles())
    assert draft.read_values(VALUES) == {"a": 1, "gpu": {"amd": {"imageRules": []}}}


def test_the_gpu_workloads_are_rendered_with_the_values_in_ci_and_stored(tmp_path):
    moves = "templates/chartgen/_moves.tpl"
    manifest = workload(container={"resources": {"limits": {"nvidia.com/gpu": 1}}}, hostname="one")
    manifest["metadata"]["namespace"] = "shop"
    text = dump(manifest).replace(": one", ": {{ .Values.host }}")
    text = text.replace(": shop", ": {{ .Release.Namespace }}")
    files = {"Chart.yaml": CHART_YAML, APP: text, "ci/a.yaml": "host: one\n"}
    draft = draft_of(tmp_path, {BASE_FILE: base_text(build(files | {moves: ""})[1]), moves: ""})
    remember_gpu_objects(draft, load_profiles(), Helm())
    base = read_base(draft)
    assert (base.gpu_objects, base.files, draft.read(moves)) == (
        {"app.yaml": manifest},
        files,
        None,
    )


FIELDS = {
    "runtimeClassName": "acme",
    "env": [{"name": "A"}],
    "volumes": [{"name": "a"}],
    "volumeMounts": [{"name": "a"}],
    "tolerations": [{"key": "a"}],
    "resources": {"limits": {"cpu": 1}},
}
ON_EKS = {"platforms": {"eks": {"runtimeClassName": ""}}}
PROFILES = dict.fromkeys(("acme", "other"), Profile(FIELDS | ON_EKS | {"resourceName": "a"}, ""))
POD = {"a.yaml": {"kind": "Pod"}}


@pytest.mark.parametrize(
    ("block", "gained"),
    [
        ({"vendor": "acme"}, {"acme": FIELDS}),
        ({"vendor": ["acme", "other"]}, {"acme": FIELDS, "other": FIELDS}),
        ({"perWorkload": {"a": {"vendor": "other"}, "b": None}}, {"other": FIELDS}),
        ({"vendor": "acme", "acme": {"env": []}}, {"acme": FIELDS | {"env": []}}),
        ({"projectOpenclIcd": False}, {}),
        (
            {"vendor": "acme", "clusterPlatform": "eks"},
            {"acme": {name: FIELDS[name] for name in FIELDS if name != "runtimeClassName"}},
        ),
    ],
)
def test_an_older_charts_pods_keep_the_fields_of_their_profile(tmp_path, block, gained):
    sides = build(settings={"enabled": True}), build(gpu_objects=POD)
    merge = merge_of(tmp_path, {VALUES: dump({"gpu": block})}, *sides)
    keep_profile_fields(merge, Config(), PROFILES)
    assert merge.draft.read_values(VALUES) == {"gpu": {"projectOpenclIcd": True} | block | gained}


@pytest.mark.parametrize(
    ("old", "new"),
    [({"settings": {"a": 1}}, {}), ({}, POD), ({"settings": {"a": 1}, "gpu_objects": POD}, POD)],
)
def test_no_other_chart_gains_the_fields_of_its_profile(tmp_path, old, new):
    merge = merge_of(
        tmp_path, {VALUES: "gpu: {vendor: acme}\n"}, build(**old), build(gpu_objects=new)
    )
    keep_profile_fields(merge, Config(), PROFILES)
    assert (merge.draft.pending(), merge.draft.diagnostics) == ([], [])
