"""Values that a template leaves out of a pod, although the chart's other pods get them."""

import pytest

from chartgen.chart.bugs.left_out import left_out_of_pods, left_out_of_twins
from chartgen.chart.bugs.symptoms import Bug
from chartgen.diagnostics import diagnostic
from tests.chart.bugs.made_up import FILE, printed
from tests.chart.bugs.reading import read

OTHER = "templates/b.yaml"
ABOUT_THE_KIND = """myDeploy stateful daemon kind persist volume claim storage host dns replica
spread affinity"""
TEST_HOOK = "# helm.sh/hook: test\n"


def template(kind, keys="", rest=""):
    """Make a workload whose container prints the values that `keys` names."""
    head = (
        f"apiVersion: apps/v1\nkind: {kind}\nmetadata:\n  name: a\nspec:\n  template:\n    spec:\n"
    )
    args = "".join(f"        - {{{{ .Values.{key} }}}}\n" for key in keys.split())
    return f"{head}      containers:\n      - args:\n{args}{rest}"


def twins(one, other):
    templates, reader, _ = read(one, files={OTHER: other})
    return [each for each in left_out_of_twins(templates, reader) if each.file == OTHER]


@pytest.mark.parametrize(
    ("keys", "rest", "other_keys", "names"),
    [
        ("a b c", "", "b", "a, c"),
        ("a b c d e f", "", "", "a, b, c, d, e, f"),
        ("a b c d e f g", "", "", "a, b, c, d, e, f and 1 more"),
        ("one.a two.b one.b", "", "two.a two.b", "one.b"),
        ("a", "      priority: 1\n", "", "priority, a"),
        ("", "      priority: {{ .Values.pod.priority }}\n", "", "pod.priority"),
        (ABOUT_THE_KIND, "      hostPID: true\n", "", ""),
        (
            "",
            "        - {{ .Capabilities.KubeVersion.Version }}\n  after: {{ .Values.a }}\n",
            "",
            "",
        ),
        ("", "{{ range .Values.a }}\n        - {{ .b }}\n{{ end }}", "", ""),
    ],
)
def test_a_twin_must_print_what_the_other_pod_has(keys, rest, other_keys, names):
    one = printed("before") + template("Deployment", keys, rest)
    finding = diagnostic("twin-differs", names=names, other=FILE)
    expected = [Bug(finding, OTHER, 6, None)] if names else []
    assert twins(one, template("StatefulSet", other_keys)) == expected


@pytest.mark.parametrize(
    ("other", "lines"),
    [
        (template("DaemonSet"), [6]),
        ("kind: DaemonSet\nmetadata:\n  name: a\n{{ .Values.spec }}", [1]),
        (template("Deployment"), []),
        (template("Job"), []),
        (template("DaemonSet").replace("name: a", "name: b"), []),
        (template("DaemonSet") * 2, []),
    ],
)
def test_twins_are_single_workloads_with_one_name_and_two_kinds(other, lines):
    assert [each.line for each in twins(template("Deployment", "a"), other)] == lines


PULL_SECRETS = "imagePullSecrets, global.imagePullSecrets, image.pullSecrets"
ALL = f"{PULL_SECRETS}, nodeSelector, tolerations"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (template("Job", rest="{{ toYaml .Values }}"), ALL),
        (template("Job", "job.pullSecrets", "      tolerations: []\n"), "nodeSelector"),
        (template("Job", rest='{{ include "own" . }}'), f"{PULL_SECRETS}, tolerations"),
        (template("Pod", "testImage", TEST_HOOK), ALL),
        (template("Pod", "repository", TEST_HOOK), ALL),
        (template("Pod", "image.tag", TEST_HOOK), ""),
        (template("Pod").replace("apiVersion", "version"), ""),
        ("apiVersion: v1\nkind: Service\n", ""),
    ],
)
def test_a_pod_must_take_the_values_for_every_pod_or_have_its_own(text, names):
    files = {OTHER: "apiVersion: v1\n" + printed(*ALL.split(", "))}
    files["templates/_a.tpl"] = '{{ define "own" }}{{ .Values.jobNodeSelector }}{{ end }}'
    templates, reader, _ = read(text, files=files)
    expected = [Bug(diagnostic("pod-ignores-value", names=names), FILE, 8, None)] if names else []
    assert list(left_out_of_pods(templates, reader)) == expected
