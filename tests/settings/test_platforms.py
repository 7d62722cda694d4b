"""What chartgen knows of platforms: their signs, changes, parts and machines."""

import pytest

from chartgen.settings.machines import EFA, machine
from chartgen.settings.platform_parts import Destination, is_a_clouds_label
from chartgen.settings.platforms import changes_in_words, recognise
from chartgen.settings.project import TeamPlatform

POOL = "eks.amazonaws.com/nodegroup"
TEAM = {
    "ours": TeamPlatform("eks", (), {"labels": {"our/pool": "pool", POOL: "old", "our/*": None}}),
    "metal": TeamPlatform("", (), {"labels": {"rack": "rack"}}),
    "blank": TeamPlatform("", ()),
}


@pytest.mark.parametrize(
    ("apis", "labels", "classes", "name"),
    [
        (["v1"], ["a"], [], ""),
        (["networking.gke.io/v1beta1"], [], [], "gke"),
        (["k3s.cattle.io/v1"], ["a", POOL], [], "eks"),
        ([], ["nvidia.com/gpu.deploy.driver"], ["other"], "gpu-operator-nri"),
        ([], ["nvidia.com/gpu.deploy.driver"], ["nvidia"], "gpu-operator"),
    ],
)
def test_a_cluster_is_the_first_platform_of_which_it_shows_a_sign(apis, labels, classes, name):
    assert recognise(apis, labels, classes) == name


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (None, ""),
        ({"noHostAccess": "x", "image": "i"}, "access host is an error; image is i"),
        ({"spellings": {"auto": "efa"}}, "network is efa"),
        ({"spellings": {"mig": "x"}}, ""),
        ({"networks": {"a": {}, "b": {}}}, "a, b is adjusted"),
        ({"needsModel": ["a"]}, "a pod must name one model"),
        ({"deviceModelLabel": "a"}, "one label names the model"),
        ({"list": [{"key": "k", "name": "x"}, {"name": "n"}, 4]}, "list gains k, n, 4"),
        ({"podLabels": {"a": "x", "b": "x"}}, "podLabels gains a, b"),
        ({"podLabels": {"a": None, "b": ""}}, "podLabels gains b; podLabels loses a"),
        ({"podLabels": {"a": None}}, "podLabels loses a"),
        ({"env": [], "podLabels": {}}, ""),
        ({"runtimeClassName": ""}, "runtimeClassName is empty"),
        ({"noHostAccess": ""}, "noHostAccess is empty"),
        *(({key: None}, f"{key} is empty") for key in ("spellings", "networks", "needsModel")),
    ],
)
def test_a_platforms_changes_are_put_in_words(changes, words):
    assert changes_in_words({"platforms": {"p": changes}}, "p") == words


@pytest.mark.parametrize(
    ("name", "base", "category", "part", "foreign"),
    [
        ("auto", "gke", "labels", POOL, ("eks", POOL, "pool")),
        ("gke", "gke", "labels", "our/x", ("ours", "our/*", "")),
        ("gke-autopilot", "gke-autopilot", "labels", "cloud.google.com/x", None),
        ("gke-autopilot", "gke-autopilot", "labels", "nvidia.com/x", ("", "nvidia.com/*", "")),
        ("gke", "gke", "resources", "nvidia.com/gpu", None),
        ("ours", "eks", "labels", "eks.amazonaws.com/x", None),
        ("eks", "eks", "labels", POOL, None),
        ("k3s", "k3s", "storageClasses", "gp3", None),
        ("k3s", "k3s", "labels", POOL, ("eks", POOL, "pool")),
        ("k3s", "k3s", "hostPaths", "/opt/amazon/x", ("eks", "/opt/amazon*", "network")),
        ("metal", "", "storageClasses", "gp3", ("eks", "gp3", "disk")),
        ("blank", "", "labels", POOL, None),
    ],
)
def test_a_part_is_foreign_if_only_another_platform_has_it(name, base, category, part, foreign):
    destination = Destination(name, base, TEAM)
    assert destination.foreign(category, part) == foreign
    assert destination.has_foreign_parts == (name != "blank")


@pytest.mark.parametrize(
    ("category", "role", "name"),
    [
        ("labels", "pool", "our/pool"),
        ("labels", "old", POOL),
        ("labels", "disk", "gp3"),
        ("csiDrivers", "disk", "ebs.csi.aws.com"),
        ("storageClasses", "lustre", "fsx.csi.aws.com"),
        ("labels", "unknown", ""),
        ("zones", "", ""),
    ],
)
def test_the_counterpart_is_the_first_whole_name_with_the_role(category, role, name):
    assert Destination("ours", "eks", TEAM).counterpart(category, role) == name


def test_a_label_of_any_cloud_is_known():
    assert [is_a_clouds_label(each) for each in ("agentpool", "agentpools")] == [True, False]


@pytest.mark.parametrize(
    ("name", "has"),
    [
        ("p5.48xlarge", ("nvidia", 8, {EFA: 32})),
        ("g6f.large", ("nvidia", 1, {EFA: 0})),
        ("Standard_NC12s_v3", ("nvidia", 2, {})),
        *((name, ("", 0, {})) for name in ("c5.large", "m7i-flex.large", "r7i.metal-24xl", "t3.a")),
        ("p99.large", None),
    ],
)
def test_what_an_instance_type_has(name, has):
    assert machine(name) == (has and (name, *has))
