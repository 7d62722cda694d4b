"""The GPU block of values.yaml: its text, its merge, and a block that was adopted."""

import pytest

from chartgen.chart.generated.adopted_block import (
    check_aliases,
    schemas_for_adopted_block,
    shared_profiles,
    without_unknown_keys,
)
from chartgen.chart.generated.short_schema import short_schema
from chartgen.chart.generated.values_edits import value_to_keep
from chartgen.chart.generated.values_file import (
    FILE,
    check_free,
    merge_block,
    remove_values,
    update_values,
)
from chartgen.chart.generated.values_template import block_text, comment_style, fields_in_values
from chartgen.chart.lock import Lock
from chartgen.diagnostics import NOWHERE
from chartgen.files.yaml.editing.entries import parse_entries
from chartgen.settings.config import Config
from chartgen.settings.profiles import load_profiles
from chartgen.settings.project import Project
from chartgen.tree.paths import ABSENT
from tests.chart.generating import draft_of, error_of
from tests.support.builders import write_files
from tests.support.tools import read_yaml

SWITCHES = {"enabled": False, "vendor": "nvidia", "access": "auto", "placement": "auto"}
FULL = {**SWITCHES, "clusterPlatform": "auto"}
TWO = {"a": {}, "b": {}}
SETTINGS = {"count": 2, "perWorkload": {"a": {"count": 3}}, "custom": {"resourceName": "a/b"}}
WITH_SETTINGS = {**FULL, **SETTINGS, "perWorkload": {"a": {"count": 3}, "b": {}}}


@pytest.mark.parametrize(
    ("config", "settings", "block"),
    [
        (Config(is_minimal=True), None, SWITCHES),
        (Config(comment_style="helm-docs"), None, {**FULL, "count": None, "sharedMemory": None}),
        (Config(workloads=TWO), SETTINGS, WITH_SETTINGS),
        (Config(workloads=TWO, style="inline"), SETTINGS, WITH_SETTINGS),
        (
            Config(style="inline", is_minimal=True),
            None,
            {**SWITCHES, "count": None, "custom": {"resourceName": ""}},
        ),
        (Config(style="inline", is_from_manifests=True), None, {**FULL, "count": None}),
        (
            Config(style="inline", adopted_keys=("enabled", "vendor"), aliases={"how": "access"}),
            None,
            {"clusterPlatform": "auto", "placement": "auto"},
        ),
    ],
)
def test_the_keys_of_a_new_block(config, settings, block):
    text = block_text(config, {"custom": load_profiles()["custom"]}, settings)
    assert read_yaml(text) == [{"gpu": block}]


def test_only_a_plain_inline_block_has_the_vendors_fields():
    basic = ("resourceName", "runtimeClassName", "tolerations", "env", "volumes", "volumeMounts")
    assert fields_in_values(Config(style="inline", is_minimal=True)) == basic
    assert fields_in_values(Config(style="inline")) == ("deviceClassName", *basic)
    assert (
        fields_in_values(Config())
        == fields_in_values(Config(style="inline", adopted_keys=()))
        == ()
    )


@pytest.mark.parametrize("style", ["wrap", "inline"])
def test_a_teams_comment_replaces_that_of_a_key_which_the_block_has(tmp_path, style):
    write_files(tmp_path, {"values-comments.yaml": "{enabled: Ours., clusterPlatform: Unused.}"})
    config = Config(style=style, is_minimal=True, project=Project(templates_dir=tmp_path))
    text = block_text(config, {})
    assert " Ours.\n  enabled: false\n" in text and "Unused." not in text


def test_the_style_of_comments_is_recognised():
    texts = ("# -- a\n## @param a", "# -- a", "# --- a")
    assert [comment_style(text) for text in texts] == ["readme-generator", "helm-docs", ""]


MAP = {"a": [1], "b": "x", "c": {"d": 1}, "e": ""}
MAP_TEXT = "\n    a: [1]\n    b: x\n    c: {d: 1}\n    e: ''"


