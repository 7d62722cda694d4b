"""A chart from one workload's manifests takes the values of `helm create`, and is inline."""

import difflib
import re

import pytest

from chartgen.files.yaml import dump_all
from chartgen.settings.config import load_config
from tests.commands.new.test_new_from import HELM, SMALL, TWO_VENDORS, new_from, rendered
from tests.gpu.lift.test_moving import GPU, limits
from tests.support.builders import edit, main_container, workload
from tests.support.tools import chartgen

APP = workload(name="shop", container={"envFrom": [{"configMapRef": {"name": "shop-settings"}}]})
SERVICE = {
    "apiVersion": "v1",
    "kind": "Service",
    "metadata": {"name": "shop"},
    "spec": {"selector": APP["spec"]["selector"]["matchLabels"], "ports": [{"port": 80}]},
}
SETTINGS = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "shop-settings"}}
INGRESS = {
    "apiVersion": "networking.k8s.io/v1",
    "kind": "Ingress",
    "metadata": {"name": "public"},
    "spec": {"defaultBackend": {"service": {"name": "shop", "port": {"number": 80}}}},
}
PARALLEL = workload(container={"args": ["--tensor-parallel-size", "1"], **limits({GPU: 1})})


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    root = tmp_path_factory.mktemp("usual") / "app"
    new_from(root, [APP, SERVICE, SETTINGS], *SMALL)
    return root


@pytest.mark.parametrize(
    ("values", "name"),
    [
        ({"fullnameOverride": "store", "prefixWithRelease": True}, "store"),
        ({"nameOverride": "store", "prefixWithRelease": True}, "one-store"),
    ],
)
def test_an_override_renames_each_object_reference_and_selector(app, values, name):
    objects = rendered(app, values)
    assert set(objects) == {f"Deployment/{name}", f"Service/{name}", f"ConfigMap/{name}-settings"}
    deployment = objects[f"Deployment/{name}"]
    assert main_container(deployment)["envFrom"] == [{"configMapRef": {"name": f"{name}-settings"}}]
    labels = deployment["spec"]["template"]["metadata"]["labels"]
    assert objects[f"Service/{name}"]["spec"]["selector"] == labels and name in labels.values()


def test_the_port_of_the_service_changes_and_that_of_the_pods_stays(app, cluster):
    objects = rendered(app, {"service": {"port": 8080}, "ingress": {"enabled": True}})
    assert objects["Service/shop"]["spec"]["ports"] == [{"port": 8080, "targetPort": 80}]
    (path,) = objects["Ingress/shop"]["spec"]["rules"][0]["http"]["paths"]
    assert path["backend"] == {"service": {"name": "shop", "port": {"number": 8080}}}
    cluster.helm("helm4")("install", "one", app, "--set", "ingress.enabled=true")


def test_the_inputs_own_ingress_follows_the_port(tmp_path):
    new_from(tmp_path / "app", [APP, SERVICE, INGRESS], *SMALL)
    ingress = rendered(tmp_path / "app", {"service": {"port": 81}})["Ingress/public"]
    assert ingress["spec"]["defaultBackend"]["service"]["port"] == {"number": 81}


def test_each_value_has_a_description_for_helm_docs(shop_chart):
    lines = (shop_chart[0] / "values.yaml").read_text().split("\n")
    described_margin = None
    for above, line in zip(["", *lines], lines, strict=False):
        margin = len(line) - len(line.lstrip())
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if described_margin is None or margin <= described_margin:
            described_margin = margin if re.match(r" *# -- \w", above) else None
            assert described_margin is not None or line.endswith(":"), line


@pytest.mark.slow
def test_a_move_changes_only_the_gpus_lines(tmp_path):
    new_from(tmp_path / "app", [PARALLEL], *SMALL)
    texts = (
        HELM("template", tmp_path / "app", values={"gpu": g}).out for g in ({}, {"vendor": "amd"})
    )
    changes = difflib.ndiff(*(text.split("\n") for text in texts))
    assert [line[2:].strip() for line in changes if line.startswith("- ")] == [f"{GPU}: 1"]


@pytest.mark.parametrize("style", ["inline", "wrap"])
def test_the_notes_warn_of_a_count_that_the_arguments_do_not_follow(tmp_path, cluster, style):
    def notes(values):
        return cluster.helm("helm3")(
            "install", "a", tmp_path / "app", "--dry-run", values=values
        ).out

    new_from(tmp_path / "app", [PARALLEL], *TWO_VENDORS, "--style", style)
    assert "has 2 devices, but its arguments spread the work over 1" in notes({"gpu": {"count": 2}})
    assert "parallel-size-differs" not in notes({"gpu": {"count": 1}})
    mended = {"gpu": {"count": 2}, "args": ["--tensor-parallel-size", "2"]}
    assert "parallel-size-differs" not in notes(mended)


@pytest.mark.slow
def test_a_detached_chart_still_follows_its_manifests(tmp_path):
    root = tmp_path / "app"
    new_from(root, [PARALLEL], *SMALL)
    chartgen("detach", root)
    edit(root / "values.yaml", 'priorityClassName: ""', "priorityClassName: mine")
    newer = workload(container={"image": "example.com/app:2", "tty": True, **limits({GPU: 2})})
    chartgen("generate", root, "--from", "-", stdin=dump_all([newer]))
    deployment = rendered(root)["Deployment/app"]
    assert main_container(deployment) == main_container(newer)
    assert deployment["spec"]["template"]["spec"]["priorityClassName"] == "mine"
    assert not (root / "templates/chartgen").exists() and not (root / "chartgen.yaml").exists()
    assert "chartgen-base.lock" in (root / ".helmignore").read_text()
    chartgen("generate", root, "--from", "-", "--check", stdin=dump_all([newer]))


@pytest.mark.slow
def test_it_turns_to_wrap_when_the_manifests_gain_a_daemonset(tmp_path):
    root = tmp_path / "app"
    new_from(root, [APP], *SMALL)
    assert load_config(root).is_inline
    manifests = dump_all([APP, workload("DaemonSet", "agent")])
    assert "[style-is-wrap]" in chartgen("generate", root, "--from", "-", stdin=manifests).err
    assert "DaemonSet/agent-nvidia" in rendered(root, {"gpu": {"enabled": True}})
