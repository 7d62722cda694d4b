"""A Go template is parsed into a tree whose nodes know their positions."""

import pytest

from chartgen.chart.edit.go_template import TemplateSyntaxError
from chartgen.chart.go_tree import (
    Action,
    Arm,
    Block,
    Chain,
    Function,
    Literal,
    Pipeline,
    Text,
    all_commands,
    blocks_in,
    defines,
    function_of,
    helper_of,
    parse,
    value_path,
    value_paths,
)


def commands_of(action):
    return list(all_commands(parse("{{ " + action + " }}")))


def only(*terms):
    return Pipeline([list(terms)])


def test_each_node_has_its_position():
    text = "{{if .}}a{{else with $b.c}} {{/* no */}}{{else}}{{f (1).d .e}}{{end}}"
    call = only(
        Function("f", 50, 51),
        Chain(only(Literal(1, 53, 54)), ("d",), 52, 57),
        Chain(".", ("e",), 58, 60),
    )
    arms = [
        Arm("if", only(Chain(".", (), 5, 6)), 0, 8, [Text("a")], 9),
        Arm("with", only(Chain("$b", ("c",), 21, 25)), 9, 27, [], 40),
        Arm("else", Pipeline([]), 40, 48, [Action(call, 48)], 62),
    ]
    assert parse(text) == [Block(arms, 0, 69)]


def test_all_that_follows_a_templates_name_is_one_argument():
    argument = Chain(only(Function("f", 15, 16), Literal(1, 17, 18)), (), 15, 18)
    call = only(Function("template", 2, 10), Literal("h", 11, 14), argument)
    assert parse('{{template "h" f 1}}') == [Action(call, 0)]


@pytest.mark.parametrize(
    ("action", "variables", "is_assignment", "lengths"),
    [
        ("$a := 1 | f 2", ("$a",), False, [1, 2]),
        ("$a, $b = 1", ("$a", "$b"), True, [1]),
        ("$a", (), False, [1]),
        ("f (1) .a", (), False, [3]),
    ],
)
def test_the_variables_and_commands_of_a_pipeline(action, variables, is_assignment, lengths):
    [(pipeline, _)] = parse("{{- " + action + " -}}")
    assert pipeline[1:] == (variables, is_assignment)
    assert list(map(len, pipeline.commands)) == lengths


def test_each_kind_of_literal():
    [command] = commands_of(r"""true false nil -1 +2.5 0x10 0644 1i "a\"\n" '\'' `\n`""")
    values = [True, False, None, -1, 2.5, 16, "0644", "1i", 'a"\n', "'", "\\n"]
    assert [term.value for term in command] == values


@pytest.mark.parametrize("text", ["\n{{ (1 }}", "\n{{ template }}", "\n{{ if . }}"])
def test_a_syntax_error_has_its_line(text):
    with pytest.raises(TemplateSyntaxError) as caught:
        parse(text)
    assert caught.value.line == 2


def test_only_the_list_of_blocks_looks_into_definitions():
    nodes = parse(
        '{{define "d"}}{{with a}}{{end}}{{end}}{{define x}}{{end}}{{block "b" b}}{{c}}{{end}}'
        "{{if d (e)}}{{else}}{{range f}}{{.g | h}}{{end}}{{end}}"
    )
    assert [name for name, _ in defines(nodes)] == ["d"]
    assert list(map(function_of, all_commands(nodes))) == ["d", "e", "f", "", "h"]
    keywords = [block.arms[0].keyword for block in blocks_in(nodes)]
    assert keywords == ["define", "with", "define", "block", "if", "range"]


@pytest.mark.parametrize(
    ("action", "name"),
    [
        ('include "h"', "h"),
        ('template "h" .', "h"),
        ("include", ""),
        ("include .h", ""),
        ('f "h"', ""),
    ],
)
def test_the_helper_that_a_command_calls(action, name):
    assert helper_of(commands_of(action)[0]) == name


def test_the_values_that_are_named_in_full():
    commands = commands_of("f $.Values.a.b (.Values.c).d (.root).Values.e .other .Values.a.b")
    paths = [(), ("a", "b"), ("c", "d"), ("e",), (), ("a", "b")]
    assert list(map(value_path, commands[0])) == paths
    assert value_paths(commands) == [("a", "b"), ("e",), ("c",)]