@pytest.mark.parametrize(
    ("current", "generated", "default", "kept"),
    [
        ("k: 1", "k: 1", 1, ABSENT),
        ("k: 2", "k: 1", 1, 2),
        ("k: 1  # Ours.", "k: 1", 1, 1),
        ("k: []", "k: 1", None, ABSENT),
        ("k: []", "k: [1]", [1], []),
        ("k: null", "k: x", "x", ""),
        ("k: null", "k: x", None, ABSENT),
        ("j: 1", "j: 1", "x", ABSENT),
        ("j: 1", f"k:{MAP_TEXT}", MAP, {"a": [], "b": "", "c": {"d": None}, "e": ""}),
        (f"k:{MAP_TEXT}", f"k:{MAP_TEXT}", MAP, ABSENT),
        (f"k:  # Ours.{MAP_TEXT}", f"k:{MAP_TEXT}", MAP, MAP),
        ("k:\n    b: x\n    f: 1", f"k:{MAP_TEXT}", MAP, {"a": [], "c": {"d": None}, "f": 1}),
        ("k:\n    b: z", None, MAP, {"b": "z"}),
        ("k: 1", None, MAP, 1),
    ],
)
def test_what_must_stay_when_the_defaults_leave(current, generated, default, kept):
    current, generated = (
        text and parse_entries(f"gpu:\n  {text}\n", "f").descend(["gpu"])
        for text in (current, generated)
    )
    assert value_to_keep(current, generated, "k", default) == kept


def test_a_merge_keeps_the_maintainers_edits_and_says_so(tmp_path):
    draft, base = (
        draft_of(tmp_path, {}),
        "gpu:\n  a: [1]\n  b:\n    c: 1\n    d: 1\n  e: 1\n  f: 1\n",
    )
    new = "gpu:\n  a: [1, é]\n  b:\n    d: 2\n"
    text = merge_block(
        draft,
        base.replace("1", "3").replace("d: 3", "d: 1"),
        Config(),
        base,
        new,
        {"e": ABSENT, "f": 4},
    )
    assert read_yaml(text) == [{"gpu": {"a": [3], "b": {"c": 3, "d": 2}, "f": 4}}]
    assert [each.place[1:] for each in draft.diagnostics] == [(2, "gpu.a"), (4, "gpu.b.c")]
    assert '[1, "é"]' in str(draft.diagnostics[0]) and "no such key" in str(draft.diagnostics[1])


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        ("gpu:\n  a: 1\n  b: 2\n", "invalid-config", 3),
        ("gpu:\n  b: 1\n  a: &x 1\nc: *x\n", "cannot-edit", 3),
        ("{gpu: {a: 1}}", "cannot-edit", None),
    ],
)
def test_a_merge_that_would_lose_something_is_refused(tmp_path, text, code, line):
    error = error_of(
        merge_block,
        draft_of(tmp_path, {}),
        text,
        Config(),
        "gpu:\n  a: 1\n  b: 1\n",
        "gpu:\n  a: 2\n",
        {},
    )
    assert (error.code, error.place.line) == (code, line)


def update(root, text, config, lock):
    draft = draft_of(root, {FILE: text})
    return update_values(draft, config, lock, {}, None), draft


@pytest.mark.parametrize(
    ("text", "block"),
    [
        ("a: 1\na: 2\ngpu:\n  count: 2\nb: 1\na: 3\n", {"count": 2}),
        ("{gpu: {count: 2}, a: 1, a: 2}", {"count": 2}),
        ("gpu:\n", {}),
    ],
)
def test_an_up_to_date_block_is_only_read(tmp_path, text, block):
    settings, draft = update(tmp_path, text, Config(), Lock("gpu", values=block_text(Config(), {})))
    assert (settings, draft.pending()) == (block, [])


@pytest.mark.parametrize(
    ("text", "config", "code"),
    [
        ("gpu:\n  count: 1\n  count: 2\n", Config(), "duplicate-key"),
        ("{gpu: {}}", Config(is_minimal=True), "cannot-edit"),
        ("gpu:\n  count: 1\nk: 1\n", Config("k"), "values-key-occupied"),
        ("gpu:\n  count: 1\n", Config("k", adopted_keys=()), "invalid-config"),
    ],
)
def test_a_block_that_cannot_be_updated(tmp_path, text, config, code):
    lock = Lock("gpu", values=block_text(Config(), {}))
    assert error_of(update, tmp_path, text, config, lock).code == code


