"""The solver changes values so that a condition holds and Helm still renders the chart."""

import pytest

from chartgen.chart.search import logic
from chartgen.chart.search.logic import UNKNOWN, all_of, any_of, negated
from chartgen.chart.search.reading import Hazard
from chartgen.chart.search.solver import Solver
from tests.chart.search.notation import name_of, read

A, B = logic.Test(("a",)), logic.Test(("b",))
OFF = {"a": False, "b": False, "c": False}
KUBE = ".Capabilities.KubeVersion.Version"


def solver_of(template="", values=OFF, schema=None, kube_versions=""):
    reader, samples = read(template, values, schema)
    routes = reader.whole.routes
    branches = [routes[spot][0] for spot in routes if not isinstance(spot, Hazard)]
    return Solver(reader.whole, samples, kube_versions), branches


def settings_of(state):
    """Write a state's settings in order. A question mark follows each guess."""
    if state is None:
        return None
    return " ".join(
        f"{name_of(path)}={value!r}{'?' * is_guess}" for path, (value, is_guess) in state.settings
    )


def first_branch(*chart, **more):
    solver, branches = solver_of(*chart, **more)
    return settings_of(solver.solve(branches[0], solver.start))


@pytest.mark.parametrize(
    ("condition", "values", "expected"),
    [
        ("@a", "a: 1", ""),
        ("@a", "a: false", "a=True"),
        ("not @a", "a: true", "a=False"),
        ("not @a", "a: x", "a=''?"),
        ("not @a", "a: {b: 1}", "a=None?"),
        (".Values", "", ""),
        ("not .Values", "", None),
        ('eq @a "x"', "", "a='x'"),
        ('eq @a "true"', "", "a=True"),
        ('eq @a "false"', "a: true", "a=False"),
        ('eq @a "true"', "a: x", "a='true'"),
        ('eq @a "3"', "a: 1", "a=3"),
        ('eq @a "3"', "a: 0.5", "a=3"),
        ('eq @a "3"', "a: x", "a='3'"),
        ('eq @a "x"', "a: 1", "a='x'"),
        ('ne @a "x"', "a: x", "a='my-a'?"),
        ('ne @a "x" }}{{ end }}{{ if eq @a "z"', "a: x", "a='z'"),
        ('@a }}{{ end }}{{ if eq @a "z"', "a: ''", "a='my-a'?"),
        ("gt @a 3", "a: 1", "a=4"),
        ("le @a 3", "a: 9", "a=3"),
        ("gt (len @a) 2", "a: [1, 2]", "a=[1, 2, 1]?"),
        ("gt (len @a) 1", "a: []", "a=['my-a', 'my-a']?"),
        ('contains "x" @a', "", "a='x'"),
        ('not (hasPrefix "x" @a)', "a: x", "a='my-a'?"),
        ('contains "{{" @a', "a: '1'", "a='1{{ \"\" }}'?"),
        ('contains @a "xy"', "", "a='xy'"),
        ('contains "{{" @a', "a: x", "a='x{{ \"\" }}'?"),
        ('contains "{{" @a', "a: {b: 1}", "a='b: 1{{ \"\" }}'?"),
        ('hasPrefix "x" @a', "", "a='xsample'?"),
        ('hasSuffix "x" @a', "", "a='samplex'?"),
        ('has "x" @a', "a: [1]", "a=[1, 'x']"),
        ('has "x" @a', "a: text", "a=['x']"),
        ('kindIs "string" @a', "a: {b: 1}", "a='b: 1\\n'?"),
        ('kindIs "string" @a', "a: {}", "a='my-a'?"),
        ('kindIs "string" @a', "a: 1", "a='my-a'?"),
        ('kindIs "slice" @a', "a: {b: 1}", "a=['my-a']?"),
        ('semverCompare ">2.1" @a', "a: 1.0.0", "a='2.2.0'"),
        (f'semverCompare "<1.25" {KUBE}', "", "@kubeVersion='1.24.0'"),
        (f'contains "gke" {KUBE}', "", None),
        (".Release.IsUpgrade", "", "@upgrade=True"),
        ('.Capabilities.APIVersions.Has "x"', "", "@apis.x=True"),
        ('not (.Capabilities.APIVersions.Has "v1")', "", None),
        ("(@a).b", "a: text", None),
        ("(@a).b", "", "a={'my-a': 'sample'}? a.b=True?"),
        ("index @a 0", "a: []", "a=['my-a']? a.0=True?"),
        ("not (index @a 0)", "a: [{b: 1}]", None),
        ("and @a @b", OFF, "a=True b=True"),
        ("any @a @b", OFF, "a=True"),
        ("any @a @b", {**OFF, "b": True}, ""),
        ('all (eq @a "x") (eq @a "z")', "", None),
        ("all (any @a @b) (not @a)", OFF, "b=True"),
        ('any (regexMatch "x" "z") @a', OFF, "a=True"),
        ('all (regexMatch "x" "z") @a', OFF, "a=True"),
    ],
)
def test_the_settings_that_meet_a_condition(condition, values, expected):
    assert first_branch(f"{{{{ if {condition} }}}}{{{{ end }}}}", values) == expected


