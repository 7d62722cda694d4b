"""Judge every workload against every host."""

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from chartgen.diagnostics import Diagnostic
from chartgen.files.trees import Map, dig
from chartgen.files.yaml import Document
from chartgen.fleet.demand import demand_of
from chartgen.fleet.findings import findings
from chartgen.fleet.hosts import Fit, Fleet, Host
from chartgen.fleet.loading import Placed, check_object
from chartgen.fleet.pool_verdicts import PoolVerdicts
from chartgen.fleet.verdicts import Judge
from chartgen.gpu.run import Run
from chartgen.gpu.transform import find_workloads
from chartgen.kube.manifests import name_of, objects_in


class Assessment(NamedTuple):
    workloads: list[PoolVerdicts]
    diagnostics: list[Diagnostic]
    profiles: Mapping[str, Map]


def assess(
    documents: Sequence[Document], fleet: Fleet, run: Run, vendors: Sequence[str]
) -> Assessment:
    """Judge every pool of pods in the documents against every host of the fleet.

    `run` brings the user's custom kinds and changes to the profiles.
    """
    workloads = find_workloads(run, documents)
    if not workloads:
        raise run.no_workload("none", "Give manifests with a workload.")
    templates = {}
    for document in documents:
        for manifest in objects_in(document.data):
            if manifest["kind"] == "ResourceClaimTemplate":
                templates[name_of(manifest)] = manifest
            elif manifest["kind"] == "RuntimeClass":
                check_object(Placed(manifest, document.place))
                fleet.runtime_classes.setdefault(name_of(manifest), manifest)
    judges = [
        Judge(demand_of(run, workload, pool), fleet, templates)
        for workload in workloads
        for pool in workload.pools
    ]
    twins = _twins(fleet, judges)
    pools = []
    for judge in judges:
        fits: dict[int, Fit] = {}
        for twin in twins:
            if id(twin) not in fits:
                fits[id(twin)] = judge.fit(twin)
        pairs = [(host, fits[id(twin)]) for host, twin in zip(fleet.hosts, twins, strict=True)]
        pools.append(PoolVerdicts(judge.demand, pairs, judge.claims.counts))
    profiles = {name: run.profiles.get(name, {}) for name in vendors}
    said = [*run.diagnostics, *fleet.diagnostics, *findings(pools, fleet.hosts, profiles)]
    return Assessment(pools, said, profiles)


def _twins(fleet: Fleet, judges: Sequence[Judge]) -> list[Host]:
    """For each host, the first that no workload can tell from it. Only that one is judged."""
    keys = {"kubernetes.io/os"}
    names = set()
    for each in fleet.runtime_classes.values():
        keys.update(dig(each, "scheduling", "nodeSelector") or ())
    for demand in (judge.demand for judge in judges):
        keys.update(demand.spec.get("nodeSelector") or ())
        names.add(str(demand.spec.get("nodeName")))
        for term in demand.terms or ():
            keys.update(str(each.get("key")) for each in term.get("matchExpressions") or ())
            names.update(
                str(v) for each in term.get("matchFields") or () for v in each.get("values") or ()
            )

    most: dict[str, Fraction] = {}
    for name, amount in (pair for judge in judges for pair in judge.requests.items()):
        most[name] = max(amount, most.get(name, amount))

    def likeness(host: Host) -> Hashable:
        if host.source != "node" or host.name in names or host.devices:
            return id(host)
        (machine,) = host.machines
        labels = frozenset(pair for pair in machine.labels.items() if pair[0] in keys)
        taints = repr([[each.get(k) for k in ("key", "value", "effect")] for each in host.taints])
        # Devices are counted later. Of anything else, more than any pod needs is just enough.
        resources = frozenset(
            (name, amount.low if "/" in name else min(amount.low, most.get(name, 1)))
            for name, amount in machine.resources.items()
        )
        return labels, taints, resources, machine.accelerators, machine.volume_limit

    first: dict[Hashable, Host] = {}
    return [first.setdefault(likeness(host), host) for host in fleet.hosts]
