"""The values of workloads, their pods and their containers."""

import pytest

from chartgen.commands.new.from_manifests.container_values import container_values
from chartgen.commands.new.from_manifests.layout import ObjectLayout
from chartgen.commands.new.from_manifests.nodes import Guarded, action
from chartgen.commands.new.from_manifests.values import Values
from chartgen.commands.new.from_manifests.workload_values import main_containers, workload_values
from tests.commands.new.from_manifests.builders import app, data, defaults, keys, text_of, thing

OF_A_POD = """env.NAME extraEnv resources podLabels podAnnotations imagePullSecrets
    podSecurityContext priorityClassName extraVolumes extraVolumeMounts securityContext startupProbe
    livenessProbe readinessProbe nodeSelector tolerations affinity"""
POD = "{containers: [{name: main}]}"


def moved(tree, has_autoscaler=False):
    values, layout = Values("c"), ObjectLayout("", ())
    layout = layout._replace(containers=main_containers(tree, {}, layout, {}))
    workload_values(tree, layout, values, has_autoscaler=has_autoscaler)
    return values


def container(fields, is_main=False):
    tree, values = data(fields), Values("c")
    container_values(tree, (), values, is_main=is_main)
    return tree, values


@pytest.mark.parametrize(
    ("manifest", "before", "after"),
    [
        (app(), "replicaCount strategy", ""),
        (app(fields="apiVersion: apps/v1beta2"), "replicaCount", ""),
        (app("StatefulSet/a"), "replicaCount updateStrategy", ""),
        (app("ReplicaSet/a"), "replicaCount", ""),
        (app("DaemonSet/a"), "updateStrategy", ""),
        (thing("PodTemplate/a", f"template: {{spec: {POD}}}"), "", ""),
        (
            app(
                "Job/a",
                fields="spec: {volumeClaimTemplates: [1, {}, {metadata: {name: a-b}, spec: {}}]}",
            ),
            "",
            "volumeClaims.aB.storageClass",
        ),
    ],
)
def test_each_kind_has_its_own_values_and_those_of_a_pod(manifest, before, after):
    assert keys(moved(manifest)) == f"{before} {OF_A_POD} {after}".split()


@pytest.mark.parametrize(
    ("spec", "has_autoscaler", "order", "about"),
    [
        ("", False, "replicas strategy template", ""),
        ("", True, "replicas strategy template", " Leave it unset while the autoscaler is on."),
        ("strategy: {}, a: 1, replicas: 2", True, "strategy a replicas template", ""),
    ],
)
def test_new_fields_go_first_and_the_inputs_stay_in_place(spec, has_autoscaler, order, about):
    tree = app(fields=f"spec: {{{spec}}}")
    values = moved(tree, has_autoscaler)
    assert list(tree["spec"]) == order.split()
    assert dict(values.rows())["replicaCount"] == f"The number of pods.{about}"


def test_a_sidecar_gets_values_only_for_what_it_has():
    values = moved(app(pod="containers: [{name: main}, {name: side-car, resources: {a: 1}}]"))
    assert defaults(values)["containers"] == data("sideCar: {resources: {a: 1}}")


def test_each_pool_has_values_of_its_own():
    group = (
        f"groupName: a-b, replicas: 2, minReplicas: 1, maxReplicas: 3, template: {{spec: {POD}}}"
    )
    empty = "groupName: empty, template: {spec: {}}"
    groups = f"workerGroupSpecs: [{{{group}}}, {{{empty}}}]"
    values = moved(thing("RayCluster/a", f"apiVersion: ray.io/v1, spec: {{{groups}}}"))
    wanted = f"minReplicas maxReplicas replicaCount {OF_A_POD}".split()
    assert keys(values) == [f"pools.aB.{key}" for key in wanted]


def test_a_pool_without_metadata_of_its_own_gets_no_labels():
    fields = f"apiVersion: serving.kserve.io/v1, spec: {{template: {POD}, worker: {POD}}}"
    tree = thing("LLMInferenceService/a", fields)
    assert [key for key in keys(moved(tree)) if "podLabels" in key] == ["pools.main.podLabels"]
    assert list(tree["spec"]) == ["template", "worker", "labels", "annotations"]


@pytest.mark.parametrize("metadata", ["", ", metadata: {labels: {a: b}}"])
def test_metadata_that_only_values_fill_is_rendered_only_with_them(metadata):
    tree = thing("Job/a", f"spec: {{template: {{spec: {POD}{metadata}}}}}")
    moved(tree)
    key, node = next(iter(tree["spec"]["template"].items()))
    guard = "if or .Values.podLabels .Values.podAnnotations"
    assert (key, node) == ("metadata", Guarded(guard, node.inner))


