"""List the GPU rules of `chartgen lint` in `RULES`, and define those that fit no other module.

A rule is a function that takes one pod template, as a `Subject`, and yields its mistakes.
"""

from collections.abc import Iterator

from chartgen.gpu.apply.advice import must_exist
from chartgen.gpu.apply.mounts import cannot_open
from chartgen.gpu.apply.pod_edit import named
from chartgen.gpu.apply.resources import unsound_resources
from chartgen.gpu.apply.rollout import surges
from chartgen.gpu.checks.claims import check_claim_sources, check_claims
from chartgen.gpu.checks.consistency import CONSISTENCY_RULES
from chartgen.gpu.checks.field_mistakes import (
    check_misplaced_devices,
    check_misspelt_devices,
    check_platform_needs,
)
from chartgen.gpu.checks.networks import check_networks
from chartgen.gpu.checks.privileges import check_pod_security, check_privileged_containers
from chartgen.gpu.checks.programs import check_driver_paths, check_program_needs
from chartgen.gpu.checks.sharing_rules import check_plugin_sharing, check_shares
from chartgen.gpu.checks.subject import Finding, Rule, Subject, make_finding
from chartgen.gpu.lift.leftovers import NEUTRAL_LABELS
from chartgen.gpu.lift.node_rules import node_expressions
from chartgen.kube.held_devices import HIDING_VALUES
from chartgen.kube.quantities import parse_quantity
from chartgen.tree.paths import Map, dig

_CODE_BY_FLAW = {
    "no-limit": "request-without-limit",
    "unequal": "request-differs",
    "not-whole": "count-not-whole",
}


def check_device_amounts(subject: Subject) -> Iterator[Finding]:
    """Report a device's limit that is missing or no whole number, or a request that differs."""
    for name, container in subject.pool.containers().items():
        limits = dig(container, "resources", "limits") or {}
        requests = dig(container, "resources", "requests") or {}
        flaws = dict(unsound_resources(container))
        for resource in dict.fromkeys([*limits, *requests]):
            is_empty = limits.get(resource) is None and requests.get(resource) is None
            flaw = "not-whole" if is_empty else flaws.get(resource)
            if flaw in _CODE_BY_FLAW and resource in subject.known.all.devices:
                side = limits if resource in limits and flaw != "unequal" else requests
                yield make_finding(
                    _CODE_BY_FLAW[flaw], side, resource, container=name, resource=resource
                )


def check_visibility_variables(subject: Subject) -> Iterator[Finding]:
    """Report a variable that hides a container's devices, or exposes ones it did not ask for."""
    gpu, traits = subject.gpu, subject.traits
    for name, container in subject.pool.containers().items():
        # The key "" counts the devices that the pod holds through an annotation.
        pod_holds_device = "" in gpu.counts and not gpu.containers
        holds_device = name in gpu.counts or pod_holds_device
        for variable in container.get("env") or ():
            key, value = variable.get("name"), variable.get("value") or ""
            details = {"container": name, "variable": key, "value": value}
            is_exposing = key in traits.exposing_variables
            affects_devices = is_exposing or key in traits.device_choosing_variables
            if variable.get("valueFrom") or not affects_devices:
                continue
            if variable.get("value") in (None, *HIDING_VALUES, "-1"):
                # A DRA driver adds its devices by CDI and itself sets the variable to void, so
                # under DRA this value hides nothing.
                if holds_device and not (is_exposing and gpu.access == "dra"):
                    yield make_finding("hides-every-device", variable, **details)
            elif not is_exposing and _picks_none_of(value, gpu.counts.get(name, "")):
                yield make_finding("hides-every-device", variable, **details)
            elif is_exposing and holds_device:
                remedy = "Remove the variable: the device plugin sets it for you."
                yield make_finding("own-host-variable", variable, **details, remedy=remedy)
            elif is_exposing and not gpu.is_marked:
                yield make_finding("sees-without-asking", variable, **details)


def _picks_none_of(value: object, count: str) -> bool:
    """Say whether a list of device numbers starts beyond the container's `count` devices.

    A container numbers its own devices from 0, whichever of the node's they are.
    """
    first = str(value).partition(",")[0]
    return first.isdecimal() and count.isdecimal() and int(first) >= int(count)


def check_one_vendor(subject: Subject) -> Iterator[Finding]:
    """Report a pod that holds the devices of two vendors."""
    by_vendor = {held.vendor: held for held in subject.gpu.device_requests}
    if len(by_vendor) > 1:
        last = list(by_vendor.values())[-1]
        limits = dig(subject.pool.containers(), last.container, "resources", "limits")
        names = " and ".join(held.name for held in by_vendor.values())
        yield make_finding("two-vendors", limits, last.name, resources=names)


def check_rollout(subject: Subject) -> Iterator[Finding]:
    """Note a rolling update that needs a spare device.

    It is only a note, since a cluster that already runs the manifest often has a spare device.
    """
    manifest = subject.workload.manifest
    if subject.gpu.device_requests and not subject.gpu.has_admin_access and surges(manifest):
        yield make_finding("surging-rollout", manifest["spec"], "strategy", severity="note")


