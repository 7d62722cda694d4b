"""One pool of one object while it is given one vendor's access."""

from collections.abc import Iterable
from typing import Any

from chartgen.files.trees import Map, clone
from chartgen.gpu.plan import Plan
from chartgen.gpu.run import Run
from chartgen.kube.kinds import Pool
from chartgen.kube.manifests import name_of
from chartgen.kube.workloads import Workload


class PodEdit:
    def __init__(self, run: Run, workload: Workload, manifest: Map, pool: Pool, plan: Plan) -> None:
        self.run = run
        self.workload = workload
        self.manifest = manifest  # The workload's own, or a split's copy.
        self.pool = pool
        self.spec = pool.spec
        self.plan = plan
        self.profile = plan.profile
        present = pool.containers()
        self.containers = {name: present[name] for name in plan.containers}

    def tell(self, code: str, **details: Any) -> None:
        self.run.tell(code, workload=self.plan.id, vendor=self.plan.vendor, **details)

    def error(self, code: str, **details: Any) -> Exception:
        return self.run.error(code, workload=self.plan.id, vendor=self.plan.vendor, **details)

    def supports(self, field: str) -> bool:
        """Whether the kind has `field`; if not, the user is told what to do instead."""
        advice = self.pool.rule.get("lacks", {}).get(field)
        if advice:
            self.tell("field-left-out", field=field, advice=advice)
        return not advice

    def companion_name(self, purpose: str) -> str:
        pool = self.pool.name.lower().replace("_", "-")
        parts = (name_of(self.manifest), self.manifest["kind"].lower(), pool, purpose)
        return self.run.derived_name("-".join(part for part in parts if part))

    def add_companion(self, api_version: str, kind: str, name: str, body: Map) -> None:
        own = self.manifest["metadata"]
        shared = {key: clone(own[key]) for key in ("namespace", "labels") if own.get(key)}
        self.workload.companions.append(
            {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, **shared}, **body}
        )


def append(holder: Map, key: str, item: Any) -> None:
    holder[key] = [*(holder.get(key) or ()), clone(item)]


def unite(holder: Map, key: str, items: Iterable[Any]) -> None:
    for item in items:
        if item not in (holder.get(key) or ()):
            append(holder, key, item)


def named(holder: Map, key: str, name: str) -> Map | None:
    return next((item for item in holder.get(key) or () if item.get("name") == name), None)
