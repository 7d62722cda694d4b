"""What a lint rule is given (one pod template, as a `Subject`), and what it reports."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from chartgen.gpu.checks.surroundings import Surroundings
from chartgen.gpu.lift.reading import Lifted
from chartgen.gpu.lift.traits import KnownVendors, VendorTraits
from chartgen.gpu.run import Run
from chartgen.kube.kinds import Pool
from chartgen.kube.workloads import Workload
from chartgen.tree.paths import Map


class Subject(NamedTuple):
    """The pod template (`pool`) that a rule checks, with its GPU settings and related objects."""

    workload: Workload
    pool: Pool
    gpu: Lifted  # The GPU settings read from the pod. `gpu.vendors` is empty if it has no device.
    known: KnownVendors
    run: Run
    surroundings: Surroundings
    is_complete: bool = True  # False if a patch or other values may still add fields to the pod.

    @property
    def claim_objects(self) -> Mapping[str, Map]:
        """The ResourceClaims and ResourceClaimTemplates that the pool can name."""
        return self.surroundings.claims.seen_from(self.workload.manifest)

    @property
    def traits(self) -> VendorTraits:
        """The resource names, labels and other fields of the vendors that this pod uses."""
        return self.known.of(self.gpu.vendors)

    def device_users(self) -> dict[str, Map]:
        """Return the containers that hold or can see a device, by name."""
        containers = self.pool.containers()
        return {name: containers[name] for name in self.gpu.containers}


class Finding(NamedTuple):
    """A diagnostic's code and details, and the field of the manifest that it is about."""

    code: str
    parent: Any  # The map in the manifest that the finding is about.
    key: str | None  # One key of that map, or None for all of it.
    details: Map


Rule = Callable[[Subject], Iterator[Finding]]


def make_finding(code: str, parent: Any, key: str | None = None, /, **details: Any) -> Finding:
    return Finding(code, parent, key, details)
