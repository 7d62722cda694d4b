"""An Application gets the releases, values and charts that Argo CD would give it."""

import pytest

from chartgen.gitops.releases import Values
from chartgen.helm.fetching import Published
from chartgen.helm.scratch import Trial
from tests.gitops.builders import LOCAL_CHART, layers_below, relative, releases, resource

pytestmark = pytest.mark.usefixtures("repo")

HERE = "https://example.com/team/apps"
LOCAL = {"repoURL": HERE, "path": "chart"}
PUBLISHED = {"repoURL": "https://charts.example.com", "chart": "web"}
ELSEWHERE = {"repoURL": "https://example.com/other", "path": "other"}
HELM = ("spec", "source", "helm")


def read(files=None, source=LOCAL, **helm):
    application = resource("Application", spec={"source": source | {"helm": helm}})
    (release,) = releases(application, LOCAL_CHART | (files or {}))
    return release


def with_remotes(*urls):
    config = "".join(f'[remote "r{number}"]\nurl = {url}\n' for number, url in enumerate(urls))
    files = {"config": config, "HEAD": "ref: refs/heads/main\n", "objects/a": "", "refs/a": ""}
    return {f".git/{name}": text for name, text in files.items()}


def test_each_source_that_is_a_chart_is_a_release(repo):
    sources = [
        LOCAL,
        LOCAL | {"path": "apps"},
        {"repoURL": HERE, "ref": "values"},
        PUBLISHED | {"targetRevision": 1.5},
        {"repoURL": "example.com/charts", "chart": "web"},
        {"repoURL": "oci://example.com/web", "path": "."},
        ELSEWHERE | {"helm": {"releaseName": "a"}},
    ]
    application = resource("Application", spec={"source": PUBLISHED, "sources": sources})
    found = releases(application, LOCAL_CHART)
    assert {release.editable.path[2]: release.chart for release in found} == {
        0: repo / "chart",
        3: Published("web", "https://charts.example.com", "1.5"),
        4: Published("oci://example.com/charts/web"),
        5: Published("oci://example.com/web"),
        6: None,
    }
    assert found[-1].no_chart == "other is not a chart in this repository"


@pytest.mark.parametrize(
    ("template", "name"),
    [
        ({"metadata": {"name": "{{ cluster }}-web"}, "spec": {"source": PUBLISHED}}, "any-web"),
        ({"metadata": 1, "spec": {"source": PUBLISHED | {"helm": {"releaseName": "a"}}}}, "a"),
    ],
)
def test_an_application_set_is_read_by_its_template(template, name):
    (release,) = releases(resource("ApplicationSet", spec={"template": template}))
    assert (release.name, release.namespace) == (name, "default")
    assert release.editable.path == ("spec", "template", *HELM, "valuesObject")


OPTIONS = {"releaseName": "a", "namespace": "b", "kubeVersion": 1.31, "apiVersions": ["c/v1"]}


@pytest.mark.parametrize(
    ("helm", "trial", "checks_schema"),
    [
        ({}, Trial(release="app", namespace="ml"), True),
        (
            OPTIONS | {"skipSchemaValidation": True},
            Trial(release="a", namespace="b", kube_version="1.31", api_versions=("c/v1",)),
            False,
        ),
    ],
)
def test_the_options_for_helm(helm, trial, checks_schema):
    spec = {"source": PUBLISHED | {"helm": helm}, "destination": {"namespace": "ml"}}
    (release,) = releases(resource("Application", spec=spec))
    assert (release.trial, release.checks_schema) == (trial, checks_schema)


@pytest.mark.parametrize("tool", ["plugin", "kustomize", "directory"])
def test_another_tool_takes_the_place_of_helm(tool):
    release = read(source=LOCAL | {tool: {}})
    reason = f"Argo CD renders it by `{tool}`, and not by Helm"
    assert (release.chart, release.no_chart, release.not_editable) == (None, reason, reason)


def test_the_files_in_the_chart_override_the_application():
    files = {
        "chart/.argocd-source.yaml": {"helm": {"releaseName": "all", "namespace": "all"}},
        "chart/.argocd-source-app.yaml": {"helm": {"releaseName": "one"}},
    }
    release = read(files, releaseName="own", namespace="own")
    assert (release.name, release.namespace, release.not_editable) == ("one", "all", "")


@pytest.mark.parametrize(
    ("key", "value"), [("values", ""), ("valuesObject", {}), ("parameters", [])]
)
def test_values_that_a_file_overrides_cannot_be_edited(key, value):
    release = read({"chart/.argocd-source.yaml": {"helm": {key: value}}})
    assert release.not_editable == "a file .argocd-source*.yaml in its chart overrides its values"


def test_parameters_are_written_as_for_set():
    values = {"a": None, "b": True, "c": "X,y\\,z", "d": "{x,y}", "e": "x,{y}"}
    parameters = [{"name": name, "value": value} for name, value in values.items()]
    parameters.append({"name": "f", "value": True, "forceString": True})
    release = read(parameters=parameters, fileParameters=[{"name": "g"}], valuesObject={"b": 0})
    assert [each.path for each in release.parameters] == [
        (*HELM, "parameters", number) for number in range(6)
    ]
    assert release.all_own_values == values | {"a": "", "c": "X,y,z", "d": ["x", "y"], "f": "true"}
    assert release.unread == ["the parameter g"]


