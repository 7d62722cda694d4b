"""`values` reads and writes a release as Flux and Argo CD do, and uses a chart's own switch."""

import pytest

from chartgen.commands.values.sources import declared_in
from chartgen.files.yaml import dump
from chartgen.gitops.variables import filled_in
from chartgen.helm.secret_values import Secrets
from tests.gpu.checks.test_consistency import dra
from tests.gpu.lift.test_moving import AMD, GPU
from tests.support.builders import CHART_YAML, main_container, parse, pod, read_files, write_files
from tests.support.tools import HelmCli, chartgen, refused, run

TEMPLATE = """\
apiVersion: batch/v1
kind: Job
metadata: {name: app}
spec:
  template:
    spec:
      {{- $resources := deepCopy (.Values.resources | default dict) }}
      {{- $tolerations := .Values.tolerations | default list }}
      {{- if (.Values.gpu).enabled }}
      {{- $name := printf "%s.com/gpu" .Values.gpu.type }}
      {{- $resources = merge $resources (dict "limits" (dict $name .Values.gpu.number)) }}
      {{- $toleration := dict "key" $name "operator" "Exists" "effect" "NoSchedule" }}
      {{- $tolerations = append $tolerations $toleration }}
      {{- end }}
      restartPolicy: Never
      tolerations: {{ toJson $tolerations }}
      resourceClaims: {{ toJson .Values.resourceClaims }}
      containers:
        - name: app
          image: example.com/app:1
          env: {{ toJson .Values.env }}
          resources: {{ toJson $resources }}
"""
PLAIN = {"resources": {}, "tolerations": [], "env": [], "resourceClaims": []}
SWITCH = {"gpu": {"enabled": False, "type": "nvidia", "number": 1}}
TEAM = {"key": "team", "operator": "Exists"}
HERE = "https://example.com/team/apps.git"


def write_release(repo, release, defaults=None, **files):
    chart = {
        "Chart.yaml": CHART_YAML,
        "templates/a.yaml": TEMPLATE,
        "values.yaml": dump(PLAIN | (defaults or {})),
    }
    write_files(repo, {f"chart/{name}": text for name, text in chart.items()})
    write_files(repo, {"apps/app.yaml": dump(release), **files.get("others", {})})


def flux(chart=None, **spec):
    source = {"chart": "./chart", "sourceRef": {"kind": "GitRepository"}, **(chart or {})}
    spec = {"chart": {"spec": source}, **spec}
    return {
        "apiVersion": "helm.toolkit.fluxcd.io/v2",
        "kind": "HelmRelease",
        "metadata": {"name": "app"},
        "spec": spec,
    }


def argo(*others, **source):
    spec = {"sources": [{"repoURL": HERE, "path": "chart", **source}, *others]}
    return {
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Application",
        "metadata": {"name": "app"},
        "spec": spec,
    }


def edited(repo, *flags):
    """Run `values` in place, and give the release's new spec and what was said."""
    done = chartgen("values", "apps/app.yaml", "--in-place", *(flags or ("--vendor", "amd")))
    return parse((repo / "apps/app.yaml").read_text())[0]["spec"], done.err


def test_the_charts_own_switch_is_used_before_anything_else(repo):
    write_release(repo, flux(), SWITCH)
    spec, _ = edited(repo, "--vendor", "amd", "--count", "2")
    assert spec == flux(values={"gpu": {"enabled": True, "type": "amd", "number": 2}})["spec"]


def test_a_new_vendor_changes_the_switch_and_nothing_else(repo):
    write_release(repo, flux(values={"gpu": {"enabled": True, "type": "nvidia"}}), SWITCH)
    spec, _ = edited(repo, "--replace", "--vendor", "amd")
    assert spec == flux(values={"gpu": {"enabled": True, "type": "amd"}})["spec"]
    spec, _ = edited(repo, "--remove")
    assert spec == flux(values={"gpu": {"type": "amd"}})["spec"]


