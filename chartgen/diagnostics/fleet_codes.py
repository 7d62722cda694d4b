"""Diagnostics of `chartgen fit`."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "invalid-fleet": Wording(
        "error",
        "{problem}.",
        "Give Nodes from `kubectl get -o yaml`, an eksctl ClusterConfig, or Karpenter NodePools.",
    ),
    "fits-nowhere": Wording(
        "error", "{workload} fits no node of this fleet.", "The reasons say what stands in the way."
    ),
    "vendor-absent": Wording(
        "warning",
        "{workload} gets no pod, since this fleet has no {vendor} node for it.",
        "That is harmless. Drop the vendor if you expect none.",
    ),
    "gpu-node-unlabelled": Wording(
        "warning",
        "{nodes}: {vendor} devices, but none of the labels in that profile's nodeLabels.",
        "Placement by label passes them over. Label them {label}, or add a label of theirs to "
        "the profile.",
    ),
    "no-gpu-driver": Wording(
        "warning",
        "{group} has accelerators, but {image} brings no driver for them.",
        "Install the driver and device plugin yourself, or choose an image that has them.",
    ),
    "volume-limit": Wording(
        "warning",
        "{workload} needs {needed} volumes attached, and the nodes that it fits take {available}.",
        "Allow more nodes, or an instance type with more attachment slots, or use fewer volumes.",
    ),
    "too-few-devices": Wording(
        "warning",
        "{workload} has {replicas} replicas, and its nodes have {resource} for {room}.",
        "The rest stay Pending. Add nodes, or run fewer.",
    ),
    "no-spare-device": Wording(
        "warning",
        "{workload} surges, but its nodes have no {resource} to spare for the extra pod.",
        "Set strategy.rollingUpdate.maxSurge to 0 and maxUnavailable to 1, or add a device.",
    ),
    "overlay-ignored": Wording(
        "warning", "Karpenter does not apply the NodeOverlay {name}: {reason}.", "Correct it."
    ),
}
