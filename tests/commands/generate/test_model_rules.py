"""A migration may change the node rules for a pod's model, and no other node rule."""

import shutil
from pathlib import Path

import pytest

from chartgen.commands.generate.model_rules import is_model_rule_change, model_rule_keys
from tests.release.fewer_cases import migrate, vary_only
from tests.support.builders import edit

PRODUCT = "nvidia.com/gpu.product"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
STARTER = Path(__file__).parents[2] / "release/v2-0.2.0/starter"


def affinity(*terms):
    expressions = [[{"key": key, "operator": "Exists"} for key in term] for term in terms]
    required = {"nodeSelectorTerms": [{"matchExpressions": each} for each in expressions]}
    return {REQUIRED: required}


@pytest.mark.parametrize(
    ("field", "old", "new", "is_accepted"),
    [
        ("nodeSelector", {"zone": "a"}, {"zone": "a", PRODUCT: "L4"}, True),
        ("nodeSelector", {"zone": "a"}, {"zone": "b", PRODUCT: "L4"}, False),
        ("nodeAffinity", affinity(["zone", PRODUCT], ["zone"]), affinity(["zone"]), True),
        ("nodeAffinity", affinity(["zone", PRODUCT]), affinity([PRODUCT]), False),
        ("tolerations", [{"key": "spot"}], [], False),
        ("tolerations", [{"key": PRODUCT}], [], True),
        ("nodeAffinity", {REQUIRED: {"nodeSelectorTerms": [{"matchFields": [{}]}]}}, {}, False),
        ("nodeAffinity", {PREFERRED: [{"weight": 1}]}, {}, False),
        ("env", [{"key": PRODUCT}], [], False),
    ],
)
def test_only_the_rules_on_a_models_labels_may_differ(field, old, new, is_accepted):
    assert is_model_rule_change({field: old}, {field: new}, (field,), {PRODUCT}) == is_accepted


@pytest.mark.parametrize(("models", "keys"), [(["l4"], {PRODUCT}), ([], set()), (None, set())])
def test_no_rule_may_differ_where_no_model_is_asked_for(models, keys):
    profile = {"modelLabels": [{"key": PRODUCT}], "tolerations": [{"key": "nvidia.com/gpu"}]}
    assert model_rule_keys([{"gpu": {"deviceModels": models}}], [profile]) == keys


@pytest.mark.parametrize(
    ("values", "may_differ"),
    [
        ({"deviceMemory": "40Gi"}, True),
        ({"deviceShare": "1g.10gb"}, True),
        ({"clusterPlatform": "gpu-operator-nri"}, True),
        ({"clusterPlatform": "gke"}, False),
    ],
)
def test_the_keys_of_a_models_rules_come_from_the_values_and_the_profiles(values, may_differ):
    own = {"extraNodeLabels": [{"key": "extra"}]}
    profile = {
        "modelLabels": [{"key": "model", "memoryKey": "memory", "field": "product"}],
        "nodeLabels": [{"key": "present"}],
        "tolerationsOn": {"gke": [{"key": "taint"}]},
    }
    keys = {"extra", "model", "memory", "present", "taint"} if may_differ else set()
    assert model_rule_keys([values, own], [profile]) == keys


@pytest.mark.slow
def test_a_new_toleration_stops_the_migration_of_a_chart_with_a_model(tmp_path):
    chart = shutil.copytree(
        STARTER, tmp_path / "starter", ignore=shutil.ignore_patterns("snapshots")
    )
    vary_only(chart, without=["amd", "custom"])
    edit(chart / "values.yaml", "\ngpu:\n", "\ngpu:\n  deviceModels: [l4]\n")
    (chart / "profiles").mkdir()
    (chart / "profiles/nvidia.yaml").write_text(
        "extends: nvidia\ntolerations: [{key: spot, operator: Exists}]\n"
    )
    edit(chart / "chartgen.yaml", "valuesKey:", "vendorsDirs: [profiles]\nvaluesKey:")
    said = migrate(chart, expect=2)
    assert "error[migration-changes-objects]" in said
    assert "changes at spec.template.spec.tolerations" in said
