"""`lint CHART` finds each kind of bug, at its line, with the smallest values that show it."""

import pytest

from tests.commands.lint.small_charts import (
    CONFIG,
    DEPLOYMENT,
    SERVICE,
    behind,
    chart,
    findings,
    line_with,
)
from tests.support.builders import edit, write_files
from tests.support.tools import HELMS, ROUNDS, HelmCli, chartgen, run

ON = {"extra": {"enabled": True}}
OFF = {"extra": {"enabled": False}}
INGRESS = """\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ .Release.Name }}
spec:
  rules:
    - host: {{ .Values.ingress.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ .Release.Name }}
                port:
                  number: 80
"""
SCALER = """\
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata:
  name: {{ .Release.Name }}
spec:
  targetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ .Release.Name }}
"""
ROUTE = """\
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: {{ .Release.Name }}
spec:
  rules:
    - backendRefs:
        - name: {{ .Release.Name }}-web
          port: 80
"""
# The code, an object that is off by default, the line to blame, and what the command prints.
BEHIND_A_SWITCH = [
    ("unknown-field", SERVICE.replace("targetPort", "targetport"), "targetport: http", None),
    ("wrong-type", CONFIG.replace("info", "3"), "level: 3", None),
    ("missing-field", SERVICE.replace("port: 80", "name: web"), "ports:", "name: web"),
    ("invalid-field", SERVICE + "  type: Nodeport\n", "type: Nodeport", None),
    ("key-twice", CONFIG + "  level: debug\n", "level: debug", None),
    ("not-an-object", CONFIG.replace("apiVersion: v1\n", ""), None, "kind: ConfigMap"),
    ("object-twice", DEPLOYMENT, "name: {{ .Release.Name }}", "templates/extra6.yaml"),
    (
        "api-not-served",
        DEPLOYMENT.replace("apps/v1", "extensions/v1beta1").replace("app: ", "old: "),
        "apiVersion: extensions/v1beta1",
        None,
    ),
    (
        "stray-text",
        CONFIG.replace("info", '{{ printf "%d" .Release.Name | quote }}'),
        'level: {{ printf "%d" .Release.Name | quote }}',
        "%!d(",
    ),
    (
        "template-fails",
        CONFIG.replace("info", "{{ .Release.Name | add1 | upper }}"),
        "level: {{ .Release.Name | add1 | upper }}",
        "expected string",
    ),
    ("broken-yaml", CONFIG + " loose: 1\n", "loose: 1", "YAML parse error"),
    ("refers-to-nothing", SERVICE.replace(": http", ": web"), "targetPort: web", None),
    ("refers-to-nothing", SERVICE.replace("app:", "name:"), "selector:", None),
    ("refers-to-nothing", SCALER.replace("Deployment", "StatefulSet"), "targetRef:", None),
    ("refers-to-nothing", ROUTE, "- backendRefs:", None),
]


@pytest.mark.slow
def test_each_bug_behind_a_switch_is_found_and_its_command_shows_it(tmp_path):
    templates = {}
    for number, (code, text, _, _) in enumerate(BEHIND_A_SWITCH):
        if code != "object-twice":
            text = text.replace("metadata:\n  name: ", f"metadata:\n  name: n{number}-")
        templates[f"extra{number}"] = behind(f"extra{number}.enabled", text)
    root = chart(tmp_path, dict.fromkeys(templates, OFF["extra"]), **templates)
    every = [each for each in findings(root) if "53 characters" not in each["remedy"]]
    by_file = {each["file"]: each for each in every}
    assert len(every) == len(templates)
    for name, (code, _, line, printed) in zip(templates, BEHIND_A_SWITCH, strict=True):
        found = by_file[str(root / f"templates/{name}.yaml")]
        assert (found["code"], found["values"]) == (code, {name: {"enabled": True}})
        assert line in (None, line_with(found))
        done = run("sh", "-c", found["command"], expect=None)
        assert (printed or line) in done.out + done.err
    assert not findings(root, "--no-search", expect=0)


