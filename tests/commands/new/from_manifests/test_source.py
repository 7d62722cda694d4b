"""Reading manifests: what stays out of a chart, what is refused, and the main namespace."""

import pytest

from chartgen import ChartgenError
from chartgen.commands.new.from_manifests.source import (
    Earlier,
    chart_identity,
    is_cluster_wide,
    read_source,
)
from chartgen.files.yaml import dump_all
from tests.commands.new.from_manifests.builders import app, thing

LIVE = "metadata: {uid: a}"


@pytest.fixture
def read(tmp_path):
    def read_objects(*objects, earlier=None):
        text = objects[0] if isinstance(objects[0], str) else dump_all(objects)
        (tmp_path / "in.yaml").write_text(text)
        return read_source([str(tmp_path)], earlier)

    return read_objects


def objects_of(source):
    return [document.data for document in source.documents]


def test_the_servers_metadata_and_status_go(read):
    fields = """uid resourceVersion generation creationTimestamp deletionTimestamp selfLink
        deletionGracePeriodSeconds managedFields finalizers"""
    annotations = """kubectl.kubernetes.io/last-applied-configuration kapp.k14s.io/original
        objectset.rio.cattle.io/id meta.helm.sh/release-name deployment.kubernetes.io/revision
        deprecated.daemonset.template.generation batch.kubernetes.io/job-tracking
        kubernetes.io/service-account.uid pv.kubernetes.io/bind-completed own
        volume.kubernetes.io/selected-node volume.beta.kubernetes.io/storage-provisioner"""
    manifest = thing("Thing/a", "status: {}, metadata: {ownerReferences: [{name: b}]}")
    manifest["metadata"] |= dict.fromkeys(fields.split(), "1")
    manifest["metadata"]["annotations"] = dict.fromkeys(annotations.split(), "1")
    assert objects_of(read(manifest)) == [thing("Thing/a", "metadata: {annotations: {own: '1'}}")]


STAMP = "metadata: {creationTimestamp: null}"
TOKEN = "type: kubernetes.io/service-account-token"
JOB = """metadata: {uid: a, labels: {job-name: a, own: b}}, spec: {selector: {a: b},
  template: {metadata: {labels: {batch.kubernetes.io/controller-uid: a}}, spec: {}}}"""
BOUND = "metadata: {uid: a, annotations: {pv.kubernetes.io/bound-by-controller: 'yes'}}"


@pytest.mark.parametrize(
    ("kind", "given", "kept"),
    [
        ("Service", f"{LIVE}, spec: {{clusterIP: a, clusterIPs: [a], b: 1}}", "spec: {b: 1}"),
        ("Service", f"{LIVE}, spec: {{healthCheckNodePort: 1, b: 1}}", "spec: {b: 1}"),
        ("Service", "metadata: {resourceVersion: '1'}, spec: {clusterIP: a}", ""),
        ("Service", f"{LIVE}, spec: {{clusterIP: None}}", "spec: {clusterIP: None}"),
        ("Service", "spec: {clusterIP: a}, metadata: {finalizers: [a]}", None),
        ("Service", f"{LIVE}, apiVersion: a.io/v1, spec: {{clusterIP: a}}", None),
        ("Thing", f"{LIVE}, {TOKEN}, data: {{a: b}}, spec: {{clusterIP: a, nodeName: a}}", None),
        ("PersistentVolumeClaim", f"{BOUND}, spec: {{volumeName: a}}", ""),
        ("PersistentVolumeClaim", f"{LIVE}, spec: {{volumeName: a}}", None),
        ("Pod", f"{LIVE}, spec: {{nodeName: a, b: 1}}", "spec: {b: 1}"),
        ("Job", JOB, "metadata: {labels: {own: b}}, spec: {template: {spec: {}}}"),
        ("Job", f"{LIVE}, spec: {{selector: {{a: b}}, manualSelector: true}}", None),
        (
            "Secret",
            f"{TOKEN}, data: {{token: YWJj}}, metadata: {{uid: a, annotations: {{copy: abc}}}}",
            f"{TOKEN}, metadata: {{annotations: {{}}}}",
        ),
        ("Secret", f"{LIVE}, data: {{a: YWJj}}", "data: {a: cGxhY2Vob2xkZXI=}"),
        (
            "Secret",
            "immutable: true, stringData: {a: 0, b: '', c: null}",
            "immutable: true, stringData: {a: placeholder, b: '', c: ''}",
        ),
        (
            "CronJob",
            f"spec: {{jobTemplate: {{{STAMP}, spec: {{template: {{{STAMP}, spec: {{}}}}}}}}}}",
            "spec: {jobTemplate: {spec: {template: {spec: {}}}}}",
        ),
        (
            "Thing",
            f"spec: {{volumeClaimTemplates: [{{{STAMP}, status: {{}}, a: b}}]}}",
            "spec: {volumeClaimTemplates: [{a: b}]}",
        ),
    ],
)
def test_only_what_the_server_assigned_and_secret_data_go(read, kind, given, kept):
    """Where `kept` is None, all but the uid stays."""
    wanted = thing(f"{kind}/x", given if kept is None else kept)
    wanted["metadata"].pop("uid", None)
    source = read(thing(f"{kind}/x", given))
    assert (objects_of(source), source.diagnostics) == ([wanted], [])


