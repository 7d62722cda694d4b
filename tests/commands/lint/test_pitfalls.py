"""`lint CHART` finds the mistakes with which a chart still renders valid objects.

Each case has a chart with the mistake, and then the same chart with its fix. The tables in
tests/chart/bugs/ have the other forms of each mistake.
"""

import json

import pytest

from tests.commands.lint.small_charts import (
    ACCOUNT,
    CONFIG,
    DEPLOYMENT,
    SERVICE,
    behind,
    chart,
    findings,
    found_and_fixed,
)
from tests.support.builders import write_files

pytestmark = pytest.mark.slow  # Each case runs `lint` twice.

IN_NAMESPACE = (
    "metadata:\n  namespace: {{ .Values.namespaceOverride | default .Release.Namespace }}"
)


@pytest.mark.parametrize(
    ("code", "values", "wrong", "right"),
    [
        ("false-ignored", {"a": True}, "{{ .Values.a | default true }}", "{{ .Values.a }}"),
        (
            "wrong-condition",
            {"roles": "", "config": {}},
            "{{ if .Values.roles }}{{ .Values.config.roles }}{{ end }}",
            "{{ if .Values.roles }}{{ .Values.roles }}{{ end }}",
        ),
        (
            "cluster-version-raw",
            {},
            "{{ int .Capabilities.KubeVersion.Minor }}",
            '{{ .Capabilities.KubeVersion.Minor | trimSuffix "+" | int }}',
        ),
    ],
)
def test_a_mistake_in_one_action(tmp_path, code, values, wrong, right):
    root = chart(tmp_path, values, config=CONFIG.replace("info", f"x{wrong}"))
    found = found_and_fixed(root, "templates/config.yaml", wrong, right, code)
    assert wrong in found["text"]


@pytest.mark.parametrize(
    ("code", "values", "lines", "wrong", "right"),
    [
        (
            "stray-text",
            {"zones": []},
            behind("zones", "          args:\n            - --zones={{ .Values.zones }}\n"),
            "={{ .Values",
            '={{ join "," .Values',
        ),
        (
            "stray-text",
            {"runAsUser": 1000},
            "          args: [--user={{ .Values.runAsUser }}]\n",
            "{{ .Values",
            "{{ int64 .Values",
        ),
        (
            "variable-twice",
            {"b": False},
            "          env:\n            - name: A\n" + behind("b", "            - {name: A}\n"),
            "{name: A}",
            "{name: B}",
        ),
        (
            "volume-not-mounted",
            {"tls": False, "certs": False},
            behind("certs", "          volumeMounts: [{name: tls, mountPath: /tls}]\n")
            + behind("tls", "      volumes: [{name: tls, secret: {secretName: theirs}}]\n"),
            ".Values.certs",
            ".Values.tls",
        ),
    ],
)
def test_a_mistake_in_a_workload(tmp_path, code, values, lines, wrong, right):
    root = chart(tmp_path, values, app=DEPLOYMENT + lines)
    found = found_and_fixed(root, "templates/app.yaml", wrong, right, code)
    assert found["severity"] == ("note" if code == "volume-not-mounted" else "warning")


def test_a_field_that_a_template_sets_in_the_root_is_no_finding(tmp_path):
    action = '{{ $_ := set . "b" .Values.a.enabled }}{{ .b }}'
    root = chart(tmp_path, {"a": {"enabled": False}}, config=CONFIG.replace("info", f"x{action}"))
    assert findings(root, expect=0) == []


def test_a_volume_that_the_defaults_leave_unmounted_is_no_finding(tmp_path):
    volume = "      volumes: [{name: tls, secret: {secretName: theirs}}]\n"
    assert findings(chart(tmp_path, app=DEPLOYMENT + volume), expect=0) == []


def test_one_object_without_the_namespace_of_the_others(tmp_path):
    code = "namespace-differs"
    app, service = (each.replace("metadata:", IN_NAMESPACE, 1) for each in (DEPLOYMENT, SERVICE))
    root = chart(tmp_path, {"namespaceOverride": ""}, app=app, service=service, config=CONFIG)
    found = found_and_fixed(root, "templates/config.yaml", "metadata:", IN_NAMESPACE, code)
    assert "ConfigMap" in found["message"]


