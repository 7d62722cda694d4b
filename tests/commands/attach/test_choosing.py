"""`attach` chooses workloads by template, and says what it chose and what it left out."""

import pytest

from chartgen.files.yaml import dump
from chartgen.settings.config import load_config
from tests.chart.workload_templates import FULLNAME, HELPERS, holders, only_if, template
from tests.commands.snapshot.support import MINIMAL_AXES
from tests.support.builders import CHART_YAML, edit, find, read_files, write_chart
from tests.support.snapshots import configure
from tests.support.tools import HELMS, HelmCli, chartgen, refused

TWO = {
    "templates/_helpers.tpl": HELPERS,
    "templates/app.yaml": None,
    "templates/server.yaml": template(f"{FULLNAME}-server"),
    "templates/worker.yaml": template(f"{FULLNAME}-worker"),
}


def attach(root, files, *flags):
    return chartgen("attach", write_chart(root, files), "--profile", "nvidia", "--minimal", *flags)


@pytest.mark.slow
def test_the_same_workloads_are_chosen_under_any_name(tmp_path):
    attach(tmp_path, TWO, "--all")
    assert "release-name" not in (tmp_path / "chartgen.yaml").read_text()
    for release, values, name in [
        ("prod", {}, "prod-app"),
        ("r" * 53, {}, "r" * 53 + "-ap"),
        ("prod", {"nameOverride": "x"}, "prod-x"),
        ("prod", {"fullnameOverride": "x"}, "x"),
    ]:
        expected = [f"Deployment/{name}-{part}/main" for part in ("server", "worker")]
        for helm in HELMS:
            assert holders(tmp_path, values, release=release, helm=helm) == expected


@pytest.mark.slow
def test_nothing_of_the_sample_values_is_stored(tmp_path):
    engine = template(
        "{{ .name }}-engine", containers=["{{ .name }}"], labels="{model: {{ .name }} }"
    )
    files = {
        "templates/app.yaml": template("router"),
        "templates/engine.yaml": f"{{{{- range .Values.models }}}}\n{engine}{{{{- end }}}}\n",
    }
    (tmp_path / "sample.yaml").write_text("models: [{name: opt125m}, {name: tinyllama}]\n")
    chart = tmp_path / "app"
    attach(chart, files, "--template", "engine.yaml", "-f", tmp_path / "sample.yaml")
    assert load_config(chart).workloads == {"engine": {"templates": ["templates/engine.yaml"]}}
    assert holders(chart, {"models": [{"name": "big"}]}) == ["Deployment/big-engine/big"]


@pytest.mark.slow
def test_a_revision_in_the_name_does_not_reach_the_pattern(tmp_path):
    jobs = template("warm-{{ .Release.Revision }}", "Job") + template("clean", "Job")
    attach(tmp_path, {"templates/app.yaml": jobs}, "--target", "Job/warm-1")
    assert [each["name"] for each in load_config(tmp_path).workloads.values()] == ["warm-*"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("worker", "condition"),
    [
        (template("b", labels="{component: worker}"), {"labels": {"component": "worker"}}),
        (template("b", containers=["worker"]), {"hasContainer": "worker"}),
        # A label that follows a value is of no use.
        (template("b", "Job", labels="{n: n{{ .Values.replicas }} }"), {"kinds": ["Job"]}),
    ],
)
def test_workloads_of_one_template_are_told_apart_without_their_names(tmp_path, worker, condition):
    done = attach(tmp_path, {"templates/app.yaml": template("a") + worker}, "--target", "*/b")
    [choice] = load_config(tmp_path).workloads.values()
    assert condition.items() <= choice.items() and "name" not in choice
    assert done.err == "" and "Deployment/a in templates/app.yaml was not chosen" in done.out
    assert [each.split("/")[1] for each in holders(tmp_path, {"replicas": 2})] == ["b"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("values", "usual", "other", "switch"),
    [
        ("node: false", 'not (include "node" .)', 'include "node" .', {"node": True}),
        (
            "a: false\nb: x",
            'not (and .Values.a (eq .Values.b "n"))',
            'and .Values.a (eq .Values.b "n")',
            {"a": True, "b": "n"},
        ),
    ],
)
def test_the_alternatives_of_a_chosen_workload_are_wrapped(tmp_path, values, usual, other, switch):
    files = {
        "values.yaml": f"{values}\nextra: false\n",
        "templates/_helpers.tpl": '{{ define "node" }}{{ if .Values.node }}yes{{ end }}{{ end }}',
        "templates/app.yaml": only_if(usual, template("app")),
        "templates/daemonset.yaml": only_if(other, template("app", "DaemonSet")),
        "templates/extra.yaml": only_if(".Values.extra", template("extra", "StatefulSet")),
    }
    said = attach(tmp_path, files).out
    assert "DaemonSet/app, container main, in templates/daemonset.yaml, with " in said
    assert "StatefulSet/extra in templates/extra.yaml is off by default; extra=true" in said
    assert holders(tmp_path, {"extra": True}) == ["Deployment/app/main"]
    assert holders(tmp_path, switch) == ["DaemonSet/app/main"]


