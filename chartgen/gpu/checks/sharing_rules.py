"""Check a pod that asks for a part of a GPU, such as a MIG slice or a time-sliced share."""

from collections.abc import Iterator

from chartgen.gpu.checks.subject import Finding, Subject, make_finding
from chartgen.gpu.lift.shares import read_share
from chartgen.tree.paths import Map, distinct, find_all


def check_shares(subject: Subject) -> Iterator[Finding]:
    """Report more shares than a node allows, and a slice that the pod's models do not have."""
    gpu, traits = subject.gpu, subject.traits
    if not gpu.device_requests:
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
    refuses_by_default: Map = next(iter(subject.traits.vendor_facts("pluginSharing")), {})
    if not (refuses_by_default and subject.gpu.device_requests):
        return
    configs = subject.surroundings.sharing_configs
    if not configs:
        return
    selected = (subject.pool.spec.get("nodeSelector") or {}).values()
    candidates = [sharing for name, sharing in configs if name in selected]
    candidates = distinct(candidates or [sharing for _, sharing in configs])
    if len(candidates) > 1:  # The pod's node could have any of these configurations.
        return
    for method, settings in candidates[0].items():
        if not isinstance(settings, dict):
            continue
        shared = find_all(settings, "resources.name")
        for held in subject.gpu.device_requests:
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