@pytest.mark.slow
@pytest.mark.parametrize("version", HELMS if ROUNDS > 1 else HELMS[-1:])
def test_a_fresh_chart_has_no_finding(tmp_path, version):
    helm = HelmCli(version)
    helm("create", tmp_path / "app")
    done = chartgen("lint", tmp_path / "app", "--helm", helm.path)
    assert "warning" not in done.out + done.err.replace("0 warnings", "")
    assert "branches" in done.out + done.err


@pytest.mark.slow
@pytest.mark.parametrize("flags", [(), ("--style", "wrap")])
def test_what_chartgen_writes_has_no_finding(tmp_path, flags):
    chartgen("new", tmp_path / "app", *flags)
    assert not findings(tmp_path / "app", expect=0)


def test_two_options_that_meet_in_one_object(tmp_path):
    text = CONFIG + behind("a", "  mode: a\n") + behind("b", "  mode: b\n")
    (found,) = findings(chart(tmp_path, {"a": False, "b": False}, config=text))
    assert (found["code"], found["values"]) == ("key-twice", {"a": True, "b": True})


def test_one_option_on_and_another_off(tmp_path):
    mount = "      volumes:\n        - name: config\n          configMap:\n"
    mount = "          volumeMounts: [{name: config, mountPath: /config}]\n" + mount
    app = DEPLOYMENT + behind("mount", mount + "            name: {{ .Release.Name }}\n")
    root = chart(
        tmp_path, {"mount": False, "debug": False}, app=app, config=behind("debug", CONFIG)
    )
    found, unused = findings(root)
    assert (unused["code"], unused["values"]) == ("object-unused", {"debug": True})
    assert (found["code"], found["values"]) == ("refers-to-nothing", {"mount": True})
    assert "only under other values" in found["message"]


def test_a_list_of_two(tmp_path):
    loop = "{{- range .Values.files }}\n  file: {{ . | quote }}\n{{- end }}\n"
    (found,) = findings(chart(tmp_path, {"files": ["a"]}, config=CONFIG + loop))
    assert found["code"] == "key-twice"
    assert len(found["values"]["files"]) == 2


def test_a_host_with_a_wildcard(tmp_path):
    root = chart(tmp_path, {"ingress": {"host": "example.com"}}, service=SERVICE, ingress=INGRESS)
    (found,) = findings(root)
    assert found["code"] == "broken-yaml"
    assert found["values"]["ingress"]["host"].startswith("*.")
    edit(root / "templates/ingress.yaml", ".host }}", ".host | quote }}")
    assert not findings(root, expect=0)


def test_an_entry_in_an_empty_map(tmp_path):
    labels = "{{- with .Values.labels }}\n{{- toYaml . | indent 4 }}\n{{- end }}\n"
    text = CONFIG.replace("\ndata:", f"\n  labels:\n    app: a\n{labels}data:")
    (found,) = findings(chart(tmp_path, {"labels": {}}, config=text))
    assert found["code"] == "broken-yaml"
    assert ".Values.labels" in line_with(found)


def test_a_text_that_loses_its_quotes(tmp_path):
    app = (
        DEPLOYMENT
        + "          env:\n            - name: A\n              value: {{ .Values.password }}\n"
    )
    (found,) = findings(chart(tmp_path, {"password": "word"}, app=app))
    assert (found["code"], found["values"]) == ("wrong-type", {"password": "1e3"})


@pytest.mark.slow
def test_the_search_invents_no_key_to_get_round_a_bug(tmp_path):
    text = CONFIG + "{{- with .Values.peers }}\n  zone: {{ .Values.zone }}\n{{- end }}\n"
    codes = {e["code"] for e in findings(chart(tmp_path, {"peers": {}, "zone": "a"}, config=text))}
    assert "template-fails" in codes


def test_the_longest_release_name(tmp_path):
    service = SERVICE.replace("Name }}", "Name }}-headless-peers", 1)
    (found,) = findings(chart(tmp_path, service=service))
    assert (found["code"], found["severity"]) == ("invalid-field", "warning")
    assert "53 characters" in found["remedy"]


