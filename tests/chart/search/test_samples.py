"""The uses of a value are recorded, and the values that are made up for it fit them."""

import pytest

from chartgen.chart.search import logic
from tests.chart.bugs.made_up import path_of
from tests.chart.search.notation import name_of, read, table

PRINT = "k: {{ @a }}"
YAML = "k: {{ toYaml @a | nindent 2 }}"
ITEM, ENTRY = {"name": "my-a"}, {"my-a": "sample"}
LOOP = "{{ range @a }}%s{{ end }}"
ENV = [{"name": "my-a", "value": "sample"}]


@pytest.mark.parametrize(
    ("template", "values", "schema", "certain", "guessed"),
    [
        ("", "", None, [], [True, "my-a"]),
        ("", "a: false", None, [True], []),
        ("", "a: 5", None, [5, 2], []),
        ("", "a: 0.5", None, [0.5, 2], []),
        ("", "a: x", None, ["x"], ["my-a"]),
        ("", "a: ''\n# a: x", None, ["x"], ["my-a"]),
        ("", "# a: 5", None, [], [5, 2]),
        (PRINT, "# a: 5", None, [], [5, "my-a", 2]),
        ("", "a: false\n# a: 5", None, [True], [2]),
        (
            "",
            "",
            {"examples": [1], "anyOf": [{"enum": [3]}, {"const": 4}, {}]},
            [1, 3, 4],
            [True, "my-a"],
        ),
        ("", "", {"enum": ["x", "z"]}, ["x", "z"], []),
        ("", "", {"type": ["null", "integer", "array", "object"]}, [], [2, ["my-a"], ENTRY]),
        ("", "", {"type": [{}]}, [], [True, "my-a"]),
        ("", "", {"type": "object", "required": ["b"]}, [], [{"b": True}]),
        ("", "", {"type": "array", "items": {"type": "integer"}}, [], [[2]]),
        (PRINT, "", None, [], ["my-a"]),
        ("port: {{ @a }}", "", None, [], [8080, "my-a"]),
        ("port: {{ @a }}", "a: ''", None, [], [8080, "my-a"]),
        ("port: {{ upper @a }}", "a: ''", None, [], ["my-a", 8080]),
        ("env: {{ @a }}", "", None, [], ["my-a", ENV]),
        ("k: {{ int @a }}", "", None, [], [2, "my-a"]),
        ("{{ int (quote @a) }}", "", None, [], [True, "my-a"]),
        ("{{ int @a }}{{ upper @a }}", "", None, [], [2]),
        ("{{ upper (ternary @a 1 (and @b @c)) }}", "", None, [], [True, "my-a"]),
        ("{{ upper (ternary @a 1 @b) }}", "", None, [], ["my-a"]),
        ("{{ keys (ternary @a 1 (and @b @c)) }}", "a: false", None, [True], [ENTRY]),
        (YAML, "", None, [], [ENTRY, [ITEM], "my-a"]),
        (f"{PRINT}\n{YAML}\n{PRINT}", "a: []", None, [], [[ITEM], ENTRY, "my-a"]),
        (YAML, "a: []", {"items": {"type": "string"}}, [], [["my-a"], ENTRY, "my-a"]),
        ("k:\n  - x\n{{ toYaml @a | indent 2 }}", "a: {}", None, [], [[ITEM], ENTRY, "my-a"]),
        ("env: {{ toYaml @a | nindent 2 }}", "a: {}", None, [], [ENV, ENTRY, "my-a"]),
        ("env: {{ toYaml @a | nindent 2 }}", "", None, [], [ENV, ENTRY, "my-a"]),
        ("port: {{ toYaml @a }}", "", None, [], [ENTRY, [ITEM], 8080, "my-a"]),
        ("", "", {"type": "array", "items": {"enum": [0]}}, [], []),
        ("k: {{ @a | nindent 2 }}", "", None, [], ["my-a: sample"]),
        ("k:\n- x\n{{ @a }}", "", None, [], ["- name: my-a"]),
        ("selector:\n- x\n{{ @a }}", "", None, [], ["my-a: sample", ENTRY]),
        ("{{ if @a.b }}{{ end }}", "", None, [], [ENTRY, {"b": True}]),
        ("k: {{ @a.b }}", "a: {}\n  # c: 1", None, [], [{"c": 1, "b": "my-a-b"}, {"b": "my-a-b"}]),
        ("k: {{ @a.b.c }}", "", None, [], [{"b": {"c": "my-a-b-c"}}]),
        ("k: {{ @a.b }}", "", {"properties": {"b": {"enum": [0]}}}, [], [ENTRY]),
        ("k: {{ index @a 0 }}", "", None, [], [["my-a"]]),
        ("k: {{ index @a 0 }}", "a: {}", None, [], [["my-a"], ENTRY]),
        (LOOP % "", "", None, [], [["my-a"]]),
        (LOOP % "{{ int . }}", "", None, [], [[2]]),
        (LOOP % YAML.replace("@a", "."), "", None, [], [[ITEM]]),
        (
            LOOP % "k: {{ .b }}",
            "a: []\n# - c: 1",
            None,
            [],
            [[{"c": 1, "b": "my-a-b"}]],
        ),
    ],
)
def test_the_samples_of_a_value(template, values, schema, certain, guessed):
    _, samples = read(template, values, schema and {"a": schema})
    found = samples.of(("a",))
    assert [sample.value for sample in found if not sample.is_guess] == certain
    assert [sample.value for sample in found if sample.is_guess] == guessed


