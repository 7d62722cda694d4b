"""A chart from manifests has the values that people expect, and refuses any other."""

import re
import shutil

import pytest

from chartgen.files.yaml import dump_all
from chartgen.helm.driver import BatchCase
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart
from chartgen.tree.overlay import merge
from chartgen.tree.paths import nest
from tests.commands.new.shop import shop
from tests.commands.new.test_new_from import (
    HELM,
    SMALL,
    TWO_VENDORS,
    by_name,
    new_from,
    rendered,
    without_helms_labels,
)
from tests.gpu.lift.test_moving import gke_sample, holder
from tests.support.builders import main_container, parse, pod, workload, write_files
from tests.support.custom_resources import CUSTOM_RESOURCES
from tests.support.tools import HELMS, ROUNDS, HelmCli, chartgen, read_yaml, refused
from tests.support.turns import in_turn

RAY_SERVICE = next(each for each, *_ in CUSTOM_RESOURCES if each["kind"] == "RayService")
# For a key whose default shows nothing of its form.
SAMPLE_VALUES = {
    "vendor": "amd",
    "count": 3,
    "sharedMemory": "8Gi",
    "clusterPlatform": "aks",
    "access": "dra",
    "placement": "gpuNodes",
    "hosts": [{"host": "other.example.com"}],
    "imageRegistry": "example.org",
}
# What must be set before a key has an effect. No key needs a live cluster.
DEPENDS_ON = {("serviceAccount", "annotations"): {"create": True}}


def keys_of(text):
    """Give each value's path and default, with those that values.yaml has only as a comment."""
    text = re.sub(r"(?m)^( *)# (\w+: \S+)$", r"\1\2", text)
    (values,) = parse(re.sub(r"(?m)^( *)(\w+): \{\}\n(?=\1  )", r"\1\2:\n", text))
    return list(_keys(values, ()))


def _keys(tree, path):
    for key, value in tree.items():
        if isinstance(value, dict) and value:
            yield from _keys(value, (*path, key))
        else:
            yield (*path, key), value


def another(path, value):
    if path[-1] in SAMPLE_VALUES:
        return SAMPLE_VALUES[path[-1]]
    if "perWorkload" in path:
        return {"count": 3}
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + 2
    if isinstance(value, list):
        return [*value, {"name": "more"}]
    return {"more": "x"} if isinstance(value, dict) else "other"


def render_together(root, all_values):
    """Give the objects for each set of values, from one run of Helm that ignores the schema."""
    driver = ScratchChart(Helm(HELM.path), root, list(root.glob("ci/*.yaml"))).driver()
    results = driver.render({}, [BatchCase(values, "one") for values in all_values])
    assert [each for each in results if isinstance(each, str)] == []
    return results


@pytest.mark.slow
@pytest.mark.parametrize(
    ("manifests", "flags"),
    [
        ([*shop(), gke_sample("Deployment"), holder("Pod", "bare")], SMALL),
        ([gke_sample()], TWO_VENDORS),
        ([RAY_SERVICE], SMALL),
    ],
    ids=["shop", "job", "ray"],
)
def test_every_key_changes_the_render(tmp_path, manifests, flags):
    root = tmp_path / "app"
    new_from(root, manifests, *flags)
    keys, readme = keys_of((root / "values.yaml").read_text()), (root / "README.md").read_text()
    if flags == SMALL:  # A minimal chart takes no other platform or access.
        keys = [key for key in keys if key[0][-1] not in ("clusterPlatform", "access")]
    has_gpu = dict(keys)["gpu", "enabled"]
    bases, changes = [], []
    for path, value in keys:
        needs = nest(path[:-1], DEPENDS_ON.get(path[-2:], {}))
        if path[0] == "gpu" and not has_gpu and path[1] != "enabled":
            needs = {"gpu": {"enabled": True}}
        bases.append(needs)
        changes.append(merge([needs, nest(path, another(path, value))]))
        listed = (
            f"`{'.'.join(path[:n])}{end}`" for n in range(len(path) + 1) for end in ("", ".NAME")
        )
        assert path[0] == "gpu" or any(each in readme for each in listed), path
    different_bases = {str(each): each for each in bases}
    before = dict(
        zip(different_bases, render_together(root, different_bases.values()), strict=True)
    )
    results = zip(keys, bases, render_together(root, changes), strict=True)
    without_effect = [path for (path, _), base, after in results if after == before[str(base)]]
    assert len(keys) > 25 and without_effect == []
    # Only a run of its own puts a change through the schema.
    for values in changes[:: 60 if ROUNDS == 1 else 1]:
        assert rendered(root, values)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    root = tmp_path_factory.mktemp("plain") / "app"
    variables = [{"name": "Z", "value": "1"}, {"name": "HIDDEN", "valueFrom": {"fieldRef": {}}}]
    container = {"env": variables, "volumeMounts": [{"name": "own", "mountPath": "/own"}]}
    service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "app"}}
    service["spec"] = {"ports": [{"port": 80}]}
    new_from(root, [workload(container=container, volumes=[{"name": "own"}]), service], *SMALL)
    return root


