"""The offline check agrees with a real API server, on chosen cases and on random mistakes."""

import random
from functools import cache
from itertools import chain
from pathlib import Path

from chartgen.kube.validity.judge import Judge
from chartgen.tree.paths import clone
from tests.kube.validity.cases import CRD, cases_by_place
from tests.support.control_plane import wait_for
from tests.support.tools import ROUNDS, read_yaml

(OBJECTS,) = read_yaml(Path(__file__).with_name("valid_objects.yaml").read_text())
MUTATIONS = 3000 * ROUNDS
SCALARS = [
    *(
        "",
        "Has Space",
        "UPPER",
        "a" * 64,
        "a" * 300,
        "-a",
        "a.b",
        "a/b/c",
        "../a",
        "/a",
        "80",
        "1x",
    ),
    *("my-value", "true", "110%", "*.example.com", 0, -1, 1, 8080, 70000, 1.5, True, False),
]
OTHER_TYPES = [None, {}, [], {"a": "b"}, ["a"], "a", [None]]
# Admission looks these up in the cluster, and its answer says nothing about the object.
OF_THE_CLUSTER = ("forbidden:", "failed to allocate", "not in the valid range", "not configured")


def slots(tree):
    """List each place in a tree, as its holder and its key or index."""
    for key in list(tree) if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from slots(tree[key])


WEIGHTS = [len(list(slots(each))) ** 0.7 for each in OBJECTS]


def mutated(rng):
    """Make one mistake, of a kind that a template makes, at any place of any object."""
    (manifest,) = rng.choices(OBJECTS, WEIGHTS)
    manifest = clone(manifest)
    places = [
        (h, k) for h, k in slots(manifest) if h is not manifest or k not in ("apiVersion", "kind")
    ]
    holder, key = rng.choice(places)
    other_holder, other_key = rng.choice(places)
    value, how = holder[key], rng.choice(["drop", "scalar", "scalar", "type", "key", "borrow"])
    if how == "drop":
        del holder[key]
    elif how == "scalar" and not isinstance(value, dict | list):
        holder[key] = rng.choice(SCALARS)
    elif how == "borrow" and type(other_holder[other_key]) is type(value):
        holder[key] = clone(other_holder[other_key])
    elif how == "borrow" and isinstance(holder, dict) and isinstance(other_key, str):
        holder.setdefault(other_key, clone(other_holder[other_key]))  # As wrong indentation does.
    elif how == "key" and isinstance(holder, dict):
        holder[rng.choice([key[:-1], key.title(), f"{key} x"])] = holder.pop(key)
    elif how == "key":
        holder.append(clone(value))
    else:
        holder[key] = clone(rng.choice(OTHER_TYPES))
    return manifest


def test_no_accepted_object_is_reported_and_most_refused_ones_are(cluster):
    judge, rng = Judge(34), random.Random(1)
    assert [cluster.refusal(each) for each in OBJECTS] == [""] * len(OBJECTS)
    wrongly_reported, missed, refused = [], [], 0
    for manifest in (*OBJECTS, *(mutated(rng) for _ in range(MUTATIONS))):
        refusal, problems = cluster.refusal(manifest), judge.problems(manifest)
        if not refusal and problems:
            wrongly_reported.append((manifest["kind"], problems))
        elif refusal and not any(words in refusal for words in OF_THE_CLUSTER):
            refused += 1
            missed += [] if problems else [refusal]
    assert wrongly_reported == []
    assert refused > MUTATIONS / 2 and len(missed) < 0.05 * refused, missed


def test_the_server_refuses_just_the_cases_that_have_problems(cluster):
    crds = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
    send = cluster.plane.request

    @cache
    def address(api_version, kind):
        root = "/api/v1" if api_version == "v1" else f"/apis/{api_version}"
        resources = cluster.read(root)["resources"]
        resource = next(each for each in resources if each["kind"] == kind)
        scope = f"/namespaces/{cluster.namespace}" if resource["namespaced"] else ""
        return f"{root}{scope}/{resource['name']}?fieldValidation=Strict&dryRun=All"

    wrong = []
    assert send("POST", crds, CRD)[0] == 201
    try:
        wait_for(lambda: send("GET", "/apis/example.com/v1")[0] == 200, "the kind Thing")
        for manifest, problems in chain(*cases_by_place().values()):
            path = address(manifest["apiVersion"], manifest["kind"])
            status, answer = send("POST", path, manifest)
            if (status >= 300) != bool(problems):
                wrong.append(f"{problems or answer['message'][:300]} in {str(manifest)[:600]}")
    finally:
        send("DELETE", f"{crds}/{CRD['metadata']['name']}")
        wait_for(lambda: send("GET", "/apis/example.com/v1")[0] == 404, "the end of Thing")
    assert not wrong, "\n".join(wrong)
