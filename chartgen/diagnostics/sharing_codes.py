"""The diagnostics about parts of a device, fast networks and queues."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "invalid-share": Wording(
        "error",
        "deviceShare is {share}, which does not describe a part of a device.",
        "Give a MIG slice such as 1g.10gb, memory such as 10Gi, or a fraction such as 0.5.",
    ),
    "host-with-share": Wording(
        "error",
        "{workload} asks for a part of a device, but access=host does not reserve devices.",
        "Set {key}.access=devicePlugin or {key}.access=dra.",
    ),
    "no-such-sharing": Wording(
        "error",
        "for {workload}, the vendor {vendor} with access={access} {problem}.",
        "Set {key}.sharingMethod. The choices are: {found}.",
    ),
    "share-not-possible": Wording(
        "error",
        "for {workload}, the sharing method {name} does not support the share {share}.",
        "Change {key}.deviceShare or {key}.sharingMethod. This method takes {found}.",
    ),
    "no-such-slice": Wording(
        "error",
        "{workload} asks for the share {share}, but chartgen cannot choose one MIG slice for "
        "that share on the chosen GPU models.",
        "Set deviceShare to a slice, or deviceModels to a single model. The slices are: {found}.",
    ),
    "share-with-count": Wording(
        "error",
        "{workload} asks for {count} shares, but the sharing method {name} allows at most {most}.",
        "Lower count, or set deviceShare to a larger part of the device.",
    ),
    "no-such-network": Wording(
        "error",
        "for {workload}, the vendor {vendor} has no fast network '{name}' on {where}.",
        "Set {key}.clusterPlatform to your platform, or set {key}.fastNetwork to one of: {found}.",
    ),
    "adapters-unknown": Wording(
        "error",
        "chartgen cannot tell how many {name} network adapters {workload} needs. That "
        "depends on the model and the number of its GPUs.",
        "Set {key}.networkAdapters, or name one model in deviceModels. The known numbers are: "
        "{found}.",
    ),
    "network-needs-node": Wording(
        "error",
        "{workload} must ask for all the devices of a node to use the network {name}.",
        "Set {key}.deviceModels to a GPU model whose node has the network. Set {key}.count to "
        "the number of devices on that node. The choices are: {found}.",
    ),
    "network-needs-model": Wording(
        "note",
        "{workload} names no GPU model, and only nodes with {models} have the network {name}.",
        "Set {key}.deviceModels to one of those models. Otherwise the pods may not be matched "
        "with a node that has the network, and stay Pending.",
    ),
    "needs-privilege": Wording(
        "note",
        "{workload} gets {what}, which {name} needs but the Pod Security level baseline refuses.",
        "If its namespace enforces Pod Security, label it "
        "pod-security.kubernetes.io/enforce=privileged.",
    ),
    "left-to-you": Wording(
        "note",
        "chartgen set up the pods of {workload} to use {name}, but there is more for you to do or "
        "check.",
        "{advice}",
    ),
    "kind-has-no-queue": Wording(
        "warning",
        "{workload} gets no queue, since Kueue does not support its kind.",
        "Set queueName only for the other workloads, in their entries of `targets`. Kueue can "
        "still queue this workload's pods: in its entry, add the label kueue.x-k8s.io/queue-name "
        "under podLabels.",
    ),
    "queue-needs-one-label": Wording(
        "note",
        "{workload} selects its GPU model by several node labels, so Kueue may give it the "
        "ResourceFlavor of another GPU model.",
        "Set {key}.deviceModelLabel to the label that your ResourceFlavors use.",
    ),
    "no-fast-network": Wording(
        "warning",
        "{workload} runs on several nodes without the fast network {name}, so NCCL falls back to "
        "slow TCP.",
        "Run `chartgen render --replace --network auto` on it.",
    ),
    "network-incomplete": Wording(
        "warning",
        "{workload} is only partly set up for the network {name}: it lacks {what}.",
        "Add that, or run `chartgen render --replace --network {name}` on it.",
    ),
}
