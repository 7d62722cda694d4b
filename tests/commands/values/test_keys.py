"""Which keys of a chart's values are tried for a field."""

import json

import pytest

from chartgen.commands.values.fields import FIELDS
from chartgen.commands.values.keys import Keys
from chartgen.commands.values.scope import Scope
from tests.commands.values.builders import FIELD, TEMPLATE, A, key, package, scope
from tests.support.builders import affinity

# In the order of the search: a field, the names that may set it, and names that may not.
NAMES = {
    "resources": ("resources appResources extraLimits resourceLimits", "limits resourcesPreset"),
    "runtimeClassName": ("runtimeClass podRuntimeClassName", "runtime"),
    "tolerations": ("tolerations extraTolerations", "toleration"),
    "affinity": ("affinity myAffinity nodeAffinity", "antiAffinity podAffinity sessionAffinity"),
    "nodeSelector": ("nodeSelector myNodeSelectors", "selector"),
    "env": (
        "env envs envVar extraEnvVars environment environmentVariables envVariables envRaw",
        "envFrom",
    ),
    "volumes": ("volumes extraVolumes", "volume"),
    "volumeMounts": ("mounts extraVolumeMounts", "mountPath"),
    "resourceClaims": ("resourceClaims podResourceClaims", "claims"),
    "supplementalGroups": ("supplementalGroups securityContext podSecurityContext", "groups"),
    "capabilities": ("securityContext containerSecurityContext", "podSecurityContext"),
    "hostIPC": ("hostIPC", "hostPID"),
    "annotations": ("annotations podAnnotations", "serviceAnnotations"),
    "podLabels": ("podLabels extraPodLabels", "labels"),
    "workloadLabels": ("labels commonLabels", "podLabels"),
    "jobLabels": ("labels jobLabels", "podLabels"),
    "schedulerName": ("schedulerName podSchedulerName", "scheduler"),
    "priorityClassName": ("priorityClass podPriorityClassName", "priority"),
    "image": ("image imageTag tag repository registry", "images"),
    "strategy": ("strategy updateStrategy", "strategyType"),
    "num-gpus": ("num-gpus rayStartParams", "gpus"),
}


def test_the_device_is_searched_for_first():
    assert [field.name for field in FIELDS] == list(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_a_field_is_known_by_its_usual_names(name):
    right, wrong = (words.split() for words in NAMES[name])
    assert [word for word in right + wrong if FIELD[name].is_named_by(word)] == right


def test_a_marker_comes_in_a_value_of_the_fields_type():
    assert {name: field.with_marker("m") for name, field in FIELD.items()} == {
        **dict.fromkeys(["runtimeClassName", "hostIPC", "schedulerName", "priorityClassName"], "m"),
        **dict.fromkeys(["image", "num-gpus"], "m"),
        **{name: ["m"] for name in ("supplementalGroups", "capabilities")},
        **{name: {"m": "1"} for name in ("nodeSelector", "annotations")},
        **{name: {"m": "1"} for name in ("podLabels", "workloadLabels", "jobLabels")},
        "resources": {"limits": {"example.com/m": 1}},
        "tolerations": [{"key": "m"}],
        "affinity": affinity({"matchExpressions": [{"key": "m", "operator": "Exists"}]}),
        "env": [{"name": "m", "value": "1"}],
        "volumes": [{"name": "m", "emptyDir": {}}],
        "volumeMounts": [{"name": "probe", "mountPath": "/m"}],
        "resourceClaims": [{"name": "m"}],
        "strategy": {"rollingUpdate": {"maxSurge": "m"}},
        "objects": [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "m"}}],
    }


@pytest.mark.parametrize(
    ("chosen", "value", "expected"),
    [
        (key("env", "env"), [A], [A]),
        (key("env", "env", "map"), [A, {"name": "B"}], {"A": "1", "B": ""}),
        (key("tolerations", "tolerations", "text"), [{"key": "a"}], "- key: a\n"),
        (key("a.extraLimits", "resources"), {"limits": {"a": 1}}, {"a": 1}),
        (key("resourceLimits", "resources"), {"limits": {"a": 1}}, {"a": 1}),
        (key("myNodeAffinity", "affinity"), {"nodeAffinity": {"a": 1}}, {"a": 1}),
    ],
)
def test_a_value_takes_the_shape_of_its_key(chosen, value, expected):
    assert chosen.format(value) == expected


