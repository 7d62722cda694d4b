"""chartgen's parts of values.schema.json go where they are needed, and come out again."""

import json

import pytest

from chartgen.chart.generated.own_values import declare_own_values
from chartgen.chart.generated.schema_file import (
    FILE,
    allow_keys,
    declares,
    holds_only_the_block,
    remove_schema,
    settle_conflict,
    update_schema,
    was_edited,
)
from chartgen.chart.generated.short_schema import short_schema
from chartgen.chart.lock import Lock
from chartgen.settings.config import Config
from tests.chart.generating import draft_of, error_of, planned

CLOSED = {"additionalProperties": False}
HAS_GPU = {"properties": {"gpu": {}}}


def schema_draft(root, schema):
    return draft_of(root, {FILE: json.dumps(schema)})


def sites(lock):
    return {".".join(map(str, site)): added for site, added in lock.schema_sites.items()}


@pytest.mark.parametrize(
    ("schema", "key", "wanted"),
    [
        ({}, "a.gpu", {"properties.a.properties.gpu": 4}),
        ({"properties": {"a": {}}}, "a.gpu", {"properties.a.properties.gpu": 2}),
        (
            {"properties": {"a": {"oneOf": [CLOSED]}}},
            "a.gpu",
            {"properties.a.oneOf.0.properties.gpu": 2},
        ),
        ({"anyOf": [{}, {"unevaluatedProperties": False}]}, "gpu", {"anyOf.1.properties.gpu": 2}),
        (
            {
                "allOf": [
                    {"additionalProperties": each} for each in (True, {}, {"type": "string"}, False)
                ]
            },
            "gpu",
            {"allOf.2.properties.gpu": 2, "allOf.3.properties.gpu": 2},
        ),
        ({"allOf": [True, {}], "anyOf": 1, "$ref": 1}, "gpu", {"allOf.1.properties.gpu": 2}),
        ({"$ref": "#/a~1%20~01", "a/ ~1": {}}, "gpu", {"a/ ~1.properties.gpu": 2}),
        ({"$ref": "#/a", "a": {"$ref": "#/a"}}, "gpu", {"properties.gpu": 2}),
        ({"$ref": "a", "a": {}}, "gpu", {"properties.gpu": 2}),
    ],
)
def test_the_block_is_declared_in_each_closed_schema_or_else_in_one(tmp_path, schema, key, wanted):
    draft, lock, config = schema_draft(tmp_path, schema), Lock(), Config(key)
    for _ in range(2):
        update_schema(draft, config, lock)
        assert sites(lock) == wanted
    assert declares(draft, config.key_path) and not was_edited(draft, lock)
    remove_schema(draft, lock)
    assert (planned(draft), lock) == ({}, Lock())


@pytest.mark.parametrize("config", [Config(), Config(adopted_keys=())], ids=["new", "adopted"])
def test_a_created_file_goes_unless_the_maintainer_added_to_it(tmp_path, config):
    draft, lock = draft_of(tmp_path, {}), Lock()
    assert not holds_only_the_block(draft, ("gpu",)) and not declares(draft, ("gpu",))
    update_schema(draft, config, lock)
    assert holds_only_the_block(draft, ("gpu",))
    remove_schema(draft, lock)
    assert (planned(draft), lock) == ({}, Lock())
    update_schema(draft, config, lock)
    schema = json.loads(draft.read(FILE))
    schema["properties"]["own"] = {}
    draft.write(FILE, json.dumps(schema))
    assert not holds_only_the_block(draft, ("gpu",))
    remove_schema(draft, lock)
    assert (json.loads(draft.read(FILE))["properties"], lock.created) == ({"own": {}}, [FILE])


@pytest.mark.parametrize(("created", "added"), [([], 1), ([FILE], 2)])
def test_a_site_that_the_lock_has_lost_is_taken_over(tmp_path, created, added):
    draft, lock = schema_draft(tmp_path, HAS_GPU), Lock(created=created)
    update_schema(draft, Config(), lock)
    assert sites(lock) == {"properties.gpu": added} and "GPU access" in draft.read(FILE)