@pytest.mark.slow
def test_an_object_that_stays_behind_when_the_namespace_is_overridden(tmp_path):
    line = "  namespace: {{ .Values.namespaceOverride | default .Release.Namespace }}\nspec:\n"
    app = DEPLOYMENT.replace("spec:\n", line, 1)
    for name, text in {"scaler": SCALER, "service": SERVICE}.items():
        root = chart(tmp_path / name, {"namespaceOverride": ""}, app=app, extra=text)
        (found,) = findings(root)
        assert found["code"] == "refers-to-nothing"
        assert list(found["values"]) == ["namespaceOverride"]


def test_a_chart_that_does_not_parse_names_the_line(tmp_path):
    (found,) = findings(chart(tmp_path, config=CONFIG + "  more: {{ nosuch 1 }}\n"))
    assert (found["code"], line_with(found)) == ("template-fails", "more: {{ nosuch 1 }}")
    assert "syntax" in found["remedy"]


def test_broken_yaml_under_the_defaults_names_the_line(tmp_path):
    (found,) = findings(chart(tmp_path, config=CONFIG + " loose: 1\n"))
    assert (found["code"], line_with(found)) == ("broken-yaml", "loose: 1")


def test_a_template_that_helm_renders_last_is_searched(tmp_path):
    root = chart(tmp_path, OFF, **{"00-first": behind("extra.enabled", CONFIG + "dada: {}\n")})
    assert [each["values"] for each in findings(root)] == [ON]


@pytest.mark.slow
def test_a_text_that_is_printed_where_a_map_belongs(tmp_path):
    app = DEPLOYMENT + behind("strategy", "  strategy: {{ .Values.strategy | quote }}\n")
    root = chart(tmp_path, {"strategy": ""}, app=app)
    assert [each["code"] for each in findings(root)] == ["wrong-type"]
    edit(root / "templates/app.yaml", "quote", "toJson")
    assert not findings(root, expect=0)


def test_labels_are_taken_to_be_a_flat_map(tmp_path):
    labels = "{{- range .Values.labels }}\n    {{- toYaml . | nindent 4 }}\n{{- end }}\n"
    text = CONFIG.replace("\ndata:", f"\n  labels:\n    app: a\n{labels}data:")
    assert [e["code"] for e in findings(chart(tmp_path, {"labels": {}}, config=text))] == [
        "broken-yaml"
    ]


def test_a_text_that_is_trimmed_onto_its_key(tmp_path):
    field = "{{- with .Values.level }}\n  more: {{- . | quote }}\n{{- end }}\n"
    (found,) = findings(chart(tmp_path, {"level": ""}, config=CONFIG + field))
    assert (found["code"], list(found["values"])) == ("broken-yaml", ["level"])


def test_an_image_with_an_empty_tag(tmp_path):
    app = DEPLOYMENT.replace("example.com/app:1.2", '"example.com:5000/app:{{ .Values.tag }}"')
    (found,) = findings(chart(tmp_path / "empty", {"tag": ""}, app=app), "--no-search")
    assert found["code"] == "image-incomplete"
    assert not findings(chart(tmp_path / "given", {"tag": "1.2"}, app=app), "--no-search", expect=0)


def test_an_existing_claim_that_is_mounted_and_is_no_volume(tmp_path):
    app = DEPLOYMENT + (
        "{{- if .Values.data.enabled }}\n          volumeMounts: [{name: data, mountPath: /data}]\n"
        "{{- end }}\n{{- if and .Values.data.enabled (not .Values.data.existingClaim) }}\n"
        "      volumes: [{name: data, emptyDir: {}}]\n{{- end }}\n"
    )
    (found,) = findings(chart(tmp_path, {"data": {"enabled": True, "existingClaim": ""}}, app=app))
    assert (found["code"], list(found["values"]["data"])) == ("invalid-field", ["existingClaim"])