@pytest.mark.parametrize(
    ("helm", "data", "key"),
    [
        ({"values": "a: 1"}, {"a": 1}, "values"),
        ({"values": "a: 1", "valuesObject": {}}, {}, "valuesObject"),
        ({"valuesObject": {"a": 2}}, {"a": 2}, "valuesObject"),
    ],
)
def test_inline_values_are_the_ones_to_edit(repo, helm, data, key):
    release = read({"chart/a.yaml": ""}, valueFiles=["a.yaml"], **helm)
    assert release.editable == Values(data, repo / "apps/app.yaml", (*HELM, key), key == "values")
    assert release.drops_nulls == (key == "valuesObject")


FILES = {f"chart/{name}.yaml": "" for name in ("a", "b", "c", "values")}
FILES |= {"root.yaml": "", "chart/secret.yml": "sops: {}"}


@pytest.mark.parametrize(
    ("names", "below", "editable", "unread"),
    [
        (["b.yaml", "a.yaml"], ["b"], "a", []),
        (["a.yaml", "/root.yaml"], ["a"], "root", []),
        (["a.yaml", "values.yaml"], ["a", "values"], "app", []),
        (["?.yaml"], ["a", "b", "c"], "app", []),
        (["[ab].yaml", "a.yaml"], ["b"], "a", []),
        (["//r*.yaml"], ["root"], "app", []),
        (["gone.yaml", "a.yaml"], ["a"], "app", ["gone.yaml"]),
        (["secret.yml", "../apps"], [], "app", ["secret.yml", "../apps"]),
    ],
)
def test_the_last_file_is_edited_if_it_is_the_applications_own(names, below, editable, unread):
    release = read(FILES, valueFiles=names)
    assert [layer.file.stem for layer in release.below] == below
    assert (release.editable.file.stem, release.drops_nulls) == (editable, editable == "app")
    assert release.unread == [f"the file {name}" for name in unread]


def test_only_a_file_beside_a_local_chart_may_be_missing():
    names = ["gone.yaml", "/gone.yaml", "https://example.com/a.yaml"]
    release = read(valueFiles=names, ignoreMissingValueFiles=True)
    assert release.unread == [f"the file {name}" for name in names[1:]]


def test_the_login_of_a_files_address_is_hidden():
    (unread,) = read(valueFiles=["https://me:hunter2@example.com/a.yaml"]).unread
    assert "hunter2" not in unread and unread.endswith("example.com/a.yaml")


@pytest.mark.parametrize(
    ("source", "chart_files", "unread"),
    [
        (PUBLISHED, ["root.yaml", "b.yaml"], ["/root.yaml", "s3://a"]),
        (ELSEWHERE, [], ["./root.yaml", "b.yaml", "/root.yaml", "s3://a"]),
    ],
)
def test_the_files_of_a_chart_from_elsewhere_are_not_read_here(source, chart_files, unread):
    release = read(FILES, source, valueFiles=["./root.yaml", "b.yaml", "/root.yaml", "s3://a"])
    assert (release.below, relative(release.editable.file)) == ([], "apps/app.yaml")
    assert list(release.chart_files) == chart_files
    assert release.unread == [f"the file {name}" for name in unread]


FORK = "https://example.com/fork/apps"


@pytest.mark.parametrize(
    ("remotes", "path", "local"),
    [
        (["git@Example.com:team/apps.git"], "chart", ["team"]),
        (["https://example.com/x", "ssh://git@example.com/fork/apps/"], "chart", ["fork"]),
        (["https://mirror.example.com/apps"], "chart", ["team", "fork"]),
        (["https://example.com/x"], "chart", ["other"]),
        (["https://example.com/x"], "gone", []),
        ([], "gone", ["team", "fork", "other"]),
    ],
)
def test_which_sources_are_this_repository(remotes, path, local):
    urls = {"team": HERE, "fork": FORK, "other": ELSEWHERE["repoURL"]}
    sources = [{"repoURL": url, "ref": name} for name, url in urls.items()]
    sources[-1]["path"] = path
    helm = {"valueFiles": [f"${name}/{name}" for name in urls], "valuesObject": {}}
    application = resource("Application", spec={"sources": [PUBLISHED | {"helm": helm}, *sources]})
    files = LOCAL_CHART | with_remotes(*remotes) | dict.fromkeys(urls, "a: 1")
    assert layers_below(releases(application, files)[0]) == [(name, {"a": 1}) for name in local]


def test_a_folder_here_is_not_the_chart_of_another_repository():
    sources = [ELSEWHERE | {"path": "chart"}, {"repoURL": HERE}]
    application = resource("Application", spec={"sources": sources})
    assert releases(application, LOCAL_CHART | with_remotes(HERE)) == []


@pytest.mark.parametrize("api_version", ["argoproj.io/v1alpha1", "helm.toolkit.fluxcd.io/v2"])
def test_another_kind_of_the_same_group_declares_no_release(api_version):
    assert releases(resource("Other", apiVersion=api_version, spec={"source": PUBLISHED})) == []