@pytest.mark.parametrize(
    ("identity", "fields", "is_left_out"),
    [
        ("ConfigMap/kube-root-ca.crt", LIVE, True),
        ("ServiceAccount/default", LIVE, True),
        ("ServiceAccount/default", "", False),
        ("ServiceAccount/default", f"{LIVE}, imagePullSecrets: [{{name: a}}]", False),
        ("Service/kubernetes", LIVE, True),
        ("Endpoints/a", LIVE, True),
        ("Event/a", LIVE, True),
        ("Secret/a", f"{LIVE}, type: helm.sh/release.v1", True),
        ("Thing/a", "metadata: {uid: a, ownerReferences: [{}, {controller: true}]}", True),
    ],
)
def test_what_the_cluster_makes_is_left_out(read, identity, fields, is_left_out):
    source = read(thing("Thing/own"), thing(identity, fields))
    assert len(source.documents) == (1 if is_left_out else 2)
    notes = [(each.code, each.message.rpartition(": ")[2]) for each in source.diagnostics]
    assert notes == ([("made-by-the-cluster", f"{identity}.")] if is_left_out else [])


def test_ten_objects_that_are_left_out_are_named(read):
    (note,) = read(thing("Thing/a"), *(thing(f"Event/e{n}", LIVE) for n in range(11))).diagnostics
    assert note.message.endswith("Event/e9 and 1 more.")


def test_a_key_may_repeat_only_with_the_same_value(read):
    text = "{apiVersion: v1, kind: Thing, metadata: {name: a}, spec: {b: 1, b: 1}}"
    assert objects_of(read(text)) == [thing("Thing/a", "spec: {b: 1}")]
    with pytest.raises(ChartgenError, match="duplicate-key"):
        read(text.replace("1}}", "2}}"))


PASSWORD = thing("Secret/s", "stringData: {password: Xy7-hunter2}")


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        (thing("Secret/a", "data: [a], other: 1"), "not a valid Secret, at other"),
        (thing("Secret/a", "stringData: [a]"), "not a valid Secret, at stringData"),
        (thing("secret/a"), "not a valid Secret, at kind"),
        (thing("Thing/a", "metadata: {name: 1}"), "metadata.name must be"),
        (thing("Thing/{{ a }}/a"), "unrendered-template"),
        (thing("{{ a }}/a"), "unrendered-template"),
        (thing("Thing/a", "spec: {Xy7-hunter2: 1}"), "this Thing has a secret text"),
        (thing("Thing/a-Xy7-hunter2"), "this Thing has a secret text"),
        (thing("Thing/a-Xy7-hunter2/a"), "this Thing has a secret text"),
        (thing("CustomResourceDefinition/a", "spec: {a: Xy7-hunter2}"), "has a secret text"),
    ],
)
def test_what_no_chart_can_hold_is_refused(read, manifest, words):
    with pytest.raises(ChartgenError, match=words):
        read(PASSWORD, manifest)


