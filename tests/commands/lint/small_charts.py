"""A small chart with no bug, and ways to give it one and to read what `lint` says."""

import json
from pathlib import Path

from chartgen.files.yaml import dump
from tests.support.builders import edit, write_chart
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
SECRET = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: {{ .Release.Name }}\n"
ACCOUNT = SECRET.replace("Secret", "ServiceAccount")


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


def found_and_fixed(root, template, wrong, right, code):
    """Return the finding with this code, which must go when `wrong` is replaced."""
    (found,) = (each for each in findings(root, expect=None) if each["code"] == code)
    found["text"] = line_with(found)
    edit(root / template, wrong, right)
    assert code not in [each["code"] for each in findings(root, expect=None)]
    return found