@pytest.mark.slow
def test_the_charts_own_refusals_and_the_searchs_samples_are_no_findings(tmp_path):
    fields = (
        "{{- with .Values.dnsPolicy }}\n      dnsPolicy: {{ . }}\n{{- end }}\n"
        "{{- with .Values.tolerations }}\n      tolerations: {{ toJson . }}\n{{- end }}\n"
    )
    refusal = behind("old", '{{ fail "old is gone" }}\n')
    needs = behind(
        "more", CONFIG.replace("info", '{{ required "give one" .Values.level | quote }}')
    )
    values = {"dnsPolicy": "", "tolerations": [], "old": False, "more": False, "level": ""}
    root = chart(tmp_path, values, app=DEPLOYMENT + fields, refusal=refusal, needs=needs)
    assert not findings(root, expect=0)


def test_values_that_contradict_each_other_are_the_users_mistake(tmp_path):
    context = "{{- if .Values.context.privileged }}\n          # Take care.\n{{- end }}\n"
    context += "          securityContext: {{ toJson .Values.context }}\n"
    values = {"context": {"privileged": False, "allowPrivilegeEscalation": False}}
    assert not findings(chart(tmp_path, values, app=DEPLOYMENT + context), expect=0)


@pytest.mark.slow
def test_an_option_that_needs_another_value_is_a_note(tmp_path):
    text = CONFIG + behind("tls.enabled", "  key: {{ .Values.tls.key | b64enc }}\n")
    (found,) = findings(chart(tmp_path, {"tls": {"enabled": False}}, config=text), expect=0)
    assert (found["severity"], found["values"]) == ("note", {"tls": {"enabled": True}})
    assert "`required`" in found["remedy"]


@pytest.mark.slow
def test_a_chart_that_requires_a_value_is_still_searched(tmp_path):
    needs = CONFIG.replace("info", '{{ required "give one" .Values.level | quote }}')
    extra = behind("extra.enabled", SERVICE + "  kind: NodePort\n")
    (found,) = findings(chart(tmp_path, OFF | {"level": ""}, needs=needs, extra=extra))
    assert found["code"] == "unknown-field"
    assert "kind: NodePort" in run("sh", "-c", found["command"]).out


def test_a_ci_file_that_the_chart_refuses(tmp_path):
    root = chart(tmp_path, {"old": False}, refusal=behind("old", '{{ fail "old is gone" }}\n'))
    write_files(root, {"ci/old-values.yaml": "old: true\n"})
    (found,) = findings(root, "--no-search")
    assert found["code"] == "own-values-refused"
    assert "ci/old-values.yaml: old is gone" in found["message"]


def test_a_value_that_no_template_reads(tmp_path):
    text = (
        CONFIG + "  a: {{ .Values.a.pdb.most | quote }}\n  b: {{ .Values.b.pdb.least | quote }}\n"
    )
    text += "{{- with .Values.a.pdb }}\n  c: {{ .most | quote }}\n{{- end }}\n"
    values = {"a": {"pdb": {"most": 1}}, "b": {"pdb": {"least": 1, "most": 1}}, "idle": 1}
    found = findings(chart(tmp_path, values, config=text), "--no-search")
    assert [(e["code"], line_with(e)) for e in found] == [
        ("value-unread", "most: 1"),
        ("value-unread", "idle: 1"),
    ]
    assert "b.pdb.most" in found[0]["message"]


def test_values_that_are_read_in_roundabout_ways_are_not_reported(tmp_path):
    text = CONFIG + (
        '  a: {{ index .Values "with-dash" | quote }}\n'
        "  b: {{ toJson .Values.whole | quote }}\n"
        "  c: {{ tpl .Values.text . | quote }}\n"
        '  d: {{ include "part" .Values.part | quote }}\n'
        '{{- define "part" }}{{ .inner }}{{ end }}\n'
    )
    values = {"with-dash": "a", "whole": {"a": "b"}, "part": {"inner": "a"}}
    values |= {"text": "{{ .Values.inText }}", "inText": "a"}
    assert not findings(chart(tmp_path, values, config=text), expect=0)