def test_a_credential_becomes_a_dummy_that_is_named_after_its_place(read):
    secret = thing("Secret/s", "stringData: {password: Xy7-hunter2, token: '12345678'}")
    given = """metadata: {annotations: {copy: Xy7-hunter2}}, spec: {port: 80, pin: 12345678,
        DB_PASSWORD: Xy7-hunter2, more: {DB_PASSWORD: Xy7-other}, again: {DB_PASSWORD: Xy7-hunter2},
        url: 'a://b:Xy7-hunter2@c', run: 'a --api-key Xy7-third'}"""
    source = read(secret, thing("Thing/my-api", given))
    assert objects_of(source)[1]["spec"] == {
        "port": 80,
        "pin": "dummy-myApi-pin-number",
        "DB_PASSWORD": "dummy-myApi-dbPassword-text",
        "more": {"DB_PASSWORD": "dummy-myApi-dbPassword2-text"},
        "again": {"DB_PASSWORD": "dummy-myApi-dbPassword-text"},
        "url": "a://b:dummy-myApi-urlSecret-text@c",
        "run": "a --api-key dummy-myApi-apiKey-text",
    }
    copy, credentials = source.diagnostics
    names = ("pin", "dbPassword", "dbPassword2", "urlSecret", "apiKey")
    listed = ", ".join(f"credentials.myApi.{name}" for name in names)
    assert (copy.code, credentials.remedy) == (
        "secret-copy-left-out",
        f"When you install, give {listed}.",
    )


@pytest.mark.parametrize(
    ("objects", "namespace"),
    [
        ([thing("Thing/a/x"), thing("Thing/a/y"), app("Job/b/x")], "b"),
        ([thing("Thing/a/x"), thing("Thing/b/x"), thing("Thing/b/y")], "b"),
        ([thing("ClusterRole/a/x"), thing("Namespace/b")], "b"),
        ([thing("Thing/a/x"), thing("Namespace/b")], "a"),
        ([thing("Namespace/a"), thing("Namespace/b")], "default"),
    ],
)
def test_the_main_namespace_has_the_most_workloads_then_objects(read, objects, namespace):
    assert read(*objects).namespace == namespace


@pytest.mark.parametrize(
    ("identities", "earlier", "namespace"),
    [
        (["Thing/new/x", "Thing/new/y", "ClusterRole/x"], ["Thing/x"], "new"),
        (["Thing/new/x", "Thing/new/y", "Thing/old/z"], ["Thing/x"], "old"),
        (["Thing/new/x", "Thing/new/y", "Thing/z"], ["Thing/x"], "old"),
        (["Thing/new/x", "Thing/new/y"], ["Thing/x", "Thing/new/y"], "old"),
        (["Thing/new/x", "Thing/other/y"], ["Thing/x", "Thing/other/y"], "new"),
        (["Thing/new/x"], ["Thing/y"], "old"),
    ],
)
def test_the_main_namespace_changes_only_if_all_moved(read, identities, earlier, namespace):
    before = Earlier("old", {name: {} for name in earlier}, {})
    source = read(*map(thing, identities), earlier=before)
    codes = ["namespace-moved"] if namespace == "new" else []
    assert (source.namespace, [each.code for each in source.diagnostics]) == (namespace, codes)


def test_an_earlier_build_without_a_namespace_decides_nothing(read):
    assert read(thing("Thing/new/x"), earlier=Earlier("", {}, {})).namespace == "new"


def test_an_identity_names_only_another_namespace_than_the_main_one():
    given = ("Deployment/shop/a", "Service/other/a", "Service/a", "ClusterRole/other/a")
    assert [chart_identity(thing(each), "shop") for each in given] == [
        "Deployment.apps/a",
        "Service/other/a",
        "Service/a",
        "ClusterRole/a",
    ]


def test_the_kinds_without_a_namespace():
    kinds = """APIService CSIDriver CustomResourceDefinition DeviceClass GatewayClass IngressClass
        MutatingWebhookConfiguration Namespace PersistentVolume PriorityClass RuntimeClass
        StorageClass ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ClusterIssuer
        ValidatingWebhookConfiguration RayCluster"""
    assert [kind for kind in kinds.split() if not is_cluster_wide(kind)] == ["RayCluster"]
