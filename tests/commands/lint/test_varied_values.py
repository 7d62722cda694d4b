"""`lint CHART` finds the bugs that show only with two entries, another name or an existing object.

Each test has a chart with the bug, and then the same chart with its fix.
"""

import pytest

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


def only_finding(root, template, wrong, right):
    """Return the chart's one finding, which must go when `wrong` is replaced."""
    (found,) = (each for each in findings(root) if "53 characters" not in each["remedy"])
    found["text"] = line_with(found)
    edit(root / template, wrong, right)
    after = findings(root, expect=None)
    assert [each for each in after if "53 characters" not in each["remedy"]] == []
    return found


def test_indentation_that_fits_only_one_entry(tmp_path):
    block = "  annotations:\n  {{ toYaml .Values.annotations | indent 4 }}\n"
    text = CONFIG.replace("data:\n  level", behind("annotations", block) + "data:\n  level")
    root = chart(tmp_path, {"annotations": {}}, config=text)
    found = only_finding(root, "templates/config.yaml", "  {{ toYaml", "{{ toYaml")
    assert (found["code"], len(found["values"]["annotations"])) == ("broken-yaml", 2)


def test_objects_with_no_separator_are_one_finding(tmp_path):
    body = CONFIG.replace(".Release.Name", ".name")
    text = f"{{{{- range .Values.files }}}}\n{body}{{{{- end }}}}\n"
    root = chart(tmp_path, {"files": []}, config=text)
    found = only_finding(root, "templates/config.yaml", "apiVersion", "---\napiVersion")
    assert (found["code"], found["severity"]) == ("key-twice", "error")
    assert "---" in found["remedy"]


@pytest.mark.parametrize(
    ("lines", "wrong", "right"),
    [
        ("args: {{ .Values.args }}", "{{ .Values", "{{ toJson .Values"),
        (
            "args:\n            {{ range .Values.args -}}\n            - --{{ . }}\n{{- end }}",
            "{{ range .Values.args -}}",
            "{{- range .Values.args }}",
        ),
    ],
)
def test_two_arguments_that_become_one(tmp_path, lines, wrong, right):
    root = chart(tmp_path, {"args": []}, app=DEPLOYMENT + behind("args", f"          {lines}\n"))
    assert only_finding(root, "templates/app.yaml", wrong, right)["code"] == "items-joined"


def test_a_file_in_a_config_map_that_cannot_be_parsed(tmp_path):
    text = CONFIG + "  app.yaml: |\n    port: 1\n" + behind("debug", "      debug: true\n")
    text += "  template.yaml: |\n    a: ${A}: b\n"
    root = chart(tmp_path, {"debug": False}, config=text)
    found = only_finding(root, "templates/config.yaml", "      debug", "    debug")
    assert (found["code"], found["values"]) == ("broken-file", {"debug": True})


def test_a_selector_that_does_not_follow_a_name(tmp_path):
    app = DEPLOYMENT.replace("        app: {{ .Release.Name }}", "        app: {{ .Values.name }}")
    app = app.replace("app: {{ .Release.Name }}", "app: web")
    root = chart(tmp_path, {"name": "web"}, app=app)
    found = only_finding(root, "templates/app.yaml", "app: web", "app: {{ .Values.name }}")
    assert (found["code"], found["values"]) == ("invalid-field", {"name": "web2"})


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
    found = only_finding(root, "templates/app.yaml", "-tcp", "-web")
    assert "the Service release-name-app-tcp" in found["message"]


def test_a_webhook_that_calls_a_port_that_its_service_lacks(tmp_path):
    root = chart(tmp_path, service=SERVICE, webhook=WEBHOOK)
    found = only_finding(root, "templates/service.yaml", "port: 80", "port: 443")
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
    found = only_finding(root, "templates/monitor.yaml", wrong, right)
    assert (found["code"], found["text"]) == (code, wrong.strip())


def test_a_key_that_is_printed_with_its_map_and_again_alone(tmp_path):
    again = "{{- if .Values.more.mode }}\n  mode: {{ .Values.more.mode }}\n{{- end }}\n"
    text = CONFIG + behind("more", "{{ toYaml .Values.more | indent 2 }}\n") + again
    root = chart(tmp_path, {"more": {}}, config=text)
    assert only_finding(root, "templates/config.yaml", again, "")["code"] == "key-twice"


