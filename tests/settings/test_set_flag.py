"""The limits and the errors of `--set`. test_like_helm.py compares the rest with Helm."""

import io

import pytest

from chartgen.settings.set_flag import apply_set, escaped_key
from tests.files.errors import error_of


@pytest.mark.parametrize(
    ("flag", "text", "expected"),
    [
        ("--set", "a={TRUE,False,null,0,+1,-1},b=", {"a": [True, False, None, 0, 1, -1], "b": ""}),
        ("--set", "a={010,1.5,1_0}", {"a": ["010", "1.5", "1_0"]}),
        ("--set", f"a={{{2**63 - 1},{2**63}}}", {"a": [2**63 - 1, str(2**63)]}),
        ("--set", f"a={{{-(2**63)},{-(2**63) - 1}}}", {"a": [-(2**63), str(-(2**63) - 1)]}),
        ("--set", "a[1][1]=x,a[1][0]=y,a[0].b=z", {"a": [{"b": "z"}, ["y", "x"]]}),
        ("--set", "a[0]=1,a[0].b=2,a[0].c=3", {"a": [{"b": 2, "c": 3}]}),
        ("--set", escaped_key("a.,=[\\b") + "=x\\,y", {"a.,=[\\b": "x,y"}),
        ("--set", "{a}=1", {"{a}": 1}),
        ("--set-string", "a=1,b={true}", {"a": "1", "b": ["true"]}),
        ("--set-literal", "a,\\.b={1,\\2}", {"a,\\": {"b": "{1,\\2}"}}),
        ("--set-json", "a= 2.0 ,b=,c=", {"a": 2, "b": None, "c": None}),
        ("--set-json", ' {"a": {"b": 1}} ', {"a": {"b": 1}}),
    ],
)
def test_a_flag_sets_values_and_returns_only_those(flag, text, expected):
    values = {"old": 1}
    assert repr(apply_set(values, text, flag)) == repr(expected)
    assert values == {"old": 1, **expected}


@pytest.mark.parametrize(
    ("flag", "text", "problem"),
    [
        ("--set", "a..b=1", "a key is empty"),
        ("--set", "a[0]x=1", "'x' follows a list index"),
        ("--set", "a.b,c=1", "the key 'a.b' has no value"),
        ("--set", "a={1", "a list must end with }"),
        ("--set", "a." * 31 + "a=1", "the key has more than 31 parts"),
        *(("--set", text, "from 0 to 65536") for text in ("a[0", "a[x]=", "a[-1]=", "a[65537]=")),
        ("--set", "a=1,a.b=1", "'a' is already set, and not to a map"),
        ("--set", "a[0]=1,a[0][0]=1", "'a[0]' is already set, and not to a list"),
        ("--set-json", "a=x", "as for Helm, such as"),
        ("--set-json", "{} x", "more text follows the JSON object"),
        pytest.param("--set-json", "a=" + "[" * 100_000, "nesting 100 deep", id="deep"),
        ("--set-literal", "a", "Write one key=value"),
    ],
)
def test_a_wrong_flag_is_explained(flag, text, problem):
    error = error_of(apply_set, {}, text, flag)
    assert error.place.file == flag and problem in str(error)


def test_the_longest_key_and_list_are_allowed():
    assert str(apply_set({}, "a." * 30 + "a=1")).count("a") == 31
    assert len(apply_set({}, "a[65536]=1")["a"]) == 65537


def test_what_a_flag_set_is_a_copy():
    values = {}
    first = apply_set(values, "a={1}")
    apply_set(values, "a[1]=2")
    assert (first, values) == ({"a": [1]}, {"a": [1, 2]})


def test_a_dash_reads_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"1\n")))
    assert apply_set({}, "a= -", "--set-file") == {"a": "1\n"}
