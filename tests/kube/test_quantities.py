from fractions import Fraction

import pytest

from chartgen.kube.quantities import format_quantity, is_placeholder, parse_quantity


def test_each_unit_has_its_factor():
    decimal = [parse_quantity(f"2{unit}") for unit in ("n", "u", "m", "", *"kMGTPE")]
    assert decimal == [2 * Fraction(1000) ** power for power in range(-3, 7)]
    binary = [parse_quantity(f"2{unit}i") for unit in "KMGTPE"]
    assert binary == [2 * 1024**power for power in range(1, 7)]


def test_only_the_forms_of_kubernetes_are_quantities():
    halves = (0.5, " +.5\n", "5E-1", "0.05e+001", "500.m")
    assert {parse_quantity(each) for each in halves} == {Fraction(1, 2)}
    others = ("", "-1", "1K", "1ki", ".", "1e1000", "1 m", None, True)
    assert {parse_quantity(each) for each in others} == {None}
    assert parse_quantity("9" * 5000) == 10**100 - 1


def test_a_variable_is_a_placeholder():
    variables = ["${A}", "$a", "$(_A)", "1${A}"]
    assert list(filter(is_placeholder, [*variables, "$1", "A", ["$A"]])) == variables


@pytest.mark.parametrize(
    ("resource", "amount", "text"),
    [
        ("cpu", Fraction(2, 3), "667m"),
        ("cpu", 1024, "1024"),
        ("example.com/gpu", 1024, "1024"),
        ("memory", 0, "0"),
        ("memory", 1025, "1025"),
        ("memory", 3 * 2**10, "3Ki"),
        ("memory", 1536 * 2**20, "1536Mi"),
        ("memory", 2**30, "1Gi"),
        ("memory", 2**50, "1024Ti"),
    ],
)
def test_an_amount_is_written_in_its_largest_whole_unit(resource, amount, text):
    assert format_quantity(resource, Fraction(amount)) == text
