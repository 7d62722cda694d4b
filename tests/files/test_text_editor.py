"""The editor that gives a YAML or JSON text new data."""

import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from chartgen import ChartgenError
from chartgen.diagnostics import Place
from chartgen.files.yaml import DocumentEdit, dump, load_documents, load_map
from chartgen.files.yaml.editing import edit_document, edit_stream
from chartgen.tree.paths import canonical, clone

HERE = Place("test", 1)
EDITS = {
    "a value keeps its quotes and comment": ("a: 'x'  # c\nb: \"y\"\n", "a: 'z'  # c\nb: \"w\"\n"),
    "a renamed key keeps its line": (
        'l:\n  nvidia.com/gpu:   "2" # two\n  cpu: 0x1\n',
        'l:\n  amd.com/gpu:   "2" # two\n  cpu: 0x1\n',
    ),
    "renamed in braces": ("l: { 'a': 01,  b: 2 }\n", "l: { 'c': 01,  b: 2 }\n"),
    "new lines take the indentation": (
        "a:\n    b:\n      -   c: 1\n",
        "a:\n    b:\n      -   c: 1\n    d:\n        e:\n          -   f: 1\n              g: 2\n",
    ),
    "a new key goes below inner comments": (
        "a:\n  b: 1\n  # c: 2\n\n# Last.\nz: 1\n",
        "a:\n  b: 1\n  # c: 2\nd: 1\n\n# Last.\nz: 1\n",
    ),
    "the key after a dash goes": ("l:\n- a: 1\n  b: 2 # c\n", "l:\n- b: 2 # c\n"),
    "a key comes after a dash": ("l:\n- b: 2 # c\n", "l:\n- a: 1\n  b: 2 # c\n"),
    "an item goes": (
        "l:\n- name: a # 1\n# 2\n- name: b\n  v: 1\n- name: c # 3\n",
        "l:\n- name: a # 1\n# 2\n- name: c # 3\n",
    ),
    "an empty map fills": ("r: {} # c\nz: 1\n", "r: # c\n  a: 1\nz: 1\n"),
    "a map empties": ("r: # c\n  a: 1\nz: 1\n", "r: {} # c\nz: 1\n"),
    "brackets stay": ("l: [a, b, c]\nm: {i: n:1}\n", "l: [b, d]\nm: {i: n:1, j: [1]}\n"),
    "brackets over lines": ("l: [\n  1, # a\n  {}, # b\n]\n", "l: [\n  1, # a\n  x,\n]\n"),
    "after a block of text": ("é: >\n  😀\n\n# c\n", "é: >\n  😀\nb: 1\n\n# c\n"),
    "after a block of text that ends the file": ("a: >\n  x\n  y", "a: >-\n  x\n  y\nb: 1\n"),
    "no final line break": ("a: 1\r\nb: 2", "a: 1\r\nb: 2\r\nc: 3"),
    "only comments": ("# c\n", "# c\na: 1\n"),
    "JSON": (
        '{\n\t"a": "\\/\\ud83d\\ude00",\n\t"b": 1\n}',
        '{\n\t"a": "\\/\\ud83d\\ude00",\n\t"c": {\n\t\t"d": "e"\n\t}\n}',
    ),
    "an alias that changes alike stays": ("a: &x\n  p: 1\nb: *x\n", "a: &x\n  p: 2\nb: *x\n"),
    "an alias that changes alone": ("a: &x [1]\nb: *x\n", "a: &x [1]\nb:\n- 1\n- 2\n"),
    "an alias whose anchor goes": ("a: &x 1\nz: 0\nb: *x\n", "z: 0\nb: 1\n"),
    "a merged key changes": (
        "a: &x {p: 1, q: 1}\nb:\n  <<: *x\n",
        "a: &x {p: 1, q: 1}\nb:\n  <<: *x\n  p: 2\n",
    ),
    "a merged key goes": (
        "a: &x {p: 1, q: 1}\nb:\n  <<: *x\n",
        "a: &x {p: 1, q: 1}\nb:\n  q: 1\n",
    ),
    "a repeated key": ("a: 1\nb: 1\na: 1\nb: 1\n", "b: 1\na: 2\nb: 1\n"),
}


@pytest.mark.parametrize(("old", "new"), EDITS.values(), ids=EDITS)
def test_edits(old, new):
    assert edit_document(old, load_map(new, "new", allow_repeats=True), HERE) == new


