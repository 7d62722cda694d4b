"""The base class that tells `chartgen fit` which machines a Karpenter NodePool's cloud offers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from chartgen.commands.fit.fleet.hosts import Label, Machine, Reason, label_text, not_known
from chartgen.commands.fit.fleet.requirements import holds
from chartgen.tree.paths import Map

OS, ARCH = "kubernetes.io/os", "kubernetes.io/arch"
CAPACITY_TYPE = "karpenter.sh/capacity-type"
# Labels that Kubernetes or Karpenter sets, with values that depend on where a node lands.
SET_AT_LAUNCH = re.compile(
    r"topology\.|kubernetes\.io/hostname|node\.kubernetes\.io/|karpenter\.sh/"
)


@dataclass
class Cloud:
    """A cloud whose instance types are not modelled. AWS and Azure extend it."""

    required: dict[str, list[Map]]  # The NodePool's requirements, by label key. Each has `values`.
    node_class: Map | None  # The spec of the pool's node class, if it was given.
    class_name: str
    is_static: bool  # The NodePool sets `replicas`, so it has a fixed number of nodes.

    # Whether the cluster lets a pod that asks for a resource tolerate the taint of that name.
    tolerates_devices = False

    def machines(self) -> Iterator[Machine]:
        """Yield a machine for each instance type, whether or not the pool allows that type."""
        reason = Reason(
            "unknown",
            "names no node class of AWS or Azure, so its nodes are not known",
            "If it is on one of them, give the pool a nodeClassRef with a group. "
            "Otherwise check live nodes with --cluster.",
        )
        unknown = not_known("only AWS's and Azure's instance types are known", reason.remedy)
        yield Machine({}, {}, _any_label, lambda _, __: unknown, standing_reasons=[reason])

    def image_without_driver(self, machine: Machine) -> str:
        """Name the pool's image if it has no driver for the machine's devices."""
        return ""

    def allows(self, key: str, value: str) -> bool:
        """Say whether the pool's requirements allow this value of a label."""
        return all(holds(requirement, value) for requirement in self.required.get(key, ()))

    def required_values(self, *keys: str) -> list[str]:
        """List the values that the pool's `In` requirements give for these labels."""
        values = []
        for key in keys:
            for requirement in self.required.get(key, ()):
                if requirement["operator"] == "In":
                    values += [label_text(value) for value in requirement["values"]]
        return values


def one_of(*values: str) -> Label:
    """Describe a label for which Karpenter picks whichever of these values the pod wants."""
    return Label("chosen", [{"operator": "In", "values": list(values)}])


def _any_label(key: str) -> Label:
    return one_of("on-demand", "spot", "reserved") if key == CAPACITY_TYPE else Label("unknown")
