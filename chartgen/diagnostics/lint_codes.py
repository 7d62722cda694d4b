"""Diagnostics from the checks of GPU pods, which `lint`, `render` and `values` all run."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "wrong-image": Wording(
        "warning",
        "container {container} of {workload} has the image {image}, which {reason}.",
        "{advice}Change it in the manifest, or set image or imageTagSuffix under the vendor's key "
        "in the GPU values.",
    ),
    "no-such-node": Wording(
        "warning",
        "no node can run {workload}, since {reason}.",
        "Correct the pod's nodeSelector, affinity or resources, or the pods stay Pending.",
    ),
    "wrong-vendor-setting": Wording(
        "warning",
        "{workload} asks for a device of the vendor {vendor}, but it also has {what}, which is "
        "for the vendor {owner}.",
        "Remove or replace that setting.",
    ),
    "program-fails": Wording(
        "warning",
        "container {container} of {workload} is likely to fail, because it {problem}.",
        "{advice}",
    ),
    "privileged-holder": Wording(
        "warning",
        "container {container} of {workload} asks for {count} of its node's devices, but it is "
        "privileged, so it can also use other pods' devices.",
        "Remove `privileged`. The container gets its devices without it.",
    ),
    "pod-security-refuses": Wording(
        "warning",
        "{workload} has {what}. The namespace {namespace} refuses that, since it enforces the "
        "Pod Security level {level}.",
        "Remove that and ask for the device under resources.limits, or label the namespace "
        "pod-security.kubernetes.io/enforce=privileged.",
    ),
    "queue-needs-field": Wording(
        "warning",
        "{object} names a queue, and Kueue refuses it unless {field} is true.",
        "Set that field to true.",
    ),
    "daemonset-on-every-node": Wording(
        "warning",
        "{workload} runs on every node, and its pod cannot start on a node that lacks {need}.",
        "Give it a nodeSelector or node affinity for the nodes that have the device.",
    ),
    "misplaced-device": Wording(
        "error",
        "{workload} has {resource} directly under {where}, but Kubernetes gives a device only for "
        "an entry under a container's resources.limits.",
        "Move the entry to resources.limits of the container that needs the device.",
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
        "{workload} reserves a device through the claim {claim}, but no container uses that claim.",
        "Name it under resources.claims of a container.",
    ),
    "missing-class": Wording(
        "warning",
        "{workload} names no RuntimeClass, and on {platform} a pod sees its GPU only with the "
        "RuntimeClass {name}.",
        "Set runtimeClassName: {name}, unless that runtime is the nodes' default.",
    ),
    "missing-toleration": Wording(
        "warning",
        "{workload} does not tolerate the taint {taint}, which the GPU nodes of {platform} have.",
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
        "container {container} of {workload} asks for an amount of {resource} that is not a whole "
        "number.",
        "Write a whole number. To share a device, then run `chartgen render --replace` with "
        "--share or --sharing.",
    ),
    "hides-every-device": Wording(
        "warning",
        "container {container} of {workload} asks for a device, but {variable}='{value}' hides "
        "all devices from it.",
        "Remove the variable, or the device.",
    ),
    "two-vendors": Wording(
        "warning",
        "{workload} asks for {resources}, so it runs only on a node with both vendors' devices.",
        "Keep one, for example with `chartgen render --replace --vendor NAME`.",
    ),
    "count-field-differs": Wording(
        "warning",
        "{workload} sets {field} to {stated} but asks for {count} devices, so tasks will share a "
        "device or leave one idle.",
        "Make the two numbers equal. Or remove {field}, and the container's device limit is used "
        "instead.",
    ),
    "foreign-class": Wording(
        "warning",
        "{workload} names the RuntimeClass {name}, which {platform} does not have.",
        "Remove runtimeClassName. If NVIDIA's GPU Operator makes the class there, lint with "
        "--platform gpu-operator.",
    ),
    "sees-without-asking": Wording(
        "note",
        "container {container} of {workload} sees devices through {variable}={value} but reserves "
        "none, so other pods may be given the same ones.",
        "That is right for a monitoring agent. For anything else, ask for a device with a limit.",
    ),
}
