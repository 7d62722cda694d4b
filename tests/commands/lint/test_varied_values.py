"""`lint CHART` finds the bugs that show only with two entries, another name or an existing object.

Each test has a chart with the bug, and then the same chart with its fix.
"""

from pathlib import Path
from typing import NamedTuple

import pytest

from chartgen.chart.bugs.probes import DIGEST
from tests.commands.lint.small_charts import (
    ACCOUNT,
    CONFIG,
    DEPLOYMENT,
    SECRET,
    SERVICE,
    behind,
    chart,
    findings,
    line_with,
)
from tests.support.builders import edit, write_files

pytestmark = pytest.mark.slow  # Each case runs `lint` twice.

MONITOR = """\
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ .Release.Name }}
spec:
  selector:
    matchLabels: {}
  endpoints:
    - path: /metrics
      aFieldOfALaterVersion: true
"""
WEBHOOK = """\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ .Release.Name }}
webhooks:
  - name: check.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {name: {{ .Release.Name }}, namespace: {{ .Release.Namespace }}}
"""


class Case(NamedTuple):
    """A template with a bug, which goes when `wrong` is replaced by `right`."""

    template: str
    defaults: dict
    wrong: str
    right: str
    code: str
    values: dict  # The settings that the finding gives.


def two_entries(name):
    return {name: "sample", f"{name}2": "sample2"}


