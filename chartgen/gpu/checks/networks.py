"""Check the fast network, such as EFA or InfiniBand, between the pods of one job."""

from collections.abc import Iterator

from chartgen.gpu.checks.subject import Finding, Subject, make_finding
from chartgen.gpu.lift.networks import known_networks, network_fields
from chartgen.gpu.plan.networks import ANY_MODEL, network_name
from chartgen.kube.held_devices import claimed_classes, held_devices
from chartgen.kube.replicas import pod_count
from chartgen.tree.paths import dig

# The pods of these kinds work on one task together.
_ON_SEVERAL_NODES = ("PyTorchJob", "MPIJob", "JobSet", "TrainJob", "RayJob", "LeaderWorkerSet")
_WHOLE_NODE = "8"  # Devices in a full-size node. Smaller nodes have little or no fast networking.


def check_networks(subject: Subject) -> Iterator[Finding]:
    """Report a fast network that is incomplete or missing. The pod still runs, but very slowly."""
    pool, gpu = subject.pool, subject.gpu
    if not gpu.device_requests:
        return
    fields = network_fields(pool, subject.claim_objects)
    networks = known_networks(subject.known.all)
    used = [network for network in networks if network.is_used_by(fields)]
    intended = used or [network for network in networks if network.is_hinted_at_by(fields)]
    for network in intended:
        if missing := list(network.missing_from(pool, fields)):
            what = " and ".join(missing)
            yield make_finding("network-incomplete", pool.spec, name=network.name, what=what)
            return
    profile = subject.run.profiles.get(gpu.vendors[0], {})
    name = network_name(profile, "auto")
    nodes = dig(profile, "networks", name, "nodes") or {}
    models_have_network = not gpu.models or ANY_MODEL in nodes or nodes.keys() & set(gpu.models)
    takes_whole_node = _WHOLE_NODE in gpu.counts.values()
    if nodes and models_have_network and takes_whole_node and not used and _spans_nodes(subject):
        yield make_finding("no-fast-network", pool.spec, name=name)


def _spans_nodes(subject: Subject) -> bool:
    """Say whether several pods with devices work on one task together."""
    if any(claim.source["kind"] == "ResourceClaim" for claim in subject.gpu.claims):
        return False  # Pods that share a claim all run on the node that has its devices.
    manifest = subject.workload.manifest
    if manifest["kind"] == "LeaderWorkerSet":
        return dig(manifest, "spec", "leaderWorkerTemplate", "size") not in (None, 1)
    is_indexed = dig(manifest, "spec", "completionMode") == "Indexed"
    resource_or_class = subject.gpu.device_requests[0].name
    pods = 0
    for pool in subject.workload.pools:
        claims = claimed_classes(pool, subject.claim_objects)
        held = held_devices(pool, subject.known.device_profiles, claims)
        if any(device.name == resource_or_class for device in held):
            pods += pod_count(manifest, pool)
    return (is_indexed or manifest["kind"] in _ON_SEVERAL_NODES) and pods > 1
