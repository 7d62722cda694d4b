"""Check a pod's fast network, and its share or slice of a device."""

from collections.abc import Iterator

from chartgen.gpu.checks.subject import Finding, Subject, make_finding
from chartgen.gpu.lift.networks import known_networks, network_fields
from chartgen.gpu.lift.shares import read_share
from chartgen.gpu.plan.networks import ANY_MODEL, network_name
from chartgen.kube.replicas import pod_count
from chartgen.tree.paths import Map, dig, distinct, find_all

# The pods of these kinds work on one task together.
_ON_SEVERAL_NODES = ("PyTorchJob", "MPIJob", "JobSet", "TrainJob", "RayJob", "LeaderWorkerSet")
_WHOLE_NODE = "8"  # Devices in a full-size node. Smaller nodes have little or no fast networking.


def check_networks(subject: Subject) -> Iterator[Finding]:
    """Report a fast network that is incomplete or missing. The pod still runs, but very slowly."""
    pool, gpu = subject.pool, subject.gpu
    if not gpu.held:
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
    is_served = not gpu.models or ANY_MODEL in nodes or nodes.keys() & set(gpu.models)
    is_large = _WHOLE_NODE in gpu.counts.values()
    if nodes and is_served and is_large and not used and _spans_nodes(subject):
        yield make_finding("no-fast-network", pool.spec, name=name)


def check_shares(subject: Subject) -> Iterator[Finding]:
    """Report more shares than a node allows, and a slice that the pod's models do not have."""
    gpu, traits = subject.gpu, subject.traits
    if not gpu.held:
        return
    share = read_share(subject.pool, gpu.claims, traits)
    if share is None:
        return
    most = share.method.get("mostDevices", 0)
    for name, container in subject.pool.containers().items():
        count = gpu.counts.get(name, "")
        if most and count.isdecimal() and int(count) > most:
            details = {"name": share.name, "count": count, "most": most}
            yield make_finding("share-with-count", container, "resources", **details)
    slices = {name: traits.models[name].get("slices", ()) for name in share.models or gpu.models}
    wanted = share.placeholders.get("slice")
    if wanted and slices and not any(wanted in offered for offered in slices.values()):
        listed = "; ".join(
            f"{name} has {', '.join(offered) or 'none'}" for name, offered in slices.items()
        )
        yield make_finding("no-such-slice", subject.pool.spec, share=wanted, found=listed)


def check_plugin_sharing(subject: Subject) -> Iterator[Finding]:
    """Report a request that the device plugin's configuration refuses, if that is in the input."""
    refuses_by_default: Map = next(iter(subject.traits.from_traces("pluginSharing")), {})
    if not (refuses_by_default and subject.gpu.held and subject.surroundings.sharing_configs):
        return
    configs = subject.surroundings.sharing_configs
    selected = (subject.pool.spec.get("nodeSelector") or {}).values()
    candidates = [sharing for name, sharing in configs if name in selected]
    candidates = distinct(candidates or [sharing for _, sharing in configs])
    if len(candidates) > 1:  # The pod's node could have any of these configurations.
        return
    for method, settings in candidates[0].items():
        if not isinstance(settings, dict):
            continue
        shared = find_all(settings, "resources.name")
        for held in subject.gpu.held:
            if not held.container or held.name not in shared:
                continue
            container = subject.pool.containers()[held.container]
            refuses = settings.get("failRequestsGreaterThanOne", refuses_by_default.get(method))
            if settings.get("renameByDefault"):
                reason = (
                    f"the device plugin's configuration renames {held.name} to {held.name}.shared"
                )
                yield make_finding("no-such-node", container, "resources", reason=reason)
            elif refuses and held.amount.isdecimal() and int(held.amount) > 1:
                details = {"name": method, "count": held.amount, "most": 1}
                yield make_finding("share-with-count", container, "resources", **details)


def _spans_nodes(subject: Subject) -> bool:
    """Say whether several pods with devices work on one task together."""
    manifest = subject.workload.manifest
    if manifest["kind"] == "LeaderWorkerSet":
        return dig(manifest, "spec", "leaderWorkerTemplate", "size") not in (None, 1)
    is_indexed = dig(manifest, "spec", "completionMode") == "Indexed"
    resource = subject.gpu.held[0].name
    with_devices = [pool for pool in subject.workload.pools if resource in str(pool.spec)]
    pods = sum(pod_count(manifest, pool) for pool in with_devices)
    return (is_indexed or manifest["kind"] in _ON_SEVERAL_NODES) and pods > 1
