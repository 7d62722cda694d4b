"""The walk of the templates finds routes, hazards, and what each action reads and prints."""

import pytest

from chartgen.chart.coverage.branches import ChartTemplates
from chartgen.chart.go_tree import parse, walk
from chartgen.chart.search.reading import Hazard
from chartgen.chart.search.sites import Print
from chartgen.chart.search.surroundings import Surroundings, surroundings
from tests.chart.bugs.made_up import FILE, package_of
from tests.chart.search.notation import condition_text, in_full, name_of, options_text, read, table


def helper(body, name="h"):
    return f'{{{{ define "{name}" }}}}{body}{{{{ end }}}}'


def output_of(template):
    reader, _ = read(template, {"map": {"x": 1, "y": 2}})
    return options_text(reader.files[FILE].output)


def hazards_of(template):
    texts = []
    for spot, routes in read(template)[0].whole.routes.items():
        if isinstance(spot, Hazard):
            route = ", ".join(map(condition_text, routes))
            texts.append(f"{spot.cause} unless {condition_text(spot.need)} at {route}")
    return texts


OUTPUTS = {
    "{{ if @a }} x {{ else if @b }}y{{ else }}z{{ end }}": (
        "'x' if a, 'y' if !a & b, 'z' if !a & !b"
    ),
    "{{ if false }}x{{ end }}{{ $a := 1 }}": "",
    "{{ with @a }}{{ .b }}{{ $@c }}{{ else }}{{ @d }}{{ end }}": "a.b if a, c if a, d if !a",
    "{{ with @a }}{{ @b }}{{ end }}": "opaque(?) if a",
    "{{ range $i, $v := @a }}{{ list $i $v . }}{{ end }}": (
        "[opaque(?), a.0, a.0] if a & present(a.0)"
    ),
    "{{ range $k, $v := @map }}{{ $k }}{{ end }}": (
        "'x' if map & present(map.x), 'y' if map & present(map.y)"
    ),
    '{{ range $k, $v := dict "x" 1 @a 2 }}{{ list $k $v }}{{ end }}': "['x', 1], [opaque(?), 2]",
    "{{ range merge @a }}{{ . }}{{ end }}": "a.sample if a & present(a.sample)",
    "{{ range $v := append @a 1 }}{{ $v }}{{ end }}": "a.0 if a, 1",
    "{{ range ternary (list 1) (list 2) @a }}{{ . }}{{ end }}": "1 if a, 2 if !a",
    "{{ range now }}{{ . }}{{ end }}{{ range 3 }}x{{ end }}": "opaque(?)",
    "{{ range list 1 2 3 4 5 6 7 8 9 10 11 12 13 }}{{ . }}{{ end }}": (
        "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12"
    ),
    "{{ $v := 1 }}{{ if @a }}{{ $v = 2 }}{{ end }}{{ $v }}": "2 if a, 1 if !a",
    "{{ $v := 1 }}{{ if $v := @a }}{{ $v := 2 }}{{ end }}{{ $v }}": "1",
    "{{ $v := 1 }}{{ if @a }}{{ $v := 2 }}{{ $v = 3 }}{{ $v }}{{ end }}{{ $v }}": "3 if a, 1",
    "{{ $v = 1 }}{{ $v }}": "1",
    "{{ $v := list 1 }}{{ if @a }}{{ $v = append $v 2 }}{{ end }}{{ $v }}": "[1, 2 if a]",
    "{{ $v := list 1 }}{{ if @a }}{{ $v = list 2 }}{{ end }}{{ $v }}": "[2] if a, [1] if !a",
    "{{ $v := 1 }}{{ $v = list 2 }}{{ $v }}": "[2]",
    "{{ $v := merge @b }}{{ if @a }}{{ $v = merge $v @c }}{{ end }}{{ $v }}": "{**c if a, **b}",
    '{{ $v := dict "k" 1 }}{{ $v = merge @a }}{{ $v }}': "{**a}",
    '{{ $v := dict }}{{ $v = dict "k" 1 }}{{ $v }}': "{k: 1}",
    "{{ $v := 1 }}{{ $v = merge @a }}{{ $v }}": "{**a}",
    '{{ $v := dict "k" 1 }}{{ if @a }}{{ $_ := set $v "k" 2 }}{{ end }}{{ $v.k }}': (
        "2 if a, 1 if !a"
    ),
    '{{ set dict @a 1 }}{{ set dict "k" dict }}{{ set @a "k" 1 }}': "{: 1}, {}, a",
    helper("{{ .a }}{{ $.b }}") + '{{ include "h" @x }}': "text(x.a), text(x.b)",
    helper("{{ . }}") + '{{ template "h" }}{{ template "h" false }}': "'', 'false'",
    helper("{{ . }}") + '{{ include (ternary "h" "x" @a) 1 }}': "1 if a, opaque(?) if !a",
    helper("{{ .k }}") + '{{ include "h" (dict "k" 1) }}{{ include "h" (dict "k" 2) }}': "1, 2",
    helper("{{ .k }}") + '{{ include "h" (dict "k" 1) }}{{ include "h" (dict "j" 1) }}': "1, ''",
    helper("{{ .k }}") + '{{ include "h" (merge @a) }}{{ include "h" (merge @b) }}': (
        "text(a.k), text(b.k)"
    ),
    helper("{{ first . }}") + '{{ include "h" (list 1) }}{{ include "h" (list 2) }}': "1, 2",
    helper('{{ . }}{{ include "h" .a }}') + '{{ include "h" @a }}': (
        "text(a), text(a.a), opaque(?)"
    ),
    '{{ include "templates/b.yaml" . }}{{ include @a . }}': "opaque(true), opaque(?)",
    "{{ include }}{{ required }}{{ set }}{{ upper }}{{ int }}": (
        "opaque(true), opaque(?), opaque(true), opaque(?), opaque(true)"
    ),
}


