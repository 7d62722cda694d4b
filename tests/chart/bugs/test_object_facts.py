"""What one object refers to, and how others find it."""

import pytest

from chartgen.chart.bugs.object_facts import Facts, Selectable, facts_of, installed_namespace
from chartgen.helm.defaults import NAMESPACE
from chartgen.tree.paths import dotted, nest
from tests.chart.bugs.rendered import APP, binding, made, running_as, workload

POD = ("spec", "template", "spec")
B = {"name": "b"}


def references(manifest):
    """Describe each reference by its path, its target, and any other namespace, key or port."""
    described = []
    for each in facts_of(manifest).references:
        path = dotted(each.path).removeprefix("spec.template.spec.")
        namespace = "" if each.namespace == NAMESPACE else f"in {each.namespace}"
        words = [path, f"{each.kind}/{each.name}", namespace, each.key, each.port]
        described.append(" ".join(str(word) for word in words if word))
    return described


@pytest.mark.parametrize(
    ("field", "kind"),
    [
        ("configMap.name", "ConfigMap"),
        ("configMapRef.name", "ConfigMap"),
        ("configMapKeyRef.name", "ConfigMap"),
        ("secret.secretName", "Secret"),
        ("secret.name", "Secret"),
        ("secretRef.name", "Secret"),
        ("secretKeyRef.name", "Secret"),
        ("persistentVolumeClaim.claimName", "PersistentVolumeClaim"),
    ],
)
def test_a_pod_refers_to_what_it_cannot_do_without(field, kind):
    holder, key = field.split(".")
    entries = [{key: "b"}, {key: "c", "key": "k"}, {key: "d", "optional": True}, {key: None}]
    manifest = workload(pod={"any": [{holder: each} for each in entries]}, namespace="n")
    assert references(manifest) == [
        f"any[0].{field} {kind}/b in n",
        f"any[1].{field} {kind}/c in n k",
    ]


def test_a_url_in_a_pod_may_name_a_service():
    urls = ["http://b-1/x tcp://c:80", "a://d.n.svc.cluster.local:81", "a://e.n.svc", "f:80"]
    urls += [f"a://g{rest}" for rest in (".com", ":x", "_", "$", "(", "{")]
    assert references(workload(main={"args": urls})) == [
        "containers[0].args[0] Service/b-1",
        "containers[0].args[0] Service/c 80",
        "containers[0].args[1] Service/d in n 81",
        "containers[0].args[2] Service/e in n",
    ]


def ingress(*backends, **more):
    paths = [{"backend": {"service": each}} for each in backends]
    return made("Ingress", spec={"rules": [{}, {"http": {"paths": paths}}]}, **more)


HOOKS = [{"clientConfig": {"service": each}} for each in (None, B, B | {"port": 1})]
BACKENDS = [B | {"port": 1}, B | {"kind": "Pool", "namespace": "n"}, {"kind": None}]
ROUTES = ["spec.rules[0].backendRefs[0] Service/b 1", "spec.rules[0].backendRefs[1] Pool/b in n"]
SECRETS = ["bearerTokenSecret", "credentials", "password", "keySecret", "secret"]
SUBJECTS = [{"kind": "User", **B}, {"kind": "ServiceAccount", "namespace": "n", **B}]


