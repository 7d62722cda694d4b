"""A HelmRelease gets the name, namespace, values and chart that Flux would give it."""

import base64
import hashlib
from pathlib import Path

import pytest

from chartgen import ChartgenError
from chartgen.gitops.flux import flux_kustomizations
from chartgen.gitops.releases import Values
from chartgen.gitops.repository import Repository
from chartgen.helm.fetching import Published
from tests.gitops.builders import (
    LOCAL_CHART,
    flux_kustomization,
    helm_release,
    layers_below,
    relative,
    releases,
    resource,
    write,
)

pytestmark = pytest.mark.usefixtures("repo")


def read(files=None, namespace=None, **spec):
    (release,) = releases(helm_release(namespace=namespace, **spec), files)
    return release


def encoded(text):
    return base64.b64encode(text).decode()


def reference(kind, name="app", **fields):
    return {"kind": kind, "name": name, **fields}


@pytest.mark.parametrize("kind", ["HelmRelease", "Application"])
def test_a_kind_of_another_group_declares_no_release(kind):
    manifest = resource(kind, apiVersion="example.com/v1", spec={"source": {"chart": "a"}})
    assert releases(manifest) == []


@pytest.mark.parametrize(
    ("spec", "name"),
    [
        ({}, "app"),
        ({"targetNamespace": "ml"}, "ml-app"),
        ({"targetNamespace": 7}, "7-app"),
        ({"targetNamespace": "ml", "releaseName": "mine"}, "mine"),
        ({"releaseName": "a" * 53}, "a" * 53),
        ({"releaseName": "a" * 54}, f"{'a' * 40}-{hashlib.sha256(b'a' * 54).hexdigest()[:12]}"),
        ({"releaseName": "${A}-{{ b }}-${C}-{{ d }}"}, "any-any-any-any"),
    ],
)
def test_the_name_of_a_release(spec, name):
    assert read(**spec).trial.release == name


INNER = {"apps/kustomization.yaml": "namespace: inner", "kustomization.yaml": "resources: [apps]"}
OUTER = INNER | {"kustomization.yaml": "namespace: outer"}
APPLIED = {"flux.yaml": flux_kustomization(path="apps", targetNamespace="flux")}


@pytest.mark.parametrize(
    ("files", "own", "spec", "namespace"),
    [
        ({"../kustomization.yaml": "namespace: outside"}, None, {}, "default"),
        (INNER, None, {}, "inner"),
        (OUTER, None, {}, "outer"),
        (OUTER | {"flux.yaml": flux_kustomization()}, "own", {}, "own"),
        (APPLIED, "own", {}, "flux"),
        (APPLIED, "own", {"targetNamespace": "target"}, "target"),
        ({}, "${TEAM}", {}, "any"),
    ],
)
def test_the_namespace_of_a_release(files, own, spec, namespace):
    assert read(files, own, **spec).trial.namespace == namespace


def test_a_kustomization_moves_a_release_and_its_values_out_of_their_own_namespace():
    files = {
        "apps/kustomization.yaml": {"namespace": "inner", "resources": ["app.yaml", "map.yaml"]},
        "apps/map.yaml": resource("ConfigMap", namespace="own", data={"values.yaml": "a: 1"}),
    }
    release = read(files, "own", valuesFrom=[reference("ConfigMap")])
    assert release.trial.namespace == "inner"
    assert layers_below(release) == [("apps/map.yaml", {"a": 1})]


@pytest.mark.parametrize(
    ("manifest", "problem"),
    [
        (helm_release(""), "metadata.name is missing."),
        (
            helm_release("app_1"),
            "the release's name must be lower-case letters, digits, hyphens and dots.",
        ),
        (resource("HelmRelease", spec=[1]), "spec must be a map in valid YAML."),
        (helm_release(values="hunter2: ["), "spec.values must be a map in valid YAML."),
        (helm_release(values=False), "spec.values must be a map in valid YAML."),
        (helm_release(valuesFrom=[{}, "a"]), "valuesFrom must be a list of maps."),
        (helm_release(postRenderers=1), "postRenderers must be a list of maps."),
    ],
)
def test_a_malformed_release_is_refused(manifest, problem):
    with pytest.raises(ChartgenError) as raised:
        releases(manifest)
    assert (raised.value.code, raised.value.diagnostic.message) == ("invalid-release", problem)


@pytest.mark.parametrize("action", ["install", "upgrade"])
@pytest.mark.parametrize("is_disabled", [True, False])
def test_either_action_turns_the_schema_off(action, is_disabled):
    release = read(**{action: {"disableSchemaValidation": is_disabled}})
    assert release.checks_schema == (not is_disabled)


