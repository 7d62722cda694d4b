"""Places are added to a template, found there again, and removed without a trace."""

from textwrap import indent

import pytest

from chartgen.chart.inline.moved_fields import edited_fields, movable_fields, with_movable_fields
from chartgen.chart.inline.places import add_places
from chartgen.chart.inline.removal import edited_places, remove_places
from chartgen.chart.inline.survey import survey_places

DECLARATION = '{{- $gpu := include "app.gpu" . | fromYaml -}}\n'
HEAD = "spec:\n template:\n  spec:\n   containers:\n   - name: a\n"
CONTAINER = 4  # The line on which it starts. Its keys have the margin 5, and the pod's 3.


def place(name, margin):
    return (
        " " * margin
        + f"{{{{- with $gpu.{name} }}}}{{{{ toYaml . | nindent {margin} }}}}{{{{ end }}}}\n"
    )


def with_places(text, container=CONTAINER, is_minimal=False):
    """Add the places. Doing so again must change nothing, and removing them must undo it."""
    edited = add_places(text, "app", [container], is_minimal=is_minimal).text
    assert remove_places(edited) == text
    moved = next(n for n, line in enumerate(edited.split("\n")) if "- name: a" in line)
    assert add_places(edited, "app", [moved], is_minimal=is_minimal).text == edited
    return edited


def edited_field(field, margin=3):
    """Give what becomes of a field of the pod, or with the margin 5 of the container."""
    edited = with_places(HEAD + indent(field + "\n", " " * margin))
    below_container = edited.partition(place("container", 5))[2]
    lines = below_container.partition("{{- range $gpu.objects }}")[0].splitlines()
    return "\n".join(line[margin:] for line in lines)


def guarded(value, key="volumes"):
    return f"{{{{- with {value} }}}}\n{key}: {{{{ toYaml . }}}}\n{{{{- end }}}}"


def if_else(name, old):
    return (
        f"  {{{{- if $gpu.{name} }}}}{{{{ toYaml $gpu.{name} | nindent 5 }}}}{{{{ else }}}}\n"
        f"{old}\n  {{{{- end }}}}{{{{/* $gpu.{name} */}}}}"
    )


@pytest.mark.parametrize(
    ("field", "old", "new"),
    [
        (guarded(".a"), ".a", "concat (.a | default list) $gpu.volumes"),
        (guarded("or .a .b"), "or .a .b", "concat ((or .a .b) | default list) $gpu.volumes"),
        (
            guarded("$.a", "nodeSelector"),
            "$.a",
            "mergeOverwrite $gpu.nodeSelector ($.a | default dict)",
        ),
        (guarded("$a", "affinity"), "$a", "$gpu.affinity | default $a"),
        (
            "tolerations: {{ toJson .a }}",
            ".a",
            "(concat (.a | default list) $gpu.tolerations | default .a)",
        ),
        (
            "{{ with .a }}\nvolumes: {{ toJson .b }}\n{{ end }}",
            ".b",
            "(concat (.b | default list) $gpu.volumes)",
        ),
        (
            "affinity:\n  {{- .a | toYaml | trim | nindent 5 -}}",
            ".a",
            "($gpu.affinity | default .a)",
        ),
        ("affinity: {{ .a | toJson }}", ".a", "($gpu.affinity | default .a)"),
        ("affinity:\n{{ tpl (toYaml .a) $ | indent 5 }}", ".a", "($gpu.affinity | default .a)"),
        (
            'affinity: {{ include "x.y" (dict "value" .a "context" $) }}',
            ".a",
            "($gpu.affinity | default .a)",
        ),
        (
            "affinity: {a: b}",
            "{a: b}",
            "{{ if $gpu.affinity }}{{ toJson $gpu.affinity }}{{ else }}{a: b}{{ end }}",
        ),
        (
            "affinity: {{- f }}",
            " {{- f }}",
            "{{ if $gpu.affinity }} {{ toJson $gpu.affinity }}{{ else }} {{- f }}{{ end }}",
        ),
        (
            "runtimeClassName:{{ f }}",
            "{{ f }}",
            "{{ if $gpu.runtimeClassName }} {{ quote $gpu.runtimeClassName }}"
            "{{ else }}{{ f }}{{ end }}",
        ),
        (
            "affinity:\n  b: c\n  d: {{ toYaml .a }}",
            "  b: c\n  d: {{ toYaml .a }}",
            if_else("affinity", "  b: c\n  d: {{ toYaml .a }}"),
        ),
        ("affinity: # a\n  b: c", "  b: c", if_else("affinity", "  b: c")),
        ("securityContext:\n  b: c", "  b: c", if_else("podSecurityContext", "  b: c")),
    ],
)
def test_a_fields_value_is_merged_or_replaced(field, old, new):
    assert edited_field(field) == field.replace(old, new)


def test_a_key_in_two_branches_leaves_the_with_above_it_alone():
    field = (
        "{{ with .a }}\naffinity: {{ toJson . }}\n{{ else }}\naffinity: {{ toJson .b }}\n{{ end }}"
    )
    wanted = field.replace(" . ", " ($gpu.affinity | default .) ")
    assert edited_field(field) == wanted.replace(".b", "($gpu.affinity | default .b)")


