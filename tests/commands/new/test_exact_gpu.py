"""A chart from manifests keeps their GPU lines, and a changed GPU value moves them."""

from itertools import cycle

import pytest

from chartgen import ChartgenError, render
from chartgen.files.yaml import dump_all
from chartgen.settings.config import load_config
from chartgen.tree.overlay import merge
from chartgen.tree.paths import clone, remove_at
from tests.chart.inline.charts import plain
from tests.commands.new.test_new_from import (
    HELM,
    SMALL,
    TWO_VENDORS,
    by_name,
    new_from,
    rendered,
    without_helms_labels,
)
from tests.commands.snapshot.support import MINIMAL_AXES
from tests.gpu.lift.test_moving import AMD, GKE_MODEL, GPU, gke_sample, holder, limits, ray
from tests.gpu.test_held_devices import NVIDIA_CLASS, claim, claiming
from tests.support.builders import edit, main_container, pod, workload
from tests.support.cluster import node
from tests.support.control_plane import wait_for
from tests.support.custom_resources import CUSTOM_RESOURCES
from tests.support.snapshots import configure
from tests.support.tools import EVERY_HELM, HELMS, ROUNDS, HelmCli, chartgen, read_yaml, run

ZONE = {"key": "topology.kubernetes.io/zone", "operator": "Exists"}
MODEL = {"key": GKE_MODEL, "operator": "In", "values": ["nvidia-tesla-a100"]}
DRIVER = {"key": "cloud.google.com/gke-gpu-driver-version", "operator": "In", "values": ["latest"]}
ON_GKE = {"clusterPlatform": "gke"}
WITH_EFA = {"clusterPlatform": "eks", "fastNetwork": "efa", "deviceModels": ["h200"], "count": 8}


def requiring(*expressions):
    terms = {"nodeSelectorTerms": [{"matchExpressions": list(expressions)}]}
    return {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}}


def given(manifest, **gpu):
    return render([manifest], {"gpu": gpu}).objects


INPUTS = {
    "gke": [gke_sample("Deployment"), workload(name="cpu")],
    "affinity": [holder("Job", affinity=requiring(MODEL, ZONE, DRIVER))],
    "two": [holder(name="a", count=2), holder("DaemonSet", "b")],
    "two-vendors": [holder(name="a"), workload(name="b", container=limits({"google.com/tpu": 4}))],
    "quoted": [workload(container={"resources": {"limits": {GPU: "2"}, "requests": {GPU: "2"}}})],
    "rocm": [workload(container={"image": "vllm/vllm-openai-rocm:v0.15.0", **limits({AMD: 1})})],
    "ray": [ray()],
    "mig": [workload("Job", container=limits({"nvidia.com/mig-1g.10gb": 1}))],
    "gke-mig": [holder(nodeSelector={"cloud.google.com/gke-gpu-partition-size": "1g.5gb"})],
    "fraction": [workload("Pod", metadata={"annotations": {"gpu-fraction": "0.5"}})],
    "claim": [claim({**NVIDIA_CLASS, "count": 2}), claiming()],
    "shared-claim": [claim(NVIDIA_CLASS, "ResourceClaim"), claiming("resourceClaimName")],
    "no-value": [holder(container={"env": [{"name": "A", "value": "<no value>"}]})],
    "rendered": given(workload(), count=2, sharedMemory="8Gi", deviceModels=["l4"]),
    "rendered-split": given(workload("DaemonSet")),
    "rendered-network": given(workload("Job"), **WITH_EFA),
}
NEED_WRAP = (
    "two",
    "two-vendors",
    "ray",
    "fraction",
    "claim",
    "shared-claim",
    "rendered",
    "rendered-split",
    "rendered-network",
)
CHANGES = [
    {"enabled": False},
    {"vendor": "amd"},
    {"vendor": "nvidia", "clusterPlatform": "eks"},
    {"vendor": "nvidia", "clusterPlatform": "k3s"},
    {"vendor": "nvidia", "count": 4},
    {"vendor": "nvidia", "access": "dra"},
    {"vendor": "nvidia", "deviceModels": ["h100"], "clusterPlatform": "aks"},
    {"vendor": "nvidia", "deviceShare": "2g.20gb"},
    {"vendor": "nvidia", "fastNetwork": "none", "queueName": "team"},
    {"vendor": "nvidia", "nvidia": {"extraEnv": [{"name": "MORE", "value": "1"}]}},
    {"vendor": "nvidia", "clusterPlatform": "eks", "count": 2},
    {"vendor": "nvidia", "clusterPlatform": "gke", "access": "dra"},
    {"vendor": "amd", "clusterPlatform": "aks", "count": 3},
    {"vendor": "custom", "custom": {"resourceName": "example.com/chip"}},
]
# The changes that an input gets in a usual run beside the first two, by their place in CHANGES.
FURTHER_CHANGES = {
    "gke": (2, 3, 6, 10, 11, 12, 13),
    "affinity": (3, 6),
    "two": (4,),
    "quoted": (4,),
    "rocm": (4,),
    "ray": (4,),
    "mig": (5, 7),
    "gke-mig": (7,),
    "fraction": (7,),
    "claim": (5,),
    "shared-claim": (5, 9, 11),
    "rendered": (6, 10),
    "rendered-network": (8, 12),
}
# These inputs differ in their form, so a minimal chart serves, which is quicker to make.
ABOUT_FORM = ("two", "quoted", "ray", "no-value", "rendered-split")
# One input of each style goes through every Helm, as does the text that Helm itself removes.
ON_EVERY_HELM = ("gke", "rendered", "no-value")


