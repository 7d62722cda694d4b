"""Which names, namespaces and labels follow the release.

In the tables, ^ marks where the release's prefix goes, and NS where its namespace does. The input
is the same text without the one, and with the main namespace for the other.
"""

import pytest

from chartgen.commands.new.from_manifests.index import Index
from chartgen.commands.new.from_manifests.nodes import Action
from chartgen.commands.new.from_manifests.references import References
from tests.commands.new.from_manifests.builders import app, data, thing

MARKS = {
    '{{ include "c.prefix" . }}': "^",
    "{{ .Release.Namespace }}": "NS",
    '{{ include "c.fullname" . }}': "FULL",
    '"': "",
}
OTHERS = [
    app(),
    app("StatefulSet/db", fields="spec: {volumeClaimTemplates: [{metadata: {name: data}}]}"),
    thing("Pod/p", "metadata: {labels: {job-name: web, tier: 1, zone: a}}, spec: {}"),
    thing("Service/svc", "metadata: {labels: {scrape: svc}}"),
    thing("Certificate/cert", "spec: {secretName: tls}"),
    *map(thing, ["Service/other/far", "Secret/s", "ConfigMap/cm", "ServiceAccount/default"]),
    *map(thing, ["Certificate/other/far", "Secret/a b", "PersistentVolumeClaim/data-db-9"]),
]


def marked(tree):
    if isinstance(tree, dict):
        return {key: marked(value) for key, value in tree.items()}
    if isinstance(tree, list):
        return [marked(item) for item in tree]
    if not isinstance(tree, Action):
        return tree
    text = tree.text
    for node, mark in MARKS.items():
        text = text.replace(node, mark)
    return text


def tree_of(manifest, others=OTHERS, namespace="shop"):
    return References(Index([*others, manifest], namespace), "c").tree_of(manifest)


def check(text, others=OTHERS, namespace="shop"):
    given = data(text.replace("^", "").replace("NS", namespace))
    tree = tree_of(thing("Thing/x") | {"spec": given}, others, namespace)
    assert marked(tree["spec"]) == data(text)


NAMED_BY = {
    "PersistentVolumeClaim": "claimName: ^a, claimRef: {name: ^a}",
    "GatewayClass": "gatewayClassName: ^a",
    "IngressClass": "ingressClassName: ^a",
    "ValidatingAdmissionPolicy": "policyName: ^a",
    "PriorityClass": "priorityClassName: ^a",
    "ResourceClaim": "resourceClaimName: ^a",
    "ResourceClaimTemplate": "resourceClaimTemplateName: ^a",
    "SecretProviderClass": "secretProviderClass: ^a",
    "ServiceAccount": """serviceAccount: ^a, serviceAccountName: ^a,
        kubernetes.io/service-account.name: ^a""",
    "Service": """serviceName: ^a, subdomain: ^a, service: {name: ^a}, backendRef: {name: ^a},
        backendRefs: [{name: ^a}, {name: a, kind: Other}, {name: a, namespace: other}],
        resources: [pods, services], resourceNames: [^a, b], secretName: a""",
    "StorageClass": "storageClassName: ^a, volume.beta.kubernetes.io/storage-class: ^a",
    "PersistentVolume": "volumeName: ^a",
    "Issuer": "cert-manager.io/issuer: ^a, issuerRef: {name: ^a}",
    "ClusterIssuer": "cert-manager.io/cluster-issuer: ^a",
    "ConfigMap": """configMap: {name: ^a}, configMapRef: {name: ^a}, resourceNames: [^a],
        configMapKeyRef: {name: ^a, key: a}, resources: [configmaps]""",
    "Secret": """secretName: ^a, secret: {name: ^a}, secrets: [{name: ^a}], secretRef: {name: ^a},
        secretKeyRef: {name: ^a}, imagePullSecrets: [{name: ^a}], certificateRefs: [{name: ^a}],
        authSecretRef: {name: ^a}, login: {name: ^a, key: a}, other: {name: a}, b-secret: a,
        annotations: {b-secret: ^a, b/secret: ^a, c: a}, metadata: {name: a, kind: Secret},
        resources: [secrets], resourceNames: [^a], verbs: [a]""",
    "TriggerAuthentication": "authenticationRef: {name: ^a}",
    "Deployment": "scaleTargetRef: {name: ^a}, any: {kind: Deployment, name: ^a}",
    "Gateway": "parentRefs: [{name: ^a}, {name: ^a, kind: 1}]",
}