def test_a_value_that_is_only_tested(tmp_path):
    text = CONFIG + behind("mine", "  all: {{ toJson .Values.theirs | quote }}\n")
    (found,) = findings(chart(tmp_path, {"mine": {}, "theirs": {}}, config=text), "--no-search")
    assert (found["code"], line_with(found)) == ("value-only-tested", "{{- if .Values.mine }}")


# A condition, the value that its block prints, and whether the condition is a mistake.
CONDITIONS = [
    (".Values.web.preScript", "web.postScript", True),
    (".Values.job.postScript", "web.postScript", True),
    ("or .Values.on .Values.web.script", "web.postScript", True),
    (".Values.job.args", "web.args", True),
    (".Values.web.secret", "web.secretKey", False),
    ("not .Values.job.postScript", "web.postScript", False),
    ("or .Values.job.postScript .Values.web.postScript", "web.postScript", False),
    (".Values.web.secret", "web.postScript", False),
]


def test_a_condition_that_was_copied_from_a_similar_value(tmp_path):
    web = {"preScript": "", "postScript": "", "secret": "", "secretKey": "", "args": []}
    values, templates, expected = {}, {}, {}
    for number, (condition, used, is_wrong) in enumerate(CONDITIONS):
        name = f"part{number}"
        values[name] = {"on": False, "web": web, "job": {"postScript": "", "args": []}}
        field = f"  a: {{{{ toJson .Values.{used} | quote }}}}\n"
        text = f"{{{{- if {condition} }}}}\n{field}{{{{- end }}}}\n"
        config = CONFIG.replace("{{ .Release.Name }}", name)
        templates[name] = config + text.replace(".Values", f".Values.{name}")
        if is_wrong:
            expected[str(tmp_path / f"templates/{name}.yaml")] = "wrong-condition"
    found = findings(chart(tmp_path, values, **templates), "--no-search")
    at_conditions = [each for each in found if line_with(each).startswith("{{- if")]
    assert sorted((each["file"], each["code"]) for each in at_conditions) == list(expected.items())


def test_blanks_in_a_commented_example_are_filled_in(tmp_path):
    values = "# secrets:\n#   - name: web\n#     key:\nsecrets: []\n"
    text = "{{- range .Values.secrets }}\napiVersion: v1\nkind: Secret\nmetadata:\n"
    text += " name: {{ .name }}\n  namespace: a\ndata:\n  key: {{ b64enc .key }}\n{{- end }}\n"
    found = findings(chart(tmp_path, values, secret=text))
    assert [each["code"] for each in found] == ["broken-yaml"]


def test_a_default_with_its_arguments_swapped(tmp_path):
    text = CONFIG + "  a: {{ default 80 .Values.port | quote }}\n"
    text += '  b: {{ printf "%v" (default .Values.port 80) | quote }}\n'
    (found,) = findings(chart(tmp_path, {"port": 8080}, config=text), "--no-search")
    assert (found["code"], line_with(found)[:2]) == ("default-swapped", "b:")


def test_a_users_key_that_changes_nothing(tmp_path):
    text = CONFIG.replace("info", "{{ .Values.log.level | quote }}")
    root = chart(tmp_path / "app", {"log": {"level": "info"}}, config=text)
    write_files(tmp_path, {"mine.yaml": "log:\n  levle: debug\n"})
    (found,) = findings(root, "--no-search", "-f", tmp_path / "mine.yaml")
    assert (found["code"], line_with(found)) == ("value-unread", "levle: debug")
    assert found["remedy"] == "Did you mean log.level?"


def test_a_custom_resource_is_judged_by_the_charts_own_definition(tmp_path):
    definition = """\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, properties: {size: {type: integer}}}
"""
    widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: a\nspec:\n  sise: 1\n"
    root = write_files(chart(tmp_path, widget=widget), {"crds/widget.yaml": definition})
    (found,) = findings(root, "--no-search")
    assert (found["code"], line_with(found)) == ("unknown-field", "sise: 1")
    assert "size" in found["remedy"]