def changes_for(name):
    """Choose an input's changes: off, another vendor, and some of the rest. FUZZ takes all."""
    # The generated vendor is no change, so it moves no workload that had another.
    if ROUNDS > 1 and name != "two-vendors":
        return CHANGES
    return [CHANGES[number] for number in (0, 1, *FURTHER_CHANGES.get(name, ()))]


def flags_for(name):
    """Choose the flags of `new` for the smallest chart that takes an input's changes."""
    if ROUNDS > 1:
        return ()
    if name == "gke":
        return (*TWO_VENDORS, "--profile=custom")
    return SMALL if name in ABOUT_FORM else TWO_VENDORS


def helms_for(name):
    if ROUNDS > 1 or name in ON_EVERY_HELM:
        return EVERY_HELM
    return [EVERY_HELM[list(INPUTS).index(name) % len(EVERY_HELM)]]


def replaced(manifests, gpu):
    """What `render` gives for a change, or the code of its error."""
    mode = {"replace": True} if gpu.get("enabled", True) else {"remove": True}
    try:
        return render(clone(manifests), None if "remove" in mode else {"gpu": gpu}, **mode).objects
    except ChartgenError as error:
        return error.code


def with_compiled_row(root, gpu):
    file = root.with_name("values.yaml")
    file.write_text(dump_all([{"gpu": gpu}]))
    chartgen("values", root, "-f", file, "--in-place")
    return read_yaml(file.read_text())[0]


def check_changes(root, manifests, changes, versions=("helm3",)):
    """Compare the chart with its input, and each change with `render`. The Helms take turns."""
    helms = [HelmCli(version) for version in versions]
    for helm in helms:
        assert without_helms_labels(rendered(root, helm=helm)) == by_name(manifests)
    for gpu, helm in zip(changes, cycle(helms)):
        wanted, got = replaced(manifests, gpu), helm.outcome(root, {"gpu": gpu})
        if "queueName" in gpu and any(each["kind"] == "DaemonSet" for each in manifests):
            wanted = "not-offered"  # Kueue takes no DaemonSet, of which `render` only warns.
        if got == "not-offered" and not isinstance(wanted, str):
            got = helm.outcome(root, with_compiled_row(root, gpu))
        if isinstance(wanted, str):
            assert got in (wanted, "cannot-move", "not-offered"), gpu
        else:
            assert not isinstance(got, str), (gpu, got)
            assert without_helms_labels(by_name(plain(got))) == by_name(plain(wanted)), gpu


@pytest.mark.slow
@pytest.mark.parametrize("name", INPUTS)
def test_the_default_is_the_input_and_a_change_is_a_move(tmp_path, name):
    new_from(tmp_path / "app", INPUTS[name], *flags_for(name))
    assert load_config(tmp_path / "app").is_inline == (name not in NEED_WRAP)
    check_changes(tmp_path / "app", INPUTS[name], changes_for(name), helms_for(name))


# The custom resources share a few charts. With FUZZ, each has a chart of its own.
CUSTOM_CHARTS = 2 if ROUNDS == 1 else len(CUSTOM_RESOURCES)


@pytest.mark.slow
@pytest.mark.parametrize("share", range(CUSTOM_CHARTS))
def test_a_custom_kind_moves_too(tmp_path, share):
    manifests = []
    for number, (manifest, pool, _) in enumerate(CUSTOM_RESOURCES[share::CUSTOM_CHARTS]):
        renamed = merge([manifest, {"metadata": {"name": f"x{number}"}}])
        manifests += given(renamed, count=2, targets=[{"match": f"*/*/{pool}".rstrip("/")}])
    for each in manifests:
        remove_at(each, "metadata", "annotations", "chartgen/gpu")
    # An error for one kind would hide the results for the others.
    assert not any(isinstance(replaced(manifests, gpu), str) for gpu in CHANGES[:2])
    new_from(tmp_path / "app", manifests, *SMALL)
    check_changes(tmp_path / "app", manifests, CHANGES[:2])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "changes"),
    [("gke", (0, 1, 2, 4)), ("rendered-split", (0, 1, 2, 3, 4, 8))],
    ids=["gke", "rendered-split"],
)
def test_a_chart_on_a_library_does_the_same(tmp_path, name, changes):
    chartgen("new", tmp_path / "engine", "--as-library", *TWO_VENDORS)
    new_from(tmp_path / "app", INPUTS[name], "--library", tmp_path / "engine")
    HELM("dependency", "update", tmp_path / "app")
    check_changes(tmp_path / "app", INPUTS[name], [CHANGES[n] for n in changes], HELMS)
    chartgen("generate", tmp_path / "app", "--from", "-", "--check", stdin=dump_all(INPUTS[name]))