@pytest.mark.parametrize(
    ("manifest", "expected"),
    [
        (running_as("b"), ["serviceAccountName ServiceAccount/b"]),
        (running_as("default"), []),
        (
            made("Thing", annotations={"cert-manager.io/inject-ca-from": "n/b"}),
            ["metadata.annotations.cert-manager.io/inject-ca-from Certificate/b in n"],
        ),
        (
            made("MutatingWebhookConfiguration", webhooks=HOOKS),
            [
                "webhooks[1].clientConfig.service Service/b 443",
                "webhooks[2].clientConfig.service Service/b 1",
            ],
        ),
        (made("APIService", spec={"service": B}), ["spec.service Service/b 443"]),
        (made("APIService", spec={"service": B | {"port": 1}}), ["spec.service Service/b 1"]),
        (
            ingress(None, B | {"port": {"number": 1, "name": "x"}}, B | {"port": {"name": "x"}}),
            [
                "spec.rules[1].http.paths[1].backend.service Service/b 1",
                "spec.rules[1].http.paths[2].backend.service Service/b x",
            ],
        ),
        (ingress(B, apiVersion="example.com/v1"), []),
        (made("HTTPRoute", spec={"rules": [{"backendRefs": BACKENDS}]}), ROUTES),
        (made("GRPCRoute", spec={"rules": [{"backendRefs": BACKENDS}]}), ROUTES),
        (made("Route", spec={"to": B}), ["spec.to Service/b"]),
        (made("Route", spec={"to": B | {"kind": "Pool"}}), ["spec.to Pool/b"]),
        (made("StatefulSet", spec={"serviceName": "b"}), ["spec.serviceName Service/b"]),
        (made("Certificate", spec={"issuerRef": B}), ["spec.issuerRef Issuer/b"]),
        (made("Certificate", spec={"issuerRef": B | {"kind": "Own"}}), ["spec.issuerRef Own/b"]),
        (
            made("ServiceMonitor", spec=dict.fromkeys([*SECRETS, "other"], B | {"key": "k"})),
            [f"spec.{field}.name Secret/b" for field in SECRETS],
        ),
        (
            made("PodMonitor", spec={"secret": B, "password": {"name": None}}),
            ["spec.secret.name Secret/b"],
        ),
        (
            made("HorizontalPodAutoscaler", spec={"scaleTargetRef": B | {"kind": "Rollout"}}),
            ["spec.scaleTargetRef Rollout/b"],
        ),
        (made("ScaledObject", spec={"scaleTargetRef": B}), ["spec.scaleTargetRef Deployment/b"]),
        (made("VerticalPodAutoscaler", spec={"targetRef": B}), ["spec.targetRef Deployment/b"]),
        (binding(None, "b"), ["roleRef ClusterRole/view", "subjects[1] ServiceAccount/b"]),
        (made("ClusterRoleBinding", subjects=SUBJECTS), ["subjects[1] ServiceAccount/b in n"]),
        (binding("b") | {"apiVersion": "example.com/v1"}, []),
        *[(made(kind), []) for kind in ("APIService", "Route", "StatefulSet", "Certificate")],
        (made("Thing", spec={"service": B, "to": B, "issuerRef": B}), []),
        (made("ScaledObject", spec={"scaleTargetRef": "b"}), []),
    ],
)
def test_each_kind_refers_to_others_in_its_own_fields(manifest, expected):
    assert references(manifest) == expected


def test_a_pod_has_the_ports_images_and_mounts_of_all_its_containers():
    main = {"ports": [{"name": "a", "containerPort": 1}], "volumeMounts": [{"name": "a"}]}
    first = {"image": "b", "ports": [{"name": "b", "containerPort": 2}], "volumeDevices": [B]}
    sources = ["secret", "secret", "emptyDir", "secret", "configMap", "persistentVolumeClaim"]
    volumes = [{"name": name, source: {}} for name, source in zip("abcdef", sources, strict=True)]
    manifest = workload(main=main, pod={"initContainers": [first], "volumes": volumes})
    assert facts_of(manifest) == Facts(
        pods=[Selectable(manifest, APP, {"a", "b"}, NAMESPACE, frozenset({1, 2}))],
        references=[],
        wrong_probes=[],
        images=[
            ((*POD, "containers", 0, "image"), "app:1"),
            ((*POD, "initContainers", 0, "image"), "b"),
        ],
        unmounted_volumes=[((*POD, "volumes", n), "abcdef"[n]) for n in (3, 4, 5)],
    )
    assert facts_of(workload(pod_labels=None)).pods[0].labels == {}


@pytest.mark.parametrize(
    "manifest",
    [
        made("NIMService", apiVersion="apps.nvidia.com/v1alpha1", spec={"image": {"tag": "a"}}),
        made("LLMInferenceService", apiVersion="serving.kserve.io/v1alpha1", spec={"worker": {}}),
    ],
)
def test_a_pod_without_a_template_of_its_own_has_no_facts(manifest):
    assert facts_of(manifest) == Facts([], [], [], [], [])


@pytest.mark.parametrize("probe", ["livenessProbe", "readinessProbe", "startupProbe"])
@pytest.mark.parametrize("action", ["httpGet", "tcpSocket"])
def test_a_probe_may_only_name_a_port_of_its_container(probe, action):
    containers = [{"ports": [B], **nest([probe, action, "port"], port)} for port in (1, *"1bc")]
    facts = facts_of(workload(pod={"containers": containers}))
    assert facts.wrong_probes == [((*POD, "containers", 3, probe, action, "port"), "c")]


@pytest.mark.parametrize("kind", ["ClusterRole", "ClusterRoleBinding", "ClusterIssuer"])
def test_an_object_of_the_whole_cluster_has_no_namespace(kind):
    assert installed_namespace(made(kind, namespace="n")) == ""