def test_one_object_without_the_labels_of_the_others(tmp_path):
    labels = "metadata:\n  labels: {{- toYaml .Values.commonLabels | nindent 4 }}"
    texts = {"app": DEPLOYMENT, "service": SERVICE, "sa": ACCOUNT}
    texts = {name: text.replace("metadata:", labels, 1) for name, text in texts.items()}
    root = chart(tmp_path, {"commonLabels": {}}, config=CONFIG, **texts)
    found_and_fixed(root, "templates/config.yaml", "metadata:", labels, "common-metadata-left-out")


def test_a_users_own_object_need_not_follow_the_others(tmp_path):
    app, service = (each.replace("metadata:", IN_NAMESPACE, 1) for each in (DEPLOYMENT, SERVICE))
    extra = "{{- range .Values.extraObjects }}\n---\n{{ toYaml . }}\n{{- end }}\n"
    values = {"namespaceOverride": "", "extraObjects": []}
    assert findings(chart(tmp_path, values, app=app, service=service, extra=extra), expect=0) == []


def test_one_pod_without_a_value_for_every_pod(tmp_path):
    key = "imagePullSecrets"
    right = f"      {key}: {{{{ toJson .Values.{key} }}}}\n      containers:"
    other = DEPLOYMENT.replace("}}", "}}-b")
    root = chart(tmp_path, {key: []}, app=DEPLOYMENT.replace("      containers:", right), b=other)
    found = found_and_fixed(
        root, "templates/b.yaml", "      containers:", right, "pod-ignores-value"
    )
    assert key in found["message"]


def test_a_port_that_only_the_service_follows(tmp_path):
    service = SERVICE.replace("targetPort: http", "targetPort: {{ .Values.port }}")
    root = chart(tmp_path, {"port": 80}, service=service)
    right = "containerPort: {{ .Values.port }}"
    found = found_and_fixed(
        root, "templates/app.yaml", "containerPort: 80", right, "refers-to-nothing"
    )
    assert found["values"] == {"port": 91}


def test_a_key_of_a_lists_item_that_nothing_reads(tmp_path):
    loop = "{{- range .Values.files }}\n  {{ .name }}: info\n{{- end }}\n"
    root = chart(tmp_path, {"files": [{"name": "a", "text": "b"}]}, config=CONFIG + loop)
    right = "}}: {{ quote .text }}"
    found = found_and_fixed(root, "templates/config.yaml", "}}: info", right, "value-unread")
    assert "files[0].text" in found["message"]


def test_annotations_under_a_second_key(tmp_path):
    block = behind(
        "annotations", "        annotations: {{- toYaml .Values.annotations | nindent 10 }}\n"
    )
    text = DEPLOYMENT.replace(
        "    spec:\n      c", f"      annotations:\n{block}    spec:\n      c"
    )
    root = chart(tmp_path, {"annotations": {}}, app=text)
    found_and_fixed(root, "templates/app.yaml", "annotations: {{-", "{{-", "wrong-type")


def test_annotations_that_printf_leaves_unquoted(tmp_path):
    loop = (
        "  annotations:\n  {{- range $k, $v := .Values.annotations }}\n"
        '  {{- printf "%s: %s" $k (tpl $v $) | nindent 4 }}\n  {{- end }}\n'
    )
    text = ACCOUNT + behind("annotations", loop)
    root = chart(tmp_path, {"annotations": {}}, sa=text)
    found_and_fixed(root, "templates/sa.yaml", "%s: %s", "%s: %q", "wrong-type")


