"""`lint CHART` does not blame a chart for a value that no user would give, or twice for a bug."""

import pytest

from tests.commands.lint.small_charts import (
    CONFIG,
    DEPLOYMENT,
    SECRET,
    SERVICE,
    behind,
    chart,
    findings,
)
from tests.support.builders import write_files

pytestmark = pytest.mark.mostly_slow

# Each case has values.yaml, and lines for the end of the Deployment's container.
CORRECT_CHARTS = {
    "an example with placeholders": (
        "resources: {}\n  # limits: <object>\n",
        "          resources: {{- toYaml .Values.resources | nindent 12 }}\n",
    ),
    "false for a name that is unset": (
        "existingSecret: false\n",
        behind(
            "existingSecret",
            "          envFrom: [{secretRef: {name: {{ .Values.existingSecret }} }}]\n",
        ),
    ),
    "false for a text that is unset": (
        "role: false\n",
        behind("role", '          args: [{{ printf "--role=%s" .Values.role }}]\n'),
    ),
    "an empty map for a text that is unset": (
        "zone: {}\n",
        behind("zone", '          args: ["--zone={{ .Values.zone }}"]\n'),
    ),
    "a switch for a helper of the user's": (
        "envTemplate: false\n",
        behind("envTemplate", '          env: {{ include "their.env" . }}\n'),
    ),
    "a key that only a container's context has": (
        "context: {runAsUser: 1}\n",
        "          tty: {{ if .Values.context.privileged }}true{{ else }}false{{ end }}\n"
        "      securityContext: {{- toYaml .Values.context | nindent 8 }}\n",
    ),
    "a port in a map of texts": (
        "env: {BIND: ':81'}\n",
        '            - containerPort: {{ trimPrefix ":" .Values.env.BIND | atoi }}\n'
        "          args:\n{{- range .Values.env }}\n            - {{ quote . }}\n{{- end }}\n",
    ),
    "a text that is only compared": (
        "{}\n",
        "          stdin: {{ if .Values.mode }}true{{ else }}false{{ end }}\n"
        '          tty: {{ if eq .Values.mode "shell" }}true{{ else }}false{{ end }}\n',
    ),
    "the start of a digest": (
        "version: v1\n",
        '        - name: b\n          image: "b{{ if eq (substr 0 7 .Values.version) "sha256:" }}@'
        '{{ else }}:{{ end }}{{ .Values.version }}"\n',
    ),
    "a value that is required with a similar one": (
        "secretName: ''\nsecretKeyName: ''\n",
        behind("secretName", '{{ if not .Values.secretKeyName }}{{ fail "Give a key." }}{{ end }}'),
    ),
    "a switch that is named after its number": (
        "replicaCountEnabled: true\nreplicaCount: 1\n",
        behind("replicaCountEnabled", "  replicas: {{ .Values.replicaCount }}\n"),
    ),
}


@pytest.mark.parametrize("case", CORRECT_CHARTS)
def test_a_correct_chart(tmp_path, case):
    values, lines = CORRECT_CHARTS[case]
    assert findings(chart(tmp_path, values, app=DEPLOYMENT + lines), expect=None) == []


def test_a_required_text_in_base64(tmp_path):
    text = SECRET + 'data:\n  key: {{ required "Give a key." .Values.base64Key }}\n'
    assert findings(chart(tmp_path, {"base64Key": ""}, secret=text), expect=0) == []


def test_a_second_entry_does_not_share_the_default_name_of_the_first(tmp_path):
    one = CONFIG.replace(".Release.Name", '.name | default "first"')
    text = f"{{{{- range .Values.files }}}}\n---\n{one}{{{{- end }}}}\n"
    assert findings(chart(tmp_path, {"files": [{"name": None}]}, config=text), expect=0) == []


def test_a_port_that_the_user_adds_to_the_service_alone(tmp_path):
    service = SERVICE + "      name: http\n"
    service += behind("extraPorts", "{{ toYaml .Values.extraPorts | indent 4 }}\n")
    app = DEPLOYMENT + behind("debug", "            - containerPort: 8081\n")
    root = chart(tmp_path, {"extraPorts": [], "debug": False}, app=app, service=service)
    assert findings(root, expect=0) == []


def test_what_a_test_asserts_may_be_part_of_an_object(tmp_path):
    root = chart(tmp_path)
    job = "apiVersion: batch/v1\nkind: Job\nmetadata: {name: a}\nstatus: {succeeded: 1}\n"
    write_files(root, {"test/01-assert.yaml": job})
    assert findings(root, expect=0) == []
    other = job.replace("name: a", "name: b")
    write_files(root, {"examples/assertion-service.yaml": job, "dispatcher.yaml": other})
    assert [each["code"] for each in findings(root)] == ["missing-field", "missing-field"]


@pytest.mark.slow
def test_a_helper_without_quotes_is_one_finding(tmp_path):
    helper = '{{ define "labels" }}{{ range $k, $v := .Values.labels }}\n{{ $k }}: {{ $v }}'
    labels = 'metadata:\n  labels: {{- include "labels" . | nindent 4 }}'
    config, secret = (each.replace("metadata:", labels) for each in (CONFIG, SECRET))
    root = chart(tmp_path, {"labels": {"a": "b", "c": "d"}}, config=config, secret=secret)
    write_files(root, {"templates/_labels.tpl": helper + "{{ end }}{{ end }}"})
    (found,) = findings(root)
    assert (found["code"], found["file"]) == ("wrong-type", str(root / "templates/_labels.tpl"))


def test_made_up_entries_without_names_do_not_repeat_an_object(tmp_path):
    one = CONFIG.replace(".Release.Name", '.name | default "first"').replace(
        "info", "{{ len . | quote }}"
    )
    text = f"{{{{- range .Values.files }}}}\n---\n{one}{{{{- end }}}}\n"
    assert findings(chart(tmp_path, {"files": []}, config=text), expect=0) == []


def test_a_block_with_the_wrong_indentation_is_one_finding(tmp_path):
    text = SECRET + "  labels:\n  app: a\n  tier: b\n"
    assert [each["code"] for each in findings(chart(tmp_path, secret=text))] == ["unknown-field"]


def test_a_second_entry_listens_on_another_port(tmp_path):
    loop = "{{- range .Values.inputs }}\n    - name: {{ .name }}\n"
    loop += '      port: {{ trimPrefix ":" .address }}\n{{- end }}\n'
    values = {"inputs": [{"name": "a", "address": ":8125"}]}
    root = chart(tmp_path, values, service=SERVICE + "      name: http\n" + loop)
    assert findings(root, expect=0) == []


def test_a_made_up_text_where_the_user_gives_whole_objects(tmp_path):
    text = "{{- range .Values.verbatim }}\n---\n{{ . }}\n{{- end }}\n"
    assert (
        findings(chart(tmp_path, "verbatim: []\n# - |\n#   name: my-a\n", extra=text), expect=0)
        == []
    )