def test_only_fluxs_kustomizations_with_a_folder_here_are_listed():
    paths = {"root": None, "apps": "./apps", "gone": "gone", "file": "apps/a.yaml", "up": ".."}
    objects = [flux_kustomization(name, path=path) for name, path in paths.items()]
    write({"apps/a.yaml": [*objects, resource("Kustomization", apiVersion="example.com/v1")]})
    found = flux_kustomizations(Repository(Path()))
    assert [(relative(folder), each.manifest) for folder, each in found] == [
        (".", objects[0]),
        ("apps", objects[1]),
    ]


def test_the_first_kustomization_of_the_nearest_folder_fills_in_the_values(repo):
    appliers = [
        flux_kustomization(name, path=path, postBuild={"substitute": {"BY": name}})
        for name, path in {"root": ".", "first": "apps", "second": "apps"}.items()
    ]
    release = read({"flux.yaml": appliers}, values={"by": "${BY}"}, postRenderers=[{"a": "${BY}"}])
    assert release.editable == Values({"by": "first"}, repo / "apps/app.yaml", ("spec", "values"))
    assert release.post_renderers == [{"a": "first"}]


DATA = [
    resource("ConfigMap", data={"A": "map", "B": "map"}),
    resource("ConfigMap", "empty", data=None),
    resource("Secret", data={"A": encoded(b"data"), "C": encoded(b"data")}, stringData={"C": "c"}),
    resource("Secret", "encrypted", stringData={"A": "ENC[]"}, sops={}),
    resource("Secret", "binary", data={"A": encoded(b"\xff")}),
    resource("Secret", "broken", data={"A": "a"}),
]
UNREADABLE = [reference("Secret", name) for name in ("encrypted", "binary", "broken", "gone")]
MAP, SECRET = reference("ConfigMap"), reference("Secret")


@pytest.mark.parametrize(
    ("post_build", "variables"),
    [
        (None, None),
        ({}, {}),
        ({"substituteFrom": [*UNREADABLE, reference("ConfigMap", "empty")]}, {}),
        ({"substituteFrom": [MAP, SECRET]}, {"A": "data", "B": "map", "C": "c"}),
        ({"substituteFrom": [MAP], "substitute": {"A": 1}}, {"A": "1", "B": "map"}),
    ],
)
def test_later_variables_win_and_inline_ones_win_over_all(post_build, variables):
    files = {"flux.yaml": [flux_kustomization(postBuild=post_build), *DATA]}
    assert read(files).variables == variables


def test_values_come_from_objects_in_order_and_below_the_inline_ones():
    files = {
        "flux.yaml": flux_kustomization(postBuild={"substitute": {"A": "filled"}}),
        "apps/elsewhere.yaml": resource("ConfigMap", namespace="x", data={"values.yaml": "a: x"}),
        "map.yaml": resource("ConfigMap", data={"values.yaml": "a: ${A}\nb: 0\nb: 1\nc: 1"}),
        "secret.yaml": resource("Secret", stringData={"more": "b: 2\nc: 2"}),
    }
    release = read(files, "ml", valuesFrom=[MAP, SECRET | {"valuesKey": "more"}], values={"c": 3})
    assert layers_below(release) == [
        ("map.yaml", {"a": "filled", "b": 1, "c": 1}),
        ("secret.yaml", {"b": 2, "c": 2}),
    ]
    assert release.all_own_values == {"a": "filled", "b": 2, "c": 3}


@pytest.mark.parametrize(
    ("data", "is_optional", "is_unread"),
    [
        (None, False, True),
        (None, True, False),
        ({}, True, True),
        ({"values.yaml": "sops: {}"}, False, True),
    ],
)
def test_values_that_cannot_be_read_are_listed(data, is_optional, is_unread):
    files = {} if data is None else {"map.yaml": resource("ConfigMap", data=data)}
    release = read(files, valuesFrom=[MAP | {"optional": is_optional}])
    assert release.below == []
    assert release.unread == ["the key values.yaml of ConfigMap/app"] * is_unread


@pytest.mark.parametrize(
    ("text", "is_literal", "flag", "value"),
    [
        ("1", False, "--set", "1"),
        ("", False, "--set", ""),
        ("'1'", False, "--set-string", "1"),
        ('"1"', False, "--set-string", "1"),
        ("'1\"", False, "--set", "'1\""),
        ("'1'", True, "--set-literal", "'1'"),
    ],
)
def test_a_target_path_is_a_parameter(text, is_literal, flag, value):
    files = {"map.yaml": resource("ConfigMap", data={"values.yaml": text})}
    release = read(files, valuesFrom=[MAP | {"targetPath": "a.b", "literal": is_literal}])
    assert release.parameters == [(None, flag, f"a.b={value}")]