@pytest.mark.slow
def test_the_switch_goes_off_for_a_vendor_that_it_lacks(repo):
    write_release(repo, flux(values={"gpu": {"enabled": True, "number": 2}}), SWITCH)
    spec, _ = edited(repo, "--replace", "--vendor", "intel")
    (job,) = HelmCli("helm3").objects(repo / "chart", spec["values"])
    assert "enabled" not in spec["values"]["gpu"] and "postRenderers" not in spec
    assert main_container(job)["resources"] == {"limits": {"gpu.intel.com/i915": 2}}
    assert GPU not in str(pod(job))


@pytest.mark.slow
def test_a_default_is_undone_in_a_form_that_kubectl_apply_keeps(repo):
    write_release(repo, argo(), {"resources": {"limits": {GPU: 1}}})
    helm = edited(repo, "--replace", "--vendor", "amd")[0]["sources"][0]["helm"]
    assert "None" not in str(helm["valuesObject"])
    flags = [f"--set={each['name']}={each['value']}" for each in helm["parameters"]]
    (job,) = HelmCli("helm3").objects(repo / "chart", helm["valuesObject"], *flags)
    assert main_container(job)["resources"] == {"limits": {AMD: 1}}
    assert (
        "parameters"
        not in edited(repo, "--replace", "--vendor", "nvidia", "--platform", "eks")[0]["sources"][
            0
        ]["helm"]
    )


@pytest.mark.parametrize("remote", [None, "git@example.com:team/apps"])
def test_a_file_of_another_repository_is_neither_read_nor_edited(repo, remote):
    if remote:
        run("git", "init", "-q")
        run("git", "remote", "add", "origin", remote)
    other = {"repoURL": "https://example.com/other/settings.git", "ref": "settings"}
    mine = dump({"tolerations": [TEAM]})
    write_release(
        repo, argo(other, helm={"valueFiles": ["$settings/a.yaml"]}), others={"a.yaml": mine}
    )
    release = declared_in(repo / "apps/app.yaml", None).release
    assert (release.unread, release.all_own_values) == (["the file $settings/a.yaml"], {})
    assert release.editable.file == repo / "apps/app.yaml"


def test_a_missing_values_file_is_a_warning(repo):
    write_release(repo, argo(helm={"valueFiles": ["/absent.yaml"]}))
    said = edited(repo, "--remove")[1]
    assert "[values-unread]" in said and "the file /absent.yaml" in said


def test_a_glob_is_expanded_and_an_entry_of_its_own_wins(repo):
    files = {"values/a.yaml": dump({"tolerations": [TEAM]}), "values/b.yaml": "tolerations: []"}
    names = ["/values/*.yaml", "/values/a.yaml", "/values/c*.yaml"]
    write_release(repo, argo(helm={"valueFiles": names}), others={**files, "values/c.yaml": "a: 1"})
    release = declared_in(repo / "apps/app.yaml", None).release
    assert release.all_own_values == {"tolerations": [TEAM], "a": 1}
    assert release.editable.file == repo / "apps/app.yaml"


@pytest.mark.slow
def test_nothing_is_written_where_argo_cd_would_not_read_it(repo):
    write_release(repo, argo(plugin={"name": "a"}))
    assert "by `plugin`" in refused("invalid-release", "values", "apps/app.yaml", "--in-place")
    override = dump({"helm": {"parameters": [{"name": "tolerations[0].key", "value": "team"}]}})
    write_release(repo, argo(), others={"chart/.argocd-source.yaml": override})
    before = read_files(repo)
    assert ".argocd-source" in refused("invalid-release", "values", "apps/app.yaml", "--in-place")
    assert read_files(repo) == before
    assert "key: team" in chartgen("values", "apps/app.yaml", "--vendor", "amd").out


def test_an_application_sets_template_is_read_and_edited(repo):
    template = {"metadata": {"name": "app-{{cluster}}"}, "spec": argo()["spec"]}
    write_release(repo, {**argo(), "kind": "ApplicationSet", "spec": {"template": template}})
    helm = edited(repo)[0]["template"]["spec"]["sources"][0]["helm"]
    assert helm["valuesObject"]["resources"] == {"limits": {AMD: 1}}


