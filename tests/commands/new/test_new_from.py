"""`chartgen new --from`: the chart renders the input, and its values do what they say."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartgen.commands.new.from_manifests import values as own_values
from chartgen.files.yaml import dump_all
from chartgen.settings.config import load_config
from chartgen.tree.paths import clone, dig, leaves, nest, remove_entries, without_nulls
from tests.commands.new.shop import shop
from tests.gpu.lift.test_moving import AMD, GPU, gke_sample, holder, limits
from tests.support.builders import (
    main_container,
    parse,
    pod,
    read_files,
    workload,
    write_files,
)
from tests.support.cluster import node
from tests.support.control_plane import wait_for
from tests.support.tools import HelmCli, chartgen, read_yaml, refused, run

ADDED = ("app.kubernetes.io/instance", "app.kubernetes.io/managed-by", "helm.sh/chart")
HELM = HelmCli("helm3")
# A chart takes longer to make with each vendor and platform that its GPU workloads can move to.
TWO_VENDORS = ("--profile=nvidia", "--profile=amd")
SMALL = ("--minimal", *TWO_VENDORS)


def new_from(root, manifests, *flags):
    text = manifests if isinstance(manifests, str) else dump_all(manifests)
    return chartgen("new", root, "--from", "-", *flags, stdin=text)


def rendered(root, values=None, helm=HELM, release="one", namespace="shop"):
    """The chart's objects by kind and name, read by another parser than chartgen's."""
    files = root.glob("ci/*.yaml")
    flags = [word for file in files for word in ("-f", file)]
    command = ("template", release, root, "--include-crds", "--namespace", namespace, *flags)
    return by_name(read_yaml(helm(*command, values=values).out))


def by_name(objects):
    return {f"{each['kind']}/{each['metadata']['name']}": each for each in objects}


def without_helms_labels(objects):
    objects = without_nulls(objects)
    for each in objects.values():
        remove_entries(each, ["metadata", "labels"], ADDED.__contains__)
    return objects


def test_default_values_give_the_input(shop_chart, helm):
    root, _ = shop_chart
    expected = by_name(shop())
    del expected["CustomResourceDefinition/things.example.com"]["status"]
    del expected["Secret/db"]["metadata"]["annotations"]
    secret = {"web": {"secret": {"data": {"password": "hunter2", "tls.key": "hunter2"}}}}
    got = rendered(root, {"manageNamespace": True, **secret}, helm)
    assert got["Deployment/web"]["metadata"]["labels"] == dict(
        zip(ADDED, ("one", "kustomize", "shop-0.1.0"), strict=True)
    )
    assert without_helms_labels(got) == without_helms_labels(expected)
    helm("lint", "--strict", root)
    chartgen("generate", "--check", root)


def test_what_cannot_follow_is_reported(shop_chart):
    said = shop_chart[1].err
    assert "[namespace-in-text]" in said
    assert "Deployment/web has the namespace shop inside a longer string, at spec.template" in said
    assert "[name-in-text]" in said
    assert "such as a URL: db at spec.template.spec.containers[0].env[0].value" in said
    assert all(code in said for code in ("[crd-names-service]", "[namespace-left-out]"))
    assert "Namespace/shop" not in rendered(shop_chart[0])


def test_secret_data_is_in_no_file_or_message(shop_chart):
    root, done = shop_chart
    everything = str([read_files(root), done])
    assert "hunter2" not in everything
    assert "aHVudGVyMg" not in everything
    assert "[secret-left-out]" in done.err
    assert "Set web.secret.data.password, or" in HELM("template", root, expect=1).err
    got = rendered(root, {"web": {"secret": {"existingSecret": "mine"}}})
    assert "Secret/db" not in got
    assert (
        main_container(got["Deployment/web"])["env"][1]["valueFrom"]["secretKeyRef"]["name"]
        == "mine"
    )


def test_a_second_release_names_and_selects_only_its_own(shop_chart):
    got = rendered(shop_chart[0], {"prefixWithRelease": True}, release="two", namespace="there")
    texts = {(name, *path[-2:]): text for name, each in got.items() for path, text in leaves(each)}
    assert [name for name in got if "/two-" not in name] == [
        "CustomResourceDefinition/things.example.com"
    ]
    web = got["Deployment/two-web"]
    assert web["spec"]["template"]["metadata"]["labels"] == {"app": "two-web", "team": "a"}
    assert pod(web)["nodeSelector"] == {"app": "web"}
    assert main_container(web)["envFrom"] == [
        {"configMapRef": {"name": name}} for name in ("two-settings", "not-ours")
    ]
    for place, text in {
        ("Deployment/two-web", "matchLabels", "app"): "two-web",
        ("Deployment/two-web", "spec", "serviceAccountName"): "two-web",
        ("Deployment/two-web", "secretKeyRef", "name"): "two-db",
        ("Deployment/two-web", "persistentVolumeClaim", "claimName"): "two-files",
        ("Service/two-web", "selector", "app"): "two-web",
        ("Service/two-web", "metadata", "namespace"): "there",
        ("StatefulSet/two-db", "spec", "serviceName"): "two-db",
        ("StatefulSet/two-db", "values", 0): "two-db",
        ("Ingress/two-web", "service", "name"): "two-web",
        ("Ingress/two-web", 0, "secretName"): "two-tls",
        ("HorizontalPodAutoscaler/two-web", "scaleTargetRef", "name"): "two-web",
        ("PodDisruptionBudget/two-web", "matchLabels", "app"): "two-web",
        ("RoleBinding/two-web", "metadata", "namespace"): "other",
        ("RoleBinding/two-web", "roleRef", "name"): "two-system:shop",
        ("RoleBinding/two-web", 0, "namespace"): "there",
        ("Certificate/two-serving", "dnsNames", 0): "two-web.there.svc",
        ("Certificate/two-serving", "dnsNames", 1): "shop.example.com",
        ("Certificate/two-serving", "issuerRef", "name"): "theirs",
        ("ValidatingWebhookConfiguration/two-check", "service", "namespace"): "there",
    }.items():
        assert texts[place] == text, place
    assert "there/two-serving" in str(got["ValidatingWebhookConfiguration/two-check"])
    assert got["HTTPRoute/two-web"]["spec"]["rules"] == [{"backendRefs": [{"name": "two-web"}]}]


POD, MAIN = "spec.template.spec", "spec.template.spec.containers.0"
# Each value of the shop's chart: its new value, and the field that must then have that value.
FIELDS = {
    "web/replicaCount": (1000000, "Deployment/web", "spec.replicas"),
    "web/image/pullPolicy": ("Never", "Deployment/web", f"{MAIN}.imagePullPolicy"),
    "web/args": (["on", "{{"], "Deployment/web", f"{MAIN}.args"),
    "web/env/DB": ("", "Deployment/web", f"{MAIN}.env.0.value"),
    "web/env/log.level": ("a\nb", "Deployment/web", f"{MAIN}.env.2.value"),
    "web/resources/limits/cpu": (2, "Deployment/web", f"{MAIN}.resources.limits.cpu"),
    "web/containers/waitForDb/env/TRIES": (
        "0",
        "Deployment/web",
        f"{POD}.initContainers.0.env.0.value",
    ),
    "web/containers/waitForDb/image/repository": (
        "b",
        "Deployment/web",
        f"{POD}.initContainers.0.image",
    ),
    "web/nodeSelector/app": ("false", "Deployment/web", f"{POD}.nodeSelector.app"),
    "web/tolerations": ([{"key": "a"}], "Deployment/web", f"{POD}.tolerations"),
    "web/affinity": ({"nodeAffinity": {}}, "Deployment/web", f"{POD}.affinity"),
    "web/service/type": ("NodePort", "Service/web", "spec.type"),
    "web/config/SIZE": ("no", "ConfigMap/settings", "data.SIZE"),
    "web/persistence/size": (
        "6Gi",
        "PersistentVolumeClaim/files",
        "spec.resources.requests.storage",
    ),
    "web/persistence/storageClass": (
        "fast",
        "PersistentVolumeClaim/files",
        "spec.storageClassName",
    ),
    "web/autoscaling/minReplicas": (0, "HorizontalPodAutoscaler/web", "spec.minReplicas"),
    "web/autoscaling/maxReplicas": (9, "HorizontalPodAutoscaler/web", "spec.maxReplicas"),
    "web/autoscaling/targetCPUUtilizationPercentage": (
        50,
        "HorizontalPodAutoscaler/web",
        "spec.metrics.0.resource.target.averageUtilization",
    ),
    "web/podDisruptionBudget/minAvailable": (0, "PodDisruptionBudget/web", "spec.minAvailable"),
    "db/replicaCount": (0, "StatefulSet/db", "spec.replicas"),
    "db/extraEnv": ([{"name": "A"}], "StatefulSet/db", f"{MAIN}.env"),
    "db/volumeClaims/data/storageClass": (
        "",
        "StatefulSet/db",
        "spec.volumeClaimTemplates.0.spec.storageClassName",
    ),
    "imageCronjob/schedule": ("@daily", "CronJob/image", "spec.schedule"),
    "ingress/className": ("edge", "Ingress/web", "spec.ingressClassName"),
    "ingress/annotations": ({"a": "b"}, "Ingress/web", "metadata.annotations"),
    "httpRoute/hostnames": (["b.example.com"], "HTTPRoute/web", "spec.hostnames"),
}


def field(manifest, path):
    for step in path.split("."):
        manifest = manifest[int(step) if step.isdecimal() else step]
    return manifest


def set_at(values, path, value):
    for step in path[:-1]:
        values = values.setdefault(step, {})
    values[path[-1]] = value


def test_each_value_sets_the_field_that_it_names(shop_chart, helm):
    values = {"db": {"image": {"repository": "pg", "tag": "18"}}, "web": {"image": {"tag": "2"}}}
    values["ingress"] = {"hosts": [{"host": "b.example.com"}]}
    for path, (value, _, _) in FIELDS.items():
        set_at(values, path.split("/"), value)
    got = rendered(shop_chart[0], values, helm)
    for path, (value, name, where) in FIELDS.items():
        assert field(got[name], where) == value, path
    assert main_container(got["StatefulSet/db"])["image"] == "pg:18"
    assert main_container(got["Deployment/web"])["image"] == "example.com:5000/web:2"
    spec = got["Ingress/web"]["spec"]
    assert (spec["rules"][0]["host"], spec["tls"][0]["hosts"]) == (
        "b.example.com",
        ["b.example.com"],
    )
    off = rendered(shop_chart[0], {"ingress": {"enabled": False}})
    assert set(got) - set(off) == {"Ingress/web"}


def test_no_value_is_without_effect(shop_chart):
    """Every text and number in values.yaml gets a mark of its own, and all must come out."""
    root, _ = shop_chart
    (defaults,) = parse((root / "values.yaml").read_text())
    del defaults["gpu"], defaults["global"]
    marked, marks = clone(defaults), []
    for number, (path, value) in enumerate(leaves(defaults), 7001):
        if type(value) in (str, int, float) and "secret" not in path:
            marks.append(f"mark{number}" if isinstance(value, str) else number)
            part = marked
            for step in path[:-1]:
                part = part[step]
            part[path[-1]] = marks[-1]
    marked["web"]["secret"]["existingSecret"] = "mine"
    text = str(rendered(root, marked))
    assert len(marks) > 25
    assert [mark for mark in marks if str(mark) not in text] == []


def test_a_value_that_nothing_would_read_is_refused(shop_chart):
    flags = ("-f", shop_chart[0] / "ci/placeholder-values.yaml", "--set", "web.replicas=2")
    assert "replicas" in HELM("template", shop_chart[0], *flags, expect=1).err
    assert "DB" in HELM("template", shop_chart[0], *flags[:3], "web.env.DB=null", expect=1).err


DERIVED = """
{apiVersion: v1, kind: Service, metadata: {name: first},
  spec: {selector: {statefulset.kubernetes.io/pod-name: db-0, app: db}}}