@pytest.mark.parametrize(
    ("field", "name", "margin"),
    [
        ("volumes:", "volumes", 5),
        ("volumes:\n- a: b", "volumes", 3),
        ("volumes:\n  {{ toYaml .a }}\n  - a: b", "volumes", 5),
        ("volumes: {{ toYaml .a | nindent 5 }}\n  - a: b", "volumes", 5),
        ("volumes: {{ tpl (toYaml .a) . | nindent 7 }}", "volumes", 7),
        ("resourceClaims: {{ toYaml .a | nindent 5 }}", "resourceClaims", 5),
        ("nodeSelector:\n  a: b", "nodeSelector", 5),
    ],
)
def test_entries_are_added_below_a_block(field, name, margin):
    assert edited_field(field) == f"{field}\n{place(name, margin)[3:-1]}"


@pytest.mark.parametrize(
    "field",
    [
        "volumes: []",
        "volumes: {{ if .b }}{{ f | nindent 5 }}\n{{ end }}",
        "volumes:{{ if .a }}\n  - a\n{{ end }}",
        "{{ if .a }}\nvolumes: {{ end }}{{ f | nindent 5 }}",
        "{{ if .a }}\nvolumes:{{ else }}\n{{ end }}",
        "{{ if .a }}\nvolumes:\n{{ else }}\nvolumes: []\n{{ end }}",
        "affinity: {a: b,\n  c: d}",
        "runtimeClassName:\n  {{ .a }}",
        "runtimeClassName:\n  a",
        'runtimeClassName: "a"',
        "runtimeClassName: a",
        "runtimeClassName: 'a'",
        "{{ if .a }}\nruntimeClassName: {{ .a }}\n{{ end }}",
    ],
)
def test_a_field_that_cannot_or_need_not_change_stays(field):
    assert edited_field(field) == field


@pytest.mark.parametrize("key", ["env", "volumeMounts"])
def test_a_containers_list_is_merged(key):
    assert edited_field(guarded(".a", key), 5) == guarded(
        f"concat (.a | default list) $gpu.{key}", key
    )


@pytest.mark.parametrize(
    ("keys", "above"),
    [
        ("imagePullPolicy: b\nimage: c\ntty: d", "imagePullPolicy: b"),
        ("image: c\ntty: d", "image: "),
        ("tty: d\nimage: c", "image: "),
        ("{{ if 1 }}\nimagePullPolicy: b\n{{ end }}\ntty: d", "- name: a"),
    ],
)
def test_a_containers_new_fields_go_below_its_image(keys, above):
    edited = with_places(HEAD + indent(keys + "\n", " " * 5))
    assert edited.partition(place("container", 5))[0].splitlines()[-1].strip().startswith(above)


def test_a_containers_new_fields_stay_in_the_block_of_its_first_line():
    start = HEAD.replace("   - name", "{{ if 1 }}\n   - name")
    edited = with_places(start + "{{ end }}\n{{ if 2 }}\n     image: b\n{{ end }}\n", 5)
    assert "- name: a\n" + place("container", 5) in edited


def workload(kind="Deployment", metadata="name: a", spec="a: b", pod_metadata="a: b"):
    return (
        f"kind: {kind}\nmetadata:\n {metadata}\nspec:\n {spec}\n template:\n"
        f"  metadata:\n{indent(pod_metadata, '   ')}\n  spec:\n   containers:\n   - name: a\n"
    )


@pytest.mark.parametrize(
    ("text", "is_minimal", "places"),
    [
        (workload(), False, "workload spec podMetadata"),
        (workload("CronJob"), True, "spec"),
        (workload('"{{ .a }}"', spec="strategy: {type: Recreate}"), True, ""),
        (workload('"{{ .a }}"', spec="strategy: {{ .a }}"), True, "strategy"),
        (workload("{{ .a }}", "labels:", pod_metadata="labels:"), True, "spec"),
        (
            workload("StatefulSet", "labels:", pod_metadata="labels:"),
            False,
            "workloadLabels podLabels podMetadata",
        ),
        (
            workload("StatefulSet", "# a", pod_metadata="labels:\nannotations:"),
            False,
            "podLabels podAnnotations",
        ),
    ],
)
def test_a_map_gets_a_place_if_it_may_lack_a_field(text, is_minimal, places):
    edited = with_places(text, text.count("\n") - 1, is_minimal)
    found = survey_places(edited)
    assert set(found.places.values()) == {"pod", "container", *places.split()}
    assert found.unplaced == []


BASIC = {
    "env",
    "volumeMounts",
    "resources",
    "image",
    "volumes",
    "tolerations",
    "affinity",
    "runtimeClassName",
}