@pytest.mark.slow
def test_a_namesake_with_a_flag_of_its_own_is_an_alternative(tmp_path):
    files = {
        "values.yaml": "agent: true\nserver: false\n",
        "templates/app.yaml": only_if(".Values.agent", template("app", "DaemonSet")),
        "templates/server.yaml": only_if(".Values.server", template("app")),
    }
    attach(tmp_path, files)
    assert holders(tmp_path, {"agent": False, "server": True}) == ["Deployment/app/main"]


@pytest.mark.slow
def test_a_name_under_which_the_chart_itself_collides_is_not_held_against_it(tmp_path):
    name = '{{ print .Release.Name "-worker-%s" | trunc 60 }}'
    attach(tmp_path, {"templates/app.yaml": template(name % "a") + template(name % "b")}, "--all")
    assert holders(tmp_path) == ["Deployment/demo-worker-a/main", "Deployment/demo-worker-b/main"]


@pytest.mark.slow
def test_all_wraps_the_templates_that_are_off(tmp_path):
    ranging = f"{{{{- range .Values.jobs }}}}\n{template('{{ . }}', 'Job')}{{{{- end }}}}\n"
    files = {
        "values.yaml": "workers: false\njobs: []\n",
        "templates/workers.yaml": only_if(".Values.workers", template("w", "StatefulSet")),
        "templates/jobs.yaml": ranging,
    }
    assert "the Job in templates/jobs.yaml, which is off" in attach(tmp_path, files, "--all").out
    got = holders(tmp_path, {"workers": True, "jobs": ["j"]})
    assert [each.split("/")[1] for each in got] == ["demo-app", "j", "w"]


@pytest.mark.slow
def test_a_workload_that_is_off_can_be_chosen(tmp_path):
    files = {"templates/w.yaml": only_if(".Values.workers", template("w", "StatefulSet"))}
    attach(tmp_path, files, "--template", "w.yaml", "--style=wrap")
    assert holders(tmp_path, {"workers": True}) == ["StatefulSet/w/main"]
    assert HelmCli("helm3").outcome(tmp_path, {"gpu": {"enabled": True}}) == "no-workload-on"


@pytest.mark.slow
def test_pools_that_values_name_are_chosen_by_their_list(tmp_path):
    pod = {"template": {"spec": {"containers": [{"name": "ray", "image": "ray:2"}]}}}
    spec = {"headGroupSpec": pod, "workerGroupSpecs": [{"groupName": "GROUP", **pod}]}
    ray = {"apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": {"name": "x"}, "spec": spec}
    text = dump(ray).replace("GROUP", "{{ .Values.group }}")
    files = {"templates/app.yaml": text, "values.yaml": "group: small\n"}
    attach(tmp_path, files, "--target", "RayCluster/*/small")
    values = {"group": "big", "gpu": {"enabled": True}}
    got = find(HelmCli("helm3").objects(tmp_path, values), "RayCluster")["spec"]
    assert got["headGroupSpec"] == pod and "nvidia.com/gpu" in str(got["workerGroupSpecs"])


