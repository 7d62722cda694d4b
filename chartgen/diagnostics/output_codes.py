"""Diagnostics about edits in place, patches and the KRM function."""

from chartgen.diagnostics.wording import Wording

CODES = {
    "shared-anchor": Wording(
        "error",
        "chartgen has to change a value that this line reuses through the YAML alias *{name}. "
        "That would wrongly change this line too. Nothing was changed.",
        "Replace the alias here with its value, and run the command again.",
    ),
    "cannot-keep-style": Wording(
        "error",
        "chartgen cannot change this YAML and keep its formatting. Nothing was changed.",
        "Write it with plain keys and without merge keys (<<), or leave out --in-place and save "
        "the output.",
    ),
    "output-is-input": Wording(
        "error",
        "this file is also an input, so writing the result to it would destroy it. Nothing was "
        "written.",
        "Name another file. To edit manifests where they are, use --in-place.",
    ),
    "owner-changed": Wording(
        "warning",
        "chartgen replaced this file with one that belongs to you, and lacks the permission to "
        "restore its owner or group.",
        "Restore the owner and group with chown.",
    ),
    "hard-link-broken": Wording(
        "warning",
        "chartgen replaced this file with a new one, so its hard links still hold the old text.",
        "Link them again, or use symbolic links.",
    ),
    "file-emptied": Wording(
        "note",
        "every object in this file was removed.",
        "Delete the file, and its entry in any kustomization.",
    ),
    "patches-cannot-add": Wording(
        "warning",
        "patches cannot add {objects}, which the patched workloads need.",
        "Write them with --new-objects FILE, and deploy that file along with the patches.",
    ),
    "cannot-patch": Wording(
        "error",
        "chartgen cannot write a patch for {object}, since {reason}.",
        "Give each object a name of its own. If the input has several versions of one object, run "
        "the command on one at a time.",
    ),
    "invalid-function-config": Wording(
        "error",
        "{problem}.",
        "Put the GPU settings under spec in the function's config, as in spec: {{vendor: amd}}.",
    ),
}
