"""The templates of a chart from manifests, with the optional ones that it gains."""

import pytest

from chartgen.commands.new.from_manifests.chart_texts import chart_texts
from chartgen.commands.new.from_manifests.gpu_choices import GpuChoices
from chartgen.commands.new.from_manifests.index import Index
from chartgen.settings.config import Config
from tests.commands.new.from_manifests.builders import (
    app,
    data,
    defaults,
    keys,
    templates_of,
    thing,
)

PORT = "spec: {selector: {app: web}, ports: [{port: 80}]}"
SERVICE = thing("Service/web", PORT)
SECRET = thing("Secret/s", "data: {a: x}")
USES_SA = "serviceAccountName: sa"
POOLS = """apiVersion: kubeflow.org/v1, spec: {mpiReplicaSpecs: {
    A: {template: {spec: {serviceAccountName: a}}}, B: {template: {spec: {}}}}}"""


@pytest.mark.parametrize(
    ("objects", "added"),
    [
        ([app(), SERVICE], ["serviceaccount", "ingress"]),
        ([app(), SERVICE, thing("Service/b", PORT)], ["serviceaccount"]),
        ([app(), thing("Service/web")], ["serviceaccount"]),
        ([app(), SERVICE, thing("Ingress/a"), thing("Ingress/b")], ["serviceaccount"]),
        ([SERVICE], []),
        ([app(pod=USES_SA), thing("ServiceAccount/sa")], []),
        ([app(), thing("ServiceAccount/sa")], ["serviceaccount2"]),
        ([app(), app("Job/b")], ["deployment-serviceaccount", "job-serviceaccount"]),
        ([app(pod=USES_SA), app("Job/b", USES_SA), thing("ServiceAccount/sa")], []),
        ([thing("MPIJob/a", POOLS)], []),
        ([thing("NIMService/a", "apiVersion: apps.nvidia.com/v1, spec: {}")], []),
        (
            [
                thing(
                    "OpenSearchCluster/a", "apiVersion: opensearch.org/v1, spec: {nodePools: [{}]}"
                )
            ],
            [],
        ),
    ],
)
def test_an_account_and_an_ingress_are_offered_only_where_they_can_work(objects, added):
    files = templates_of(*objects).files
    assert len(files) == len(objects) + len(added)
    assert [name for name in files if name[len("templates/") : -len(".yaml")] in added] == [
        f"templates/{name}.yaml" for name in added
    ]


def test_the_optional_ingress_replaces_no_file():
    files = templates_of(app(), SERVICE, thing("INGRESS/a")).files
    assert "kind: INGRESS" in files["templates/ingress.yaml"]


@pytest.mark.parametrize(
    ("pod", "name", "fields"),
    [
        ("", "", ["serviceAccountName"]),
        ("serviceAccount: old", "old", ["serviceAccount"]),
        ("serviceAccount: a, serviceAccountName: b", "b", ["serviceAccount", "serviceAccountName"]),
    ],
)
def test_an_outside_account_is_the_default_of_the_optional_one(pod, name, fields):
    templates = templates_of(app("Job/other/web", pod))
    wanted = {"create": False, "name": name, "annotations": {}}
    assert defaults(templates.values)["serviceAccount"] == wanted
    assert "# The pods' ServiceAccount.\nserviceAccount:\n" in templates.values.text()
    node = '{{ .Values.serviceAccount.name | default (include "c.fullname" .) | quote }}'
    lines = templates.files["templates/job.yaml"].splitlines()
    assert [line.strip() for line in lines if node in line] == [f"{key}: {node}" for key in fields]
    assert templates.files["templates/serviceaccount.yaml"].splitlines()[:8] == [
        *("{{- if .Values.serviceAccount.create }}", "apiVersion: v1", "kind: ServiceAccount"),
        *("metadata:", f"  name: {node}", "  namespace: other"),
        *("  {{- with .Values.serviceAccount.annotations }}", "  annotations:"),
    ]


@pytest.mark.parametrize(
    ("manifest", "wanted", "as_literal", "codes"),
    [
        (SERVICE, "service.port service.type service.annotations", False, []),
        (SECRET, "secret.existingSecret secret.data.a", True, ["secret-left-out"]),
        (thing("Secret/s"), "", True, []),
        (
            thing("ServiceAccount/a"),
            "serviceAccount.create serviceAccount.name serviceAccount.annotations",
            True,
            [],
        ),
        (
            thing("ServiceAccount/default"),
            "serviceAccount.create serviceAccount.annotations",
            False,
            [],
        ),
        (thing("ServiceAccount/a", "apiVersion: a.io/v1"), "", True, []),
        (thing("Namespace/shop"), "manageNamespace", True, ["namespace-left-out"]),
        (thing("Namespace/other"), "", True, []),
        (thing("CustomResourceDefinition/a"), "", True, []),
    ],
)
def test_a_literal_object_keeps_only_the_values_that_it_must(manifest, wanted, as_literal, codes):
    templates = templates_of(manifest)
    assert keys(templates.values) == ["prefixWithRelease", *wanted.split()]
    assert [each.code for each in templates.diagnostics] == codes
    literal = templates_of(manifest, literal=templates.files)
    assert keys(literal.values)[1:] == (wanted.split() if as_literal else [])


