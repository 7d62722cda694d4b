"""Diagnostics of `generate --from`, which brings changed manifests into a chart."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "not-from-manifests": Wording(
        "error",
        "this chart has no {file}, so chartgen cannot tell your edits apart from changes in the "
        "manifests.",
        "Restore that file from version control. Only a chart made by `chartgen new --from` has "
        "one.",
    ),
    "edit-conflict": Wording(
        "warning",
        "{problem}{change}",
        "The chart keeps your edit. Apply the manifests' change by hand, or reject it with "
        "--keep-mine.",
    ),
    "edit-chosen": Wording(
        "warning",
        "{problem}{change}",
        "Because of --keep-mine, the chart keeps your edit and does not get this change from the "
        "manifests. The conflict is not reported again.",
    ),
    "edit-has-no-place": Wording(
        "error",
        "you edited this entry of perWorkload, but the chart would no longer read it. Its "
        "workload was removed from the manifests, or is now the only one with a GPU. Nothing was "
        "changed.",
        "Move the settings that you still need directly under {key}, delete the entry, and run "
        "the command again.",
    ),
    "file-stays-deleted": Wording(
        "note",
        "the manifests changed this file, but you have deleted it from the chart, so it stays "
        "deleted.",
        "If you want it back, restore it from version control, and make the manifests' change in "
        "it by hand.",
    ),
    "value-still-used": Wording(
        "note",
        "this value no longer comes from the manifests, but it stays, since it is still read in "
        "{templates}.",
        "If you do not need it, remove it from those templates and from values.yaml.",
    ),
    "merge-breaks-chart": Wording(
        "error",
        "with both your edits and the manifests' changes, the chart would not render. "
        "Nothing was changed. Helm said:\n{output}",
        "Run the command with --diff to see the changes, and adapt your edits to them. Or take "
        "your edits out, run the command again, and then redo them.",
    ),
    "merge-drops-object": Wording(
        "error",
        "with both your edits and the manifests' changes, the chart would no longer render "
        "{object} under its name and namespace, so an upgrade would delete it. Nothing was "
        "changed.",
        "Run the command with --diff to see the changes, and adapt your edits to them. Or take "
        "your edits out, run the command again, and then redo them.",
    ),
    "merge-repeats-key": Wording(
        "error",
        "{object} would have the key {key} twice, from your edit and from the manifests, and only "
        "the last one counts. Nothing was changed.",
        "Remove your {key} from this template, and put its content into values.yaml or the "
        "manifests.",
    ),
    "merge-misplaces-edit": Wording(
        "error",
        "your edits to the chart clash with the new manifests: in {object}, {problem}. Nothing "
        "was changed.",
        "Take that edit out of this template or values.yaml, run the command again, and then redo "
        "the edit. To merge anyway, with the effect described, add --keep-mine.",
    ),
    "new-workload-off": Wording(
        "note",
        "{workload} is new in the manifests and asks for no GPU there, so chartgen set this key "
        "to false. Otherwise the GPU settings for the whole chart would give it a GPU.",
        "To give it a GPU, set the key to true.",
    ),
    "namespace-moved": Wording(
        "warning",
        "the manifests' namespace changed from {old} to {new}, but the chart puts its objects into "
        "whichever namespace it is installed in.",
        "Install it with --namespace {new}.",
    ),
    "merge-not-checked": Wording(
        "warning",
        "the chart did not render even before chartgen merged the manifests' changes into it, so "
        "the result is not checked. Helm says:\n{output}",
        "Correct that, and check the chart with `helm template`.",
    ),
}
