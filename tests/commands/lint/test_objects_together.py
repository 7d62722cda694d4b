"""`lint CHART` finds the objects that are each valid, and do not fit together.

Each test has a chart with the mistake, and then the same chart with its fix.
"""

import pytest

from tests.commands.lint.small_charts import (
    ACCOUNT,
    DEPLOYMENT,
    SECRET,
    SERVICE,
    behind,
    chart,
    findings,
    found_and_fixed,
)

pytestmark = pytest.mark.slow

APP = "templates/app.yaml"
OTHER = "templates/other.yaml"
WORKER = DEPLOYMENT.replace("Name }}", "Name }}-worker", 1)
MONITOR = """\
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ .Release.Name }}
spec:
  selector:
    matchLabels: {scraped: "yes"}
  endpoints:
    - port: web
"""
CLAIM = SECRET.replace("Secret", "PersistentVolumeClaim") + (
    "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n"
)


def test_two_workloads_with_one_selector(tmp_path):
    root = chart(tmp_path, other=WORKER)
    found = findings(root, "--no-search")
    assert [(each["code"], each["severity"]) for each in found] == [
        ("selects-too-much", "warning")
    ] * 2
    root = chart(tmp_path / "fixed", other=DEPLOYMENT.replace("Name }}", "Name }}-worker"))
    assert findings(root, "--no-search", expect=0) == []


def test_a_claim_that_is_made_beside_the_users_own(tmp_path):
    name = "{{ .Values.existingClaim | default .Release.Name }}"
    app = DEPLOYMENT + "          volumeMounts: [{name: data, mountPath: /data}]\n"
    app += f"      volumes: [{{name: data, persistentVolumeClaim: {{claimName: {name} }} }}]\n"
    claim = f"{{{{- if true }}}}\n{CLAIM}{{{{- end }}}}\n"
    root = chart(tmp_path, {"existingClaim": ""}, app=app, other=claim)
    found = found_and_fixed(root, OTHER, "true", "not .Values.existingClaim", "object-unused")
    assert (found["severity"], list(found["values"])) == ("warning", ["existingClaim"])


def test_a_pod_that_takes_its_account_only_if_the_chart_creates_it(tmp_path):
    name = "{{ .Values.serviceAccount.name | default .Release.Name }}"
    app = DEPLOYMENT + behind("serviceAccount.create", f"      serviceAccountName: {name}\n")
    account = behind("serviceAccount.create", ACCOUNT.replace("{{ .Release.Name }}", name))
    root = chart(tmp_path, {"serviceAccount": {"create": True, "name": ""}}, app=app, sa=account)
    right = "if or .Values.serviceAccount.name .Values"
    found = found_and_fixed(root, APP, "if .Values", right, "account-ignored")
    assert found["values"]["serviceAccount"]["create"] is False


def test_a_stateful_set_without_its_service_is_a_note(tmp_path):
    app = DEPLOYMENT.replace("Deployment", "StatefulSet") + "  serviceName: {{ .Release.Name }}-b\n"
    root = chart(tmp_path, app=app, service=SERVICE)
    assert found_and_fixed(root, APP, "-b", "", "refers-to-nothing")["severity"] == "note"


def test_a_value_that_only_one_of_two_kinds_of_workload_prints(tmp_path):
    line = "      priorityClassName: {{ .Values.priority | quote }}\n"
    other = DEPLOYMENT.replace("Deployment", "DaemonSet")
    other = f"{{{{- if not .Values.deploy }}}}\n{other}# last\n{{{{- end }}}}\n"
    values = {"deploy": True, "priority": "high"}
    root = chart(tmp_path, values, app=behind("deploy", DEPLOYMENT + line), other=other)
    found = found_and_fixed(root, OTHER, "# last\n", line, "twin-differs")
    assert "priorityClassName" in found["message"]


def test_a_binding_that_does_not_follow_the_accounts_name(tmp_path):
    name = "{{ .Values.serviceAccount.name | default .Release.Name }}"
    binding = SECRET.replace("v1", "rbac.authorization.k8s.io/v1").replace("Secret", "RoleBinding")
    binding += "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}\n"
    binding += "subjects:\n- kind: ServiceAccount\n  name: {{ $.Release.Name }}\n"
    account = ACCOUNT.replace("{{ .Release.Name }}", name)
    root = chart(tmp_path, {"serviceAccount": {"name": ""}}, account=account, other=binding)
    found = found_and_fixed(root, OTHER, "{{ $.Release.Name }}", name, "refers-to-nothing")
    assert "subjects[0]" in found["message"]


def test_replicas_beside_an_autoscaler(tmp_path):
    scaler = SECRET.replace("v1", "autoscaling/v2").replace("Secret", "HorizontalPodAutoscaler")
    scaler += "spec:\n  maxReplicas: 2\n  scaleTargetRef:\n    apiVersion: apps/v1\n"
    scaler += "    kind: Deployment\n    name: {{ .Release.Name }}\n"
    app = DEPLOYMENT + "  replicas: 1\n"
    root = chart(tmp_path, {"scale": False}, app=app, other=behind("scale", scaler))
    right = "{{ if not .Values.scale }}replicas: 1{{ end }}"
    found = found_and_fixed(root, APP, "replicas: 1", right, "replicas-with-scaler")
    assert found["values"] == {"scale": True}


def test_a_claim_whose_class_is_empty_unless_the_user_gives_one(tmp_path):
    wrong = "storageClassName: {{ quote .Values.class }}, "
    root = chart(tmp_path, {"class": ""}, other=CLAIM.replace("spec: {", f"spec: {{ {wrong}"))
    right = f"{{{{ if .Values.class }}}}{wrong}{{{{ end }}}}"
    found_and_fixed(root, OTHER, wrong, right, "storage-class-empty")


def test_a_dash_asks_for_no_storage_class(tmp_path):
    field = '{{ if eq .Values.class "-" }}storageClassName: "", {{ end }}'
    root = chart(tmp_path, {"class": ""}, other=CLAIM.replace("spec: {", f"spec: {{ {field}"))
    assert findings(root, expect=0) == []


def test_a_monitor_that_does_not_follow_the_name_of_a_port(tmp_path):
    service = SERVICE.replace("spec:", '  labels: {scraped: "yes"}\nspec:')
    service += "      name: {{ .Values.portName }}\n"
    root = chart(tmp_path, {"portName": "web", "b": "web"}, service=service, other=MONITOR)
    found_and_fixed(root, OTHER, "web", "{{ .Values.portName }}", "refers-to-nothing")


def test_a_route_that_names_its_port(tmp_path):
    route = SECRET.replace("v1", "gateway.networking.k8s.io/v1").replace("Secret", "HTTPRoute")
    route += "spec:\n  rules:\n  - backendRefs:\n    - {name: {{ .Release.Name }}, port: http}\n"
    found_and_fixed(
        chart(tmp_path, service=SERVICE, other=route), OTHER, "http", "80", "wrong-type"
    )
