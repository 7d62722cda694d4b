"""What each of Helm's functions stands for, and when `if` takes that as true."""

import pytest

from chartgen.chart.search.symbols import truth
from tests.chart.bugs.made_up import FILE
from tests.chart.search.notation import condition_text, read, symbol_text, table


def result_of(expression):
    reader, _ = read("{{ " + expression + " }}", {"word": "w", "two": 2, "half": 0.5, "map": {}})
    [(_, symbol)] = reader.files[FILE].output
    return symbol


RESULTS = {
    "quote @a": "text(a)",
    "trunc @a @b": "text(b)",
    "now": "opaque(true)",
    "regexReplaceAll @a @b @c": "text(b)",
    "regexReplaceAll @a @b": "text(b)",
    "regexReplaceAll @a": "text(a)",
    **{f"{name} @a @b": "text(a)" for name in ("tpl", "omit", "pick", "unset", "keys", "values")},
    'lower "aB"': "'ab'",
    'upper "aB"': "'AB'",
    'title "ab"': "'Ab'",
    'replace "a" "b" "cat"': "'cbt'",
    'replace "a" "b" @c': "text(c)",
    "toString true": "'true'",
    "toString 2.0": "'2'",
    "toString 2.5": "'2.5'",
    "and @a @b @c": "c if a & b, False if !a | !b",
    "or @a @b 1": "a if a, b if !a & b, 1 if !a & !b",
    "coalesce @a @b": "a if a, b if !a",
    "coalesce": "None",
    "@a | default 1": "a if a, 1 if !a",
    "default 1": "1",
    "default nil @a": "a if a",
    "ternary 1 2 @a": "1 if a, 2 if !a",
    "ternary 1 1 @a": "1",
    'required "m" @a': "a",
    "not @a": "flag(!a)",
    "not 1": "False",
    "empty 0": "True",
    'index @a "b" 0': "a.b.0",
    "index @a @b": "opaque(?)",
    "index @a 1.5": "opaque(?)",
    'index @a (ternary "x" "y" @b)': "a.x if b, a.y if !b",
    'get @a "b"': "a.b",
    "index (list 1 2) 1": "2",
    "index (list 1 2) 2": "opaque(?)",
    "(list 1).a": "opaque(?)",
    "(or @a @b).c": "a.c if a, b.c if !a",
    '(print "a").c': "None",
    'dig "b" "c" 1 @a': "a.b.c if present(a.b.c), 1 if !present(a.b.c)",
    "first @a": "a.0",
    "len @a": "len(a)",
    'dict "k" @a 1 2 @b 3 "odd"': "{k: a, 1: 2, : 3}",
    '(dict "k" @a).k': "a",
    '(dict "k" @a).other': "None",
    'merge dict @a (dict "k" 1) (merge @b)': "{**a, **{k: 1}, **{**b}}",
    "mustMerge @a @b": "{**a, **b}",
    "mergeOverwrite @a @b": "{**b, **a}",
    "mustMergeOverwrite @a @b": "{**b, **a}",
    "(merge @a @b).k": "a.k if a.k, b.k if !a.k",
    "merge" + " @a" * 58: "{" + ", ".join(["**a"] * 58) + "}",
    "merge (merge @b)" + " @a" * 57: "{**b, **a, **opaque(?)}",
    "list @a 1": "[a, 1]",
    "tuple @a 1": "[a, 1]",
    "append @a 1": "[a.0 if a, 1]",
    "prepend @a 1": "[1, a.0 if a]",
    "concat (list 1) nil (or @a @b)": "[1, a.0 if a, b.0 if !a & b]",
    "concat (ternary (list 1 2) (list 2) @a)": "[1 if a, 2]",
    "until @a": "[opaque(?) if above(a, 0)]",
    'without (list @a "x") "x" "y"': "[a if !equals(a, x) & !equals(a, y), 'x' if false]",
    "compact @a": "[a.0 if a & !equals(a.0, )]",
    'join "," @a': "opaque(a)",
    'join "," (append @a @b)': "opaque((a & a.0) | b)",
    'split "," @a': "opaque(true)",
    'splitList "," @a': "opaque(true)",
    'printf "<%s-%d-%v>" "a" 1 true': "'<a-1-true>'",
    'printf "%s" @a': "text(a)",
    'printf "%s%s" @a @b': "opaque(a | b)",
    'printf "%q" @a': "opaque(true)",
    "printf @a 1": "opaque(a)",
    'print "" @a': "text(a)",
    "toYaml @a | nindent 4": "yaml(a, 4)",
    "toJson @a | indent @b": "yaml(a, -1)",
    'indent (int "4") @a': "text(a, -1)",
    "toYaml (merge @a @b)": "{**yaml(a), **yaml(b)}",
    "deepCopy (merge @a @b)": "{**a, **b}",
    "lookup @a": "None",
    "fail @a": "None",
    ".Release.Name": "'release-name'",
    ".Release.Namespace": "'release-namespace'",
    ".Release.Service": "'Helm'",
    ".Release.IsUpgrade": "@upgrade",
    ".Release.Revision": "opaque(?)",
    ".Chart.ApiVersion": "'v2'",
    ".Chart.Other": "None",
    ".Template.BasePath": "'templates'",
    ".Capabilities.KubeVersion.Version": "@kubeVersion",
    ".Capabilities.KubeVersion.GitVersion": "@kubeVersion",
    '.Capabilities.APIVersions.Has "x/v1"': "@apis.x/v1",
    ".Capabilities.APIVersions.Has @a": "opaque(?)",
    ".Capabilities.APIVersions.Has": "opaque(?)",
    ".Files": "opaque(?)",
    ".Subcharts": "opaque(?)",
    ".chartgenInner": "True",
    ".Values.AsMap.a": "a",
    "@a.AsMap": "a.AsMap",
    "@Release": "Release",
    "@a.b 1": "opaque(?)",
    "$unknown": "opaque(?)",
    "()": "None",
}


