"""Small workload templates, in the shapes that public charts give theirs."""

from tests.support.tools import HelmCli

HELPERS = """\
{{- define "name" }}{{ .Values.nameOverride | default "app" }}{{ end }}
{{- define "fullname" -}}
{{ .Values.fullnameOverride | default (print .Release.Name "-" (include "name" .)) | trunc 56 }}
{{- end }}
"""
FULLNAME = '{{ include "fullname" $ }}'


def template(name, kind="Deployment", containers=("main",), labels="{}"):
    listed = "".join(
        f"        - name: {each}\n          image: example.com/app:1\n" for each in containers
    )
    return f"""\
---
apiVersion: {"batch" if kind == "Job" else "apps"}/v1
kind: {kind}
metadata:
  name: {name}
  labels: {labels}
spec:
  selector: {{matchLabels: {{app: app}}}}
  template:
    metadata: {{labels: {{app: app}}}}
    spec:
      containers:
{listed}"""


def only_if(condition, text):
    return f"{{{{- if {condition} }}}}\n{text}{{{{- end }}}}\n"


def holders(chart, values=None, *arguments, release="demo", helm="helm4"):
    """Turn GPU access on, and list each `Kind/name/container` that gets the profile's variables."""
    values = values or {}
    on = {**values, "gpu": {"enabled": True, "placement": "any", **values.get("gpu", {})}}
    return sorted(
        f"{each['kind']}/{each['metadata']['name']}/{container['name']}"
        for each in HelmCli(helm).objects(chart, on, *arguments, release=release)
        if "template" in each.get("spec", ())
        for container in each["spec"]["template"]["spec"]["containers"]
        if "NVIDIA_DRIVER_CAPABILITIES" in str(container.get("env"))
    )
