"""Work out on which nodes, node groups and node pools the pods of each workload can run.

In the code, each of those is a `host`, and a `pool` is one pod template of a workload.
"""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from chartgen.commands.fit.fleet.hosts import Fit, Fleet, Host
from chartgen.commands.fit.fleet.late_labels import limit_labels_by_model
from chartgen.commands.fit.fleet.loading import LocatedObject, check_object
from chartgen.commands.fit.judging.claims import CLAIM_SHAPES, Claims
from chartgen.commands.fit.judging.likeness import alike_hosts
from chartgen.commands.fit.judging.pool_verdicts import PoolVerdicts
from chartgen.commands.fit.judging.verdicts import Judge
from chartgen.commands.fit.pods.demand import demand_of
from chartgen.commands.fit.report.findings import findings
from chartgen.commands.fit.room.capacity import Capacity
from chartgen.commands.fit.room.overhead import Overhead
from chartgen.commands.fit.room.pool_limits import limit_shortages
from chartgen.commands.fit.room.shortages import room_shortages
from chartgen.diagnostics import Diagnostic
from chartgen.files.yaml import Document
from chartgen.gpu.run import Run
from chartgen.gpu.transform import find_workloads
from chartgen.kube.field_types import shape_problems
from chartgen.kube.manifests import name_of, namespace_of, object_id, objects_in
from chartgen.kube.shapes import invalid_workload
from chartgen.kube.workloads import Workload
from chartgen.settings.types import ProfileData
from chartgen.tree.paths import Map


class Assessment(NamedTuple):
    workloads: list[PoolVerdicts]
    diagnostics: list[Diagnostic]
    profiles: Mapping[str, ProfileData]


def assess(
    documents: Sequence[Document], fleet: Fleet, run: Run, vendors: Sequence[str]
) -> Assessment:
    """Judge every pod template in the documents against every host of the fleet.

    `run` holds the user's custom kinds and changes to the profiles. `vendors` names the profiles
    by which GPU pods and GPU nodes are recognised.
    """
    workloads = find_workloads(run, documents)
    limit_labels_by_model(fleet, run.profiles)
    if not workloads:
        raise run.no_workload("none", "Give manifests with a workload.")
    judges = _judges(workloads, documents, fleet, run)
    alike = alike_hosts(fleet, judges)
    pools = [_verdicts(judge, fleet.hosts, alike) for judge in judges]
    claims = [judge.claims for judge in judges]
    capacity = Capacity(fleet.hosts, alike, list(zip(pools, claims, strict=True)))
    overhead = Overhead(pools)
    pools = [overhead.applied_to(capacity.after_daemonsets(pool)) for pool in pools]
    over_limits = limit_shortages(pools, overhead)
    profiles = {name: run.profiles.get(name, {}) for name in vendors}
    verdict_findings = findings(pools, fleet.hosts, profiles)
    diagnostics = [
        *run.diagnostics,
        *fleet.diagnostics,
        *verdict_findings,
        *room_shortages(pools, overhead),
        *capacity.diagnostics(over_limits),
        *over_limits.values(),
    ]
    return Assessment(pools, diagnostics, profiles)


def _judges(
    workloads: Sequence[Workload], documents: Sequence[Document], fleet: Fleet, run: Run
) -> list[Judge]:
    """Make a judge for each pod template.

    The documents' claims and autoscalers are taken into account, and their RuntimeClasses and
    DeviceClasses are added to the fleet.
    """
    classes = {"RuntimeClass": fleet.runtime_classes, "DeviceClass": fleet.device_classes}
    claims: dict[str, dict[str, Map]] = {}  # By namespace, and then by kind and name.
    autoscalers = []
    for document in documents:
        for manifest in objects_in(document.data):
            kind = manifest["kind"]
            if kind in classes:
                check_object(LocatedObject(manifest, document.place))
                classes[kind].setdefault(name_of(manifest), manifest)
            elif kind in CLAIM_SHAPES:
                name = object_id(manifest)
                for problem in shape_problems(manifest, CLAIM_SHAPES[kind]):
                    raise invalid_workload(document, name, problem)
                claims.setdefault(namespace_of(manifest), {})[name] = manifest
            elif kind == "HorizontalPodAutoscaler":
                autoscalers.append(manifest)
    demands = []
    for workload in workloads:
        for pool in workload.pools:
            demands.append(
                demand_of(run, workload, pool, workloads, autoscalers, fleet.runtime_classes)
            )
    judges = []
    for demand in demands:
        # An object with no namespace may be applied to any.
        namespaces = [demand.namespace, ""] if demand.namespace else ["", *claims]
        visible_claims = ChainMap(*(claims.get(each, {}) for each in namespaces))
        judges.append(Judge(demand, fleet, Claims(demand, visible_claims, fleet), run))
    return judges


def _verdicts(judge: Judge, hosts: Sequence[Host], alike: Sequence[Sequence[int]]) -> PoolVerdicts:
    """Judge the first host of each group in `alike`, and use its verdict for the whole group."""
    fits: dict[int, Fit] = {}
    for positions in alike:
        fits |= dict.fromkeys(positions, judge.fit(hosts[positions[0]]))
    pairs = [(host, fits[position]) for position, host in enumerate(hosts)]
    return PoolVerdicts(judge.demand, pairs, judge.claims.counts)
