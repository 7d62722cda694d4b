"""Diagnostics of `generate --from`, which brings changed manifests into a chart."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "not-from-manifests": Wording(
        "error",
        "this chart has no {file}, so chartgen cannot tell your edits from changed manifests.",
        "Restore that file from version control. Only a chart made by `chartgen new --from` "
        "has one.",
    ),
    "edit-conflict": Wording(
        "warning",
        "{problem}{change}",
        "Your version stays. Make the manifests' change by hand, or reject it with --keep-mine.",
    ),
    "edit-chosen": Wording(
        "warning",
        "{problem}{change}",
        "Your version stays, as --keep-mine asks, and this change is not reported again.",
    ),
    "edit-has-no-place": Wording(
        "error",
        "you edited these settings, but their workload has gone or is now the only one with a GPU. "
        "Nothing was changed.",
        "Move what you still need to {key} itself, and undo your edit here.",
    ),
    "file-stays-deleted": Wording(
        "note",
        "the manifests changed this file, which you have deleted.",
        "It stays deleted.",
    ),
    "value-still-used": Wording(
        "note",
        "the manifests no longer give this value, but it is read in {templates}.",
        "The value stays until no template reads it.",
    ),
    "merge-breaks-chart": Wording(
        "error",
        "with both your edits and the manifests' changes, the chart would not render. "
        "Nothing was changed. Helm said:\n{output}",
        "Run the command with --diff to see the changes. Then adapt your edit to them, or undo it "
        "for this run.",
    ),
    "merge-drops-object": Wording(
        "error",
        "the merged chart would no longer render {object} under its name and namespace, so an "
        "upgrade would delete it. Nothing was changed.",
        "Run the command with --diff to see the changes. Then adapt your edit to them, or undo it "
        "for this run.",
    ),
    "merge-repeats-key": Wording(
        "error",
        "{object} would have the key {key} twice, from your edit and from the manifests, and only "
        "the last one counts. Nothing was changed.",
        "Take your {key} out of this template, and put what it says into values.yaml or the "
        "manifests.",
    ),
    "merge-misplaces-edit": Wording(
        "error",
        "in {object}, {problem}. Nothing was changed.",
        "Adapt the edit to the new manifests, or undo it for this run. If this result is what you "
        "want, accept it with --keep-mine.",
    ),
    "new-workload-off": Wording(
        "note",
        "the new workload {workload} asks for no GPU, so it gets none, though you switched GPU "
        "access on.",
        "To give it one, set this key to true.",
    ),
    "namespace-moved": Wording(
        "warning",
        "the manifests moved from the namespace {old} to {new}, but the chart puts these objects "
        "into the namespace of its release.",
        "Install it with --namespace {new}.",
    ),
    "merge-not-checked": Wording(
        "warning",
        "the chart did not render before the merge, so the merge is not checked. "
        "Helm says:\n{output}",
        "Correct that, and check the chart with `helm template`.",
    ),
}