ANNOTATIONS = "  annotations:\n  {{ toYaml .Values.annotations | indent 4 }}\n"
ITEM_ANNOTATIONS = (
    "{{- with .annotations }}\n  annotations:\n  {{ toYaml . | indent 4 }}\n{{- end }}"
)
NAMED_BY_ITEM = SECRET.replace(".Release.Name", ".name")
MODE = "{{- if .Values.more.mode }}\n  mode: {{ .Values.more.mode }}\n{{- end }}\n"
ROLLING = "    rollingUpdate: {maxSurge: 1}\n"
ARGUMENTS = "          args:\n            {{ range .Values.flags -}}\n            - --{{ . }}\n"
CAN_SCRAPE = 'and .Values.scrape (.Capabilities.APIVersions.Has "monitoring.coreos.com/v1")'
WRONG_OBJECTS = {
    "no-separator": Case(
        f"{{{{- range .Values.files }}}}\n{NAMED_BY_ITEM}{{{{- end }}}}\n",
        {"files": []},
        "apiVersion",
        "---\napiVersion",
        "key-twice",
        {"files": [{"name": "my-files-name"}, {"name": "my-files-name2"}]},
    ),
    "joined-by-go": Case(
        DEPLOYMENT + behind("args", "          args: {{ .Values.args }}\n"),
        {"args": []},
        "{{ .Values",
        "{{ toJson .Values",
        "items-joined",
        {"args": ["--my-args", "--my-args2"]},
    ),
    "joined-by-trim": Case(
        DEPLOYMENT + behind("flags", ARGUMENTS + "{{- end }}\n"),
        {"flags": []},
        "{{ range .Values.flags -}}",
        "{{- range .Values.flags }}",
        "items-joined",
        {"flags": ["my-flags", "my-flags2"]},
    ),
    "yaml-file": Case(
        CONFIG
        + "  template.yaml: |\n    a: ${A}: b\n  app.yaml: |\n    port: 1\n"
        + behind("debug", "      debug: true\n"),
        {"debug": False},
        "      debug",
        "    debug",
        "broken-file",
        {"debug": True},
    ),
    "xml-file": Case(
        CONFIG + "  app.xml: |\n    <a>\n" + behind("trace", "    <trace>\n") + "    </a>\n",
        {"trace": False},
        "<trace>",
        "<trace/>",
        "broken-file",
        {"trace": True},
    ),
    "fixed-selector": Case(
        DEPLOYMENT.replace("app: {{ .Release.Name }}", "app: web", 1).replace(
            "app: {{ .Release.Name }}", "app: {{ .Values.name }}"
        ),
        {"name": "web"},
        "app: web",
        "app: {{ .Values.name }}",
        "invalid-field",
        {"name": "web2"},
    ),
    "key-again": Case(
        CONFIG + behind("more", "{{ toYaml .Values.more | indent 2 }}\n") + MODE,
        {"more": {}},
        MODE,
        "",
        "key-twice",
        {"more": {"my-more": "sample", "mode": "my-more-mode"}},
    ),
    "strategy": Case(
        DEPLOYMENT + "  strategy:\n    type: {{ .Values.strategy }}\n" + ROLLING,
        {"strategy": "RollingUpdate"},
        ROLLING,
        "",
        "invalid-field",
        {"strategy": "Recreate"},
    ),
    "all-ports-off": Case(
        SERVICE.partition("  selector")[0]
        + "  ports:\n"
        + behind("web.http.enabled", "    - {name: a, port: 80}\n")
        + behind("web.https.enabled", "    - {name: b, port: 443}\n"),
        {"web": {"http": {"enabled": True}, "https": {"enabled": True}}},
        "  ports:\n",
        "  ports:\n    - {name: c, port: 1}\n",
        "missing-field",
        {"web": {"http": {"enabled": False}, "https": {"enabled": False}}},
    ),
    "digest-in-label": Case(
        SECRET + "  labels:\n    version: {{ .Values.image.tag | quote }}\n",
        {"image": {"tag": "v1"}},
        "tag",
        'tag | toString | splitList "@" | first',
        "invalid-field",
        {"image": {"tag": f"v1{DIGEST}"}},
    ),
    "numeric-tag": Case(
        CONFIG.replace("info", '{{ printf "app:%s" .Values.job.tag }}'),
        {"job": {"tag": "v1"}},
        "%s",
        "%v",
        "stray-text",
        {"job": {"tag": 1.2}},
    ),
    "needs-api": Case(
        f"{{{{- if {CAN_SCRAPE} }}}}\n{MONITOR}      interval: 30\n{{{{- end }}}}\n",
        {"scrape": False},
        "30",
        "30s",
        "wrong-type",
        {"scrape": True},
    ),
}
FAILING_TEMPLATES = {
    "fits-one-entry": Case(
        SECRET + behind("annotations", ANNOTATIONS),
        {"annotations": {}},
        "  {{ toYaml",
        "{{ toYaml",
        "broken-yaml",
        {"annotations": two_entries("my-annotations")},
    ),
    "fits-one-in-item": Case(
        f"{{{{- range .Values.secrets }}}}\n---\n{NAMED_BY_ITEM}{ITEM_ANNOTATIONS}{{{{ end }}}}",
        {"secrets": []},
        "  {{ toYaml",
        "{{ toYaml",
        "broken-yaml",
        {
            "secrets": [
                {"name": "my-secrets-name", "annotations": two_entries("my-secrets-annotations")},
                {
                    "name": "my-secrets-name2",
                    "annotations": {
                        "my-secrets-annotations": "sample2",
                        "my-secrets-annotations2": "sample22",
                    },
                },
            ]
        },
    ),
    "fits-no-entry": Case(
        CONFIG + behind("more", "{{- toYaml .Values.more | indent 2 }}\n"),
        {"more": {}},
        "| indent",
        "| nindent",
        "broken-yaml",
        {"more": {"my-more": "sample"}},
    ),
    "schedule": Case(
        CONFIG.replace("info", "{{ .Values.schedule }}"),
        {"schedule": "0 3 * * *"},
        "schedule }}",
        "schedule | quote }}",
        "broken-yaml",
        {"schedule": "*/5 * * * *"},
    ),
    "few-arguments": Case(
        CONFIG + behind("debug", '  a: {{ regexReplaceAll "a" }}\n'),
        {"debug": False},
        '"a"',
        '"a" "a" "b"',
        "template-fails",
        {"debug": True},
    ),
    "key-of-empty-map": Case(
        CONFIG + behind("log.file", "  file: {{ quote .Values.log.file }}\n   rotate: daily\n"),
        {"log": {}},
        "   rotate",
        "  rotate",
        "broken-yaml",
        {"log": {"file": "my-log-file"}},
    ),
}


