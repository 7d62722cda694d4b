"""`values` on a HelmRelease or an Application, and on charts that are published."""

import difflib
import json
from pathlib import Path

import pytest

from chartgen import render
from chartgen.files.yaml import dump_all
from chartgen.tree.paths import dig
from tests.support.builders import edit, main_container, pod, read_files, write_files
from tests.support.gitops import CHART, chart_in
from tests.support.tools import HELMS, HelmCli, chartgen, read_yaml, refused, run, tool
from tests.support.turns import in_turn

GPU = "nvidia.com/gpu"
VALUES = """\
controllers:
  main:
    image: &image example.com/app:1  # Pinned.
    env:
      HOST: app.${DOMAIN}
      IMAGE: *image
    resources:
      limits:
        memory: 1Gi
pod:
  tolerations:
    - key: ${TEAM}
      operator: Exists
"""


def indented(text, width):
    return "".join(" " * width + line for line in text.splitlines(keepends=True))


def helm_release(
    chart="chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: a}}}", more=""
):
    head = (
        "# The app.\napiVersion: helm.toolkit.fluxcd.io/v2\n"
        "kind: HelmRelease\nmetadata:\n  name: app\n"
    )
    return f"{head}spec:\n  {chart}\n{more}  values:\n{indented(VALUES, 4)}"


def application(helm, source="source:\n    repoURL: https://example.com/a.git\n    path: chart\n"):
    head = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: app\n"
    return f"{head}spec:\n  {source}    helm:\n{indented(helm, 6)}"


APPLIER = {
    "apiVersion": "kustomize.toolkit.fluxcd.io/v1",
    "kind": "Kustomization",
    "metadata": {"name": "apps"},
    "spec": {"path": "./apps", "postBuild": {"substitute": {"TEAM": "blue"}}},
}


@pytest.fixture
def flux(repo):
    write_files(
        repo,
        {**chart_in("chart"), "apps/app.yaml": helm_release(), "apps.yaml": dump_all([APPLIER])},
    )
    return repo / "apps/app.yaml"


def without_schema(repo):
    return write_files(repo.parent / "plain", CHART)


def as_flux_installs(file):
    """Render with Helm and kustomize alone, so that chartgen's own reading hides nothing."""
    (release,) = read_yaml(file.read_text().replace("${TEAM}", "blue"))
    objects = HelmCli("helm4").objects(
        without_schema(file.parents[1]), release["spec"]["values"], release="app"
    )
    for renderer in release["spec"].get("postRenderers", ()):
        settings = json.dumps({"resources": ["a.yaml"], **renderer["kustomize"]})
        folder = write_files(
            file.parents[2] / "post", {"a.yaml": dump_all(objects), "kustomization.yaml": settings}
        )
        objects = read_yaml(run(tool("clients", "kustomize"), "build", folder).out)
    return objects


def same_pod(got, wanted):
    def normal(spec):
        for each in spec["containers"]:
            each["env"] = sorted(each.get("env", ()), key=str)
        return spec

    return normal(pod(got[-1])) == normal(pod(wanted[-1]))


@pytest.mark.slow
def test_a_helm_release_gains_changes_and_loses_its_gpu(flux):
    original, plain = flux.read_text(), as_flux_installs(flux)
    done = chartgen("values", flux, "--in-place", "--count", "2")
    assert "[post-renderer-added]" in done.err and "runtimeClassName" in done.err
    changed = [
        line
        for line in difflib.ndiff(original.splitlines(), flux.read_text().splitlines())
        if line[0] == "-"
    ]
    assert changed == []
    with_gpu = as_flux_installs(flux)
    assert same_pod(
        with_gpu, render(plain, {"gpu": {"count": 2, "projectOpenclIcd": False}}).objects
    )
    assert chartgen("values", flux, "--in-place", "--count", "2").out == ""

    chartgen("values", flux, "--in-place", "--replace", "--vendor", "amd")
    assert same_pod(
        as_flux_installs(flux), render(with_gpu, {"gpu": {"vendor": "amd"}}, replace=True).objects
    )
    assert "nvidia" not in flux.read_text().lower() and "postRenderers" not in flux.read_text()

    chartgen("values", flux, "--in-place", "--remove")
    assert flux.read_text() == original