def test_the_usual_values_reach_their_fields(plain, helm):
    given = {"some": "thing"}
    of_container = ("securityContext", "startupProbe", "livenessProbe", "readinessProbe")
    values = {
        **dict.fromkeys((*of_container, "podSecurityContext", "strategy"), given),
        **dict.fromkeys(("podLabels", "podAnnotations"), given),
        **{key: [given] for key in ("imagePullSecrets", "extraVolumes", "extraVolumeMounts")},
        "priorityClassName": "high",
        "image": {"pullPolicy": "Never"},
        "env": {"B": "on", "A": "2"},
        "service": {"annotations": given},
        "serviceAccount": {"create": True, "annotations": given},
    }
    got = rendered(plain, values, helm)
    app = got["Deployment/app"]
    spec, container, metadata = pod(app), main_container(app), app["spec"]["template"]["metadata"]
    assert [container[key] for key in of_container] == [given] * 4
    assert spec["securityContext"] == metadata["annotations"] == given
    assert app["spec"]["strategy"] == {"type": "Recreate", **given}
    assert metadata["labels"] == {**app["spec"]["selector"]["matchLabels"], **given}
    assert (
        spec["imagePullSecrets"] == spec["volumes"][1:] == container["volumeMounts"][1:] == [given]
    )
    assert (spec["priorityClassName"], container["imagePullPolicy"]) == ("high", "Never")
    assert [each["name"] for each in container["env"]] == ["Z", "HIDDEN", "A", "B"]
    assert container["env"][3]["value"] == "on"
    assert spec["serviceAccountName"] == "app"
    for name in ("Service/app", "ServiceAccount/app"):
        assert got[name]["metadata"]["annotations"] == given


@pytest.mark.parametrize(
    ("case", "version"),
    in_turn(
        [
            ({"replicas": 2}, "replicas"),
            ({"imagePullSecrets": ["registry"]}, "imagePullSecrets"),
            ({"image": {"tga": "2"}}, "tga"),
            ({"service": {"typ": "NodePort"}}, "typ"),
            ({"env": {"HIDDEN": "twice"}}, "HIDDEN"),
            (
                {"podLabels": {"app.kubernetes.io/name": "off-the-selector"}},
                "app.kubernetes.io/name",
            ),
            ({"serviceAccount": {"annotations": {"a": "b"}}}, "needs serviceAccount.create=true"),
        ],
        HELMS,
    ),
)
def test_a_value_that_would_do_nothing_or_harm_is_refused(plain, case, version):
    values, word = case
    assert word in HelmCli(version)("template", plain, values=values, expect=1).err


# The input's image, its values, and the image that they give without and with another registry.
IMAGES = [
    ("example.com:5000/a/b:1", {}, "example.com:5000/a/b:1", "m.example/a/b:1"),
    ("localhost/b", {}, "localhost/b", "m.example/b"),
    ("team/b", {}, "team/b", "m.example/team/b"),
    ("b:1", {"digest": "sha256:2"}, "b:1@sha256:2", "m.example/b:1@sha256:2"),
    ("b:1@sha256:1", {"tag": "2"}, "b:2", "m.example/b:2"),
    ("b:1@sha256:1", {"digest": "sha256:2"}, "b:1@sha256:2", "m.example/b:1@sha256:2"),
    ("b@sha256:1", {"tag": "2"}, "b:2", "m.example/b:2"),
    ("b@sha256:1", {"tag": "2", "digest": "sha256:2"}, "b:2@sha256:2", "m.example/b:2@sha256:2"),
    ("${IMAGE}", {"repository": "b"}, "b", "m.example/b"),
]


@pytest.mark.slow
def test_an_image_is_put_together(tmp_path):
    containers = [{"name": f"c{n}", "image": row[0]} for n, row in enumerate(IMAGES)]
    new_from(tmp_path / "app", [workload(initContainers=containers)], *SMALL)
    values = {"containers": {f"c{n}": {"image": row[1]} for n, row in enumerate(IMAGES)}}
    for registry, column in (("", 2), ("m.example", 3), ("m.example/", 3)):
        got = rendered(tmp_path / "app", {**values, "global": {"imageRegistry": registry}})
        images = [each["image"] for each in pod(got["Deployment/app"])["initContainers"]]
        assert images == [row[column] for row in IMAGES]