@pytest.mark.parametrize(
    ("template", "name", "first"),
    [
        ("k: {{ toYaml @podLabels.sample }}", "podLabels.sample", "my-podlabels-sample"),
        ("{{ int @annotations.sample }}", "annotations.sample", "my-annotations-sample"),
        ("{{ int @labels.sample.a }}", "labels.sample", {"a": 2}),
        ("{{ range @args }}{{ end }}", "args", ["--my-args"]),
        ("{{ range @args }}k: {{ . }}{{ end }}", "args", ["my-args"]),
        ("{{ range @args }}k: {{ toYaml . }}{{ end }}", "args", ["--my-args"]),
        ("port: {{ @nodePort }}", "nodePort", 30080),
        ("", "portal", True),
        ("", "z.A_1._.0.path", "/my-a1-path"),
        ("", "x" * 50 + ".path", "/my-" + "x" * 47),
        ("", "x" * 46 + ".path", "/my-" + "x" * 46),
    ],
)
def test_a_sample_fits_the_name_of_its_value(template, name, first):
    assert read(template)[1].of(path_of(name))[0].value == first


def test_a_schema_that_requires_itself_is_followed_to_a_limited_depth():
    rule = {"type": "object", "required": ["a"], "properties": {"a": {"$ref": "#/properties/a"}}}
    _, samples = read("", "", {"a": rule})
    samples.schema.allows = lambda *_: True  # No finite value passes this schema.
    assert str(samples.of(("a",))[0].value).count("{") == 12


@table(
    "kind, value",
    {"slice": ["my-a"], "bool": True, "float64": 2, "map": ENTRY, "invalid": None},
)
def test_a_value_of_each_kind(kind, value):
    assert read("")[1].of_kind(logic.Test(("a",), "kind", kind)) == value


def test_each_printed_text_or_number_gets_another_value():
    values = {
        "number": 1,
        "small": 1,
        "fixed": 1,
        "word": "a",
        "mode": "a",
        "tag": "1.2.3",
        "port": "a",
    }
    values |= {"flag": True, "zero": -7}
    template = "".join(f"k: {{{{ @{name} }}}}\n" for name in values)
    template += "k: {{ first @list }}\n{{ @block }}\n{{ if @tested }}{{ end }}"
    values |= {"list": ["a"], "block": "a", "tested": "a"}
    schema = {"small": {"maximum": 2}, "fixed": {"const": 1}, "mode": {"enum": ["", "a", "b"]}}
    _, samples = read(template, values, schema)
    assert sorted((name_of(path), value) for path, value in samples.other_scalars()) == [
        ("mode", "b"),
        ("number", 8),
        ("port", "my-port"),
        ("small", 2),
        ("tag", "my-tag"),
        ("word", "my-word"),
        ("zero", -6),
    ]


