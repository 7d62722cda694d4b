"""The offline check agrees with a real API server, on seeded mutations of valid objects."""

import random
from itertools import product
from pathlib import Path

from chartgen.kube.validity.judge import Judge
from chartgen.tree.paths import clone
from tests.support.builders import find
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


def mutated(rng):
    """Make one mistake, of a kind that a template makes, at any place of any object."""
    (manifest,) = rng.choices(OBJECTS, [len(list(slots(each))) ** 0.7 for each in OBJECTS])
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


def test_the_rollout_of_a_daemonset_is_judged_as_the_server_does(cluster):
    manifest = clone(find(OBJECTS, "DaemonSet"))
    amounts = (None, 0, "0%", 1, "25%")
    for sort, surge, unavailable in product(("RollingUpdate", "OnDelete"), amounts, amounts):
        rollout = {"maxSurge": surge, "maxUnavailable": unavailable}
        manifest["spec"]["updateStrategy"] = {"type": sort, "rollingUpdate": rollout}
        is_reported = bool(Judge(34).problems(manifest))
        assert is_reported == bool(cluster.refusal(manifest)), (sort, rollout)
