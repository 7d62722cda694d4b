"""The limits hold exactly."""

import io
import json
from types import MappingProxyType

import pytest

from chartgen.diagnostics import Place
from chartgen.files import reading
from chartgen.files.plain_data import plain_data
from chartgen.files.yaml import load_documents
from tests.files.errors import code_and_place, error_of


def nested(depth, inside="1"):
    return "[" * depth + inside + "]" * depth


@pytest.mark.parametrize(
    "read",
    [
        lambda depth: load_documents(nested(depth), "f"),
        lambda depth: load_documents("{a: " * depth + "}" * depth, "f"),
        lambda depth: load_documents(f"[&a [{{b: 1}}, 1], {nested(depth - 3, '*a')}]", "f"),
        lambda depth: plain_data(json.loads(nested(depth)), Place("f")),
        lambda depth: plain_data(json.loads(nested(depth - 1, "{}")), Place("f")),
    ],
)
def test_nesting_may_be_as_deep_as_the_limit_and_no_deeper(read):
    assert read(100)
    assert error_of(read, 101).message == "the input is over the limit of nesting 100 deep."


@pytest.mark.parametrize(
    ("anchored", "nodes"), [("1", 1), ("x" * 63, 1), ("x" * 64, 2), ("{k: [1, 2]}", 5)]
)
def test_the_aliases_of_all_documents_count_together(monkeypatch, anchored, nodes):
    text = f"---\n- &a {anchored}\n- *a\n" * 2
    monkeypatch.setattr("chartgen.files.yaml.reader.MAX_ALIAS_NODES", 2 * nodes)
    assert len(load_documents(text, "f")) == 2
    monkeypatch.setattr("chartgen.files.yaml.reader.MAX_ALIAS_NODES", 2 * nodes - 1)
    assert code_and_place(load_documents, text, "f") == ("limit-exceeded", "f:6")


def test_input_may_be_as_large_as_the_limit_and_no_larger(monkeypatch):
    reading.check_size(2**26, "f")
    assert "of 64 MiB of input" in error_of(reading.check_size, 2**26 + 1, "f").message
    monkeypatch.setattr(reading, "MAX_INPUT_BYTES", 2)
    assert code_and_place(reading.read_stream, io.BytesIO(b"abc"), "f") == ("limit-exceeded", "f")


def test_python_data_is_limited_to_what_json_has():
    data = plain_data(MappingProxyType({"a": (2.0, 2.5, True)}), Place("f"))
    assert repr(data) == "{'a': [2, 2.5, True]}"
    infinite = {"a": [float("inf")]}
    assert code_and_place(plain_data, infinite, Place("f")) == ("invalid-values", "f: a[0]")
    assert error_of(plain_data, float("nan"), Place("f")).place == Place("f")
