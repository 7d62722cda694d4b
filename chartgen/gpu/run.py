"""What the steps of one transformation share: its settings, and what it has found so far."""

from typing import Any, NamedTuple

from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.files.trees import Map
from chartgen.kube.kinds import builtin_kinds

_LONGEST_NAME = 242  # Leaves room for the hash that a DaemonSet's revisions append.


class ClassUse(NamedTuple):
    """A RuntimeClass that some pod now names."""

    name: str
    handler: str
    vendor: str
    by_daemonset: bool


class Run:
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