@table("template, expected", OUTPUTS)
def test_what_a_template_prints(template, expected):
    assert output_of(template) == expected


@table("depth, expected", {12: "1", 13: "opaque(?)"})
def test_calls_are_followed_to_a_limited_depth(depth, expected):
    chain = "".join(helper(f'{{{{ include "{n + 1}" . }}}}', n) for n in range(depth))
    assert output_of(chain + helper("{{ . }}", depth) + '{{ include "0" 1 }}') == expected


def test_a_map_that_holds_itself_can_be_passed_to_a_helper():
    loop = '{{ $v := dict }}{{ $_ := set $v "k" (list $v) }}'
    assert output_of(helper("x") + loop + '{{ include "h" $v }}') == "'x'"


@pytest.mark.parametrize(
    "name", ["Values", "Release", "Chart", "Capabilities", "Template", "Files", "Subcharts"]
)
def test_a_field_of_the_root_is_no_key_of_a_value(name):
    assert output_of(f"{{{{ @a.{name} }}}}") == "opaque(?)"


HAZARDS = {
    "{{ @a.b.c }}": ["nil unless present(a.b) at true"],
    "{{ @a }}{{ (@a).b }}{{ (quote @a | list | first).b }}": [],
    "{{ if @a }}{{ @a.b }}{{ end }}": [],
    "{{ if @c }}{{ @a.b }}{{ end }}": ["nil unless present(a) at c"],
    "{{ and @c @a.b }}": ["nil unless present(a) at c"],
    "{{ or @c @a.b }}": ["nil unless present(a) at !c"],
    "{{ list @c @a.b }}": ["nil unless present(a) at true"],
    "{{ if @a }}{{ fail 1 }}{{ end }}": ["refusal unless false at a"],
    '{{ required "m" @a }}{{ required "m" 1 }}{{ required @b }}': ["refusal unless a at true"],
    "{{ upper (or @a @b) }}": ["type unless present(b) at !a"],
    "{{ upper (quote @a) }}": [],
    "{{ .Files.Get @a }}": ["type unless present(a) at true"],
    "{{ concat @a @b }}": ["type unless present(a) at true", "type unless present(b) at true"],
}


@table("template, expected", HAZARDS)
def test_where_helm_may_stop(template, expected):
    assert hazards_of(template) == expected


def test_a_hazard_names_its_file_and_line():
    reader, _ = read("a\n{{ fail 1 }}\n{{ if false }}\n{{ else if @a.b }}{{ end }}")
    hazards = [spot[:3] for spot in reader.whole.routes if isinstance(spot, Hazard)]
    assert hazards == [(FILE, 2, "refusal"), (FILE, 4, "nil")]


@pytest.mark.parametrize(
    ("functions", "needed", "shapes"),
    [
        ("b64enc b64dec trim trimAll trimPrefix trimSuffix upper lower title", "b", [None, str]),
        ("replace trunc contains hasPrefix hasSuffix indent nindent split", "b", [None, str]),
        ("splitList sha256sum semverCompare regexMatch regexFind base dir", "b", [None, str]),
        ("hasKey get keys omit pick set unset", "a", [dict, None]),
        ("first last append without uniq", "a", [list, None]),
        ("tpl fromYaml", "a", [str, None]),
        ("len index deepCopy", "a", [None, None]),
        ("int int64 float64 add sub mul div", "", [None, int]),
        ("join has compact sortAlpha", "", [None, list]),
        ("merge mergeOverwrite mustMerge mustMergeOverwrite", "", [None, dict]),
    ],
)
def test_a_function_needs_an_argument_and_shows_its_type(functions, needed, shapes):
    for name in functions.split():
        template = f"{{{{ $_ := {name} @a @b }}}}"
        assert hazards_of(template) == [f"type unless present({key}) at true" for key in needed]
        _, samples = read(template)
        found = [type(samples.of((key,))[0].value) for key in "ab"]
        assert found == [shape or bool for shape in shapes], name


