"""A small chart with no bug, and ways to give it one and to read what `lint` says."""

import json
from pathlib import Path

from chartgen.files.yaml import dump
from tests.support.builders import write_chart
from tests.support.tools import chartgen

DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  selector:
    matchLabels:
      app: {{ .Release.Name }}
  template:
    metadata:
      labels:
        app: {{ .Release.Name }}
    spec:
      containers:
        - name: main
          image: example.com/app:1.2
          ports:
            - name: http
              containerPort: 80
"""
SERVICE = """\
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  selector:
    app: {{ .Release.Name }}
  ports:
    - port: 80
      targetPort: http
"""
CONFIG = """\
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  level: info
"""


def chart(root, values=None, **templates):
    """`app` is the Deployment's template. Any other name is a further one."""
    texts = {"app": DEPLOYMENT, **templates}
    files = {f"templates/{name}.yaml": text for name, text in texts.items()}
    values = values if isinstance(values, str) else dump(values or {})
    return write_chart(root, {"values.yaml": values, **files})


def behind(switch, text):
    return f"{{{{- if .Values.{switch} }}}}\n{text}{{{{- end }}}}\n"


def findings(root, *flags, expect=1):
    done = chartgen("lint", root, "--format", "json", *flags, expect=expect)
    return json.loads(done.out)["diagnostics"]


def line_with(finding):
    return Path(finding["file"]).read_text().split("\n")[finding["line"] - 1].strip()