def test_what_the_input_has_empty_stays_so_and_can_be_filled(tmp_path):
    job = workload("Job", container={"env": [], "volumeMounts": []}, volumes=[], tolerations=[])
    job["spec"]["template"]["metadata"] = {}
    assert "kept-literal" not in new_from(tmp_path / "app", [job], *SMALL).err
    assert without_helms_labels(rendered(tmp_path / "app")) == by_name([job])
    values = {"env": {"A": "b"}, "podLabels": {"a": "b"}, "extraVolumes": [{"name": "a"}]}
    got = rendered(tmp_path / "app", values)["Job/app"]
    assert got["spec"]["template"]["metadata"] == {"labels": {"a": "b"}}
    assert (len(main_container(got)["env"]), len(pod(got)["volumes"])) == (1, 1)


@pytest.mark.slow
def test_an_account_of_the_input_can_be_replaced_everywhere(shop_chart):
    values = {"web": {"serviceAccount": {"create": False, "name": "ours"}}}
    got = rendered(shop_chart[0], values)
    assert not any(name.startswith("ServiceAccount/") for name in got)
    assert pod(got["Deployment/web"])["serviceAccountName"] == "ours"
    assert got["RoleBinding/web"]["subjects"][0]["name"] == "ours"


@pytest.mark.slow
def test_it_works_as_a_subchart_and_passes_values_to_an_alias_of_its_own(tmp_path):
    dependency = {"name": "app", "version": "0.1.0", "condition": "app.enabled"}
    chart = {"apiVersion": "v2", "name": "all", "version": "1.0.0", "dependencies": [dependency]}
    write_files(tmp_path, {"Chart.yaml": dump_all([chart])})
    root = tmp_path / "charts/app"
    new_from(root, [gke_sample("Deployment")], *TWO_VENDORS)
    write_files(root, {"charts/redis/Chart.yaml": "apiVersion: v2\nname: redis\nversion: 1.0.0\n"})
    with (root / "Chart.yaml").open("a") as file:
        file.write("dependencies: [{name: redis, alias: cache, version: 1.0.0}]\n")
    chartgen("generate", root)
    shared = {"imageRegistry": "m.example", "other": 1, "gpu": {"clusterPlatform": "eks"}}
    values = {"app": {"enabled": True, "cache": {"size": 1}}, "global": shared}
    for version in HELMS:
        (got,) = HelmCli(version).objects(tmp_path, values)
        assert main_container(got)["image"] == "m.example/app:1.2"
        assert "nodeSelector" not in pod(got)


def test_a_ray_service_has_its_bounds_and_its_applications(tmp_path):
    service = merge([RAY_SERVICE, {"spec": {"serveConfigV2": "applications: \n- a\n"}}])
    new_from(tmp_path / "app", [service], *SMALL)
    assert without_helms_labels(rendered(tmp_path / "app")) == by_name([service])
    values = {"serveConfig": "applications: []", "pools": {"gpu": {"maxReplicas": 7}}}
    spec = rendered(tmp_path / "app", values)["RayService/x"]["spec"]
    assert spec["serveConfigV2"] == "applications: []"
    assert spec["rayClusterConfig"]["workerGroupSpecs"][0]["maxReplicas"] == 7


def test_a_prefix_that_makes_a_name_too_long_is_refused(tmp_path):
    service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "s" * 40}, "spec": {}}
    new_from(tmp_path / "app", [service], *SMALL)
    values = {"prefixWithRelease": True}
    assert [len(n) for n in rendered(tmp_path / "app", values, release="r" * 22)] == [
        len("Service/") + 63
    ]
    said = HELM("template", "r" * 23, tmp_path / "app", values=values, expect=1).err
    assert "at most 22 characters" in said


@pytest.mark.slow
def test_the_install_names_a_conversion_webhook_that_cannot_follow(shop_chart, tmp_path):
    shutil.copytree(shop_chart[0], tmp_path / "app")
    notes = (tmp_path / "app/templates/NOTES.txt").read_text()
    shown = f'{{{{ define "notes" }}}}{notes}{{{{ end }}}}text: {{{{ include "notes" . | quote }}}}'
    (tmp_path / "app/templates/notes.yaml").write_text(shown)
    for namespace in ("shop", "other"):
        flags = ("-n", namespace, "-f", tmp_path / "app/ci/placeholder-values.yaml")
        (got,) = read_yaml(
            HELM("template", tmp_path / "app", *flags, "-s", "templates/notes.yaml").out
        )
        assert ("CustomResourceDefinition/things.example.com" in got["text"]) == (
            namespace == "other"
        )


def test_a_name_that_yaml_reads_as_a_boolean_is_named_at_once(tmp_path):
    text = dump_all([workload(container={"env": [{"name": "NAME"}]})]).replace("NAME", "N")
    said = refused("invalid-workload", "new", tmp_path / "app", "--from", "-", stdin=text)
    assert "env[0].name must be text, so put it in quotes" in said
    assert not (tmp_path / "app").exists()