@pytest.mark.slow
def test_what_cannot_be_wrapped_is_named_and_a_job_is_no_alternative_to_a_server(tmp_path):
    service = template("app").replace("apps/v1", "example.com/v1").replace("Deployment", "Scaler")
    files = {
        "values.yaml": "scaled: false\n",
        "templates/app.yaml": only_if("not .Values.scaled", template("app")),
        "templates/scaled.yaml": only_if(".Values.scaled", service),
        "templates/job.yaml": only_if(".Values.scaled", template("boot", "Job")),
        "charts/db/Chart.yaml": CHART_YAML.replace("app", "db"),
        "charts/db/templates/db.yaml": template("db"),
    }
    chosen, left_out = attach(tmp_path, files).out.split("Left out:")
    assert "Job/boot" not in chosen and "Job/boot" in left_out
    assert "Scaler/app in templates/scaled.yaml holds containers" in left_out
    assert "Deployment/db is in the subchart db. `chartgen values CHART --target" in left_out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("containers", "flags", "expected"),
    [
        (["logs", "app"], [], ["app"]),  # The chart's name.
        (["one", "app"], ["--container", "one"], ["one"]),
        (["one", "two"], ["--container", "one", "--container", "two"], ["one", "two"]),
    ],
)
def test_the_container_is_chosen_and_named(tmp_path, containers, flags, expected):
    done = attach(
        tmp_path, {"templates/app.yaml": template("x-web", containers=containers)}, *flags
    )
    assert f" {' and '.join(expected)}, in templates/app.yaml" in done.out
    assert holders(tmp_path) == [f"Deployment/x-web/{name}" for name in expected]


@pytest.mark.slow
def test_a_sidecar_that_values_put_first_does_not_take_the_gpu(tmp_path):
    sidecar = only_if(".Values.logs", "        - {name: logs, image: example.com/logs:1}\n")
    attach(
        tmp_path,
        {"templates/app.yaml": template("x").replace("containers:\n", f"containers:\n{sidecar}")},
    )
    assert holders(tmp_path, {"logs": True}) == ["Deployment/x/main"]


@pytest.mark.slow
def test_a_container_that_follows_the_name_override_is_warned_of(tmp_path):
    text = template("x", containers=["logs", '{{ include "name" . }}'])
    done = attach(
        tmp_path, {"templates/_helpers.tpl": HELPERS, "templates/app.yaml": text}, "--style=wrap"
    )
    assert "container-depends-on-release" in done.err and "nameOverride" in done.err


def test_an_unknown_container_is_refused(tmp_path):
    assert "main" in refused(
        "missing-container", "attach", write_chart(tmp_path, TWO), "--all", "--container", "mian"
    )


@pytest.mark.slow
def test_a_kubernetes_version_is_found_that_the_chart_allows(tmp_path):
    done = attach(tmp_path, {"Chart.yaml": CHART_YAML + 'kubeVersion: "<1.30.0-0"\n'})
    assert "--kube-version 1.29.0" in done.out
    configure(tmp_path, axes=MINIMAL_AXES)
    chartgen("snapshot", tmp_path, "--update")
    refused("chart-does-not-render", "snapshot", tmp_path, "--update", "--kube-version", "1.31.0")


@pytest.mark.slow
def test_the_given_cluster_is_used_and_kept_for_snapshots(tmp_path):
    has = 'and (.Capabilities.APIVersions.Has "a.io/v1") (eq .Capabilities.KubeVersion.Minor "28")'
    write_chart(tmp_path, {"templates/app.yaml": only_if(has, template("x"))})
    refused("no-workload", "attach", tmp_path, "--kube-version", "1.28.0")
    flags = ("--kube-version", "1.28.0", "--api-versions", "a.io/v1")
    chartgen("attach", tmp_path, "--profile", "amd", "--minimal", *flags)
    configure(tmp_path, axes=MINIMAL_AXES)
    chartgen("snapshot", tmp_path, "--update")
    assert any(
        b"amd.com/gpu" in d for d in read_files(tmp_path / "snapshots").values() if d is not True
    )
    edit(tmp_path / "chartgen.yaml", "a.io/v1", "b.io/v1")
    chartgen("snapshot", tmp_path, expect=1)
    chartgen("snapshot", tmp_path, *flags)


@pytest.mark.slow
def test_a_wrapped_template_that_no_choice_names_is_pointed_out(tmp_path):
    attach(tmp_path, TWO, "--template", "server.yaml", "--style=wrap")
    config = tmp_path / "chartgen.yaml"
    edit(config, "\ntemplates: [", "\ntemplates: [templates/worker.yaml, ")
    said = chartgen("generate", tmp_path).err
    assert "never-chosen" in said and len(holders(tmp_path)) == 1
    entry = said.partition("Add `")[2].partition("`")[0]
    edit(config, "\nworkloads:\n", f"\nworkloads:\n  {entry}\n")
    assert chartgen("generate", tmp_path).err == "" and len(holders(tmp_path)) == 2