def test_no_reference_reads_a_value_that_its_target_lacks():
    route = thing("Thing/a", "secretName: s, service: {name: web, port: 80}")
    literal = ["templates/service.yaml"]
    files = templates_of(route, SERVICE, thing("Secret/s"), literal=literal).files
    assert ".Values" not in files["templates/thing.yaml"]


@pytest.mark.parametrize(
    ("name", "expression"),
    [
        ("web-s", '(print (include "c.fullname" .) "-s")'),
        ("s", '(print (include "c.prefix" .) "s")'),
    ],
)
def test_a_secrets_name_is_the_existing_one_or_follows_the_release(name, expression):
    templates = templates_of(
        app(pod=f"secretName: {name}"), thing(f"Secret/{name}", "data: {a: x}")
    )
    line = f"secretName: {{{{ .Values.secret.existingSecret | default {expression} | quote }}}}"
    assert line in templates.files["templates/deployment.yaml"]
    assert templates.placeholders == data("secret: {data: {a: placeholder}}")


def test_a_sole_workloads_values_are_at_the_top_and_before_those_of_its_service():
    values = templates_of(SERVICE, app()).values
    given, schema = defaults(values), values.schema()["properties"]
    assert list(given)[:4] == ["prefixWithRelease", "nameOverride", "fullnameOverride", "global"]
    assert list(given)[-3:] == ["serviceAccount", "service", "ingress"]
    assert schema["global"]["additionalProperties"] is True
    assert given["ingress"] == data(
        """enabled: false, className: '', annotations: {}, tls: [],
        hosts: [{host: app.example.com, paths: [{path: /, pathType: Prefix}]}]"""
    )
    port = schema["service"]["properties"]["port"]
    assert port == data("type: integer, minimum: 1, maximum: 65535")
    name = {"type": "string", "pattern": "^([a-z][-a-z0-9]*)?$"}
    assert (schema["nameOverride"], schema["fullnameOverride"]) == (name, name)


def test_several_workloads_have_no_name_to_override():
    assert "nameOverride" not in keys(templates_of(app(), app("Job/b")).values)


def test_a_target_port_stays_and_the_ingress_goes_to_the_services_namespace():
    service = thing("Service/other/web", PORT.replace("80", "80, targetPort: http"))
    files = templates_of(app(), service).files
    ports = "- port: {{ .Values.service.port | int }}\n      targetPort: http\n"
    assert ports in files["templates/service.yaml"]
    assert 'include "c.labels" .' in files["templates/service.yaml"]
    assert "namespace: other" in files["templates/ingress.yaml"].replace('"', "")


def test_only_a_workload_with_an_autoscaler_is_told_to_leave_its_count_unset():
    scaler = thing("Scaler/other/a", "spec: {scaleTargetRef: {kind: Deployment, name: a}}")
    rows = templates_of(app("Deployment/other/a"), app("Deployment/b"), scaler).values.rows()
    assert [key for key, about in rows if "autoscaler is on" in about] == ["a.replicaCount"]


@pytest.mark.parametrize(
    ("workloads", "vendors", "config", "objects", "phrases"),
    [
        ("a", [], Config(style="inline"), [], ["gpu.enabled=true"]),
        ("ab", [], Config(), [SECRET], ["perWorkload", "secrets.yaml", "[GPU.md]"]),
        ("a", ["amd"], Config(library="lib"), [], ["gpu.enabled=false", "library chart's"]),
    ],
)
def test_the_readme_says_only_what_applies(workloads, vendors, config, objects, phrases):
    choices = GpuChoices(dict.fromkeys(workloads), {}, set(), vendors)
    files = chart_texts(templates_of(*objects), choices, Index(objects, "shop"), 53, config)
    possible = ["gpu.enabled=true", "gpu.enabled=false", "perWorkload", "secrets.yaml"]
    possible += ["[GPU.md]", "library chart's"]
    assert [each for each in possible if each in files["README.md"]] == phrases
    assert ("ci/placeholder-values.yaml" in files) == bool(objects)
    assert "c.image" not in files["templates/_helpers.tpl"]


def test_every_pool_gets_the_optional_account():
    job = thing("MPIJob/a", POOLS.replace("serviceAccountName: a", ""))
    text = templates_of(job).files["templates/mpijob.yaml"]
    assert text.count("serviceAccountName: {{ .Values.serviceAccount.name") == 2
