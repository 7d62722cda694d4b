"""Amounts of devices that Kubernetes would refuse."""

import pytest

from chartgen.gpu.resources import unsound_resources

GPU = "nvidia.com/gpu"


@pytest.mark.parametrize(
    ("limit", "asked", "flaw"),
    [
        (2, "2000m", None),
        (None, 1, "no-limit"),
        (None, "${GPUS}", "no-limit"),
        (2, 1, "unequal"),
        (0.5, None, "not-whole"),
        ("two", None, "not-whole"),
        (0.5, "$GPUS", "not-whole"),
        ("${GPUS:=1}", None, "placeholder"),
        (1, "$(GPUS)", "placeholder"),
    ],
)
def test_each_flaw_has_a_name(limit, asked, flaw):
    resources = {"limits": {GPU: limit, "cpu": 2}, "requests": {GPU: asked, "cpu": 0.5}}
    assert list(unsound_resources({"resources": resources})) == ([(GPU, flaw)] if flaw else [])
