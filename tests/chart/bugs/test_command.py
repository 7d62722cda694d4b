"""The command that shows a bug passes each value with its type."""

import shlex

import pytest

from chartgen.chart.bugs.command import helm_command
from chartgen.helm.program import Helm
from chartgen.helm.scratch import Trial

START = "helm template release-name app --namespace release-namespace --kube-version 1.34.0"


def test_every_option_of_the_render_is_in_the_command():
    trial = Trial("", {"a": True}, "r", "n", is_upgrade=True, api_versions=("b/v1",))
    helm = Helm(None, "1.30.0", ["a/v1"])
    assert helm_command("-app", helm, ["x.yaml", "y z"], trial, "templates/a.yaml") == (
        "helm template r ./-app --namespace n --kube-version 1.30.0 --api-versions=a/v1 "
        "--api-versions=b/v1 --is-upgrade --values x.yaml --values 'y z' --set a=true "
        "--show-only templates/a.yaml"
    )


@pytest.mark.parametrize("file", ["", "a\nb"])
def test_only_a_printable_template_is_named(file):
    assert helm_command("app", Helm(), [], Trial(), file) == START


@pytest.mark.parametrize(
    ("value", "flag", "assignment"),
    [
        ("A-b_c.d/1", "--set", "a=A-b_c.d/1"),
        ("/x", "--set", "a=/x"),
        ("nullable", "--set", "a=nullable"),
        (False, "--set", "a=false"),
        (None, "--set", "a=null"),
        ({"b.c": {"d": "e"}}, "--set", r"a.b\.c.d=e"),
        *(
            (text, "--set-json", f'a="{text}"')
            for text in ("True", "false", "null", "1", "", "a,b")
        ),
        ("aé", "--set-json", r'a="a\u00e9"'),
        (1, "--set-json", "a=1"),
        ([1, {"b": 2}], "--set-json", 'a=[1,{"b":2}]'),
        ({}, "--set-json", "a={}"),
        ({"": 1, "b": 1}, "--set-json", 'a={"":1,"b":1}'),
        ({"\n": 1}, "--set-json", r'a={"\n":1}'),
    ],
)
def test_set_passes_only_what_it_cannot_misread(value, flag, assignment):
    command = helm_command("app", Helm(), [], Trial(values={"a": value}), "")
    assert shlex.split(command) == [*START.split(), flag, assignment]