@pytest.mark.slow
def test_a_minimal_chart_moves_too(tmp_path):
    new_from(tmp_path / "app", INPUTS["gke"], "--minimal")
    check_changes(tmp_path / "app", INPUTS["gke"], [*CHANGES[:2], CHANGES[4]])


@pytest.fixture(scope="module")
def two(tmp_path_factory):
    root = tmp_path_factory.mktemp("two") / "app"
    manifests = [holder("Deployment", name, count=n) for name, n in (("a", 1), ("b", 4))]
    pod(manifests[0])["nodeSelector"] = {GKE_MODEL: "nvidia-l4"}
    main_container(manifests[0])["image"] = "example.com/a:1-cuda12"
    offers = [
        "deviceModels={h100}",
        "deviceModels={mi300x}",
        "targets[0].match=Deployment/b,targets[0].vendor=amd",
    ]
    new_from(root, manifests, *TWO_VENDORS, *(f"--offer={each}" for each in offers))
    return root


def devices(root, values):
    objects = rendered(root, values)
    return [
        main_container(objects[f"Deployment/{n}"]).get("resources", {}).get("limits") for n in "ab"
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("values", "wanted"),
    [
        ({"gpu": {"count": 2}}, [{GPU: 2}, {GPU: 2}]),
        ({"gpu": {"count": 1}}, [{GPU: 1}, {GPU: 1}]),
        ({"gpu": {"perWorkload": {"b": {"vendor": "amd"}}}}, [{GPU: 1}, {AMD: 4}]),
        (
            {"gpu": {"vendor": "amd", "perWorkload": {"b": {"vendor": "nvidia"}}}},
            [{AMD: 1}, {GPU: 4}],
        ),
        ({"gpu": {"perWorkload": {"a": {"enabled": False}}}}, [None, {GPU: 4}]),
        ({"gpu": {"targets": [{"match": "Deployment/b", "vendor": "amd"}]}}, [{GPU: 1}, {AMD: 4}]),
        (
            {"gpu": {"vendor": "amd"}, "b": {"resources": {"limits": {GPU: 8}}}},
            [{AMD: 1}, {AMD: 8}],
        ),
    ],
)
def test_a_value_applies_to_the_workloads_that_it_names(two, values, wanted):
    assert devices(two, values) == wanted


@pytest.mark.slow
def test_a_move_leaves_the_users_own_entries(two):
    values = {"a": {"nodeSelector": {"pool": "ours"}}, "gpu": {"vendor": "amd"}}
    assert pod(rendered(two, values)["Deployment/a"])["nodeSelector"] == {"pool": "ours"}


@pytest.mark.slow
def test_a_model_that_the_values_have_changed_is_not_carried_over(two):
    values = {"a": {"nodeSelector": {GKE_MODEL: "nvidia-h100-80gb"}}}
    assert HELM.outcome(two, {**values, "gpu": {"clusterPlatform": "eks"}}) == "gpu-line-changed"
    gpu = {"clusterPlatform": "eks", "deviceModels": ["h100"]}
    assert "nodeSelector" not in pod(rendered(two, {**values, "gpu": gpu})["Deployment/a"])


@pytest.mark.slow
def test_an_offer_that_fails_for_a_vendor_does_not_refuse_another_offer(tmp_path):
    root = tmp_path / "app"
    offers = [
        f"--offer=deviceModels={{ours}},{vendor}.models.ours.product={{Ours}}"
        for vendor in ("nvidia", "amd")
    ]
    new_from(root, [holder()], *TWO_VENDORS, *offers)
    models = {"models": {"ours": {"product": ["Ours"]}}}
    gpu = {"deviceModels": ["ours"], "nvidia": models}
    labels = ["Ours", "Ours-SHARED"]  # NVIDIA adds the suffix on a node with time-slicing.
    product = {"key": "nvidia.com/gpu.product", "operator": "In", "values": labels}
    assert pod(rendered(root, {"gpu": gpu})["Job/app"])["affinity"] == requiring(product)
    assert HELM.outcome(root, {"gpu": {"deviceModels": ["ours"], "amd": models}}) == "not-offered"


