"""How markers are put under keys, and read back from a render."""

import pytest

from chartgen.commands.values.probing import probe, with_addition
from chartgen.commands.values.renders import Assignment, as_values
from chartgen.diagnostics import ChartgenError
from tests.commands.values.builders import AMD, A, B, goal, job, key, limits, output, scope

MARKER = "chartgenprobe0x"
MARKED = {"name": MARKER, "value": "1"}
MARKED_LIMIT = limits(f"example.com/{MARKER}")


def renders_of(keys, *, fail):
    """List the keys that each render of a probe sets."""
    groups = []

    def render(assignments):
        groups.append(" ".join(".".join(each.path) for each in assignments))
        if fail:
            raise ChartgenError("gpu-off", key="gpu")
        return output(job())

    probe(goal(job(), job()), scope(), keys, render)
    return groups


def test_another_shape_of_a_key_waits_and_a_key_inside_it_is_dropped():
    keys = [key("a.b", "env"), key("a", "env"), key("a", "env", "map"), key("c.d", "env")]
    assert renders_of(keys, fail=False) == ["a c.d", "a"]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("env env env", "a b c|a|b c|b|c"),
        ("env volumes resources", "a b c|b c|a|b|c"),
        ("volumes resources volumes affinity", "a b c d|a c|b d|a|c|b|d"),
    ],
)
def test_keys_that_fail_together_are_tried_in_halves(fields, expected):
    keys = [key(name, field) for name, field in zip("abcd", fields.split(), strict=False)]
    assert renders_of(keys, fail=True) == expected.split("|")


def test_a_probe_gives_up_after_24_renders():
    assert len(renders_of([key(f"a{number}", "env") for number in range(20)], fail=True)) == 24


@pytest.mark.parametrize(
    ("field", "before", "rendered", "shared_and_displacing"),
    [
        ("env", [A], [job(env=[A, MARKED, MARKED])], [(False, False)]),
        ("env", [A, B], [job(env=[A, MARKED])], [(False, True)]),
        ("env", None, [job(env=[MARKED]), job("other", env=[MARKED])], [(True, False)]),
        ("env", None, [job(env=[{"name": "A", "value": MARKER}])], []),
        ("env", None, [job(env={MARKER: "1"})], []),
        ("env", None, [job(env=[{"name": "chartgenprobe10x"}])], []),
        ("env", None, [job(resources=MARKED_LIMIT)], []),
        ("volumeMounts", None, [job(env=[MARKED])], []),
        ("volumeMounts", [A], [job(volumeMounts={"A": MARKER})], [(False, True)]),
        ("resources", limits("cpu"), [job(resources=MARKED_LIMIT)], [(False, True)]),
        ("resources", {"requests": {}}, [job(resources=MARKED_LIMIT)], [(False, False)]),
        (
            "resources",
            limits("cpu"),
            [job(resources={**limits("cpu", 2), "a": MARKER})],
            [(False, False)],
        ),
    ],
)
def test_a_key_reaches_the_field_that_shows_its_marker(
    field, before, rendered, shared_and_displacing
):
    target = goal(job(**{field: before}), job(env=[B], volumeMounts=[B], resources=limits(AMD)))
    reaches = probe(target, scope(), [key("a", field)], lambda _: output(*rendered))
    found = [(change.field.name, *each[3:]) for change in reaches for each in reaches[change]]
    assert found == [(field, *flags) for flags in shared_and_displacing]


@pytest.mark.parametrize(
    ("present", "shape", "expected"),
    [
        (None, "plain", [B]),
        ([A], "plain", [A, B]),
        ({"A": "1"}, "map", {"B": "1"}),
        ("", "text", "- name: B\n  value: '1'\n"),
        ("- own\n\n", "text", "- own\n- name: B\n  value: '1'\n"),
    ],
)
def test_an_addition_repeats_what_helm_would_not_merge(present, shape, expected):
    value = with_addition(scope({"a": present}), key("a", "env", shape), [B]).value
    assert (value.replace('"', "'") if shape == "text" else value) == expected


@pytest.mark.parametrize(
    ("assigned", "expected"),
    [
        ([("a.b", {"c": None}), ("a.b", {"d": 1})], {"a": {"b": {"c": None, "d": 1}}}),
        ([("a", {"b": 1}), ("a", [1]), ("c", [1]), ("c", {"d": 1})], {"a": [1], "c": {"d": 1}}),
        ([("top.0.a", {"b": None, "c": 2})], {"top": [{"a": {"c": 2}}]}),
        ([("top.0.x.y", 1), ("top.0.a.b", 2)], {"top": [{"a": {"b": 2}, "x": {"y": 1}}]}),
        ([("top.0", {"x": 1})], {"top": [{"a": {"b": 1}, "x": 1}]}),
    ],
)
def test_assignments_merge_even_inside_a_list(assigned, expected):
    chart = scope({"top": [{"a": {"b": 1}}]})
    assignments = [Assignment(chart, key(path, "env").path, value) for path, value in assigned]
    assert as_values(assignments) == expected
    assert chart.values == {"top": [{"a": {"b": 1}}]}