@table(
    "calls, routes",
    {
        ("and @a @b", "@c", "@c"): ["c", "a & b"],
        ("true", "@a"): ["true"],
        ("false",): [],
        tuple(f"@v{n}" for n in range(9)): [f"v{n}" for n in range(8)],
    },
)
def test_a_branch_keeps_its_simplest_routes(calls, routes):
    template = helper("{{ if true }}{{ end }}")
    template += "".join(
        f'{{{{ if {each} }}}}{{{{ include "h" . }}}}{{{{ end }}}}' for each in calls
    )
    branch = next(iter(ChartTemplates(package_of(template)).branches.values()))
    assert list(map(condition_text, read(template)[0].routes_to(branch))) == routes


def test_each_file_has_what_it_reads_and_the_first_route_to_what_it_prints():
    template = helper("{{ if @b }}{{ @c | print 1 }}{{ @d }}{{ end }}")
    template += '{{ if @a }}{{ $_ := include "h" . }}{{ @e }}{{ end }}{{ @e }}'
    template += '{{ $_ := include "h" . }}{{ $_ := index .Values "f" }}'
    template += "{{ range without (list 1 2) 1 }}{{ $@g }}{{ end }}"
    reader, _ = read(template, files={"templates/b.yaml": in_full("{{ @z }}")})
    printed = {name_of(path): condition_text(when) for path, when in reader.whole.printed.items()}
    assert printed == {"d": "a & b", "e": "a", "g": "true", "z": "true"}
    assert reader.paths_read_by("templates/b.yaml") == [("z",)]
    assert "".join(map(name_of, reader.paths_read_by("templates/_h.tpl"))) == "abcdefgz"


def test_an_action_has_only_the_values_that_it_reads_and_prints_itself():
    template = in_full(
        '{{ with @a }}k: {{ .b }}{{ end }}\nj: {{ include "h" . }}\ni: {{ .Values }}'
    )
    reader, _ = read(template + helper("{{ @c }}"))
    nodes = list(walk(parse(template)))
    assert reader.sites.read_by(FILE, nodes) == [("a",), ("a", "b"), ()]
    printed = [reader.sites.printed_by(FILE, action) for action in nodes[2::2]]
    assert printed == [[Print(("a", "b"), "k")], [], []]


@pytest.mark.parametrize(
    ("before", "indent", "expected"),
    [
        ("{{ if\n.a }}\n  ", 2, None),
        ("a.b-c: ", None, ("a.b-c", "", True)),
        ('a: "', None, ("a", "", True)),
        ("a: '", None, ("a", "", True)),
        ("a: x-", None, ("", "", True)),
        ("a: ", 2, ("a", "")),
        ("a:\n  b:\n    ", None, ("b", "")),
        ("a:\n  b:\n    ", -1, ("b", "")),
        ("a:\n  b: 1\n    ", 0, ("a", "")),
        ("a:\n  b: 1\n", 2, ("a", "map")),
        ("a:\n  b:\n", 2, ("b", "")),
        ("a:\n  b:\n  c: 1\n", 2, ("a", "map")),
        ("a:\n  b:\n  - c: 1\n    d: 1\n", 2, ("b", "list")),
        ("a:\n  - c: 1\n", 4, ("a", "map")),
        ("a:\n  - c\n  d: 1\n", 2, ("a", "map")),
        ("a:\n  d: 1\n  - c\n", 2, ("a", "list")),
        ("a:\n  # b: 1\n  \n", 2, ("a", "")),
        ("a: |\n  b: 1\n", 2, ("a", "text")),
        ("a.b/c-d: >-\n", 2, ("a.b/c-d", "text")),
        ("a: 1\n", 0, ("", "map")),
        ("a:\n  b: {{ .b }}\n", 2, ("a", "map")),
        *(
            (f"a:\n  b: {{{{{action} }}}}\n", 2, ("b", ""))
            for action in ("- .b", "if .b", "with .b", "range .b", " toYaml .b", " .b | indent 2")
        ),
        ("a:" + "\n" * 2998, 2, ("a", "")),
        ("a" + "\n" * 3000, 2, None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_yaml_around_an_action(before, indent, expected):
    found = surroundings(f"x: {before}y: 1", 3, 3 + len(before), indent)
    assert found == (expected and Surroundings(*expected))
