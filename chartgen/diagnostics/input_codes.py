"""Diagnostics about files, flags and the programs that chartgen runs."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "cannot-read": Wording(
        "error", "cannot read it: {reason}.", "Check the path and its permissions."
    ),
    "cannot-write": Wording(
        "error",
        "cannot write it: {reason}. Nothing was changed.",
        "Check the path, its permissions and the free space.",
    ),
    "file-changed": Wording(
        "error",
        "this file changed while chartgen was working. Nothing was written.",
        "Run the command again.",
    ),
    "unfinished-write": Wording(
        "error",
        "an earlier chartgen command was killed while it was writing files here.",
        "Run that command again. It first restores the files.",
    ),
    "merge-conflict": Wording(
        "error",
        "this file has an unresolved git conflict.",
        "Keep one side, and remove the lines with <<<<<<<, ======= and >>>>>>>.",
    ),
    "bad-encoding": Wording(
        "error", "this is not UTF-8 or UTF-16 text ({reason}).", "Save the file as UTF-8."
    ),
    "limit-exceeded": Wording(
        "error", "the input is over the limit of {limit}.", "Make the input smaller, or split it."
    ),
    "invalid-yaml": Wording(
        "error", "not valid YAML: {problem}.", "Check the indentation and quoting at this line."
    ),
    "duplicate-key": Wording(
        "warning",
        "the key '{name}' appears twice in one map, and programs disagree on which value to use.",
        "Keep one of the two.",
    ),
    "unfilled-placeholder": Wording(
        "error",
        "the placeholder {name} makes this invalid YAML.",
        "Fill it in first, or put it in quotes.",
    ),
    "unrendered-template": Wording(
        "error",
        "this looks like a Helm template, which is not YAML until it is rendered.",
        "Pipe `helm template CHART` into chartgen, or use `chartgen attach CHART`.",
    ),
    "invalid-manifest": Wording(
        "error",
        "{problem}.",
        "Each document must be a Kubernetes object, with apiVersion and kind. If this is a values "
        "file, give it with -f.",
    ),
    "unknown-kind-has-device": Wording(
        "warning",
        "{object} asks for {resource} at {path}, but chartgen does not know this kind (apiVersion "
        "{api}), so it neither changes nor checks it.",
        "Give the path of the kind's pod spec under {key}.workloadKinds, in a values file (-f).",
    ),
    "no-objects": Wording(
        "error",
        "the input holds no Kubernetes object.",
        "Check the path. If the input is piped in, check that the previous command succeeded.",
    ),
    "invalid-values": Wording(
        "error", "{problem}.", "Correct the key or value. docs/reference/values.md lists them all."
    ),
    "missing-values-root": Wording(
        "error",
        "the key '{name}' is at the top level, but GPU settings belong under '{key}'.",
        "Put them under '{key}'. If you keep them under another key, name it with --values-key.",
    ),
    "values-unused": Wording(
        "warning",
        "this file or flag has no effect, since it sets nothing under '{key}'.",
        "Put GPU settings under '{key}'. If you keep them under another key, name it with "
        "--values-key.",
    ),
    "profile-gives-no-device": Wording(
        "warning",
        "this file replaces the whole profile of the vendor {vendor}, but has no setting, such as "
        "resourceName, that gives a pod a device.",
        "To adjust the profile instead of replacing it, add the line `extends: {vendor}`.",
    ),
    "project-file": Wording(
        "note",
        "chartgen takes default settings for this project from this file.",
        "To ignore them, give --no-config.",
    ),
    "wrong-version": Wording(
        "error",
        "the project needs chartgen {wanted}, and this is {found}.",
        "Install that version, with `pip install 'chartgen{wanted}'`.",
    ),
    "flag-unused": Wording("warning", "this has no effect, since {reason}.", "Leave it out."),
    "block-not-read": Wording(
        "warning",
        "the chart does not read the values key '{key}', so the GPU settings here have no effect.",
        "Put the GPU settings in a separate file, and give that file with --settings FILE. Use "
        "-f only for the chart's own values.",
    ),
    "flag-overridden": Wording(
        "warning",
        "this flag has no effect, since every entry of {key}.targets has its own {name}.",
        "Change that setting in each entry, or replace the targets with --target.",
    ),
    "cluster-unread": Wording(
        "note",
        "kubectl got no answer from the cluster, so nothing was checked against it.",
        "Check your context with `kubectl api-versions`.",
    ),
    "platform-unknown": Wording(
        "note",
        "{key}.clusterPlatform is auto, but there is no cluster to detect it from, so the "
        "vendor's GPU settings are not adjusted to any platform.",
        "Give --cluster, or name the platform, as in {key}.clusterPlatform=eks.",
    ),
    "invalid-set": Wording(
        "error",
        "cannot read '{text}': {problem}.",
        "Write key=value as for Helm, with a backslash before a literal comma or dot.",
    ),
    "invalid-profile": Wording(
        "error",
        "{problem}.",
        "Name the file after its vendor, such as acme.yaml. The name must be a DNS label, and not "
        "the name of a setting.",
    ),
    "invalid-option": Wording("error", "{problem}.", "See the command's --help."),
    "tool-missing": Wording(
        "error", "cannot run {program}: {reason}.", "Install {program}, or put it on PATH."
    ),
    "tool-failed": Wording(
        "error",
        "`{command}` failed:\n{output}",
        "Fix what it reports. You can run the same command by hand.",
    ),
}
