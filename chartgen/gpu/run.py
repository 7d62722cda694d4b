"""What the steps of one transformation share: its settings, and what it has found so far."""

from typing import Any, NamedTuple

from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.files.trees import Map, dig
from chartgen.kube.kinds import Pool, builtin_kinds, object_id

MARKER = "chartgen/gpu"
VENDOR_LABEL = "chartgen/gpu-vendor"
_LONGEST_NAME = 242  # Leaves room for the hash that a DaemonSet's revisions append.


class Workload:
    """An object with pods, and the objects to emit beside it."""

    def __init__(self, manifest: Map, pools: list[Pool], place: Place, document: int) -> None:
        self.manifest = manifest
        self.pools = pools
        self.place = place
        self.document = document
        self.id = object_id(manifest)
        self.is_daemonset = manifest["kind"] == "DaemonSet"
        self.marker = dig(manifest, "metadata", "annotations", MARKER)
        self.changed = False
        self.companions: list[Map] = []
        self.copies: list[Map] = []

    @property
    def original_id(self) -> str:
        """A split's copy answers to its original's name, so a second run treats them as one."""
        vendor = dig(self.manifest, "spec", "selector", "matchLabels", VENDOR_LABEL)
        return self.id.removesuffix(f"-{vendor}") if self.marker and vendor else self.id

    def pool_id(self, pool: Pool) -> str:
        return f"{self.id}/{pool.name}" if pool.name else self.id


class ClassUse(NamedTuple):
    """A RuntimeClass that some pod now names."""

    name: str
    handler: str
    vendor: str
    by_daemonset: bool


class Job:
    def __init__(self, settings: Map, key: str) -> None:
        self.settings = settings
        self.key = key
        self.kinds = [*settings.get("workloadKinds", ()), *builtin_kinds()]
        self.classes: dict[ClassUse, None] = {}
        self.diagnostics: list[Diagnostic] = []
        self.place = Place()

    def error(self, code: str, **details: Any) -> ChartgenError:
        return ChartgenError(code, self.place, key=self.key, **details)

    def tell(self, code: str, **details: Any) -> None:
        self.diagnostics.append(diagnostic(code, self.place, key=self.key, **details))

    def profile(self, vendor: str) -> Map:
        profile = self.settings.get(vendor)
        if not isinstance(profile, dict):
            raise self.error("missing-profile", vendor=vendor or "<vendor>")
        return profile

    def derived_name(self, name: str) -> str:
        if len(name) > _LONGEST_NAME:
            raise self.error("name-too-long", name=name)
        return name


def as_list(vendor: str | list[str]) -> list[str]:
    return [vendor] if isinstance(vendor, str) else vendor
