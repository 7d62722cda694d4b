"""The schema accepts values up to each limit, and what it refuses is explained."""

import pytest

from chartgen.files.yaml import load_map
from chartgen.settings.explain import first_problem
from chartgen.settings.precheck import certainly_valid
from chartgen.settings.schema import gpu_schema
from chartgen.settings.schema_parts import optional

SCHEMA = gpu_schema(["amd", "tpu"], ["ours"])
POOL = "workloadKinds: [{group: '', kind: K, pools: [%s]}]"
SOURCES = """configMap csi downwardAPI emptyDir ephemeral fc image iscsi nfs persistentVolumeClaim
projected secret"""
# Where a value goes, values that are valid there, and values that are not.
VALUES = [
    ("count: %s", "1 1000000 ~", "0 1000001 true 1.5"),
    ("vendor: %s", "amd [amd,tpu] ~", "x [x] [] [amd,amd] [~] 1"),
    ("clusterPlatform: %s", "'' auto eks ours", "x 1"),
    ("access: %s", "auto host devicePlugin dra", "''"),
    ("placement: %s", "auto gpuNodes any", "''"),
    ("onRuntimeClassConflict: %s", "fail reuse", "''"),
    ("cdiDevice: %s", "'' a.b/c=0:1 a/b=c,d/e=f", "a/b a/b=c, 1/b=c a/b=c-"),
    ("queueName: %s", f"~ a.b {'a' * 63}", f'A {"a" * 64} "a\\n"'),
    ("deviceShare: %s", "0.5 1 1Gi", "true"),
    ("deviceModels: [%s]", "a", "'' ~"),
    ("targets: [{match: '%s'}]", "* a* a/b a/b/c", "a a/ a/b/c/d"),
    ("targets: [%s]", "", "{}"),
    ("amd: {schedulerName: %s}", "a" * 253, "a" * 254),
    ("amd: {runtimeHandler: %s}", "a-b ''", "a.b"),
    ("amd: {resourceName: %s}", "a.b/c '' ~", "gpu a.kubernetes.io/b requests.a/b"),
    ("amd: {supplementalGroups: [%s]}", "0 2147483647", "-1 2147483648"),
    ("amd: {imageTagSuffix: %s}", "-a_B.1", "a/b"),
    ("amd: {cdiAnnotation: '%s'}", "a.b/c-{container} c", "a/{x}"),
    ("amd: {deviceNames: ['%s']}", "a.b/*-_", "a,b"),
    ("amd: {nodeSelector: {a: %s}}", "b '' ~", "a/b"),
    ("amd: {extraNodeLabels: [%s]}", "{key:\ta.b/c}", "{} {key:\ta/b/c}"),
    ("amd: {env: [%s]}", "{name:\ta,valueFrom:\t{}}", "{}"),
    ("amd: {volumes: [{name: a, %s: {}}]}", SOURCES, "hostPath other"),
    (
        "amd: {volumes: [{name: a, hostPath: {path: a, type: '%s'}}]}",
        "DirectoryOrCreate Directory FileOrCreate File Socket CharDevice BlockDevice",
        "Link",
    ),
    (
        "amd: {volumeMounts: [{name: a, mountPath: a, %s: ~}]}",
        "readOnly subPath subPathExpr mountPropagation recursiveReadOnly",
        "path",
    ),
    ("amd: {volumeMounts: [{%s: a}]}", "", "name mountPath"),
    ("amd: {tolerations: [{operator: %s}]}", "'' Exists Equal Gt Lt", "In"),
    ("amd: {tolerations: [{effect: %s}]}", "'' NoSchedule PreferNoSchedule NoExecute", "None"),
    (
        "amd: {resources: {limits: {%s: 1}}}",
        "cpu memory ephemeral-storage hugepages-2Mi hugepages-1Gi hugepages-64Ki a.b/c",
        "gpu hugepages-2M",
    ),
    ("amd: {resources: {requests: {cpu: %s}}}", "0 0.5 5m", "-1 x"),
    ("amd: {resources: {limits: {a.b/c: %s}}}", "0 1k 1Ki 1E", "-1 0.5 5m"),
    ("amd: {imageRules: [{name: '%s'}]}", "a h:1/a", "a:1 a@b"),
    ("amd: {imageRules: [{name: a, tag: '%s'}]}", "a * v*-a", "*-*"),
    ("amd: {imageRules: [{name: a, firstVersion: '%s'}]}", "0.10.2", "1.2 01.2.3 1.2.03"),
    ("amd: {models: {a: {memory: %s}}}", "1", "0"),
    ("amd: {modelLabels: [{%s: a}]}", "", "key spelling"),
    ("amd: {platforms: {eks: {%s: ~}}}", "env networks", "models modelLabels platforms"),
    (
        "amd: {sharingMethods: {a: {takes: [%s]}}}",
        "slice mib fraction percent clients nothing",
        "x",
    ),
    ("amd: {sharingMethods: {a: {mostDevices: %s}}}", "1", "0"),
    ("amd: {networks: {a: {nodes: {a: {%s: 1}}}}}", "", "devices adapters"),
    (POOL, "{podSpec:\t.} {podSpec:\ta.b}", "{} {podSpec:\t''} {podSpec:\ta..b}"),
    (
        POOL % "{podSpec: a, lacks: {%s: a}}",
        "runtimeClassName volumes image supplementalGroups resourceClaims",
        "env",
    ),
]


