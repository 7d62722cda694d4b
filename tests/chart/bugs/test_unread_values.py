"""The keys of a values file that no template reads."""

import pytest

from chartgen.chart.bugs.unread_values import UnreadValues
from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.helm.scratch import Trial
from chartgen.tree.paths import distinct, dotted
from tests.chart.bugs.made_up import CONFIG, looped, path_of, printed, scratch, when
from tests.chart.bugs.reading import read
from tests.support.builders import CHART_YAML


def unread_in(*chart, **more):
    templates, _, samples = read(*chart, **more)
    chart = MeasuredChart(scratch(templates.package), templates)
    return UnreadValues(chart, samples, [("own",)])


def suspects(values, *chart, **more):
    """List the keys that seem unread before any render."""
    return [dotted(path) for path in unread_in(*chart, **more).among(values, [])]


def test_the_keys_of_helm_of_subcharts_and_of_anchors_count_as_read():
    dependencies = "dependencies: [{name: a, alias: b, condition: 'c, d.on'}, null, {name: h}]\n"
    files = {"Chart.yaml": CHART_YAML + dependencies, "charts/x/Chart.yaml": "name: e"}
    values = dict.fromkeys(["global", "tags", "exports", "enabled", "own", *"abcdefghij"])
    files["charts/x/templates/_a.tpl"] = '{{ define "a" }}{{ .Values.j }}{{ end }}'
    assert suspects(values, "", "f: &x 1\ni: &y 1", files=files) == ["g"]


def test_any_file_that_tpl_may_render_can_read_a_value():
    names = [
        "files/a",
        "templates/0-gpu.yaml",
        "a.md",
        "charts/a",
        "ci/a",
        "tests/a",
        "snapshots/a",
    ]
    files = {name: printed(key) + ".Values.h" for name, key in zip(names, "abcdefg", strict=True)}
    assert suspects(dict.fromkeys("abcdefgh"), files=files) == list("cdefgh")


@pytest.mark.parametrize(
    ("actions", "is_named"),
    [
        ([".Values.a.key.b"], True),
        ([".Values.a.keys", "$x.a.keys", "$x.aa.key"], False),
        *[
            ([action], True)
            for action in ("$x.a.key", "($x.a).key", 'get $x "key"', "get $x `key`")
        ],
        *[([action], False) for action in (".key", "$x.key")],
        *[
            ([".Values.a", each], True)
            for each in (".key", "f (.key)", "$x.key", "(f).key", ".x.key")
        ],
        (["toYaml .Values", ".key"], True),
        ([".Values.a", ".keys"], False),
    ],
)
def test_a_key_that_the_text_may_name_is_no_suspect(actions, is_named):
    files = {"files/a": "".join(f"{{{{ {action} }}}}" for action in actions)}
    expected = [] if is_named else ["a.key"]
    assert suspects({"a": {"key": 1, "read": 1}}, printed("a.read"), files=files) == expected


def test_the_keys_of_a_map_that_is_printed_whole_are_read():
    assert suspects({"a": {"b": 1}, "c": {"d": 1}, "e": 1}, printed("a") + when("e")) == ["c"]


@pytest.mark.slow
def test_a_render_with_markers_clears_the_suspects_that_show_or_fail():
    hidden = '{{ $all := tpl (print "{" "{ toJson .Val" "ues }" "}") . | fromJson }}'
    text = hidden + CONFIG + "  k: {{ toJson $all.shown | quote }}\n"
    text += "  m: {{ .Values.kept.read | quote }}\n  n: {{ $all.shown.read | quote }}\n"
    text = text.replace("$all.shown", '(index $all (print "sho" "wn"))') + when(
        "stop", '{{ fail "a" }}'
    )
    values = {"shown": {"read": 1, "a": [], "b": {}}, "kept": {"read": 1, "c": 1}}
    unread = unread_in(text + "# {{ .Values.shown.read }}", values)
    assert unread.among(values, [Trial()]) == [("kept", "c")]
    assert unread.among(values, [Trial(values={"stop": True})]) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (looped("a", "{{ .name }} extra"), ["a[0].extra", "a[0].inner", "a[0].ports"]),
        (
            looped("a", "{{ .inner.x }}{{ range .ports }}{{ . }}{{ end }}{{/* name */}}"),
            ["a[0].extra", "a[0].inner.y"],
        ),
        (looped("a", "{{ .name }}{{ toYaml . }}"), []),
        (looped("a", "{{ .name }}") + printed("a"), []),
        ("", []),
    ],
)
def test_the_keys_of_a_lists_first_item_that_its_loop_never_reads(text, expected):
    item = {"name": 1, "extra": 1, "inner": {"x": 1, "y": 1}, "ports": [1, 2]}
    values = {"a": [item, item], "own": [item], "b": 1}
    unread = unread_in(text + looped("own", "{{ .z }}"), values)
    assert distinct(map(dotted, unread.in_list_items(values))) == expected


def test_an_empty_map_or_list_that_is_only_tested():
    text = "".join(map(when, [*"abcdef", "own.x"])) + looped("d") + printed("e.x")
    text += "{{ if 1 }}{{ else if .Values.b }}{{ end }}{{ $x := .Values.f }}"
    text += "{{ if index .Values `g` }}{{ end }}"
    values = {"a": {}, "b": [], "c": "", "d": [], "e": {}, "f": {}, "g": {}, "own": {"x": {}}}
    assert list(unread_in(text, values).only_tested()) == [("a",), ("b",)]


@pytest.mark.parametrize(
    ("path", "missing", "meant"),
    [
        ("server.replica", "server.replicas", "server.replicas"),
        ("servers.replicas", "server.replicas", "server.replicas"),
        ("servers.replica", "", "server.replicas"),
        ("server.replicaCount", "", "server.replicas"),
        ("server.ports", "", "server.port"),
        ("flat.levels", "flat.level", "flat.level"),
        ("server.replicas2.port", "", "server.port"),
        ("xyz", "", ""),
    ],
)
def test_an_unread_key_is_matched_with_one_that_the_templates_read(path, missing, meant):
    values = {"server": {"port": 1}, "flat": None}
    unread = unread_in(printed("server.replicas", "server.port", "flat.level"), values)
    assert unread.similar_missing_key(path_of(path), values) == missing
    assert unread.likely_meant(path_of(path)) == meant


@pytest.mark.slow
def test_each_trial_can_clear_a_suspect_by_printing_it_or_by_failing():
    text = '{{ $all := tpl (print "{" "{ toJson .Val" "ues }" "}") . | fromJson }}'
    text += when("one", "k: {{ toJson $all.a }}\n")
    text += when("two", '{{ if gt (len $all.b) 1 }}{{ fail "No." }}{{ end }}')
    values = {name: {"read": 1} for name in "abc"}
    unread = unread_in(text + "---\n" + printed("a.read", "b.read", "c.read"), values)
    mine = {name: {"x": 1} for name in "abc"}
    trials = [Trial(values={"one": True}), Trial(values={"two": True})]
    assert unread.among(mine, trials) == [("c", "x")]