def bugs_in(root, *flags):
    every = findings(root, *flags, expect=None)
    return [each for each in every if "53 characters" not in each["remedy"]]


def only_finding(root, template, wrong, right, *flags):
    """Return the chart's one finding, which must go when `wrong` is replaced."""
    (found,) = bugs_in(root, *flags)
    found["text"] = line_with(found)
    edit(root / template, wrong, right)
    assert bugs_in(root, *flags) == []
    return found


@pytest.mark.parametrize("cases", [WRONG_OBJECTS, FAILING_TEMPLATES], ids=["objects", "failures"])
def test_each_bug_is_one_finding_with_its_values_and_goes_with_its_fix(tmp_path, cases):
    defaults, templates = {}, {}
    for name, case in cases.items():
        defaults |= case.defaults
        templates[name] = case.template.replace("{{ .Release.Name }}", name)
    root = chart(tmp_path, defaults, **templates)
    every = bugs_in(root)
    found = {Path(each["file"]).stem: each for each in every}
    expected = {name: (case.code, case.values) for name, case in cases.items()}
    assert {name: (each["code"], each["values"]) for name, each in found.items()} == expected
    assert len(every) == len(cases)
    if cases is WRONG_OBJECTS:
        separator = found["no-separator"]
        assert separator["severity"] == "error" and "---" in separator["remedy"]
        assert "--api-versions" in found["needs-api"]["command"]
    for name, case in cases.items():
        edit(root / f"templates/{name}.yaml", case.wrong, case.right)
    assert bugs_in(root) == []


def test_an_account_that_does_not_follow_its_name(tmp_path):
    name = "{{ .Values.serviceAccount.name | default .Release.Name }}"
    app = DEPLOYMENT + f"      serviceAccountName: {name}\n"
    root = chart(tmp_path, {"serviceAccount": {"name": ""}}, app=app, account=ACCOUNT)
    found = only_finding(root, "templates/account.yaml", "{{ .Release.Name }}", name)
    assert (found["code"], list(found["values"])) == ("refers-to-nothing", ["serviceAccount"])


def test_a_pod_that_ignores_the_existing_secret(tmp_path):
    mount = "          envFrom: [{secretRef: {name: {{ .Release.Name }} }}]\n"
    secret = f"{{{{- if not .Values.existingSecret }}}}\n{SECRET}{{{{- end }}}}\n"
    secret = behind("auth.enabled", secret)
    values = {"existingSecret": "", "auth": {"enabled": False}}
    root = chart(tmp_path, values, app=DEPLOYMENT + behind("auth.enabled", mount), secret=secret)
    fix = "{name: {{ .Values.existingSecret | default .Release.Name"
    found = only_finding(root, "templates/app.yaml", "{name: {{ .Release.Name", fix)
    assert (found["code"], sorted(found["values"])) == ("refers-to-nothing", sorted(values))


def test_a_url_of_a_service_that_the_chart_never_makes(tmp_path):
    urls = "[http://{{ .Release.Name }}-app-tcp:80/, http://{{ .Release.Name }}-redis]"
    service = SERVICE.replace("Name }}", "Name }}-app-web", 1)
    root = chart(tmp_path, app=f"{DEPLOYMENT}          args: {urls}\n", service=service)
    found = only_finding(root, "templates/app.yaml", "-tcp", "-web", "--no-search")
    assert "the Service release-name-app-tcp" in found["message"]


