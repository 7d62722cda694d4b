"""Settle what one vendor means for one pool: its containers, access mode and count."""

from dataclasses import dataclass

from chartgen.files.trees import Map, dig
from chartgen.gpu.run import Run
from chartgen.kube.kinds import Pool
from chartgen.kube.workloads import Workload

_DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container"
_NEEDS = {"devicePlugin": "resourceName", "dra": "deviceClassName"}


@dataclass
class Plan:
    """What one vendor means for one pool."""

    id: str
    vendor: str
    profile: Map
    target: Map
    containers: list[str]
    access: str
    count: int | None  # Only when the user set one.
    own_count: str  # What a chosen container already asks for of the resource, or "".

    @property
    def runtime_class(self) -> str:
        return "" if self.access == "dra" else self.profile.get("runtimeClassName", "")

    @property
    def withheld(self) -> list[str]:
        """Names of the profile's entries that must not stand beside a counted device."""
        counted = self.access != "host" or self.own_count
        return self.profile.get("hostAccessOnly", []) if counted else []


def make_plan(run: Run, workload: Workload, pool: Pool, target: Map, vendor: str) -> Plan:
    pool_id = workload.pool_id(pool)
    profile = run.profile(vendor)
    containers = _containers(run, pool_id, pool, target)
    amounts = (own_amount(each, profile.get("resourceName", "")) for each in containers.values())
    own_count = next((amount for amount in amounts if amount not in ("", "0")), "")
    inherited = None if target.get("access") == "host" else run.settings.get("count")
    count = target.get("count", inherited)
    wants_cdi = run.settings["cdiDevice"] and profile.get("cdiAnnotation")

    access = target.get("access") or run.settings["access"]
    if access == "auto":
        if count or own_count:
            access = "devicePlugin"
        elif workload.is_daemonset or not profile.get("resourceName") or wants_cdi:
            access = "host"
        else:
            access = "devicePlugin"

    if access == "host":
        if count:
            raise run.error("host-with-count", workload=pool_id)
    elif not profile.get(_NEEDS[access]):
        field = _NEEDS[access]
        raise run.error(
            "access-unsupported", workload=pool_id, access=access, vendor=vendor, field=field
        )
    elif wants_cdi:
        raise run.error("cdi-needs-host", workload=pool_id, access=access)
    return Plan(pool_id, vendor, profile, target, list(containers), access, count, own_count)


def own_amount(container: Map, resource: str) -> str:
    """Read the container's own limit, or else its request, of `resource`; "" if it has neither."""
    for side in ("limits", "requests"):
        if (amount := dig(container, "resources", side, resource)) is not None:
            return str(amount)
    return ""


def describe(pool: Pool, plans: list[Plan]) -> str:
    """Write one pool's part of the `chartgen/gpu` annotation."""
    vendors = ",".join(plan.vendor for plan in plans)
    accesses = ",".join(dict.fromkeys(plan.access for plan in plans))
    text = f"vendor={vendors} access={accesses}"
    if counted := next((plan for plan in plans if plan.access != "host"), None):
        own = counted.own_count if counted.access == "devicePlugin" else ""
        text += f" count={counted.count or own or 1}"
    return f"pool={pool.name} {text}" if pool.name else text


def _containers(run: Run, pool_id: str, pool: Pool, target: Map) -> dict[str, Map]:
    present = pool.containers()
    if not present:
        raise run.error("invalid-workload", workload=pool_id, problem="it has no containers")
    default = str(pool.annotations.get(_DEFAULT_CONTAINER))
    names = target.get("containers") or [default if default in present else next(iter(present))]
    for name in names:
        if name not in present:
            found = ", ".join(present)
            raise run.error("missing-container", workload=pool_id, container=name, found=found)
    return {name: present[name] for name in names}
