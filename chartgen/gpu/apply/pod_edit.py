"""Make the basic edits that give a pod template GPU access, such as adding a field it lacks.

The other modules of this package take a `PodEdit`, and use it to change the pod and to warn.
"""

from typing import Any

from chartgen.gpu.apply.requesting import Planned
from chartgen.gpu.plan.queues import QUEUE_LABEL
from chartgen.gpu.run import Run
from chartgen.kube.kinds import Pool
from chartgen.kube.manifests import name_of
from chartgen.kube.workloads import Workload
from chartgen.tree.paths import Map, canonical, clone, ensure, remove_at


class PodEdit:
    """A pod spec that is being edited, and the containers in it that are to get a device.

    `fragment` has everything to add. `fields` is the vendor's profile, as adjusted for this pod.
    """

    def __init__(
        self, run: Run, workload: Workload, manifest: Map, pool: Pool, planned: Planned
    ) -> None:
        self.run = run
        self.workload = workload
        self.manifest = manifest  # The workload's manifest, or one vendor's copy of a DaemonSet.
        self.pool = pool
        self.spec = pool.spec
        self.choice, self.request, self.fragment, self.all_held = planned
        self.fields = self.fragment.fields
        self.held_device = self.request.held_device  # The vendor's device that it already has.
        present = pool.containers()
        # In name order, as a Helm template walks a map, so that both find the same fault first.
        self.containers = {name: present[name] for name in sorted(self.request.containers)}

    @property
    def keeps_held_device(self) -> bool:
        """Whether the pod already asks for a device in a way that chartgen must leave unchanged."""
        if self.held_device is None:
            return False
        is_our_limit = (
            self.held_device.name == self.fields.get("resourceName")
            and self.fragment.access == "devicePlugin"
            and self.held_device.container in self.containers
        )
        return self.choice.keeps_devices or not is_our_limit

    def report(self, code: str, **details: Any) -> None:
        self.run.report(code, **self._details(details))

    def error(self, code: str, **details: Any) -> Exception:
        return self.run.error(code, **self._details(details))

    def supports(self, field: str) -> bool:
        """Say whether this kind of workload has `field`. If not, report what to do instead."""
        advice = self.pool.rule.get("lacks", {}).get(field)
        if advice:
            self.report("field-left-out", field=field, advice=advice)
        return not advice

    def add(self, parent: Map, fields: Map) -> None:
        """Add fields to `parent`, a map in the manifest. Values that the map already has win.

        A list gains the entries that it lacks. Two entries with the same name count as the same.
        """
        for key, value in fields.items():
            if isinstance(value, dict):
                self.add(ensure(parent, key), value)
            elif isinstance(value, list):
                for entry in value:
                    if self._is_wanted(entry, parent, key):
                        append(parent, key, entry)
            elif parent.setdefault(key, value) != value:
                self.report("own-setting-kept", field=key, wanted=value)

    def add_companion(self, api_version: str, kind: str, purpose: str, body: Map) -> str:
        """Add an object that the pod needs, such as a ConfigMap, and return its generated name."""
        pool = self.pool.name.lower().replace("_", "-")
        parts = (name_of(self.manifest), self.manifest["kind"].lower(), pool, purpose)
        name = "-".join(part for part in parts if part)
        workload_metadata = self.manifest["metadata"]
        metadata = {"name": name}
        for key in ("namespace", "labels"):
            if workload_metadata.get(key):
                metadata[key] = clone(workload_metadata[key])
        remove_at(metadata, "labels", QUEUE_LABEL)  # Only workloads belong in a queue.
        companion = {"apiVersion": api_version, "kind": kind, "metadata": metadata, **body}
        if self.run.claim_name(companion, fingerprint=canonical(body)):
            self.workload.companions.append(companion)
        if advice := self.pool.rule.get("companionAdvice"):
            self.report("companion-elsewhere", object=f"{kind}/{name}", advice=advice)
        if not workload_metadata.get("name"):
            self.report("shared-companion", object=f"{kind}/{name}")
        return name

    def _is_wanted(self, entry: Any, parent: Map, key: str) -> bool:
        """Say whether to add an entry to a list: it is neither there yet nor withheld."""
        name = entry.get("name") if isinstance(entry, dict) else None
        if name:
            return name not in self.fragment.withheld and named(parent, key, name) is None
        return entry not in (parent.get(key) or ())

    def _details(self, details: Map) -> Map:
        request = self.request
        return {
            "workload": request.id,
            "vendor": request.vendor,
            "access": request.access,
            **details,
        }


def append(parent: Map, key: str, entry: Any) -> None:
    """Add a copy of `entry` to the list at `key`, which may be missing or null."""
    parent[key] = [*(parent.get(key) or ()), clone(entry)]


def named(parent: Map, key: str, name: str) -> Map | None:
    """Find the entry with this name in the list `parent[key]`."""
    return next((entry for entry in parent.get(key) or () if entry.get("name") == name), None)
