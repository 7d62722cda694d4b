"""The objects beside a moved workload: which go, which are made again, and in what order."""

import pytest

from chartgen import ChartgenError, render
from chartgen.files.yaml import dump
from chartgen.gpu.lift.additions import with_additions
from chartgen.gpu.lift.orphans import COMPANION_KINDS, unneeded
from chartgen.gpu.lift.rewriting import in_the_order_of
from tests.gpu.lift.tools import AMD, box, claims_of, job, move, named, profiles, rendered, template

ICD = "a-opencl-icd"
MANAGED = {"annotations": {"chartgen/managed": "true"}}


def within(namespace, manifest):
    return {**manifest, "metadata": {**manifest["metadata"], "namespace": namespace}}


@pytest.mark.parametrize(
    ("candidate", "reference", "goes"),
    [
        (named("ConfigMap", ICD), {"configMap": {"name": ICD}}, True),
        (named("ConfigMap", ICD), {"secret": {"name": ICD}}, False),
        (named("ConfigMap"), {"configMap": {"name": "x"}}, False),
        (named("ResourceClaim"), {"resourceClaimName": "x"}, True),
        (named("ResourceClaim"), {"resourceClaimTemplateName": "x"}, False),
        (named("RuntimeClass", metadata=MANAGED), {"runtimeClassName": "x"}, True),
        (named("RuntimeClass"), {"runtimeClassName": "x"}, False),
    ],
)
def test_an_object_goes_with_its_last_user_if_it_is_a_claim_or_chartgens(
    candidate, reference, goes
):
    user, kinds = named("Pod", spec=reference), [*COMPANION_KINDS, "RuntimeClass"]
    assert unneeded([candidate], [user], kinds) == [candidate] * goes
    assert unneeded([candidate, user], [user], kinds) == []
    assert unneeded([candidate], [user], []) == []


@pytest.mark.parametrize(
    ("own", "users", "goes"),
    [("a", "a", True), ("a", "b", False), ("a", "", True), ("", "b", True)],
)
def test_a_missing_namespace_matches_any(own, users, goes):
    claim, user = named("ResourceClaim"), named("Pod", resourceClaimName="x")
    assert len(unneeded([within(own, claim)], [within(users, user)], COMPANION_KINDS)) == goes


def test_an_object_that_is_made_again_keeps_the_users_additions():
    old_metadata = {
        "labels": {"a": "old", "b": "old"},
        "annotations": {"c": "old"},
        "uid": "1",
        "namespace": "old",
    }
    old = named(
        "ConfigMap",
        metadata=old_metadata,
        data={"nvidia.icd": "old", "own": "1", "new.icd": "old"},
        immutable=True,
        both="old",
    )
    new = named(
        "ConfigMap",
        metadata={"labels": {"a": "new"}, "annotations": {"d": "new"}, "namespace": "new"},
        data={"new.icd": "new"},
        both="new",
    )
    data = {name: profile.data for name, profile in profiles().items()}
    metadata = {
        "labels": {"a": "new", "b": "old"},
        "annotations": {"c": "old", "d": "new"},
        "uid": "1",
        "namespace": "new",
    }
    assert with_additions(new, old, data) == named(
        "ConfigMap",
        metadata=metadata,
        data={"own": "1", "new.icd": "new"},
        immutable=True,
        both="new",
    )
    assert with_additions(named("X", data={"b": "1"}), named("X", data={"a": "1"}), data) == named(
        "X", data={"b": "1"}
    )


def test_ten_of_the_keys_that_go_with_a_config_map_are_named():
    icd, manifest = rendered()
    icd["data"]["a"] = ""
    icd["binaryData"] = dict.fromkeys("bcdefghijk", "")
    (lost,) = move(icd, manifest, goal="remove").lost
    assert "(a, b, c, d, e, f, g, h, i, j and 1 more)" in lost