@pytest.mark.slow
def test_a_field_that_the_users_own_patch_sets_is_patched_after_it(flux):
    patch = "- {op: add, path: /spec/template/spec/tolerations, value: [{key: mine}]}"
    renderers = (
        f"  postRenderers:\n    - kustomize: {{patches: "
        f"[{{target: {{kind: Deployment}}, patch: '{patch}'}}]}}\n"
    )
    flux.write_text(helm_release(more=renderers))
    chartgen("values", flux, "--in-place", "--vendor", "amd")
    assert [each["key"] for each in pod(as_flux_installs(flux)[0])["tolerations"]] == [
        "mine",
        "amd.com/gpu",
    ]


def test_without_in_place_it_prints_the_values(flux):
    before = flux.read_text()
    (values,) = read_yaml(chartgen("values", flux, "--vendor", "amd").out)
    assert values["controllers"] == {"main": {"resources": {"limits": {"amd.com/gpu": 1}}}}
    assert flux.read_text() == before


def test_values_from_are_read_and_what_is_encrypted_is_named(flux, repo):
    references = (
        "  valuesFrom: [{kind: ConfigMap, name: a}, {kind: "
        "Secret, name: b}, {kind: ConfigMap, name: c}]\n"
    )
    flux.write_text(helm_release(more=references))
    lower = json.dumps({"controllers": {"main": {"resources": {"limits": {GPU: 1}}}}})
    holders = [
        {
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"name": "a"},
            "data": {"values.yaml": lower},
        },
        {
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"name": "b"},
            "stringData": {"values.yaml": "ENC[x]"},
            "sops": {},
        },
    ]
    generator = "configMapGenerator: [{name: c, files: [values.yaml=more.yaml]}]\n"
    more = f"pod: {{nodeSelector: {{{GPU}.present: 'true'}}}}\n"
    write_files(
        repo,
        {
            "apps/holders.yaml": dump_all(holders),
            "apps/kustomization.yaml": generator,
            "apps/more.yaml": more,
        },
    )
    done = chartgen("values", flux, "--in-place", "--replace", "--vendor", "amd")
    assert done.err.count("[values-unread]") == 1 and "Secret/b" in done.err
    values = read_yaml(flux.read_text())[0]["spec"]["values"]
    assert values["controllers"]["main"]["resources"]["limits"] == {
        "memory": "1Gi",
        "amd.com/gpu": 1,
        GPU: None,
    }
    assert values["pod"]["nodeSelector"] == {f"{GPU}.present": None}


@pytest.mark.slow
def test_a_claim_needs_a_file_for_its_template_or_a_name(flux, repo):
    before, flags = (
        read_files(repo),
        ("values", flux, "--in-place", "--vendor", "intel", "--access", "dra"),
    )
    said = chartgen(*flags, expect=1).err
    assert "[needs-new-objects]" in said and said.endswith("Nothing was written.\n")
    assert read_files(repo) == before
    done = chartgen(*flags, "--new-objects", "apps/claim.yaml")
    assert done.out == "   create  apps/claim.yaml\n   update  apps/app.yaml\n"
    assert "[apply-new-objects]" in done.err
    (template,) = read_yaml((repo / "apps/claim.yaml").read_text())
    (claim,) = pod(as_flux_installs(flux)[0])["resourceClaims"]
    assert claim["resourceClaimTemplateName"] == template["metadata"]["name"]
    again = chartgen(*flags)
    assert (again.out, "claim-unread" in again.err) == ("", False)
    chartgen("values", flux, "--in-place", "--remove")
    assert flux.read_bytes() == before["apps/app.yaml"]
    chartgen(*flags, "--claim-template", "ours")
    assert (
        pod(as_flux_installs(flux)[0])["resourceClaims"][0]["resourceClaimTemplateName"] == "ours"
    )


SOURCES = (
    "sources:\n  - {repoURL: https://example.com/a.git, ref: files}\n"
    "  - repoURL: https://example.com/a.git\n    path: chart\n"
)
PARAMETERS = "parameters:\n- {name: controllers.main.image, value: 'example.com/app:1'}\n"
APPLICATIONS = {
    "values": application(f"values: |\n{indented(VALUES, 2)}"),
    "valuesObject": application(f"values: 'unread: true'\nvaluesObject:\n{indented(VALUES, 2)}"),
    "valueFiles": application("valueFiles: [../mine.yaml]\n"),
    "parameters": application(PARAMETERS),
    "sources": application("valueFiles: [$files/mine.yaml]\n", SOURCES),
}