def test_a_deleted_block_is_written_afresh_under_a_new_key(tmp_path):
    lock = Lock("gpu")
    settings, draft = update(tmp_path, "a: 1\n", Config("k"), lock)
    assert (settings, read_yaml(draft.read(FILE))) == (FULL, [{"a": 1, "k": FULL}])
    remove_values(draft, Config("k"), lock)
    assert draft.pending() == []


@pytest.mark.parametrize("block", ["gpu:\n", "gpu: {}\n", "gpu:\n  enabled: false\n"])
def test_a_vendor_without_its_key_keeps_its_fields_when_the_style_changes(tmp_path, block):
    lock = Lock(
        "gpu", values=block_text(Config(style="inline"), {"custom": load_profiles()["custom"]})
    )
    settings, _ = update(tmp_path, block, Config(), lock)
    assert not settings.keys() & {"count", "custom"}


def test_a_key_is_free_unless_it_or_a_parent_is_taken():
    check_free({"a": None}, ["a", "b", "gpu"], "f")
    for data in ({"a": 1}, {"a": {"b": []}}, {"a": {"b": {"gpu": None}}}):
        assert error_of(check_free, data, ["a", "b", "gpu"], "f").code == "values-key-occupied"


def when(setting, to="amd"):
    return ({"when": "gpu.vendor", "is": "radeon", "set": setting, "to": to},)


ADOPTED = Config(
    profiles=("nvidia", "amd"),
    adopted_keys=("vendor", "amd", "amd.env"),
    aliases={"gpu.n": "count", "gpu.placement": "sharedMemory"},
    value_aliases=(*when("vendor"), {**when("vendor")[0], "is": "rocm"}),
)


def test_an_adopted_block_is_checked_without_the_charts_own_keys():
    block = {
        "enabled": True,
        "own": 1,
        "placement": "1Gi",
        "vendor": "radeon",
        "amd": {"env": [], "own": 1},
        "nvidia": True,
    }
    assert without_unknown_keys(block, ADOPTED) == {"enabled": True, "amd": {"env": []}}
    assert without_unknown_keys({"vendor": "amd"}, ADOPTED) == {"vendor": "amd"}
    ((vendor, keys),) = shared_profiles(ADOPTED).items()
    assert vendor == "amd" and "tolerations" in keys and "env" not in keys


def test_detach_takes_only_chartgens_keys_from_an_adopted_block(tmp_path):
    own = "gpu:\n  vendor: amd\n  n: 1\n  placement: 1Gi\n  amd:\n    env: []\n"
    draft = draft_of(
        tmp_path, {FILE: own + "    image: a\n  access: dra\n  cdiDevice: a\n  nvidia: {}\n"}
    )
    remove_values(draft, ADOPTED, Lock("gpu", values="gpu:\n  access: auto\n"))
    assert draft.read(FILE) == own


def test_an_adopted_blocks_schema_takes_the_charts_own_spellings():
    whole = short_schema(ADOPTED)
    plain, parts = whole["properties"], schemas_for_adopted_block(whole, ADOPTED)
    by_key = {part.path[-1]: part for part in parts}
    for key, setting, pattern in (("n", "count", "^[0-9]*$"), ("placement", "sharedMemory", "^$")):
        lenient = {"anyOf": [plain[setting], {"type": "string", "pattern": pattern}, {"const": 0}]}
        assert lenient in [part.schema for part in parts if part.path == ("gpu", key)]
    assert by_key["vendor"].schema == {"anyOf": [plain["vendor"], {"enum": ["radeon", "rocm"]}]}
    assert set(whole["patternProperties"]) <= {part.pattern for part in parts}
    assert by_key["vendor"].pattern and by_key["access"][1:] == (plain["access"], "")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"value_aliases": when("vendor") + when("vendr")}, "Did you mean 'vendor'"),
        ({"value_aliases": when("enabled", True)}, "cannot set 'enabled'"),
        ({"value_aliases": when("access", "amd")}, "access"),
        ({"aliases": {"a": "targets"}}, "cannot have one"),
        ({"aliases": {"a": "perWorkload"}, "workloads": TWO}, "cannot have one"),
        ({"aliases": {"a": "amd.enw"}}, "Did you mean 'amd.env'"),
        ({"aliases": {"a": "count", "b": "count"}}, "the alias b repeats"),
        ({"aliases": {"gpu.count": "count"}}, "repeats 'count'"),
        ({"aliases": {"k.count": "count"}, "values_key": "k"}, "repeats 'count'"),
    ],
)
def test_a_wrong_alias_is_refused(settings, words):
    error = error_of(check_aliases, Config(**settings), NOWHERE)
    assert error.code == "invalid-config" and words in str(error)