@pytest.mark.parametrize(("place", "valid", "invalid"), VALUES, ids=[row[0] for row in VALUES])
def test_both_checks_accept_the_valid_values_alone(place, valid, invalid):
    for words, is_valid in ((valid, True), (invalid, False)):
        for word in filter(None, words.replace("\n", " ").split(" ")):  # A tab joins two words.
            data = load_map(place % word.replace("\t", " "), "f")
            assert certainly_valid(data, SCHEMA) == is_valid, word
            assert (first_problem(data, SCHEMA) is None) == is_valid, word


@pytest.mark.parametrize(
    ("text", "problem", "remedy"),
    [
        ("count: 0\namd: {envs: 1}", "unknown key 'envs'", "Did you mean 'env'?"),
        ("amd: {}\ntpus: 1", "unknown key 'tpus'", "Did you mean 'tpu'?"),
        ("amd: {resources: {limits: {x: 1}}}", "unknown key 'x'", "storage. Hugepages"),
        ("placement: x", '"x" is not allowed here', "Choose from: auto, gpuNodes, any."),
        ("amd: {volumeMounts: [{name: a}]}", "the key 'mountPath' is missing", "Add it."),
        ("queueName: É", '"É" is not valid here', "Give a DNS name in lower case."),
        ("amd: {resourceName: requests.a/b}", '"requests.a/b" is not valid here', "an extended"),
        ("count: 0", "0 is too small", "Give 1 or more."),
        ("count: 1000001", "1000001 is too large", "Give 1000000 or less."),
        (f"queueName: {'a' * 78}", f'"{"a" * 78}" is too long', "Give at most 63 characters."),
        (f"queueName: {'a' * 79}", f'"{"a" * 76}... is too long', "Give at most 63 characters."),
        ("vendor: []", "this cannot be empty", "remove the key"),
        ("deviceModels: ['']", "this cannot be empty", "remove the key"),
        ("vendor: [amd, amd]", '["amd", "amd"] repeats an entry', "Remove the duplicate."),
        ("targets: [~]", "expected a map, got null", "--set replaces a whole list"),
        ("targets: [{match: ~}]", "expected text, got null", "Give text."),
        ("targets: [1]", "expected a map, got 1", "Give a map."),
        ("vendor: 1", "expected text or a list, got 1", "Put it in quotes"),
        ("fastNetwork: 1.5", "expected text, got 1.5", "Put it in quotes"),
        ("deviceShare: []", "expected text or a number, got []", "Give text or a number."),
        ("count: 0.5e1x", 'expected a whole number, got "0.5e1x"', "Give a whole number."),
        ("count: '2'", 'expected a whole number, got "2"', "Remove the quotes."),
        ("enabled: '2'", 'expected true or false, got "2"', "Give true or false."),
        ("enabled: 1.5", "expected true or false, got 1.5", "Give true or false."),
        (
            "amd: {resources: {limits: {a.b/c: 1.5}}}",
            "expected text or a whole number, got 1.5",
            "For part of a GPU",
        ),
    ],
)
def test_a_problem_is_put_in_the_users_terms(text, problem, remedy):
    found = first_problem(load_map(text, "f"), SCHEMA)
    assert found.problem == problem and remedy in found.remedy


def test_problems_that_the_gpu_block_cannot_have():
    schema = optional("object", additionalProperties=False, patternProperties={"^[a-z]$": {}})
    problem = (("-",), "'-' is not allowed as a key", "Use letters and digits.")
    assert first_problem({"a": 1, "-": 1}, schema) == problem
    assert first_problem(None, {"type": "array"}) == (
        (),
        "expected a list, got null",
        "Give a list.",
    )
