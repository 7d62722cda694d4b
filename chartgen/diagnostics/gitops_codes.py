"""The diagnostics about a repository's releases and kustomizations."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "invalid-release": Wording("error", "{problem}.", "Check it against the tool's own schema."),
    "choose-a-release": Wording(
        "error",
        "this file has {found}.",
        "Give a chart, a HelmRelease or an Application. Name one of several with --release.",
    ),
    "chart-unknown": Wording(
        "error",
        "the chart of {release} cannot be found, since {reason}.",
        "Give a folder or an archive of it with --chart.",
    ),
    "chart-not-fetched": Wording(
        "error",
        "the chart {chart} is not in the cache, and chartgen fetches nothing unasked.",
        "Give --pull, or to `values` a copy of it with --chart.",
    ),
    "cannot-fetch": Wording(
        "error",
        "Helm cannot fetch the chart {chart}:\n{output}",
        "Check its address and its version, and log in with Helm if it is private.",
    ),
    "values-unread": Wording(
        "warning",
        "{release} also takes values from {what}, which is encrypted or not in the repository.",
        "If that sets a key that the GPU needs, such as tolerations, give a copy of it with -f.",
    ),
    "release-not-rendered": Wording(
        "warning",
        "{release} cannot be rendered, so only its values are checked:\n{output}",
        "Mend its values, or leave it out with --exclude.",
    ),
    "does-not-build": Wording(
        "warning",
        "this kustomization does not build, so only its files are checked: {reason}",
        "Mend it, or leave it out with --exclude.",
    ),
    "post-renderer-fails": Wording(
        "error", "this release's postRenderers cannot be applied: {reason}", "Mend their patches."
    ),
    "not-built": Wording(
        "note", "this kustomization is not built, since {reason}.", "Only its files are checked."
    ),
    "post-renderer-added": Wording(
        "note",
        "the chart has no key for {fields}, so a patch under postRenderers sets that.",
        "chartgen knows its own patch by the first line, and rewrites it on the next run.",
    ),
    "also-changes": Wording(
        "warning",
        "these values also change {what}.",
        "The chart has no key for the GPU alone. Check that this is harmless.",
    ),
    "needs-new-objects": Wording(
        "error",
        "the pods need {objects}, and the chart has no key for further objects.",
        (
            "Give --new-objects FILE and apply that too, or name "
            "a claim template of your own with --claim-template."
        ),
    ),
    "apply-new-objects": Wording(
        "note",
        "the pods need the objects in this file, and chartgen has listed it nowhere.",
        "Add it to your kustomization, or apply it. Delete it if you take the GPU away again.",
    ),
}