def as_argo_installs(repo):
    spec = read_yaml((repo / "app.yaml").read_text())[0]["spec"]
    helm = (spec.get("source") or spec["sources"][-1])["helm"]
    flags = ["-f", repo / "mine.yaml"] if "valueFiles" in helm else []
    flags += (f"--set={each['name']}={each['value']}" for each in helm.get("parameters", ()))
    values = helm.get("valuesObject") or next(iter(read_yaml(helm.get("values", ""))), None)
    return HelmCli("helm3").objects(without_schema(repo), values, *flags, release="app")


@pytest.mark.slow
@pytest.mark.parametrize("form", ["values", "sources"])
def test_an_application_gains_and_loses_its_gpu(repo, form):
    write_files(repo, {**chart_in("chart"), "app.yaml": APPLICATIONS[form], "mine.yaml": VALUES})
    before, plain = read_files(repo), as_argo_installs(repo)
    chartgen("values", "app.yaml", "--in-place", "--platform", "eks")
    expected = render(plain, {"gpu": {"clusterPlatform": "eks", "projectOpenclIcd": False}})
    assert same_pod(as_argo_installs(repo), expected.objects)
    chartgen("values", "app.yaml", "--in-place", "--remove")
    assert read_files(repo) == before


def test_a_parameter_that_holds_the_gpu_goes(repo):
    gpu = "- {name: 'controllers.main.resources.limits.nvidia\\.com/gpu', value: '1'}\n"
    write_files(repo, {**chart_in("chart"), "app.yaml": application(PARAMETERS + gpu)})
    chartgen("values", "app.yaml", "--in-place", "--replace", "--vendor", "amd")
    assert main_container(as_argo_installs(repo)[0])["resources"] == {"limits": {"amd.com/gpu": 1}}
    assert "nvidia" not in (repo / "app.yaml").read_text()


@pytest.mark.slow
def test_a_chart_has_its_last_values_file_edited(repo):
    write_files(repo, {**chart_in("chart"), "mine.yaml": VALUES.replace("\n", "\r\n")})
    before = read_files(repo)
    assert "-f" in refused("invalid-option", "values", "chart", "--in-place")
    chartgen("values", "chart", "-f", "mine.yaml", "--in-place", "--vendor", "amd")
    assert b"        amd.com/gpu: 1\r\n" in (repo / "mine.yaml").read_bytes()
    chartgen("values", "chart", "-f", "mine.yaml", "--in-place", "--remove")
    assert read_files(repo) == before


def source(kind, **spec):
    return dump_all(
        [
            {
                "apiVersion": "source.toolkit.fluxcd.io/v1",
                "kind": kind,
                "metadata": {"name": "a"},
                "spec": spec,
            }
        ]
    )


def published(servers, form):
    by_name = (
        "chart: {spec: {chart: any-app, version: 1.2.3, "
        "sourceRef: {kind: HelmRepository, name: a}}}"
    )
    return {
        "oci": (
            helm_release("chartRef: {kind: OCIRepository, name: a}"),
            source(
                "OCIRepository",
                url=f"{servers.registry}/any-app",
                insecure=True,
                ref={"tag": "1.2.3"},
            ),
        ),
        "oci-repository": (
            helm_release(by_name),
            source("HelmRepository", url=servers.registry, type="oci", insecure=True),
        ),
        "repository": (helm_release(by_name), source("HelmRepository", url=servers.repository)),
        "argo": (
            application(
                f"valuesObject:\n{indented(VALUES, 2)}",
                (
                    f"source:\n    repoURL: {servers.repository}\n"
                    f"    chart: any-app\n    targetRevision: 1.2.3\n"
                ),
            ),
            "",
        ),
    }[form]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("form", "helm_name"), in_turn(["argo", "oci", "repository", "oci-repository"], HELMS)
)
def test_a_chart_is_fetched_only_on_request_and_then_kept(repo, servers, helm_name, form):
    write_files(repo, dict(zip(("app.yaml", "source.yaml"), published(servers, form), strict=True)))
    flags, asked = (
        ("values", "app.yaml", "--vendor", "amd", "--helm", HelmCli(helm_name).path),
        len(servers.asked),
    )
    assert "--pull" in refused("chart-not-fetched", *flags)
    assert len(servers.asked) == asked
    first = chartgen(*flags, "--pull")
    assert "Fetching " in first.err and "amd.com/gpu" in first.out
    again = chartgen(*flags, "--remove")
    assert (again.out, "Fetching" in again.err) == ("{}\n", False)


