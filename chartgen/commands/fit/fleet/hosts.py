"""The types that describe the nodes, node groups and node pools that `chartgen fit` checks.

Each of those is a Host, and together they are the Fleet. A node group that mixes two instance
types, for example, is one Host with two Machines.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from chartgen.diagnostics import Diagnostic
from chartgen.settings.types import ProfileData
from chartgen.tree.paths import Map

Verdict = Literal["fits", "no", "unknown"]


class Reason(NamedTuple):
    """Why a pod does not, or may not, fit a machine.

    `text` may quote one node's figures. `topic` is a wording without them, under which the report
    groups several nodes.
    """

    verdict: Verdict
    text: str
    remedy: str = ""
    topic: str = ""
    is_fixable_in_pool: bool = False  # The hardware is right; only the node pool's settings fail.
    missing_resource: str = ""  # The resource or DeviceClass of which there is too little, if any.
    gap: float = 1  # The size of the mismatch, up to 1. The closest machine is reported.


class Amount(NamedTuple):
    """How much of a resource a machine has: at least `low`, at most `high`."""

    low: Fraction | int
    high: Fraction | int | float
    why: str = ""  # Why the amount is uncertain, or why it is 0.
    remedy: str = ""


NONE = Amount(0, 0)


def exactly(amount: Fraction | int) -> Amount:
    return Amount(amount, amount)


def not_known(why: str, remedy: str = "") -> Amount:
    return Amount(0, math.inf, why, remedy)


class Label(NamedTuple):
    """What is known of a label that has no fixed value on a machine.

    `limits` are node selector requirements that the value is known to meet. The states are:

    - absent: the node does not have the label.
    - chosen: the node is launched with whichever value within `limits` the pod asks for.
    - unknown: the node has, or may have, some value within `limits`.
    - late: software on the node may add the label after boot.
    """

    state: Literal["absent", "chosen", "unknown", "late"]
    limits: Sequence[Map] = ()
    # Computes the limits from the profiles, which are not yet known when a fleet is read.
    limits_from: Callable[[Mapping[str, ProfileData]], Sequence[Map]] | None = None


ABSENT = Label("absent")


@dataclass
class Machine:
    """One node, or one instance type that a node group or a node pool may launch.

    `other_label` and `other_resource` describe what is not in `labels` and `resources`.
    """

    labels: Mapping[str, str]
    resources: Mapping[str, Amount]
    other_label: Callable[[str], Label] = lambda _: ABSENT
    other_resource: Callable[[str, Fraction], Amount] = lambda _, __: NONE
    accelerators: frozenset[str] = frozenset()  # Resource names of the hardware that it has.
    volume_limit: int | None = None
    standing_reasons: Sequence[Reason] = ()  # These apply to every pod.
    capacity: Mapping[str, int] = field(default_factory=dict)  # What counts against pool limits.
    taints: Sequence[Map] = ()  # In addition to those of its host.

    def amount(self, resource: str, wanted: Fraction) -> Amount:
        """Say how much the machine has of a resource. `wanted` is what the pod requests."""
        return self.resources.get(resource) or self.other_resource(resource, wanted)


@dataclass
class Host:
    """A node, a node group or a node pool.

    A "pool" (Karpenter's, or a GKE ComputeClass) launches a machine that suits the pod. In a
    "group" (eksctl's, or a static NodePool), the pod may get any of the machines.
    """

    name: str
    kind: Literal["node", "group", "pool"]
    machines: Sequence[Machine]
    taints: Sequence[Map] = ()
    max_nodes: float = 1
    limits: Mapping[str, Fraction] = field(default_factory=dict)  # On all its nodes together.
    # Whether the cluster lets a pod that asks for a resource tolerate the taint of that name.
    tolerates_devices: bool = False
    # Karpenter's `minValues`: by label, how many values must suit a pod for a node to be launched.
    min_values: Mapping[str, int] = field(default_factory=dict)
    devices: Sequence[Map] | None = None  # DRA devices, each with its driver; None if not known.
    runtime_handlers: Sequence[str] | None = None  # None if the node does not report them.


@dataclass
class Fleet:
    hosts: list[Host] = field(default_factory=list)
    runtime_classes: dict[str, Map] = field(default_factory=dict)
    has_all_runtime_classes: bool = False  # `runtime_classes` has all those of the cluster.
    device_classes: dict[str, Map] = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)


class Fit(NamedTuple):
    """The verdict on one pod template for one host."""

    verdict: Verdict
    reasons: tuple[Reason, ...]
    machines: tuple[Machine, ...]  # The machines that the pod fits, or may fit.
    volume_limit: int | None

    def machines_of(self, host: Host) -> Sequence[Machine]:
        """List the host's own usable machines. Nodes that are alike share the first one's Fit."""
        return host.machines if host.kind == "node" else self.machines


def label_text(value: object) -> str:
    """Read a label's value as text.

    An unquoted `true` or `8` in a hand-written file means its text.
    """
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else str(value)


def label_map(labels: Map | None) -> dict[str, str]:
    return {key: label_text(value) for key, value in (labels or {}).items()}


def worst(reasons: Sequence[Reason]) -> Verdict:
    """Return the worst verdict among the reasons, or "fits" if there are none."""
    verdicts = {reason.verdict for reason in reasons}
    if "no" in verdicts:
        return "no"
    return "unknown" if "unknown" in verdicts else "fits"