def test_a_minimal_chart_has_only_the_basic_places():
    container = ("env", "volumeMounts", "resources", "image", "securityContext")
    pod = (
        "volumes",
        "tolerations",
        "affinity",
        "runtimeClassName",
        "securityContext",
        "resourceClaims",
        "nodeSelector",
    )
    text = HEAD
    for margin, keys in ((5, container), (3, pod)):
        text += "".join(f"{' ' * margin}{key}: {{{{ toYaml .a | nindent 7 }}}}\n" for key in keys)
    minimal, full = (
        survey_places(with_places(text, is_minimal=each)).places for each in (True, False)
    )
    assert set(minimal.values()) == {"pod", "container", *BASIC}
    others = {"securityContext", "podSecurityContext", "resourceClaims", "nodeSelector"}
    assert set(full.values()) - set(minimal.values()) == others


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("last", "end"), [("# a", "{{- end }}"), ("{{- f -}} ", "{{- end -}}")])
def test_the_whole_edit_keeps_line_endings_and_trimming(newline, last, end):
    wanted = (
        DECLARATION
        + HEAD.replace("  spec:\n", "  spec:\n" + place("pod", 3))
        + place("container", 5)
        + "\n".join([last, "{{- range $gpu.objects }}", "---", "{{ toYaml . }}", end, "\n"])
    )
    text = f"{HEAD}{last}\n\n"
    assert with_places(text.replace("\n", newline)) == wanted.replace("\n", newline)


def test_the_values_that_fill_a_field_are_known_by_their_names():
    fields = (
        guarded(".Values.a.extraVolume")
        + "\ntolerations:\n{{ f .Values.tolerations.b .Values.myTolerations }}\n"
    )
    own = add_places(HEAD + indent(fields, "   "), "app", [CONTAINER], is_minimal=True).own_values
    assert {path: field.key for path, field in own.items()} == {
        "a.extraVolume": "volumes",
        "myTolerations": "tolerations",
    }


def test_the_survey_lists_the_basic_fields_that_lack_a_place():
    other = "   - name: b\n     env: []\n"
    pod = "   volumes: {{ $gpu.volumes }}\n   a: b\n   volumes: []\n   nodeSelector: {}\n"
    found = survey_places(HEAD + place("container", 5) + other + pod)
    assert found == ({"container": "container"}, [(3, "spec"), (11, "volumes")])


def test_a_rewritten_place_stays_with_the_declaration():
    text = DECLARATION + "a:\n" + place("pod", 2) + "b: {{ $gpu.count }}\nc: {{ $gpus }}\n"
    assert remove_places(text) == text.replace(place("pod", 2), "")
    assert edited_places(text) == [4]
    assert remove_places(text.removeprefix(DECLARATION)) == text.removeprefix(DECLARATION)


TEMPLATE = ["spec", "template"]


@pytest.mark.parametrize(
    ("at", "field"),
    [
        (["metadata", "labels", "a"], "workload.labels"),
        (["spec", "strategy"], "spec.strategy"),
        ([*TEMPLATE, "metadata", "annotations"], "podMetadata.annotations"),
        (["spec", "jobTemplate", *TEMPLATE, "spec", "volumes", {}], "pod.volumes"),
        ([*TEMPLATE, "spec", "containers", {"name": "a"}, "env"], "container.env"),
        ([*TEMPLATE, "spec", "containers", {"name": "b"}, "env"], None),
        ([*TEMPLATE, "spec", "containers", {"name": "a"}], None),
    ],
)
def test_the_field_that_an_edit_changes(at, field):
    row = {"edits": [{"at": at}, {"at": ["spec", "other"]}]}
    for lift in ({"whenOff": row, "rows": []}, {"whenOff": {}, "rows": [{}, row, {}]}):
        assert edited_fields(lift, "a") == {field, "spec.other"}


def test_each_field_that_is_asked_for_becomes_movable():
    text = HEAD + "     env: []\n   env: []\n   volumes: []\n   affinity: {}\n"
    fields = ["container.env", "pod.volumes", "pod.affinity"]
    assert movable_fields(with_movable_fields(text, CONTAINER, fields)) == fields


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("above", "field", "below"),
    [
        ("", "volumes:\n- a\n", "b: c\n"),
        ("", guarded(".a") + "\n", ""),
        ("{{ if .a }}\nb: c\n", "volumes: []\n", "{{- end }}\n"),
        ("{{ if .a }}\n", "volumes: []\n", "b: c\n{{- end }}\n"),
    ],
)
def test_a_movable_field_is_surrounded_with_its_own_guard(newline, above, field, below):
    opening = "{{- with $gpu.moved.pod.volumes }}{{ nindent 3 . }}{{ else }}\n"
    end = "{{- end }}{{/* $gpu.moved.pod.volumes */}}\n"
    text, wanted = (
        (HEAD + indent(above + each + below, "   ")).replace("\n", newline)
        for each in (field, opening + field + end)
    )
    for source in (text, wanted):
        assert with_movable_fields(source, CONTAINER, ["pod.volumes", "container.name"]) == wanted
    assert movable_fields(wanted * 2) == ["pod.volumes"]
    assert remove_places(DECLARATION + wanted) == text