@pytest.mark.slow
def test_a_published_chart_is_named_on_the_command_line(repo, servers):
    write_files(repo, {"mine.yaml": VALUES})
    flags = ("-f", "mine.yaml", "--vendor", "amd")
    by_registry = chartgen(
        "values", f"{servers.registry}/any-app", "--version", "1.2.3", "--plain-http", *flags
    )
    assert (
        chartgen("values", "any-app", "--repo", servers.repository, *flags).out == by_registry.out
    )
    assert len(list(repo.parent.glob("cache/chartgen/charts/*"))) == 1  # Only the pinned one.


def test_a_failed_fetch_leaves_nothing_and_shows_no_credential(repo, servers):
    url = servers.repository.replace("//", "//me:hunter2@")
    said = refused("cannot-fetch", "values", "any-app", "--repo", url, "--version", "9.9.9")
    assert "hunter2" not in said
    assert list(repo.parent.glob("cache/chartgen/charts/*")) == []


def test_a_local_charts_dependency_is_fetched(repo, servers):
    dependency = (
        f"dependencies: [{{name: any-app, version: 1.2.3, repository: '{servers.repository}'}}]\n"
    )
    files = {
        "chart/Chart.yaml": f"apiVersion: v2\nname: outer\nversion: 1.0.0\n{dependency}",
        "chart/values.yaml": f"any-app:\n{indented(VALUES, 2)}",
    }
    write_files(repo, {**files, "app.yaml": application("releaseName: app\n")})
    chartgen("values", "app.yaml", "--vendor", "amd", "--pull", "--in-place")
    assert dig(
        read_yaml(Path("app.yaml").read_text())[0],
        "spec",
        "source",
        "helm",
        "valuesObject",
        "any-app",
    )
    assert not (repo / "chart/charts").exists()


@pytest.mark.slow
def test_what_is_missing_or_misshapen_is_named(flux, repo):
    assert "no release" in refused("choose-a-release", "values", "apps.yaml")
    flux.write_text(helm_release() + "---\n" + helm_release().replace("name: app", "name: other"))
    assert "HelmRelease/other" in refused("choose-a-release", "values", flux)
    assert chartgen("values", flux, "--release", "other", "--remove").out == "{}\n"
    flux.write_text(helm_release("chartRef: {kind: OCIRepository, name: gone}"))
    assert "OCIRepository/gone" in refused("chart-unknown", "values", flux)
    assert chartgen("values", flux, "--chart", "chart", "--remove").out == "{}\n"
    flux.write_text(helm_release(more="  postRenderers: [{kustomize: {patches: [{patch: a}]}}]\n"))
    refused("post-renderer-fails", "values", flux, "--in-place")
    edit(flux, "  values:\n", "  valuesFrom: a\n  values:\n")
    assert "valuesFrom" in refused("invalid-release", "values", flux)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("other", "is_served"),
    [
        ("kind: Secret\nmetadata: {name: a}\ndata: {all: {{ toJson .Values | b64enc }}}", True),
        (
            (
                "kind: Pod\nmetadata: {name: a}\nspec: {containers: [{name: a, "
                "resources: {{ toJson .Values.controllers.main.resources }}}]}"
            ),
            False,
        ),
    ],
)
def test_a_key_may_change_more_if_no_other_workload_gets_a_device(repo, other, is_served):
    write_files(
        repo,
        {
            **chart_in("chart"),
            "chart/templates/other.yaml": f"apiVersion: v1\n{other}\n",
            "mine.yaml": VALUES,
        },
    )
    flags = ("-f", "mine.yaml", "--vendor", "amd", "--target", "Deployment/*")
    done = chartgen("values", "chart", *flags, expect=0 if is_served else 1)
    assert ("[also-changes]" in done.err, "amd.com/gpu: 1" in done.out) == (is_served, is_served)
