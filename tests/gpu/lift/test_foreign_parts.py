"""Finding the fields that belong to another platform, and saying what to do about each."""

import pytest

from chartgen.files.yaml import dump_all
from chartgen.gpu.lift.foreign_parts import foreign_parts
from chartgen.tree.paths import clone, dotted
from tests.gpu.lift.tools import (
    EFA,
    GKE_MODEL,
    TYPE,
    ZONE,
    box,
    job,
    move,
    named,
    new_run,
    preferring,
    requiring,
    rule,
)
from tests.support import custom_resources as custom

POOL = "eks.amazonaws.com/nodegroup"
TERMS = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"
PART, SETTING, ADDRESS = "foreign-part", "foreign-setting", "foreign-address"


@pytest.fixture(scope="module")
def on_gke():
    return new_run(clusterPlatform="gke")


def found(manifest, run):
    """List the code, the part as the message names it, and the path."""
    parts = []
    for finding, path in foreign_parts(manifest, run, ["efs-ours"]):
        what = finding.message.split(" ", 2)[2].partition(", which")[0]
        parts.append((finding.code, what, dotted(path)))
    return parts


@pytest.mark.parametrize(
    ("key", "text", "code", "what"),
    [
        ("storageClassName", "gp3", PART, "the storage class gp3"),
        ("storageClass", "gp3", PART, "the storage class gp3"),
        ("driver", "s3.csi.aws.com", PART, "the CSI driver s3.csi.aws.com"),
        ("provisioner", "s3.csi.aws.com", PART, "the CSI driver s3.csi.aws.com"),
        ("ingressClassName", "alb", SETTING, "the class alb"),
        ("gatewayClassName", "alb", SETTING, "the class alb"),
        ("loadBalancerClass", "alb", SETTING, "the class alb"),
        ("kubernetes.io/ingress.class", "alb", SETTING, "the class alb"),
        ("topologyKey", POOL, PART, f"the label {POOL}"),
        ("instanceType", "p5.48xlarge", PART, "the instance type p5.48xlarge"),
        ("apiVersion", "karpenter.k8s.aws/v1", PART, "the API group karpenter.k8s.aws"),
        ("any", "get 's3://b/k'", ADDRESS, "an address like s3://*"),
        ("any", "${ID}.dkr.ecr.<region>.amazonaws.com/app", ADDRESS, "an address like *.dkr.ecr.*"),
        ("any", "/bin:/opt/amazon/efa", SETTING, "a path like /opt/amazon*"),
    ],
)
def test_a_text_is_judged_by_its_key(on_gke, key, text, code, what):
    assert found(named("X") | {key: text}, on_gke) == [(code, what, key)]


@pytest.mark.parametrize(
    ("fields", "what", "path"),
    [
        ({"env": [{"name": "A"}, {"name": "FI_PROVIDER"}]}, "the variable FI_PROVIDER", "env[1]"),
        ({"args": ["-x", "FI_PROVIDER=efa"]}, "the variable FI_PROVIDER", "args[1]"),
        ({"command": ["FI_PROVIDER=a=b"]}, "the variable FI_PROVIDER", "command[0]"),
        ({"args": ["LD_PATH=/opt/amazon/lib"]}, "a path like /opt/amazon*", "args[0]"),
        ({"coveredResources": ["cpu", EFA]}, f"the resource {EFA}", "coveredResources[1]"),
        ({"limits": {EFA: 1}}, f"the resource {EFA}", f"limits.{EFA}"),
        ({"requests": {EFA: "1"}}, f"the resource {EFA}", f"requests.{EFA}"),
        (
            {"labels": {"aadpodidbinding": "a"}},
            "the annotation or label aadpodidbinding",
            "labels.aadpodidbinding",
        ),
        ({"hostPath": {"path": "/opt/dlami"}}, "the host path /opt/dlami", "hostPath.path"),
        (
            {"nodeSelector": {ZONE: "us-east-1a"}},
            "the zone or region us-east-1a",
            f"nodeSelector.{ZONE}",
        ),
        (
            {"nodeLabels": {"kubernetes.io/region": "us-east-1"}},
            "the zone or region us-east-1",
            "nodeLabels.kubernetes.io/region",
        ),
        ({"data": {"a": "s3://b"}}, "an address like s3://*", "data.a"),
        (
            requiring([rule("a", "b"), rule(TYPE, "g5.xlarge", "g6.xlarge")]),
            "the instance type g5.xlarge",
            f"{TERMS}[0].matchExpressions[1]",
        ),
    ],
)
def test_a_list_or_map_is_judged_by_its_key(on_gke, fields, what, path):
    assert [each[1:] for each in found(named("X", **fields), on_gke)] == [(what, path)]


@pytest.mark.parametrize(
    "fields",
    [
        {"storageClassName": "efs-ours"},
        {"limits": {EFA: 0}, "requests": {EFA: "0"}},
        {"mountPath": "/opt/amazon", "path": "/opt/amazon"},
        {"a": "./opt/amazon b/opt/amazon //opt/amazon", "b": ["FI_PROVIDER=efa"]},
        {"nodeSelector": {"zone": "us-east-1a"}},
        {"status": {"storageClassName": "gp3"}},
        {
            "kind": "Secret",
            "data": {"a": "s3://b"},
            "stringData": {"a": "s3://b"},
            "status": {"a": "s3://b"},
        },
        {"kind": "CustomResourceDefinition", "spec": {"storageClassName": "gp3"}},
        preferring([rule("a", "s3://b")]),
        requiring([rule(POOL, "a")], [rule("own", "a")]),
        requiring([rule(POOL, "a", operator="NotIn"), None]),
        requiring([rule(TYPE, "g5.xlarge", "g2-standard-4")]),
        {"nodeSelectorTerms": [{"matchExpressions": [rule(POOL, "a")]}, {}]},
        {"nodeSelectorTerms": None},
    ],
)
def test_what_does_not_tie_an_object_to_a_cloud_is_not_named(on_gke, fields):
    assert found(named("X") | fields, on_gke) == []