@pytest.mark.parametrize(
    ("names", "for_gpu", "default", "earlier", "main"),
    [
        ("a manager web b c", ["c"], "b", "", "c"),
        ("a manager web b", [], "b", "", "b"),
        ("a manager web", [], "gone", "", "web"),
        ("a manager", [], None, "", "manager"),
        ("b a", [], [1], "", "b"),
        ("a c", ["c"], None, "a", "a"),
        ("side-car b a", [], None, "gone", "b"),
        ("side-car", [], None, "gone", "gone"),
    ],
)
def test_the_main_container_is_the_earlier_or_the_likeliest(names, for_gpu, default, earlier, main):
    manifest = app()
    template = manifest["spec"]["template"]
    template["spec"]["containers"] = [{"name": name} for name in names.split()]
    template["metadata"]["annotations"] = {"kubectl.kubernetes.io/default-container": default}
    layout = ObjectLayout("", ("web",), "web", {"": earlier})
    values = data("web: {containers: {sideCar: {}}}")
    assert main_containers(manifest, {"": {"containers": for_gpu}}, layout, values) == {"": main}


@pytest.mark.parametrize(
    ("fields", "is_main", "wanted"),
    [
        ("args: [a], resources: {}, env: [], image: '='", False, ""),
        ("image: 1", False, ""),
        ("resources: {a: 1}", False, "resources: {a: 1}"),
        ("args: []", True, "env: {}, extraEnv: [], resources: {}"),
        ("args: [a]", True, "args: [a], env: {}, extraEnv: [], resources: {}"),
    ],
)
def test_only_the_main_container_gets_values_for_what_it_lacks(fields, is_main, wanted):
    assert defaults(container(fields, is_main)[1]) == data(wanted)


@pytest.mark.parametrize(("resource", "has_hint"), [("cpu", False), ("amd.com/gpu", True)])
def test_resources_with_a_device_point_to_the_count(resource, has_hint):
    _, values = container(f"resources: {{limits: {{memory: 1, {resource}: 1}}}}")
    assert dict(values.rows())["resources"].endswith("set gpu.count.") == has_hint


@pytest.mark.parametrize(
    ("image", "parts", "pinned"),
    [
        ("a.io:50/b-c_d", ["a.io:50/b-c_d", "", ""], ""),
        ("a:1.2-b", ["a", "1.2-b", ""], ""),
        ("a:1@s:0", ["a", "1@s:0", ""], ""),
        ("a@s:0", ["a", "", "s:0"], ' "pinned" "s:0"'),
        ("${A:-b}", ["${A:-b}", "", ""], ""),
    ],
)
def test_an_image_is_split(image, parts, pinned):
    tree, values = container(f"image: '{image}', tty: true")
    wanted = dict(zip(("repository", "tag", "digest"), parts, strict=True))
    assert defaults(values) == {"image": {**wanted, "pullPolicy": ""}}
    call = f'include "c.image" (dict "root" . "image" .Values.image{pinned})'
    assert (list(tree), tree["image"]) == (["image", "imagePullPolicy", "tty"], action(call))


def test_only_a_variable_with_a_text_and_a_name_of_its_own_is_a_value():
    others = "{name: B, value: b}, {name: B, value: c}, {name: C, value: 1}, {name: '=', value: d}"
    tree, values = container(f"env: [{{name: A, value: a}}, {{value: e}}, {others}]")
    assert defaults(values) == {"env": {"A": "a"}}
    assert values.schema()["properties"]["env"] == data(
        """type: object, properties: {A: {type: string}}, additionalProperties: {type: string},
        required: [A], propertyNames: {not: {enum: [B, C, '=']}}"""
    )
    assert text_of([tree["env"][0], tree["env"][-1]]).splitlines() == [
        "- name: A",
        "  value: {{ .Values.env.A | quote }}",
        '{{- range $name, $value := omit .Values.env "A" }}',
        "- name: {{ $name | quote }}",
        "  value: {{ $value | quote }}",
        "{{- end }}",
    ]


def test_each_pool_has_its_own_main_container():
    pools = "A: {template: {spec: {containers: [{name: a}, {name: b}]}}}"
    pools += ", B: {template: {spec: {containers: [{name: a}, {name: b}]}}}"
    job = thing("MPIJob/m", f"apiVersion: kubeflow.org/v1, spec: {{mpiReplicaSpecs: {{{pools}}}}}")
    main = main_containers(job, {"B": {"containers": ["b"]}}, ObjectLayout("", ()), {})
    assert main == {"A": "a", "B": "b"}


def test_sidecars_and_claims_with_like_names_get_keys_of_their_own():
    sidecars = "{name: a-1, resources: {a: 1}}, {name: a1, resources: {a: 2}}"
    claims = "{metadata: {name: a-1}, spec: {storageClassName: x}}"
    claims += ", {metadata: {name: a1}, spec: {storageClassName: z}}"
    fields = f"spec: {{volumeClaimTemplates: [{claims}]}}"
    values = defaults(moved(app("StatefulSet/a", f"initContainers: [{sidecars}]", fields)))
    assert [each["resources"] for each in values["containers"].values()] == [{"a": 1}, {"a": 2}]
    assert [each["storageClass"] for each in values["volumeClaims"].values()] == ["x", "z"]
