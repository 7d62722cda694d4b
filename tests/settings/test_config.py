"""Each key of chartgen.yaml reaches its field."""

import pytest

from chartgen.settings.chart_schema import chart_defaults, chart_schema
from chartgen.settings.config import Config, load_config, parse_config
from chartgen.settings.project import Project
from tests.files.errors import code_and_place
from tests.support.builders import write_files

HEAD = "apiVersion: chartgen/v3\n"
WORKLOAD = {"templates": ["templates/a.yaml"]}
KIND = {"group": "", "kind": "K", "pools": [{"podSpec": "."}]}
ALIAS = {"when": "a", "is": "b", "set": "c", "to": 1}


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("project: {}\nsnapshot: {dir: ~}", {"is_bare": True}),
        ("snapshot: {axes: {a: ~}}", {"is_bare": True, "snapshot": {"axes": {"a": None}}}),
        ("valuesKey: a.b", {"values_key": "a.b"}),
        ("profiles: [amd]", {"profiles": ("amd",), "names_profiles": True}),
        ("vendorsDirs: [v]", {"vendors_dirs": ("v",)}),
        ("templates: [templates/a/b]", {"templates": ("templates/a/b",)}),
        ("hideValuesWhenOff: true", {"hide_values": True}),
        ("style: inline", {"style": "inline"}),
        ("offers: [{a: ~}]", {"offers": ({"a": None},)}),
        ("minimal: true", {"is_minimal": True}),
        (f"workloadKinds: [{KIND}]", {"workload_kinds": (KIND,)}),
        ("kinds: [Job]", {"kinds": ("Job",)}),
        ("schema: false", {"schema": False}),
        (f"workloads: {{a: {WORKLOAD}}}", {"workloads": {"a": WORKLOAD}}),
        ("adoptedKeys: []", {"adopted_keys": ()}),
        ("aliases: {a: b}", {"aliases": {"a": "b"}}),
        ("isLibrary: true", {"is_library": True}),
        ("library: l\nlibraryRepository: r", {"library": "l", "library_repository": "r"}),
        ("commentStyle: helm-docs", {"comment_style": "helm-docs"}),
        (f"valueAliases: [{ALIAS}]", {"value_aliases": (ALIAS,)}),
        ("valuesKey: ~\nprofiles: ~\nadoptedKeys: ~\noffers: ~\nschema: ~", {"is_bare": True}),
    ],
)
def test_each_key_reaches_its_field(line, fields):
    assert parse_config(HEAD + line, "f") == Config(**fields)


@pytest.mark.parametrize(
    "line",
    [
        *(f"templates: [templates/{x}]" for x in ("../a", "a/.", "chartgen/a", "_a", "NOTES.txt")),
        "templates: [a.yaml]",
        "templates: [templates/a, templates/a]",
        "profiles: []",
        "profiles: [a, a]",
        "valuesKey: a..b",
        "workloads: {a: {}}",
        "workloads: {a: {templates: []}}",
        f"workloads: {{a-b: {WORKLOAD}}}",
        "offers: [{}]",
        "kinds: [Service]",
        "snapshot: {dir: ''}",
        "snapshot: {exclude: [{}]}",
        "snapshot: {cases: [{}]}",
        *(f"valueAliases: [{ {k: v for k, v in ALIAS.items() if k != key} }]" for key in ALIAS),
    ],
)
def test_a_wrong_value_is_refused_at_its_line(line):
    code, place = code_and_place(parse_config, HEAD + line, "f")
    assert code == "invalid-config" and place.startswith(f"f:2: {line.partition(':')[0]}")


@pytest.mark.parametrize(
    ("text", "code", "place"),
    [
        ("\nbad: 1", "invalid-config", "f:1"),
        ("profiles: [amd]\napiversion: chartgen/v3", "invalid-config", "f:2: apiversion"),
        ("bad: 1\napiVersion: chartgen/v9", "unknown-api-version", "f: apiVersion"),
        (HEAD + "revision: 1", "invalid-config", "f:2: revision"),
    ],
)
def test_the_version_is_checked_first(text, code, place):
    assert code_and_place(parse_config, text, "f") == (code, place)


def test_what_follows_from_the_fields():
    config = Config(values_key="a.b", aliases={"x.y": "count", "z": "count"}, workloads={"w": {}})
    assert (config.path_of("count"), config.path_of("c.d")) == (("x", "y"), ("a", "b", "c", "d"))
    assert (config.per_workload, config.snapshot_dir) == ([], "snapshots")
    assert (config.key_path, Config(snapshot={"dir": "d"}).snapshot_dir) == (("a", "b"), "d")
    configs = (config, Config(adopted_keys=()), Config())
    assert [each.is_adopted for each in configs] == [True, True, False]


def test_profiles_come_from_the_library_or_else_from_the_last_folder(tmp_path):
    write_files(tmp_path, {f"{name}/x.yaml": f"image: {name}" for name in ("a/v", "l/v", "flag")})
    write_files(tmp_path, {"l/chartgen.yaml": HEAD + "vendorsDirs: [v]"})
    assert load_config(tmp_path) is None
    for library, image in (("", "flag"), ("../l", "l/v")):
        config = Config(vendors_dirs=("v",), library=library)
        profiles = config.available_profiles(tmp_path / "a", [tmp_path / "flag"])
        assert profiles["x"].data == {"image": image}


@pytest.mark.parametrize(("root", "library"), [("l", ""), ("a", "../l")])
def test_profiles_come_from_the_project_and_from_each_folder(tmp_path, root, library):
    files = {f"{name}.yaml": f"image: {name}" for name in ("p/x", "l/v/y", "l/v/z", "l/w/z")}
    files["l/chartgen.yaml"] = HEAD + "vendorsDirs: [v, w]"
    write_files(tmp_path, files)
    project = Project(vendors_dirs=(tmp_path / "p",))
    config = Config(vendors_dirs=("v", "w"), library=library, project=project)
    profiles = config.available_profiles(tmp_path / root)
    assert [profiles[name].data["image"] for name in "xyz"] == ["p/x", "l/v/y", "l/w/z"]


def test_a_minimal_chart_allows_less():
    config = Config(profiles=("amd", "tpu"), is_minimal=True, workloads={"a": {}, "b": {}})
    settings = chart_schema(config)["properties"]
    assert settings["access"]["enum"] == ["auto", "host", "devicePlugin", None]
    assert settings["clusterPlatform"]["enum"] == ["", None]
    for name in ("createRuntimeClass", "projectOpenclIcd"):
        assert settings[name]["enum"] == [False, None]
    keys = settings["perWorkload"]["patternProperties"]["^(a|b)$"]["properties"]
    assert "enabled" in keys and "match" not in keys
    defaults = chart_defaults(config)
    assert (defaults["vendor"], defaults["projectOpenclIcd"]) == ("amd", False)
    assert "targets" not in defaults


def test_a_chart_without_a_library_takes_profiles_from_the_given_folders(tmp_path):
    write_files(tmp_path, {"chartgen.yaml": HEAD, "v/mine.yaml": "image: a"})
    assert "mine" in load_config(tmp_path).available_profiles(tmp_path, [tmp_path / "v"])
