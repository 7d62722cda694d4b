"""`lint CHART` finds the objects that are each valid, and do not fit together.

Each test has a chart with the mistake, and then the same chart with its fix.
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
BUDGET = SECRET.replace("v1", "policy/v1").replace("Secret", "PodDisruptionBudget") + (
    "spec:\n  minAvailable: 1\n  selector:\n    matchLabels:\n      app: web\n"
)
ROUTE = SECRET.replace("v1", "route.openshift.io/v1").replace("Secret", "Route") + (
    "spec:\n  to: {kind: Service, name: {{ .Release.Name }}-web}\n"
)
ISSUER = SECRET.replace("v1", "cert-manager.io/v1").replace("Secret", "Issuer")
CERTIFICATE = ISSUER.replace("Issuer", "Certificate") + (
    "spec:\n  secretName: tls\n  issuerRef: {name: {{ .Release.Name }}-web}\n"
)


def test_two_workloads_with_one_selector(tmp_path):
    root = chart(tmp_path, other=WORKER)
    found = findings(root, "--no-search")
    assert [(each["code"], each["severity"]) for each in found] == [
        ("selects-too-much", "warning")
    ] * 2
    root = chart(tmp_path / "fixed", other=DEPLOYMENT.replace("Name }}", "Name }}-worker"))
    assert findings(root, "--no-search", expect=0) == []


def test_a_service_that_also_reaches_pods_without_its_port(tmp_path):
    worker = DEPLOYMENT.replace("containerPort: 80", "containerPort: 81").replace(
        "Deployment", "Job"
    )
    worker = worker.replace("apps/v1", "batch/v1") + "      restartPolicy: Never\n"
    worker = worker.replace("  selector:\n    matchLabels:\n      app: {{ .Release.Name }}\n", "")
    root = chart(tmp_path, other=worker, service=SERVICE.replace("http", "80"))
    found = found_and_fixed(root, OTHER, "app: {{", "job: {{", "selects-too-much")
    assert "Job/release-name" in found["message"]


def test_a_monitor_that_reaches_each_pod_through_two_services(tmp_path):
    service = SERVICE.replace("spec:", '  labels: {scraped: "yes"}\nspec:') + "      name: web\n"
    other = service.replace("Name }}", "Name }}-b", 1)
    root = chart(tmp_path, service=service, other=other, monitor=MONITOR)
    found_and_fixed(root, OTHER, '"yes"', '"no"', "scraped-twice")


def test_a_claim_that_is_made_beside_the_users_own(tmp_path):
    name = "{{ .Values.existingClaim | default .Release.Name }}"
    app = DEPLOYMENT + "          volumeMounts: [{name: data, mountPath: /data}]\n"
    app += f"      volumes: [{{name: data, persistentVolumeClaim: {{claimName: {name} }} }}]\n"
    claim = f"{{{{- if true }}}}\n{CLAIM}{{{{- end }}}}\n"
    root = chart(tmp_path, {"existingClaim": ""}, app=app, other=claim)
    found = found_and_fixed(root, OTHER, "true", "not .Values.existingClaim", "object-unused")
    assert (found["severity"], list(found["values"])) == ("warning", ["existingClaim"])


def test_a_config_map_that_no_pod_ever_uses_is_no_finding(tmp_path):
    assert findings(chart(tmp_path, config=CONFIG), expect=0) == []


def test_a_pod_that_takes_its_account_only_if_the_chart_creates_it(tmp_path):
    name = "{{ .Values.serviceAccount.name | default .Release.Name }}"
    app = DEPLOYMENT + behind("serviceAccount.create", f"      serviceAccountName: {name}\n")
    account = behind("serviceAccount.create", ACCOUNT.replace("{{ .Release.Name }}", name))
    root = chart(tmp_path, {"serviceAccount": {"create": True, "name": ""}}, app=app, sa=account)
    right = "if or .Values.serviceAccount.name .Values"
    found = found_and_fixed(root, APP, "if .Values", right, "account-ignored")
    assert found["values"]["serviceAccount"]["create"] is False


def test_an_init_container_without_the_restrictions_of_the_others(tmp_path):
    context = "securityContext: {allowPrivilegeEscalation: false}"
    app = f"{DEPLOYMENT}          {context}\n      initContainers: [{{name: b, image: b}}]\n"
    root = chart(tmp_path, app=app)
    found = found_and_fixed(root, APP, "image: b", f"image: b, {context}", "container-unrestricted")
    assert "initContainers[0]" in found["message"]


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (BUDGET, "app: web", "app: {{ .Release.Name }}"),
        (ROUTE, "-web", ""),
        (CERTIFICATE, "-web", ""),
    ],
    ids=["budget", "route", "certificate"],
)
def test_a_name_or_a_selector_that_matches_nothing(tmp_path, text, wrong, right):
    root = chart(tmp_path, service=SERVICE, issuer=ISSUER, other=text)
    found_and_fixed(root, OTHER, wrong, right, "refers-to-nothing")


def test_a_name_that_is_written_out_where_the_chart_builds_it(tmp_path):
    app = DEPLOYMENT + "          envFrom: [{secretRef: {name: keys}}]\n"
    root = chart(tmp_path, app=app, secret=SECRET.replace("Name }}", "Name }}-keys"))
    right = "name: {{ .Release.Name }}-keys"
    found = found_and_fixed(root, APP, "name: keys", right, "refers-to-nothing")
    assert "calls release-name-keys" in found["message"]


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


def test_an_account_that_no_pod_ever_takes(tmp_path):
    root = chart(tmp_path, account=ACCOUNT)
    right = "      serviceAccountName: {{ .Release.Name }}\n      containers:"
    found_and_fixed(root, APP, "      containers:", right, "object-unused")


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


def test_a_checksum_on_the_workload_and_not_on_its_pods(tmp_path):
    checksum = "annotations: {checksum/config: abc}\n"
    root = chart(tmp_path, app=DEPLOYMENT.replace("metadata:\n", f"metadata:\n  {checksum}", 1))
    right = f"      {checksum}      labels:"
    found_and_fixed(root, APP, "      labels:", right, "checksum-misplaced")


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
