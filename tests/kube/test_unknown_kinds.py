import pytest

from chartgen.diagnostics import Place, diagnostic
from chartgen.kube.kinds import builtin_kinds
from chartgen.kube.unknown_kinds import device_requests, unknown_kind_advice, unknown_kind_warnings

PROFILES = {"a": {"deviceNames": ["a/*"]}, "b": {}}
ASKS = {"limits": {"a/gpu": 1}}


@pytest.mark.parametrize(
    ("groups", "kinds", "count"),
    [
        ("apiextensions.k8s.io/ karpenter.sh/ kueue.x-k8s.io/ kyverno.io/", "A", 0),
        ("scheduling.run.ai/ scheduling.volcano.sh/", "A", 0),
        ("", "LimitRange Node ResourceQuota", 0),
        ("", "A", 1),
        ("example.com/", "Node", 1),
    ],
)
def test_quotas_and_policies_ask_for_no_device(groups, kinds, count):
    for group in groups.split(" "):
        for kind in kinds.split():
            manifest = {"apiVersion": f"{group}v1", "kind": kind, "spec": ASKS}
            assert len(device_requests(manifest, PROFILES)) == count


def test_only_an_amount_directly_under_limits_or_requests_asks():
    requests = {"a/0": 0, "a/x": "${N}", "a/y": "no", "cpu": 1, "deeper": {"a/gpu": 1}}
    manifest = {"metadata": ASKS, "status": ASKS, "spec": [ASKS, {"requests": requests}]}
    expected = [("spec", 0, "limits", "a/gpu"), ("spec", 1, "requests", "a/x")]
    assert device_requests(manifest, PROFILES) == expected


def test_an_unknown_kind_is_warned_of_once_for_each_resource():
    manifest = {"apiVersion": "v1", "kind": "A", "spec": [ASKS, ASKS]}
    context = (builtin_kinds(), PROFILES, Place("file"), "gpu")
    (warning,) = unknown_kind_warnings(manifest, *context)
    details = {"object": "A/", "api": "v1", "resource": "a/gpu", "path": "spec[0].limits"}
    assert warning == diagnostic("unknown-kind-has-device", Place("file"), key="gpu", **details)
    assert unknown_kind_warnings({**manifest, "kind": "Pod"}, *context) == []
    other, second = warning._replace(code="a", message="b"), warning._replace(remedy="c")
    assert unknown_kind_advice([other]) == ""
    assert unknown_kind_advice([other, warning, second]) == f"{warning.message}\n  {warning.remedy}"
