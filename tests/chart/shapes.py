"""Small charts in the shapes that real ones take: the files that differ from the plain chart."""

import json

from tests.support.builders import CHART_YAML, deployment_template

APP = deployment_template()
DEFINE = '{{- define "app.x" -}}\nx: "}}"\n{{- end }}\n'
CHECKSUM = """\
  template:
    metadata:
      annotations:
        checksum: {{ include (print $.Template.BasePath "/secret.yaml") . | sha256sum }}
"""
SECRET = (
    "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  key: {{ randAlpha 20 }}\n"
)
RANDOM = {
    "templates/secret.yaml": SECRET,
    "templates/app.yaml": APP.replace("  template:\n    metadata:\n", CHECKSUM),
    "templates/tests/ping.yaml": (
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: ping-{{ randAlpha 9 | lower }}\n"
        "  annotations: {helm.sh/hook: test}\nspec: {containers: [{name: a, image: busybox:1}]}\n"
    ),
}
CLOSED = {"type": "object", "additionalProperties": False, "properties": {"replicas": {}}}
CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\n"


def _with_label(value):
    return APP.replace("  labels:\n", f"  labels:\n    extra: {value}\n", 1)


SHAPES = {
    "plain": {},
    "no-values-file": {"values.yaml": None},
    "no-final-newlines": {
        "templates/app.yaml": APP.rstrip(),
        "values.yaml": "replicas: 1",
        "templates/NOTES.txt": "Hello",
        ".helmignore": "*.bak",
    },
    "crlf-and-bom": {
        name: "\ufeff" * (name != ".helmignore") + text.replace("\n", "\r\n")
        for name, text in {
            "templates/app.yaml": APP,
            "values.yaml": "# é\nreplicas: 1\n",
            "templates/NOTES.txt": "Hello\n",
            ".helmignore": "*.bak\n",
            "values.schema.json": json.dumps(CLOSED, indent="\t"),
        }.items()
    },
    "repeated-key": {"values.yaml": "a: 1\nb: 2\na: {c: 3}\n"},
    "latin-1-comment": {"templates/app.yaml": b"{{/* caf\xe9 */}}\n" + APP.encode()},
    "api-version-v1": {"Chart.yaml": CHART_YAML.replace("v2", "v1")},
    "colons-in-flow-style": {
        "Chart.yaml": CHART_YAML + "sources: [https://example.com/app]\n",
        "values.yaml": "images: {app: nginx:1.27}\n",
    },
    "refuses-default-namespace": {
        "templates/check.yaml": '{{ if eq .Release.Namespace "default" }}{{ fail "no" }}{{ end }}'
    },
    "define-first": {"templates/app.yaml": DEFINE + APP},
    "define-last": {"templates/app.yaml": APP + "{{/* About x. */}}\n" + DEFINE},
    "define-between-a-variable-and-its-use": {
        "templates/app.yaml": '{{- $v := "a" }}\n' + DEFINE + _with_label("{{ $v }}")
    },
    "separators": {"templates/app.yaml": f"---\n{CONFIG_MAP}{{{{- print `\n---` -}}}}\n{APP}---\n"},
    "no-value": {"templates/app.yaml": _with_label('"a{{ .Values.nothing }}"')},
    "block-scalar-last": {
        "templates/app.yaml": APP.partition("  strategy:")[0]
        + "        args:\n        - |\n          a\n"
    },
    "library": {
        "Chart.yaml": CHART_YAML + "dependencies: [{name: lib, version: 1.0.0}]\n",
        "charts/lib/Chart.yaml": "apiVersion: v2\nname: lib\nversion: 1.0.0\ntype: library\n",
        "charts/lib/templates/_all.tpl": f'{{{{ define "lib.all" }}}}\n{APP}{{{{ end }}}}',
        "templates/app.yaml": '{{ include "lib.all" . }}',
    },
    "changes-its-values": {
        "templates/app.yaml": '{{ $_ := set .Values "replicas" (add1 .Values.replicas) }}\n'
        + _with_label('"{{ .Values.replicas }}"')
    },
    "values-from-an-earlier-template": {
        "templates/zz.yaml": '{{ $_ := set .Values "late" (dict "a" "b") }}',
        "templates/app.yaml": _with_label("{{ .Values.late.a }}"),
    },
    "hashes-all-its-values": {
        "templates/z/sum.yaml": CONFIG_MAP + "data:\n  sum: a{{ toYaml .Values | sha256sum }}\n"
    },
    "in-a-folder": {"templates/app.yaml": None, "templates/my server/app.yaml": APP},
    "random": RANDOM,
    "checksum-of-the-wrapped-file": {
        "templates/sum.yaml": CONFIG_MAP
        + 'data:\n  sum: {{ include (print .Template.BasePath "/app.yaml") . | sha256sum }}\n'
    },
    "closed-schema": {"values.schema.json": json.dumps(CLOSED, indent=2) + "\n"},
    "closed-schema-behind-a-ref": {
        "values.schema.json": json.dumps({"$ref": "#/$defs/a~1b", "$defs": {"a/b": CLOSED}})
    },
    "closed-schemas-combined": {"values.schema.json": json.dumps({"allOf": [CLOSED, CLOSED]})},
    "empty-schema": {"values.schema.json": "{ }\n"},
}