@pytest.mark.slow
def test_generate_compiles_the_lift_for_a_vendor_that_came_later(tmp_path):
    root = tmp_path / "app"
    new_from(root, [holder()], *SMALL)
    (root / "own").mkdir()
    (root / "own/acme.yaml").write_text("resourceName: example.com/chip\n")
    edit(root / "chartgen.yaml", "amd]", "amd, acme]\nvendorsDirs: [own]")
    chartgen("generate", root)
    moved = rendered(root, {"gpu": {"vendor": "acme"}})["Job/app"]
    assert main_container(moved)["resources"] == {"limits": {"example.com/chip": 1}}


@pytest.mark.slow
def test_a_move_that_changes_nothing_leaves_no_mark(two):
    assert rendered(two, {"gpu": ON_GKE}) == rendered(two)


def test_the_notes_say_what_a_move_leaves_to_do(two, cluster):
    def notes(values):
        return cluster.helm("helm3")("install", "one", two, "--dry-run", values=values).out

    assert "chartgen warning" not in notes({})
    said = notes({"gpu": {"vendor": "amd"}})
    assert "warning[wrong-image]" in said and "loses its choice of the model l4" in said
    mended = notes(
        {"gpu": {"vendor": "amd", "deviceModels": ["mi300x"]}, "a": {"image": {"tag": "2"}}}
    )
    assert "wrong-image" not in mended and "loses its choice" not in mended


@pytest.mark.slow
def test_the_charts_own_templates_are_told_of_the_gpu(tmp_path):
    new_from(tmp_path / "app", [holder(count=4)], *SMALL)
    call = '(print .Template.BasePath "/chartgen/_engine.tpl") (dict "root" . "workload" "app")'
    head = "kind: Note\napiVersion: v1\nmetadata: {name: a}\n"
    own = head + "gpu: {{ include " + call + " | fromYaml | toJson }}"
    (tmp_path / "app/templates/own.yaml").write_text(own)
    chartgen("generate", tmp_path / "app")
    usual = {"enabled": True, "vendor": "nvidia", "count": 4, "access": "devicePlugin"}
    for gpu in ({}, {"vendor": "amd"}, {"count": 2}):
        assert rendered(tmp_path / "app", {"gpu": gpu})["Note/a"]["gpu"] == usual | gpu


@pytest.mark.slow
def test_its_snapshots_pass_and_without_chartgen_it_keeps_its_gpu(tmp_path):
    root, manifests = tmp_path / "app", INPUTS["gke"][:ROUNDS]
    new_from(root, manifests, *(SMALL if ROUNDS == 1 else ()))
    if ROUNDS == 1:
        configure(root, axes=MINIMAL_AXES)
    chartgen("snapshot", root, "--update")
    chartgen("snapshot", root)
    chartgen("detach", root)
    assert not (root / "templates/chartgen").exists()
    assert without_helms_labels(rendered(root)) == by_name(manifests)


@pytest.mark.parametrize("version", ["helm3", "helm4"])
def test_adopting_running_gpu_workloads_makes_no_new_revision(cluster, tmp_path, version):
    def state():
        kinds = ("Pod", "ReplicaSet", "ControllerRevision")
        return {each["metadata"]["uid"] for kind in kinds for each in cluster.list(kind)}

    cluster.create(node("gpu", {GKE_MODEL: "nvidia-l4"}, **{GPU: "8"}))
    on_l4 = {"nodeSelector": {GKE_MODEL: "nvidia-l4"}}
    kinds = ("Deployment", "StatefulSet", "DaemonSet")
    manifests = [holder(kind, kind.lower(), **on_l4) for kind in kinds]
    flags = ("--kubeconfig", cluster.plane.kubeconfig, "--namespace", cluster.namespace)
    run("kubectl", *flags, "apply", "-f", "-", stdin=dump_all(manifests))
    cluster.wait_for_nodes(["gpu"] * 3)
    before, specs = state(), [cluster.get(k, k.lower())["spec"] for k in kinds]
    # One Helm installs a full chart, and the other a minimal one.
    new_from(tmp_path / "app", manifests, *(TWO_VENDORS if version == "helm4" else SMALL))
    # Helm 4 applies on the server, which takes the limit 1 for another than its stored "1".
    adopting = ("--take-ownership", *(["--force-conflicts"] if version == "helm4" else []))
    cluster.helm(version)("install", "one", tmp_path / "app", *adopting)
    assert [cluster.get(kind, kind.lower())["spec"] for kind in kinds] == specs
    assert state() == before
    cluster.helm(version)("upgrade", "one", tmp_path / "app", "--set", "gpu.count=2", *adopting[1:])
    wait_for(lambda: len(cluster.list("ControllerRevision")) == 4, "a revision for each change")
