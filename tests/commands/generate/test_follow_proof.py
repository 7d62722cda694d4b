"""`generate --from` proves its result: no object moves, and no edit is lost or misplaced."""

import random
import shutil

import pytest

from chartgen.diagnostics import Place
from chartgen.files.yaml import dump, dump_all
from chartgen.files.yaml.editing import edit_document
from chartgen.tree.paths import clone, leaves
from tests.commands.new.test_new_from import SMALL, new_from
from tests.support.builders import edit, find, main_container, pod, read_files, workload
from tests.support.tools import ROUNDS, HelmCli, chartgen, read_yaml

GPU = "nvidia.com/gpu"


def app(name, namespace="shop", containers=None, kind="Deployment", gpus=0):
    manifest = workload(kind, name, metadata={"namespace": namespace})
    pod(manifest)["containers"] = [container(each) for each in containers or [name]]
    if gpus:
        main_container(manifest)["resources"] = {"limits": {GPU: gpus}}
    return manifest


def container(name):
    return {"name": name, "image": f"example.com/{name}:1.0"}


def claim(name, namespace):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    metadata = {"name": name, "namespace": namespace}
    return {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": metadata, "spec": spec}


class Chart:
    def __init__(self, folder):
        self.root, self.values = folder / "chart", folder / "chart/values.yaml"

    def follow(self, manifests, *flags, expect=0):
        before = read_files(self.root)
        arguments = ("generate", self.root, "--from", "-", *flags)
        done = chartgen(*arguments, stdin=dump_all(manifests), expect=expect)
        assert done.code != 2 or read_files(self.root) == before
        return done

    def objects(self, namespace="shop"):
        return HelmCli("helm3").objects(self.root, None, "--namespace", namespace)

    def data(self):
        return read_yaml(self.values.read_text())[0]

    def set(self, path, value):
        """Change one value, as a maintainer would."""
        holder = data = self.data()
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = value
        self.values.write_text(edit_document(self.values.read_text(), data, Place()))

    def pin(self, image):
        """Give this image the tag 9.9."""
        (path,) = (p for p, value in leaves(self.data()) if value == f"example.com/{image}")
        self.set((*path[:-1], "tag"), "9.9")

    def template_of(self, name):
        (base,) = read_yaml((self.root / "chartgen-base.lock").read_text())
        (file,) = (each["file"] for each in base["layout"].values() if each.get("key") == name)
        return self.root / file


@pytest.fixture(scope="module")
def new_chart(tmp_path_factory):
    """Give a function that makes a chart from manifests. It builds each chart only once."""
    built = {}

    def copy(*manifests):
        text = dump_all(manifests)
        if text not in built:
            built[text] = tmp_path_factory.mktemp("built")
            new_from(built[text] / "chart", text, *SMALL)
        return Chart(shutil.copytree(built[text], tmp_path_factory.mktemp("copy") / "project"))

    return copy


def places(objects):
    return {(o["kind"], o["metadata"].get("namespace"), o["metadata"]["name"]) for o in objects}


def images(manifest):
    return [each["image"] for each in pod(manifest)["containers"]]


def has_gpu(manifest):
    return GPU in dump(manifest)


def two_namespaces(main="shop", other="data"):
    return [app("web", main), app("api", main), app("db", other), claim("db", other)]


@pytest.mark.slow
def test_objects_keep_their_namespace_when_another_becomes_the_biggest(new_chart):
    chart = new_chart(*two_namespaces())
    # An older base has the namespace only in its copy of the README.
    edit(chart.root / "chartgen-base.lock", "\nnamespace: shop\n", "\n")
    manifests = [*two_namespaces(), app("cache", "data"), app("queue", "data")]
    chart.follow(manifests)
    assert places(chart.objects()) == places(manifests)


@pytest.mark.slow
def test_the_last_object_to_leave_the_main_namespace_moves_no_other(new_chart):
    chart = new_chart(*two_namespaces())
    chart.follow(two_namespaces()[2:])
    assert places(chart.objects()) == places(two_namespaces()[2:])


@pytest.mark.slow
def test_manifests_that_move_together_keep_their_edits_and_earn_a_warning(new_chart):
    chart = new_chart(*two_namespaces())
    chart.pin("web")
    assert "warning[namespace-moved]" in chart.follow(two_namespaces("store")).err
    objects = chart.objects("store")
    assert places(objects) == places(two_namespaces("store"))
    assert images(find(objects, "Deployment", "web")) == ["example.com/web:9.9"]


def test_an_upgrade_after_a_merge_keeps_every_claim(new_chart, cluster):
    other = f"{cluster.namespace}-data"
    cluster.plane.request("POST", "/api/v1/namespaces", {"metadata": {"name": other}})
    manifests = [*two_namespaces(cluster.namespace, other), claim("files", cluster.namespace)]
    chart, helm = new_chart(*manifests), cluster.helm("helm3")

    def claims():
        paths = (
            f"/api/v1/namespaces/{n}/persistentvolumeclaims" for n in (cluster.namespace, other)
        )
        found = (each["metadata"] for path in paths for each in cluster.read(path)["items"])
        return {each["name"]: (each["uid"], each.get("deletionTimestamp")) for each in found}

    helm("install", "shop", chart.root)
    before = claims()
    chart.follow([*manifests, app("cache", other), app("queue", other)])
    helm("upgrade", "shop", chart.root)
    assert claims() == before
    assert sorted(before) == ["db", "files"]


@pytest.mark.slow
def test_a_new_workload_does_not_get_the_gpu_that_was_switched_on(new_chart):
    chart = new_chart(app("web"))
    chart.set(("gpu", "enabled"), True)
    assert "note[new-workload-off]" in chart.follow([app("web"), app("postgres")]).err
    chart.follow([app("web"), app("postgres")], "--check")
    objects = chart.objects()
    assert has_gpu(find(objects, "Deployment", "web"))
    assert not has_gpu(find(objects, "Deployment", "postgres"))


@pytest.mark.slow
def test_a_gpu_that_was_switched_on_is_not_lost_to_a_new_gpu_workload(new_chart):
    chart = new_chart(app("web"))
    chart.set(("gpu", "enabled"), True)
    said = chart.follow([app("web"), app("model", gpus=1)], expect=2).err
    assert "error[merge-misplaces-edit]" in said
    assert "in Deployment/web, your edit of" in said


@pytest.mark.slow
def test_a_sidecar_does_not_get_the_values_of_a_container_that_went(new_chart):
    chart = new_chart(app("web", containers=["web", "proxy"]))
    chart.pin("web")
    assert "edit-conflict" in chart.follow([app("web", containers=["proxy"])], expect=1).err
    assert images(find(chart.objects(), "Deployment")) == ["example.com/proxy:1.0"]


@pytest.mark.slow
def test_an_edit_passes_to_another_image_only_with_keep_mine(new_chart):
    chart, after = new_chart(app("web")), app("postgres")
    chart.pin("web")
    said = chart.follow([after], expect=2).err
    assert "would take over your edit of spec.template.spec.containers.web.image" in said
    chart.follow([after], "--keep-mine")
    assert images(find(chart.objects(), "Deployment")) == ["example.com/postgres:9.9"]


@pytest.mark.slow
def test_a_renamed_workload_and_container_keep_their_edit(new_chart):
    chart, renamed = new_chart(app("web")), app("site", containers=["web"])
    chart.pin("web")
    main_container(renamed)["name"] = "server"
    chart.follow([renamed])
    assert images(find(chart.objects(), "Deployment", "site")) == ["example.com/web:9.9"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("gpus", "runs"), [(0, [(["--keep-mine"], 2), (["--check"], 1)]), (1, [([], 2)])]
)
def test_a_key_from_an_edit_and_from_the_manifests_stops_the_merge(new_chart, gpus, runs):
    chart, after = new_chart(app("web", gpus=gpus)), app("web", gpus=gpus)
    own = "      tolerations: [{key: mine, operator: Exists}]\n"
    edit(chart.template_of("web"), "      containers:\n", f"{own}      containers:\n")
    pod(after)["tolerations"] = [{"key": "team", "operator": "Exists"}]
    for flags, code in runs:
        said = chart.follow([after], *flags, expect=code).err
        assert "error[merge-repeats-key]" in said
        assert "Deployment/web would have the key tolerations twice" in said


@pytest.mark.slow
def test_an_edit_that_would_hide_an_object_stops_the_merge(new_chart):
    chart, after = new_chart(app("web"), claim("files", "shop")), app("web")
    template = chart.root / "templates/pvc.yaml"
    guard = '{{- if eq .Values.image.tag "1.0" }}\n'
    template.write_text(f"{guard}{template.read_text()}{{{{- end }}}}\n")
    main_container(after)["image"] = "example.com/web:2.0"
    said = chart.follow([after, claim("files", "shop")], "--keep-mine", expect=2).err
    assert "error[merge-drops-object]" in said
    assert "PersistentVolumeClaim/files" in said


class RandomProject:
    """Manifests in which every workload, container and claim has a name that no other has."""

    NAMESPACES = ("shop", "data", "tools")

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self._names = (f"part{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")
        self.workloads = [self._workload() for _ in range(self.chance.randint(1, 3))]
        self.claims = [claim(next(self._names), self.chance.choice(self.NAMESPACES))]

    @property
    def manifests(self):
        return clone([*self.workloads, *self.claims])

    def _workload(self):
        choose = self.chance.choice
        containers = [next(self._names) for _ in range(choose([1, 2]))]
        kind, namespace = choose(["Deployment", "StatefulSet"]), choose(self.NAMESPACES)
        return app(next(self._names), namespace, containers, kind, gpus=choose([0, 0, 1]))

    def change(self):
        """Add, remove or reorder workloads or containers, or move a workload."""
        one = self.chance.choice(self.workloads)
        items, new = self.chance.choice(
            [
                (self.workloads, self._workload()),
                (pod(one)["containers"], container(next(self._names))),
            ]
        )
        action = self.chance.choice(["add", "add", "remove", "reorder", "move"])
        if action == "move":
            one["metadata"]["namespace"] = self.chance.choice(self.NAMESPACES)
        elif action == "reorder":
            items.reverse()
        elif action == "remove" and len(items) > 1:
            items.pop(self.chance.randrange(len(items)))
        else:
            items.insert(self.chance.randint(0, len(items)), new)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 1 + 2 * ROUNDS))
