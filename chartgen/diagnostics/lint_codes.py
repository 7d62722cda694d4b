"""Diagnostics that only `lint` gives. It also gives some of the transformation's."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "misplaced-device": Wording(
        "error",
        "{workload} has {resource} under {where}, where it asks for nothing.",
        "Put it under resources.limits of a container.",
    ),
    "misspelt-device": Wording(
        "warning",
        "container {container} of {workload} asks for {resource}, which no known vendor offers.",
        "Did you mean {meant}?",
    ),
    "claim-not-declared": Wording(
        "error",
        "container {container} of {workload} uses the claim {claim}, which the pod does not have.",
        "Name an entry of the pod's resourceClaims: {found}.",
    ),
    "claim-not-used": Wording(
        "warning",
        "{workload} reserves a device by the claim {claim}, and no container gets it.",
        "Name it under resources.claims of a container.",
    ),
    "missing-class": Wording(
        "warning",
        "{workload} names no RuntimeClass, and on {platform} a pod sees its GPU only with {name}.",
        "Set runtimeClassName: {name}, unless that runtime is the nodes' default.",
    ),
    "missing-toleration": Wording(
        "warning",
        "{workload} does not tolerate {taint}, which the GPU nodes of {platform} have.",
        "Add that toleration, or the pods stay Pending.",
    ),
    "request-without-limit": Wording(
        "error",
        "container {container} of {workload} requests {resource} with no limit, "
        "which Kubernetes refuses.",
        "Move the amount from requests to limits.",
    ),
    "request-differs": Wording(
        "error",
        "container {container} of {workload} has a request for {resource} that differs from its "
        "limit, which Kubernetes refuses.",
        "Remove the request. Kubernetes then takes it from the limit.",
    ),
    "count-not-whole": Wording(
        "error",
        "container {container} of {workload} has no whole number as its amount of {resource}.",
        "Ask for whole devices. To share one, use the vendor's slices or time slicing.",
    ),
    "hides-every-device": Wording(
        "warning",
        "container {container} of {workload} holds a device, but {variable}='{value}' hides them "
        "all from it.",
        "Remove the variable, or the device.",
    ),
    "two-vendors": Wording(
        "warning",
        "{workload} asks for {resources}, so it runs only on a node with both vendors' devices.",
        "Keep one, for example with `chartgen render --replace --vendor NAME`.",
    ),
    "daemonset-on-every-node": Wording(
        "warning",
        "{workload} asks for {resource} on every node, so its pod stays Pending on each node "
        "that has none.",
        "Give it a nodeSelector or node affinity for the nodes that have the device.",
    ),
    "count-field-differs": Wording(
        "warning",
        "{workload} has {field} {stated} but holds {count} devices, so tasks will share a device "
        "or leave one idle.",
        "Make the two equal, or remove {field}, so that the number is taken from the limit.",
    ),
    "foreign-class": Wording(
        "warning",
        "{workload} names the RuntimeClass {name}, which {platform} does not have.",
        "Remove runtimeClassName. If NVIDIA's GPU Operator makes the class there, lint with "
        "--platform gpu-operator.",
    ),
    "sees-without-asking": Wording(
        "note",
        "container {container} of {workload} sees devices by {variable}={value} and holds none, "
        "so other pods may be given the same ones.",
        "That is right for a monitoring agent. For anything else, ask for a device with a limit.",
    ),
}
