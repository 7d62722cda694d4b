"""Objects before and after an upgrade are compared for immutable fields and lost volumes."""

import pytest

from chartgen.chart.bugs.upgrade_bugs import bugs_since, version_bugs
from chartgen.chart.bugs.upgrades import immutable_changes, next_version, vanished_claims
from chartgen.helm.program import Sourced, chart_metadata
from chartgen.helm.scratch import Trial
from chartgen.tree.paths import dotted
from tests.chart.bugs.made_up import FILE, finder_of, package_of, scratch, when

CLAIM, CODE = "PersistentVolumeClaim", "immutable-field-changed"
HOOK = {"annotations": {"helm.sh/hook": "pre-install"}}
KEPT = {"annotations": {"helm.sh/resource-policy": "keep"}}


def made(kind="Secret", metadata=None, **fields):
    manifest = {"apiVersion": "v1", "kind": kind, "metadata": {"name": "a", **(metadata or {})}}
    return Sourced(FILE, manifest | fields)


def with_claims(**fields):
    return made("StatefulSet", spec={"volumeClaimTemplates": [{"spec": {}, **fields}]})


@pytest.mark.parametrize(
    ("old", "new", "fields"),
    [
        (made(type="a"), made(type="b"), ["type"]),
        (made(), made(type="b"), ["type"]),
        (made(type="a"), made(), ["type"]),
        (made(data=1, type="a"), made(data=2, type="b"), ["type"]),
        (made(CLAIM, spec={"a": 1, "b": 1}), made(CLAIM, spec={"a": 2, "b": 2}), ["spec.a"]),
        (made(), made(metadata={"namespace": "release-namespace"}, type="b"), ["type"]),
        (made(), made(metadata={"namespace": "other"}, type="b"), []),
        (made(), made(metadata={"name": "b"}, type="b"), []),
        (made(), made(apiVersion="example.com/v1", type="b"), []),
        (made(metadata=HOOK), made(type="b"), []),
        (made(), made(metadata=HOOK, type="b"), []),
        *((made(), made(type=unset), []) for unset in (None, "", {}, [], "Opaque")),
        (made(type=None), made(), []),
        (made(CLAIM, spec={}), made(CLAIM, spec={"volumeMode": "Filesystem"}), []),
        (with_claims(), with_claims(apiVersion="v1", kind=CLAIM), []),
        (
            made("StatefulSet", spec={"podManagementPolicy": "OrderedReady"}),
            made("StatefulSet", spec={}),
            [],
        ),
        (
            made("RoleBinding", roleRef={}),
            made("RoleBinding", roleRef={"apiGroup": "rbac.authorization.k8s.io"}),
            [],
        ),
    ],
)
def test_the_first_change_that_the_server_refuses_is_reported(old, new, fields):
    found = [(dotted(each.path), each.identity) for each in immutable_changes([old], [new], CODE)]
    assert found == [(field, (CODE, FILE, new.data["kind"])) for field in fields]


@pytest.mark.parametrize(
    ("old", "fate"),
    [
        (made(CLAIM), "Helm deletes its data"),
        (made(CLAIM, KEPT), "its data is left behind"),
        (with_claims(), "its data is left behind"),
    ],
)
def test_a_claim_that_vanishes_is_reported_with_the_fate_of_its_data(old, fate):
    (found,) = vanished_claims([old], [made()])
    assert (found.identity, found.path) == (("claim-vanishes", FILE), ("metadata", "name"))
    assert fate in found.diagnostic.message
    assert list(vanished_claims([old], [old])) == []


def test_hooks_and_objects_without_data_may_vanish():
    assert list(vanished_claims([made(CLAIM, HOOK), made("StatefulSet")], [])) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [("1.2.0", "1.2.1"), ("1.2.3-rc.0", "1.2.31-rc.0"), ("1.2.0+a", "1.2.1+a")],
)
def test_the_next_version_has_another_last_number(old, new):
    metadata = f"name: a\nversion: {old}\nappVersion: v{old}\n"
    chart = scratch(package_of(files={"Chart.yaml": metadata}))
    expected = {"name": "a", "version": new, "appVersion": f"v{new}"}
    assert chart_metadata(next_version(chart).path) == expected
    assert chart_metadata(chart.path)["version"] == old


SECRET = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\ntype: v{{ .Chart.Version }}\n"


@pytest.mark.slow
def test_a_switch_and_a_compared_word_are_tried_for_the_next_version_but_a_free_text_is_not():
    template = f'{{{{ if and .Values.b (eq .Values.mode "on") }}}}\n{SECRET}{{{{ end }}}}\n---\n'
    template += when("text", SECRET.replace("name: a", "name: b"))
    finder = finder_of(template, {"b": False, "mode": "", "text": ""})
    finder.chart.render(Trial(values={"b": True, "mode": "on", "text": "a"}))
    assert version_bugs(finder, finder.chart.plain, with_options=False) == []
    (found,) = version_bugs(finder, finder.chart.plain)
    assert found[1:] == (FILE, 6, Trial(values={"b": True, "mode": "on"}), FILE, ())


@pytest.mark.slow
def test_values_that_either_chart_refuses_are_not_compared():
    claim = SECRET.replace("Secret", CLAIM).partition("type")[0]
    stop = '{{ fail "No." }}'
    given = [Trial(values={"new": True}), Trial(values={"old": True})]
    finder = finder_of(when("new", stop), given=given)
    assert bugs_since(finder, scratch(package_of(when("new", claim) + when("old", stop)))) == []


def test_no_template_of_the_new_chart_shows_a_vanished_claim():
    earlier = scratch(package_of(SECRET.replace("Secret", CLAIM).partition("type")[0]))
    (found,) = bugs_since(finder_of(), earlier)
    assert (found.diagnostic.code, found.trial, found.shown_by) == ("claim-vanishes", Trial(), "")


@pytest.mark.slow
def test_each_given_trial_shows_its_own_upgrade_bugs_with_the_fewest_values():
    def files(version):
        secret = SECRET.replace("{{ .Chart.Version }}", version)
        keys = {"b": "one", "c": "one", "d": "two"}
        return {
            f"templates/{name}.yaml": when(key, secret.replace("name: a", f"name: {name}"))
            for name, key in keys.items()
        }

    given = [Trial(values={"one": "text", "other": 1}), Trial(values={"two": "text"})]
    found = bugs_since(
        finder_of(files=files("2"), given=given), scratch(package_of(files=files("1")))
    )
    assert [(bug.file, bug.trial.values) for bug in found] == [
        ("templates/b.yaml", {"one": "text"}),
        ("templates/c.yaml", {"one": "text"}),
        ("templates/d.yaml", {"two": "text"}),
    ]
