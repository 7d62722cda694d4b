"""An `if` that tests one value, while its body prints a similar one."""

import pytest

from chartgen.chart.bugs.symptoms import Bug
from chartgen.chart.bugs.wrong_conditions import wrong_conditions
from chartgen.diagnostics import diagnostic
from tests.chart.bugs.made_up import FILE, printed, when
from tests.chart.bugs.reading import read

SCRIPTS = {"preScript": "", "postScript": "", "preScript2": "", "proScript": ""}
PART = {"type": "a", "port": 1, "enabled": True, "create": True}


def found(text, values):
    templates, reader, samples = read(text, values)
    return list(wrong_conditions(templates.own[FILE], reader.sites, samples))


def bug(tested, used, line=1):
    return Bug(diagnostic("wrong-condition", name=used, other=tested), FILE, line, None)


@pytest.mark.parametrize(
    ("tested", "used", "values", "is_wrong"),
    [
        # Both have defaults.
        ("preScript", "postScript", SCRIPTS, True),
        ("preScript", "preScript2", SCRIPTS, False),
        ("abcdefgXYZ", "ABCDEFGuvw", "{abcdefgXYZ: 1, ABCDEFGuvw: 1}", True),
        ("abcdefghiWXYZ", "abcdefghistuv", "{abcdefghiWXYZ: 1, abcdefghistuv: 1}", False),
        ("a.x", "b.x", "{a: {x: 1}, b: {x: 1}}", True),
        ("a.x", "b.x", "{a: {x: 1}, b: {x: 2}}", False),
        ("a.x", "b.x", "{a: {x: true}, b: {x: 1}}", False),
        ("a.x", "b.x", "{a: {x: true}, b: {x: true}}", False),
        ("a.x", "b.x", "{a: {x: {c: 1}}, b: {x: {d: 1}}}", True),
        ("a.x", "b.x", "{a: {x: {c: 1}}, b: {x: {}}}", False),
        ("a.c.x", "b.d.x", "{a: {c: {x: 1}}, b: {d: {x: 1}}}", False),
        # Only the tested one has.
        ("historyLimit", "history", "historyLimit: 1", True),
        ("historyLimit", "history", "historyLimit: true", False),
        ("historyLimit", "history", "{}", False),
        ("history", "History", "history: 1", False),
        ("secretName", "secretKeyName", "secretName: ''", False),
        ("roles", "config.roles", "roles: ''", True),
        ("roles", "config.roles", "roles: ''\nconfig:\n  a: 1\n  # roles: abc\n", False),
        ("enabled", "a.enabled", "enabled: true", False),
        ("create", "a.create", "create: true", False),
        # Only the used one has.
        ("env", "extraEnv", "extraEnv: ''", True),
        ("env", "extraEnvs", "extraEnvs: ''", True),
        ("hostnme", "hostName", "hostName: a", True),
        ("a.hostnme", "a.hostName", "a: {hostName: a}", True),
        ("a.hostnme", "b.hostName", "b: {hostName: a}", False),
        ("port", "hostName", "hostName: a", False),
        *[
            (switch, "hostNameList", "hostNameList: a", False)
            for switch in (
                "hostNameListEnabled",
                *[f"{verb}HostNameList" for verb in ("use", "is", "has", "create", "set")],
            )
        ],
    ],
)
def test_a_condition_on_a_value_that_is_like_the_one_in_its_body(tested, used, values, is_wrong):
    assert found(when(tested, printed(used)), values) == [bug(tested, used)] * is_wrong


@pytest.mark.parametrize("use", ["hostnme", "hostnme.a"])
def test_a_value_that_is_used_elsewhere_is_not_misspelt(use):
    assert found(when("hostnme", printed("hostName")) + printed(use), {"hostName": "a"}) == []


@pytest.mark.parametrize(
    ("head", "body", "is_wrong"),
    [
        ("if and (or (gt (int (len .Values.preScript)) 0))", printed("proScript"), True),
        ("if not .Values.preScript", "", False),
        ("with .Values.preScript", "{{ $.Values.postScript }}", False),
        ("if .Values.preScript", '{{ fail "a" }}', False),
        ("if .Values.preScript", printed("preScript"), False),
        ("if and .Values.preScript .Values.postScript", "", False),
        ("if and .Values .Values.preScript", "{{ toYaml .Values }}", True),
    ],
)
def test_only_a_plain_test_for_a_value_that_the_body_ignores_counts(head, body, is_wrong):
    text = f"\n{{{{ {head} }}}}{printed('postScript')}{body}{{{{ end }}}}"
    assert found(text, SCRIPTS) == [bug("preScript", "postScript", 2)] * is_wrong


@pytest.mark.parametrize(
    ("condition", "web", "api", "rest", "is_wrong"),
    [
        (".Values.web.type", PART, PART, "", True),
        (".Values.web.type", PART, PART, printed("web.port"), False),
        (".Values.web.type .Values.api.type", PART, PART, "", False),
        (".Values.web.enabled .Values.web.create .Values.web", PART, PART, "", False),
        (".Values.web.x", PART, PART | {"x": 1}, "", False),
        (".Values.web.x", PART | {"x": 1}, PART, "", False),
        (".Values.web.x.type", {"x": PART}, {"x": PART}, "", False),
        (".Values.web.a", dict.fromkeys("ab"), dict.fromkeys("ab"), "", False),
        (".Values.web.a", dict.fromkeys("abcd"), dict.fromkeys("abce"), "", True),
        (".Values.web.a", dict.fromkeys("abcd"), dict.fromkeys("abcef"), "", False),
    ],
)
def test_a_condition_on_a_twin_of_the_part_in_its_body(condition, web, api, rest, is_wrong):
    text = f"{{{{ if eq 1 {condition} }}}}{printed('api.port', 'api.name')}{{{{ end }}}}{rest}"
    expected = [bug(condition.removeprefix(".Values."), "api.port")] * is_wrong
    assert found(text, {"web": web, "api": api}) == expected
