"""A change to a built object reaches the source that has the field."""

import pytest

from chartgen.commands.render.overlays.carrying import SourceMap, carry, carry_into_operations
from tests.support.builders import parse

A, B, C = "{name: a}", "{name: b}", "{name: c}"


def data(text):
    return parse(text)[0]


# Each row has the old object, the new one, the sources, and the sources afterwards.
CARRIED = {
    "new field": ("{}", "{a: 1}", "[{}, {}]", "[{}, {a: 1}]"),
    "replacing field": ("{a: 1}", "{b: 2}", "[{a: 1}, {}]", "[{b: 2}, {}]"),
    "field that the build drops": ("{}", "{a: 1}", "[{a: 2}, {}]", "[{a: 2}, {}]"),
    "last value": ("{a: 2}", "{a: 3}", "[{a: 1}, {a: 2}, {}]", "[{a: 1}, {a: 3}, {}]"),
    "value set elsewhere": ("{a: 2}", "{a: 3}", "[{a: 2}, {a: 1}]", "[{a: 2}, {a: 1}]"),
    "value in no source": ("{a: 2}", "{a: 3}", "[{}]", "[{}]"),
    "true is not 1": ("{a: 1}", "{a: true}", "[{a: 1}]", "[{a: true}]"),
    "unchanged": ("{a: {}}", "{a: {}}", "[{a: {}}]", "[{a: {}}]"),
    "removal": ("{a: 1, b: 1}", "{b: 1}", "[{a: 0, b: 1}, {a: 1, c: 1}]", "[{b: 1}, {c: 1}]"),
    "resource": ("{o/g: 2}", "{p/g: 3}", "[{o/g: 1}, {o/g: 2}]", "[{p/g: 1}, {p/g: 3}]"),
    "other renamed key": ("{a: 2}", "{b: 2}", "[{a: 1}, {a: 2}]", "[{}, {b: 2}]"),
    "removed resource": ("{o/g: 2}", "{}", "[{o/g: 2}]", "[{}]"),
    "null to map": ("{a: null}", "{a: {b: 1}}", "[{a: null}, {}]", "[{a: {b: 1}}, {}]"),
    "map to null": ("{a: {b: 1}}", "{a: null}", "[{a: {b: 1}}, {}]", "[{a: null}, {}]"),
    "own map": ("{a: {}}", "{a: {b: 1}}", "[{a: {}}, {}]", "[{a: {b: 1}}, {}]"),
    "map in no source": ("{a: {}}", "{a: {b: 1}}", "[{}, {}]", "[{}, {a: {b: 1}}]"),
    "emptied map": ("{a: {b: 1}}", "{a: {}}", "[{a: null}, {a: {b: 1}}]", "[{a: null}, {}]"),
    "new entry": (
        f"{{e: [{A}, {B}]}}",
        f"{{e: [{A}, {B}, {C}]}}",
        f"[{{e: [{A}]}}, {{e: [{B}]}}, {{}}]",
        f"[{{e: [{A}]}}, {{e: [{B}, {C}]}}, {{}}]",
    ),
    "entry that the build drops": ("{e: []}", f"{{e: [{A}]}}", *[f"[{{e: [{A}]}}]"] * 2),
    "removed entry": (
        f"{{e: [{A}, {B}]}}",
        f"{{e: [{B}]}}",
        f"[{{e: null}}, {{e: [{A}, {B}]}}, {{e: [{A}]}}]",
        f"[{{e: null}}, {{e: [{B}]}}, {{}}]",
    ),
    "changed entry": (
        f"{{e: [{A}, {B}]}}",
        f"{{e: [{{name: a, v: 1}}, {B}]}}",
        f"[{{e: [{A}]}}, {{e: [{A}, {B}]}}]",
        f"[{{e: [{A}]}}, {{e: [{{name: a, v: 1}}, {B}]}}]",
    ),
    "loses its names": (f"{{e: [{A}]}}", "{e: [1]}", f"[{{e: [{A}]}}]", "[{e: [1]}]"),
    "gains names": ("{e: [1]}", f"{{e: [{A}]}}", "[{e: [1]}]", f"[{{e: [{A}]}}]"),
}


@pytest.mark.parametrize(("old", "new", "given", "expected"), CARRIED.values(), ids=CARRIED)
def test_a_change_goes_into_the_source_that_sets_the_field(old, new, given, expected):
    sources = data(given)
    carry([SourceMap(source) for source in sources], data(old), data(new))
    assert repr(sources) == repr(data(expected))  # Unlike `==`, this tells true from 1.


def test_a_patch_for_several_objects_is_changed_but_gains_nothing():
    old = "{v: 1, m: {a: 1}, e: [{name: a}]}"
    new = "{v: 2, w: 1, m: {a: 1, b: 1}, e: [{name: a, v: 1}, {name: b}]}"
    patch = SourceMap(data(old), may_add_fields=False)
    carry([patch], data(old), data(new))
    assert patch.data == data(old) | {"v": 2}


def add(path, value, op="add"):
    return {"op": op, "path": path, "value": value}


@pytest.mark.parametrize(
    ("old", "new", "operation", "expected"),
    [
        ("{a: 1}", "{a: 2, b: 3}", add("/a", 1), [add("/a", 2)]),
        ("{a: 1}", "{a: 2}", add("/a", 1, "replace"), [add("/a", 2, "replace")]),
        ("{a: 1}", "{}", add("/a", 1, "test"), [add("/a", 1, "test")]),
        ("{a: 1}", "{}", add("/a", 1), []),
        ("{a: {b: 1}}", "{}", add("/a/b", 1), []),
        ("{a: {b: {c: 1}}}", "{a: null}", add("/a/b", {"c": 1}), []),
        ("{a: {b: 1, c: 1}}", "{a: {b: 2, c: 1}}", add("/a", {"b": 1}), [add("/a", {"b": 2})]),
        ("{}", "{a: {b: 1}}", add("/a", {}), [add("/a", {"b": 1})]),
        ("{a: null}", "{a: {b: 1}}", add("/a", None), [add("/a", {"b": 1})]),
        ("{a/b: [{c: 1}]}", "{a/b: [{c: 2}]}", add("/a~1b/0/c", 1), [add("/a~1b/0/c", 2)]),
        ("{o~1/g: 1}", "{p~/g: 1}", add("/o~01~1g", 1, "replace"), [add("/p~0~1g", 1)]),
        ("{m: {o/g: 1}}", "{m: {p/g: 2}}", add("/m/o~1g", 1), [add("/m/p~1g", 2)]),
        ("{}", "{}", add("/gone/a", 1), [add("/gone/a", 1)]),
        ("{a: [1, 2]}", "{a: [2]}", add("/a/-", 1), []),
        ("{a: [1]}", "{}", add("/a/-", 1), []),
        ("{a: [1, 2]}", "{a: [1]}", add("/a/-", 1), [add("/a/-", 1)]),
        ("{a: [2]}", "{a: []}", add("/a/-", 1), [add("/a/-", 1)]),
        ("{a: [1]}", "{a: []}", add("/a/0", 1), [add("/a/0", 1)]),
    ],
)
def test_an_operation_follows_the_field_that_it_sets(old, new, operation, expected):
    other = {"op": "remove", "path": "/z"}
    operations = [other, operation]
    carry_into_operations(operations, data(old), data(new))
    assert operations == [other, *expected]


def test_the_last_operation_stays():
    operations = [add("/a", 1), add("/b", 1), add("/c", 1)]
    carry_into_operations(operations, {"a": 1, "b": 1, "c": 1}, {})
    assert operations == [add("/c", 1)]
