"""The editor that gives a YAML or JSON text new data."""

import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from chartgen import ChartgenError
from chartgen.diagnostics import Place
from chartgen.files.yaml import DocumentEdit, dump, load_documents, load_map
from chartgen.files.yaml.editing import changes_anything, edit_document, edit_stream
from chartgen.files.yaml.editing.document import holds
from chartgen.tree.paths import canonical, clone
from tests.files.errors import code_and_place, error_of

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
    "an empty text": ("", "a: 1\n"),
    "the root empties": ("a: 1\n# c\n", "{}\n# c\n"),
    "old Mac line endings": ("# c\ra: [\r  1,\r  2\r]\rb: 1\r", "# c\ra: [\r  1\r]\rb: 1\rc: 1\r"),
    "a first key goes above comments": (
        "m:\r\n  # c\r\n  b: 1\r\n",
        "m:\r\n  a: 2\r\n  # c\r\n  b: 1\r\n",
    ),
    "a first item": ("l:\n- b\n", "l:\n- 1\n- b\n"),
    "a removed key leaves its comments": ("a:\n  # c\n  b: |\n    # text\nz: 1\n", "  # c\nz: 1\n"),
    "a key with an anchor": ("&k a: 1\nb: *k\n", "&k a: 2\nb: *k\n"),
    "an anchor stays on a new value": ("a: &x 1\nb: [&y 1]\n", "a: &x\n- 2\nb: [&y 2]\n"),
    "an alias becomes a scalar": ("a: &x 1\nb: *x\n", "a: &x 1\nb: 2\n"),
    "an alias in a list grows": ("a: &x {p: 1}\nl:\n- *x\n", "a: &x {p: 1}\nl:\n- p: 1\n  q: 1\n"),
    "a tagged map": ("a: !!map {b: 01}\n", "a: !!map {b: 01, c: 1}\n"),
    "a pair without braces stays": ("l: &l [a: 1]\n", "l: &l [a: 1, b]\n"),
    "a pair without braces changes": ("l: [a: 1]\n", "l: [{a: 2}]\n"),
    "a key without a value": ("m: {a, b: }\nz:\n", "m: {a: 1, b: 2 }\nz: 1\n"),
    "a long key goes": ("? a\n: 1\nm: {? a : 1, ? b : 2, c: 3}\n", "m: {c: 3}\n"),
    "an inline merge stays": (
        "m:\n  <<: &x {p: 1}\nb: *x\n",
        "m:\n  <<: &x {p: 1}\n  q: 1\nb: *x\n",
    ),
    "the first merged map wins": (
        "<<: [{p: 1}, {p: 2, r: 1}]\nq: 1\n",
        "<<: [{p: 1}, {p: 2, r: 1}]\nq: 2\n",
    ),
    "two anchors are merged": (
        "a: &x {p: 1}\nb: &y {r: 1}\nm: {<<: [*x, *y], q: 1}\n",
        "a: &x {p: 1}\nb: &y {r: 1}\nm: {<<: [*x, *y], q: 2}\n",
    ),
    "an inline merge with an override": ("<<: {p: 1, q: 1}\np: 2\n", "<<: {p: 1, q: 1}\np: 3\n"),
    "a text with empty lines loses one": ("a: |+\n  x\n\n", "a: |\n  x\n"),
    "a merge whose anchor goes": ("a: &x {p: 1}\nz: 0\nb:\n  <<: *x\n", "z: 0\nb:\n  p: 1\n"),
    "a block of text changes": ("a: | # c\n  x\n", "a: |- # c\n  x\n\n  z\n"),
    "a kept line break goes": ("a: |+\n  x\n", "a: x\n"),
    "a block of text becomes a number": ("a: |\n  1\n", "a: 1\n"),
    "after empty lines of text": ("a: |+\n\nb: |+\n  x\n\n", "a: |+\n\nc: 1\nb: |+\n  x\n\nd: 1\n"),
    "a comment that text would absorb": ("a: 1\n  # c\n", 'a: "x\\nz"\n  # c\n'),
    "quotes stay if they can": ("a: 'x'\nb: 'x'\nc: 'x'\n", "a: 'it''s'\nb: \"x\\tz\"\nc: 1\n"),
    "quotes in brackets": ("l: ['x', \"x\", 'x']\n", 'l: [\'a\', "é", "a\\nb"]\n'),
    "a character that needs an escape": ('a: "x"\n', 'a: "\\x7F"\n'),
    "brackets change their kind": ("a: [1]\nb: [1]\nc: [1]\n", "a: {d: 1}\nb: 1\nc: [x]\n"),
    "braces lose every key": ("m: { a: 1 }\n", "m: {b: 2}\n"),
    "brackets gain at the start": (
        "l: [c]\nm: [\n  c\n]\n",
        "l: [1, 2, c]\nm: [\n  1,\n  c,\n  2\n]\n",
    ),
    "brackets lose the end": ("l: [a, b , c]\nm: [a, b,]\n", "l: [a]\nm: [a,]\n"),
    "an item at the end of a line goes": ("l: [a, b, # c\n  d]\n", "l: [a,  # c\n  d]\n"),
    "the commonest indentation": (
        "a:\n b: 1\nc:\n   d: 1\ne:\n   f: 1\nl:\n-\n    a: 1\n",
        "a:\n b: 1\nc:\n   d: 1\ne:\n   f: 1\nl:\n-\n    a: 1\nm:\n   k:\n   - - 1\n",
    ),
    "a block list becomes a map": ("a:\n- 1\n", "a:\n  b: 1\n"),
    "a quoted text becomes a map": ("a: 'x'\n", "a:\n  b: 1\n"),
    "a quoted key is no boolean": ("'on':  1\n", "'on':  2\n"),
    "a new name in braces needs quotes": ("m: {a: 01}\n", 'm: {"b,c": 01}\n'),
    "an override is no part of an anchor": (
        "m:\n  <<: &x {p: 1}\n  p: 2\nb: *x\n",
        "m:\n  <<: &x {p: 1}\n  p: 2\nb:\n  p: 2\n",
    ),
    "JSON on one line": ('{"a": 1}', '{"a": ["é"], "b": {"c": null}}'),
}


