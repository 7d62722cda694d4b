"""Read what one pod template of a workload asks of a node, for `chartgen fit`.

The result is a Demand, which is then checked against each node. The class `Pool` stands for a pod
template, and not for a node pool.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from chartgen.commands.fit.fleet import requirements
from chartgen.commands.fit.pods.train_jobs import runtime_id, with_runtime
from chartgen.gpu.node_affinity import REQUIRED
from chartgen.gpu.run import Run
from chartgen.kube.held_devices import held_devices
from chartgen.kube.kinds import Pool
from chartgen.kube.manifests import namespace_of
from chartgen.kube.quantities import parse_quantity
from chartgen.kube.replicas import pod_count
from chartgen.kube.shapes import check_pool
from chartgen.kube.workloads import Workload
from chartgen.tree.paths import Map, dig

# The name of each network but "default", in the JSON of GKE's `interfaces` annotation.
_EXTRA_NETWORK = re.compile(r'"network" *: *"(?!default")([^"]+)')


@dataclass(eq=False)
class Demand:
    """The requests, volumes and number of the pods of one pod template."""

    id: str
    workload: Workload
    spec: Map
    runtime_class: Map | None  # None if the pod names none, or if the input lacks it.
    requests: dict[str, Fraction]  # With the overhead of the RuntimeClass.
    replicas: int  # How many of these pods run at once. For a DaemonSet it is 1, for each node.
    per_replica_volumes: int
    shared_volumes: int
    missing_object: str = ""  # The id of a TrainJob's runtime, if the input lacks that runtime.
    unmodelled: Sequence[str] = ()  # What the pod asks for that cannot be judged.
    networks: Sequence[str] = ()  # The pod's extra networks on GKE.

    @property
    def namespace(self) -> str:
        return namespace_of(self.workload.manifest)

    @property
    def affinity_terms(self) -> list[Map] | None:
        terms: list[Map] | None = dig(self.spec, *REQUIRED, "nodeSelectorTerms")
        return terms

    @property
    def devices(self) -> dict[str, Fraction]:
        """The requests for extended resources, such as nvidia.com/gpu."""
        return {name: amount for name, amount in self.requests.items() if "/" in name}

    @property
    def total(self) -> dict[str, Fraction]:
        """What all the replicas request together."""
        return {name: amount * self.replicas for name, amount in self.requests.items()}


def demand_of(
    run: Run,
    workload: Workload,
    pool: Pool,
    workloads: Sequence[Workload],
    autoscalers: Sequence[Map],
    runtime_classes: Mapping[str, Map],
) -> Demand:
    """Read what a pod template asks for. `workloads` and `autoscalers` cover the whole input."""
    run.place = workload.place
    check_pool(workload, pool)
    pool_id = workload.pool_id(pool)
    missing_object = ""
    if workload.manifest["kind"] == "TrainJob":
        merged = with_runtime(workload.manifest, pool, workloads)
        if merged:
            pool = merged
        else:
            missing_object = runtime_id(workload.manifest)
    runtime_class = runtime_classes.get(pool.spec.get("runtimeClassName") or "")
    try:
        _check_term_operators(pool.spec)
        own_overhead = amounts(pool.spec.get("overhead"))
        overhead = amounts(dig(runtime_class, "overhead", "podFixed")) or own_overhead
        requests = _requests(pool, overhead)
    except ValueError as error:
        raise run.error("invalid-workload", workload=pool_id, problem=error) from None
    per_replica_volumes, shared_volumes = _count_volumes(workload.manifest, pool.spec)
    replicas = pod_count(workload.manifest, pool, autoscalers)
    unmodelled = []
    for held in held_devices(pool, run.profiles, {}):
        if not (held.container and held.amount):
            unmodelled.append(f"the pod asks for a device by {held.name}, which is not modelled")
    interfaces = str(pool.annotations.get("networking.gke.io/interfaces"))
    networks = _EXTRA_NETWORK.findall(interfaces)
    unmodelled += _sharing_unknowns(run, requests)
    return Demand(
        pool_id,
        workload,
        pool.spec,
        runtime_class,
        requests,
        replicas,
        per_replica_volumes,
        shared_volumes,
        missing_object,
        unmodelled,
        networks,
    )


def _count_volumes(manifest: Map, spec: Map) -> tuple[int, int]:
    """Count the volume claims that each replica has to itself, and those that all share."""
    volumes = spec.get("volumes") or ()
    per_replica = sum("ephemeral" in volume for volume in volumes)
    templates = dig(manifest, "spec", "volumeClaimTemplates")
    if isinstance(templates, list):
        per_replica += len(templates)
    claims = [dig(volume, "persistentVolumeClaim", "claimName") for volume in volumes]
    shared = {str(claim) for claim in claims if claim}
    return per_replica, len(shared)


def _sharing_unknowns(run: Run, requests: Mapping[str, Fraction]) -> Iterator[str]:
    """Say why the verdict is unknown, for each method of GPU sharing that the requests use.

    Such a method has its own scheduler, which must find the share on one card, so a node's total
    does not show whether the pod fits.
    """
    for profile in run.profiles.values():
        for name, method in profile.get("sharingMethods", {}).items():
            if not requests.keys().isdisjoint(method.get("limits", ())):
                yield f"{name}'s scheduler decides where the pod's share fits"


def amounts(resources: Map | None) -> dict[str, Fraction]:
    """Parse a map of resources and their quantities.

    Raises ValueError for what is not a quantity.
    """
    parsed = {}
    for name, text in (resources or {}).items():
        if (amount := parse_quantity(text)) is not None:
            parsed[name] = amount
        elif text is not None:
            raise ValueError(f"'{text}' is not a quantity of {name}; write one such as 2 or 512Mi")
    return parsed


def check_operators(expressions: Iterable[Map]) -> None:
    """Raise ValueError if a node selector requirement has an unknown operator."""
    for expression in expressions:
        if expression.get("operator") not in requirements.OPERATORS:
            choices = ", ".join(requirements.OPERATORS)
            raise ValueError(
                f"the operator '{expression.get('operator')}' is unknown; use one of {choices}"
            )


def _check_term_operators(spec: Map) -> None:
    for term in dig(spec, *REQUIRED, "nodeSelectorTerms") or ():
        check_operators(term.get("matchExpressions") or ())
        check_operators(term.get("matchFields") or ())


def _container_requests(container: Map) -> Counter[str]:
    """Read what one container requests. A limit without a request counts as the request."""
    requests: Any = {
        **amounts(dig(container, "resources", "limits")),
        **amounts(dig(container, "resources", "requests")),
    }
    return Counter(requests)


def _requests(pool: Pool, overhead: Mapping[str, Fraction]) -> dict[str, Fraction]:
    """Add up a pod's requests as the scheduler does: the most that it needs at any moment."""
    init_containers: Sequence[Map] = pool.spec.get("initContainers") or ()
    running: Counter[str] = Counter()
    peak: Counter[str] = Counter()
    for container in init_containers:
        peak |= running + _container_requests(container)
        if container.get("restartPolicy") == "Always":  # A sidecar keeps running.
            running += _container_requests(container)
    for container in pool.containers().values():
        if not any(container is init_container for init_container in init_containers):
            running += _container_requests(container)
    total: dict[str, Any] = dict(running | peak)
    # The pod-level request wins. The pod-level limit counts only where no container has a request.
    limits = amounts(dig(pool.spec, "resources", "limits"))
    total = {**limits, **total, **amounts(dig(pool.spec, "resources", "requests"))}
    for name, amount in overhead.items():
        total[name] = total.get(name, 0) + amount
    return {name: amount for name, amount in total.items() if amount}