@pytest.mark.parametrize("kind", NAMED_BY)
def test_each_field_that_names_a_kind_follows(kind):
    check(NAMED_BY[kind], [thing(f"{kind}/a")])


@pytest.mark.parametrize(
    "text",
    [
        "serviceAccountName: default, secretName: a b, resourceNames: [s]",
        "secretName: ^tls, data: {secretName: ^s}",
        "claimName: data-^db-0, a: {claimName: data-web-0}, b: {claimName: ^data-db-9}",
        "other: data-db-0",
        "namespace: NS, a: {namespace: other}, b: shop",
        "namespaces: [NS, other, default], matchNames: [NS], names: [shop, 1, [shop]]",
        "cert-manager.io/inject-ca-from: NS/^cert, cert-manager.io/inject-ca-from-secret: NS/^s",
        "cert-manager.io/inject-ca-from: other/^far",
        "cert-manager.io/inject-ca-from: shop/s, cert-manager.io/inject-ca-from-secret: shop/a b",
        "commonName: ^svc.NS.svc, other: svc.shop.svc",
        "dnsNames: [^svc, ^svc.NS, '*.^svc.NS.svc.cluster.local', ^far.other.svc, far, svc.a.com]",
        "selector: {app: ^web}, labels: {app: ^web, b: web}, nodeSelector: {app: web}",
        "selector: {app: ^web}, objectSelector: {matchLabels: {app: web}}, values: [web]",
        "selector: {app: ^web}, nodeAffinity: {labels: {app: web}}, other: {app: web}",
        "selector: {app: ^web}, namespaceSelector: {matchLabels: {app: web}}",
        "selector: {app: ^web}, a: {key: app, values: [web]}, podSelector: {app: web, not: ours}",
        "labelSelector: {matchLabels: {app: ^web}}, podSelector: {app: ^db}",
        "endpointSelector: {matchLabels: {scrape: ^svc}}",
        "labels: {app: web}, selector: app=web, podSelector: {}, labelSelector: {matchLabels: 1}",
        "selector: {app: web, zone: a}",
        "selector: {tier: 1, zone: ^a}",
        "selector: {matchExpressions: [{key: a}, {key: app, values: [^web, b], other: [web]}]}",
        "selector: {pod-name: ^db-10, ray.io/cluster: ^web, a/inferenceservice: ^web, b: c}",
        "selector: {a/name: ^web, app.kubernetes.io/name: web, other: web, job-name: theirs}",
        "selector: {job-name: web, not: ours}",
        "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: NS, other: shop}}",
        "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: other}}",
        "namespaceSelector: {matchNames: [NS, other]}",
        """namespaceSelector: {matchExpressions: [{key: other, values: [shop]},
            {key: kubernetes.io/metadata.name, values: [NS, other]}]}""",
    ],
)
def test_only_a_reference_to_the_input_follows(text):
    check(text)


def test_an_injected_ca_follows_an_existing_secret():
    secret, key = thing("Secret/s"), "cert-manager.io/inject-ca-from-secret"
    references = References(Index([secret], "shop"), "c")
    references.use_names({id(secret): ".Values.existingSecret | default own | quote"})
    tree = references.tree_of(thing("Thing/x") | {"annotations": {key: "shop/s"}})
    assert marked(tree["annotations"]) == {key: "NS/{{ .Values.existingSecret | default own }}"}


@pytest.mark.parametrize("namespace", ["default", "kube-system"])
def test_a_shared_namespace_follows_only_where_it_leads_to_the_input(namespace):
    text = """service: {name: ^svc, namespace: NS}, secret: {name: theirs, namespace: SHARED},
        namespaces: [SHARED], namespaceSelector: {matchNames: [SHARED]}"""
    check(text.replace("SHARED", namespace), namespace=namespace)


@pytest.mark.parametrize("key", ["data", "stringData", "binaryData"])
@pytest.mark.parametrize("content", [{"secretName": "s"}, None])
def test_an_objects_data_stays(key, content):
    assert tree_of(thing("Thing/x") | {key: content})[key] == content


