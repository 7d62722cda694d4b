"""The values of Services, Ingresses and other objects that are not workloads."""

import pytest

from chartgen.commands.new.from_manifests.credential_values import (
    check_no_dummy,
    require_credentials,
)
from chartgen.commands.new.from_manifests.nodes import Action, Block, Lines, action
from chartgen.commands.new.from_manifests.object_values import object_values
from chartgen.commands.new.from_manifests.usual_names import only_port
from chartgen.commands.new.from_manifests.values import Values
from chartgen.diagnostics import ChartgenError
from tests.commands.new.from_manifests.builders import data, defaults, keys, thing

CPU, MEMORY = "targetCPUUtilizationPercentage", "targetMemoryUtilizationPercentage"


def moved(kind, fields):
    tree, values = thing(f"{kind}/a", fields), Values("c")
    return tree, values, object_values(tree, ("v",), values)


def metrics(*names):
    entries = (f"{{resource: {{name: {n}, target: {{averageUtilization: 7}}}}}}" for n in names)
    return f"metrics: [{', '.join(entries)}]"


@pytest.mark.parametrize(
    ("kind", "spec", "wanted", "unset"),
    [
        ("Service", "", "annotations: {}", ["type"]),
        ("Service", "clusterIP: None", "annotations: {}", []),
        ("Service", "type: ExternalName", "annotations: {}", []),
        (
            "PersistentVolumeClaim",
            "resources: {requests: {storage: 1}}",
            "size: 1",
            ["storageClass"],
        ),
        ("Route", "host: a", "enabled: true, host: a", []),
        ("Route", "", "enabled: true", ["host"]),
        ("GRPCRoute", "hostnames: [a]", "enabled: true, parentRefs: [], hostnames: [a]", []),
        ("Ingress", "rules: [{}, {host: '='}]", "enabled: true, annotations: {}", ["className"]),
        ("Ingress", "ingressClassName: a", "enabled: true, className: a, annotations: {}", []),
        ("PodDisruptionBudget", "maxUnavailable: 1", "enabled: true, maxUnavailable: 1", []),
        ("PodDisruptionBudget", "minAvailable: '=', maxUnavailable: true", "enabled: true", []),
        ("HorizontalPodAutoscaler", f"{CPU}: 7", f"enabled: true, {CPU}: 7", ["minReplicas"]),
        (
            "HorizontalPodAutoscaler",
            metrics("cpu", "cpu", "memory"),
            f"enabled: true, {MEMORY}: 7",
            ["minReplicas"],
        ),
    ],
)
def test_each_kind_has_its_values(kind, spec, wanted, unset):
    _, values, condition = moved(kind, f"spec: {{{spec}}}")
    assert defaults(values) == {"v": data(wanted)}
    assert set(keys(values)) == {f"v.{key}" for key in (*data(wanted), *unset)}
    assert condition == (".Values.v.enabled" if "enabled" in wanted else "")


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("Ingress", "spec: null"),
        ("Secret", "data: {a: ''}"),
        ("ConfigMap", "data: {}"),
        ("ConfigMap", "data: [a]"),
        ("ConfigMap", "data: {'=': a}"),
        ("ConfigMap", "data: {a: b, c: 1}"),
        ("ConfigMap", "data: {a: <no value>}"),
    ],
)
def test_an_object_with_nothing_to_move_stays(kind, fields):
    tree, values, condition = moved(kind, fields)
    assert (tree, keys(values), condition) == (thing(f"{kind}/a", fields), [], "")


def test_a_map_of_unset_values_is_empty_and_shows_kubernetes_default():
    values = moved("HorizontalPodAutoscaler", "spec: {maxReplicas: 3}")[1]
    values.add(("w", "a"), 1, "Unset.", {}, is_set=False)
    assert defaults(values)["w"] == {} and "  # minReplicas: 1\n" in values.text()


def test_each_host_of_an_ingress_is_one_value_that_tls_follows():
    spec = "rules: [{host: b}, {}, {host: a}, {host: b}], tls: [{}, {hosts: [a, c]}]"
    tree, values, _ = moved("Ingress", f"spec: {{{spec}}}")
    b, a = (action(f"(index .Values.v.hosts {n}).host | quote") for n in (0, 1))
    assert tree["spec"]["rules"] == [{"host": b}, {}, {"host": a}, {"host": b}]
    assert tree["spec"]["tls"] == [{}, {"hosts": [a, "c"]}]
    assert defaults(values)["v"]["hosts"] == [{"host": "b"}, {"host": "a"}]
    assert values.schema()["properties"]["v"]["properties"]["hosts"] == data(
        """type: array, minItems: 2, maxItems: 2,
        items: {type: object, properties: {host: {type: string}}, additionalProperties: false}"""
    )


