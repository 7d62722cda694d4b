"""Diagnostics of `render --replace` and `--remove`, which change or remove a workload's GPU."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "nothing-to-lift": Wording(
        "error",
        "--replace found no GPU to replace in the selected workloads (workloads in the input: "
        "{found}).",
        "To give a workload its first GPU, leave out --replace, or name the workload with "
        "{key}.targets.",
    ),
    "part-missing": Wording(
        "error",
        "an earlier `chartgen render` printed {workload} together with {object}, which is not in "
        "the input.",
        "Put all the objects of that output into the input, so that chartgen can change them "
        "together.",
    ),
    "mixed-claim": Wording(
        "error",
        "{workload} uses {source}, which asks for a GPU and also for other devices.",
        "Move the other requests into a claim of their own.",
    ),
    "own-claim-field": Wording(
        "error",
        "{workload} asks for its devices through the field {field}, which chartgen cannot rewrite.",
        "Replace that field with a limit, such as nvidia.com/gpu, and run this again.",
    ),
    "no-place-for-claim": Wording(
        "error",
        "{workload} has no field for a DRA claim, so it would lose its devices.",
        "Set {key}.access=devicePlugin, or leave this workload out of the targets.",
    ),
    "count-not-carried": Wording(
        "error",
        "the containers of {workload} ask for {counts} devices, but the new settings need the "
        "same whole number for every container.",
        "Give that number with {key}.count.",
    ),
    "nothing-to-remove": Wording(
        "warning",
        "--remove found no GPU to remove in the selected workloads (workloads in the input: "
        "{found}).",
        "If a workload does have a GPU, check that {key}.targets matches it. For a vendor that "
        "chartgen does not know, give its profile with --vendors-dir.",
    ),
    "claim-unread": Wording(
        "warning",
        "{workload} has the claim {claim}, and the input does not show whether it is for a GPU.",
        "Add the claim's ResourceClaim or ResourceClaimTemplate to the input, so that chartgen "
        "can tell.",
    ),
    "not-carried-over": Wording(
        "warning",
        "with the change of GPU settings that you asked for, {workload} loses {what}.",
        "{advice}",
    ),
    "now-whole-devices": Wording(
        "warning",
        "{workload} asked for shares of a device ({parts}), but with the new settings it gets a "
        "whole device for each share.",
        "To keep sharing, set {key}.deviceShare if the vendor has a sharing method. Or, if your "
        "nodes offer shares as a resource, set resourceName to that resource. It goes under the "
        "vendor's key in the GPU values.",
    ),
    "foreign-part": Wording(
        "warning",
        "{workload} needs {what}, which belongs to {owner} and not to {platform}.",
        "{advice}",
    ),
    "foreign-setting": Wording(
        "warning",
        "{workload} has {what}, which is for {owner} and does nothing on {platform}.",
        "{advice}",
    ),
    "foreign-address": Wording(
        "note",
        "{workload} uses {what}, which is on {owner}'s cloud.",
        "If the content at that address is private, copy it to {platform}, or give the pod "
        "credentials to read it where it is.",
    ),
    "model-not-sold": Wording(
        "warning",
        "{workload} asks for the GPU model {models}, and chartgen knows of no such node on "
        "{platform}.",
        "Choose another with {key}.deviceModels, such as {nearest}, or set {key}.deviceMemory.",
    ),
    "usual-taint": Wording(
        "note",
        "{workload} does not tolerate the taint {taint}, which GPU nodes on {platform} often have.",
        "If your nodes have it, add a toleration.",
    ),
    "own-nodes": Wording(
        "note",
        "{workload} runs only on nodes with {rules}.",
        "Check that your nodes on {platform} have those labels.",
    ),
    "patch-not-moved": Wording(
        "warning",
        "this line still has {what}, which is for the old GPU vendor or platform. chartgen left "
        "the file unchanged, since the kustomizations built in this run do not use it.",
        "If another kustomization uses the file, run the same command on that kustomization's "
        "folder.",
    ),
    "parallel-size-differs": Wording(
        "warning",
        "container {container} of {workload} has {count} devices, but its arguments spread the "
        "work over {size}.",
        "Make the two numbers equal, for example with --tensor-parallel-size or --nproc_per_node.",
    ),
    "other-resources": Wording(
        "warning",
        "container {container} of {workload} still asks for {resources}, which may be available "
        "only on {vendor} nodes.",
        "Check that the new nodes offer that, or remove it.",
    ),
    "old-vendor-named": Wording(
        "warning",
        "{object} still mentions the old GPU vendor {vendor} at {paths}.",
        "chartgen does not change these. Check whether each still makes sense.",
    ),
    "split-removed": Wording(
        "warning",
        "{object}, which chartgen had split off from another DaemonSet, is no longer in the "
        "output. If it stays in the cluster, its pods run beside the new ones.",
        "If you applied it, delete it from the cluster.",
    ),
    "same-image": Wording(
        "note",
        "{workload} keeps the image {image}, which may not suit the new GPU.",
        "Check that the image supports {new} devices.",
    ),
    "object-removed": Wording(
        "note",
        "{object} is no longer needed, and is not in the output.",
        "If you applied it, you can delete it from the cluster.",
    ),
}
