"""Finding a chart's workloads by rendering it under other names and with guessed values."""

import pytest

from chartgen.commands.attach.discovery import Surveyor, _note_renamed, _only_in, _replaced
from chartgen.commands.attach.renamings import renamings
from chartgen.helm.scratch import Trial
from chartgen.kube.kinds import builtin_kinds
from chartgen.settings.profiles import load_profiles
from tests.chart.workload_templates import only_if, template
from tests.commands.attach.support import ids, ray, scratch, seen

NEVER = 'eq (sha1sum .Release.Name) "0"'


def survey(folder, files, values=None, renaming=(), others=()):
    texts = {f"templates/{name}": text for name, text in files.items()}
    profiles = {"nvidia": load_profiles()["nvidia"].data}
    surveyor = Surveyor(scratch(folder, texts), builtin_kinds(), texts, {}, profiles, "gpu")
    return surveyor.survey(Trial(values=values or {}), renaming, others)


def hook(name):
    return template(name, "Job").replace("  labels: {}", "  annotations: {helm.sh/hook: test}")


def test_renamings_keep_the_values_and_stay_within_helms_limit():
    trials = renamings(Trial(values={"a": 1}), "My_" + "x" * 60, has_overrides=True)
    releases = ["z0", "my-" + "x" * 42 + "-z1", "z" * 53]
    assert trials == [
        *(Trial(f"the release name {name}", {"a": 1}, name) for name in releases),
        Trial("a later revision", {"a": 1}, is_upgrade=True),
        Trial("nameOverride set", {"a": 1, "nameOverride": "z2"}),
        Trial("fullnameOverride set", {"a": 1, "fullnameOverride": "z2"}),
    ]
    assert len(renamings(Trial(), "app", has_overrides=False)) == 4


@pytest.mark.slow
def test_guesses_find_what_is_off_and_what_it_replaces(tmp_path):
    files = {
        "_lib.tpl": f'{{{{ define "lib" }}}}\n{template("lib")}{{{{ end }}}}',
        "NOTES.txt": "kind: Job",
        "a.yaml": only_if(".Values.plain", template("a")),
        "b.yaml": only_if("not .Values.plain", template("b", "StatefulSet") + template("j", "Job")),
        "broken.yaml": only_if(".Values.broken", '{{ fail "no" }}\n' + template("x", "Job")),
        "broken2.yaml": only_if(".Values.broken", template("y")),
        "hook.yaml": only_if(".Values.hook", hook("h")),
        "hooks.yaml": only_if(NEVER, hook("h1") + hook("h2")),
        "kinds.yaml": template("k") + only_if(".Values.set", template("k", "DaemonSet")),
        "lib.yaml": only_if('eq .Values.lib "on"', '{{ include "lib" . }}'),
        "mixed.yaml": hook("h3") + only_if("and .Values.m .Values.o", template("m")),
        "never.yaml": only_if(NEVER, '{{ include "lib" . }}'),
        "two.yaml": template("t1", "Job") + only_if(".Values.two", template("t2", "Job")),
    }
    found = survey(tmp_path, files, {"plain": True})
    assert ids(found.on) == ["Deployment/a", "Deployment/k", "Job/t1"]
    assert [(each.id, each.trial.label, ids(each.replaces)) for each in found.off] == [
        ("StatefulSet/b", "plain=false", ["Deployment/a"]),
        ("Job/j", "plain=false", []),
        ("DaemonSet/k", "set=true", ["Deployment/k"]),
        ("Deployment/lib", "lib=on", []),
        ("Deployment/m", "o=true, m=true", []),
        ("Job/t2", "two=true", []),
    ]
    assert found.unreached == {
        "templates/broken.yaml": "Job",
        "templates/broken2.yaml": "Deployment",
    }


def test_each_other_trial_may_show_a_workload_or_an_unknown_kind(tmp_path):
    toy = "---\n{apiVersion: a.io/v1, kind: Toy, metadata: {name: t}, containers: [{image: a}]}\n"
    files = {"a.yaml": "{{ .Values.a }}", "b.yaml": "{{ .Values.b }}"}
    others = [Trial(values={"a": template("a")}), Trial(values={"b": toy})]
    found = survey(tmp_path, files, others=others)
    assert (ids(found.off), found.unknown) == (["Deployment/a"], [("templates/b.yaml", "Toy/t")])


def test_a_replacement_has_the_same_pool_or_is_the_only_candidate():
    pools, new = ray("a", "b"), ray("b")[1]
    assert _replaced(new, pools, [], []) == [pools[2]]
    a, b, c = map(seen, "abc")
    assert _replaced(c, [a], [b, c], [a]) == _replaced(c, [a, b], [c], [a, b]) == []


def test_a_renamed_group_is_not_a_new_pool():
    assert _only_in(ray("b"), ray("a")) == []
    assert ids(_only_in(ray("a", "b"), ray("a"))) == ["RayCluster/x/b"]


def test_a_release_name_that_makes_two_workloads_one_is_passed_over():
    workloads = [seen("a"), seen("b")]
    for names in ("cc", "de"):
        _note_renamed(workloads, [*map(seen, names)])
    assert [ids(each.renamed) for each in workloads] == [["Deployment/d"], ["Deployment/e"]]


def test_a_workload_under_another_name_is_not_another_workload(tmp_path):
    kind = '{{ if eq .Release.Name "job" }}Job{{ else }}Deployment{{ end }}'
    text = template("{{ .Release.Name }}{{ .Values.suffix }}").replace("Deployment", kind)
    text = text.replace("apps/v1", '{{ if eq .Release.Name "job" }}batch{{ else }}apps{{ end }}/v1')
    renaming = [Trial(release=name) for name in ("z0", "job", "-")]
    found = survey(tmp_path, {"a.yaml": text}, {}, renaming, [Trial(values={"suffix": "x"})])
    assert [ids(each.versions) for each in found.workloads] == [
        ["Deployment/release-name", "Deployment/z0"]
    ]


def test_an_unknown_kind_is_noted_once_if_it_holds_containers_or_a_device(tmp_path):
    specs = {
        "pods": "[{}, {containers: [{name: a}, {image: a}]}]",
        "device": "{limits: {nvidia.com/gpu: 1}}",
        "other": "{containers: [{name: a}], a: {containers: 1}}",
    }
    text = "".join(
        f"---\n{{apiVersion: a.io/v1, kind: Toy, metadata: {{name: {name}}}, spec: {spec}}}\n"
        for name, spec in specs.items()
    )
    found = survey(tmp_path, {"a.yaml": text + template("a")}, others=[Trial(values={"a": 1})])
    assert found.unknown == [("templates/a.yaml", "Toy/pods")]
    [warning] = found.unknown_devices
    assert "Toy/device" in warning.message and warning.place.file == "templates/a.yaml"