def keys(field, paths):
    """Keys from text such as `a.env:map b.env`."""
    words = (word.partition(":") for word in paths.split())
    return [key(path, field, shape or "plain") for path, _, shape in words]


EXAMPLE = "pods:\n  mine: {%s}\n  # other:\n  #   env: []\n"


@pytest.mark.parametrize(
    ("field", "values", "template", "expected"),
    [
        ("env", "a: [{env: []}]\nglobal: {env: []}", "", "a.0.env"),
        ("env", "env: {A: b}\nenvs: [a]", "", "env:map envs"),
        ("env", 'env: ""\nenvs: "a\\n"\nenvRaw: prod', "", "env:text envs:text"),
        ("env", "env: false\nenvs: 1\nenvRaw: null", "", "envRaw"),
        ("env", "", "(.Values.a).env .Values.envs.b", "a.env envs"),
        ("env", "", "range $k, $v := $.Values.a.env range $k,$v:=.Values.env", "a.env:map env:map"),
        ("env", "env: []", "range $i, $v := .Values.env", "env"),
        ("env", "a: text\nb: [1]", ".Values.a.env .Values.b.env", ""),
        ("env", "a:\n  b: 1\n  # c:\n  #   env: []\n  ## envs:\n# env:x\n", "", "a.c.env a.envs"),
        ("env", "a:\n# b:\n  c:\n    # env: []\n#envs: []", "", "a.c.env envs"),
        ("env", EXAMPLE % "image: a", "", ""),
        ("env", EXAMPLE % "containers: {}", "", ""),
        ("env", EXAMPLE % "port: 1", "", "pods.other.env"),
        ("env", "pods: {}\n# pods:\n#   other:\n#     env: []", "", "pods.other.env"),
        ("env", "pods: {a: {image: b}, c: 1}", ".Values.pods.d.env", "pods.d.env"),
        ("env", "pods: {a: {image: b}}", ".Values.pods.a.env .Values.b.env", "pods.a.env b.env"),
        ("tolerations", "tolerations: {}\nmyTolerations: {a: b}", "", "tolerations"),
        (
            "resources",
            "resources: {a: {limits: {}}, b: {requests: {}}}",
            "",
            "resources.a resources.b",
        ),
        ("resources", "limits: {}\nresources: {limits: {}}\na: {b: {}}", "", "resources"),
        ("image", "tag: 1\nimageTag: 1.5\nregistry: a\nimage: true", "", "tag imageTag registry"),
        ("supplementalGroups", "supplementalGroups: []", "", "supplementalGroups"),
        ("supplementalGroups", "podSecurityContext:", "", "podSecurityContext.supplementalGroups"),
        ("capabilities", "securityContext: {}", "", "securityContext.capabilities.add"),
        ("num-gpus", "num-gpus: 0\nrayStartParams: {}", "", "num-gpus rayStartParams.num-gpus"),
        ("runtimeClassName", "runtimeClass: {}", "", "runtimeClass.name"),
        ("runtimeClassName", "runtimeClass: ''", "", "runtimeClass"),
        (
            "objects",
            "{extraDeploy: [], extraObjects: [], extraManifests: [], extraResources: [], a: []}",
            "",
            "extraDeploy extraObjects extraManifests extraResources",
        ),
    ],
)
def test_the_keys_that_a_chart_names_and_that_can_take_the_field(field, values, template, expected):
    assert Keys(scope(values, template)).named(FIELD[field]) == keys(field, expected)


def test_a_schema_names_keys_and_says_which_are_maps():
    inner = {"env": {"type": "object"}, "envs": {"type": "array"}}
    schema = {"properties": {"a": {"properties": inner}, "b": {"properties": []}, "c": True}}
    chart = package({"values.schema.json": json.dumps(schema)})
    assert Keys(Scope(chart, TEMPLATE, {})).named(FIELD["env"]) == keys("env", "a.env:map a.envs")


