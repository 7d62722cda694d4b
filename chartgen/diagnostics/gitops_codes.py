"""The diagnostics about a repository's releases and kustomizations."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "invalid-release": Wording(
        "error", "{problem}.", "Check the release against the schema of Flux or Argo CD."
    ),
    "choose-a-release": Wording(
        "error",
        "chartgen needs exactly one release, and this file has {found}.",
        "Give a chart, a Flux HelmRelease or an Argo CD Application. If the file has several, "
        "choose one with --release.",
    ),
    "chart-unknown": Wording(
        "error",
        "the chart of {release} cannot be found, since {reason}.",
        "Give the chart's folder or archive with --chart.",
    ),
    "chart-not-fetched": Wording(
        "error",
        "the chart {chart} is not in the cache, and chartgen downloads charts only on request.",
        "Give --pull to download it. `chartgen values` also takes a local copy with --chart.",
    ),
    "cannot-fetch": Wording(
        "error",
        "Helm cannot fetch the chart {chart}:\n{output}",
        "Check its address and its version, and log in with Helm if it is private.",
    ),
    "values-unread": Wording(
        "warning",
        "{release} also takes values from {what}, which is encrypted or not in the repository.",
        "If those values set a key that the GPU needs, such as tolerations, give a plain copy of "
        "them with -f.",
    ),
    "release-not-rendered": Wording(
        "note",
        "{release} cannot be rendered, so only its values are checked:\n{output}",
        "Correct its values, or leave it out with --exclude.",
    ),
    "post-renderer-fails": Wording(
        "error",
        "this release's postRenderers cannot be applied: {reason}",
        "Correct the patches under the release's spec.postRenderers.",
    ),
    "not-built": Wording(
        "note",
        "this kustomization cannot be built, since {reason}",
        "Only its files are checked. To check its objects, build it yourself and pipe the result "
        "in.",
    ),
    "left-out": Wording(
        "warning",
        "chartgen skips this release or kustomization: {reason}",
        "Run the command on this path alone to see how to fix it.",
    ),
    "cannot-edit-overlay": Wording(
        "error",
        "chartgen found no edit that makes this kustomization build the wanted objects: {reason}",
        "Nothing was changed. Leave out --in-place to see the result, and edit by hand.",
    ),
    "part-of-a-kustomization": Wording(
        "warning",
        "this file is {role} of {kustomization}, so the cluster does not get "
        "the file as it is written.",
        "Give the kustomization's folder instead.",
    ),
    "overlays-follow": Wording(
        "note",
        "other kustomizations include this one, and change with it: {others}.",
        "Check them with `chartgen lint`.",
    ),
    "post-renderer-added": Wording(
        "note",
        "the chart has no value that sets {fields}, so chartgen uses a patch under the "
        "HelmRelease's spec.postRenderers.",
        'Keep the comment "# GPU fields ..." at the top of the patch. `chartgen values` needs it '
        "to find and update the patch.",
    ),
    "also-changes": Wording(
        "warning",
        "the chart values that chartgen sets for the GPU also change {what}.",
        "Check that this is harmless. The chart has no value that changes only the GPU fields.",
    ),
    "needs-new-objects": Wording(
        "error",
        "the pods need {objects}, and the chart has no value for adding extra objects.",
        "Write them to a file with --new-objects FILE, and apply that file too. Or name an "
        "existing ResourceClaimTemplate with --claim-template.",
    ),
    "apply-new-objects": Wording(
        "note",
        "the pods need the objects in this file, and chartgen has not added it to any "
        "kustomization.",
        "Add it to your kustomization, or apply it. Delete it if you remove the GPU later.",
    ),
}
