"""Which cases a matrix has, what they are called, and which values they set."""

import hashlib

import pytest

from chartgen.commands.snapshot.cases.case_ids import OTHER_GROUPS, Applicable, labels_of
from chartgen.commands.snapshot.cases.matrix import Case, Matrix, build_matrix
from chartgen.diagnostics import ChartgenError, Place
from chartgen.settings.config import Config

DEFAULTS = {
    "access": "auto",
    "placement": "auto",
    "createRuntimeClass": False,
    "cdiDevice": "",
    "projectOpenclIcd": True,
}
ON = {"enabled": True, "vendor": "nvidia", **DEFAULTS}
ONLY_OFF = Applicable((), ("off",))
PLACE = Place("chartgen.yaml")


def matrix(axes=None, exclude=(), values=None, applicable=ONLY_OFF, **config):
    """Build a matrix for nvidia, in which only these axes have a choice."""
    fixed = {f"gpu.{name}": [value] for name, value in DEFAULTS.items()}
    snapshot = {"axes": fixed | (axes or {}), "exclude": exclude}
    return build_matrix(Config(snapshot=snapshot, **config), ["nvidia"], values, PLACE, applicable)


def ids(built):
    return [case.id for case in built.cases if not case.is_off]


def hashed(start, json_text):
    return f"{start}-{hashlib.sha256(json_text.encode()).hexdigest()[:8]}"


def test_every_group_has_its_values_and_its_baseline():
    workloads = {"a": {}, "b": {}}
    built = matrix(
        {"size": [1, 2]},
        values={"size": 2},
        applicable=Applicable(("eks",), OTHER_GROUPS),
        workloads=workloads,
    )
    off = {"enabled": False, "perWorkload": {name: {"enabled": False} for name in workloads}}
    on_eks = {"gpu": ON | {"clusterPlatform": "eks"}, "size": 2}
    cases = [
        Case("off/size=1", {"gpu": off, "size": 1}, "off/size=1"),
        Case("off/default", {"gpu": off, "size": 2}, "off/default"),
        Case("nvidia/size=1", {"gpu": ON, "size": 1}, "off/size=1"),
        Case("nvidia/default", {"gpu": ON, "size": 2}, "off/default"),
        Case("nvidia/clusterPlatform=eks", on_eks, "off/default"),
        Case("as-shipped/default", {}, "off/default"),
        Case("as-shipped/enabled=true", {"gpu": {"enabled": True}}, "off/default"),
        Case("crds/default", {"gpu": off, "size": 1}, ""),
    ]
    labels = ["auto", "auto", "false", "none", "true"]
    defaults = dict(zip(DEFAULTS, labels, strict=True)) | {"size": "2", "clusterPlatform": "unset"}
    assert built == Matrix(cases, defaults, ["size"])


def test_a_default_install_has_no_baseline_if_no_axis_has_its_value():
    built = matrix({"size": [1]}, values={}, applicable=Applicable((), ("as-shipped",)))
    assert [case.baseline for case in built.cases] == ["off/size=1", "off/size=1", "", ""]


def test_an_empty_axis_leaves_no_case_in_any_group():
    assert matrix({"size": None}, values={}, applicable=Applicable((), OTHER_GROUPS)).cases == []


@pytest.mark.parametrize(
    ("axes", "values", "option", "settings", "own"),
    [
        ({"count": [2]}, {}, "count=2", {"count": 2}, {}),
        ({"count": [2]}, {"count": 1}, "count=2", {}, {"count": 2}),
        ({"access": ["a"]}, {"access": "b"}, "values.access=a", {}, {"access": "a"}),
        ({r"a\.b.c": [1]}, {}, "a.b.c=1", {}, {"a.b": {"c": 1}}),
        ({"a.b": [1], "a": [{"c": 2}]}, {}, "a.b=1,a=c_2", {}, {"a": {"b": 1, "c": 2}}),
    ],
)
def test_the_name_and_path_of_an_axis(axes, values, option, settings, own):
    case = matrix(axes, values=values).cases[-1]
    assert (case.id, case.values) == (f"nvidia/{option}", {"gpu": ON | settings, **own})


def test_an_alias_is_a_setting_and_has_its_name():
    built = matrix({"cards": [2]}, values={}, aliases={"cards": "count"})
    assert (ids(built), built.chart_axes) == (["nvidia/count=2"], [])
    assert built.cases[-1].values == {"gpu": ON, "cards": 2}


def test_a_chart_that_ships_another_setting_keeps_the_same_ids():
    built = matrix({"gpu.access": ["auto", "host"]}, values={"gpu": {"access": "host"}})
    assert ids(built) == ["nvidia/default", "nvidia/access=host"]


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([1, 1, True, ["a", 2], "", "./a-b c."], ["1", "true", "a+2", "none", "a-b_c"]),
        (["a" * 40, "b" * 41], ["a" * 40, hashed("b" * 31, f'"{"b" * 41}"')]),
        (["aB", "Ab"], ["aB", hashed("Ab", '"Ab"')]),
    ],
)
def test_labels_are_short_distinct_and_safe_in_a_file_name(values, labels):
    assert ids(matrix({"x": values}, values={})) == [f"nvidia/x={label}" for label in labels]