@pytest.mark.parametrize(("old", "new"), EDITS.values(), ids=EDITS)
def test_edits(old, new):
    assert edit_document(old, load_map(new, "new", allow_repeats=True), HERE) == new


@pytest.mark.parametrize("use", ["*x", "{<<: *x}", "{<<: [{},\n  *x]}"])
@pytest.mark.parametrize("changed", [{"p": 2, "q": 1}, {"p": 1, "q": 1, "r": 1}, {"q": 1}])
def test_an_edit_that_an_anchor_would_carry_is_refused(use, changed):
    data = {"a": changed, "b": {"p": 1, "q": 1}}
    with pytest.raises(ChartgenError) as caught:
        edit_document(f"a: &x {{p: 1, q: 1}}\nb: {use}\n", data, HERE)
    line = 2 + use.count("\n")
    assert (caught.value.code, caught.value.diagnostic.place.line) == ("shared-anchor", line)


@pytest.mark.parametrize(
    ("old", "data", "new"),
    [
        ("# c\n", None, "# c\n"),
        ("a: 1\n", [1], "- 1\n"),
        ("a: 1\n", "on", '"on"\n'),
        ("-   a: 1\n-   ~\n", [{"a": 1}, None, [1, 2]], "-   a: 1\n-   ~\n-   -   1\n    -   2\n"),
        ("-   a: 1\n-   {}\n", [{"a": 1}, {"b": 1}], "-   a: 1\n-   b: 1\n"),
        ("p: 1\n<<: {q: 1}\n", {"p": 1, "r": 2, "q": 1}, "p: 1\n<<: {q: 1}\nr: 2\n"),
    ],
)
def test_edits_to_given_data(old, data, new):
    assert edit_document(old, data, HERE) == new


def test_a_shared_anchor_is_found_without_a_known_line():
    text, data = "a: &x 1\nb: *x\n", {"a": 2, "b": 1}
    assert code_and_place(edit_document, text, data, Place("f", 5)) == ("shared-anchor", "f:6")
    assert error_of(edit_document, text, data, Place()).place == Place(line=2)


def test_invalid_yaml_holds_nothing():
    assert not holds("[", [])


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


NEW = [{"k": {"m": 1}}]


@pytest.mark.parametrize(
    ("text", "edits", "expected"),
    [
        ("", [{"after": NEW}], "k:\n  m: 1\n"),
        ("a:\n b: 1", [{"after": NEW * 2}], "a:\n b: 1" + "\n---\nk:\n m: 1" * 2 + "\n"),
        ("1\n---2\n", [{}, {"before": [3]}], "1\n---\n3\n---2\n"),
        ("1\n---\n# L\n\n# 2\n2\n", [{}, {"is_changed": True}], "1\n---\n# L\n\n"),
        ("# 1\n1\n--- \n2\n", [{"is_changed": True}, {}], "# 1\n2\n"),
        ("1\r---\r2\r", [{"is_changed": True, "data": [1, 2]}, {}], "- 1\r- 2\r---\r2\r"),
        ('{"a": 1}{"b": 1}', [{}, {"after": [{"c": 1}]}], '{"a": 1}{"b": 1}\n{\n  "c": 1\n}\n'),
    ],
)
def test_a_stream_keeps_its_separators_and_headers(text, edits, expected):
    pairs = zip(load_documents(text, "test"), edits, strict=True)
    document_edits = [DocumentEdit(document, **edit) for document, edit in pairs]
    assert changes_anything(document_edits)
    assert edit_stream(document_edits) == expected


def test_a_stream_that_does_not_read_back_is_refused():
    (document,) = load_documents("a: |\n  x", "test")
    assert not changes_anything([DocumentEdit(document)])
    edits = [DocumentEdit(document, after=NEW)]
    assert code_and_place(edit_stream, edits) == ("cannot-keep-style", "test")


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