@pytest.mark.parametrize(
    "key", ["env", "tolerations", "volumes", "volumeMounts", "resourceClaims", "claims"]
)
def test_entries_that_were_added_again_get_their_old_order(key):
    assert in_the_order_of({key: [1, 2, 3]}, {key: [3, 4, 1]}) == {key: [1, 4, 3]}


@pytest.mark.parametrize(
    ("old", "new", "ordered"),
    [
        ({"a": 1, "b": 1, "c": 1}, {"c": 2, "d": 2, "a": 2}, {"a": 2, "d": 2, "c": 2}),
        ({"args": [1, 2]}, {"args": [2, 1]}, {"args": [2, 1]}),
        ({"env": [1, 2]}, {"env": [2, 1, 2]}, {"env": [2, 1, 2]}),
        ([{"a": 1, "b": 1}], [{"b": 1, "a": 1}], [{"a": 1, "b": 1}]),
        ([1], [2, 3], [2, 3]),
        ({"a": {}, "b": []}, {"a": 1, "b": 1}, {"a": 1, "b": 1}),
    ],
)
def test_keys_get_their_old_order_and_other_lists_keep_theirs(old, new, ordered):
    assert str(in_the_order_of(old, new)) == str(ordered)


def test_the_other_items_of_a_list_stay():
    def listed(*items):
        return {"apiVersion": "v1", "kind": "List", "items": [named("ConfigMap"), *items]}

    assert move(listed(job()), goal="remove").objects == [listed(job(box()))]


@pytest.mark.parametrize(("weight", "earlier"), [({}, "-1"), ({"helm.sh/hook-weight": "5"}, "4")])
def test_what_a_hook_needs_runs_one_step_before_it(weight, earlier):
    hook = job(box(limits={AMD: 1}), metadata={"annotations": {"helm.sh/hook": "test", **weight}})
    *needed, _ = move(hook, vendor="nvidia", access="dra", projectOpenclIcd=True).objects
    timing = {"helm.sh/hook": "test", "helm.sh/hook-weight": earlier}
    assert [each["metadata"]["annotations"] for each in needed] == [timing] * 2


def test_empty_annotations_stay_on_a_workload_that_needs_no_change():
    manifest = job(metadata={"annotations": {}})
    assert move(manifest).objects == [manifest]


def test_only_chartgens_runtime_class_is_made_again():
    def moved(metadata):
        old = named("RuntimeClass", "nvidia", "node.k8s.io/v1", metadata, handler="old")
        return move(old, *rendered(), createRuntimeClass=True, nvidia={"runtimeHandler": "new"})

    assert moved(MANAGED).objects[0]["handler"] == "new"
    with pytest.raises(ChartgenError, match="has the handler old, not new"):
        moved({})


def test_a_move_does_not_drop_a_repeated_keys_value():
    text = dump(job()).replace("  backoffLimit", "  backoffLimit: 9\n  backoffLimit")
    with pytest.raises(ChartgenError, match="duplicate-key"):
        render(text, {"gpu": {"vendor": "amd"}}, replace=True)


def test_each_workload_of_a_list_gets_its_own_objects():
    items = [job(kind="DaemonSet", metadata={"name": name}) for name in "ab"]
    listed = {"apiVersion": "v1", "kind": "List", "items": items}
    moved = move(listed, vendor=["amd", "intel"], access="dra", placement="gpuNodes").results
    (edit,) = moved.documents
    assert [each["metadata"]["name"][0] for each in edit.before] == list("aabb")
    assert [each["metadata"]["name"] for each in edit.after] == ["a-intel", "b-intel"]


def test_the_templates_of_every_workload_go_and_each_is_named_at_its_line():
    users = [job(box(claims=[name]), metadata={"name": name}, **claims_of(name)) for name in "ab"]
    removed = move(template(name="a"), template(name="b"), *users, goal="remove")
    assert removed.objects == [job(box(), metadata={"name": name}) for name in "ab"]
    places = [each.place for each in removed.results.diagnostics if each.code == "object-removed"]
    assert places == [edit.document.place for edit in removed.results.documents[:2]]