LOOP = Lines(
    (
        "{{- range $key, $text := .Values.v }}",
        "{{ $key | quote }}: {{ $text | quote }}",
        "{{- end }}",
    )
)


@pytest.mark.parametrize(
    ("text", "required", "wanted"),
    [
        ("b", {}, Block("toYaml .Values.v")),
        ("b \n", {}, {"": LOOP}),
        ("b", {"key": Action("n")}, {"key": Action("n"), "": LOOP}),
    ],
)
def test_a_config_maps_texts_are_values_except_for_its_credentials(text, required, wanted):
    tree, values = thing("ConfigMap/a") | {"data": {"a": text, **required}}, Values("c")
    object_values(tree, ("v",), values)
    schema = data("type: object, additionalProperties: {type: string}")
    if required:
        schema["propertyNames"] = {"not": {"enum": ["key"]}}
    assert (tree["data"], defaults(values)) == (wanted, {"v": {"a": text}})
    assert values.schema()["properties"]["v"] == schema


def test_each_key_of_a_secret_is_required_unless_another_secret_is_named():
    tree, values, condition = moved("Secret", "data: {a: x, b: ''}, stringData: {b: x, a: x}")
    a, b = (f'required "Set v.data.{k}, or v.existingSecret." .Values.v.data.{k}' for k in "ab")
    assert tree["data"] == {"a": action(f"{a} | b64enc | quote"), "b": ""}
    assert tree["stringData"] == {"b": action(f"{b} | quote"), "a": action(f"{a} | quote")}
    assert (condition, defaults(values)["v"]) == (
        "not .Values.v.existingSecret",
        data("existingSecret: '', data: {a: '', b: ''}"),
    )
    assert values.schema()["properties"]["v"]["properties"]["data"]["required"] == ["a", "b"]


@pytest.mark.parametrize(
    ("ports", "more", "number"),
    [
        ("[{port: 1}]", "", 1),
        ("[{port: 65535}]", "", 65535),
        ("[{port: 0}]", "", None),
        ("[{port: 65536}]", "", None),
        ("[{port: true}]", "", None),
        ("[{port: 1}, {port: 2}]", "", None),
        ("null", "", None),
        ("[{port: 1}]", "clusterIP: None", None),
        ("[{port: 1}]", "selector: {}", None),
    ],
)
def test_only_the_sole_port_of_a_proxied_service_can_change(ports, more, number):
    spec = {"spec": data(f"selector: {{a: b}}, ports: {ports}") | data(more)}
    given = [thing("Service/a"), thing("Thing/a"), thing("Service/a", "apiVersion: a.io/v1")]
    assert [only_port(each | spec) for each in given] == [number, None, None]


@pytest.mark.parametrize(
    ("text", "what", "pipeline"),
    [
        ("dummy-a-b-text", "value of key", "R | quote"),
        ("dummy-a-b-number", "value of key", "R"),
        ("x dummy-a-b-text", "secret part of key", 'print "x " (R) | quote'),
        ("dummy-a-b-text x", "secret part of key", 'print (R) " x" | quote'),
        ("token=dummy-a-b-text x", "value of token", 'print "token=" (R) " x" | quote'),
    ],
)
def test_a_dummy_becomes_a_required_value(text, what, pipeline):
    tree, values, placeholders = {"key": [text, "plain"]}, Values("c"), {}
    require_credentials(tree, values, placeholders)
    required = f'required "Set credentials.a.b to the {what}." .Values.credentials.a.b'
    assert tree == {"key": [action(pipeline.replace("R", required)), "plain"]}
    assert defaults(values) == {"credentials": {"a": {"b": ""}}}
    dummy = text if pipeline == "R" else "dummy-a-b-text"
    assert placeholders == {"credentials": {"a": {"b": dummy}}}


def test_only_the_placeholder_values_may_hold_a_dummy():
    with pytest.raises(ChartgenError, match=r"values\.yaml has the secret credentials\.a\.b "):
        check_no_dummy({"ci/a.yaml": "dummy-c-d-text", "values.yaml": "x: dummy-a-b-text"})
