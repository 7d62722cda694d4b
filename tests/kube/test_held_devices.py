import pytest

from chartgen.kube.held_devices import claim_source, claimed_classes, held_devices, own_amount
from tests.kube.objects import of_kind, pools

PROFILES = {
    "b": {"resourceName": "b/gpu", "deviceClassName": "gpu.nvidia.com"},
    "a": {"deviceNames": ["a/*", "b/gpu"]},
}


def test_devices_are_held_by_resources_claims_and_annotations():
    manifest = of_kind(
        "Pod",
        """containers: [{name: c, resources: {requests: {a/x: 3}, claims: [{name: d}, {name: e}],
        limits: {b/gpu: 1, a/y: '2', a/0: 0, a/1: '0', cpu: 1}}}]""",
    )
    manifest["metadata"]["annotations"] = {"a/z": True}
    assert held_devices(*pools(manifest), PROFILES, {"d": ["gpu.nvidia.com", "other"]}) == [
        ("a", "c", "a/y", "2"),
        ("a", "c", "b/gpu", "1"),
        ("b", "c", "b/gpu", "1"),
        ("a", "c", "a/x", "3"),
        ("b", "c", "gpu.nvidia.com", ""),
        ("a", "", "a/z", "true"),
    ]


@pytest.mark.parametrize(
    ("claims", "held"), [("[]", []), ("[a]", [("b", "nim", "gpu.nvidia.com", "")])]
)
def test_a_kind_may_have_a_field_of_its_own_for_claims(claims, held):
    assert (
        held_devices(*pools(of_kind("NIMService", f"draResources: {claims}")), PROFILES, {}) == held
    )


def test_the_limit_comes_before_the_request():
    container = {"resources": {"limits": {"a": 0}, "requests": {"a": 1, "b": 2}}}
    assert [own_amount(container, name) for name in "abc"] == [0, 2, None]


def test_a_claim_has_the_classes_of_the_object_that_it_names():
    a, b, c, d = ({"deviceClassName": name} for name in "abcd")
    devices = {"requests": [{**a, "exactly": b, "firstAvailable": [c, {}]}, d]}
    objects = {
        "ResourceClaimTemplate/t": {"spec": {"spec": {"devices": devices}}},
        "ResourceClaim/c": {"spec": {"devices": {"requests": [d]}}},
        "ResourceClaim/odd": {"spec": {"devices": {"requests": "a"}}},
    }
    (pool,) = pools(
        of_kind(
            "Pod",
            """resourceClaims: [{name: w, resourceClaimName: odd}, {name: x, resourceClaimName: t},
            {name: y, resourceClaimName: c, resourceClaimTemplateName: t},
            {name: z, resourceClaimName: c}]""",
        )
    )
    assert claimed_classes(pool, objects) == {"y": ["a", "b", "c", "d"], "z": ["d"]}
    odd, _, both, _ = (claim_source(claim, objects) for claim in pool.spec["resourceClaims"])
    assert (odd, both) == (({}, {}), (objects["ResourceClaimTemplate/t"], devices))