def test_a_merge_stops_or_renders_the_manifests_with_each_edit_in_its_place(new_chart, seed):
    project = RandomProject(seed)
    chart = new_chart(*project.manifests)
    pinned = project.chance.choice(pod(project.chance.choice(project.workloads))["containers"])
    chart.pin(pinned["name"])
    patient = project.chance.choice(project.workloads)["metadata"]["name"]
    edit(chart.template_of(patient), "\nspec:\n", "\nspec:\n  minReadySeconds: 7\n")
    namespace = read_yaml((chart.root / "chartgen-base.lock").read_text())[0]["namespace"]
    for _ in range(project.chance.randint(1, 3)):
        project.change()

    done = chart.follow(project.manifests, expect=None)

    if done.code == 2:
        assert "error[merge-" in done.err or "error[edit-" in done.err, done.err
        return
    if "namespace-moved" in done.err:
        namespace = done.err.partition("--namespace ")[2].partition(".")[0]
    objects, has_conflict = chart.objects(namespace), done.code == 1
    rendered = {place: each for each in objects for place in places([each])}
    extra = {p for p in rendered if p[0] != "ConfigMap"} - places(project.manifests)
    assert places(project.manifests) <= rendered.keys()
    assert not extra or has_conflict
    for manifest in project.workloads:
        got = rendered[next(iter(places([manifest])))]
        edited = [
            each.replace("1.0", "9.9") if each == pinned["image"] else each
            for each in images(manifest)
        ]
        assert images(got) == edited or (has_conflict and images(got) == images(manifest))
        assert has_gpu(got) == has_gpu(manifest)
        waits, is_patient = (
            "minReadySeconds" in got["spec"],
            manifest["metadata"]["name"] == patient,
        )
        assert waits == is_patient or (has_conflict and is_patient)
