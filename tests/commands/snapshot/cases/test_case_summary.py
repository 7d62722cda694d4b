"""A set of cases is described by what they share."""

from itertools import product

import pytest

from chartgen.commands.snapshot.cases.case_summary import describe_cases

LABELS = {f"{v}/{a}{b}": {"vendor": v, "a": a, "b": b} for v, a, b in product("nm", "123", "xy")}
OTHERS = "off/a off/b off/c as-shipped/a crds/a files/a files/b detected/a detected/b"
OPTIONS = "options/a options/b options/c options/d options/e"
LABELS |= {case: {"vendor": case.split("/")[0]} for case in f"{OTHERS} {OPTIONS}".split()}


def only(vendor, a, b):
    return f"the 1 with vendor={vendor} and a={a} and b={b}"


@pytest.mark.parametrize(
    ("cases", "failing", "description"),
    [
        (" ".join(LABELS), "n/1x", "all 26"),
        (" ".join(list(LABELS)[1:]), "n/1x", "all 25 valid"),
        (" ".join(list(LABELS)[:12]), "", "all 12 with GPU access on"),
        ("n/1x n/1y n/2x n/2y", "m/1x", "all 4 with vendor=n and a=1|2"),
        ("n/1x n/1y n/2x", "n/2y", "all 3 valid with vendor=n and a=1|2"),
        ("n/1x", "n/1x", only("n", 1, "x")),
        ("n/1x", "m/1x n/1y n/2x n/3x", "the 1 valid with vendor=n and a=1"),
        ("n/1x m/2y", "", f"{only('m', 2, 'y')}; {only('n', 1, 'x')}"),
        ("m/1x n/1x n/2y", "", f"all 2 with a=1 and b=x; {only('n', 2, 'y')}"),
        ("n/1x n/2y m/3x", "", f"{only('m', 3, 'x')}; {only('n', 1, 'x')}; {only('n', 2, 'y')}"),
        ("n/1x n/2y m/2x m/1y", "", "4 of the 8 with a=1|2"),
        ("off/b off/a", "", "off/a, off/b"),
        ("off/a off/b off/c crds/a as-shipped/a", "", "as-shipped/a; crds/a; GPU access off"),
        ("detected/a detected/b files/a files/b", "", "all 2 in files/; all 2 in detected/"),
        ("files/a", "files/b", "files/a"),
        (OPTIONS[10:], "", "options/b, options/c, options/d and 1 more"),
        (OPTIONS[10:], "options/a", "all 4 in options/"),
        ("n/1x off/a files/a", "", f"files/a; off/a; {only('n', 1, 'x')}"),
    ],
)
def test_cases_are_described_in_the_fewest_phrases(cases, failing, description):
    assert describe_cases(cases.split(), LABELS, failing.split()) == description