@pytest.mark.parametrize(
    ("body", "values", "expected"),
    [
        ('{{ required "m" @b }}', OFF, "a=True b=True"),
        ("{{ fail 1 }}", OFF, None),
        ("{{ if not @b }}{{ fail 1 }}{{ end }}", OFF, "a=True b=True"),
        ('{{ if not @b }}{{ required "m" @c }}{{ end }}', OFF, "a=True c=True"),
        ('{{ if @b }}{{ required "m" @c }}{{ end }}', OFF, "a=True"),
        ('{{ if .Files.x }}{{ required "m" @c }}{{ end }}', OFF, "a=True c=True"),
        ("{{ if .Files.x }}{{ fail 1 }}{{ end }}", OFF, "a=True"),
        ('{{ required "m" .Files.x }}', OFF, "a=True"),
        ("{{ upper @d }}", OFF, "a=True d='my-d'?"),
    ],
)
def test_a_hazard_behind_a_branch_is_avoided(body, values, expected):
    assert first_branch(f"{{{{ if @a }}}}{body}{{{{ end }}}}", values) == expected


@pytest.mark.parametrize(("length", "is_solved"), [(11, True), (12, False)])
def test_a_chain_of_repairs_has_a_limit(length, is_solved):
    links = [
        f'{{{{ if @v{n} }}}}{{{{ required "m" @v{n + 1} }}}}{{{{ end }}}}' for n in range(length)
    ]
    solver, branches = solver_of("".join(links))
    assert (solver.solve(branches[0], solver.start) is not None) is is_solved


@pytest.mark.parametrize(("refused", "expected"), [(3, "b=True"), (4, None)])
def test_only_the_first_solutions_are_repaired(refused, expected):
    template = " ".join(f'(.Capabilities.APIVersions.Has "v{n + 2}")' for n in range(refused))
    solver, [refusal] = solver_of(f"{{{{ if any {template} }}}}{{{{ fail 1 }}}}{{{{ end }}}}")
    assert settings_of(solver.solve(any_of([refusal, B]), solver.start)) == expected


@pytest.mark.parametrize(("dead_ends", "expected"), [(148, "a=True"), (149, None)])
def test_the_search_for_a_solution_has_a_limit(dead_ends, expected):
    solver, _ = solver_of()
    condition = logic.Junction(False, (logic.FALSE,) * dead_ends + (A,))
    assert settings_of(solver.solve(condition, solver.start)) == expected


def test_a_hazard_may_be_allowed_and_one_that_the_defaults_pass_is_dropped():
    solver, _ = solver_of("{{ if @a }}{{ fail 1 }}{{ end }}{{ if not @b }}{{ fail 2 }}{{ end }}")
    assert [risk.route for risk in solver.risks] == [A]
    assert settings_of(solver.solve(A, solver.start, "refusal")) == "a=True"


def test_a_route_is_kept_shut_once_its_need_is_given_up():
    solver, _ = solver_of('{{ if @a }}{{ required "m" @b }}{{ end }}', {"a": False, "b": True})
    state = solver.solve(negated(B), solver.start)
    assert (state.kept, solver.solve(A, state)) == ({negated(A), negated(B)}, None)


@pytest.mark.parametrize(
    ("need", "condition"),
    [("(@a).b", negated(A)), ("eq (len @a) 1", logic.Test(("a", "c")))],
)
def test_a_change_above_or_below_a_needed_value_is_checked(need, condition):
    template = f"{{{{ if not ({need}) }}}}{{{{ fail 1 }}}}{{{{ end }}}}"
    solver, _ = solver_of(template, "a: {b: 1}")
    assert solver.solve(condition, solver.start) is None


def test_an_unknown_part_is_no_excuse_for_a_condition_that_can_be_solved():
    solver, _ = solver_of()
    state = solver.solve(negated(A), solver.start)
    assert solver.solve(any_of([A, UNKNOWN]), state) is None


def test_an_empty_parent_is_filled_only_with_a_sample_that_is_allowed():
    solver, _ = solver_of("", "a: {}\nb: false")
    inner = logic.Test(("a", "c"))
    filling, _ = solver.solve(inner, solver.start).settings
    without_key = all_of([negated(logic.Test(("a", "my-a"))), inner])
    assert settings_of(solver.solve(without_key, solver.start)) == "a.c=True?"
    assert settings_of(solver.solve(logic.Test(("b", "c")), solver.start)) == "b.c=True?"
    solver.banned.add(filling.key)
    assert settings_of(solver.solve(inner, solver.start)) == "a.c=True?"


def test_a_banned_value_gives_way_to_the_next():
    solver, _ = solver_of("", "")
    solver.banned.add((("a",), "true"))
    assert settings_of(solver.solve(A, solver.start)) == "a='my-a'?"


def test_the_schema_and_the_charts_range_of_kubernetes_are_respected():
    assert first_branch("{{ if eq @a 1 }}{{ end }}", "", {"a": {"enum": [2]}}) is None
    old = f'{{{{ if semverCompare "<1.25" {KUBE} }}}}{{{{ end }}}}'
    assert first_branch(old, kube_versions=">=1.25") is None


def test_a_comparison_with_a_constant_is_noted_unless_that_is_empty():
    solver, _ = solver_of('{{ if any (eq @a 1) (eq @b "") (gt @c 1) }}{{ end }}')
    assert [solver.samples.is_compared((name,)) for name in "abc"] == [True, False, False]
