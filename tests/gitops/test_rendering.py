"""A release is rendered with its layers of values, its options and its post-renderers."""

from dataclasses import replace

from chartgen.gitops.releases import Parameter, Values
from chartgen.gitops.rendering import Renderer
from chartgen.helm.fetching import Charts
from chartgen.helm.program import Helm
from tests.gitops.builders import LOCAL_CHART, helm_release, releases, resource, write

ECHO = """\
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}, namespace: {{ .Release.Namespace }}}
data: {{ toJson .Values }}
---
without: kind
"""


def renderer():
    return Renderer(Charts(Helm(), may_pull=False))


def test_each_layer_of_values_overrides_the_one_below(repo):
    files = {
        "chart/templates/a.yaml": ECHO,
        "chart/values.yaml": dict.fromkeys("abcde", "chart"),
        "chart/file.yaml": "b: repeated\nb: file\nc: file\n",
    }
    (release,) = releases(helm_release(namespace="ml"), LOCAL_CHART | files)
    release.chart_files = ["file.yaml"]
    release.below = [Values({"c": "below", "d": "below"})]
    release.editable = Values({"d": "editable", "e": "editable"})
    release.parameters = [Parameter(None, "--set", "e=parameter")]
    data = {"b": "file", "c": "below", "d": "editable", "e": "parameter"}
    assert renderer().objects(release) == [
        resource("ConfigMap", namespace="ml", data={"a": "chart", **data})
    ]

    write({"chart/values.schema.json": '{"required": ["absent"]}'})
    patch = {"target": {"kind": "ConfigMap"}, "patch": "- {op: remove, path: /data/b}"}
    release = replace(release, has_own_defaults=True, checks_schema=False)
    release.post_renderers = [{"kustomize": {"patches": [patch]}}]
    del data["b"]
    assert renderer().objects(release) == [resource("ConfigMap", namespace="ml", data=data)]


def test_a_charts_text_is_its_values_and_templates_and_those_of_its_subcharts(repo):
    for folder, word in {"chart": "outer", "chart/charts/inner": "inner"}.items():
        files = {"Chart.yaml": f"name: {word}", "values.yaml": f"{word}: 1", "README.md": "unread"}
        files["templates/a.yaml"] = word
        write({f"{folder}/{name}": text for name, text in files.items()})
    assert renderer().text_of(repo / "chart") == "{'outer': 1}\nouter\n{'inner': 1}\ninner"
