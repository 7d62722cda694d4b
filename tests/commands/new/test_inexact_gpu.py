"""A chart without exactByDefault, as earlier releases made it, has its GPU settings as values."""

import pytest

from chartgen.chart.generated.first_time import first_config
from chartgen.commands.new.starter import plan_new_from
from chartgen.files.yaml import dump_all
from chartgen.helm.program import Helm
from chartgen.tree.paths import canonical
from tests.commands.new.test_exact_gpu import INPUTS, replaced
from tests.commands.new.test_new_from import HELM, by_name, rendered, without_helms_labels
from tests.support.builders import find, main_container


def new_inexact(root, manifests):
    """Write the chart, and give the codes of what it says."""
    source = root.with_suffix(".yaml")
    source.write_text(dump_all(manifests))
    draft, built = plan_new_from(root, first_config(root, (), ()), [str(source)], Helm(HELM.path))
    draft.apply()
    return [each.code for each in built.diagnostics]


def tidied(tree, key=""):
    """Such a chart puts the vendor's entries last, and leaves no empty resources."""
    if isinstance(tree, dict):
        return {k: tidied(v, k) for k, v in tree.items() if (k, v) != ("resources", {})}
    items = [tidied(each) for each in tree] if isinstance(tree, list) else tree
    return sorted(items, key=canonical) if key in ("env", "tolerations") else items


@pytest.mark.parametrize("name", ["gke", "two", "ray", "mig", "fraction", "rendered-split"])
def test_a_gpu_follows_the_values(tmp_path, name):
    said = new_inexact(tmp_path / "app", INPUTS[name])
    assert ("device-in-template" in said) == (name in ("mig", "fraction"))
    for gpu in ({"vendor": "amd"}, {"enabled": False}):
        got = rendered(tmp_path / "app", {"gpu": {**gpu, "deviceModels": None}})
        assert tidied(without_helms_labels(got)) == tidied(by_name(replaced(INPUTS[name], gpu)))


def test_a_quoted_count_with_an_equal_request_becomes_a_limit_alone(tmp_path):
    new_inexact(tmp_path / "app", INPUTS["quoted"])
    got = main_container(rendered(tmp_path / "app")["Deployment/app"])
    assert got["resources"] == {"limits": {"nvidia.com/gpu": 2}}


def test_a_plain_claim_becomes_a_setting_and_another_stays(tmp_path):
    new_inexact(tmp_path / "a", INPUTS["claim"])
    got = rendered(tmp_path / "a", {"gpu": {"vendor": "amd"}}).values()
    (request,) = find(got, "ResourceClaimTemplate")["spec"]["spec"]["devices"]["requests"]
    assert request["exactly"].items() >= {"deviceClassName": "gpu.amd.com", "count": 2}.items()
    assert "claim-keeps-gpu" in new_inexact(tmp_path / "b", INPUTS["shared-claim"])
    assert without_helms_labels(rendered(tmp_path / "b")) == by_name(INPUTS["shared-claim"])