@pytest.mark.parametrize(
    ("variables", "values", "types", "steps"),
    [
        ("$k, $v :=", "", None, ["sample"]),
        ("$k :=", "", None, [0]),
        *(
            (f"{index}, $v :=", "", None, [0])
            for index in ("$", "$_", "$i", "$j", "$n", "$ix", "$idx", "$index", "$portIndex")
        ),
        ("$item, $v :=", "", None, ["sample"]),
        ("$k, $v :=", "a: []", None, [0]),
        ("", "a: {}", None, ["sample"]),
        ("", "a: {}", "array", [0]),
        ("", "a: []", "object", ["sample"]),
        ("", "a: []", ["object", "array"], [0]),
        ("", "a: {}\n# - x", "object", [0]),
        ("", "a: []\n  # b: 1\n  # c: 2", None, ["b"]),
        ("", "a: {b: 1}\n# a: [x]", None, ["b"]),
        ("", "a: text", None, [0]),
        ("", {"a": dict.fromkeys("bcdefgh", 1)}, None, list("bcdefg")),
    ],
)
def test_the_items_that_a_loop_follows(variables, values, types, steps):
    schema = types and {"a": {"type": types}}
    _, samples = read(f"{{{{ range {variables} @a }}}}{{{{ end }}}}", values, schema)
    assert [step for step in (0, "sample", *"bcdefgh") if samples.is_read(("a", step))] == steps


QUESTIONS = (
    "read used_whole passed_on printed printed_after_a_key printed_as_yaml printed_empty"
    " looped_over read_by_key left_blank"
)
PRINTED = "read used_whole passed_on printed"


@pytest.mark.parametrize(
    ("template", "values", "answers"),
    [
        ("", "", ""),
        ("", "a: false", ""),
        *(("", text, "left_blank") for text in ("a:", "a: ''", "a: []", "a: {}", "# a: 1")),
        ("{{ @a.b }}", "a: {}", "read read_by_key"),
        (LOOP % "", "", "read used_whole looped_over"),
        ("{{ quote @a }}", "", "read used_whole passed_on"),
        ('{{ include "other" @a }}', "", "read used_whole passed_on"),
        ('{{ define "h" }}{{ . }}{{ end }}{{ include "h" @a }}', "", "read"),
        *(
            (f"{{{{ {name} @a }}}}", "", "read")
            for name in [
                "and",
                "or",
                "not",
                "empty",
                "default",
                "dict",
                "list",
                "hasKey",
                "kindIs",
                "typeIs",
            ]
        ),
        (PRINT, "", f"{PRINTED} printed_after_a_key"),
        ("k: x{{ @a }}", "", PRINTED),
        ("k:\n  {{ @a }}", "a: []", f"{PRINTED} left_blank"),
        (YAML, "a: []", f"{PRINTED} printed_as_yaml left_blank"),
        (YAML + "{{ len @a }}", "a: [1]", f"{PRINTED} printed_as_yaml"),
        (YAML + "{{ len @a }}", "a: []", f"{PRINTED} printed_as_yaml printed_empty left_blank"),
        (YAML + "{{ len @a }}", "a: {}", f"{PRINTED} printed_as_yaml printed_empty left_blank"),
    ],
)
def test_what_is_known_of_a_value(template, values, answers):
    _, samples = read(template, values)
    found = [each for each in QUESTIONS.split() if getattr(samples, f"is_{each}")(("a",))]
    assert found == answers.split()


def test_the_paths_are_those_of_values_outside_lists():
    _, samples = read("{{ @a.b }}{{ range @c }}{{ .d }}{{ end }}{{ .Release.IsUpgrade }}")
    assert sorted(samples.paths()) == [("a",), ("a", "b"), ("c",)]
    assert (samples.is_read(()), samples.is_left_blank(())) == (False, False)


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("a", {"c": 1}, True),
        ("a", {"c": 1, "b": "my-a-b"}, True),
        ("a.c", 1, True),
        ("a.c", 2, False),
        ("other", None, False),
        ("aName", ["x"], False),
        ("aPort", ["x"], False),
        ("bPort", 1, True),
    ],
)
def test_a_value_is_a_commented_example(name, value, expected):
    comments = "# a: {c: 1}\n# aName: [x]\n# aPort: [x]\n# bPort: 1"
    assert read("k: {{ @a.b }}", comments)[1].is_commented_example(path_of(name), value) is expected


@pytest.mark.parametrize(
    ("name", "value", "fits", "is_map", "is_collection"),
    [
        ("labels", {"a": "b"}, True, True, True),
        ("labels", {"a": "b", "c": 1}, False, True, True),
        ("probe", {"a": "b"}, False, True, True),
        ("args", "a", False, False, True),
        ("port", 8080, True, False, False),
        ("a", {"a": "b"}, True, True, False),
    ],
)
def test_what_a_name_calls_for(name, value, fits, is_map, is_collection):
    _, samples = read("labels: {{ @a }}")
    assert samples.fits_its_name((name,), value) is fits
    assert samples.is_kubernetes_map((name,)) is is_map
    assert samples.is_named_like_a_collection((name,)) is is_collection