@table("expression, expected", RESULTS)
def test_the_result_of_an_expression(expression, expected):
    assert symbol_text(result_of(expression)) == expected


@pytest.mark.parametrize(
    "call", ["not", "gt 1", "lower 1", 'replace "a" "b"', 'replace "a" "b" 1', "eq", "dig"]
)
def test_nothing_is_known_of_a_call_that_helm_would_refuse(call):
    assert symbol_text(result_of(call)) == "opaque(?)"


def test_a_result_has_at_most_sixteen_options():
    result = result_of("or " + " ".join(f"@v{number}" for number in range(17)))
    assert [symbol_text(each) for _, each in result.options] == [f"v{n}" for n in range(16)]


CONDITIONS = {
    "all @a @b": "a & b",
    "any @a @b": "a | b",
    'eq @a "x" "y"': "equals(a, x) | equals(a, y)",
    'ne "x" @a': "!equals(a, x)",
    "eq @a nil": "!present(a)",
    "eq @a @word": "equals(word, w) & equals(a, w)",
    "eq @a @half": "equals(half, 0.5) & equals(a, 0.5)",
    "eq @a @map": "?",
    "eq @a now": "?",
    "eq @a (ternary 1 2 @b)": "(b & equals(a, 1)) | (!b & equals(a, 2))",
    "gt @a 2": "above(a, 2.0)",
    "le @a 2": "!above(a, 2.0)",
    "lt @a 2": "!above(a, 1.0)",
    "ge @a 2": "above(a, 1.0)",
    "lt @a 2.5": "!above(a, 2.0)",
    'gt @a "-12.25"': "above(a, -12.25)",
    'gt @a "1x"': "?",
    'le @a "x"': "?",
    'lt @a "x"': "?",
    "gt @a @two": "equals(two, 2) & above(a, 2.0)",
    'contains "x" @a': "contains(a, x)",
    'contains @a "xy"': "within(a, xy)",
    "contains @a @b": "?",
    'hasPrefix "x" @a': "starts(a, x)",
    'hasPrefix "y" "xy"': "false",
    'hasSuffix (ternary "x" "y" @b) @a': "(b & ends(a, x)) | (!b & ends(a, y))",
    'semverCompare ">1" @a': "version(a, >1)",
    'regexMatch "x" @a': "?",
    'has "x" @a': "holds(a, x)",
    "mustHas @a (list 1 2)": "equals(a, 1) | equals(a, 2)",
    "has @a (ternary (list 1) list @b | concat)": "b & equals(a, 1)",
    "has 1 (append @a @b)": "(a & equals(a.0, 1)) | equals(b, 1)",
    "has @a @b": "?",
    'hasKey @a "k"': "present(a.k)",
    'hasKey (dict "k" (quote @a)) "k"': "true",
    'hasKey (dict "k" now) "k"': "true",
    'hasKey (dict "k" (len @a)) "k"': "true",
    'kindIs "map" @a': "kind(a, map)",
    'typeIs "map[string]interface {}" @a': "kind(a, map)",
    'typeIs "[]interface {}" @a': "kind(a, slice)",
    'typeIs "<nil>" @a': "kind(a, invalid)",
    **{
        f'eq (kindOf @a) "{kind}"': f"kind(a, {kind})"
        for kind in ("string", "map", "slice", "bool", "float64", "invalid")
    },
    'eq (typeOf @a) "[]interface {}"': "kind(a, slice)",
    'kindIs "map" dict': "true",
    'kindIs "slice" list': "true",
    'kindIs "map" list': "false",
    "dict": "false",
    'dict "k" @a': "present(a)",
    "merge @a @b": "a | b",
    "concat @a @b": "a | b",
    "eq list 1": "?",
    "eq (not @a) true": "!a",
    'eq (not @a) "false"': "a",
    'eq (join "," @a) ""': "!a",
    'eq (join "," @a) true': "?",
    'eq (ternary "x" nil @a) ""': "!a",
    'eq (ternary "x" nil @a) "x"': "a",
    'kindIs "invalid" (ternary "x" nil @a)': "!a",
    "len @a": "a",
    "gt (len @a) -1": "true",
    "gt (len @a) 0": "a",
    "gt (len @a) 1": "above(a, 1.0)",
    "eq (len @a) 0": "!a",
    "eq (len @a) 2": "above(a, 1) & !above(a, 2)",
    'eq (len @a) "x"': "?",
    "has 1 (len @a)": "?",
    'has "x" (list @a)': "equals(a, x)",
}


@table("expression, expected", CONDITIONS)
def test_the_condition_under_which_an_expression_is_true(expression, expected):
    assert condition_text(truth(result_of(expression))) == expected