@pytest.mark.parametrize("use", ["*x", "{<<: *x}", "{<<: [{}, *x]}"])
@pytest.mark.parametrize("changed", [{"p": 2, "q": 1}, {"p": 1, "q": 1, "r": 1}, {"q": 1}])
def test_an_edit_that_an_anchor_would_carry_is_refused(use, changed):
    data = {"a": changed, "b": {"p": 1, "q": 1}}
    with pytest.raises(ChartgenError) as caught:
        edit_document(f"a: &x {{p: 1, q: 1}}\nb: {use}\n", data, HERE)
    assert (caught.value.code, caught.value.diagnostic.place.line) == ("shared-anchor", 2)


def test_an_edit_that_does_not_read_back_is_refused():
    with pytest.raises(ChartgenError) as caught:
        edit_document("a: |+\n  x\nb: 1\n\nc: 1\n", {"a": "x\n", "c": 1}, HERE)
    assert caught.value.code == "cannot-keep-style"


@pytest.mark.parametrize(
    ("without", "with_new"),
    [
        ("a: 1\n", "new: 1\n---\na: 1\n"),
        ("---\na: 1\n", "---\nnew: 1\n---\na: 1\n"),
        ("# Licence.\n\n# A.\na: 1\n", "# Licence.\n\nnew: 1\n---\n# A.\na: 1\n"),
        ("z: 1\r\n---\r\na: 1", "z: 1\r\n---\r\nnew: 1\r\n---\r\na: 1"),
    ],
)
def test_a_document_comes_and_goes(without, with_new):
    *others, last = map(DocumentEdit, load_documents(without, "test"))
    assert edit_stream([*others, last._replace(before=[{"new": 1}])]) == with_new
    documents = load_documents(with_new, "test")
    assert edit_stream([DocumentEdit(d, "new" in d.data) for d in documents]) == without


WORDS = st.sampled_from(
    ["a", "b", "name", "x/gpu", "z/gpu", "on", "", "é 😀", "a: #b", "x\ny\n", "x\n\ny", "'", "{{"]
)
TREES = st.recursive(
    WORDS | st.sampled_from([None, True, 0, 1, 1.5]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=10,
)
MAPS = st.dictionaries(WORDS, TREES, min_size=1, max_size=4)
WRITERS = [
    dump,
    lambda data: dump(data).replace("\n", "\r\n"),
    lambda data: dump(data).removesuffix("\n"),
    lambda data: "".join(
        f"{line}\n" if line.startswith(("  ", "-")) or not line else f"# c\n{line} # d\n"
        for line in dump(data).splitlines()
    ),
    lambda data: yaml.safe_dump(data, indent=4, width=20),
    lambda data: yaml.safe_dump(data, default_flow_style=None, width=20),
    lambda data: yaml.safe_dump(data, default_flow_style=True, width=20),
    lambda data: json.dumps(data, separators=(",", ":")),
    lambda data: json.dumps(data, indent="\t"),
    lambda data: "# c\n" + json.dumps(data, indent=1, ensure_ascii=False).replace("\n", " # c\n"),
]


def collections_in(tree):
    if isinstance(tree, dict | list):
        yield tree
        for child in tree.values() if isinstance(tree, dict) else tree:
            yield from collections_in(child)


def change_something(draw, tree):
    holder = draw(st.sampled_from(list(collections_in(tree))))
    entries = list(holder.items()) if isinstance(holder, dict) else list(enumerate(holder))
    start = draw(st.integers(0, len(entries)))
    added = draw(st.lists(st.tuples(WORDS, TREES), max_size=2))
    entries[start : start + draw(st.integers(0, 2))] = clone([list(each) for each in added])
    holder.clear()
    if isinstance(holder, dict):
        holder.update(entries)
    else:
        holder.extend(value for _, value in entries)


@pytest.mark.slow
@settings(max_examples=settings.default.max_examples * 5)
@given(MAPS, st.sampled_from(WRITERS), st.integers(1, 4), st.data())
def test_any_deletions_and_insertions_read_back(old, write, count, data):
    text = write(old)
    new = load_map(text, "test")
    assert edit_document(text, new, HERE) == text
    for _ in range(count):
        change_something(data.draw, new)
    edited = edit_document(text, new, HERE)
    assert canonical(load_map(edited, "test")) == canonical(new)
    if write in WRITERS[-3:-1]:
        assert json.loads(edited) == new
    else:
        assert yaml.safe_load(edited) == new