def test_values_come_from_the_file_of_the_nearest_generator():
    generators = {
        "configMapGenerator": [
            {"name": "other", "files": ["values.yaml=wrong.yaml"]},
            {"name": "app", "files": ["wrong.yaml", "deep/values.yaml"]},
        ]
    }
    outer = {
        "configMapGenerator": [{"name": "app", "files": ["values.yaml=apps/wrong.yaml"]}],
        "secretGenerator": [{"name": "app", "files": ["values.yaml=secret.yaml"]}],
    }
    files = {"apps/kustomization.yaml": generators, "kustomization.yaml": outer}
    files |= {"apps/wrong.yaml": "a: 0", "apps/deep/values.yaml": "a: 1", "secret.yaml": "a: 2"}
    assert layers_below(read(files, valuesFrom=[MAP, SECRET])) == [
        ("apps/deep/values.yaml", {"a": 1}),
        ("secret.yaml", {"a": 2}),
    ]


URL = "oci://example.com/charts"


@pytest.mark.parametrize(
    ("spec", "chart"),
    [
        ({"insecure": True}, Published(URL, "", "", True)),
        ({"ref": {"tag": "1.0.0_a"}}, Published(URL, "", "1.0.0+a")),
        ({"ref": {"tag": "1.0.0", "semver": "2.x"}}, Published(URL, "", "2.x")),
        ({"ref": {"semver": "2.x", "digest": "sha256:a"}}, Published(f"{URL}@sha256:a")),
    ],
)
def test_the_chart_of_an_oci_repository(spec, chart):
    files = {"source.yaml": resource("OCIRepository", spec={"url": URL, **spec})}
    assert read(files, chartRef=reference("OCIRepository")).chart == chart


IN_REPOSITORY = {"chart": "web", "sourceRef": reference("HelmRepository")}
SOURCES = [
    flux_kustomization(postBuild={"substitute": {"HOST": "example.com"}}),
    resource("HelmRepository", namespace="ml", spec={"url": "https://${HOST}"}),
    resource("HelmRepository", namespace="flux", spec={"url": URL, "insecure": True}),
    resource("HelmChart", namespace="flux", spec=IN_REPOSITORY | {"version": "1.x"}),
    resource("HelmChart", "blank"),
]


@pytest.mark.parametrize(
    ("spec", "chart"),
    [
        ({"chart": {"spec": IN_REPOSITORY}}, Published("web", "https://example.com")),
        (
            {
                "chart": {
                    "spec": IN_REPOSITORY
                    | {"sourceRef": reference("HelmRepository", namespace="flux")}
                }
            },
            Published(f"{URL}/web", "", "", True),
        ),
        (
            {"chartRef": reference("HelmChart", namespace="flux")},
            Published(f"{URL}/web", "", "1.x", True),
        ),
    ],
)
def test_a_helm_repository_is_looked_up_in_the_right_namespace(spec, chart):
    release = read({"sources.yaml": SOURCES}, "ml", **spec)
    assert (release.chart, release.has_own_defaults) == (chart, False)


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ({"chart": None}, "it names no chart"),
        ({"chartRef": reference("HelmChart", "blank")}, "it names no chart"),
        ({"chartRef": reference("HelmChart")}, "HelmChart/app is not in the repository"),
        ({"chartRef": reference("OCIRepository")}, "OCIRepository/app is not in the repository"),
        ({"chart": {"spec": IN_REPOSITORY}}, "HelmRepository/app is not in the repository"),
        ({"chart": {"spec": {"chart": "gone"}}}, "gone is not a chart in this repository"),
        ({"chart": {"spec": {"chart": "apps"}}}, "apps is not a chart in this repository"),
    ],
)
def test_a_release_without_a_chart_says_why(spec, reason):
    release = read({"sources.yaml": SOURCES}, "other", **spec)
    assert (release.chart, release.no_chart) == (None, reason)


def test_the_values_files_of_a_published_chart_replace_its_defaults():
    chart = {"spec": IN_REPOSITORY | {"valuesFiles": ["./a.yaml", "b.yaml"]}}
    release = read({"sources.yaml": SOURCES}, "ml", chart=chart)
    assert (release.chart_files, release.has_own_defaults) == (["a.yaml", "b.yaml"], True)


@pytest.mark.parametrize(("may_be_missing", "unread"), [(False, ["the file gone"]), (True, [])])
def test_the_values_files_of_a_local_chart_are_the_lowest_layers(repo, may_be_missing, unread):
    files = {"a": "a: 1", "b": "a: 2", "map.yaml": resource("ConfigMap", data={"values.yaml": ""})}
    spec = {"chart": "chart", "valuesFiles": ["a", "gone", "b"]}
    spec["ignoreMissingValuesFiles"] = may_be_missing
    release = read(LOCAL_CHART | files, chart={"spec": spec}, valuesFrom=[MAP])
    assert layers_below(release) == [("a", {"a": 1}), ("b", {"a": 2}), ("map.yaml", {})]
    assert (release.chart, release.unread) == (repo / "chart", unread)
