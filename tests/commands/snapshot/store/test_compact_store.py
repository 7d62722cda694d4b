"""Storing and restoring loses nothing, whatever the objects."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartgen.commands.snapshot.cases.case_ids import case_id
from chartgen.commands.snapshot.normalise import sort_objects
from chartgen.commands.snapshot.results import Outcome, SnapshotSet
from chartgen.commands.snapshot.store.compact_store import file_text, files_of
from chartgen.commands.snapshot.store.folder import parse_set
from chartgen.tree.paths import canonical
from tests.support.tools import ROUNDS

DEFAULTS = {"a": "1", "own": "x", "b": None}
CASES = [
    case_id(vendor, (o for o in zip(DEFAULTS, labels, strict=True) if o[1] != DEFAULTS[o[0]]))
    for vendor, *labels in itertools.product(["nvidia", "on"], "123", "xy", ["true", "no"])
]
WORDS = st.sampled_from(["a", "b", "a.b", "0", "", "<<", "[a]", '"', "yes", "a b", "a\nb ", "{{"])
SCALARS = st.one_of(
    WORDS, st.sampled_from([0, 1, 1.5, True, False, 2**62, 1e20]), st.text(max_size=3)
)
ITEMS = st.sampled_from(
    [{"name": "x"}, {"name": "y"}, {"name": "x", "v": 1}, {"name": "0"}, {}, None, 1, True]
)
TREES = st.recursive(
    SCALARS | st.lists(ITEMS, max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=5,
)


@st.composite
def manifests(draw):
    name, spec = (
        draw(st.sampled_from(["a", "a (2)", "a-amd"])),
        draw(st.dictionaries(WORDS, TREES, max_size=2)),
    )
    spec["env"] = draw(st.lists(ITEMS, max_size=3))
    if name == "a-amd":
        spec["selector"] = {"matchLabels": {"chartgen/gpu-vendor": "amd"}}
    return canonical({"kind": "DaemonSet", "metadata": {"name": name}, "spec": spec})


@pytest.mark.slow
@settings(max_examples=settings.default.max_examples * (10 if ROUNDS > 1 else 3))
@given(st.lists(manifests(), min_size=1, max_size=5), st.data())
def test_store_and_restore_lose_nothing(objects, data):
    valid = st.lists(st.sampled_from(objects), max_size=3).map(lambda o: Outcome(sort_objects(o)))
    outcomes = valid | st.sampled_from([Outcome(error="one"), Outcome(error="other")])
    cases = {case: data.draw(valid) for case in ("off/default", "off/own=y")}
    names = data.draw(st.lists(st.sampled_from([*CASES, "as-shipped/default", "crds/default"])))
    cases |= {case: data.draw(outcomes) for case in names}
    files = files_of(SnapshotSet("", DEFAULTS, ["own"], cases=cases))
    contents = {name: file_text(name, documents).encode() for name, documents in files.items()}
    assert parse_set(contents, "snapshots").cases == cases