@pytest.mark.parametrize(
    ("text", "adopted_keys"), [("", None), ("gpu:\n  enabled: false\n  own: 1\n", ("enabled",))]
)
def test_the_first_settings_are_written_but_a_deleted_key_stays_away(tmp_path, text, adopted_keys):
    draft, lock = draft_of(tmp_path, {FILE: text}), Lock()
    config = Config(is_minimal=True, adopted_keys=adopted_keys)
    assert update_values(draft, config, lock, {}, {"count": 2}) == {**SWITCHES, "count": 2}
    draft.write(FILE, draft.read(FILE).replace("  placement: auto\n", ""))
    assert "placement" not in update_values(draft, config, lock, {}, None)
    draft.write(FILE, draft.read(FILE).replace("  count: 2", "  count: x"))
    assert error_of(update_values, draft, config, lock, {}, None).place.key == "gpu.count"


def profile_with(**data):
    return load_profiles()["custom"]._replace(data=data)


PROFILES = {
    "a": profile_with(nodeLabelAdvice="Label\n it.", hostAccessOnly=["env", "volumes"]),
    "b": profile_with(resourceName="a.io/b", runtimeClassName="b"),
}


def test_an_inline_block_describes_each_vendor_and_the_settings_win_over_its_profile():
    config = Config("k", style="inline", profiles=("a", "b"), comment_style="readme-generator")
    text = block_text(config, PROFILES, {"b": {"runtimeClassName": "ours"}})
    assert "## @param k.vendor One of a, b.\n  vendor: a\n" in text
    assert text.endswith(
        "  ## @param k.a [object] What a pod gains with this vendor. Only with access host does it "
        "get env, volumes. Name the resource that its device plugin offers. Label it.\n"
        '  a:\n    resourceName: ""\n'
        "  ## @param k.b [object] What a pod gains with this vendor.\n"
        "  b:\n    resourceName: a.io/b\n    runtimeClassName: ours\n"
    )


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "# GPU access. GPU.md has"),
        ({}, "by a node label. Label it.\n"),
        ({"library": "lib"}, "The library chart's GPU.md has"),
        ({"comment_style": "readme-generator"}, "## @param k.enabled "),
        ({"comment_style": "helm-docs"}, "# -- "),
    ],
)
def test_the_comments_of_a_wrapped_charts_block(settings, words):
    assert words in block_text(Config("k", profiles=("a", "b"), **settings), PROFILES)


def test_a_malformed_path_of_an_alias_is_refused():
    value_alias = {**when("vendor")[0], "when": "a..b"}
    for config in (Config(aliases={"a..b": "count"}), Config(value_aliases=(value_alias,))):
        assert "a..b" in str(error_of(check_aliases, config, NOWHERE))


def test_a_misspelt_alias_gets_a_suggestion():
    assert "'count'" in error_of(check_aliases, Config(aliases={"a": "cuont"}), NOWHERE).remedy


def test_an_unknown_key_is_refused_in_a_block_that_was_not_adopted(tmp_path):
    draft, lock = draft_of(tmp_path, {FILE: "gpu:\n  cuont: 2\n"}), Lock()
    assert "cuont" in str(error_of(update_values, draft, Config(), lock, {}, None))
