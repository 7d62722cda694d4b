"""Check rendered pods for duplicates and new privileges, so that no snapshot records a bug.

An example is a container that turns privileged when GPU access is on. `snapshot` runs these checks
on the objects from one set of values, called a case. A `Pool` is one pod template of a workload.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from chartgen.gpu.plan.networks import NO_NETWORK
from chartgen.kube.field_types import shape_problems
from chartgen.kube.held_devices import claimed_classes, held_devices
from chartgen.kube.kinds import Pool, pools_of
from chartgen.kube.manifests import group_of, identity, object_id
from chartgen.kube.shapes import SHAPES
from chartgen.settings.config import Config
from chartgen.tree.paths import Map, dig, leaves

_SETTINGS_WITH_PRIVILEGES = ("fastNetwork", "sharingMethod")


def asks_for_privileges(values: Map, config: Config) -> bool:
    """Say whether values choose a network or a sharing method, for any workload.

    Those may need capabilities or hostIPC.
    """
    choices = [dig(values, *config.path_of(name)) for name in _SETTINGS_WITH_PRIVILEGES]
    for path, value in leaves(dig(values, *config.key_path)):
        if path and path[-1] in _SETTINGS_WITH_PRIVILEGES:
            choices.append(value)
    return any(choice and choice != NO_NETWORK for choice in choices)


def structural_faults(
    objects: Sequence[Map],
    baseline: Sequence[Map],
    kinds: Sequence[Map],
    profiles: Mapping[str, Map],
    *,
    may_need_privileges: bool,
) -> list[str]:
    """List what is invalid or risky in one case's objects.

    `baseline` holds the same case's objects with GPU access off. A risk that is there too comes
    from the chart itself, and is not reported. `may_need_privileges` allows capabilities and
    hostIPC.
    """
    named = (manifest for manifest in objects if dig(manifest, "metadata", "name"))
    repeats = _repeated((group_of(manifest), *identity(manifest)) for manifest in named)
    faults = [f"{name} appears twice" for _, name, _ in repeats]
    by_id = {object_id(manifest): manifest for manifest in objects}

    def risks(pool: Pool) -> list[str]:
        found = [*_risks(pool), *_host_only_variables(pool, profiles, by_id)]
        if not may_need_privileges:
            found += _privileges_of_settings(pool)
        return found

    chart_risks: set[str] = set()
    for manifest in baseline:
        for pool in pools_of(manifest, kinds):
            chart_risks.update(risks(pool))
    off_selectors = {identity(manifest): dig(manifest, "spec", "selector") for manifest in baseline}
    for manifest in objects:
        object_faults: list[str] = []
        for pool in pools_of(manifest, kinds):
            object_faults += _pod_faults(manifest, pool)
            object_faults += [risk for risk in risks(pool) if risk not in chart_risks]
        selector = dig(manifest, "spec", "selector")
        off_selector = off_selectors.get(identity(manifest), selector)
        if manifest.get("kind") != "Service" and off_selector != selector:
            object_faults.append("its selector changes with GPU access")
        faults += [f"{object_id(manifest)}: {fault}" for fault in object_faults]
    return faults


def _pod_faults(manifest: Map, pool: Pool) -> Iterator[str]:
    """List a pod's duplicate volumes, variables and mounts, and its mounts without a volume."""
    volumes = _field_of_entries(pool.spec, "volumes", "name")
    claims = _entries(manifest.get("spec"), "volumeClaimTemplates")
    known = set(volumes) | {dig(claim, "metadata", "name") for claim in claims}
    # An operator may add volumes to a custom resource's pods, so check only built-in kinds.
    lists_all_volumes = manifest.get("apiVersion") in ("v1", "apps/v1", "batch/v1")
    for volume in _repeated(volumes):
        yield f"the volume {volume} appears twice"
    for name, container in pool.containers().items():
        for variable in _repeated(_field_of_entries(container, "env", "name")):
            yield f"container {name} has a duplicate variable {variable}"
        for path in _repeated(_field_of_entries(container, "volumeMounts", "mountPath")):
            yield f"container {name} has a duplicate mount at {path}"
        for volume in _field_of_entries(container, "volumeMounts", "name"):
            if lists_all_volumes and volume not in known:
                yield f"container {name} mounts {volume}, but the pod has no such volume"


def _risks(pool: Pool) -> Iterator[str]:
    """List a pod's privileges and unused volumes. They are faults only if GPU access adds them."""
    containers = pool.containers()
    mounted: set[str] = set()
    for container in containers.values():
        mounted.update(_field_of_entries(container, "volumeMounts", "name"))
        mounted.update(_field_of_entries(container, "volumeDevices", "name"))
    for volume in _field_of_entries(pool.spec, "volumes", "name"):
        if volume not in mounted:
            yield f"nothing mounts the volume {volume}"
    for flag in ("hostPID", "hostNetwork"):
        if pool.spec.get(flag):
            yield f"it gains {flag}"
    for name, container in containers.items():
        for flag in ("privileged", "allowPrivilegeEscalation"):
            if dig(container, "securityContext", flag):
                yield f"container {name} gains {flag}"


def _privileges_of_settings(pool: Pool) -> Iterator[str]:
    """List those of a pod's privileges that a network or a sharing method may need."""
    if pool.spec.get("hostIPC"):
        yield "it gains hostIPC"
    for name, container in pool.containers().items():
        if added := dig(container, "securityContext", "capabilities", "add"):
            yield f"container {name} gains the capabilities {added}"


def _host_only_variables(
    pool: Pool, profiles: Mapping[str, Map], objects: Mapping[str, Map]
) -> Iterator[str]:
    """List the variables meant only for `access: host`, in containers with a GPU limit or claim."""
    containers = pool.containers()
    specs = [(pool.spec, SHAPES["pod"])]
    specs += [(container, SHAPES["container"]) for container in containers.values()]
    if any(any(shape_problems(spec, shape)) for spec, shape in specs):
        return  # A malformed pod cannot be read, and may be one that chartgen never edits.
    for held in held_devices(pool, profiles, claimed_classes(pool, objects)):
        names = [held.container] if held.container else list(containers)
        for name in names:
            for variable in _field_of_entries(containers[name], "env", "name"):
                if variable in (profiles[held.vendor].get("hostAccessOnly") or ()):
                    yield f"container {name} has {variable} beside a counted GPU"


def _entries(holder: Any, key: str) -> list[Map]:
    entries = dig(holder, key)
    if not isinstance(entries, list):
        return []
    return [entry for entry in entries if isinstance(entry, dict)]


def _field_of_entries(holder: Map, key: str, field: str) -> list[str]:
    """Return one field of each entry in the list at `key`."""
    return [str(entry.get(field)) for entry in _entries(holder, key)]


def _repeated(items: Iterable[Any]) -> list[Any]:
    return [item for item, times in Counter(items).items() if times > 1]
