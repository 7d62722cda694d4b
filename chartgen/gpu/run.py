"""Define `Run`, the state that all steps share while they change or check one set of manifests.

A step reads the GPU settings from it, and reports its warnings and errors through it.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.kube.kinds import builtin_kinds
from chartgen.kube.manifests import identity, name_of, object_id
from chartgen.kube.unknown_kinds import unknown_kind_advice
from chartgen.settings.types import ProfileData, Settings
from chartgen.tree.paths import Map

if TYPE_CHECKING:
    from chartgen.settings.platform_parts import Destination

LONGEST_NAME = 242  # Leaves room for the hash that a DaemonSet's revisions append.


class ClassUse(NamedTuple):
    """A RuntimeClass that some pod now names."""

    name: str
    handler: str
    vendor: str
    by_daemonset: bool


class Run:
    """The GPU settings, the warnings so far, and the object names that are taken.

    `key` is where the GPU settings are in the Helm values, such as `gpu`. Messages quote it.
    """

    def __init__(self, settings: Settings, key: str, objects: Sequence[Map] = ()) -> None:
        self.settings = settings.block
        self.platform = settings.platform
        self.profiles = settings.profiles
        self.set_by_user = settings.set_by_user
        self._team_platforms = settings.team_platforms
        self.key = key
        self.kinds = [*self.settings.get("workloadKinds", ()), *builtin_kinds()]
        self.classes: dict[ClassUse, None] = {}  # An ordered set.
        # Maps a new image to the first image it replaced.
        self.replaced_images: dict[str, str] = {}
        self.diagnostics: list[Diagnostic] = []
        self.place = Place()
        self.start_from(objects)

    @cached_property
    def destination(self) -> "Destination":
        """The platform to check labels and the like against. Only `--replace` and `lint` use it."""
        from chartgen.settings.platform_parts import Destination

        return Destination(self.settings["clusterPlatform"], self.platform, self._team_platforms)

    def start_from(self, objects: Sequence[Map]) -> None:
        """Record the existing objects: their DRA claims, and the names that are taken."""
        self.claim_objects: dict[str, Map] = {}
        for manifest in objects:
            if str(manifest.get("kind")).startswith("ResourceClaim"):
                self.claim_objects[object_id(manifest)] = manifest
        self._taken: dict[tuple[str, str], str | None] = dict.fromkeys(map(identity, objects))

    def error(self, code: str, **details: Any) -> ChartgenError:
        return ChartgenError(code, self.place, key=self.key, **details)

    def report(self, code: str, **details: Any) -> None:
        """Report a warning or a note at the current place."""
        self.diagnostics.append(diagnostic(code, self.place, key=self.key, **details))

    def no_workload(self, found: str, remedy: str = "") -> ChartgenError:
        """Give the error for a run that has nothing to work on, with its likeliest cause."""
        cause = unknown_kind_advice(self.diagnostics)
        return self.error("no-workload", found=found, remedy=cause or remedy)

    def profile(self, vendor: str) -> ProfileData:
        if vendor not in self.profiles:
            raise self.error("missing-profile", vendor=vendor or "<vendor>")
        return self.profiles[vendor]

    def claim_name(self, manifest: Map, fingerprint: str) -> bool:
        """Reserve a new object's name, and say whether the name was still free.

        Variants of one workload have the same name, so their new objects may share a name too, if
        they have the same `fingerprint`. Raises if the name is too long, or another object has it.
        """
        if len(name_of(manifest)) > LONGEST_NAME:
            raise self.error("name-too-long", name=name_of(manifest))
        is_first = identity(manifest) not in self._taken
        if self._taken.setdefault(identity(manifest), fingerprint) != fingerprint:
            raise self.error("name-taken", object=object_id(manifest))
        return is_first


def as_list(vendor: str | list[str]) -> list[str]:
    return [vendor] if isinstance(vendor, str) else vendor