def test_a_webhook_that_calls_a_port_that_its_service_lacks(tmp_path):
    root = chart(tmp_path, service=SERVICE, webhook=WEBHOOK)
    found = only_finding(root, "templates/service.yaml", "port: 80", "port: 443", "--no-search")
    assert "the port 443" in found["message"]


@pytest.mark.parametrize(
    ("code", "right", "wrong"),
    [
        ("unknown-field", "matchLabels: {}", "app: web"),
        ("unknown-field", "      aFieldOfALaterVersion: true", "  interval: 30s"),
        ("wrong-type", "aFieldOfALaterVersion: true", "interval: 30"),
    ],
)
def test_a_service_monitor_is_checked_without_its_definition(tmp_path, code, right, wrong):
    root = chart(tmp_path, monitor=MONITOR.replace(right, wrong))
    found = only_finding(root, "templates/monitor.yaml", wrong, right, "--no-search")
    assert (found["code"], found["text"]) == (code, wrong.strip())


def test_a_key_twice_in_the_values_file(tmp_path):
    text = CONFIG.replace("info", "{{ .Values.level | quote }}")
    root = chart(tmp_path, "level: info\nlevel: debug\n", config=text)
    found = only_finding(root, "values.yaml", "level: info\n", "", "--no-search")
    assert (found["code"], found["severity"]) == ("duplicate-key", "warning")


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ('eq .Values.udp.type "NodePort"', 'eq .Values.tcp.type "NodePort"'),
        (
            ".Values.tcp.policyName }}\n  a: {{ .Values.tcp.pol ",
            ".Values.tcp.policy }}\n  a: {{ .Values.tcp.policy ",
        ),
    ],
)
def test_a_condition_on_a_twins_value_or_on_a_longer_name(tmp_path, wrong, right):
    part = {"type": "ClusterIP", "policy": "Local", "policyName": "a"}
    rest = "" if "\n" in wrong else " }}\n  a: {{ .Values.tcp.policy "
    text = f"{CONFIG}{{{{- if {wrong}{rest}| quote }}}}\n{{{{- end }}}}\n"
    root = chart(tmp_path, {"tcp": part, "udp": part}, config=text)
    assert "wrong-condition" in [each["code"] for each in findings(root, "--no-search")]
    edit(root / "templates/config.yaml", wrong, right)
    assert "wrong-condition" not in [each["code"] for each in findings(root, "--no-search")]


def test_a_hook_that_needs_an_object_which_comes_later(tmp_path):
    hook = "  annotations: {helm.sh/hook: pre-install}\n"
    pod = SECRET.replace("Secret", "Pod") + hook
    pod += "spec:\n  serviceAccountName: {{ .Release.Name }}\n  containers: [{name: a, image: a}]\n"
    root = chart(tmp_path, pod=pod, account=ACCOUNT)
    found = only_finding(
        root, "templates/account.yaml", "Name }}\n", "Name }}\n" + hook, "--no-search"
    )
    assert "only after this hook" in found["message"]


def test_a_version_test_that_a_managed_cluster_fails(tmp_path):
    test = '{{ semverCompare ">=1.19" .Capabilities.KubeVersion.Version | quote }}'
    root = chart(tmp_path, config=CONFIG.replace("info", test))
    found = only_finding(root, "templates/config.yaml", "1.19", "1.19-0", "--no-search")
    assert found["code"] == "version-test-strict"


def test_a_list_whose_default_is_an_empty_map(tmp_path):
    values = "labels: {}\n  # - key: a\n  #   value: b\n"
    loop = "{{- range .Values.labels }}\n  {{ .key }}: {{ .value | quote }}\n{{- end }}\n"
    root = chart(tmp_path, values, config=CONFIG + behind("labels", loop))
    assert not findings(root, expect=0)