@pytest.mark.parametrize(
    ("field", "values", "template", "expected"),
    [
        ("image", "", ".image", ""),
        ("volumes", "a: {image: {repository: b}}\nc: {d: 1}", '"volumes"', "volumes a.volumes"),
        ("env", "", ".env", "env env:map"),
        ("env", "env: []", ".env", "env"),
        ("env", "", "range $k, $v := .Values.a.env", "env a.env:map a.env env:map"),
        ("volumes", "podTemplate: {merge: {}}", "", "podTemplate.merge.spec.volumes"),
        ("volumes", "template: {a: {merge: {}}}", "", "template.a.merge.volumes"),
        ("resources", "extraSpec: {}", "", "extraSpec.resources"),
        (
            "volumes",
            "additionalPodSpec:\npodSpecs:",
            "",
            "additionalPodSpec.volumes podSpecs.volumes",
        ),
        ("annotations", "extraPodSpec: {}", "", ""),
    ],
)
def test_the_keys_that_are_guessed(field, values, template, expected):
    assert Keys(scope(values, template)).guessed(FIELD[field]) == keys(field, expected)


def test_a_key_is_guessed_in_each_map_that_looks_like_a_pod():
    signs = "image repository resources tolerations nodeSelector affinity containers replicas"
    signs = [*signs.split(), "replicaCount", "env"]
    chart = scope({f"a{number}": {sign: 1} for number, sign in enumerate(signs)}, ".volumes")
    paths = [each.path for each in Keys(chart).guessed(FIELD["volumes"])]
    assert paths == [("volumes",), *((f"a{number}", "volumes") for number in range(10))]


def test_a_key_is_guessed_in_each_inner_map_that_a_template_reads():
    inner = ["pod", "container", "extraSpec", "additionalSpec", "defaultPodOptions", "specExtra"]
    chart = scope("", " .".join(["", "volumes", "other", *inner]))
    paths = [each.path for each in Keys(chart).guessed(FIELD["volumes"])]
    assert paths == [("volumes",), *((name, "volumes") for name in inner)]


UMBRELLA = package(
    {
        "Chart.yaml": {"dependencies": [{"name": "db"}, {"name": "sub", "alias": "engine"}]},
        "values.yaml": {"engine": {"a": "top", "b": "top"}},
        "charts/db/Chart.yaml": {"name": "db"},
        "charts/db/values.yaml": {"port": 1},
        "charts/sub/Chart.yaml": {"name": "sub"},
        "charts/sub/values.yaml": {"a": "sub", "b": "sub", "c": "sub"},
        "charts/sub/README.md": "readme",
        "charts/sub/templates/a.yaml": "own",
        "charts/sub/charts/app/Chart.yaml": {"name": "app"},
        "charts/sub/charts/app/templates/a.yaml": "application",
        "charts/sub/charts/lib/Chart.yaml": {"name": "lib", "type": "library"},
        "charts/sub/charts/lib/values.yaml": {"env": [], "items": [{"env": []}]},
        "charts/sub/charts/lib/templates/_a.tpl": "library",
        "charts/sub/charts/lib/charts/base/Chart.yaml": {"name": "base", "type": "library"},
        "charts/sub/charts/lib/charts/base/templates/_a.tpl": "base",
    }
)


def test_a_subchart_sees_its_section_of_the_values_and_its_libraries():
    user = {"engine": {"a": "user", "items": [{}]}}
    inner = Scope(UMBRELLA, "charts/engine/templates/charts/db/a.yaml", user)
    assert inner.prefix == ("engine",)
    assert inner.own_values == {"a": "user", "b": "top", "c": "sub", "items": [{}]}
    assert inner.template_text == "own\nlibrary\nbase"
    assert Keys(inner).named(FIELD["env"]) == keys("env", "engine.env")


@pytest.mark.parametrize(
    ("folder", "user", "expected"),
    [("db", {}, {"port": 1}), ("db", {"db": None}, {}), ("gone", {"gone": None}, {})],
)
def test_a_subcharts_values_are_always_a_map(folder, user, expected):
    assert Scope(UMBRELLA, f"charts/{folder}/{TEMPLATE}", user).own_values == expected