def test_a_separator_that_is_trimmed_onto_the_last_object(tmp_path):
    text = """\
{{- $objects := .Values.extraObjects -}}
{{- if kindIs "map" $objects }}{{ $objects = values $objects }}{{ end -}}
{{- range $index, $object := $objects -}}
---
{{- if kindIs "string" $object }}{{ tpl $object $ | nindent 0 }}
{{- else }}{{ tpl (toYaml $object) $ | nindent 0 }}{{ end -}}
{{- end -}}
"""
    root = chart(tmp_path, {"extraObjects": None}, extra=text)
    found_and_fixed(root, "templates/extra.yaml", "$objects -}}", "$objects }}", "key-twice")


def test_a_schema_that_helm_rejects_does_not_hide_the_other_bugs(tmp_path):
    root = chart(tmp_path, {"unused": 1})
    schema = {"$schema": "https://json-schema.org/draft/2019-09/schema", "examples": {}}
    write_files(root, {"values.schema.json": json.dumps(schema)})
    invalid, unread = findings(root)
    assert (invalid["code"], unread["code"]) == ("schema-invalid", "value-unread")
    assert "/examples" in invalid["message"]


def test_certificates_still_have_their_arguments_checked(tmp_path):
    """The checked copy makes quicker keys, which must hide no bug and make none."""
    lines = """\
{{- $ca := genCA "a" 1 }}
  cert: {{ (genSignedCert "b" nil "b.example.com" 1 $ca).Cert | quote }}
"""
    root = chart(tmp_path, config=CONFIG + lines)
    found = found_and_fixed(
        root, "templates/config.yaml", '"b.example.com"', '(list "b")', "template-fails"
    )
    assert "genSignedCert" in found["text"]


def test_a_map_that_is_merged_with_itself_again_and_again(tmp_path):
    """Each line doubles the places that a key may come from."""
    merges = '{{- $all = merge (dict "a" 1) $all $all }}\n' * 40
    text = "{{- $all := .Values.settings }}\n" + merges + CONFIG.replace("info", "{{ $all.level }}")
    assert findings(chart(tmp_path, {"settings": {"level": "a"}}, config=text), expect=0) == []


@pytest.mark.parametrize(
    ("lines", "wrong", "right"),
    [
        (
            "          {{- with .Values.command }}\n"
            "          args:\n            {{- toYaml . | nindent 12 }}\n          {{- end }}\n",
            "args:",
            "command:",
        ),
    ],
)
def test_a_value_under_a_similar_field(tmp_path, lines, wrong, right):
    root = chart(tmp_path, {"command": [], "args": []}, app=DEPLOYMENT + lines)
    found = found_and_fixed(root, "templates/app.yaml", wrong, right, "wrong-field")
    assert found["message"].startswith("the value command is printed under the field args")


def test_a_misspelt_condition_inside_a_with(tmp_path):
    block = (
        "{{- with .Values.web }}{{ if .hostname }}\n  a: {{ quote .hostName }}{{ end }}{{ end }}"
    )
    root = chart(tmp_path, {"web": {"hostName": "a"}}, config=CONFIG + block)
    found_and_fixed(root, "templates/config.yaml", ".hostname", ".hostName", "wrong-condition")


def test_a_helper_that_is_called_without_the_root_is_its_callers_fault(tmp_path):
    loop = '{{- range .Values.files }}\n  a: {{ include "name" . }}\n{{- end }}\n'
    root = chart(tmp_path, {"files": []}, config=CONFIG + loop)
    write_files(root, {"templates/_name.tpl": '{{ define "name" }}{{ .Release.Name }}{{ end }}'})
    found = found_and_fixed(root, "templates/config.yaml", '" . }}', '" $ }}', "template-fails")
    assert "include" in found["text"]


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (f"---\n{{{{- if true -}}}}\n{CONFIG}{{{{- end }}}}\n", "true -", "true "),
        ("---\n{{- toYaml .Values.extra }}\n", "{{-", "{{"),
    ],
)
def test_a_separator_that_is_joined_to_its_object(tmp_path, helm, text, wrong, right):
    extra = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}}
    root = chart(tmp_path, {"extra": extra}, config=text)
    assert "document separator" in helm("lint", root, expect=1).out
    found_and_fixed(root, "templates/config.yaml", wrong, right, "separator-joined")
    helm("lint", root)
