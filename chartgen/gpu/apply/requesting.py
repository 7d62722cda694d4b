"""Gather one pod template's GPU settings, and work out the fields to add to it."""

from dataclasses import replace
from typing import NamedTuple

from chartgen.gpu.plan.fragment import Fragment
from chartgen.gpu.plan.planning import plan
from chartgen.gpu.plan.request import Request
from chartgen.gpu.run import Run
from chartgen.gpu.targets import Choice
from chartgen.kube.held_devices import Held, claimed_classes, held_devices, own_amount
from chartgen.kube.kinds import Pool, steps
from chartgen.kube.manifests import group_and_kind
from chartgen.kube.workloads import Workload
from chartgen.settings.types import ProfileData, Target
from chartgen.tree.paths import Map, dig

DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container"


class Planned(NamedTuple):
    """What one pod template (a `Pool`) is to get from one vendor."""

    choice: Choice
    request: Request
    fragment: Fragment
    all_held: list[Held]  # Every vendor's devices that the pod holds already.


def plan_pool(run: Run, workload: Workload, choice: Choice, vendor: str) -> Planned:
    """Read the containers and devices that a pod has, and plan its fields for `vendor`."""
    pool, target = choice.pool, choice.target
    pool_id = workload.pool_id(pool)
    profile = run.profile(vendor) if choice.profile is None else choice.profile
    all_held = held_devices(pool, run.profiles, claimed_classes(pool, run.claim_objects))
    held = [device for device in all_held if device.vendor == vendor]
    containers = _containers(run, pool_id, pool, target, held)
    held_device = _held_device(held, containers, profile, named=bool(target.get("containers")))
    present = pool.containers()
    is_first_container = containers[0] == next(iter(present))
    request = Request(
        id=pool_id,
        vendor=vendor,
        profile=profile,
        settings=run.settings,
        access="",  # Resolved below, from the other fields.
        count=_count(run, choice, held_device),
        target=target,
        kind=group_and_kind(workload.manifest),
        containers=containers,
        later_container="" if is_first_container else containers[0],
        held_device=held_device,
        own_models=choice.models,
        existing_cdi_device=choice.cdi_device,
        own_resources=_resources_of_all([present[name] for name in containers]),
        existing_annotations=pool.annotations,
    )
    request = replace(request, access=_access(request, workload))
    return Planned(choice, request, plan(run, request), all_held)


def describe(pool: Pool, fragments: list[Fragment]) -> str:
    """Write a pod template's entry in the `chartgen/gpu` annotation.

    An example is `vendor=amd access=devicePlugin count=2`.
    """
    vendors = ",".join(fragment.vendor for fragment in fragments)
    accesses = ",".join(dict.fromkeys(fragment.access for fragment in fragments))
    text = f"vendor={vendors} access={accesses}"
    counts = [fragment.devices for fragment in fragments if fragment.devices]
    if counts:
        text += f" count={counts[0]}"
    return f"pool={pool.name} {text}" if pool.name else text


def _count(run: Run, choice: Choice, held_device: Held | None) -> int | None:
    """Give the user's count, or else the one that the kind's operator would use."""
    inherited = None if choice.target.get("access") == "host" else run.settings.get("count")
    count = choice.target.get("count", inherited)
    path = steps(choice.pool.rule.get("countFrom"))
    if count or held_device or not path:
        return count
    stated = str(dig(choice.pool.spec, *path))
    return int(stated) if stated.isdecimal() else None


def _access(request: Request, workload: Workload) -> str:
    """Give the access mode, with `auto` resolved."""
    access: str = request.setting("access")
    if access != "auto":
        return access
    if request.held_device:
        return "devicePlugin" if request.held_device.amount else "dra"
    if request.count or request.setting("deviceShare") or request.setting("sharingMethod"):
        return "devicePlugin"
    if workload.is_daemonset or request.wants_cdi or not request.profile.get("resourceName"):
        return "host"
    return "devicePlugin"


def _resources_of_all(containers: list[Map]) -> frozenset[str]:
    """Name the resources that every one of these containers asks for."""
    resources = containers[0].get("resources") or {}
    common = set()
    for side in ("limits", "requests"):
        for name in resources.get(side) or ():
            if all(own_amount(container, name) is not None for container in containers):
                common.add(name)
    return frozenset(common)


def _containers(run: Run, pool_id: str, pool: Pool, target: Target, held: list[Held]) -> list[str]:
    """Name the containers that get a device: those that the target lists, or else a default.

    The default is kubectl's default container, or one that holds a device, or the first.
    """
    present = pool.containers()
    if not present:
        raise run.error("invalid-workload", workload=pool_id, problem="it has no containers")
    annotated = pool.annotations.get(DEFAULT_CONTAINER)
    holders = [device.container for device in held]
    candidates = [annotated, *holders, *present]
    default = next(name for name in candidates if isinstance(name, str) and name in present)
    names = list(dict.fromkeys(target.get("containers") or [default]))
    for name in names:
        if name not in present:
            available = ", ".join(present)
            raise run.error("missing-container", workload=pool_id, container=name, found=available)
    return names


def _held_device(
    held: list[Held], containers: list[str], profile: ProfileData, *, named: bool
) -> Held | None:
    """Pick the device that the pod already has for this plan, if any.

    Prefer a chosen container's limit on the profile's `resourceName`. If the user `named` the
    containers, a device in any other container does not count.
    """
    if named:
        held = [device for device in held if device.container in ("", *containers)]
    for device in held:
        if device.container in containers and device.name == profile.get("resourceName"):
            return device
    return held[0] if held else None
