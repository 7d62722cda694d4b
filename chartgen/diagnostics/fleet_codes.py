"""Diagnostics of `chartgen fit`, which checks workloads against nodes and node pools."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "invalid-fleet": Wording(
        "error",
        "chartgen cannot use this as a description of a cluster's nodes: {problem}.",
        "Give an eksctl ClusterConfig, Karpenter NodePools, GKE ComputeClasses, or the output of "
        "`kubectl get nodes -o yaml`. With a Karpenter node class, also give its NodePool.",
    ),
    "fits-nowhere": Wording(
        "error",
        "{workload} fits none of the nodes or node pools that you gave.",
        "Read the reason that is printed for each group of nodes. Then change the workload to fit "
        "one, or add nodes that suit it.",
    ),
    "vendor-absent": Wording(
        "warning",
        "{workload} runs nowhere, because the nodes and node pools that you gave include no "
        "{vendor} node for it.",
        "If that is expected, leave the vendor out of --vendor when you run `chartgen render`.",
    ),
    "gpu-node-unlabelled": Wording(
        "warning",
        "there are {vendor} devices on {nodes}, but those nodes have none of the labels in that "
        "vendor's nodeLabels. So pods that select nodes by those labels cannot use these devices.",
        "Add the label {label} to the nodes, or list a label that they have under the vendor's "
        "extraNodeLabels in the GPU values.",
    ),
    "gpu-passthrough": Wording(
        "warning",
        "{workload} can run on {nodes}, where the GPUs go to virtual machines and a container "
        "gets none.",
        "Keep the pod off those nodes with a node affinity on the label {label}, such as NotIn "
        "[vm-passthrough, vm-vgpu].",
    ),
    "handler-missing": Wording(
        "warning",
        "{workload} can be scheduled on {nodes}, but cannot start there, since the container "
        "runtime lacks the handler of the RuntimeClass {name}.",
        "Keep the pod off those nodes, for example with placement=gpuNodes in the GPU values. The "
        "scheduler does not look at handlers.",
    ),
    "memory-volume-too-large": Wording(
        "warning",
        "{workload} has an in-memory volume of {size}, which is more than the memory of {nodes}.",
        "The pod starts, but cannot fill the volume. Lower its sizeLimit (sharedMemory in the GPU "
        "values), or request that much memory so that the pod goes to a larger node.",
    ),
    "no-gpu-driver": Wording(
        "warning",
        "{group} has accelerators, but its node image {image} includes no driver for them.",
        "Install the driver and device plugin yourself, or choose a node image that has them.",
    ),
    "volume-limit": Wording(
        "warning",
        "{workload} needs {needed} volumes attached, but its nodes can attach only {available}.",
        "Allow more nodes, or an instance type with more attachment slots, or use fewer volumes.",
    ),
    "too-few-devices": Wording(
        "warning",
        "{workload} needs {resource} for {pods}, but its nodes have enough for only {room} of "
        "them.{others}",
        "A pod without a device stays Pending. Add nodes, or ask for fewer pods or devices.",
    ),
    "too-little-room": Wording(
        "warning",
        "{workload} has {pods}, and each needs {amount}, but its nodes have room for only "
        "{room} of those pods.",
        "The other pods stay Pending, even if a device is free. Lower the containers' "
        "resources.requests, or add nodes.",
    ),
    "depends-on-order": Wording(
        "warning",
        "{workload} may find no node with enough {resource} left, if the scheduler places "
        "{others} first.",
        "There are enough devices, but only if the pods are placed well. Give the workloads "
        "separate nodes with a nodeSelector, give this one a higher priority, or add a node.",
    ),
    "no-spare-device": Wording(
        "warning",
        "an update of {workload} starts a new pod before it stops an old one, but no {resource} "
        "is free for that pod.",
        "Set strategy.rollingUpdate.maxSurge to 0 and maxUnavailable to 1, or add a device.",
    ),
    "overlay-ignored": Wording(
        "warning",
        "Karpenter does not apply the NodeOverlay {name}: {reason}.",
        "Remove that resource from the NodeOverlay's spec.capacity. Or, if the cause is two "
        "overlays with the same weight, change spec.weight in one of them.",
    ),
    "pool-too-small": Wording(
        "warning",
        "{workload} needs {pods}, but the limits of its node pools leave room for {room}.{others}",
        "The other pods stay Pending. Raise the limits, or run fewer pods.",
    ),
}