def test_the_version_of_kubernetes_decides_which_fields_exist(tmp_path):
    root = chart(tmp_path, service=SERVICE + "  trafficDistribution: PreferClose\n")
    assert not findings(root, "--no-search", "--kube-version", "1.33", expect=0)
    found = findings(root, "--no-search", "--kube-version", "1.28")
    assert [each["code"] for each in found] == ["unknown-field"]


def test_a_subchart_is_searched_through_its_parent(tmp_path):
    root = chart(tmp_path)
    inner = chart(root / "charts/inner", OFF, app=behind("extra.enabled", CONFIG + "dada: {}\n"))
    edit(inner / "Chart.yaml", "name: app", "name: inner")
    (found,) = findings(root)
    assert (found["code"], found["values"]) == ("unknown-field", {"inner": ON})
    assert found["file"] == str(inner / "templates/app.yaml")
    assert "dada" in run("sh", "-c", found["command"]).out


def test_a_gpu_mistake_in_a_chart(tmp_path):
    request = "          resources:\n            requests:\n              nvidia.com/gpu: 1\n"
    every = findings(chart(tmp_path, app=DEPLOYMENT + request), "--no-search")
    (found,) = (each for each in every if each["severity"] != "note")
    assert found["code"] == "request-without-limit"
    assert found["file"].endswith("templates/app.yaml")


def test_a_charts_text_cannot_break_out_of_the_command(tmp_path):
    text = 'it\'s $(touch made) `touch made`; touch made, "a"\ntouch made'
    literal = text.replace('"', '\\"').replace("\n", "\\n")
    condition = f'{{{{- if eq (index .Values "a b;$(touch made)") "{literal}" }}}}\n'
    template = f"{condition}{CONFIG}dada: {{}}\n{{{{- end }}}}\n"
    root = chart(tmp_path / "my chart's", {"a b;$(touch made)": ""}, **{"$(touch made)": template})
    (found,) = findings(root)
    assert "\n" not in found["command"]
    assert "dada" in run("sh", "-c", found["command"], cwd=tmp_path).out
    assert not (tmp_path / "made").exists()


def test_a_users_password_is_in_no_finding(tmp_path):
    text = SERVICE + "  type: {{ .Values.password | quote }}\n"
    root = chart(tmp_path / "app", {"password": "ClusterIP"}, service=text)
    write_files(tmp_path, {"mine.yaml": "password: s3cr3t-Hunter2\n"})
    done = chartgen("lint", root, "-f", tmp_path / "mine.yaml", expect=1)
    assert "invalid-field" in done.out + done.err
    assert "Hunter2" not in done.out + done.err


def test_a_repository_has_its_charts_checked_with_the_rest(repo):
    chart(repo, config=CONFIG + "dada: {}\n")
    write_files(repo, {"deploy/service.yaml": SERVICE.replace("{{ .Release.Name }}", "Web")})
    found = {(each["code"], each["file"]) for each in findings(".", "--no-search")}
    assert found == {
        ("unknown-field", "templates/config.yaml"),
        ("invalid-field", "deploy/service.yaml"),
    }


def test_a_chart_that_lacks_a_dependency_does_not_stop_the_others(repo):
    chart(repo / "good", config=CONFIG + "dada: {}\n")
    needs = "version: 0.1.0\ndependencies: [{name: gone, version: 1.0.0}]"
    edit(chart(repo / "needy") / "Chart.yaml", "version: 0.1.0", needs)
    codes = {each["code"] for each in findings(".", "--no-search")}
    assert codes == {"unknown-field", "chart-not-checked"}


def test_a_broken_values_file_is_named_by_its_own_path(repo):
    chart(repo / "good")
    chart(repo / "broken", "a:\n\tb: 1\n")
    (found,) = findings(".", "--no-search")
    assert (found["code"], found["file"]) == ("invalid-yaml", "broken/values.yaml")
