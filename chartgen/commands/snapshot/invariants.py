"""Check rendered pods for duplicates and new privileges, so that no snapshot records a bug.

A case is one set of values. A pool is one of a workload's pod templates.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from chartgen.commands.snapshot.normalise import identity
from chartgen.kube.field_types import shape_problems
from chartgen.kube.held_devices import claimed_classes, held_devices
from chartgen.kube.kinds import Pool, pools_of
from chartgen.kube.manifests import group_of, object_id
from chartgen.kube.shapes import SHAPES
from chartgen.tree.paths import Map, dig

_HOST_FLAGS = ("hostPID", "hostIPC", "hostNetwork")


def structural_faults(
    objects: Sequence[Map],
    baseline: Sequence[Map],
    kinds: Sequence[Map],
    profiles: Mapping[str, Map],
) -> list[str]:
    """List what is invalid or risky in one case's objects.

    `baseline` holds the same case's objects with GPU access off. A risk that is there too comes
    from the chart itself, and is not reported.
    """
    named = (manifest for manifest in objects if dig(manifest, "metadata", "name"))
    repeats = _repeated((group_of(manifest), *identity(manifest)) for manifest in named)
    faults = [f"{kind}/{name} appears twice" for _, kind, name, _ in repeats]
    by_id = {object_id(manifest): manifest for manifest in objects}

    def risks(pool: Pool) -> list[str]:
        return [*_risks(pool), *_host_only_variables(pool, profiles, by_id)]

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
    for flag in _HOST_FLAGS:
        if pool.spec.get(flag):
            yield f"it gains {flag}"
    for name, container in containers.items():
        context = container.get("securityContext")
        for flag in ("privileged", "allowPrivilegeEscalation"):
            if dig(context, flag):
                yield f"container {name} gains {flag}"
        if added := dig(context, "capabilities", "add"):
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