@pytest.mark.parametrize(
    "fields",
    [
        {"nodeSelector": {POOL: "a", "own": "b", ZONE: "us-east-1a"}},
        {"limits": {EFA: 1, "cpu": 1}, "requests": {"cpu": 1, EFA: 1}},
        {"a": "s3://b https://example.com/c s3://d"},
        {"a": "/opt/amazon:/bin:/opt/dlami"},
        {"a": "cp s3://b /opt/dlami"},
        requiring([rule(POOL, "a")], [rule(TYPE, "g5.xlarge")]),
        requiring([rule("a", operator="DoesNotExist"), rule(POOL, "a"), rule(TYPE, "g5.xlarge")]),
    ],
)
def test_both_of_two_parts_are_found(on_gke, fields):
    assert len(found(named("X", **fields), on_gke)) == 2


def test_a_metric_is_found_in_both_spellings():
    name = "kubernetes.io|gpu"
    manifest = named("X", metricName=name, metric={"name": name}, other={"name": name})
    paths = ("metricName", "metric.name")
    assert found(manifest, new_run(clusterPlatform="eks")) == [
        (PART, f"the metric {name}", path) for path in paths
    ]


def on_disk(*modes):
    return {"spec": {"storageClassName": "gp3", "accessModes": list(modes)}}


@pytest.mark.parametrize(
    ("fields", "gpu", "advice"),
    [
        (on_disk("ReadWriteOnce"), {}, "Its counterpart on gke is standard-rwo."),
        (on_disk("ReadWriteMany"), {}, "Its counterpart on gke is standard-rwx."),
        (on_disk("ReadWriteOnce", "ReadOnlyMany"), {}, "Its counterpart on gke is standard-rwx."),
        (
            {"storageClass": "fsx", "accessModes": ["ReadWriteMany"]},
            {},
            "Remove it. On gke, that job is done by lustre.csi.storage.gke.io.",
        ),
        (
            {"limits": {EFA: 1}},
            {},
            "It belongs to a fast network. To change that, set gpu.fastNetwork=auto.",
        ),
        (
            {"limits": {EFA: 1}},
            {"fastNetwork": "auto"},
            "It belongs to the old network, and chartgen does not change it. Edit or remove it.",
        ),
        ({"instanceType": "g6.xlarge"}, {}, "Remove that rule, and set gpu.deviceModels={l4}."),
        (
            {"instanceType": "g6.xlarge"},
            {"deviceModels": ["l4"]},
            "Remove that rule, since the model now chooses the nodes.",
        ),
        ({"instanceType": "m5.large"}, {}, "Name an instance type of gke."),
        (
            {"nodeSelector": {ZONE: "us-east-1a"}},
            {},
            "Name a zone or region of gke, or remove that rule.",
        ),
        (
            {"topologyKey": "karpenter.azure.com/sku-gpu-name"},
            {},
            "Remove that rule or use this platform's label, or the pods stay Pending.",
        ),
        (
            {"hostPath": {"path": "/opt/dlami"}},
            {},
            "gke has no counterpart, so remove it or do without.",
        ),
    ],
)
def test_the_advice_suits_the_part(fields, gpu, advice):
    parts = foreign_parts(named("X", **fields), new_run(clusterPlatform="gke", **gpu), [])
    assert [finding.remedy for finding, _ in parts] == [advice]


def test_a_part_is_named_with_its_pool_and_its_owner(on_gke):
    manifest = clone(custom.MPI_JOB) | {"driver": "s3.csi.aws.com"}
    manifest["spec"]["mpiReplicaSpecs"]["Worker"]["template"]["spec"]["nodeSelector"] = {
        "nvidia.com/a": "b"
    }
    assert [finding.message for finding, _ in foreign_parts(manifest, on_gke, [])] == [
        "MPIJob/x/Worker needs the label nvidia.com/a, which belongs to other clusters "
        "and not to gke.",
        "MPIJob/x needs the CSI driver s3.csi.aws.com, which belongs to eks and not to gke.",
    ]


def test_a_move_names_each_line_of_what_stays_and_the_first_line_for_what_it_adds():
    selector = {GKE_MODEL: "nvidia-l4", "cloud.google.com/gke-spot": "true"}
    manifests = [
        named("ConfigMap"),
        job(nodeSelector=selector),
        job(box(), metadata={"name": "idle"}, nodeSelector=dict(selector)),
    ]
    lines = dump_all(manifests).splitlines()
    target = {"match": "Job/app", "nodeSelector": {"agentpool": "a"}}
    findings = move(*manifests, clusterPlatform="eks", targets=[target]).results.diagnostics
    assert [lines[each.place.line - 1].strip() for each in findings if each.code == PART] == [
        'cloud.google.com/gke-spot: "true"',
        "apiVersion: batch/v1",
    ]
