"""The part of CEL that is evaluated, and the edges at which the answer is "not known"."""

import pytest

from chartgen.commands.fit.judging.cel import fails_on, selects

DEVICE = {
    "driver": "d",
    "attributes": {"zero": {"int": 0}, "odd": {"other": 1}, "beta": {"version": "1.2.3-beta"}},
}
OWN = "device.attributes['d']"
TRUE = [
    "1 < 2 && !(2 < 2) && 2 <= 2 && !(3 <= 2) && 2 >= 2 && !(1 >= 2) && 1 != 2",
    f"-1 < {OWN}['zero']",
    "'aB'.upperAscii() == \"AB\"",
    "'abc'.contains('b') && !'abc'.contains('d')",
    "'abc'.startsWith('a') && !'abc'.startsWith('c')",
    "'abc'.endsWith('c') && !'abc'.endsWith('a')",
    "'a b'.replace(' ', '-') == 'a-b'",
    "'xab'.matches('a?a?a?b?$') && 'xa'.matches('a') && !'x'.matches('a')",
    "semver('1.2.3').major() == 1 && semver('1.2.3').minor() == 2",
    "semver('1.2.3').patch() == 3 && semver('1.2.3').compareTo(semver('1.2.4')) == -1",
    "!device.allowMultipleAllocations",
    "!has(device.attributes['elsewhere'].x)",
    "cel.bind(a, 1, cel.bind(a, 2, a == 2))",
    r"""'\'!' == "'!" && "\"!" == '"!'""",
    "true".ljust(10 * 1024),
]
NOT_KNOWN = [
    "true".ljust(10 * 1024 + 1),
    "1",
    "!1",
    "other",
    "1.5 < 2.5",
    "1 is 1",
    "1 < 2 < 3",
    "[true][0]",
    "'a' in 'abc'",
    "device.driver.x == 1",
    f"{OWN}.odd == 1",
    f"{OWN}.beta.major() == 1",
    f"{OWN}.absent == 1 || other",
    f"other || {OWN}.absent == 1",
    "'a'.replace('a', 'bb') == 'bb'",
    "quantity('1').isLessThan(2)",
    "quantity('1').other(quantity('1'))",
    "'a'.matches('(a*b+c?d{1})')",
    *(f"'a'.matches('{pattern}')" for pattern in ("(a)*", "(a)+", "(a){2}", "[[:alpha:]]", "[")),
]


@pytest.mark.parametrize("expression", TRUE, ids=lambda text: text[:40])
def test_true_expressions(expression):
    assert selects(expression, DEVICE) is True


@pytest.mark.parametrize("expression", NOT_KNOWN, ids=lambda text: text[:40])
def test_expressions_that_are_not_evaluated(expression):
    assert selects(expression, DEVICE) is None


def test_only_a_missing_attribute_is_an_error():
    expressions = [f"{OWN}.absent == 1 // A comment.", "true", "false", "other"]
    assert [fails_on(each, DEVICE) for each in expressions] == [True, False, False, False]
