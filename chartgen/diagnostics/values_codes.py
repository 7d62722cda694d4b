"""Diagnostics of `chartgen values`."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "invalid-archive": Wording(
        "error",
        "this is not a chart's archive: {reason}.",
        "Give a chart's folder, or a .tgz from `helm pull` or `helm package`.",
    ),
    "chart-does-not-render": Wording(
        "error",
        "Helm cannot render this chart:\n{output}",
        "If the chart needs values, give them with -f. For an API that it expects, give "
        "--api-versions.",
    ),
    "daemonset-cannot-split": Wording(
        "error",
        "{workload} needs one DaemonSet for the GPU nodes and one for the others, and the chart's "
        "values cannot split it in two.",
        "To run it only on GPU nodes, give --set {key}.placement=gpuNodes, and install a second "
        "release for the other nodes. If every node has a GPU, give --set {key}.placement=any. To "
        "get both DaemonSets, use `chartgen render` as a post-renderer.",
    ),
    "no-key": Wording(
        "warning",
        "chartgen cannot set the field {field} of {where} through the chart's values: {why}.",
        "If you need it, pipe `helm template` into `chartgen render --format patches`. That prints "
        "a kustomize patch with the field.",
    ),
    "secret-not-repeated": Wording(
        "warning",
        "the printed values leave out the key {path}, whose entries must change. Helm replaces "
        "that key as a whole, so chartgen would also have to print your existing entries, and they "
        "may be secret.",
        "A comment at the end of the output says what to add or take out. Make that change in your "
        "own values file.",
    ),
    "holds-release-name": Wording(
        "error",
        "chartgen would have to write the release's name or namespace into the value {path}, but "
        "you have not given it.",
        "Run this again with both --release and --namespace.",
    ),
    "daemonset-narrowed": Wording(
        "warning",
        "these values add a node affinity to {workload}, so it no longer runs on nodes without "
        "the device.",
        "If those nodes need the DaemonSet too, install a second release for them.",
    ),
    "add-by-patches": Wording(
        "note",
        "the chart's values cannot set every field that is needed. Save the printed values as "
        "gpu-values.yaml, and run this to print patches for the rest:",
        "{command}",
    ),
    "own-gpu-switch": Wording(
        "note",
        "the chart seems to have its own values for turning on a GPU, at {keys}.",
        "Either set those, or use the values that this command outputs, but not both. The chart's "
        "own may do more, such as choose an image.",
    ),
    "icd-left-out": Wording(
        "note",
        "the printed values do not mount the OpenCL ICD file, which OpenCL programs need on older "
        "nodes to find the GPU's driver.",
        "To mount it, give --set {key}.projectOpenclIcd=true.",
    ),
}