---
{apiVersion: v1, kind: Service, metadata: {name: theirs}, spec: {selector: {job-name: other}}}
---
{apiVersion: example.com/v1, kind: Backup, metadata: {name: backup},
  spec: {volume: {claimName: data-db-0}, login: {name: db, key: password}, then: settings,
    scaleTargetRef: {name: web}}}
"""


def test_names_that_a_controller_derives_follow_and_any_other_mention_is_reported(tmp_path):
    own = shop("Deployment", "StatefulSet", "Secret", "ConfigMap")
    done = new_from(tmp_path / "app", [*own, *parse(DERIVED)], *SMALL)
    got = rendered(tmp_path / "app", {"prefixWithRelease": True}, release="two")
    assert list(got["Service/two-first"]["spec"]["selector"].values()) == ["two-db-0", "two-db"]
    assert got["Service/two-theirs"]["spec"]["selector"] == {"job-name": "other"}
    assert got["Backup/two-backup"]["spec"] == {
        "volume": {"claimName": "data-two-db-0"},
        "login": {"name": "two-db", "key": "password"},
        "then": "settings",
        "scaleTargetRef": {"name": "two-web"},
    }
    assert "Backup/backup seems to mention other objects" in done.err
    assert "such as a URL: settings at spec.then." in done.err


AWKWARD = [
    "",
    "0",
    "1000000",
    "1e3",
    "0o7",
    "on",
    "~",
    "null",
    "2024-01-01",
    "=",
    "<<",
    "a: b",
    "#",
]
AWKWARD += [
    "{{",
    "{{ .Values.a }}",
    "{{{",
    "}}",
    "<no value>",
    "\t",
    "é\u2028",
    "🙂",
    "\x85",
    "'\"\\",
]
AWKWARD += ["a\nb", "a\nb\n", "a\n\n", " a\n b", "a \n", "a\r\nb", "---\n{{- x }}\n", "word " * 40]
TEXTS = st.sampled_from(AWKWARD)
SCALARS = TEXTS | st.sampled_from([0, False, True, 1000000, 10**17 + 1, 0.5, None])
TREES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)


@st.composite
def awkward_objects(draw):
    container = {
        "args": draw(st.lists(TEXTS, max_size=3)),
        "command": draw(st.lists(TEXTS, max_size=2)),
        "env": [{"name": name, "value": draw(TEXTS)} for name in ("A", "b.c", "on")],
        "resources": {"limits": {"cpu": draw(SCALARS)}},
    }
    deployment = workload(container=container, tolerations=[{"value": draw(TEXTS)}])
    deployment["spec"]["replicas"] = draw(st.sampled_from([0, 1, 1000000]))
    data = draw(st.dictionaries(st.sampled_from(["a", "z.txt", "on", "1"]), TEXTS, max_size=4))
    name = draw(st.sampled_from(["a", "on", "1000000", "1.5", "gpu"]))
    config = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data}
    other = {"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": name}}
    return [deployment, config, {**other, "spec": {"a": draw(TREES), "z": draw(SCALARS)}}]


@pytest.mark.slow
@settings(max_examples=settings.default.max_examples // 10)
@given(awkward_objects(), st.sampled_from(["helm3", "helm4"]))
def test_awkward_scalars_come_back(tmp_path_factory, objects, version):
    root = tmp_path_factory.mktemp("awkward") / "app"
    done = new_from(root, objects, "--minimal", "--profile", "amd")
    got = rendered(root, helm=HelmCli(version))
    assert without_helms_labels(got) == without_helms_labels(by_name(objects))
    assert "kept-literal" not in done.err


@pytest.mark.slow
def test_an_object_that_helm_would_change_keeps_its_text(tmp_path, monkeypatch):
    """With the check for large numbers gone, only the proof can notice."""
    monkeypatch.setattr(own_values, "_LARGEST_EXACT", 10**30)
    manifest = workload(container=limits({"memory": 10**17 + 1}))
    done = new_from(tmp_path / "app", [manifest], *SMALL)
    assert "note[kept-literal]" in done.err
    assert pod(rendered(tmp_path / "app")["Deployment/app"]) == pod(manifest)


def test_a_chart_that_fails_its_proof_is_not_written(tmp_path):
    manifest = holder(container={"args": ["a\x85b"]})
    command = ("new", tmp_path / "app", "--style=wrap", *SMALL, "--from", "-")
    refused("chart-unproven", *command, stdin=dump_all([manifest]))
    assert not (tmp_path / "app").exists()


def test_without_a_gpu_in_the_input_one_workload_can_be_given_one(shop_chart):
    got = rendered(shop_chart[0], nest(["gpu", "perWorkload", "web"], {"enabled": True}))
    assert [name for name, each in got.items() if GPU in str(each)] == ["Deployment/web"]
    assert GPU in main_container(got["Deployment/web"])["resources"]["limits"]


def test_a_chart_from_nvidia_manifests_installs_for_amd_and_without_a_gpu(cluster, tmp_path):
    cluster.create(node("amd", **{AMD: "2"}))
    new_from(tmp_path / "app", [gke_sample("Deployment")], *TWO_VENDORS)
    for release, gpu, amounts in (
        ("amd", {"vendor": "amd"}, {AMD: "2"}),
        ("plain", {"enabled": False}, None),
    ):
        values = {"gpu": gpu, "prefixWithRelease": True}
        cluster.helm("helm3")("install", release, tmp_path / "app", values=values)
        installed = main_container(cluster.get("Deployment", f"{release}-deployment"))
        assert installed["resources"].get("limits") == amounts
    cluster.wait_for_nodes(["amd", "amd"])


@pytest.mark.slow
def test_a_hook_keeps_its_gpu_and_a_chart_needs_no_workload(tmp_path):
    hook = workload("Job", container=limits({AMD: 1}))
    hook["metadata"]["annotations"] = {"helm.sh/hook": "post-install"}
    assert "[hook-keeps-gpu]" in new_from(tmp_path / "a", [hook], *SMALL).err
    assert pod(rendered(tmp_path / "a")["Job/app"]) == pod(hook)
    new_from(tmp_path / "b", shop("ClusterRole"), *SMALL)
    assert list(rendered(tmp_path / "b")) == ["ClusterRole/system:shop"]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("no-objects", "# nothing\n"),
        ("object-repeated", dump_all([workload(), workload(metadata={"namespace": "default"})])),
        ("unrendered-template", "kind: Pod\nmetadata:\n  name: {{ .Release.Name }}\n"),
        ("unrendered-template", dump_all([workload(metadata={"name": "{{ .Release.Name }}"})])),
        ("invalid-manifest", dump_all([workload(metadata={"name": None, "generateName": "a-"})])),
        (
            "invalid-manifest",
            "{apiVersion: v1, kind: Secret, metadata: {name: a}, Data: {a: hunter2}}",
        ),
        ("invalid-yaml", "apiVersion: v1\nkind: Secret\nstringData:\n  a: hunter2: b\n"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, code, text):
    assert "hunter2" not in refused(code, "new", tmp_path / "app", "--from", "-", stdin=text)
    assert read_files(tmp_path) == {}


def test_folders(tmp_path):
    source = write_files(
        tmp_path / "in", {"a.yaml": dump_all([workload()]), "kustomization.yaml": ""}
    )
    refused("folder-not-empty", "new", source, "--from", source)
    assert (
        "[kustomization-ignored]" in chartgen("new", tmp_path / "app", "--from", source, *SMALL).err
    )


def live_application():
    service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "app"}}
    service["spec"] = {"selector": {"app.kubernetes.io/name": "app"}, "ports": [{"port": 80}]}
    env = [{"name": name, "value": "1"} for name in "ZA"]
    return [workload(container={"env": env}), workload("Job", "job"), service]


@pytest.mark.parametrize(("version", "is_exported"), [("helm3", False), ("helm4", True)])
def test_helm_adopts_what_runs_and_a_second_release_runs_beside_it(
    cluster, tmp_path, version, is_exported
):
    def kubectl(*words, stdin=""):
        flags = ("--kubeconfig", cluster.plane.kubeconfig, "--namespace", cluster.namespace)
        return run("kubectl", *flags, *words, stdin=stdin).out

    def uids():
        return {each["metadata"]["uid"] for each in cluster.pods()}

    cluster.create(node("one"))
    text = dump_all(live_application())
    kubectl("apply", "-f", "-", stdin=text)
    cluster.wait_for_nodes(["one"] * 2)
    before = uids()
    if is_exported:
        text = kubectl("get", "all,configmaps,serviceaccounts", "-o", "yaml")
    done = new_from(tmp_path / "app", text)
    assert ("[made-by-the-cluster]" in done.err) == is_exported
    helm = cluster.helm(version)
    helm("install", "first", tmp_path / "app", "--take-ownership")
    deployment = cluster.get("Deployment", "app")
    assert uids() == before
    assert dig(deployment, "metadata", "annotations", "meta.helm.sh/release-name") == "first"
    helm("install", "second", tmp_path / "app", "--set", "prefixWithRelease=true")
    wait_for(lambda: len(uids()) == 4, "the second release's pods")
    assert before < uids()
    assert len(cluster.list("ReplicaSet")) == 2
    for name in ("app", "second-app"):
        selector = json.loads(kubectl("get", "service", name, "-o", "json"))["spec"]["selector"]
        chosen = [p for p in cluster.pods() if selector.items() <= p["metadata"]["labels"].items()]
        assert [p["metadata"]["ownerReferences"][0]["name"].rpartition("-")[0] for p in chosen] == [
            name
        ]


@pytest.mark.slow
def test_the_container_with_the_gpu_is_the_main_one_and_its_vendor_comes_first(tmp_path):
    write_files(tmp_path, {"own/acme.yaml": "resourceName: example.com/chip\n"})
    manifest = workload("DaemonSet")
    pod(manifest)["containers"].append({"name": "gpu", "image": "trainer:1", **limits({AMD: 1})})
    flags = ("--minimal", "--vendors-dir", tmp_path / "own", "--profile=acme", "--profile=amd")
    assert "[style-is-wrap]" in new_from(tmp_path / "app", [manifest], *flags).err
    (values,) = parse((tmp_path / "app/values.yaml").read_text())
    assert values["image"]["repository"] == "trainer"
    config = load_config(tmp_path / "app")
    assert (config.profiles, config.vendors_dirs) == (("amd", "acme"), ("../own",))
