"""Unquoted scalars have the values that go-yaml 2 gives them."""

import math

import pytest

from chartgen.files.yaml.scalars import as_key, needs_quotes, resolve, whole_if_possible

SPELLINGS = [
    (True, "y Y yes Yes YES true True TRUE on On ON"),
    (False, "n N no No NO false False FALSE off Off OFF"),
    (None, "~ null Null NULL"),
    (math.nan, ".nan .NaN .NAN"),
    (math.inf, ".inf .Inf .INF +.inf +.Inf +.INF -.inf -.Inf -.INF"),
    (10, "10 +10 1_0 1__0_ 0xa 0XA 0o12 0O12 0b1010 0B1010 012 10. 1e1 1E+1 100e-1 .1e2"),
    (-8, "-8 -010 -08 -0x8"),
    (0.55, ".55 .5_5 +0.55"),
    (2**64 - 1, "18446744073709551615"),
    (2.0**64, "18446744073709551616"),
    (-(2**63), "-9223372036854775808"),
    (-(2.0**63), "-9223372036854775809"),
    (0, "0" * 1000),
]


@pytest.mark.parametrize(("value", "texts"), SPELLINGS, ids=range(len(SPELLINGS)))
def test_each_spelling_of_a_value(value, texts):
    assert {repr(resolve(text)) for text in texts.split()} == {repr(value)}


def test_what_only_looks_like_a_value_is_text():
    texts = ["yEs", "_1", "._5", ".5_", "0o8", "0b2", "1e999", "1e", "0x1" + "0" * 16, "0" * 1001]
    assert list(map(resolve, texts)) == texts


def test_each_digit_starts_a_number():
    assert list(map(resolve, "0123456789")) == list(range(10))


def test_a_float_is_whole_while_it_fits_in_64_bits():
    numbers = [2.0**62, 2.0**63, -(2.0**63), 0.5]
    assert [type(whole_if_possible(each)) for each in numbers] == [int, float, float, float]


def test_a_key_is_text_with_the_digits_of_a_short_float():
    keys = [True, False, 16, 0.5, 3.14159265358979, 1e39, -1e39, 0.1 + 0.2]
    assert " ".join(map(as_key, keys)) == "true false 16 0.5 3.1415927 1e+39 -1e+39 0.3"


def test_text_that_any_reader_would_misread_needs_quotes():
    quoted = "on = << 1:30 -1:2:3.5 2024-1-2 2024-01-02T03 2024-01-02t3 0x_ 0b2 0o8 _1 ._5 1e999"
    plain = "a == 1.2.3 1: 2024-01 202-01-01 0x 1Gi"
    assert list(filter(needs_quotes, f"{quoted} {plain}".split())) == quoted.split()