def test_flux_puts_values_files_in_place_of_the_charts_own(repo):
    release = flux({"valuesFiles": ["./chart/production.yaml"]})
    write_release(
        repo, release, {"tolerations": [TEAM]}, others={"chart/production.yaml": "resources: {}"}
    )
    assert [each["key"] for each in edited(repo)[0]["values"]["tolerations"]] == [AMD]


def test_a_copied_variable_is_kept_from_flux_and_ones_own_is_not(repo):
    applier = {
        "apiVersion": "kustomize.toolkit.fluxcd.io/v1",
        "kind": "Kustomization",
        "metadata": {"name": "a"},
    }
    applier["spec"] = {"path": "./apps", "postBuild": {"substitute": {}}}
    release = flux(values={"tolerations": [{"key": "${TEAM}"}]})
    env = [{"name": "CACHE", "value": "${HOME}/cache"}]
    write_release(repo, release, {"env": env}, others={"sync.yaml": dump(applier)})
    values = edited(repo, "--platform", "eks")[0]["values"]
    assert (
        values["env"][0]["value"] == "$${HOME}/cache"
        and values["tolerations"][0]["key"] == "${TEAM}"
    )


@pytest.mark.parametrize(
    ("text", "more", "is_on"),
    [("false", {}, False), ("'false'", {}, True), ("false", {"literal": True}, True)],
)
def test_a_target_path_is_typed_as_set_types_it(repo, text, more, is_on):
    holder = {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "a"},
        "data": {"a": text},
    }
    reference = {
        "kind": "ConfigMap",
        "name": "a",
        "valuesKey": "a",
        "targetPath": "gpu.enabled",
        **more,
    }
    release = flux(valuesFrom=[reference], values={"gpu": {"number": 0.5}})
    write_release(repo, release, SWITCH, others={"apps/a.yaml": dump(holder)})
    assert ("count-not-whole" in chartgen("lint", "apps", expect=None).out) == is_on


@pytest.mark.parametrize(
    ("metadata", "cause"), [({}, "name is missing"), ({"name": "café"}, "lower-case")]
)
def test_a_name_that_helm_would_refuse_is_blamed(repo, metadata, cause):
    write_release(repo, {**flux(), "metadata": metadata})
    assert cause in refused("invalid-release", "values", "apps/app.yaml")


def test_a_toleration_is_no_secret_under_any_key():
    values = {"podOptions": {"tolerations": [TEAM]}}
    assert not Secrets(values).are_in(values, apart_from=None)


def test_a_claim_template_must_be_for_the_vendor(repo):
    write_release(
        repo, flux(), others={"chart/templates/claim.yaml": dump(dra("gpu.intel.com")[1])}
    )
    flags = ("--access", "dra", "--claim-template", "one")
    assert "not a device of nvidia" in refused("invalid-option", "values", "chart", *flags)


def test_a_variable_that_is_defined_as_empty_is_not_unknown():
    tree = {"a": "x${EMPTY}", "b": "${EMPTY:=d}", "c": "x${OTHER}"}
    assert filled_in(tree, {"EMPTY": ""}) == {"a": "x", "b": "d", "c": "x${OTHER}"}


@pytest.mark.slow
def test_a_variable_that_would_repeat_a_secret_goes_into_the_patch(repo):
    env = [{"name": "TOKEN", "value": "hunter2"}]
    write_release(repo, flux(), others={"mine.yaml": dump({"env": env})})
    chartgen("values", "apps/app.yaml", "-f", "mine.yaml", "--in-place", "--platform", "eks")
    spec = parse((repo / "apps/app.yaml").read_text())[0]["spec"]
    assert list(spec["values"]) == ["resources", "tolerations"]
    assert "NVIDIA_DRIVER_CAPABILITIES" in str(spec["postRenderers"])
    assert "hunter2" not in str(spec)
