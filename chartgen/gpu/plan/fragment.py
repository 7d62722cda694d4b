"""Define `Fragment`, the fields that a pod needs in order to use one vendor's GPUs.

`chartgen render` adds them to a manifest, and `chartgen attach` stores them in a chart.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, cast

from chartgen.gpu.node_affinity import Term
from chartgen.settings.layers import lay_over
from chartgen.settings.types import ProfileData, Target
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map


class Needs(NamedTuple):
    """The limits and privileges that a sharing method or a network needs."""

    name: str  # Of the method or the network.
    limits: Map
    capabilities: list[str]
    host_ipc: bool
    has_host_paths: bool
    advice: str  # What the user must still do.


class Claim(NamedTuple):
    """What a DRA claim has beyond the class and the number of its devices."""

    request: Map  # Further keys of the request for the devices, such as selectors.
    other_requests: list[Map]
    config: list[Map]
    name_parts: list[str]  # Texts that tell this claim from others. Its name has their hash.


class Nodes(NamedTuple):
    """The rules that select nodes with the wanted models. They are empty if any model will do."""

    terms: Sequence[Term] = ()  # A node must meet one of them.
    # The same rule as a nodeSelector, if one label value is enough.
    selector: Mapping[str, str] = {}


@dataclass(frozen=True)
class Fragment:
    """What is added to a pod, its chosen containers and its workload. Charts store these too."""

    vendor: str
    access: str
    count: int | None  # Set only if a count was given. It overrides the pod's existing count.
    devices: str  # For each chosen container: a number, "all", or "" under access host.
    vendor_fields: ProfileData  # The profile, with the platform and the user's values.
    overrides: Map  # The changes that a sharing method and a network make to `vendor_fields`.
    target: Target  # Its pod fields win over `vendor_fields` and `overrides`.
    # Profile entries to leave out, since they would expose more devices than were asked for.
    withheld: Sequence[str]
    runtime_class: str
    cdi_device: str
    nodes: Nodes
    claim: Claim
    needs: Sequence[Needs]
    workload_fields: Map  # For the workload itself: a queue's label.
    share_name: str  # The sharing method's name, if the pod gets a part of a device.
    has_limit: bool  # False if annotations alone ask for the device.
    is_shared: bool  # Other pods can use the same device at the same time.
    is_share_unused: bool  # The pod holds a device that cannot become the wanted share.
    most_devices: int | None  # The highest count that the sharing method allows.

    @cached_property
    def fields(self) -> ProfileData:
        """The vendor's fields with the overrides."""
        if not self.overrides:
            return self.vendor_fields
        return cast(ProfileData, lay_over(self.vendor_fields, self.overrides))

    def plain_field(self, key: str) -> Any:
        """Read a map or a string that both the profile and the target can set. The target wins."""
        layers: list[Mapping[str, Any]] = [self.fields, self.target]
        return merge({key: layer[key]} for layer in layers if key in layer).get(key)