@pytest.mark.parametrize(
    ("exclude", "left"),
    [
        ([], ["default", "access=host", "clusterPlatform=eks"]),
        ([{"gpu": {"access": "auto"}}], ["access=host", "access=host,clusterPlatform=eks"]),
        ([{"clusterPlatform": "eks"}, {"access": ["host", "dra"]}], ["default"]),
        (
            [{"access": "host", "placement": "any"}],
            ["default", "access=host", "clusterPlatform=eks"],
        ),
        ([{"enabled": True}], []),
    ],
)
def test_a_case_is_excluded_if_it_has_all_the_values_of_any_entry(exclude, left):
    built = matrix({"gpu.access": ["auto", "host"]}, exclude, None, Applicable(("eks",), ()))
    assert ids(built) == [f"nvidia/{options}" for options in left]


def test_a_list_excludes_itself_as_well_as_its_items():
    built = matrix({"vendor": ["a", ["a", "b"], "c"]}, [{"vendor": ["a", "b"]}])
    assert ids(built) == ["c/default"]


@pytest.mark.parametrize(
    ("axes", "last"),
    [
        ({"gpu.access": ["host", "dra"]}, "access=host,clusterPlatform=eks"),
        ({"gpu.clusterPlatform": ["gke"]}, "clusterPlatform=gke"),
        ({"clusterPlatform": ["own"]}, "clusterPlatform=own"),
    ],
)
def test_platforms_vary_the_first_simplest_case_unless_an_axis_has_that_name(axes, last):
    built = matrix(axes, values={"clusterPlatform": ""}, applicable=Applicable(("eks",), ()))
    assert ids(built)[-1] == f"nvidia/{last}"


@pytest.mark.parametrize(
    ("axes", "exclude", "problem"),
    [
        ({"enabled": [True]}, [], "'enabled' cannot be an axis"),
        ({"gpu": [{}]}, [], "'gpu' cannot be an axis"),
        ({"size": [1]}, [], "the axis 'size' has no effect"),
        ({}, [{"gpu": {}}], "exclude names 'gpu', which is not an axis"),
        ({}, [{"gpu": {"acess": "a"}}], "exclude names 'gpu.acess', which is not an axis"),
    ],
)
def test_what_is_no_axis_is_refused(axes, exclude, problem):
    with pytest.raises(ChartgenError, match=problem) as raised:
        matrix(axes, exclude)
    assert raised.value.diagnostic.place == Place("chartgen.yaml", key="snapshot")


def test_a_matrix_may_be_as_large_as_the_limit(monkeypatch):
    monkeypatch.setattr("chartgen.commands.snapshot.cases.matrix.MAX_SNAPSHOT_CASES", 2)
    assert ids(matrix({"count": [1, 2]})) == ["nvidia/count=1", "nvidia/count=2"]
    with pytest.raises(ChartgenError, match="2 snapshot cases, with 3"):
        matrix({"count": [1, 2, 3]})


EXTRAS = {
    "efa": {"fastNetwork": "efa", "deviceModels": ["h100-80gb"], "count": 8},
    "gke-rdma": {"fastNetwork": "gke-rdma", "count": 8},
    "infiniband": {"fastNetwork": "infiniband", "count": 8},
    "mig": {"deviceShare": "1g.10gb"},
    "mig-single": {"deviceShare": "1g.10gb", "sharingMethod": "mig-single"},
    "time-slicing": {"sharingMethod": "time-slicing"},
    "mps": {"deviceShare": "0.25", "sharingMethod": "mps"},
    "hami": {"deviceShare": "10Gi", "sharingMethod": "hami"},
    "kai": {"deviceShare": "0.5", "sharingMethod": "kai"},
    "volcano": {"deviceShare": "10Gi", "sharingMethod": "volcano"},
    "queue": {"queueName": "team"},
}


@pytest.mark.parametrize(
    ("config", "vendor", "names"),
    [
        (Config(), "nvidia", EXTRAS),
        (Config(), "amd", []),
        (Config(version="chartgen/v1"), "nvidia", []),
        (Config(snapshot={"axes": {}}), "nvidia", []),
        (Config(snapshot={"exclude": []}), "nvidia", []),
        (Config(templates=("a",), version="chartgen/v2"), "nvidia", EXTRAS),
        (Config(templates=("a",), offers=({"queueName": "team"},)), "nvidia", ["queue"]),
        (Config(templates=("a",)), "nvidia", []),
    ],
)
def test_networks_shares_and_queues_have_one_case_each_where_they_apply(config, vendor, names):
    built = build_matrix(config, [vendor], None, PLACE, ONLY_OFF)
    extras = {case.id: case.values for case in built.cases if "extra=" in case.id}
    assert extras == {f"nvidia/extra={name}": {"gpu": ON | EXTRAS[name]} for name in names}
    assert built.defaults.get("extra") == ("unset" if names else None)


@pytest.mark.parametrize(
    ("case", "labels"),
    [
        ("amd/a=2=3,c=4", {"vendor": "amd", "a": "2=3", "b": "", "c": "4"}),
        ("amd/default", {"vendor": "amd", "a": "1", "b": ""}),
        ("off/a=2", {"vendor": "off", "a": "2"}),
        *[(f"{group}/a=2", {"vendor": group}) for group in ("files", "options")],
        *[(f"{group}/x", {"vendor": group}) for group in ("as-shipped", "crds", "detected")],
    ],
)
def test_only_a_vendors_case_has_the_default_labels(case, labels):
    assert labels_of(case, {"a": "1", "b": None}) == labels