def test_two_parts_that_the_search_gives_one_name_are_no_finding(tmp_path):
    def part(key):
        name = f'(default "{key}" .Values.{key}.nameOverride)'
        suffix = f"{{{{ if not (contains {name} .Release.Name) }}}}-{key}{{{{ end }}}}"
        return CONFIG.replace("Name }}", "Name }}" + suffix)

    values = {"web": {"nameOverride": ""}, "job": {"nameOverride": ""}}
    assert not findings(chart(tmp_path, values, web=part("web"), job=part("job")), expect=0)


def test_a_bug_behind_the_values_that_a_chart_asks_for_in_turn(tmp_path):
    checks = """\
{{- if eq (.Values.user | printf "<%s>" | b64enc) "PD4=" }}{{ fail "Set user." }}{{ end }}
{{- if eq (.Values.host | printf "<%s>" | b64enc) "PD4=" }}{{ fail "Where to?" }}{{ end }}
"""
    text = checks + CONFIG + "  level: {{ .Values.user }}-{{ .Values.host }}\n"
    root = chart(tmp_path, {"user": "", "host": ""}, config=text)
    found = only_finding(root, "templates/config.yaml", "level: {{", "address: {{", "--no-search")
    assert (found["code"], sorted(found["values"])) == ("key-twice", ["host", "user"])


def test_one_variable_without_quotes_does_not_hide_another(tmp_path):
    app = DEPLOYMENT + "          env:\n"
    for key in ("debug", "trace"):
        variable = f"          - name: {key.upper()}\n            value: {{{{ .Values.{key} }}}}\n"
        app += behind(key, variable)
    found = findings(chart(tmp_path, {"debug": False, "trace": False}, app=app))
    assert [each["values"] for each in found] == [{"debug": True}, {"trace": True}]


def test_a_switch_is_not_guessed_for_a_text_that_is_formatted(tmp_path):
    action = '{{ printf "%s:1" .Values.repository }}'
    root = chart(
        tmp_path, {"repository": None}, config=CONFIG + behind("repository", f"  a: {action}\n")
    )
    assert findings(root, expect=0) == []


def test_a_count_of_bytes_that_go_prints_with_an_exponent(tmp_path):
    root = chart(
        tmp_path, {"size": 10 * 2**30}, config=CONFIG.replace("info", "a={{ .Values.size }}")
    )
    found = only_finding(
        root, "templates/config.yaml", "{{ .Values", "{{ int64 .Values", "--no-search"
    )
    assert found["code"] == "stray-text"


def test_a_branch_that_only_the_notes_have(tmp_path):
    root = chart(tmp_path, {"mode": "plain"}, config=CONFIG.replace("info", "{{ .Values.mode }}"))
    notes = '{{ if eq .Values.mode "tls" }}{{ .Values.tls.port }}{{ end }}'
    write_files(root, {"templates/NOTES.txt": notes})
    found = only_finding(root, "templates/NOTES.txt", ".Values.tls.port", "443")
    assert (found["code"], found["values"]) == ("template-fails", {"mode": "tls"})


def test_a_chart_that_renders_only_with_its_ci_values(tmp_path):
    check = '{{- if ne (.Values.key | b64enc | len) 8 }}{{ fail "No." }}{{ end }}\n'
    root = chart(tmp_path, {"key": "a"}, config=check + CONFIG + "  level: debug\n")
    write_files(root, {"ci/a-values.yaml": "key: abcde\n"})
    assert [(each["code"], each["values"]) for each in findings(root, "--no-search")] == [
        ("key-twice", {"key": "abcde"})
    ]


def test_a_required_value_that_the_users_file_leaves_empty(tmp_path):
    text = CONFIG + '  level: {{ required "Give a level." .Values.level }}\n'
    root = chart(tmp_path / "app", {"level": ""}, config=text)
    write_files(tmp_path, {"mine.yaml": "level: ''\n"})
    found = findings(root, "--no-search", "-f", tmp_path / "mine.yaml")
    assert [each["code"] for each in found] == ["key-twice"]