@pytest.mark.parametrize(
    ("text", "is_edited"), [(json.dumps(HAS_GPU), True), ("{}", False), (" ", False)]
)
def test_a_part_that_was_deleted_is_not_an_edit(tmp_path, text, is_edited):
    draft, lock = draft_of(tmp_path, {FILE: text}), Lock(schema_sites={("properties", "gpu"): 2})
    assert not was_edited(draft, lock)
    lock.schema_hash = "other"
    assert was_edited(draft, lock) is is_edited
    remove_schema(draft, lock)
    assert draft.read(FILE).strip() in ("{}", "")


@pytest.mark.parametrize("keyword", ["additionalProperties", "unevaluatedProperties", "other"])
def test_a_librarys_keys_are_allowed_if_the_schema_may_be_closed(tmp_path, keyword):
    draft, lock = schema_draft(tmp_path, {keyword: False, **HAS_GPU}), Lock()
    for name in ("old", "lib", "lib"):
        allow_keys(draft, lock, [("gpu",), (name,)])
    added = {} if keyword == "other" else {"lib": {"type": "object"}}
    assert json.loads(draft.read(FILE))["properties"] == {"gpu": {}, **added}


@pytest.mark.parametrize(
    ("text", "words"),
    [("{\n,", f"{FILE}:2"), ("[]", "not an object"), ("[" * 5000, "deep")],
    ids=["syntax", "list", "deep"],
)
def test_a_schema_that_cannot_be_read_is_refused(tmp_path, text, words):
    assert words in str(error_of(declares, draft_of(tmp_path, {FILE: text}), ("gpu",)))


@pytest.mark.parametrize(
    ("ours", "theirs", "created", "settled"),
    [
        ('{"gpu": 1}', '{"gpu": 2}', [], '{"gpu": 1}\n'),
        ("{", "{}", [FILE], "{}\n"),
        ("{", "[", [FILE], ""),
        ("{", "[", [], None),
    ],
)
def test_force_settles_a_conflict_in_chartgens_part(tmp_path, ours, theirs, created, settled):
    draft = draft_of(tmp_path, {FILE: f"<<<<<<< a\n{ours}\n=======\n{theirs}\n>>>>>>> b\n"})
    lock = Lock(created=created, schema_sites={("gpu",): 1})
    if settled is None:
        assert error_of(settle_conflict, draft, lock, force=True).code == "merge-conflict"
    else:
        settle_conflict(draft, lock, force=True)
        assert draft.read(FILE) == settled


def test_the_short_schema_keeps_types_choices_and_minimums():
    settings = short_schema(Config())["properties"]
    assert settings["count"] == {"type": ["integer", "null"], "minimum": 1}
    assert "dra" in settings["access"]["enum"]
    assert not settings.keys() & {"deviceModels", "targets", "compiledRow"}


def test_a_closed_schema_gains_subcharts_and_the_values_that_templates_read(tmp_path):
    own = {"a": CLOSED, "open": {}, "patterns": {**CLOSED, "patternProperties": {"b": {}}}}
    files = {
        FILE: json.dumps({**CLOSED, "properties": own}),
        "Chart.yaml": "dependencies: [{name: sub}, {name: sub, alias: twin}]",
        "values.yaml": "{a: {read: 1, typo: 1}, open: {b: 1}, patterns: {b: 1}}",
        "templates/a.yaml": "{{ .Values.a.read }}",
    }
    draft = draft_of(tmp_path, files)
    declare_own_values(draft)
    gained = {"a": {**CLOSED, "properties": {"read": {}}}, "sub": {}, "twin": {}}
    assert json.loads(draft.read(FILE))["properties"] == own | gained
    assert [(each.code, each.place.key) for each in draft.diagnostics] == [
        ("value-not-declared", "a.typo")
    ]


def test_an_adopted_vendor_may_keep_keys_of_its_own(tmp_path):
    draft = schema_draft(tmp_path, HAS_GPU)
    update_schema(draft, Config(profiles=("amd",), adopted_keys=("amd",)), Lock())
    patterns = json.loads(draft.read(FILE))["properties"]["gpu"]["patternProperties"]
    (rule,) = (rule for pattern, rule in patterns.items() if "amd" in pattern)
    assert "additionalProperties" not in rule