@pytest.mark.parametrize(
    ("identity", "fields", "metadata"),
    [
        ("Thing/shop/shop", "", "name: ^shop, namespace: NS"),
        ("Thing/other/a", "", "name: ^a, namespace: other"),
        ("Namespace/shop", "", "name: NS"),
        ("Namespace/other", "", "name: other"),
        ("APIService/a", "", "name: a"),
        ("CSIDriver/a", "", "name: a"),
        ("RuntimeClass/a", "", "name: a"),
        ("CustomResourceDefinition/a", "", "name: a"),
        (
            "RoleBinding/shop/a",
            "roleRef: {name: extension-apiserver-authentication-reader}",
            "name: ^a, namespace: shop",
        ),
    ],
)
def test_an_objects_own_name_and_namespace(identity, fields, metadata):
    assert marked(tree_of(thing(identity, fields))["metadata"]) == data(metadata)


def test_a_reference_starts_from_its_objects_namespace():
    given = thing("Thing/other/x", "spec: {serviceName: far, subdomain: svc, dnsNames: [far, svc]}")
    wanted = data("serviceName: ^far, subdomain: svc, dnsNames: [^far, svc]")
    assert marked(tree_of(given)["spec"]) == wanted


def test_a_node_is_quoted_where_yaml_would_misread_it():
    tree = tree_of(thing("Thing/on", "dnsNames: ['*.svc', svc]"))
    prefix = '{{ include "c.prefix" . }}'
    assert [node.text for node in (tree["metadata"]["name"], *tree["dnsNames"])] == [
        f'"{prefix}on"',
        f'"*.{prefix}svc"',
        f"{prefix}svc",
    ]


def test_values_replace_the_applications_name_a_services_port_and_a_secrets_name():
    others = [*map(thing, ["Service/web", "Service/web-db", "Service/webs", "Secret/s"])]
    references = References(Index(others, "shop"), "c")
    references.use_app_name("web")
    references.use_ports({id(others[0]): (80, Action("PORT"))})
    references.use_names({id(others[3]): "own"})
    given = """secretName: s, backendRefs: [{name: web, port: 80, weight: 80}, {name: web, port: 1},
        {name: web, port: {number: 80}}, {name: web-db, port: 80}, {name: webs}]"""
    wanted = """secretName: '{{ own }}', backendRefs: [{name: FULL, port: PORT, weight: 80},
        {name: FULL, port: 1}, {name: FULL, port: {number: PORT}}, {name: FULL-db, port: 80},
        {name: ^webs}]"""
    assert marked(references.tree_of(thing("Thing/x") | {"a": data(given)})["a"]) == data(wanted)


@pytest.mark.parametrize(
    ("objects", "longest"),
    [
        ([thing("Service/ab")], 60),
        ([thing("Job/ab")], 60),
        ([thing("CronJob/ab")], 49),
        ([thing("StatefulSet/ab"), thing("Thing/a")], 49),
        ([thing("Thing/ab")], 250),
        ([thing("Namespace/ab")], 252),
        ([app(fields="spec: {selector: {app: web}}")], 59),
        ([thing("Service/" + "a" * 63)], 0),
    ],
)
def test_the_longest_release_name_fits_every_name_and_label(objects, longest):
    assert References(Index(objects, "shop"), "c").longest_prefix() == longest


def test_an_objects_users_are_the_others_that_name_it():
    secret = thing("Secret/other/s", "secretName: s")
    user = thing("Thing/other/a", "secretName: s, secrets: [{name: s}]")
    objects = [secret, user, thing("Thing/b", "secretName: s")]
    assert References(Index(objects, "shop"), "c").users() == {id(secret): [user]}


def test_a_secret_of_the_input_wins_over_the_certificate_that_would_make_it():
    named = "spec: {secretName: tls}"
    objects = [thing("Secret/tls"), thing("Certificate/a", named), thing("Thing/other/b", named)]
    index = Index([*objects, thing("Certificate/bare")], "shop")
    assert index.find("Secret", "tls", "") is objects[0]
    assert [index.find("Secret", "tls", "other"), index.find("Secret", None, "")] == [None, None]