def test_a_key_twice_in_the_values_file(tmp_path):
    text = CONFIG.replace("info", "{{ .Values.level | quote }}")
    root = chart(tmp_path, "level: info\nlevel: debug\n", config=text)
    found = only_finding(root, "values.yaml", "level: info\n", "")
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


def test_a_strategy_that_keeps_the_fields_of_another(tmp_path):
    rolling = "    rollingUpdate: {maxSurge: 1}\n"
    app = DEPLOYMENT + "  strategy:\n    type: {{ .Values.strategy }}\n" + rolling
    root = chart(tmp_path, {"strategy": "RollingUpdate"}, app=app)
    found = only_finding(root, "templates/app.yaml", rolling, "")
    assert found["values"] == {"strategy": "Recreate"}


def test_a_service_whose_ports_are_all_turned_off(tmp_path):
    start, _, _ = SERVICE.partition("    - port")
    ports = behind("web.http.enabled", "    - {name: a, port: 80}\n")
    ports += behind("web.https.enabled", "    - {name: b, port: 443}\n")
    values = {"web": {"http": {"enabled": True}, "https": {"enabled": True}}}
    root = chart(tmp_path, values, service=start + ports)
    found = only_finding(
        root, "templates/service.yaml", "  ports:\n", "  ports:\n    - {name: c, port: 1}\n"
    )
    assert found["values"] == {"web": {"http": {"enabled": False}, "https": {"enabled": False}}}


def test_a_hook_that_needs_an_object_which_comes_later(tmp_path):
    hook = "  annotations: {helm.sh/hook: pre-install}\n"
    pod = SECRET.replace("Secret", "Pod") + hook
    pod += "spec:\n  serviceAccountName: {{ .Release.Name }}\n  containers: [{name: a, image: a}]\n"
    root = chart(tmp_path, pod=pod, account=ACCOUNT)
    found = only_finding(root, "templates/account.yaml", "Name }}\n", "Name }}\n" + hook)
    assert "only after this hook" in found["message"]


def test_a_version_test_that_a_managed_cluster_fails(tmp_path):
    test = '{{ semverCompare ">=1.19" .Capabilities.KubeVersion.Version | quote }}'
    root = chart(tmp_path, config=CONFIG.replace("info", test))
    found = only_finding(root, "templates/config.yaml", "1.19", "1.19-0")
    assert found["code"] == "version-test-strict"


def test_a_schedule_with_no_quotes(tmp_path):
    text = CONFIG.replace("info", "{{ .Values.schedule }}")
    root = chart(tmp_path, {"schedule": "0 3 * * *"}, config=text)
    found = only_finding(root, "templates/config.yaml", "schedule }}", "schedule | quote }}")
    assert (found["code"], found["values"]) == ("broken-yaml", {"schedule": "*/5 * * * *"})


def test_a_value_that_breaks_with_one_entry_or_two_is_one_finding(tmp_path):
    text = CONFIG + behind("more", "{{- toYaml .Values.more | indent 2 }}\n")
    root = chart(tmp_path, {"more": {}}, config=text)
    found = only_finding(root, "templates/config.yaml", "| indent", "| nindent")
    assert len(found["values"]["more"]) == 1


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


def test_an_xml_file_that_cannot_be_parsed(tmp_path):
    text = CONFIG + "  app.xml: |\n    <a>\n" + behind("debug", "    <debug>\n") + "    </a>\n"
    root = chart(tmp_path, {"debug": False}, config=text)
    found = only_finding(root, "templates/config.yaml", "<debug>", "<debug/>")
    assert (found["code"], found["values"]) == ("broken-file", {"debug": True})


def test_a_tag_with_a_digest_in_a_label(tmp_path):
    text = SECRET + "  labels:\n    version: {{ .Values.image.tag | quote }}\n"
    root = chart(tmp_path, {"image": {"tag": "v1"}}, secret=text)
    right = 'tag | toString | splitList "@" | first'
    found = only_finding(root, "templates/secret.yaml", "tag", right)
    assert found["values"]["image"]["tag"].startswith("v1@sha256:")


