"""The GPU settings that apply to one pod template and one vendor, such as its device count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from chartgen.kube.held_devices import Held
from chartgen.settings.types import GpuBlock, ProfileData, Target


@dataclass(frozen=True)
class Request:
    """The settings for one pod template and vendor, and the facts about the pod that affect them.

    `held_device` and the fields after it describe what the pod already has.
    The defaults describe a pod with one container and no GPU fields.
    """

    id: str  # The pod template's name in messages.
    vendor: str
    profile: ProfileData
    settings: GpuBlock
    access: str  # Never auto.
    count: int | None = None  # Only if somebody set one.
    target: Target = field(default_factory=Target)
    kind: str = ""  # As group/Kind.
    containers: Sequence[str] = ("",)  # The containers that get a device.
    # The container that gets the device, unless it is the pod's first. Some sharing methods assume
    # the first one, and must be told of any other.
    later_container: str = ""
    held_device: Held | None = None  # The vendor's device that the pod holds already.
    own_models: Sequence[str] = ()  # The models that the pod's node rules name.
    existing_cdi_device: str = ""
    own_resources: frozenset[str] = frozenset()  # Resources that all of `containers` ask for.
    existing_annotations: Mapping[str, Any] = field(default_factory=dict)

    def setting(self, key: str) -> Any:
        """Read a setting. The target's value wins over the general one."""
        return self.target.get(key, self.settings.get(key))

    @property
    def wants_cdi(self) -> bool:
        """Whether the pod is to ask for a named CDI device by an annotation."""
        device = self.existing_cdi_device or self.settings["cdiDevice"]
        return bool(device and self.profile.get("cdiAnnotation"))

    @property
    def devices(self) -> str:
        """How many devices each chosen container has: a number, "all", or "" under access host."""
        if self.access == "host":
            return ""
        default = "all" if self.access == "dra" and self.setting("adminAccess") else "1"
        existing = self.held_device.amount if self.held_device else ""
        return str(self.count or existing or default)
