"""The two lines around a template, when the chart or its users do something unexpected."""

import pytest

from chartgen.files.yaml import dump_all
from tests.chart.generating import generated_chart
from tests.chart.shapes import APP, CONFIG_MAP
from tests.support.builders import (
    deployment_template,
    find,
    main_container,
    pod,
    workload,
    write_chart,
    write_files,
)
from tests.support.cluster import runtime_class
from tests.support.tools import HELMS, HelmCli, chartgen
from tests.support.turns import in_turn

ON = {"gpu": {"enabled": True}}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["Deployment", "DaemonSet"])
def test_another_template_that_reads_the_wrapped_one_gets_the_workload(tmp_path, newest_helm, kind):
    read = '(include (print .Template.BasePath "/app.yaml") . | fromYaml)'
    reader = f"{CONFIG_MAP}data:\n  of: {{{{ {read}.kind }}}}/{{{{ {read}.metadata.name }}}}\n"
    files = {"templates/app.yaml": deployment_template(kind=kind), "templates/reader.yaml": reader}
    generated_chart(tmp_path, files)
    assert find(newest_helm.objects(tmp_path, ON), "ConfigMap", "c")["data"] == {
        "of": f"{kind}/demo-app"
    }


def test_an_overwritten_template_is_an_error_once_gpu_access_is_on(wrapped, newest_helm):
    write_files(wrapped, {"templates/app.yaml": APP})
    assert find(newest_helm.objects(wrapped), "Deployment")
    said = newest_helm("template", wrapped, values=ON, expect=1).err
    assert "[not-wrapped]" in said and "templates/app.yaml" in said and "chartgen generate" in said
    chartgen("generate", wrapped)
    assert pod(find(newest_helm.objects(wrapped, ON), "Deployment"))["runtimeClassName"] == "nvidia"


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("form", "values"), in_turn(["{wrapped}---\n{new}", "{new}---\n{wrapped}"], [{}, ON])
)
def test_an_object_outside_the_wrap_is_an_error_until_generate(wrapped, newest_helm, form, values):
    path = wrapped / "templates/app.yaml"
    text = path.read_text()
    path.write_text(f"# A licence.\n{text}# A comment.\n")
    assert find(newest_helm.objects(wrapped, values), "Deployment")
    path.write_text(form.format(wrapped=text, new=CONFIG_MAP))
    assert newest_helm.outcome(wrapped, values) == "not-wrapped"
    chartgen("generate", wrapped)
    assert find(newest_helm.objects(wrapped, values), "ConfigMap", "c")


ENDS_IN_A_SPACE = f"{CONFIG_MAP}data:\n  a: |\n    text \n"
ARGS_LAST = APP.partition("  strategy:")[0] + "        args:\n        - |\n          text \n"


@pytest.mark.slow
@pytest.mark.parametrize(
    "template", [f"{APP}---\n{ENDS_IN_A_SPACE}", f"{ENDS_IN_A_SPACE}---\n{APP}", ARGS_LAST]
)
def test_a_last_line_that_ends_in_a_space_reads_as_without_gpu_access(tmp_path, template):
    def texts(objects):
        maps = [each["data"] for each in objects if each["metadata"]["name"] == "c"]
        return maps, main_container(find(objects, "Deployment")).get("args")

    # `helm template` trims the very end of its output, so another object must come last.
    last = "apiVersion: example.com/v1\nkind: Last\nmetadata: {name: last}\n"
    files = {"templates/app.yaml": template, "templates/last.yaml": last}
    original = write_chart(tmp_path / "original", files)
    chart = generated_chart(tmp_path / "app", files)
    for helm in map(HelmCli, HELMS):
        assert texts(helm.objects(chart, ON)) == texts(helm.objects(original))


@pytest.mark.parametrize(
    ("text", "version"), in_turn(["a\x85b", "a\x7fb", "a\u2028b", "a\tb \r\n\n"], HELMS)
)
def test_text_is_unchanged_or_refused(engines, text, version):
    helm = HelmCli(version)
    values = {**ON, "manifests": dump_all([workload(container={"args": [text]})])}
    outcome = helm.outcome(engines.chart, values)
    if outcome != "unwritable-text":
        assert main_container(find(outcome, "Deployment"))["args"] == [text]


@pytest.mark.parametrize(("kind", "version"), [("Deployment", "helm3"), ("DaemonSet", "helm4")])
def test_reuse_values_from_before_attach_needs_none_of_the_new_defaults(
    cluster, tmp_path, version, kind
):
    helm = cluster.helm(version)
    helm(
        "install",
        "demo",
        write_chart(tmp_path, {"templates/app.yaml": deployment_template(kind=kind)}),
    )
    chartgen("attach", "--style=wrap", tmp_path)
    flags = (
        "--reuse-values",
        "--set",
        "gpu.enabled=true,gpu.vendor=nvidia,gpu.nvidia.runtimeClassName=",
    )
    helm("upgrade", "demo", tmp_path, *flags)
    assert "NVIDIA_DRIVER_CAPABILITIES" in str(cluster.list(kind))


@pytest.mark.parametrize("version", HELMS)
def test_the_manuals_way_back_to_a_release_that_created_the_class(cluster, wrapped, version):
    helm = cluster.helm(version)
    helm("install", "demo", wrapped, values={"gpu": {"enabled": True, "createRuntimeClass": True}})
    helm("upgrade", "demo", wrapped, "--reset-values")
    if helm("rollback", "demo", "1", expect=None).code:
        cluster.delete_all("RuntimeClass")
        helm("rollback", "demo", "1")
    assert cluster.get("RuntimeClass", "nvidia")["handler"] == runtime_class()["handler"]
    assert pod(cluster.get("Deployment", "demo-app"))["runtimeClassName"] == "nvidia"
