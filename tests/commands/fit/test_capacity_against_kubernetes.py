"""`fit --strict` against the real scheduler, on seeded random sets of workloads that share devices.

All the sets are in the cluster at once, each on nodes of its own.
"""

import json
import os
import random
from collections import Counter
from functools import cache
from typing import NamedTuple

from chartgen.tree.paths import dig
from tests.commands.fit.support import claim_template, claiming, device_class, fit_run
from tests.support.builders import pod, workload
from tests.support.cluster import node, resource_slice
from tests.support.tools import ROUNDS

GPU = "nvidia.com/gpu"
SETS = 200 if ROUNDS > 1 else 60
MODEL_B = "device.attributes[device.driver].productName.replace(' ', '-') in [\"Model-B\"]"


class Ask(NamedTuple):
    name: str
    pods: int | None  # None for a DaemonSet.
    devices: int
    zone: str | None
    only_b: bool
    is_admin: bool


class Case:
    """One set: a few nodes with devices of the models A and B, and a few workloads."""

    def __init__(self, rng, name):
        self.name, self.is_dra = name, rng.random() < 0.25
        sizes = [0, 1, 2, 2, 3, 4, 4, 4]
        self.nodes = [
            (rng.choice("xy"), rng.choice("AB"), rng.choice(sizes))
            for _ in range(rng.choice([1, 2, 2, 2, 3]))
        ]
        counts = [None] * rng.choice([0, 0, 0, 1, 1, 2]) + rng.choices(
            [1, 1, 2], k=rng.randint(1, 2)
        )
        self.asks = [
            Ask(
                f"{name}-w{index}",
                pods,
                1 if pods is None else rng.choice([1, 1, 1, 2, 2, 3]),
                rng.choice(self.nodes)[0] if rng.random() < 0.3 else None,
                self.is_dra and rng.random() < 0.2,
                self.is_dra and pods is None and rng.random() < 0.4,
            )
            for index, pods in enumerate(counts)
        ]

    def fleet(self):
        for index, (zone, model, devices) in enumerate(self.nodes):
            name = f"{self.name}-n{index}"
            labels = {"set": self.name, "zone": zone, "nvidia.com/gpu.present": "true"}
            yield node(name, labels, **({} if self.is_dra else {GPU: str(devices)}))
            if self.is_dra:
                attributes = {"productName": {"string": f"Model {model}"}}
                yield resource_slice(name, devices, attributes=attributes)

    def manifests(self, *, daemons):
        for ask in (each for each in self.asks if (each.pods is None) == daemons):
            kind = "DaemonSet" if daemons else "ReplicaSet"
            selector = {"set": self.name, **({"zone": ask.zone} if ask.zone else {})}
            limits = {} if self.is_dra else {"resources": {"limits": {GPU: ask.devices}}}
            made = workload("DaemonSet", ask.name, limits, nodeSelector=selector)
            made["kind"] = kind
            if self.is_dra:
                extra = {"selectors": [{"cel": {"expression": MODEL_B}}]} if ask.only_b else {}
                extra |= {"adminAccess": True} if ask.is_admin else {}
                yield claim_template(ask.name, count=ask.devices, **extra)
                claiming(made, ask.name)
            if not daemons:
                made["spec"]["replicas"] = ask.pods
            yield made

    def daemon_pods(self):
        return [
            (ask, index)
            for ask in self.asks
            for index, (zone, _, _) in enumerate(self.nodes)
            if ask.pods is None and ask.zone in (None, zone)
        ]

    def other_pods(self):
        return tuple(ask for ask in self.asks for _ in range(ask.pods or 0))

    def endings(self):
        """Try every order and every choice of node: does each pod get one, always or sometimes?"""

        def can(ask, index, free):
            zone, model, _ = self.nodes[index]
            suits = ask.zone in (None, zone) and (model == "B" or not ask.only_b)
            return suits and free[index] >= ask.devices

        @cache
        def play(free, waiting):
            found = set() if waiting else {True}
            for at, ask in enumerate(waiting):
                homes = [index for index in range(len(free)) if can(ask, index, free)]
                found |= set() if homes else {False}
                for index in homes:
                    left = (*free[:index], free[index] - ask.devices, *free[index + 1 :])
                    found |= play(left, waiting[:at] + waiting[at + 1 :])
            return found

        free = [devices for _, _, devices in self.nodes]
        for ask, index in sorted(self.daemon_pods(), key=lambda pair: not pair[0].is_admin):
            if not can(ask, index, free):
                return {False}
            free[index] -= 0 if ask.is_admin else ask.devices
        return play(tuple(free), self.other_pods())


def as_pods(manifest):
    """Make a ReplicaSet's pods here, which takes far less time than its controller does."""
    if manifest["kind"] != "ReplicaSet":
        return [manifest]
    names = (f"{manifest['metadata']['name']}-{n}" for n in range(manifest["spec"]["replicas"]))
    return [
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": pod(manifest)}
        for name in names
    ]


def test_strict_passes_the_sets_that_the_scheduler_places(cluster):
    rng = random.Random(os.environ.get("FUZZ", 3))
    cases = [Case(rng, f"s{number}") for number in range(SETS)]
    label = {"metadata": {"labels": {"resource.kubernetes.io/admin-access": "true"}}}
    cluster.plane.request("PATCH", f"/api/v1/namespaces/{cluster.namespace}", label)
    cluster.create(device_class(), *(each for case in cases for each in case.fleet()))
    daemons = sum(len(case.daemon_pods()) for case in cases)
    cluster.create(*(each for case in cases for each in case.manifests(daemons=True)))
    cluster.settled(daemons)
    others = (each for case in cases for each in case.manifests(daemons=False))
    cluster.create(*(made for each in others for made in as_pods(each)))
    bound = cluster.settled(daemons + sum(len(case.other_pods()) for case in cases))
    pending = {name.partition("-")[0] for name, where in bound.items() if not where}

    seen = Counter()
    for case in cases:
        manifests = [*case.manifests(daemons=True), *case.manifests(daemons=False)]
        done = fit_run(manifests, [device_class(), *case.fleet()], "--strict", "--format", "json")
        codes = {dig(each, "code") for each in json.loads(done.out)["diagnostics"]}
        passed, placed = done.code == 0, case.name not in pending
        if codes == {"depends-on-order"}:
            assert not passed and case.endings() == {True, False}, vars(case)
            seen["depends"] += 1
        else:
            assert passed == placed and case.endings() == {placed}, (codes, vars(case))
            seen[case.is_dra, passed] += 1
    assert len(seen) == 5 and min(seen.values()) >= SETS // 50, seen