def check_device_files(subject: Subject) -> Iterator[Finding]:
    """Report a container that mounts a device file which it may not open."""
    for name, container in subject.pool.containers().items():
        if name in subject.gpu.counts:
            continue  # It holds the device, so it may open it wherever it is mounted.
        for mount in container.get("volumeMounts") or ():
            volume = named(subject.pool.spec, "volumes", mount.get("name"))
            if subject.known.all.device_file_of(volume) and cannot_open(container, volume):
                remedy = "Ask for the device with a limit, or make the container privileged."
                yield make_finding("unprivileged-device", mount, container=name, remedy=remedy)
                break


def check_daemonset_nodes(subject: Subject) -> Iterator[Finding]:
    """Report a DaemonSet that needs a device and does not keep off the nodes without one."""
    spec, gpu = subject.pool.spec, subject.gpu
    if not subject.workload.is_daemonset or not gpu.vendors or _chooses_nodes(spec):
        return
    for volume in spec.get("volumes") or ():
        if subject.traits.device_file_of(volume) and must_exist(volume):
            yield make_finding("daemonset-on-every-node", volume, need=volume["hostPath"]["path"])
            return
    # If chartgen added the device and no node rule, the user chose `placement: any`.
    if gpu.device_requests and not gpu.is_marked:
        yield make_finding("daemonset-on-every-node", spec, need=gpu.device_requests[0].name)


def _chooses_nodes(spec: Map) -> bool:
    if spec.get("nodeName"):
        return True
    return any(rule.get("key") not in NEUTRAL_LABELS for rule in node_expressions(spec))


def check_count_field(subject: Subject) -> Iterator[Finding]:
    """Report a field such as Ray's num-gpus that differs from the number of devices.

    Ray schedules by that field.
    """
    pool, gpu = subject.pool, subject.gpu
    path = pool.count_path
    if not path:
        return
    stated = parse_quantity(dig(pool.holder, *path))
    if stated is None or gpu.access == "host":
        return
    ray_container = next(iter(pool.containers()), "")  # Ray runs in the first one.
    count = parse_quantity(gpu.counts.get(ray_container, 0))
    has_unread_claims = pool.spec.get("resourceClaims") and not gpu.claims
    is_count_unknown = count is None or has_unread_claims or "" in gpu.counts
    if is_count_unknown or count == stated:
        return
    *parent, key = path
    details = {"field": key, "stated": stated, "count": count}
    yield make_finding("count-field-differs", dig(pool.holder, *parent), key, **details)


def check_platform_limits(subject: Subject) -> Iterator[Finding]:
    """Report what the platform refuses: a RuntimeClass, a missing model label, or host access."""
    platform, spec, gpu = subject.run.platform, subject.pool.spec, subject.gpu
    if not platform or not gpu.vendors:
        return
    name = spec.get("runtimeClassName")
    for vendor in gpu.vendors:
        profile = subject.run.profiles.get(vendor, {})
        class_exists = (
            profile.get("runtimeClassName") or name in subject.surroundings.runtime_classes
        )
        if not class_exists and name in subject.known.by_vendor[vendor].profile_classes:
            yield make_finding(
                "foreign-class", spec, "runtimeClassName", name=name, platform=platform
            )
        needed = profile.get("needsModel", [])
        selector = spec.get("nodeSelector") or {}
        if needed and gpu.device_requests and selector.keys().isdisjoint(needed):
            remedy = "Add a nodeSelector with the model."
            yield make_finding("needs-model", spec, labels=" or ".join(needed), remedy=remedy)
        yield from _unpaired_labels(subject)
        if gpu.access == "host" and profile.get("noHostAccess"):
            remedy = "Ask for a device with a limit."
            yield make_finding(
                "no-host-access", spec, reason=profile["noHostAccess"], remedy=remedy
            )


def _unpaired_labels(subject: Subject) -> Iterator[Finding]:
    """Report a node label that the platform accepts only together with a second one."""
    spec = subject.pool.spec
    selector = spec.get("nodeSelector") or {}
    for pair in subject.traits.vendor_facts("labelPairs"):
        first, second = pair["labels"]
        is_unpaired = first in selector and second not in selector
        if is_unpaired and subject.run.platform in pair["platforms"]:
            remedy = "Add that label to its nodeSelector."
            yield make_finding("needs-model", spec, "nodeSelector", labels=second, remedy=remedy)


RULES: tuple[Rule, ...] = (
    *CONSISTENCY_RULES,
    check_device_amounts,
    check_misplaced_devices,
    check_misspelt_devices,
    check_claims,
    check_claim_sources,
    check_visibility_variables,
    check_one_vendor,
    check_rollout,
    check_privileged_containers,
    check_pod_security,
    check_device_files,
    check_daemonset_nodes,
    check_count_field,
    check_program_needs,
    check_driver_paths,
    check_platform_limits,
    check_platform_needs,
    check_networks,
    check_shares,
    check_plugin_sharing,
)
# These rules also run on an incomplete container, as found in a patch or a release's values.
RULES_FOR_PARTS = (check_device_amounts, check_misspelt_devices)