def test_a_tag_that_yaml_reads_as_a_number(tmp_path):
    action = '{{ printf "app:%s" .Values.image.tag }}'
    root = chart(tmp_path, {"image": {"tag": "v1"}}, config=CONFIG.replace("info", action))
    found = only_finding(root, "templates/config.yaml", "%s", "%v")
    assert (found["code"], found["values"]) == ("stray-text", {"image": {"tag": 1.2}})


def test_a_bug_behind_the_values_that_a_chart_asks_for_in_turn(tmp_path):
    checks = """\
{{- if eq (sha1sum .Values.user) (sha1sum "") }}{{ fail "Set user." }}{{ end }}
{{- if eq (sha1sum .Values.host) (sha1sum "") }}{{ fail "Where to?" }}{{ end }}
"""
    text = checks + CONFIG + "  level: {{ .Values.user }}-{{ .Values.host }}\n"
    root = chart(tmp_path, {"user": "", "host": ""}, config=text)
    found = only_finding(root, "templates/config.yaml", "level: {{", "address: {{")
    assert (found["code"], sorted(found["values"])) == ("key-twice", ["host", "user"])


def test_a_bug_in_an_object_that_needs_an_api(tmp_path):
    start = (
        '{{- if and .Values.scrape (.Capabilities.APIVersions.Has "monitoring.coreos.com/v1") }}'
    )
    text = f"{start}\n{MONITOR}      interval: 30\n{{{{- end }}}}\n"
    root = chart(tmp_path, {"scrape": False}, monitor=text)
    found = only_finding(root, "templates/monitor.yaml", "30", "30s")
    assert "--api-versions" in found["command"]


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


def test_a_call_with_too_few_arguments_behind_a_switch(tmp_path):
    text = CONFIG + behind("debug", '  a: {{ regexReplaceAll "a" }}\n')
    root = chart(tmp_path, {"debug": False}, config=text)
    found = only_finding(root, "templates/config.yaml", '"a"', '"a" "a" "b"')
    assert found["code"] == "template-fails"


def test_a_count_of_bytes_that_go_prints_with_an_exponent(tmp_path):
    root = chart(
        tmp_path, {"size": 10 * 2**30}, config=CONFIG.replace("info", "a={{ .Values.size }}")
    )
    found = only_finding(root, "templates/config.yaml", "{{ .Values", "{{ int64 .Values")
    assert found["code"] == "stray-text"


def test_a_bug_behind_one_key_of_a_map_that_is_empty_by_default(tmp_path):
    text = CONFIG + behind("log.file", "  file: {{ quote .Values.log.file }}\n   rotate: daily\n")
    root = chart(tmp_path, {"log": {}}, config=text)
    found = only_finding(root, "templates/config.yaml", "   rotate", "  rotate")
    assert (found["code"], list(found["values"]["log"])) == ("broken-yaml", ["file"])


def test_indentation_that_fits_only_one_entry_inside_a_lists_item(tmp_path):
    text = "{{- range .Values.secrets }}\n---\n" + SECRET.replace(".Release.Name", ".name")
    text += (
        "{{- with .annotations }}\n  annotations:\n  {{ toYaml . | indent 4 }}\n{{- end }}{{ end }}"
    )
    root = chart(tmp_path, {"secrets": []}, secret=text)
    found = only_finding(root, "templates/secret.yaml", "  {{ toYaml", "{{ toYaml")
    assert len(found["values"]["secrets"][0]["annotations"]) == 2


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
    assert [(each["code"], each["values"]) for each in findings(root)] == [
        ("key-twice", {"key": "abcde"})
    ]


def test_a_required_value_that_the_users_file_leaves_empty(tmp_path):
    text = CONFIG + '  level: {{ required "Give a level." .Values.level }}\n'
    root = chart(tmp_path / "app", {"level": ""}, config=text)
    write_files(tmp_path, {"mine.yaml": "level: ''\n"})
    assert [each["code"] for each in findings(root, "-f", tmp_path / "mine.yaml")] == ["key-twice"]
