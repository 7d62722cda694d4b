"""Scalars, `--set` and merging, with real Helm as the oracle."""

import base64
import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from chartgen import ChartgenError
from chartgen.files.yaml import dump, load_map
from chartgen.settings.set_flag import apply_set
from chartgen.settings.settings import read_values
from chartgen.tree.overlay import merge
from chartgen.tree.paths import without_nulls
from tests.support.builders import write_chart, write_files
from tests.support.sampling import examples
from tests.support.tools import HELMS, IS_QUICK, HelmCli

KNOWN = [
    *("y", "yes", "on", "On", "n", "NO", "off", "~", "null", "=", "a:b", "12:30", "2024-01-01"),
    *("0644", "0o644", "08", "0x1F", "0b11", "-0", "+1", "1_000", "_1", "9007199254740992"),
    *("1e3", "1E-2", ".5", "1.", "2.0", "1.2.3", "0x", "1e", "1e999", ".5_0"),
]
NUMBER_LIKE = st.text("0123456789_+-.eExXoObB", min_size=1, max_size=6)


@pytest.fixture(scope="module", params=HELMS[-1:] if IS_QUICK else HELMS)
def helm_values(request, tmp_path_factory):
    """What the chart's .Values are, or None if Helm refuses."""
    template = "kind: V\njson: {{ toJson .Values | b64enc }}\n"
    chart = write_chart(tmp_path_factory.mktemp("values"), {"templates/app.yaml": template})

    def read(*arguments, defaults="", files=()):
        write_files(
            chart, {"values.yaml": defaults, **{f"{n}.yaml": f for n, f in enumerate(files)}}
        )
        flags = [f"--values={chart}/{number}.yaml" for number in range(len(files))]
        outcome = HelmCli(request.param).outcome(chart, None, *arguments, *flags)
        return (
            None if isinstance(outcome, str) else json.loads(base64.b64decode(outcome[0]["json"]))
        )

    return read


def exactly(data):
    """Tells true from 1, and forgets the digits that Helm's floats lose."""
    return json.dumps(json.loads(json.dumps(data), parse_int=float), sort_keys=True).replace(
        "-0.0", "0.0"
    )


@pytest.mark.slow
@examples(3)
@given(st.lists(NUMBER_LIKE, min_size=80, max_size=80))
@example(KNOWN)
def test_scalars_read_as_in_helm(helm_values, words):
    text = "list:\n" + "".join(f"- [{word}]\n" for word in words)
    assert exactly(load_map(text, "test")) == exactly(helm_values(defaults=text))


def test_keys_and_merge_keys_read_as_in_helm(helm_values):
    text = "y: 1\n0x10: 2\n1.50: 3\n'no': 4\n"
    text += "a: &a {p: 1, q: 1}\nb: {p: 2, <<: *a, q: 2}\nc: {<<: [*a, {p: 3, r: 3}]}\n"
    assert load_map(text, "test") == helm_values(defaults=text)


TEXT = st.text(st.characters(codec="utf-8"), max_size=8) | st.text(" \n\t#:-'\"|>\\a{", max_size=6)


@pytest.mark.slow
@examples(3)
@given(st.lists(TEXT | NUMBER_LIKE, min_size=60, max_size=60))
@example([*KNOWN, "<<", "", "a\n", "a\n\n", " a\nb", "---", "a\n...\n"])
def test_what_is_written_reads_back_the_same(helm_values, texts):
    data = {"list": texts, "keys": {text: text for text in texts if text != "<<"}}
    assert load_map(dump(data), "test") == data
    assert helm_values(defaults=dump(data)) == data


KEYS = st.lists(st.sampled_from([".a", ".b", ".c\\.d", "[0]", "[2]"]), max_size=3).map("".join)
WORDS = st.sampled_from(
    ["1", "0", "007", "-3", "1.5", "True", "null", "", "x y", "a\\,b", "a=b", "é"]
)
VALUES = WORDS | st.lists(WORDS, max_size=3).map(lambda words: "{" + ",".join(words) + "}")
ASSIGNMENTS = st.lists(st.builds("k{}={}".format, KEYS, VALUES), min_size=1, max_size=3).map(
    ",".join
)


def set_here(text, flag):
    values = {}
    try:
        apply_set(values, text, flag)
    except ChartgenError:
        return None
    return values


@pytest.mark.slow
@examples(6)
@given(ASSIGNMENTS, st.sampled_from(["--set", "--set-string", "--set-literal"]))
@example("a={x", "--set")
@example("a,b=1", "--set")
@example("a[x]=1", "--set")
@example("a,b\\.c[1].d={x,\\y}=z", "--set-literal")
def test_set_parses_as_in_helm(helm_values, text, flag):
    text += ","  # Helm drops an empty value at the very end of a list entry.
    assert exactly(set_here(text, flag)) == exactly(helm_values(flag, text))


@pytest.mark.parametrize(
    "text",
    [
        'a.b=[1, 2.0, "x,y"] ,c[1]= {"d": "on"},e\\.f="1",g=,h=null',
        "a=text",
        "a=NaN",
        '{"a": 1} x',
    ],
)
def test_set_json_parses_as_in_helm(helm_values, text):
    assert exactly(set_here(text, "--set-json")) == exactly(helm_values("--set-json", text))


@pytest.mark.parametrize("helm_values", ["helm4"], indirect=True)
def test_set_json_merges_a_whole_object_as_in_helm_4(helm_values):
    texts = ['m={"x": 4}', ' {"m": {"w": [1.5, true]}}']
    expected = helm_values(*(f"--set-json={text}" for text in texts))
    assert exactly(read_values((), {"--set-json": texts}).merged) == exactly(expected)


def test_the_set_flags_apply_in_the_order_of_helm(helm_values, tmp_path):
    file = write_files(tmp_path, {"f": "1,é\r\n"}) / "f"
    sets = {
        "--set-literal": ["a=literal"],
        "--set-file": [f"a={file},b={file},l={{{file},{file}}}"],
        "--set-string": ["b=2,c=2"],
        "--set": ["c=3,d=3,m.z=3"],
        "--set-json": ['d=4,m={"x": 4}'],
    }
    arguments = [f"{flag}={text}" for flag, texts in sets.items() for text in texts]
    assert exactly(read_values((), sets).merged) == exactly(helm_values(*arguments))


TREES = st.dictionaries(
    st.sampled_from("abc"),
    st.recursive(
        st.sampled_from([None, False, 0, "", "x", 1, [], [1], [{"a": 1}]]),
        lambda inner: st.dictionaries(st.sampled_from("abc"), inner, max_size=3),
        max_leaves=6,
    ),
)


@pytest.mark.slow
@examples(3)
@given(st.lists(st.tuples(TREES, TREES, TREES), min_size=8, max_size=8))
def test_values_merge_as_in_helm(helm_values, cases):
    """Each case has its own key, so that one run of Helm checks them all."""
    defaults, first, second = (
        {f"case{number}": case[layer] for number, case in enumerate(cases)} for layer in range(3)
    )
    expected = helm_values(
        defaults=dump({"gpu": defaults}), files=[dump({"gpu": first}), dump({"gpu": second})]
    )
    merged = merge([defaults, merge([first, second])])
    assert exactly(without_nulls(merged)) == exactly(without_nulls(expected["gpu"]))
