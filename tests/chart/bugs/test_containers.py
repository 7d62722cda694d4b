"""Mistakes in a container that the API server accepts."""

import pytest

from chartgen.chart.bugs.containers import container_symptoms
from chartgen.helm.program import Sourced
from chartgen.tree.paths import dotted
from tests.chart.bugs.rendered import FILE, workload


def found(**fields):
    symptoms = container_symptoms(Sourced(FILE, workload(**fields)))
    return [(each.code, dotted(each.path[3:]), each.blamed) for each in symptoms]


@pytest.mark.parametrize(
    ("code", "images"),
    [
        ("image-incomplete", ["/a", ":1", "@sha256:1", "a/", "a:", "a@", "a//b", "a/:1"]),
        ("image-invalid", ["a:1:2", "App", "a b", "a:-1", "a@1", "a-", "a:b/c", 1]),
        ("", ["", None, "a", "My-Host.io:5000/a_b/c.d-e:V1.2-b_c@sha256:ab", "a@sha256:ab"]),
    ],
)
def test_an_image_needs_a_whole_and_valid_name(code, images):
    for image in images:
        expected = [(code, "containers[0].image", image)] if code else []
        assert found(main={"image": image}) == expected


@pytest.mark.parametrize(
    "field", ["command", "args", "livenessProbe", "readinessProbe", "startupProbe"]
)
def test_each_word_of_a_command_line_is_one_argument(field):
    words = ["--a", "--a b", "--a=b,c --d", "a --b --c", 1, None, "--a.b=/c:d --e=f,g", "--a --b"]
    is_probe = field.endswith("Probe")
    path = f"containers[0].{field}" + (".exec.command" if is_probe else "")
    assert found(main={field: {"exec": {"command": words}} if is_probe else words}) == [
        ("empty-item", path, None),
        ("items-joined", path, "--a.b=/c:d --e=f,g"),
        ("items-joined", path, "--a --b"),
    ]


def test_each_repeated_variable_is_a_symptom_of_its_own():
    env = [{"name": name} for name in ("A", "B", "C", "A", "C", "", "")]
    symptoms = list(container_symptoms(Sourced(FILE, workload(main={"env": env, "args": ["a"]}))))
    assert [(each.code, each.path[-1], each.blamed) for each in symptoms] == [
        ("variable-twice", "env", "A"),
        ("variable-twice", "env", "C"),
    ]
    assert symptoms[0].identity != symptoms[1].identity


@pytest.mark.parametrize(
    ("context", "is_restricted"),
    [
        ({"capabilities": {"drop": ["ALL"]}}, True),
        ({"allowPrivilegeEscalation": False}, True),
        ({"capabilities": {"drop": ["NET_RAW"]}}, False),
        ({"allowPrivilegeEscalation": True}, False),
    ],
)
def test_a_container_needs_the_restrictions_of_its_neighbour(context, is_restricted):
    pod = {"initContainers": [{"name": "b", "image": "b"}]}
    expected = [("container-unrestricted", "initContainers[0]", "b")] * is_restricted
    assert found(main={"securityContext": context}, pod=pod) == expected
