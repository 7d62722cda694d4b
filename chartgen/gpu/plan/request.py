"""Settle what one vendor means for one pool: its containers, access mode and count."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from chartgen.gpu.run import Run
from chartgen.gpu.targets import Choice
from chartgen.kube.held_devices import Held, claimed_classes, held_devices
from chartgen.kube.kinds import Pool, steps
from chartgen.kube.workloads import Workload
from chartgen.settings.types import GpuBlock, ProfileData, Target
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, dig

DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container"
_NEEDS = {"devicePlugin": "resourceName", "dra": "deviceClassName"}


@dataclass
class Plan:
    """What one vendor means for one pool."""

    id: str
    vendor: str
    profile: ProfileData
    choice: Choice
    settings: GpuBlock
    containers: list[str]
    all_held: list[Held]  # Every vendor's devices that the pod holds already.
    own: Held | None  # The first of them that serves as this plan's device.
    access: str = ""
    count: int | None = None  # Only when the user set one.
    model_terms: list[list[Map]] = field(default_factory=list)  # Nodes with the wanted models.
    model_selector: dict[str, str] = field(default_factory=dict)  # The same, if one label will do.
    selector: str = ""  # The same wish as a CEL expression, for DRA.
    models: list[str] = field(default_factory=list)  # Those that meet the wish.
    share: Map = field(default_factory=dict)  # The sharing method, filled in.
    network: Map = field(default_factory=dict)  # With its name, and the number of its adapters.

    @property
    def target(self) -> Target:
        return self.choice.target

    def plain_field(self, key: str) -> Any:
        """Read a map or a text that the profile and the target can both give. The target wins."""
        sides: list[Mapping[str, Any]] = [self.profile, self.target]
        return merge({key: side[key]} for side in sides if key in side).get(key)

    def setting(self, key: str) -> Any:
        """Read a setting that the target may have for itself."""
        return self.target.get(key, self.settings.get(key))

    @property
    def keeps_own_device(self) -> bool:
        """Whether the pod's own device is one that this plan would not itself have asked for."""
        if self.own is None:
            return False
        if self.choice.keeps_devices:
            return True
        is_our_limit = self.own.name == self.profile.get("resourceName")
        return not (
            is_our_limit and self.access == "devicePlugin" and self.own.container in self.containers
        )

    @property
    def devices(self) -> str:
        """How many devices each chosen container has, as text; "" under access host."""
        if self.access == "host":
            return ""
        default = "all" if self.access == "dra" and self.setting("adminAccess") else "1"
        own = self.own.amount if self.own else ""
        return str(self.count or own or default)

    @property
    def cdi_device(self) -> str:
        for_an_agent = self.access == "host" and not self.own
        default = self.profile.get("hostCdiDevice", "") if for_an_agent else ""
        return self.choice.cdi_device or self.settings["cdiDevice"] or default

    @property
    def withheld(self) -> list[str]:
        """The names of the profile's entries that would expose more devices than were asked for."""
        names_some = self.profile.get("cdiAnnotation") and any(
            not each.endswith("=all") for each in self.cdi_device.split(",") if each
        )
        sees_all = self.access == "host" and not self.own and not names_some
        return [] if sees_all else self.profile.get("hostAccessOnly", [])

    @property
    def runtime_class(self) -> str:
        is_withheld = (
            "runtimeClassName" in self.withheld and not self.settings["createRuntimeClass"]
        )
        is_unused = self.access == "dra" or is_withheld
        return "" if is_unused else self.profile.get("runtimeClassName", "")


def make_plan(run: Run, workload: Workload, choice: Choice, vendor: str) -> Plan:
    pool, target = choice.pool, choice.target
    pool_id = workload.pool_id(pool)
    profile = run.profile(vendor) if choice.profile is None else choice.profile
    all_held = held_devices(pool, run.profiles, claimed_classes(pool, run.claim_objects))
    held = [each for each in all_held if each.vendor == vendor]
    containers = _containers(run, pool_id, pool, target, held)
    own = _own_device(held, containers, profile, named=bool(target.get("containers")))
    plan = Plan(pool_id, vendor, profile, choice, run.settings, containers, all_held, own)
    inherited = None if target.get("access") == "host" else run.settings.get("count")
    plan.count = target.get("count", inherited)
    if path := steps(pool.rule.get("countFrom")):
        stated = str(dig(pool.spec, *path))
        plan.count = plan.count or (int(stated) if stated.isdecimal() and not own else None)
    wants_cdi = bool(
        (choice.cdi_device or run.settings["cdiDevice"]) and profile.get("cdiAnnotation")
    )
    plan.access = _access(plan, suits_host=workload.is_daemonset or wants_cdi)
    details = {"workload": pool_id, "vendor": vendor, "access": plan.access}
    if plan.access == "host":
        if plan.count:
            raise run.error("host-with-count", **details)
        if profile.get("noHostAccess") and not own:
            raise run.error("no-host-access", reason=profile["noHostAccess"], **details)
    elif not profile.get(_NEEDS[plan.access]):
        raise run.error("access-unsupported", field=_NEEDS[plan.access], **details)
    elif wants_cdi:
        raise run.error("cdi-needs-host", **details)
    return plan


def describe(pool: Pool, plans: list[Plan]) -> str:
    """Write one pool's part of the `chartgen/gpu` annotation."""
    vendors = ",".join(plan.vendor for plan in plans)
    accesses = ",".join(dict.fromkeys(plan.access for plan in plans))
    text = f"vendor={vendors} access={accesses}"
    if devices := next((plan.devices for plan in plans if plan.devices), None):
        text += f" count={devices}"
    return f"pool={pool.name} {text}" if pool.name else text


def _access(plan: Plan, *, suits_host: bool) -> str:
    access: str = plan.setting("access")
    if access != "auto":
        return access
    if plan.own:
        return "devicePlugin" if plan.own.amount else "dra"
    has_no_resource = not plan.profile.get("resourceName")
    reserves = plan.count or plan.setting("deviceShare") or plan.setting("sharingMethod")
    return "host" if (suits_host or has_no_resource) and not reserves else "devicePlugin"


def _containers(run: Run, pool_id: str, pool: Pool, target: Target, held: list[Held]) -> list[str]:
    """Name the target's containers, or else one that is the default.

    That is kubectl's default, a device's holder, or the first.
    """
    present = pool.containers()
    if not present:
        raise run.error("invalid-workload", workload=pool_id, problem="it has no containers")
    annotated = pool.annotations.get(DEFAULT_CONTAINER)
    candidates = (annotated, *(each.container for each in held), *present)
    default = next(name for name in candidates if isinstance(name, str) and name in present)
    names = list(dict.fromkeys(target.get("containers") or [default]))
    for name in names:
        if name not in present:
            found = ", ".join(present)
            raise run.error("missing-container", workload=pool_id, container=name, found=found)
    return names


def _own_device(
    held: list[Held], containers: list[str], profile: ProfileData, *, named: bool
) -> Held | None:
    """Pick the device that the pod already has for this plan, if any.

    A chosen container's plain limit comes first. If the user named the containers, they want
    devices in those, so another container's device does not count.
    """
    counting = [each for each in held if not named or each.container in ("", *containers)]
    limits = (
        each
        for each in counting
        if each.container in containers and each.name == profile.get("resourceName")
    )
    return next(limits, counting[0] if counting else None)
