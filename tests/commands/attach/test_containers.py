"""Picking the container that gets the GPU, and naming it in chartgen.yaml."""

import pytest

from chartgen.commands.attach.containers import container_keys
from tests.commands.attach.support import renamed, seen


def keys(*versions, asked=(), text="", **fields):
    """Ask about the workload x-web of the chart app. Each version lists its containers."""
    workload = renamed(*(seen("x-web", containers=each.split(), **fields) for each in versions))
    return container_keys(workload, asked, "app", text)


@pytest.mark.parametrize(
    ("versions", "text", "expected"),
    [
        (["logs app"], "", {"container": "app"}),
        (["logs web"], "", {"container": "web"}),
        (["logs x-web"], "", {"container": "x-web"}),
        (["logs eb"], "logs", {"container": "logs"}),
        (["log-sidecar one two"], "", {"container": "one"}),
        (["a-sidecar b-sidecar"], "a-sidecar b-sidecar", {"container": "a-sidecar"}),
        (["my-model"], "my model", {"container": "my-model"}),
        (["my-model"], "my", {}),  # The name comes from values.
        (["r-main", "z-main"], "main", {"container": "*-main"}),
        (["one", "two"], "one", {}),
        (["sidecar r-main", "sidecar z-main"], "", {"container": "*-main"}),
        (["logs app", "logs other"], "app", {"container": "app"}),
        (["logs app", "logs"], "", {"container": "app"}),
        ([""], "", {}),
    ],
)
def test_the_main_container_is_guessed(versions, text, expected):
    assert keys(*versions, text=text) == expected


def test_an_init_container_is_not_the_main_one():
    assert keys("one", text="one", initContainers=[{"name": "app"}]) == {"container": "one"}


@pytest.mark.parametrize(
    ("versions", "asked", "expected"),
    [
        (["one app"], ["one", "elsewhere"], {"containers": ["one"]}),
        (["r-a b", "z-a b"], ["r-a", "b"], {"containers": ["r-a", "b"]}),
        (["b r-a", "b z-a"], ["r-a"], {"container": "*-a"}),
        (["one", "two"], ["one"], {"containers": ["one"]}),
        (["one app"], ["elsewhere"], {"container": "app"}),
    ],
)
def test_the_containers_that_were_asked_for_are_named(versions, asked, expected):
    assert keys(*versions, asked=asked) == expected
